package scan

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// A chunk is a run of whole lines, each with its line feed, and what was found in them.
type chunk struct {
	text []byte

	// searched guards text, which the search cleans, and the fields below.
	searched sync.WaitGroup
	lines    int
	marks    []mark
	found    []int
}

// A mark is a line that triggers a reader or matches a signature.
type mark struct {
	// index counts the chunk's lines from 0; start and end are the line's bounds in its text.
	index, start, end int
	// The chunk's found[readersFrom:hitsFrom] are the readers that the line triggers,
	// and found[hitsFrom:hitsTo] the patterns of the signatures that it matches.
	readersFrom, hitsFrom, hitsTo int
}

// A searcher looks for signatures and triggers together. Its search is safe for concurrent use.
type searcher struct {
	signatures *signature.Set
	// patterns are the signatures' and then, from firstTrigger, the triggers.
	patterns     []*pattern.Pattern
	firstTrigger int
	readerOf     []int
	filter       atomic.Pointer[pattern.Filter]

	// The filter is tuned to sample whenever period more chunks have come.
	sample         []byte
	chunks, period int
}

// Tuning takes as long as searching 10 MB, so it comes after 2 MB and then ever more rarely.
const (
	firstPeriod, periodGrowth, maxPeriod = 8, 8, 2048
	// A sample has up to samplePieces of pieceBytes, from chunks all over the period.
	samplePieces, pieceBytes = 64, 2 << 10
)

func newSearcher(opts Options) *searcher {
	s := &searcher{signatures: opts.Signatures, patterns: slices.Clone(opts.Signatures.Patterns()), period: firstPeriod}
	s.firstTrigger = len(s.patterns)
	for i, reader := range opts.Readers {
		for _, trigger := range reader.Triggers() {
			p := pattern.MustCompile(regexp.QuoteMeta(trigger))
			if !p.Filterable() {
				panic(fmt.Sprintf("scan: trigger %q of %T is shorter than %d bytes", trigger, reader, pattern.MinLiteral))
			}
			s.patterns, s.readerOf = append(s.patterns, p), append(s.readerOf, i)
		}
	}
	s.filter.Store(pattern.NewFilter(s.patterns, nil))
	return s
}

// learn adapts the filter to the log. Each log has words of its own that it repeats
// all the time, and a filter that looks for others raises fewer false alarms.
func (s *searcher) learn(text []byte) {
	if len(text) < MaxLine/2 {
		return // A log that comes in small pieces needs no speed.
	}
	if s.chunks++; s.chunks%max(1, s.period/samplePieces) == 0 {
		s.sample = append(s.sample, text[:pieceBytes]...)
	}
	if s.chunks == s.period {
		s.filter.Store(pattern.NewFilter(s.patterns, s.sample))
		s.sample, s.chunks, s.period = s.sample[:0], 0, min(periodGrowth*s.period, maxPeriod)
	}
}

var lineFeed = []byte{'\n'}

// search cleans the text of c and marks its lines.
func (s *searcher) search(c *chunk) {
	text, marks, found := clean(c.text), c.marks[:0], c.found[:0]
	index, counted := 0, 0
	var prepared pattern.Line
	for line := range s.filter.Load().Candidates(text) {
		split, _ := slices.BinarySearch(line.Patterns, s.firstTrigger)
		m := mark{start: line.Start, end: line.End, readersFrom: len(found)}
		for _, p := range line.Patterns[split:] {
			found = append(found, s.readerOf[p-s.firstTrigger])
		}
		m.hitsFrom = len(found)
		if split > 0 {
			prepared.Reset(withoutStamp(text[line.Start:line.End]))
			found = s.signatures.Confirm(found, &prepared, line.Patterns[:split])
		}
		if m.hitsTo = len(found); m.hitsTo == m.readersFrom {
			continue
		}
		m.index = index + bytes.Count(text[counted:line.Start], lineFeed)
		index, counted = m.index+1, line.End+1
		marks = append(marks, m)
	}
	c.text, c.marks, c.found = text, marks, found
	c.lines = index + bytes.Count(text[counted:], lineFeed)
}

// withoutStamp is logline.Strip for bytes. It spares a flood a copy of every line;
// the string that aliases them does not outlive the call.
func withoutStamp(line []byte) []byte {
	rest := logline.Strip(unsafe.String(unsafe.SliceData(line), len(line)))
	return line[len(line)-len(rest):]
}

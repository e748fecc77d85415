package pattern

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
)

// A Filter finds the lines on which patterns may match, at a cost that hardly
// depends on how many there are. It is safe for concurrent use.
//
// It hashes short pieces of the text, grams, and looks them up in tables that fit
// the processor's cache. A long literal spans an 8-byte gram at a multiple of 4
// wherever it starts, so the text is sampled only there. A short literal is known
// by one 4-byte gram, which is looked for at every position.
type Filter struct {
	// maybeLong is a Bloom filter with both bits of a gram in one word.
	maybeLong  [1 << longBits]uint64
	maybeShort [1 << shortBits]uint8
	long       gramTable
	short      gramTable
}

const (
	longGram  = 8
	shortGram = MinLiteral
	stride    = 4
	// longLiteral is the length from which a literal spans a sampled gram.
	longLiteral = longGram + stride - 1

	longBits  = 12
	shortBits = 16

	// caseBit is set in every byte of a gram, so that one look-up serves both cases.
	caseBit  = 0x20
	caseBits = caseBit * 0x0101010101010101

	// The multipliers of Fibonacci hashing.
	golden64 = 0x9E3779B97F4A7C15
	golden32 = 0x9E3779B1
)

// Candidate is a line that holds a literal of one or more patterns.
type Candidate struct {
	// Start and End are the line's bounds in the text, without its line feed.
	Start, End int
	// Patterns are indexes into the Filter's patterns, ascending. The slice is
	// reused for the next Candidate.
	Patterns []int
}

// NewFilter returns a Filter for the patterns. One that is not Filterable is never a candidate.
func NewFilter(patterns []*Pattern) *Filter {
	f := &Filter{}
	long, short := chooseGrams(patterns)
	for _, g := range long {
		word, bits := longSlot(g.value)
		f.maybeLong[word] |= bits
	}
	for _, g := range short {
		f.maybeShort[shortSlot(uint32(g.value))] = 1
	}
	f.long, f.short = newGramTable(long), newGramTable(short)
	return f
}

func longSlot(gram uint64) (word, bits uint64) {
	h := gram * golden64
	return h >> (64 - longBits), 1<<(h>>40&63) | 1<<(h>>46&63)
}

func shortSlot(gram uint32) uint32 { return gram * golden32 >> (32 - shortBits) }

// batch is how many positions are collected before they are examined.
const batch = 256

// Candidates returns the lines of text that hold a literal, in order.
func (f *Filter) Candidates(text []byte) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		var positions [batch]uint32
		line := Candidate{End: -1}
		flush := func() bool {
			slices.Sort(line.Patterns)
			line.Patterns = slices.Compact(line.Patterns)
			return len(line.Patterns) == 0 || yield(line)
		}
		for from := 0; from < len(text); from += batch * stride {
			n := f.sieve(text[from:], &positions)
			for _, position := range positions[:n] {
				block := from + int(position>>flagBits)
				for flags := position & (1<<flagBits - 1); flags != 0; flags &= flags - 1 {
					table, at, value := f.gramAt(text, block, flags)
					for _, g := range table.bucket(value) {
						if g.value != value || !g.literal.startsAt(text, at-g.offset) {
							continue
						}
						if at > line.End {
							if !flush() {
								return
							}
							line = lineAround(text, line, at)
						}
						line.Patterns = append(line.Patterns, g.pattern)
					}
				}
			}
		}
		flush()
	}
}

// lineAround returns the line of text that holds position at, which lies after previous.
func lineAround(text []byte, previous Candidate, at int) Candidate {
	line := Candidate{Start: previous.End + 1, Patterns: previous.Patterns[:0]}
	line.Start += bytes.LastIndexByte(text[line.Start:at], '\n') + 1
	line.End = len(text)
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		line.End = at + i
	}
	return line
}

// flagBits is the number of flags in a position: the lowest for the long gram
// that starts there, then one for the short gram at each byte of the stride.
const flagBits = 1 + stride

// sieve samples the start of text, writes the positions where a gram may be known,
// each with its flags, and returns their number. It is where a scan spends its
// time, so its loop has no branch that depends on the text.
func (f *Filter) sieve(text []byte, positions *[batch]uint32) int {
	const span = batch*stride + longGram
	if len(text) < span {
		var padded [span]byte
		copy(padded[:], text)
		n := f.sieve(padded[:], positions)
		for n > 0 && int(positions[n-1]>>flagBits) >= len(text) {
			n--
		}
		return n
	}
	window := (*[span]byte)(text)
	n := uint32(0)
	for i := 0; i < batch*stride; i += stride {
		gram := binary.LittleEndian.Uint64(window[i:i+longGram]) | caseBits
		flags := uint32(f.maybeShort[shortSlot(uint32(gram>>24))])
		flags = 2*flags + uint32(f.maybeShort[shortSlot(uint32(gram>>16))])
		flags = 2*flags + uint32(f.maybeShort[shortSlot(uint32(gram>>8))])
		flags = 2*flags + uint32(f.maybeShort[shortSlot(uint32(gram))])
		word, bits := longSlot(gram)
		flags = 2*flags + bit(f.maybeLong[word]&bits == bits)
		positions[n%batch] = uint32(i)<<flagBits | flags
		n += bit(flags != 0)
	}
	return int(n)
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

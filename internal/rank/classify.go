package rank

import (
	"bytes"
	"slices"
	"sync"

	"github.com/scalewarden/scalewarden/internal/pattern"
	"github.com/scalewarden/scalewarden/internal/scan"
)

const (
	// maxRead is how much of a line is classified. A message says what it is at its start.
	maxRead = 500
	// maxQuoted is the most lines that the quotation of a command is taken to have.
	maxQuoted = 100
)

func opening(text string) string { return text[:min(len(text), maxRead)] }

// A classifier is the compiled form of the cues.
type classifier struct {
	patterns []*pattern.Pattern
	kinds    []kind
	filter   *pattern.Filter
	// unfiltered lists the patterns that must be tried on every line.
	unfiltered []int
}

var compiledCues = sync.OnceValue(func() *classifier {
	c := &classifier{}
	for k, exprs := range cues {
		for _, expr := range exprs {
			p := pattern.MustCompile(expr)
			if !p.Filterable() {
				c.unfiltered = append(c.unfiltered, len(c.patterns))
			}
			c.patterns, c.kinds = append(c.patterns, p), append(c.kinds, kind(k))
		}
	}
	c.filter = pattern.NewFilter(c.patterns, nil)
	return c
})

// A kindSet has one bit for each kind.
type kindSet uint32

func (s kindSet) has(k kind) bool { return s&(1<<k) != 0 }

func (s kindSet) endsCommand() bool { return s.has(commandPassed) || s.has(commandFailed) }

// classify returns the kind of each line.
func (c *classifier) classify(lines []scan.Line) []kind {
	var text []byte
	starts := make([]int, len(lines))
	found := make([]kindSet, len(lines))
	for i, l := range lines {
		starts[i] = len(text)
		text = bytes.TrimRight(append(text, opening(l.Text)...), " \t")
		found[i] = c.match(text[starts[i]:], c.unfiltered)
		text = append(text, '\n')
	}
	for line := range c.filter.Candidates(text) {
		i, _ := slices.BinarySearch(starts, line.Start)
		found[i] |= c.match(text[line.Start:line.End], line.Patterns)
	}
	result := make([]kind, len(lines))
	quoting := false
	for i, set := range found {
		switch result[i] = set.decide(); {
		case result[i] >= quotedCommand:
			quoting = result[i] == quotedCommand && slices.ContainsFunc(found[i:min(i+maxQuoted, len(found))], kindSet.endsCommand)
		case quoting:
			result[i] = quotedCommand
		}
	}
	return result
}

func (c *classifier) match(line []byte, patterns []int) kindSet {
	var set kindSet
	for _, i := range patterns {
		if k := c.kinds[i]; !set.has(k) && c.patterns[i].Match(line) {
			set |= 1 << k
		}
	}
	return set
}

// decide returns the kind of a line that has cues of all the kinds in s.
func (s kindSet) decide() kind {
	last := kinds - 1
	for last > plain && !s.has(last) {
		last--
	}
	switch {
	case last >= diagnostic:
		return last
	case s.has(wrapper):
		return wrapper
	case s.has(tally) && !s.has(located):
		return tally
	case s.has(warning) && last <= located:
		// Whatever it complains of, the tool went on. One with a place may yet be fatal.
		if last == located {
			return errorWord
		}
		return warning
	default:
		return last
	}
}

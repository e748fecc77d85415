// Package rank finds the lines that most likely explain a failure, in the output
// of a tool for which there is no signature.
//
// It reads a log as a person would. A line counts for more when it is worded like
// an error, when it belongs to the command that failed, when it comes shortly before
// that failure, and when the log does not say the same thing all the time.
package rank

import (
	"cmp"
	"slices"

	"github.com/scalewarden/scalewarden/internal/scan"
)

// MaxLines is the length of the longest Excerpt.
const MaxLines = 6

// Excerpt is a passage that may explain a failure.
type Excerpt struct {
	// Lines are consecutive, and include Focus.
	Lines []scan.Line
	// Focus is the most telling of them.
	Focus scan.Line
	// Score orders the excerpts of one log.
	Score float64
}

// Excerpts returns up to n passages of a log, best first. They do not overlap, and
// no two are about lines that differ only in their numbers. The lines must be in
// order, and may have gaps.
func Excerpts(lines []scan.Line, n int) []Excerpt {
	log := newLog(lines)
	var order []int
	for i := range log {
		if log[i].score > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(log[b].score, log[a].score) })

	var excerpts []Excerpt
	told := map[string]bool{}
	for _, i := range order {
		if len(excerpts) >= n {
			break
		}
		if log[i].shown || told[log[i].shape] {
			continue
		}
		from, to := log.passage(i)
		for j := from; j < to; j++ {
			log[j].shown, told[log[j].shape] = true, true
		}
		excerpts = append(excerpts, Excerpt{Lines: lines[from:to:to], Focus: lines[i], Score: log[i].score})
	}
	return excerpts
}

// passage returns the bounds of the lines to show for line i: those around it that
// say the most, and by preference those after it, where details follow.
func (l log) passage(i int) (from, to int) {
	usable := func(j int) bool {
		return j >= 0 && j < len(l) && l[j].number-l[i].number == j-i && !l[j].shown && l[j].kind < quotedCommand
	}
	first, end := i, i+1
	for first > i-MaxLines+1 && usable(first-1) {
		first--
	}
	for end < i+MaxLines && usable(end) {
		end++
	}
	best := -1.0
	for start := first; start <= i; start++ {
		stop, worth := min(start+MaxLines, end), 0.0
		for j := start; j < stop; j++ {
			switch {
			case !l[j].isContent() || l[j].kind == harmless:
			case j < i-1:
				worth += 0.5 + l[j].strength/4
			default:
				worth += 1 + l[j].strength/4
			}
		}
		if worth > best {
			best, from, to = worth, start, stop
		}
	}
	for l[from].shape == "" && from < i {
		from++
	}
	for l[to-1].shape == "" && l[to-1].strength == 0 && to-1 > i {
		to--
	}
	return from, to
}

package diagnose

import (
	"slices"
	"strings"
)

// suspects returns the ranked passages, the routine ones last.
func (q *inquiry) suspects() []Suspect {
	routine := slices.DeleteFunc(slices.Clone(q.Suspects), func(s Suspect) bool { return !q.isRoutine(s) })
	return append(q.freshSuspects(), routine...)
}

// freshSuspects returns the ranked passages that are not routine.
func (q *inquiry) freshSuspects() []Suspect {
	return slices.DeleteFunc(slices.Clone(q.Suspects), q.isRoutine)
}

// isRoutine reports whether a green run printed a passage too, or this run got past it.
func (q *inquiry) isRoutine(s Suspect) bool {
	return slices.Contains(q.Healthy, s.Key) ||
		slices.ContainsFunc(q.Clues, func(c Clue) bool { return c.Recovered && (c.First == s.At || c.Last == s.At) })
}

const maxEvidence = 4

// evidenceFor returns the cause's own evidence, and where that leaves doubt, the ranked passages.
func (q *inquiry) evidenceFor(c *cause) []Evidence {
	all := slices.Clone(c.evidence)
	if q.deadline != nil && c.test != nil && c.clue == nil {
		// A suite that ran out of time has more wrong with it than the tests that failed.
		all = slices.Insert(all, min(1, len(all)), q.deadline.Evidence)
	}
	doubtful := c.confidence != High || !c.specific && c.clue == nil
	for _, s := range q.suspects() {
		if doubtful && (s.Strong || len(all) < 2) {
			if e := s.beside(all); e.Text != "" {
				all = append(all, e)
			}
		}
	}
	shown := []Evidence{}
	for _, e := range all {
		if e.Text != "" && len(shown) < maxEvidence && !slices.ContainsFunc(shown, e.repeats) {
			shown = append(shown, e)
		}
	}
	return shown
}

// repeats reports whether e shows nothing that other does not.
func (e Evidence) repeats(other Evidence) bool {
	for line := range strings.Lines(e.Text) {
		if !other.shows(line) {
			return false
		}
	}
	return true
}

// shows reports whether e holds a line, of which either may have cut the end.
func (e Evidence) shows(line string) bool {
	line = strings.TrimSpace(line)
	return strings.Contains(e.Text, line[:min(len(line), 100)])
}

// beside returns the part of a suspect's passage, around its main line, that the others do not show.
func (s Suspect) beside(others []Evidence) Evidence {
	e := s.Evidence
	lines := strings.Split(e.Text, "\n")
	focus := min(s.Focus, len(lines)-1)
	from, to := 0, len(lines)
	for i, line := range lines {
		switch {
		case strings.TrimSpace(line) == "":
			if i == from {
				from++
			}
		case !slices.ContainsFunc(others, func(other Evidence) bool { return other.shows(line) }):
		case i == focus:
			return Evidence{}
		case i < focus:
			from = i + 1
		default:
			to = min(to, i)
		}
	}
	e.Line, e.Text = e.Line+from, strings.TrimRight(strings.Join(lines[from:to], "\n"), " \t\n")
	return e
}

func (q *inquiry) strongSuspect() bool {
	return slices.ContainsFunc(q.Suspects, func(s Suspect) bool { return s.Strong })
}

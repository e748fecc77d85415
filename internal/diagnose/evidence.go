package diagnose

import (
	"slices"
	"strings"
)

// suspects returns the ranked passages, those that a green run printed last.
func (q *inquiry) suspects() []Suspect {
	var fresh, usual []Suspect
	for _, s := range q.Suspects {
		if slices.Contains(q.Healthy, s.Key) {
			usual = append(usual, s)
		} else {
			fresh = append(fresh, s)
		}
	}
	return append(fresh, usual...)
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
			all = append(all, s.Evidence)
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
		line = strings.TrimSpace(line)
		if !strings.Contains(other.Text, line[:min(len(line), 100)]) {
			return false
		}
	}
	return true
}

func (q *inquiry) strongSuspect() bool {
	return slices.ContainsFunc(q.Suspects, func(s Suspect) bool { return s.Strong })
}

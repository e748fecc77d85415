package diagnose

import (
	"cmp"
	"fmt"
	"slices"
)

// Limits on what a Diagnosis keeps of the errors that did not win.
const (
	maxCandidates = 50
	maxErrorKeys  = 200
)

// explain lists the winner and then everything else that matched, in log order.
func (q *inquiry) explain(winner *cause) []Candidate {
	first := Candidate{Source: winner.source, Category: winner.category, Phase: winner.phase, Count: 1, Winner: true, Reason: winner.reason}
	if len(winner.evidence) > 0 {
		first.File, first.Line = winner.evidence[0].File, winner.evidence[0].Line
	}
	if winner.clue != nil {
		first.Count = max(1, winner.clue.Count)
	} else if winner.source == "tests" {
		first.Count = len(q.Failures)
	}
	candidates := []Candidate{first}
	if len(q.Failures) > 0 && winner.source != "tests" {
		t := q.Failures[0]
		candidates = append(candidates, Candidate{
			Source: "tests", Category: TestFailure, Phase: PhaseTest, File: t.File, Line: t.Line,
			Count: len(q.Failures), Reason: lostTo(winner, t.To),
		})
	}
	for i := range q.Clues {
		c := &q.Clues[i]
		if c == winner.clue || len(candidates) == maxCandidates {
			continue
		}
		candidates = append(candidates, Candidate{
			Source: c.Source, Category: c.Category, Phase: c.Phase, File: c.Evidence.File, Line: cmp.Or(c.Line, c.Evidence.Line),
			Count: max(1, c.Count), Reason: cmp.Or(q.dismissed[c], lostTo(winner, c.First)),
		})
	}
	return candidates
}

// lostTo says why something that nothing dismisses is still not the answer.
func lostTo(winner *cause, at Position) string {
	switch {
	case winner.category == Passed:
		return "the run passed"
	case winner.source == "tests":
		return "it does not explain why the tests failed"
	case winner.clue != nil && winner.clue.First != 0 && winner.clue.First < at:
		return fmt.Sprintf("it came after %s", winner.source)
	default:
		return fmt.Sprintf("%s says more", winner.source)
	}
}

func (q *inquiry) errorKeys() []string {
	var keys []string
	for _, c := range q.Clues {
		if c.Kind == Cause || c.Kind == Symptom {
			keys = append(keys, c.Key)
		}
	}
	for _, s := range q.Suspects {
		keys = append(keys, s.Key)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	return keys[:min(len(keys), maxErrorKeys)]
}

package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// minWasted is the least time after a cause that is worth a mention. Every run needs some to clean up.
const minWasted = 5 * time.Minute

func (q *inquiry) loss(c *cause) *Loss {
	start, end := cmp.Or(q.Run.Started, q.Signs.Began), cmp.Or(q.Run.Finished, q.Signs.Ended)
	// A suite goes on after a failed test for good reason, and a timeout ends a run.
	if c.clue == nil || c.test != nil || c.clue.Kind == Deadline || c.category == TeardownFailed ||
		c.at.IsZero() || start.IsZero() || c.at.Before(start) || end.Sub(c.at) < minWasted {
		return nil
	}
	return &Loss{
		At:     c.at,
		Into:   Duration(c.at.Sub(start).Round(time.Second)),
		Wasted: Duration(end.Sub(c.at).Round(time.Second)),
	}
}

func (q *inquiry) firedTimeout() *FiredTimeout {
	c := q.deadline
	if c == nil {
		return nil
	}
	return &FiredTimeout{Name: c.Summary, Limit: Duration(c.Limit), File: c.Evidence.File, Line: cmp.Or(c.Line, c.Evidence.Line)}
}

// teardown says how the run cleaned up. Teardown scripts tend to exit 0 whatever
// they leave behind, so their errors count as well as their result.
func (q *inquiry) teardown() Teardown {
	var t Teardown
	for i := range q.Clues {
		c := &q.Clues[i]
		if c.Category != TeardownFailed || c.ClearsPrevious || c.Recovered || c.Phase != "" && c.Phase != PhaseDown || c.Transient && q.dismissed[c] != "" {
			continue
		}
		t.Result, t.Evidence = TeardownError, cmp.Or(t.Evidence, &c.Evidence)
		t.Leaked = append(t.Leaked, c.Resources...)
	}
	var last *Step
	finished := false
	for i := range q.Steps {
		s := &q.Steps[i]
		if s.Phase != PhaseDown {
			continue
		}
		if s.Failed {
			t.Result = TeardownError
		}
		if t.Evidence == nil && s.Evidence.Text != "" {
			t.Evidence = &s.Evidence
		}
		// The runner's JUnit comes last, and it is written only once the teardown has ended.
		last, finished = s, s.Finished && !s.Interrupted
	}
	switch {
	case t.Result == TeardownError:
	case finished, last != nil && !q.cutShort(last.First):
		t.Result = TeardownOK
	case last != nil, q.reached(PhaseUp) && q.cutShort(0):
		t.Result = TeardownUnfinished
	}
	if t.Result == TeardownError || t.Result == TeardownUnfinished {
		t.Leaked = append(t.Leaked, q.Undeleted...)
	}
	slices.Sort(t.Leaked)
	t.Leaked = slices.Compact(t.Leaked)
	return t
}

// cutShort reports whether the job was stopped from outside after a position.
func (q *inquiry) cutShort(after Position) bool {
	return q.Run.Result == Aborted || q.Run.Result == Errored || slices.ContainsFunc(q.Clues, func(c Clue) bool {
		return c.Kind == Recorded && c.Category == CIPod || c.Kind == Deadline && c.First >= after && q.Signs.End-c.Last < firmReach
	})
}

func (q *inquiry) missingArtifacts(c *cause) []MissingArtifact {
	missing := []MissingArtifact{}
	for _, a := range q.Absent {
		// What a green run lacks is no loss, unless its repository asks for it.
		if c.category != Passed || a.Required {
			missing = append(missing, MissingArtifact{Name: a.Name, Reason: cmp.Or(a.Reason, q.whyAbsent(a, c))})
		}
	}
	return missing
}

func (q *inquiry) whyAbsent(a Absent, c *cause) string {
	var interrupted, failed bool
	for _, s := range q.Steps {
		if s.Phase == a.Phase && a.Phase != "" {
			interrupted, failed = interrupted || s.Interrupted, failed || s.Failed
		}
	}
	switch {
	case c.category == Checkout:
		return "the checkout failed, so nothing ran"
	case c.category == CIPod && c.clue != nil && c.clue.Kind == Recorded:
		return "the job's pod did not run to its end"
	case c.phase.before(PhaseTest) && (a.Phase != PhaseDump || !q.reached(PhaseDump)):
		return fmt.Sprintf("the run ended in the %s", phaseWords[c.phase])
	case a.Phase == PhaseDump && q.dumpFoundNoMaster() && interrupted:
		return "the log dump ran after the time limit had fired, and could not find the control plane's machine"
	case a.Phase == PhaseDump && q.dumpFoundNoMaster():
		return "the log dump could not find the control plane's machine"
	case interrupted && q.deadline != nil, q.deadline != nil && q.deadline.Phase == a.Phase && a.Phase != "":
		return fmt.Sprintf("the %s interrupted the %s", q.deadline.Summary, phaseWords[a.Phase])
	case q.deadline != nil && !q.reached(a.Phase):
		return fmt.Sprintf("the %s ended the run first", q.deadline.Summary)
	case a.Phase == PhaseDump && failed:
		return "the log dump failed"
	case a.Phase == PhaseDump && c.category == EnvironmentLost:
		return "the cluster was gone by the time of the log dump"
	case q.Run.Result == Aborted:
		return "the run was aborted"
	}
	return ""
}

func (q *inquiry) dumpFoundNoMaster() bool {
	at := q.Signs.NoMaster
	return at > 0 && !cmp.Or(q.stepAt(at), &Step{}).ClearsPrevious
}

package diagnose

import (
	"fmt"
	"slices"
)

// stepFailed answers with the step that failed, when nothing says why it did.
func (q *inquiry) stepFailed() *cause {
	step := q.failedStep
	if step == nil || step.Phase == "" {
		return nil
	}
	c := &cause{
		source: "steps", category: categoryOf(step.Phase), confidence: Low, phase: step.Phase,
		identity: Normalize(command(step.Name)), reason: "this step failed first, and no signature says why",
	}
	name := command(step.Name)
	switch {
	case step.ClearsPrevious:
		c.category, c.summary = LeakedResources, name+" could not clear away what an earlier run left"
	case step.Phase.afterTests():
		c.confidence = Medium
		c.summary = fmt.Sprintf("Nothing failed until the %s, in %s", phaseWords[step.Phase], name)
	case step.Phase == PhaseTest && q.resultsMissing() != nil:
		return nil
	case step.Phase == PhaseTest:
		c.summary = name + " failed without naming a failed test"
	default:
		c.summary = fmt.Sprintf("The %s failed in %s", phaseWords[step.Phase], name)
	}
	if len(q.Failures) > 0 {
		c.test = &q.Failures[0]
		c.summary, c.identity = c.summary+": "+clip(c.test.Gist, maxGist), c.identity+"\n"+Normalize(c.test.Gist)
		c.evidence = slices.Clone(c.test.Evidence)
	} else if suspects := q.suspects(); len(suspects) > 0 {
		c.identity += "\n" + Normalize(suspects[0].Line)
		c.evidence = []Evidence{suspects[0].Evidence}
		c.summary += "; the most suspicious line is: " + clip(suspects[0].Line, maxGist)
	}
	c.evidence = append(c.evidence, step.Evidence)
	return c
}

// cleanUpFailed answers for a run that names no failed step, but whose only error came while it cleaned up.
func (q *inquiry) cleanUpFailed() *cause {
	suspects := q.suspects()
	if !q.testsPassed() || len(suspects) == 0 || q.Run.Result == Aborted {
		return nil
	}
	s, step := suspects[0], q.stepAt(suspects[0].At)
	if step == nil || !step.Phase.afterTests() || !s.Strong && s.At != q.Signs.Exited {
		return nil
	}
	return &cause{
		source: "steps", category: TeardownFailed, confidence: Low, phase: step.Phase, identity: Normalize(s.Line), message: s.Line,
		summary: fmt.Sprintf("The tests passed, but the %s failed: %s", phaseWords[step.Phase], brief(s.Line)),
		reason:  "the tests passed, and the most suspicious line came after them",
	}
}

// categoryOf returns the category of an unexplained failure in a phase.
func categoryOf(p Phase) Category {
	switch p {
	case PhaseBuild:
		return Build
	case PhaseUp:
		return ClusterSetup
	case PhaseTest:
		return TestFailure
	case PhaseDump, PhaseDown:
		return TeardownFailed
	default:
		// The steps that lease also prepare much else.
		return Unknown
	}
}

func (q *inquiry) resultsMissing() *cause {
	for i := range q.Clues {
		if c := &q.Clues[i]; c.Kind == Recorded && c.Category == ResultsMissing {
			return q.fromClue(c, "results are missing, and no failed test is named anywhere")
		}
	}
	c := &cause{source: "artifacts", category: ResultsMissing, confidence: Medium, reason: "results are missing, and nothing else explains the failure"}
	if q.Signs.End == 0 && !q.Signs.ReportsPassed && q.failedStep == nil && q.Run.Result != "" && q.Run.Result != Aborted {
		c.summary, c.identity = "The run failed, and left no log or test results that can be read", "no log"
		return c
	}
	// A run that failed before its tests is short of results as a matter of course.
	if i := slices.IndexFunc(q.Absent, func(a Absent) bool { return a.Required }); i >= 0 && (!q.Signs.JobFailed && !q.strongSuspect() || q.reached(PhaseTest)) {
		c.summary, c.identity = fmt.Sprintf("The run left no %s, and names no failed test", q.Absent[i].Name), q.Absent[i].Name
		return c
	}
	return nil
}

func (q *inquiry) unknown() *cause {
	c := &cause{source: "ranking", category: Unknown, confidence: Low, reason: "no signature or reader explains the run"}
	suspects := q.suspects()
	if len(suspects) > 0 {
		c.identity, c.message = Normalize(suspects[0].Line), suspects[0].Line
	}
	switch {
	case q.Run.Result == Aborted:
		c.summary = "The run was aborted, and shows no known failure before that"
	case !q.showsFailure():
		c.summary = "Nothing in the run's files shows whether it passed or failed"
	case len(suspects) > 0:
		c.summary = "No known cause matches; the most suspicious line is: " + clip(suspects[0].Line, maxGist)
	default:
		c.summary = "The run failed, and nothing in its files says why"
	}
	return c
}

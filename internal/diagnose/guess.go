package diagnose

import "fmt"

// hintedSuspect returns the suspect whose wording says most, or nil. That is the
// first, unless it only says what failed and an error near it says why.
func (q *inquiry) hintedSuspect() *Suspect {
	suspects := q.freshSuspects()
	if len(suspects) == 0 {
		return nil
	}
	top := &suspects[0]
	if top.Hint != nil && top.Hint.GivesReason() {
		return top
	}
	for i, s := range suspects {
		near := s.At-top.At <= transientReach && top.At-s.At <= transientReach
		if near && s.Strong && s.Hint != nil && (top.Hint == nil || s.Hint.GivesReason()) {
			return &suspects[i]
		}
	}
	if top.Hint != nil {
		return top
	}
	// A reason that follows is often the runner's own summary, and no error by its looks.
	for i, s := range suspects {
		if s.At > top.At && s.At-top.At <= transientReach && s.Hint != nil && s.Hint.GivesReason() {
			return &suspects[i]
		}
	}
	return nil
}

// hinted answers with what the wording of the most suspicious lines suggests.
func (q *inquiry) hinted() *cause { return q.fromHint(q.hintedSuspect()) }

// reasonBefore returns the suspect that says more than a later clue does, or nil. A stray
// symptom or a bare "X failed" is likely to follow from an earlier error that gives a reason.
func (q *inquiry) reasonBefore(c *Clue) *Suspect {
	if c.Category == ResultsMissing && q.Signs.TestsStarted == 0 && !q.reached(PhaseTest) {
		// A run that failed before its tests is short of results as a matter of course.
		for _, s := range q.freshSuspects() {
			if s.At < c.First && s.Hint != nil && (s.Hint.Category.IsInfrastructure() || s.Hint.Category == Build) {
				return &s
			}
		}
	}
	weak := c.isStray() || c.Generic && c.Transient && c.Category.IsInfrastructure()
	if s := q.hintedSuspect(); weak && q.deadline == nil && s != nil && s.Strong && s.Hint.GivesReason() && s.At < c.First {
		return s
	}
	return nil
}

// fromHint answers with what a suspect's wording suggests, unless something says more. The suspect may be nil.
func (q *inquiry) fromHint(s *Suspect) *cause {
	if s == nil || len(q.Failures) > 0 || q.Run.Result == Aborted || q.phaseOutranks(s.Hint) || s.commandOutranks() {
		return nil
	}
	hint := s.Hint
	c := &cause{
		source: hint.Source, category: hint.Category, confidence: Low, phase: q.failedPhase(),
		summary: hint.Summary + ": " + clip(hint.Line, maxGist), identity: Normalize(hint.Line), message: hint.Line,
		reason: "no signature gives a reason, but the most suspicious line is worded like this kind of failure",
	}
	if !c.category.IsCodeFault() {
		c.evidence = []Evidence{s.Evidence}
		if step := q.stepAt(s.At); q.testsPassed() && q.Signs.TestsPassed > 0 && step != nil && step.Phase.afterTests() {
			c.category = TeardownFailed
		}
	}
	return c
}

// phaseOutranks reports whether the phase in which the run failed says more than a wording does.
func (q *inquiry) phaseOutranks(h *Hint) bool {
	switch phase := q.failedPhase(); {
	case phase.afterTests():
		return true
	case h.Category == TeardownFailed:
		// A script also cleans up after its last tests have failed.
		return phase != "" || q.Signs.TestsPassed > 0 && !q.testsPassed()
	case h.Category.IsInfrastructure():
		return phase == PhaseTest && h.Generic
	default:
		return phase == PhaseUp || phase == PhaseBuild || phase == PhaseTest && h.Category == ClusterSetup
	}
}

// commandOutranks reports whether the command that printed a suspect says more than its wording does.
func (s *Suspect) commandOutranks() bool {
	switch h := s.Hint; {
	case s.Command == nil:
		return false
	case h.Category == Timeout, h.Category == TestFailure && h.Generic:
		// A set-up or a download that gives up waiting, or checks its work, has failed at its own task.
		return !s.Command.Category.IsCodeFault()
	case !h.Category.IsInfrastructure():
		return false
	case s.Command.Category == Build:
		return !h.canFailBuild()
	default:
		return s.Command.Category == TestFailure && h.Generic
	}
}

// canFailBuild reports whether a hint explains a failed build or check. Those fail
// for want of a download or of memory, but for little else that is not their own.
func (h *Hint) canFailBuild() bool { return h.Category == DependencyFetch || h.Category == CIPod }

// commandFailed answers with what the command that printed the most suspicious line is for.
func (q *inquiry) commandFailed() *cause {
	suspects := q.suspects()
	if len(suspects) == 0 || suspects[0].Command == nil || q.Run.Result == Aborted || !q.showsFailure() {
		return nil
	}
	s := suspects[0]
	if s.Command.Category == TeardownFailed && !q.testsPassed() {
		return nil // A script also cleans up after it has failed.
	}
	return &cause{
		source: s.Command.Source, category: s.Command.Category, confidence: Low, identity: Normalize(s.Line), message: s.Line,
		summary: fmt.Sprintf("%s, in %s; the most suspicious line is: %s", s.Command.Summary, command(s.Command.Line), clip(s.Line, maxGist)),
		reason:  "no signature gives a reason, but this is what the command that failed is for",
	}
}

// showsFailure reports whether anything says that the run failed.
func (q *inquiry) showsFailure() bool {
	return q.Run.Result != "" || q.Signs.JobFailed || q.Signs.Exited != 0 || q.failedStep != nil || q.strongSuspect()
}

// codeFaultAfter returns the fault of the code that the most suspicious line
// after a position is worded like, or else "".
func (q *inquiry) codeFaultAfter(p Position) Category {
	for _, s := range q.suspects() {
		if s.At <= p {
			continue
		}
		if s.Strong && s.Hint != nil && !s.Hint.Generic && s.Hint.Category.IsCodeFault() {
			return s.Hint.Category
		}
		break
	}
	return ""
}

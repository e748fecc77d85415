package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A cause is an answer to "why did the run fail?".
type cause struct {
	source     string
	signature  string
	category   Category
	summary    string
	confidence Confidence
	advice     string
	retest     *bool
	// identity is what the fingerprint is made of.
	identity string
	specific bool
	message  string
	evidence []Evidence
	phase    Phase
	at       time.Time
	// reason says, for --explain, why this is the answer.
	reason string

	// clue and test are what the answer rests on. Either may be nil.
	clue *Clue
	test *FailedTest
}

// An inquiry weighs the findings of one run.
type inquiry struct {
	Findings
	// failedStep is the failed step of the earliest phase, or nil.
	failedStep *Step
	// deadline is the first time limit that fired, or nil.
	deadline *Clue
	// standing are the clues from logs that nothing dismisses, in log order.
	standing []*Clue
	// dismissed says why each of the others is not the cause.
	dismissed map[*Clue]string
}

func newInquiry(f Findings) *inquiry {
	f.Clues = slices.Clone(f.Clues)
	for i, c := range f.Clues {
		// A time limit that only a record tells of fired after all that the log has.
		if c.Kind == Deadline && c.First == 0 {
			f.Clues[i].First, f.Clues[i].Last = f.Signs.End+1, f.Signs.End+1
		}
	}
	slices.SortStableFunc(f.Clues, compareClues)
	f.Suspects = slices.Clone(f.Suspects)
	for i, s := range f.Suspects {
		// A hint may come from a neighbouring line.
		if s.Hint != nil && slices.Contains(f.Healthy, ErrorKey(s.Hint.Line)) {
			f.Suspects[i].Hint = nil
		}
	}
	q := &inquiry{Findings: f, failedStep: firstFailedStep(f), dismissed: map[*Clue]string{}}
	for i := range q.Clues {
		if c := &q.Clues[i]; c.Kind == Deadline && q.deadline == nil {
			q.deadline = c
		}
	}
	for i := range q.Clues {
		c := &q.Clues[i]
		if c.Kind != Cause && c.Kind != Symptom {
			continue
		}
		if reason := q.dismiss(c); reason != "" {
			q.dismissed[c] = reason
		} else {
			q.standing = append(q.standing, c)
		}
	}
	return q
}

// Decide picks a run's first cause. It fills every field that takes judgement,
// and leaves those that merely list what the run has to its caller.
func Decide(f Findings) *Diagnosis {
	q := newInquiry(f)
	c := q.firstCause()
	d := &Diagnosis{
		Category:    c.category,
		Summary:     sentence(c.summary),
		Confidence:  c.confidence,
		Phase:       c.phase,
		CauseAt:     c.at,
		Evidence:    []Evidence{},
		FailedTests: []Test{},
		Teardown:    q.teardown(),
		Explanation: q.explain(c),
		Errors:      q.errorKeys(),
		Run:         f.Run,
	}
	d.MissingArtifacts = q.missingArtifacts(c)
	if c.category == Passed {
		return d
	}
	d.Advice, d.RetestCanHelp = q.advise(c)
	d.Fingerprint, d.Specific = fingerprint(c.category, c.identity), c.specific
	d.Signature, d.Message, d.Evidence = c.signature, c.message, q.evidenceFor(c)
	d.Timeout, d.Lost = q.firedTimeout(), q.loss(c)
	if c.clue != nil {
		d.FollowOns = c.clue.ErrorsAfter
		if c.category == LeakedResources {
			d.Leftovers = c.clue.Resources
		}
	}
	q.listTests(d, c)
	return d
}

// firstCause tries the rules in order. Each looks further from the root than
// the one before it, and the last always has an answer.
func (q *inquiry) firstCause() *cause {
	for _, rule := range []func() *cause{
		q.passed, q.recorded, q.lostEnvironment, q.failedTests, q.logged, q.timedOut,
		q.hinted, q.stepFailed, q.cleanUpFailed, q.resultsMissing, q.commandFailed,
	} {
		if c := rule(); c != nil {
			return c
		}
	}
	return q.unknown()
}

func (q *inquiry) passed() *cause {
	c := &cause{source: "result", category: Passed, summary: "The run passed", confidence: High, reason: "Prow recorded a success"}
	if q.Run.Result == Success {
		return c
	}
	if q.Run.Result != "" || len(q.Failures) > 0 || q.deadline != nil || q.failedStep != nil ||
		slices.ContainsFunc(q.Clues, func(c Clue) bool { return c.Kind == Recorded }) {
		return nil
	}
	s := q.Signs
	if s.JobPassed && !s.JobFailed {
		c.reason = "the job's runner reported a success"
		return c
	}
	// Without the runner's word, the tests' must be the last of any weight.
	if s.TestsPassed == 0 && !s.ReportsPassed || s.JobFailed || q.troubleAfterTests() {
		return nil
	}
	c.summary, c.confidence = "The tests passed, and nothing shows that the run failed", Medium
	c.reason = "there is no record of the result, but the tests passed and no command failed"
	return c
}

// troubleAfterTests reports whether anything since the last tests passed leaves the outcome open.
func (q *inquiry) troubleAfterTests() bool {
	s := q.Signs
	return s.Exited > s.TestsPassed && s.End-s.Exited < transientReach ||
		s.TestsPassed > 0 && q.codeFaultAfter(s.TestsPassed) == Build ||
		slices.ContainsFunc(q.Absent, func(a Absent) bool { return a.Required }) ||
		slices.ContainsFunc(q.Steps, func(step Step) bool {
			return s.TestsPassed > 0 && step.First > s.TestsPassed && step.Phase == PhaseTest && !step.Finished
		}) ||
		slices.ContainsFunc(q.standing, func(c *Clue) bool {
			// A log dump complains of every file and machine that it cannot reach.
			routine := c.Transient && c.Phase == PhaseDump
			return c.Kind == Cause && (c.Last > s.TestsPassed && !routine || c.Category.IsCodeFault())
		})
}

// recorded answers with a failed checkout or the loss of the job's own pod,
// unless a test had already failed by itself.
func (q *inquiry) recorded() *cause {
	for i := range q.Clues {
		c := &q.Clues[i]
		if c.Kind != Recorded || c.Category == ResultsMissing || c.Category == CIPod && q.testFailedByItself() {
			continue
		}
		// A pod is stopped after its timeout, and a record of that adds nothing.
		if first, _ := q.firstStanding(); c.Generic && (q.deadline != nil || first != nil && first.Category != CIPod && !first.isStray()) {
			continue
		}
		// A failed clone also fails one of the pod's containers, whose record says less.
		if c.Generic && c.Category == CIPod && slices.ContainsFunc(q.Clues, func(c Clue) bool { return c.Kind == Recorded && c.Category == Checkout }) {
			continue
		}
		return q.fromClue(c, "Prow's own records name it")
	}
	return nil
}

func (q *inquiry) timedOut() *cause {
	if q.deadline == nil {
		return nil
	}
	c := q.fromClue(q.deadline, "a time limit fired, and no earlier error explains why")
	c.category, c.specific = Timeout, false
	c.summary = "The " + q.deadline.Summary
	if q.deadline.Limit > 0 {
		c.summary += " of " + Span(q.deadline.Limit)
	}
	c.summary += " fired"
	switch step := q.stepAt(q.deadline.First); {
	case len(q.Failures) > 0 && q.Failures[0].Name != "":
		c.test = &q.Failures[0]
		c.summary += fmt.Sprintf(" while %s was running", quoteName(c.test.Name))
		c.evidence = append(c.evidence, c.test.Evidence...)
		c.advice = "That test may have hung, or merely been the one running when time ran out. Compare the tests' durations with a green run's."
	case q.deadline.Phase.afterTests() && q.testsPassed():
		c.category = TeardownFailed
		c.summary = "The tests passed, but " + lowerFirst(c.summary) + " during the " + phaseWords[q.deadline.Phase]
	case step != nil && !step.Finished || step != nil && step.Interrupted:
		c.summary += " during " + command(step.Name)
	case q.deadline.Phase != "":
		c.summary += " during the " + phaseWords[q.deadline.Phase]
	}
	c.identity += "\n" + string(q.deadline.Phase)
	return c
}

var phaseWords = map[Phase]string{
	PhaseLease: "wait for a lease", PhaseBuild: "build", PhaseUp: "cluster's set-up",
	PhaseTest: "tests", PhaseDump: "log dump", PhaseDown: "teardown",
}

func firstFailedStep(f Findings) *Step {
	var first *Step
	for i := range f.Steps {
		s := &f.Steps[i]
		retried := s.Phase.before(PhaseTest) && s.Verdict != 0 && s.Verdict < f.Signs.TestsPassed && !f.Signs.JobFailed
		if s.Failed && !retried && (first == nil || s.Phase.before(first.Phase) || first.Phase == "") {
			first = s
		}
	}
	return first
}

func (q *inquiry) failedPhase() Phase {
	return cmp.Or(q.failedStep, &Step{}).Phase
}

// stepAt returns the step of a log that was running at a position, or nil.
func (q *inquiry) stepAt(p Position) *Step {
	var at *Step
	for i := range q.Steps {
		if s := &q.Steps[i]; s.First != 0 && s.First <= p {
			at = s
		}
	}
	return at
}

func (q *inquiry) reached(p Phase) bool {
	return slices.ContainsFunc(q.Steps, func(s Step) bool { return s.Phase == p && !s.ClearsPrevious })
}

// testsPassed reports whether the tests are known to have run and passed.
func (q *inquiry) testsPassed() bool {
	if len(q.Failures) > 0 || q.failedStep != nil && !q.failedPhase().afterTests() {
		return false
	}
	return q.Signs.TestsPassed > q.Signs.TestsStarted || q.Signs.ReportsPassed || q.failedPhase().afterTests()
}

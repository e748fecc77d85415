package diagnose

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// stopped matches what a test says when it is told to stop, which may be nothing.
var stopped = regexp.MustCompile(`^$|context canceled|signal: (?:interrupt|terminated|killed)`)

// culpable returns the failures but for those that a time limit cut short.
func (q *inquiry) culpable() []*FailedTest {
	var tests []*FailedTest
	for i := range q.Failures {
		t := &q.Failures[i]
		late := q.deadline != nil && t.To > q.deadline.First && stopped.MatchString(t.Gist)
		if t.Way != ByInterruption && !late {
			tests = append(tests, t)
		}
	}
	return tests
}

// ownFault reports whether the way in which a test failed rules out the infrastructure.
func (t *FailedTest) ownFault() bool {
	return t.Way == ByComparing || t.Way == ByCrashing || t.Way == ByNotCompiling
}

// disruptive matches the labels of tests that take nodes or the control plane down on purpose.
var disruptive = regexp.MustCompile(`\[(?:Disruptive|Feature:(?:Reboot|HAMaster|\w+grade))\]`)

func (t *FailedTest) wrapsSymptom() bool {
	return slices.ContainsFunc(t.Wrapped, func(c Clue) bool { return c.Kind == Symptom && c.Category == EnvironmentLost })
}

// testFailedByItself reports whether any test failed in a way that the loss of the job's pod cannot explain.
func (q *inquiry) testFailedByItself() bool {
	return slices.ContainsFunc(q.culpable(), func(t *FailedTest) bool {
		return t.Gist != "" && !t.wrapsSymptom() && !strings.Contains(t.Message, "signal: killed") && (t.ownFault() || t.Way == ByMeasuring)
	})
}

// followedFrom reports whether the failed tests are victims of an outage.
func (q *inquiry) followedFrom(outage *Clue) bool {
	tests := q.culpable()
	if len(tests) > 0 && len(tests) < sustained && q.Signs.Progress > outage.Last {
		return false // The cluster came back, and what took it away for a moment may be a bug.
	}
	for _, t := range tests {
		switch {
		case t.To != 0 && t.To < outage.First, t.ownFault() && !t.wrapsSymptom() && len(tests) < unmistakable:
			return false
		case disruptive.MatchString(t.Name) && (t == tests[0] || t.From <= outage.First && outage.First <= t.To):
			return false
		}
	}
	if len(tests) == 0 || slices.ContainsFunc(tests, (*FailedTest).wrapsSymptom) {
		return true
	}
	// A few symptoms may be a test's own doing, unless they went on until its wait ran out.
	first := tests[0]
	return first.To != 0 && (outage.Count >= unmistakable || first.Way == ByWaiting && first.To-outage.Last <= detailReach)
}

// failedTests answers with the failed tests, or with the error that they wrap.
func (q *inquiry) failedTests() *cause {
	tests := q.culpable()
	if len(tests) == 0 {
		return nil
	}
	// Some installers report on the cluster's set-up in JUnit.
	if q.neverCameUp() {
		logged, _ := q.firstStanding()
		for _, t := range tests {
			if i := slices.IndexFunc(t.Wrapped, func(c Clue) bool { return c.Kind == Cause }); i >= 0 && logged == nil {
				return q.fromClue(&t.Wrapped[i], "the cluster's set-up failed with it")
			}
		}
		return nil
	}
	var explained, unexplained []*FailedTest
	for _, t := range tests {
		if q.excuse(t, len(tests)) != nil {
			explained = append(explained, t)
		} else {
			unexplained = append(unexplained, t)
		}
	}
	if len(explained) > 2*len(unexplained) && !slices.ContainsFunc(unexplained, (*FailedTest).ownFault) {
		return q.fromExcuse(explained, len(tests))
	}
	return q.fromTests(unexplained, tests)
}

// neverCameUp reports whether the set-up failed and no test step ran after it.
func (q *inquiry) neverCameUp() bool {
	return q.failedPhase() == PhaseUp && !slices.ContainsFunc(q.Steps, func(s Step) bool { return s.Phase == PhaseTest && (s.First != 0 || s.Failed) })
}

// excuse returns the error of the infrastructure that made a test fail, or nil.
func (q *inquiry) excuse(t *FailedTest, failed int) *Clue {
	if t.Way == ByComparing || t.Way == ByMeasuring || t.Instant || disruptive.MatchString(t.Name) {
		return nil
	}
	var best *Clue
	consider := func(c *Clue) {
		if best == nil || best.Generic && !c.Generic {
			best = c
		}
	}
	for i := range t.Wrapped {
		switch c := &t.Wrapped[i]; {
		case c.Kind == Symptom:
			// One refused connection can be a bug. The same in test after test is not.
			if c.Category == EnvironmentLost && (failed >= sustained || !c.Generic && q.symptoms() >= 2 || q.podBrokeAfter(t) || t.To > 0 && q.masterGoneAfter(t.To)) {
				consider(c)
			}
		case c.Kind != Cause, c.Transient && (c.Generic || c.Category == CIPod):
		case c.Category == TeardownFailed && !t.InSuiteHook:
		case c.Category.IsInfrastructure(), t.InSuiteHook && (c.Category == ClusterSetup || c.Category == ResultsMissing):
			consider(c)
		}
	}
	if t.ownFault() {
		return best
	}
	// What a test waited for in vain shows in the events and the log, not in its message.
	for i := range t.InEvents {
		if c := &t.InEvents[i]; c.Kind == Cause && slices.Contains([]Category{CloudCapacity, DependencyFetch, Credentials, EnvironmentLost}, c.Category) {
			consider(c)
		}
	}
	for _, c := range q.standing {
		refused := c.Category == CloudCapacity || c.Category == Credentials && t.Way == ByWaiting && !c.Generic && !c.Tolerated
		if refused && !c.Transient && !c.Staged && t.From <= c.Last && c.First <= t.To {
			consider(c)
		}
		// A suite cannot start its cluster without what the job failed to get just before.
		if best != nil && best.Category == ClusterSetup && c.Kind == Cause && c.Category.IsInfrastructure() && c.Last < t.To && t.From-c.Last <= detailReach {
			best = c
		}
	}
	// The cloud's word that it took a machine away may come long after the test noticed.
	for i := range q.Clues {
		if c := &q.Clues[i]; c.Kind == Cause && c.Category == EnvironmentLost && !c.Recovered && !c.Staged && c.Last >= t.From && (t.Way == ByWaiting || t.wrapsSymptom() || q.symptomWithin(t)) {
			consider(c)
		}
	}
	return best
}

// symptomWithin reports whether a test's output tells of a cluster that does not answer.
func (q *inquiry) symptomWithin(t *FailedTest) bool {
	return slices.ContainsFunc(q.Clues, func(c Clue) bool {
		return c.Kind == Symptom && c.Category == EnvironmentLost && t.From <= c.Last && c.First <= t.To
	})
}

// podBrokeAfter reports whether the job's own pod, which holds a local cluster, showed trouble after a test.
func (q *inquiry) podBrokeAfter(t *FailedTest) bool {
	return slices.ContainsFunc(q.Clues, func(c Clue) bool { return c.Kind == Cause && c.Category == CIPod && !c.Recovered && c.First > t.To })
}

// symptoms counts the lines that tell of a cluster that does not answer, since the run last made progress.
func (q *inquiry) symptoms() (n int) {
	for _, c := range q.Clues {
		if c.Kind == Symptom && c.Category == EnvironmentLost && c.Last > q.Signs.Progress {
			n += c.Count
		}
	}
	return n
}

func (q *inquiry) fromExcuse(explained []*FailedTest, failed int) *cause {
	t := explained[0]
	c := q.fromClue(q.excuse(t, failed), "the failed tests only pass this error on")
	c.test, c.phase, c.at, c.confidence = t, PhaseTest, t.At, Medium
	c.evidence = append(c.evidence, t.Evidence...)
	if c.clue.Hint != nil {
		c.confidence = Low
	}
	if t.InSuiteHook && strings.Contains(t.Name, "BeforeSuite") {
		c.phase = PhaseUp
	}
	switch {
	case len(explained) == failed && failed > 1:
		c.summary = trimSentence(c.summary) + fmt.Sprintf("; that is why %d tests failed", failed)
	case len(explained) > 1:
		c.summary = trimSentence(c.summary) + fmt.Sprintf("; %d of %d failed tests ran into such errors", len(explained), failed)
	case !t.InSuiteHook:
		c.summary = trimSentence(c.summary) + "; that is why " + t.title() + " failed"
	}
	return c
}

// fromTests blames the tests. It leads with the first suspect that says why it failed.
func (q *inquiry) fromTests(suspects, all []*FailedTest) *cause {
	lead := suspects[0]
	if i := slices.IndexFunc(suspects, func(t *FailedTest) bool { return t.Way == ByNotCompiling }); i >= 0 {
		lead = suspects[i]
	} else if i := slices.IndexFunc(suspects, func(t *FailedTest) bool { return t.Gist != "" }); i >= 0 {
		lead = suspects[i]
	}
	c := &cause{
		source: "tests", category: TestFailure, summary: lead.summary(len(all) + q.MoreFailures), confidence: High, specific: q.MoreFailures == 0,
		evidence: slices.Clone(lead.Evidence), phase: PhaseTest, at: lead.At, test: lead, message: lead.Gist,
		reason: "a test failed, and no error of the infrastructure explains it",
	}
	switch {
	case lead.Way == ByNotCompiling:
		c.category, c.phase = Build, PhaseBuild
	case lead.Way == ByMeasuring:
		c.category = SLOViolation
	case lead.Gist == "":
		c.confidence = Medium
	}
	// A signature for a fault of the code knows more about it than "a test failed".
	if i := slices.IndexFunc(lead.Wrapped, func(w Clue) bool { return w.Category.IsCodeFault() && !w.Generic && !w.Transient }); i >= 0 && lead.Way != ByMeasuring {
		known := &lead.Wrapped[i]
		c.category, c.advice, c.retest = known.Category, known.Advice, known.Retest
		c.signature, c.summary = known.Source, known.Summary
		if known.Category != Build {
			c.summary = trimSentence(known.Summary) + "; that is why " + lead.title() + " failed"
		}
	}
	if len(lead.Warnings) > 0 {
		c.message = lead.Warnings[0].Message
		c.advice = cmp.Or(c.advice, "Start from that event and the kubelet log of the pod's node, and treat it as a real bug until another run shows otherwise.")
	}
	// Every failed test counts, so that a known flake cannot hide a new failure beside it.
	var identities []string
	for _, t := range all {
		identity, specific := t.identity()
		identities, c.specific = append(identities, identity), c.specific && specific
	}
	for _, t := range byWeight(all) {
		if t != lead && t.Gist != "" && len(t.Evidence) > 0 && len(c.evidence) < maxEvidence {
			c.evidence = append(c.evidence, t.Evidence[0])
		}
	}
	// What a test printed on its way to a bare timeout says more than the timeout.
	for _, clue := range q.Clues {
		own := lead.From <= clue.First && clue.First <= lead.To && (clue.Kind == Cause || clue.Kind == Symptom)
		if own && !clue.Generic && !clue.Recovered && !slices.Contains(q.Healthy, clue.Key) && len(c.evidence) < 2 {
			c.evidence = append(c.evidence, clue.Evidence)
		}
	}
	slices.Sort(identities)
	c.identity = strings.Join(slices.Compact(identities), "\n\n")
	return c
}

// byWeight orders failures by how much they tell: a message that says something and
// that many tests share comes first.
func byWeight(tests []*FailedTest) []*FailedTest {
	gists, shared := map[*FailedTest]string{}, map[string]int{}
	for _, t := range tests {
		if gist := Normalize(t.Gist); saysSomething(gist) {
			gists[t] = gist
			shared[gist]++
		}
	}
	return slices.SortedStableFunc(slices.Values(tests), func(a, b *FailedTest) int { return shared[gists[b]] - shared[gists[a]] })
}

func (t *FailedTest) title() string {
	switch {
	case t.InSuiteHook:
		return "the suite's " + strings.Trim(strings.Fields(t.Name + " hook")[0], "[]")
	case t.Name != "":
		return quoteName(t.Name)
	case t.Package != "":
		return "the package " + t.Package
	default:
		return "a test"
	}
}

func (t *FailedTest) summary(failed int) string {
	gist := brief(t.Gist)
	switch {
	case t.Way == ByMeasuring:
		return describeViolations(t.Violations)
	case t.Way == ByNotCompiling:
		return t.title() + " does not compile: " + gist
	case gist == "" && t.Location != "":
		gist = "no message, at " + path.Base(t.Location)
	}
	s := t.title() + " failed"
	if failed > 1 {
		s = fmt.Sprintf("%d tests failed, among them %s", failed, t.title())
	}
	if len(t.Warnings) == 0 {
		return s + ": " + gist
	}
	return s + "; its pod reported: " + brief(t.Warnings[0].Message)
}

func describeViolations(violations []Violation) string {
	const named = 2
	var parts []string
	for _, v := range violations[:min(len(violations), named)] {
		parts = append(parts, v.Description)
	}
	s := "An SLO was broken: "
	if len(violations) > 1 {
		s = fmt.Sprintf("%d SLOs were broken: ", len(violations))
	}
	if len(violations) > named {
		parts = append(parts, fmt.Sprintf("and %d more", len(violations)-named))
	}
	return s + strings.Join(parts, "; ")
}

// listTests fills in the failed tests, the one that the summary names first, and what they point at.
func (q *inquiry) listTests(d *Diagnosis, c *cause) {
	var tests []*FailedTest
	if c.test != nil {
		tests, d.RelatedFiles = append(tests, c.test), slices.Clone(c.test.Related)
	}
	for i := range q.Failures {
		if t := &q.Failures[i]; t != c.test {
			tests = append(tests, t)
		}
	}
	if c.clue != nil && c.clue.SourceFile != "" {
		d.SourceFiles = []string{c.clue.SourceFile}
	}
	for _, t := range tests {
		for _, v := range t.Violations {
			if !slices.Contains(d.Violations, v) {
				d.Violations = append(d.Violations, v)
			}
		}
		if file := lineNumber.ReplaceAllString(t.Location, ""); file != "" && !slices.Contains(d.SourceFiles, file) {
			d.SourceFiles = append(d.SourceFiles, file)
		}
		if t.Name != "" {
			d.FailedTests = append(d.FailedTests, t.Test)
		}
	}
	d.OmittedTests = q.MoreFailures
}

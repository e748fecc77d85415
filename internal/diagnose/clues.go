package diagnose

import (
	"cmp"
	"fmt"
	"slices"
)

// How many lines may lie between an error and the failure that it explains.
const (
	// transientReach is for errors that tools retry: had the retry failed too, it would have said so.
	transientReach = 15
	// firmReach leaves room for the usage text, state dumps and clean-up that follow a fatal error.
	firmReach = 200
	// detailReach is how far after "X failed" a tool may print why.
	detailReach = 40
)

// How many symptoms make an outage.
const (
	// sustained is more than a dropped connection and its retry.
	sustained = 3
	// unmistakable is more than a healthy run prints in a row.
	unmistakable = 10
)

// precedence orders the clues of one line. A quota error that arrives as a 403
// inside a failed download is, first of all, a quota error.
var precedence = []Category{
	CIPod, PoolUnavailable, CloudCapacity, Checkout, Credentials, LeakedResources, DependencyFetch,
	Build, ResultsMissing, ClusterSetup, TeardownFailed, EnvironmentLost, SLOViolation, TestFailure, Timeout, Unknown,
}

func compareClues(a, b Clue) int {
	rank := func(c Clue) int {
		r := slices.Index(precedence, c.Category)
		if c.Generic {
			r += len(precedence)
		}
		if c.Kind == Symptom {
			r += 2 * len(precedence)
		}
		return r
	}
	return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(rank(a), rank(b)))
}

// isStray reports whether a clue is a symptom that healthy runs show as well.
func (c *Clue) isStray() bool { return c.Kind == Symptom && c.Count < sustained }

// dismiss says why a clue from a log cannot be the cause, or returns "".
func (q *inquiry) dismiss(c *Clue) string {
	outage := c.Kind == Symptom && c.Count >= sustained
	later := q.phaseAfter(c)
	switch {
	case c.Recovered:
		return "the run made progress after it"
	case slices.Contains(q.Healthy, c.Key) && (c.Kind == Cause || c.Count < unmistakable):
		return "the job's last green run printed it too"
	case later != nil && !later.Phase.afterTests() && c.Phase != q.failedPhase():
		return fmt.Sprintf("the run went on to the %s", phaseWords[later.Phase])
	case q.deadline != nil && c.First > q.deadline.First && (c.Category != Build || c.Generic):
		// A limit may end one check and no more, and none makes a compiler reject the code.
		return "it came after the time limit had fired"
	case c.Phase.afterTests() && q.failedPhase().before(c.Phase):
		return fmt.Sprintf("it came after the %s had failed", phaseWords[q.failedPhase()])
	case q.failedPhase().afterTests() && c.Phase.before(PhaseDump):
		return fmt.Sprintf("nothing failed until the %s", phaseWords[q.failedPhase()])
	case c.Category == ResultsMissing && c.Phase.before(PhaseTest) && !q.testsPassed() && q.Signs.TestsStarted == 0:
		return "the run never got to its tests"
	case c.isStray() && q.deadline != nil:
		return "it did not go on"
	case c.Transient && c.Category.IsInfrastructure() && q.codeFaultAfter(c.Last) != "":
		return "tools retry it, and what failed after it looks like a fault of the code"
	}
	distance := c.ToFailure
	// A runner reports a failed step only after its dump and teardown.
	if later != nil && (q.failedStep == nil || c.Phase == q.failedPhase()) {
		distance = min(distance, int(later.First-c.Last))
	}
	switch firm := c.Kind == Cause && !c.Transient; {
	case distance <= transientReach, (firm || outage) && distance <= firmReach:
		return ""
	case firm && c.Phase != "" && c.Phase == q.failedPhase():
		return ""
	}
	return fmt.Sprintf("the run went on for %d lines after it without failing", distance)
}

// phaseAfter returns the first step after a clue that belongs to a later phase, or nil.
func (q *inquiry) phaseAfter(c *Clue) *Step {
	for i := range q.Steps {
		if s := &q.Steps[i]; s.First > c.Last && c.Phase.before(s.Phase) {
			return s
		}
	}
	return nil
}

// outage returns the run of symptoms that shows the cluster to be gone, or nil.
func (q *inquiry) outage() *Clue {
	for _, c := range q.standing {
		if c.Kind == Symptom && c.Category == EnvironmentLost && (c.Count >= sustained || c.Phase == PhaseTest && q.masterGoneAfter(c.Last)) &&
			!c.Phase.afterTests() && !q.duringSetUp(c) && (!c.Generic || c.Count >= unmistakable) {
			return c
		}
	}
	return nil
}

// masterGoneAfter reports whether the control plane was missing when the run looked for
// it after a position. It is missing, as it should be, for a teardown's second try too.
func (q *inquiry) masterGoneAfter(p Position) bool {
	at := q.Signs.NoMaster
	return at > p && cmp.Or(q.stepAt(at), &Step{}).Phase != PhaseDown
}

// Outage returns the clue that shows a running job's environment to be lost
// now, or nil. The findings are those of its log so far.
func Outage(f Findings) *Clue {
	q := newInquiry(f)
	c := q.outage()
	if c == nil || f.Signs.End-c.Last > firmReach || q.phaseAfter(c) != nil {
		return nil
	}
	return c
}

// duringSetUp reports whether a cluster that does not answer has yet to come up.
func (q *inquiry) duringSetUp(c *Clue) bool {
	if c.Phase != "" && c.Phase != PhaseTest {
		return c.Phase.before(PhaseTest)
	}
	return c.Phase == "" && (q.failedPhase() == PhaseUp ||
		slices.ContainsFunc(q.standing, func(other *Clue) bool { return other.Category == ClusterSetup && other.First >= c.First }))
}

// lostEnvironment answers with an outage that began before any test failed, or
// with the lost lease or machine that came before that outage.
func (q *inquiry) lostEnvironment() *cause {
	outage := q.outage()
	if outage == nil || len(q.Failures) > 0 && !q.followedFrom(outage) {
		return nil
	}
	for _, c := range q.standing {
		if c.Kind != Cause || c.First > outage.First {
			continue
		}
		if len(q.Failures) == 0 {
			return nil // The rule for logged errors weighs the two.
		}
		if c.Category == PoolUnavailable || c.Category == EnvironmentLost {
			return q.fromClue(c, "the cluster stopped answering after it")
		}
	}
	// A lease is lost long before the janitor has deleted enough to be noticed.
	for i := range q.Clues {
		if c := &q.Clues[i]; c.Kind == Cause && c.Category == PoolUnavailable && c.Phase == outage.Phase && c.First < outage.Last && !c.Transient {
			answer := q.fromClue(c, "the cluster stopped answering after it")
			answer.evidence = append(answer.evidence, outage.Evidence)
			return answer
		}
	}
	return q.fromClue(outage, fmt.Sprintf("it occurred %d times with no recovery, and every failure came after it", outage.Count))
}

// logged answers with the first error in the log that the run did not get past.
func (q *inquiry) logged() *cause {
	best, reason := q.firstStanding()
	if best == nil {
		return nil
	}
	if guess := q.fromHint(q.reasonBefore(best)); guess != nil {
		return guess
	}
	if missing := q.resultsMissing(); best.Category == ResultsMissing && missing != nil && missing.clue != nil {
		missing.evidence = append(missing.evidence, best.Evidence)
		return missing
	}
	c := q.fromClue(best, reason)
	if best.Generic && best.Kind == Cause {
		q.sharpen(c)
	} else if best.Hint != nil && best.Hint.Category == Credentials {
		c.category = Credentials // A script trips over the secret that it lacks.
	}
	for _, other := range q.standing {
		if other == best {
			continue
		}
		// A tool's own "X failed" says what the error was in the way of.
		if other.Generic && other.Kind == Cause && (c.category == Unknown && other.Last >= best.First || other.Category == Checkout && c.category != CIPod) {
			c.category = other.Category
		}
		if len(c.evidence) < 2 && !best.Generic && !other.Generic && other.First != best.First && !other.Phase.afterTests() {
			c.evidence = append(c.evidence, other.Evidence)
		}
	}
	// What a reason was given for is the next thing to read.
	if i := slices.IndexFunc(q.standing, func(other *Clue) bool { return other.Generic && other.Category == best.Category }); i >= 0 && len(c.evidence) < 2 && !best.Generic {
		c.evidence = append(c.evidence, q.standing[i].Evidence)
	}
	switch {
	case c.category == CIPod:
	case best.ClearsPrevious && c.category == TeardownFailed:
		c.category = LeakedResources
	case q.failedPhase().afterTests() || best.Phase.afterTests() && q.testsPassed():
		if c.category != TeardownFailed {
			c.summary = fmt.Sprintf("The tests passed, but the %s failed: %s", phaseWords[cmp.Or(q.failedPhase(), best.Phase)], lowerFirst(c.summary))
		}
		c.category, c.confidence = TeardownFailed, Medium
	case best.Kind == Symptom && q.duringSetUp(best):
		c.category, c.advice = ClusterSetup, ""
		c.summary += " while the cluster was coming up"
	case c.category == Unknown:
		c.category = categoryOf(q.failedPhase())
		if guess := q.commandFailed(); c.category == Unknown && guess != nil && !guess.category.IsInfrastructure() {
			c.category = guess.category
		}
	}
	if reported := q.culpable(); len(reported) > 0 {
		c.evidence = append(c.evidence, reported[0].Evidence...)
	}
	if q.deadline != nil {
		c.evidence = slices.Insert(c.evidence, 1, q.deadline.Evidence)
	}
	return c
}

// sharpen adds a reason to a cause that says only that something failed: the one
// that its own wording suggests, or else an error just before it.
func (q *inquiry) sharpen(c *cause) {
	hint := c.clue.Hint
	if s := q.suspects(); len(s) > 0 && s[0].Strong && s[0].At < c.clue.First && c.clue.First-s[0].At <= detailReach {
		c.summary = trimSentence(c.summary) + " after this line: " + brief(s[0].Line)
		c.identity, c.message = c.identity+"\n"+Normalize(s[0].Line), s[0].Line
		c.evidence = slices.Insert(c.evidence, 0, s[0].Evidence)
		hint = cmp.Or(hint, s[0].Hint)
	}
	if hint == nil {
		return
	}
	fits := c.category == ClusterSetup && hint.Category != TeardownFailed || c.category == Build && hint.canFailBuild()
	if fits && hint.Category.IsInfrastructure() {
		c.category, c.confidence, c.advice = hint.Category, Low, ""
		c.summary = hint.Summary + ": " + lowerFirst(c.summary)
	}
}

// firstStanding picks among the standing clues, and says why.
func (q *inquiry) firstStanding() (*Clue, string) {
	clues := slices.DeleteFunc(slices.Clone(q.standing), func(c *Clue) bool {
		// What goes wrong while cleaning up matters only if nothing went wrong before.
		cleaning := c.Category == TeardownFailed && !c.ClearsPrevious || c.Phase.afterTests()
		return cleaning && (q.deadline != nil || q.failedStep != nil && !q.failedPhase().afterTests() || q.failedBefore(c))
	})
	if slices.ContainsFunc(clues, func(c *Clue) bool { return c.Kind == Cause && !c.Tolerated }) {
		clues = slices.DeleteFunc(clues, func(c *Clue) bool { return c.Kind == Cause && c.Tolerated })
	}
	if slices.ContainsFunc(clues, func(c *Clue) bool { return c.Kind == Cause }) {
		outage := q.outage()
		clues = slices.DeleteFunc(clues, func(c *Clue) bool { return c.Kind == Symptom && c != outage })
	}
	if len(clues) == 0 {
		return nil, ""
	}
	first := clues[0]
	for _, c := range clues {
		// Blaming the infrastructure for a real bug is the worst mistake, so a doubt goes against the code.
		own := c.Kind == Cause && (c.Category == TestFailure || c.Category == Build && !c.Generic)
		if own && c.First != first.First && first.Category.IsInfrastructure() && (first.Transient || !c.Transient) {
			return c, "it is a fault of the code, which an earlier error of the infrastructure does not excuse"
		}
	}
	// A cloud that had no room says so only when asked, after the wait for its machines has run out.
	noRoom := func(c *Clue) bool {
		return c.Category == CloudCapacity && !c.Transient && c.First-first.Last <= detailReach
	}
	if i := slices.IndexFunc(clues, noRoom); i > 0 && first.Category == ClusterSetup {
		return clues[i], fmt.Sprintf("it gives the reason for %s", first.Source)
	}
	if first.Generic || first.Transient || first.Category == TeardownFailed && first.ClearsPrevious {
		for _, c := range clues[1:] {
			sharper := !c.Generic && (first.Generic || first.ClearsPrevious || !c.Transient && c.Category == first.Category)
			if sharper && c.Kind == Cause && c.Category != Unknown && (c.First-first.Last <= detailReach || c.Category == first.Category || first.ClearsPrevious) {
				return c, fmt.Sprintf("it gives the reason for %s, the first error that the run did not get past", first.Source)
			}
		}
	}
	return first, "it is the first error that the run did not get past"
}

// failedBefore reports whether a run without known steps seems to have failed before it began to clean up.
func (q *inquiry) failedBefore(c *Clue) bool {
	if c.Category == TeardownFailed {
		first := q.standing[0]
		return first.First < c.First && first.Category != TeardownFailed && !first.Phase.afterTests() && !q.testsPassed()
	}
	return c.Phase.afterTests() && !q.testsPassed()
}

func (q *inquiry) fromClue(c *Clue, reason string) *cause {
	answer := &cause{
		source: c.Source, category: c.Category, summary: c.Summary, confidence: High, advice: c.Advice, retest: c.Retest,
		identity: c.Source + "\n" + Normalize(cmp.Or(c.Identity, c.Summary)), specific: !c.Generic && c.Kind != Symptom,
		evidence: []Evidence{c.Evidence}, phase: cmp.Or(c.Phase, q.failedPhase()), at: c.At, reason: reason, clue: c, message: c.Message,
	}
	if c.Kind != Recorded {
		answer.signature = c.Source
	}
	switch {
	case c.isStray(), c.Category == Unknown, c.Generic && c.Transient:
		answer.confidence = Low
	case c.Kind == Symptom && c.Count < unmistakable, c.Generic, c.Transient && c.Count < sustained:
		answer.confidence = Medium
	}
	return answer
}

// Package verdict answers "is it this PR?" from a diagnosis, the records of
// other runs and the pull request's files. It reads nothing and calls nothing.
//
// Calling a real bug a flake is the worst mistake that it can make, so every
// doubt ends in [diagnose.Undecided].
package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// Facts are what a verdict rests on.
type Facts struct {
	Diagnosis *diagnose.Diagnosis
	// Runs are other runs, in any order, those in progress included. Whatever
	// is here may be named. Runs that prove nothing are ignored.
	Runs []diagnose.Record
	// FarApart names the runs of the same job that broke the same SLOs by quite
	// another amount, which their fingerprint does not show.
	FarApart []ident.BuildID
	// Changes is nil when the pull request's files are not known.
	Changes *Changes
	// Open is set when the pull request is known to be unmerged. Only then can
	// a later run be trusted not to contain it.
	Open bool
	// RepoURL is the repository's web page, for links to commits. It may be empty.
	RepoURL string
}

// Result is a verdict with all that goes with it.
type Result struct {
	// Verdict is empty for a run that passed.
	Verdict   diagnose.Verdict
	Grounds   []diagnose.Ground
	Related   []diagnose.RelatedRun
	Collision *diagnose.Collision
	Leak      *diagnose.Leak
	// RetestCanHelp and Advice replace the diagnosis's own.
	RetestCanHelp bool
	Advice        string
}

// maxSameFailures bounds the runs that are listed for sharing a fingerprint.
const maxSameFailures = 10

// judge holds what the facts come to, for the rules to choose among.
type judge struct {
	Facts
	d         *diagnose.Diagnosis
	past      past
	touch     touch
	collision *diagnose.Collision
	leak      *diagnose.Leak
}

// Decide gives the verdict on a run.
func Decide(f Facts) Result {
	d := f.Diagnosis
	f.Runs = others(d.Run, f.Runs)
	j := judge{
		Facts: f, d: d,
		past:      pastOf(f),
		touch:     f.Changes.touch(d),
		collision: collision(d, f.Runs),
		leak:      leak(d, f.Runs),
	}
	res := Result{Related: j.related(), Collision: j.collision, Leak: j.leak, RetestCanHelp: d.RetestCanHelp, Advice: d.Advice}
	if !d.Failed() {
		return res
	}
	var deciding diagnose.Ground
	res.Verdict, deciding = j.decide()
	lead := deciding
	if aside := j.aside(); aside != "" && aside != deciding.Text {
		lead.Text += " " + aside
	}
	res.Grounds = []diagnose.Ground{lead}
	for _, g := range j.grounds() {
		if !strings.Contains(lead.Text, g.Text) {
			res.Grounds = append(res.Grounds, g)
		}
	}
	j.advise(&res)
	return res
}

// others returns each run but self once, newest first. Of two records of one
// run, the one that knows more is kept, with the project of either.
func others(self diagnose.Run, runs []diagnose.Record) []diagnose.Record {
	type key struct{ job, build string }
	at := make(map[key]int, len(runs))
	out := make([]diagnose.Record, 0, len(runs))
	for _, r := range runs {
		k := key{r.Job, string(r.BuildID)}
		switch i, seen := at[k]; {
		case r.Is(self):
		case !seen:
			at[k] = len(out)
			out = append(out, r)
		case knowledge(r) > knowledge(out[i]):
			r.Project = cmp.Or(r.Project, out[i].Project)
			out[i] = r
		default:
			out[i].Project = cmp.Or(out[i].Project, r.Project)
		}
	}
	slices.SortFunc(out, func(a, b diagnose.Record) int {
		if c := b.Started.Compare(a.Started); c != 0 {
			return c
		}
		return cmp.Or(b.BuildID.Compare(a.BuildID), cmp.Compare(a.Job, b.Job))
	})
	return out
}

// knowledge ranks the records of one run: the index's of its end, Prow's of
// its end, and one of its course that has its project.
func knowledge(r diagnose.Record) int {
	switch {
	case r.Category != "":
		return 3
	case !r.InProgress():
		return 2
	case r.Project != "":
		return 1
	}
	return 0
}

// decide returns the verdict and the ground that decided it.
func (j judge) decide() (diagnose.Verdict, diagnose.Ground) {
	if j.d.Category.IsInfrastructure() {
		return j.decideInfrastructure()
	}
	switch {
	case j.touch.reach == sameFile:
		if j.d.Category.IsCodeFault() && len(j.past.witnesses) == 0 && j.past.passedAsIs == nil {
			return diagnose.LikelyThisPR, j.touch.ground()
		}
		if len(j.past.witnesses) > 0 {
			return diagnose.Undecided, ground("It also failed this way without this PR, but the PR changes %s, where it fails.", code(j.touch.file))
		}
		return diagnose.Undecided, cmp.Or(j.past.passedGround(), j.touch.ground())
	case len(j.past.witnesses) > 0:
		if doubt := j.doubt(); doubt != "" {
			return diagnose.Undecided, ground("It also failed this way %s, but %s.", j.past.without(), doubt)
		}
		return diagnose.KnownFailure, j.past.rateGround()
	case j.d.Run.PR == 0:
		return diagnose.Undecided, j.past.rateGround()
	case j.past.passedAsIs != nil:
		return diagnose.Undecided, j.past.passedGround()
	case j.d.Category == diagnose.Build && (j.touch.reach != untouched || j.Changes.kind() != docsOnly):
		return diagnose.LikelyThisPR, cmp.Or(j.touch.ground(), ground("The code does not pass its build or checks with this PR applied."))
	case !j.d.Category.IsCodeFault() || j.d.KnownIssue != nil:
		return diagnose.Undecided, j.past.rateGround()
	case j.touch.reach == samePackage:
		return diagnose.LikelyThisPR, j.touch.ground()
	case j.Changes.kind() != anyCode:
		return diagnose.Undecided, j.Changes.ground()
	case j.d.Specific && j.past.isNew():
		return diagnose.LikelyThisPR, j.past.rateGround()
	}
	return diagnose.Undecided, j.past.rateGround()
}

// doubt says why runs that failed the same way do not clear the pull request.
// It is empty when they do.
func (j judge) doubt() string {
	switch {
	case !j.d.Specific:
		return "the message is too general to show that the cause is the same"
	case j.d.Category == diagnose.Build:
		return "a build error is never put down to a flake: the base branch may be broken"
	case j.touch.reach != untouched:
		return fmt.Sprintf("the PR changes %s, close to where it fails", code(j.touch.file))
	case j.Changes != nil && j.Changes.Incomplete:
		return "not all of the PR's files could be checked"
	case count(j.past.witnesses, func(r diagnose.Record) bool { return !slices.Contains(j.FarApart, r.BuildID) }) == 0:
		return "never with figures within a factor of 2 of this run's"
	case j.d.Partial:
		return "part of this run could not be read, and may hold another failure"
	case j.past.madeWorse():
		return fmt.Sprintf("only rarely, while this PR has hit it %d times with no pass in between", j.past.ownStreak+1)
	}
	return ""
}

// decideInfrastructure judges a failure that looks like infrastructure. Some
// of those a change can cause too: it can crash a control plane, use up a
// pod's memory or name a dependency that does not exist.
func (j judge) decideInfrastructure() (diagnose.Verdict, diagnose.Ground) {
	switch {
	case j.collision != nil:
		return diagnose.Infrastructure, collisionGround(j.d, j.collision)
	case j.d.Confidence == diagnose.Low && (j.leak == nil || j.leak.From == nil):
		return diagnose.Undecided, ground("Only the wording of the error suggests infrastructure.")
	case j.d.Category == diagnose.LeakedResources:
		return diagnose.Infrastructure, leakGround(j.d, j.leak)
	case j.touch.reach == sameFile:
		return diagnose.Undecided, j.touch.ground()
	}
	if file := j.Changes.manifest(); file != "" && j.d.Category == diagnose.DependencyFetch {
		return diagnose.Undecided, ground("The PR changes %s, which may name what could not be fetched.", code(file))
	}
	switch {
	case len(j.past.witnesses) > 0 && j.d.Specific && !j.past.madeWorse():
		return diagnose.Infrastructure, j.past.rateGround()
	case j.d.Run.PR != 0 && j.withinReach():
		if j.Changes.kind() != anyCode && j.d.Category == diagnose.EnvironmentLost {
			return diagnose.Infrastructure, j.Changes.ground()
		}
		return diagnose.Undecided, ground("This looks like infrastructure, but a change can cause it too, and no other run explains it.")
	}
	return diagnose.Infrastructure, ground("The failure is in what the job runs on, not in the code under test.")
}

// withinReach reports whether a pull request could have caused a failure of the infrastructure.
func (j judge) withinReach() bool {
	switch j.d.Category {
	case diagnose.EnvironmentLost:
		return true
	case diagnose.CIPod, diagnose.DependencyFetch:
		// One that would happen again is no accident of the moment.
		return !j.d.RetestCanHelp
	default:
		return false
	}
}

// aside returns what a reader must hear along with the deciding ground, or "".
func (j judge) aside() string {
	if j.d.Run.PR != 0 && len(j.past.witnesses) == 0 && len(j.past.otherReason) > 0 {
		// Whoever looks the test up will find those failures, and take this for one of them.
		return "The test has also failed in other runs, but for another reason."
	}
	return j.Changes.ground().Text
}

// grounds returns all else that is worth knowing. Some may be empty.
func (j judge) grounds() []diagnose.Ground {
	if j.d.Category.IsInfrastructure() {
		all := []diagnose.Ground{j.Changes.ground(), j.past.ownGround()}
		if len(j.past.witnesses) > 0 {
			all = append(all, j.past.rateGround(), j.past.onsetGround(j.RepoURL))
		}
		return all
	}
	return []diagnose.Ground{
		j.past.rateGround(),
		j.past.otherReasonGround(),
		j.past.onsetGround(j.RepoURL),
		j.past.testGround(),
		j.past.ownGround(),
		j.past.passedGround(),
		j.past.elsewhereGround(),
		j.filesGround(),
	}
}

func (j judge) filesGround() diagnose.Ground {
	switch {
	case j.d.Run.PR == 0:
		return diagnose.Ground{}
	case j.Changes == nil:
		return ground("The PR's files were not checked.")
	case j.touch.reach != untouched:
		return j.touch.ground()
	case j.Changes.kind() != anyCode || j.Changes.Incomplete || len(sources(j.d)) == 0:
		return j.Changes.ground()
	}
	return ground("The PR changes neither the failing file nor its package.")
}

// advise corrects the diagnosis's next step by what other runs show.
func (j judge) advise(res *Result) {
	switch {
	case res.Verdict == diagnose.LikelyThisPR:
		res.RetestCanHelp = false
	case j.past.persistent() && j.d.Specific:
		res.RetestCanHelp = false
		res.Advice = fmt.Sprintf("The job's last %d runs %s all failed this way, so a retest will not help until that is fixed.",
			j.past.streak(), j.past.without())
	case res.Verdict == diagnose.KnownFailure && j.past.hits < len(j.past.independent):
		res.RetestCanHelp = true
		res.Advice = "It fails only some of the time, so another run may pass."
	case res.Verdict == diagnose.KnownFailure && !res.RetestCanHelp:
		res.Advice = fmt.Sprintf("History has no run %s that got past it, so a retest is unlikely to help.", j.past.without())
	case j.past.passedAsIs != nil && j.d.Category != diagnose.Build:
		res.RetestCanHelp = true
	case j.collision != nil && j.collision.Project != "":
		res.RetestCanHelp = true
		res.Advice = fmt.Sprintf("Wait until nothing else uses %s, and ask the job's owners to put its users in one queue.", code(j.collision.Project))
	}
}

func (j judge) related() []diagnose.RelatedRun {
	related := []diagnose.RelatedRun{}
	if j.collision != nil {
		for _, ref := range j.collision.Others {
			related = append(related, diagnose.RelatedRun{RunRef: ref, Relation: diagnose.RelationOverlap})
		}
	}
	if j.leak != nil && j.leak.From != nil {
		related = append(related, diagnose.RelatedRun{RunRef: *j.leak.From, Relation: diagnose.RelationLeak})
	}
	if j.d.Specific {
		same := slices.Concat(j.past.witnesses, j.past.own, j.past.elsewhere)
		for _, r := range same[:min(len(same), maxSameFailures)] {
			related = append(related, diagnose.RelatedRun{RunRef: r.Ref(), Relation: diagnose.RelationSameFailure})
		}
	}
	return related
}

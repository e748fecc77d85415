package verdict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

const (
	// memory is how far apart two runs may be and still speak for each other.
	// An old failure that was fixed must not excuse the change that brings it back.
	memory = 45 * 24 * time.Hour
	// greensToBlame is how many green runs make a failure that none of the
	// job's other runs had point at the pull request.
	greensToBlame = 3
	// streakOfBreakage is how many failures in a row show a broken job, not a flaky one.
	streakOfBreakage = 3
	// rarity is the number of runs in which a rare failure occurs less than once.
	rarity = 4
)

// past sorts other runs by what they prove about a failure. Lists are newest first.
type past struct {
	d *diagnose.Diagnosis
	// independent are the recent runs of the same job and base branch that owe
	// nothing to the pull request or its author.
	independent []diagnose.Record
	// witnesses are such runs, recent or not, with the same fingerprint. No
	// other run can clear a pull request.
	witnesses []diagnose.Record
	// hits counts the witnesses that are recent.
	hits int
	// own and elsewhere have the same fingerprint and prove nothing: the first
	// are the pull request's runs of this job, the second all the rest.
	own, elsewhere []diagnose.Record
	// ownStreak counts those of own that came after the pull request's last pass.
	ownStreak int
	// otherReason failed the same test with another fingerprint.
	otherReason []diagnose.Record
	// passedAsIs is a green run of this job on the very same commits.
	passedAsIs *diagnose.Record
}

func pastOf(f Facts) past {
	d, run := f.Diagnosis, f.Diagnosis.Run
	p := past{d: d}
	earlier, ownPassed := 0, false
	for _, r := range f.Runs {
		if sameLine(run, r.Run) && (run.Finished.IsZero() || !r.Started.After(run.Finished)) {
			earlier++
		}
		if r.Category == "" || !run.Started.IsZero() && run.Started.Sub(r.Started).Abs() > memory {
			continue
		}
		same := d.Fingerprint != "" && r.Fingerprint == d.Fingerprint
		// An aborted run stopped wherever it happened to be.
		independent := isIndependent(f, r.Run) && (same || r.Result != diagnose.Aborted)
		own := sameLine(run, r.Run) && run.PR != 0 && r.PR == run.PR
		ownPassed = ownPassed || own && r.Category == diagnose.Passed
		// Of older runs only failures are at hand, which would skew a rate.
		if independent && earlier <= diagnose.RecentRuns {
			p.independent = append(p.independent, r)
			if same {
				p.hits++
			}
		}
		switch {
		case same && independent:
			p.witnesses = append(p.witnesses, r)
		case same && own:
			p.own = append(p.own, r)
			if !ownPassed {
				p.ownStreak++
			}
		case same:
			p.elsewhere = append(p.elsewhere, r)
		case p.failedTest(r) && !own:
			p.otherReason = append(p.otherReason, r)
		case own && r.Category == diagnose.Passed && run.HeadSHA != "" && r.HeadSHA == run.HeadSHA && r.BaseSHA == run.BaseSHA:
			p.passedAsIs = &r
		}
	}
	return p
}

func sameLine(a, b diagnose.Run) bool {
	return a.Job != "" && a.Job == b.Job && a.Repo.Is(b.Repo) && a.BaseBranch == b.BaseBranch
}

// isIndependent reports whether other ran the same job on the same branch, and
// provably without the pull request or any other work of its author.
func isIndependent(f Facts, other diagnose.Run) bool {
	run := f.Diagnosis.Run
	switch {
	case !sameLine(run, other):
		return false
	case run.PR == 0:
		return true
	case run.BaseBranch == "" || other.Type == "batch":
		// A batch has more pull requests than its record names.
		return false
	case other.PR != 0 && (other.PR == run.PR || run.Author == "" || other.Author == "" || strings.EqualFold(other.Author, run.Author)):
		return false
	case run.HeadSHA != "" && other.HeadSHA == run.HeadSHA:
		// Someone else has proposed the same commit.
		return false
	}
	mayContainIt := !f.Open && !run.Finished.IsZero() && other.Started.After(run.Finished)
	return !mayContainIt || run.BaseSHA != "" && other.BaseSHA == run.BaseSHA
}

// failedTest reports whether the test that the diagnosis leads with failed in r.
func (p past) failedTest(r diagnose.Record) bool {
	return len(p.d.FailedTests) > 0 && slices.Contains(r.FailedTests, p.d.FailedTests[0].Name)
}

// madeWorse reports whether the pull request keeps hitting a failure that is
// rare without it, as it would if it widened a race.
func (p past) madeWorse() bool {
	return p.ownStreak+1 >= streakOfBreakage && p.hits*rarity < len(p.independent)
}

// isNew reports whether the job is known to be healthy, and the failure has
// been seen nowhere but in the work of this pull request's author.
func (p past) isNew() bool {
	greens := count(p.independent, func(r diagnose.Record) bool { return r.Category == diagnose.Passed })
	stranger := func(r diagnose.Record) bool { return r.PR == 0 || !strings.EqualFold(r.Author, p.d.Run.Author) }
	return (greens >= greensToBlame || greens > 0 && len(p.own) > 0) && !slices.ContainsFunc(p.elsewhere, stranger)
}

// streak returns how many of the latest independent runs failed the same way.
func (p past) streak() int {
	if i := slices.IndexFunc(p.independent, func(r diagnose.Record) bool { return r.Fingerprint != p.d.Fingerprint }); i >= 0 {
		return i
	}
	return len(p.independent)
}

func (p past) persistent() bool { return p.streak() >= streakOfBreakage }

// without says which runs are independent.
func (p past) without() string {
	if p.d.Run.PR == 0 {
		return "besides this one"
	}
	return "without this PR"
}

func (p past) rateGround() diagnose.Ground {
	scope := "of this job"
	if branch := p.d.Run.BaseBranch; branch != "" {
		scope += " on " + code(branch)
	}
	scope += " " + p.without()
	switch n := len(p.independent); {
	case p.hits == 0 && len(p.witnesses) > 0 && p.d.Specific:
		last := p.witnesses[0]
		return diagnose.Ground{Text: fmt.Sprintf("The same failure is rare, but hit a run %s on %s.", scope, day(last.Started)), URL: last.URL}
	case n == 0:
		return ground("History has no runs %s to compare with.", scope)
	case p.hits == 0:
		return ground("This failure is new: it is not in the %s %s.", plural(n, "run"), scope)
	case !p.d.Specific:
		return ground("The same general message ended %s %s.", share(p.hits, n, "run"), scope)
	default:
		return diagnose.Ground{Text: fmt.Sprintf("The same failure hit %s %s.", share(p.hits, n, "run"), scope), URL: p.witnesses[0].URL}
	}
}

// onsetGround says when the failure was first seen, and after which commit.
func (p past) onsetGround(repoURL string) diagnose.Ground {
	if !p.d.Specific {
		return diagnose.Ground{}
	}
	first := p.d.Run
	if n := len(p.witnesses); n > 0 && (first.PR != 0 || p.witnesses[n-1].Started.Before(first.Started)) {
		first = p.witnesses[n-1].Run
	} else if first.PR != 0 {
		return diagnose.Ground{}
	}
	i := slices.IndexFunc(p.independent, func(r diagnose.Record) bool {
		return r.Category == diagnose.Passed && r.Started.Before(first.Started)
	})
	if i < 0 {
		if first.Is(p.d.Run) {
			return diagnose.Ground{}
		}
		return diagnose.Ground{Text: fmt.Sprintf("It goes back to at least %s.", day(first.Started)), URL: first.URL}
	}
	from, to := p.independent[i].BaseSHA, first.BaseSHA
	switch {
	case !isSHA(from) || !isSHA(to):
		return diagnose.Ground{Text: fmt.Sprintf("It was first seen on %s.", day(first.Started)), URL: first.URL}
	case from == to:
		text := fmt.Sprintf("It was first seen on %s, at commit %s, which had passed before.", day(first.Started), short(to))
		return diagnose.Ground{Text: text, URL: first.URL}
	}
	g := ground("It was first seen on %s, between commits %s (green) and %s.", day(first.Started), short(from), short(to))
	if repoURL != "" {
		g.URL = repoURL + "/compare/" + from + "..." + to
	}
	return g
}

// testGround gives the pass rate of the test. A green run's tests are not on
// record, so one that the pull request adds has "not failed" rather than passed.
func (p past) testGround() diagnose.Ground {
	ran := count(p.independent, func(r diagnose.Record) bool { return r.TestsKnown })
	if len(p.d.FailedTests) == 0 || ran == 0 {
		return diagnose.Ground{}
	}
	failed := count(p.independent, func(r diagnose.Record) bool { return r.TestsKnown && p.failedTest(r) })
	if failed == 0 {
		return ground("The test has not failed in the %s that got as far as testing.", plural(ran, "other run"))
	}
	return ground("The test's pass rate is %d%%: it failed in %s that got as far as testing.", 100*(ran-failed)/ran, share(failed, ran, "other run"))
}

func (p past) otherReasonGround() diagnose.Ground {
	if len(p.otherReason) == 0 {
		return diagnose.Ground{}
	}
	r := p.otherReason[0]
	text := fmt.Sprintf("The same test also failed in %s%s, but for another reason, which does not explain this run.",
		name(r.Ref(), p.d.Run), andOthers(len(p.otherReason)-1))
	return diagnose.Ground{Text: text, URL: r.URL}
}

func (p past) ownGround() diagnose.Ground {
	if len(p.own) == 0 || !p.d.Specific {
		return diagnose.Ground{}
	}
	return diagnose.Ground{Text: fmt.Sprintf("This PR failed the same way in %s.", plural(len(p.own), "other run")), URL: p.own[0].URL}
}

func (p past) passedGround() diagnose.Ground {
	if p.passedAsIs == nil {
		return diagnose.Ground{}
	}
	return diagnose.Ground{Text: "The same commits have also passed this job, so the failure comes and goes.", URL: p.passedAsIs.URL}
}

func (p past) elsewhereGround() diagnose.Ground {
	if len(p.elsewhere) == 0 || !p.d.Specific {
		return diagnose.Ground{}
	}
	r := p.elsewhere[0]
	text := fmt.Sprintf("The same failure hit %s%s.", name(r.Ref(), p.d.Run), andOthers(len(p.elsewhere)-1))
	if p.d.Run.PR != 0 {
		text += " Only a run of this job and branch, with none of this author's changes, can clear a PR."
	}
	return diagnose.Ground{Text: text, URL: r.URL}
}

func count(runs []diagnose.Record, match func(diagnose.Record) bool) (n int) {
	for _, r := range runs {
		if match(r) {
			n++
		}
	}
	return n
}

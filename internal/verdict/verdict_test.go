package verdict

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

var epoch = time.Date(2020, 3, 10, 0, 0, 0, 0, time.UTC)

func hour(n int) time.Time { return epoch.Add(time.Duration(n) * time.Hour) }

// run returns run n of a presubmit. It tests its own PR by its own author,
// starts at hour n and takes 50 minutes.
func run(n int) diagnose.Run {
	return diagnose.Run{
		Job: "pull-e2e", BuildID: ident.BuildID(strconv.Itoa(n)), Type: "presubmit", Repo: ident.Repo{Org: "example", Name: "project"},
		PR: n, Author: fmt.Sprintf("author-%d", n), HeadSHA: fmt.Sprintf("a%06d", n), BaseBranch: "main", BaseSHA: fmt.Sprintf("b%06d", n),
		Started: hour(n), Finished: hour(n).Add(50 * time.Minute), Result: diagnose.Failure, URL: fmt.Sprintf("https://prow.example.com/%d", n),
	}
}

func passed(n int) diagnose.Record {
	r := diagnose.Record{Run: run(n), Category: diagnose.Passed, TestsKnown: true, Teardown: diagnose.TeardownOK}
	r.Result = diagnose.Success
	return r
}

func failed(n int, fingerprint string) diagnose.Record {
	return diagnose.Record{Run: run(n), Category: diagnose.TestFailure, Fingerprint: fingerprint, FailedTests: []string{"TestProbe"}, TestsKnown: true}
}

// own makes a run one of the pull request that flake is about.
func own(r diagnose.Record) diagnose.Record {
	r.PR, r.Author = 100, "author-100"
	return r
}

// flake returns the facts of run 100, a known failure: run 3 had it too.
func flake() Facts {
	return Facts{
		Diagnosis: &diagnose.Diagnosis{
			Category: diagnose.TestFailure, Confidence: diagnose.High, Fingerprint: "f", Specific: true, Advice: "Read the test.", Run: run(100),
			FailedTests: []diagnose.Test{{Name: "TestProbe", Location: "/go/src/example.com/project/test/e2e/node/probe.go:40"}},
		},
		Runs:    []diagnose.Record{failed(3, "f"), passed(1), passed(2), passed(4)},
		Changes: &Changes{Files: []string{"pkg/scheduler/queue.go"}},
		RepoURL: "https://github.example.com/example/project",
	}
}

func texts(grounds []diagnose.Ground) string {
	var b strings.Builder
	for _, g := range grounds {
		b.WriteString(g.Text + "\n")
	}
	return b.String()
}

func TestAKnownFailureComesWithItsGrounds(t *testing.T) {
	want := Result{
		Verdict: diagnose.KnownFailure,
		Grounds: []diagnose.Ground{
			{Text: "The same failure hit 1 of 4 runs of this job on `main` without this PR.", URL: "https://prow.example.com/3"},
			{
				Text: "It was first seen on 2020-03-10, between commits `b000002` (green) and `b000003`.",
				URL:  "https://github.example.com/example/project/compare/b000002...b000003",
			},
			{Text: "The test's pass rate is 75%: it failed in 1 of 4 other runs that got as far as testing."},
			{Text: "The PR changes neither the failing file nor its package."},
		},
		Related:       []diagnose.RelatedRun{{RunRef: run(3).Ref(), Relation: diagnose.RelationSameFailure}},
		RetestCanHelp: true,
		Advice:        "It fails only some of the time, so another run may pass.",
	}
	if diff := cmp.Diff(want, Decide(flake())); diff != "" {
		t.Errorf("Decide (-want +got):\n%s", diff)
	}
}

// attempts each spoil the one run that would clear the pull request of flake.
var attempts = map[string]func(f *Facts, witness *diagnose.Record){
	"the same author's other PR":       func(_ *Facts, w *diagnose.Record) { w.Author = "author-100" },
	"the same author in another case":  func(_ *Facts, w *diagnose.Record) { w.Author = "Author-100" },
	"an earlier run of the same PR":    func(_ *Facts, w *diagnose.Record) { w.PR = 100 },
	"the same commit in another's PR":  func(f *Facts, w *diagnose.Record) { w.HeadSHA = f.Diagnosis.Run.HeadSHA },
	"a run that was read only in part": func(f *Facts, _ *diagnose.Record) { f.Diagnosis.Partial = true },
	"the run itself":                   func(f *Facts, w *diagnose.Record) { w.Run = f.Diagnosis.Run },
	"a PR whose author is not known":   func(_ *Facts, w *diagnose.Record) { w.Author = "" },
	"this PR's author is not known":    func(f *Facts, _ *diagnose.Record) { f.Diagnosis.Run.Author = "" },
	"a batch that may hold the PR":     func(_ *Facts, w *diagnose.Record) { w.Type = "batch" },
	"a generic message":                func(f *Facts, _ *diagnose.Record) { f.Diagnosis.Specific = false },
	"no fingerprint":                   func(f *Facts, w *diagnose.Record) { f.Diagnosis.Fingerprint, w.Fingerprint = "", "" },
	"another job":                      func(_ *Facts, w *diagnose.Record) { w.Job = "pull-e2e-windows" },
	"another branch":                   func(_ *Facts, w *diagnose.Record) { w.BaseBranch = "release-1" },
	"branches that are not known":      func(f *Facts, w *diagnose.Record) { f.Diagnosis.Run.BaseBranch, w.BaseBranch = "", "" },
	"another repository":               func(_ *Facts, w *diagnose.Record) { w.Repo.Name = "fork" },
	"the same test for another reason": func(_ *Facts, w *diagnose.Record) { w.Fingerprint = "g" },
	"a build error": func(f *Facts, w *diagnose.Record) {
		f.Diagnosis.Category, w.Category = diagnose.Build, diagnose.Build
	},
	"a PR that touches the file":      func(f *Facts, _ *diagnose.Record) { f.Changes.Files = []string{"test/e2e/node/probe.go"} },
	"a PR that touches the package":   func(f *Facts, _ *diagnose.Record) { f.Changes.Files = []string{"test/e2e/node/util.go"} },
	"a PR with too many files":        func(f *Facts, _ *diagnose.Record) { f.Changes.Incomplete = true },
	"a failure of long ago":           func(_ *Facts, w *diagnose.Record) { w.Started = w.Started.AddDate(0, -3, 0) },
	"a run after the PR may be in":    func(_ *Facts, w *diagnose.Record) { w.Run = run(200) },
	"a run that has not yet finished": func(_ *Facts, w *diagnose.Record) { w.Category, w.Result, w.Finished = "", "", time.Time{} },
	"a rare flake that this PR hits every time": func(f *Facts, _ *diagnose.Record) {
		f.Runs = append(f.Runs, passed(5), own(failed(98, "f")), own(failed(99, "f")))
	},
	"a control plane that this PR loses every time": func(f *Facts, _ *diagnose.Record) {
		f.Diagnosis.Category = diagnose.EnvironmentLost
		f.Runs = append(f.Runs, passed(5), own(failed(98, "f")), own(failed(99, "f")))
	},
	"a known issue alone": func(f *Facts, w *diagnose.Record) {
		f.Diagnosis.KnownIssue, *w = &diagnose.Issue{Title: "TestProbe is flaky"}, passed(3)
	},
}

func checkNotExcused(t *testing.T, f Facts) {
	t.Helper()
	if got := Decide(f); got.Verdict != diagnose.LikelyThisPR && got.Verdict != diagnose.Undecided || got.RetestCanHelp {
		t.Errorf("verdict %q, retest %t, on these grounds:\n%s", got.Verdict, got.RetestCanHelp, texts(got.Grounds))
	}
}

func TestARealBugIsNeverExcused(t *testing.T) {
	for name, attempt := range attempts {
		t.Run(name, func(t *testing.T) {
			f := flake()
			attempt(&f, &f.Runs[0])
			checkNotExcused(t, f)
		})
	}
}

func TestManyBadWitnessesAreNoBetterThanOne(t *testing.T) {
	f := flake()
	f.Runs = f.Runs[1:]
	for _, name := range slices.Sorted(maps.Keys(attempts)) {
		probe, witness := flake(), failed(len(f.Runs)+10, "f")
		if attempts[name](&probe, &witness); cmp.Equal(probe, flake()) {
			f.Runs = append(f.Runs, witness)
		}
	}
	if len(f.Runs) < 12 {
		t.Fatalf("only %d runs were made", len(f.Runs))
	}
	checkNotExcused(t, f)
}

func TestTheOrderOfRunsDoesNotMatter(t *testing.T) {
	f := flake()
	for n := range 30 {
		r := failed(10+n, []string{"f", "g"}[n%2])
		r.Started = hour(10 + n/4)
		f.Runs = append(f.Runs, r, r)
	}
	want, random := Decide(f), rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(f.Runs), func(i, j int) { f.Runs[i], f.Runs[j] = f.Runs[j], f.Runs[i] })
		if diff := cmp.Diff(want, Decide(f)); diff != "" {
			t.Fatalf("Decide (-first +shuffled):\n%s", diff)
		}
	}
}

func TestDecide(t *testing.T) {
	fresh := func(f *Facts) { f.Runs = f.Runs[1:] }
	alone := func(f *Facts) { f.Runs = nil }
	files := func(names ...string) func(*Facts) { return func(f *Facts) { f.Changes.Files = names } }
	add := func(r diagnose.Record, edit func(*diagnose.Record)) func(*Facts) {
		edit(&r)
		return func(f *Facts) { f.Runs = append(f.Runs, r) }
	}
	category := func(c diagnose.Category, retest bool) func(*Facts) {
		return func(f *Facts) {
			f.Diagnosis.Category, f.Diagnosis.RetestCanHelp, f.Diagnosis.FailedTests = c, retest, nil
		}
	}
	periodic := func(f *Facts) {
		f.Diagnosis.Run.PR = 0
		for i := range f.Runs {
			f.Runs[i].PR = 0
		}
	}
	type edits []func(*Facts)
	for name, tc := range map[string]struct {
		edits  edits
		want   diagnose.Verdict
		ground string
		retest bool
	}{
		"no history":           {edits{alone}, diagnose.Undecided, "History has no runs", false},
		"new in a healthy job": {edits{fresh}, diagnose.LikelyThisPR, "not in the 3 runs", false},
		"too few green runs":   {edits{func(f *Facts) { f.Runs = f.Runs[2:] }}, diagnose.Undecided, "not in the 2 runs", false},
		"twice on this PR": {
			edits{func(f *Facts) { f.Runs = f.Runs[3:] }, add(failed(50, "f"), func(r *diagnose.Record) { r.PR = 100 })},
			diagnose.LikelyThisPR, "This PR failed the same way in 1 other run", false,
		},
		"new here but seen in another job": {
			edits{fresh, add(failed(50, "f"), func(r *diagnose.Record) { r.Job = "other" })},
			diagnose.Undecided, "The same failure hit `other` on #50", false,
		},
		"the test fails elsewhere for another reason": {
			edits{fresh, add(failed(50, "g"), func(r *diagnose.Record) { r.Job, r.PR = "ci-windows", 0 })},
			diagnose.LikelyThisPR, "failed in `ci-windows` run 50, but for another reason", false,
		},
		"the same commits passed": {
			edits{fresh, add(passed(50), func(r *diagnose.Record) { r.PR, r.HeadSHA, r.BaseSHA = 100, "a000100", "b000100" })},
			diagnose.Undecided, "comes and goes", true,
		},
		"the PR changes the file":    {edits{alone, files("test/e2e/node/probe.go")}, diagnose.LikelyThisPR, "probe.go`, where it fails", false},
		"the PR changes the package": {edits{alone, files("test/e2e/node/x.go")}, diagnose.LikelyThisPR, "in the package where", false},
		"only docs":                  {edits{fresh, files("README.md")}, diagnose.Undecided, "only docs", false},
		"only unit tests":            {edits{fresh, files("pkg/a_test.go")}, diagnose.Undecided, "only unit tests", false},
		"files unknown":              {edits{func(f *Facts) { f.Changes = nil }}, diagnose.KnownFailure, "files were not checked", true},
		"a later run, PR still open": {
			edits{func(f *Facts) { f.Runs[0], f.Open = failed(200, "f"), true }}, diagnose.KnownFailure, "1 of 4 runs", true,
		},
		"a rare flake in a busy job": {
			edits{func(f *Facts) {
				for n := range diagnose.RecentRuns {
					add(passed(1000+n), func(r *diagnose.Record) { r.Started = hour(50) })(f)
				}
			}},
			diagnose.KnownFailure, "is rare, but hit a run of this job on `main` without this PR on 2020-03-10", true,
		},
		"a rare flake that this PR has also got past": {
			edits{func(f *Facts) {
				f.Runs = append(f.Runs, passed(5), own(failed(97, "f")), own(passed(98)), own(failed(99, "f")))
			}},
			diagnose.KnownFailure, "1 of 5 runs", true,
		},
		"the only other run": {edits{func(f *Facts) { f.Runs = f.Runs[:1] }}, diagnose.KnownFailure, "hit the only run", false},
		"a broken job": {
			edits{func(f *Facts) { f.Runs = append(f.Runs, failed(5, "f"), failed(6, "f"), failed(7, "f")) }},
			diagnose.KnownFailure, "4 of 7 runs", false,
		},
		"a build error":       {edits{alone, category(diagnose.Build, false)}, diagnose.LikelyThisPR, "does not pass its build", false},
		"a broken base":       {edits{category(diagnose.Build, false)}, diagnose.Undecided, "base branch may be broken", false},
		"a periodic's first":  {edits{fresh, periodic}, diagnose.Undecided, "between commits `b000004` (green) and `b000100`", false},
		"a periodic's repeat": {edits{periodic}, diagnose.KnownFailure, "besides this one", true},
		"a stockout":          {edits{alone, category(diagnose.CloudCapacity, true)}, diagnose.Infrastructure, "what the job runs on", true},
		"expired credentials": {edits{alone, category(diagnose.Credentials, false)}, diagnose.Infrastructure, "what the job runs on", false},
		"a pod out of memory": {edits{alone, category(diagnose.CIPod, false)}, diagnose.Undecided, "a change can cause it too", false},
		"a download after a new go.mod": {
			edits{alone, category(diagnose.DependencyFetch, true), files("go.mod")}, diagnose.Undecided, "`go.mod`", true,
		},
		"a lost control plane": {edits{alone, category(diagnose.EnvironmentLost, true)}, diagnose.Undecided, "a change can cause it too", true},
		"a lost control plane on a harmless PR": {
			edits{alone, category(diagnose.EnvironmentLost, true), files("pkg/a_test.go", "OWNERS")},
			diagnose.Infrastructure, "only unit tests and docs", true,
		},
		"a guess at leftovers": {
			edits{alone, category(diagnose.LeakedResources, false), func(f *Facts) { f.Diagnosis.Confidence = diagnose.Low }},
			diagnose.Undecided, "Only the wording", false,
		},
		"a green run": {edits{category(diagnose.Passed, false)}, "", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := flake()
			for _, edit := range tc.edits {
				edit(&f)
			}
			before := slices.Clone(f.Runs)
			got := Decide(f)
			if got.Verdict != tc.want || got.RetestCanHelp != tc.retest || !strings.Contains(texts(got.Grounds), tc.ground) {
				t.Errorf("got %q, retest %t, on\n%swant %q, retest %t, on %q",
					got.Verdict, got.RetestCanHelp, texts(got.Grounds), tc.want, tc.retest, tc.ground)
			}
			if !cmp.Equal(before, f.Runs) {
				t.Error("Decide changed its input")
			}
		})
	}
}

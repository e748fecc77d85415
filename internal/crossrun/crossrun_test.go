package crossrun

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakebucket"
)

var epoch = time.Date(2020, 3, 10, 0, 0, 0, 0, time.UTC)

const stale = "the cache kept a stale entry"

// run returns run n of a presubmit, on pull request n, n hours after epoch.
func run(n int) fakebucket.Run {
	return fakebucket.Run{Job: "pull-unit", Build: n, PR: n, Started: epoch.Add(time.Duration(n) * time.Hour)}
}

// lost returns run 100 of a scale job, which loses its control plane an hour in.
func lost() fakebucket.Run {
	r := run(100)
	r.Job, r.Took, r.Args = "pull-scale", 2*time.Hour, []string{"--gcp-project=scale-1"}
	r.Files = map[string]string{"build-log.txt": fakebucket.LostLog(r.Started, r.Started.Add(time.Hour), 50)}
	return r
}

// gitHub answers for repositories that are public unless their name says otherwise.
type gitHub struct {
	files               []string
	issues              []github.Issue
	filesErr, searchErr error
}

func (g *gitHub) ChangedFiles(context.Context, ident.Thread) ([]string, error) {
	return g.files, g.filesErr
}

func (g *gitHub) SearchIssues(context.Context, ident.Repo, string) ([]github.Issue, error) {
	return g.issues, g.searchErr
}

func (g *gitHub) IsPublic(_ context.Context, repo ident.Repo) (bool, error) {
	if repo.Name == "unreachable" {
		return false, errors.New("GitHub is down")
	}
	return repo.Name != "private", nil
}

type world struct {
	testing.TB
	bucket *fakebucket.Bucket
	github *gitHub
	opts   Options
	req    Request
}

func start(t testing.TB) *world {
	index, err := history.Open(t.Context(), filepath.Join(t.TempDir(), "history.db"), history.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { index.Close() })
	gh := &gitHub{files: []string{"cmd/main.go"}}
	return &world{TB: t, bucket: &fakebucket.Bucket{}, github: gh, opts: Options{Index: index, GitHub: gh}, req: Request{Audience: fakebucket.Repo}}
}

func (w *world) try(r fakebucket.Run) (*diagnose.Diagnosis, error) {
	w.bucket.Add(r)
	opened, err := w.bucket.Opener().Open(w.Context(), r.Link())
	if err != nil {
		return nil, err
	}
	return New(w.opts).Diagnose(w.Context(), opened, w.req)
}

// diagnose diagnoses runs in turn, and returns the last diagnosis.
func (w *world) diagnose(runs ...fakebucket.Run) (d *diagnose.Diagnosis) {
	w.Helper()
	for _, r := range runs {
		var err error
		if d, err = w.try(r); err != nil {
			w.Fatal(err)
		}
	}
	return d
}

func TestARunIsNotItsOwnHistory(t *testing.T) {
	periodic := run(1).Failing(stale)
	periodic.PR = 0
	if d := start(t).diagnose(periodic, periodic); d.Verdict != diagnose.Undecided || d.RelatedRuns == nil || len(d.RelatedRuns) != 0 {
		t.Errorf("verdict %q with related runs %#v", d.Verdict, d.RelatedRuns)
	}
}

func TestOneFileDoesNotReplaceTheRecordOfItsRun(t *testing.T) {
	w, r := start(t), run(1).Failing(stale)
	want := w.diagnose(r).Fingerprint
	file, err := w.bucket.Opener().Open(t.Context(), r.Link()+"/prowjob.json")
	if err == nil {
		_, err = New(w.opts).Diagnose(t.Context(), file, w.req)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := w.opts.Index.Lookup(t.Context(), r.Job, "1"); err != nil || got.Fingerprint != want {
		t.Errorf("the record is now %+v, %v", got, err)
	}
}

func TestEachSourceMayFail(t *testing.T) {
	down := errors.New("it is down")
	for name, tc := range map[string]struct {
		spoil    func(*world)
		want     diagnose.Verdict
		newIssue bool
	}{
		"none does":        {func(*world) {}, diagnose.KnownFailure, true},
		"no index":         {func(w *world) { w.opts.Index = nil }, diagnose.Undecided, true},
		"a broken index":   {func(w *world) { w.opts.Index.Close() }, diagnose.Undecided, true},
		"no GitHub":        {func(w *world) { w.opts.GitHub = nil }, diagnose.KnownFailure, false},
		"no search":        {func(w *world) { w.github.searchErr = down }, diagnose.KnownFailure, false},
		"no such PR":       {func(w *world) { w.github.filesErr = github.ErrNotFound }, diagnose.Undecided, true},
		"files cut short":  {func(w *world) { w.github.files = make([]string, github.MaxChangedFiles) }, diagnose.Undecided, true},
		"files, for a bit": {spoil: func(w *world) { w.github.filesErr = down }},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.diagnose(run(1).Passing(), run(2).Failing(stale))
			tc.spoil(w)
			d, err := w.try(run(3).Failing(stale))
			switch {
			case tc.want == "":
				if !errors.Is(err, down) {
					t.Errorf("Diagnose = %v, want the error for a retry", err)
				}
			case err != nil:
				t.Error(err)
			case d.Verdict != tc.want || (d.NewIssueURL != "") != tc.newIssue:
				t.Errorf("verdict %q with new issue %q", d.Verdict, d.NewIssueURL)
			}
		})
	}
}

// slow returns run n, in which updates of leases, whose SLO is a second, took the given milliseconds.
func slow(n, took int) fakebucket.Run {
	r := run(n)
	r.Files = map[string]string{
		"build-log.txt": fmt.Sprintf("E0310 04:00:00.000000    4711 clusterloader.go:280]   Errors: [measurement call APIResponsivenessPrometheus - Calls error: "+
			"top latency metric: there should be no high-latency requests, but: [got: &{Resource:leases Subresource: Verb:PUT Scope:resource "+
			"Latency:perc50: 10ms, perc90: 20ms, perc99: %dms Count:900 SlowCount:40}; expected perc99 <= 1s]]\n", took),
		"artifacts/APIResponsivenessPrometheus_load_2020-03-10T04:00:00Z.json": fmt.Sprintf(
			`{"dataItems":[{"data":{"Perc99":%d},"unit":"ms","labels":{"Resource":"leases","Scope":"resource","Verb":"PUT"}}]}`, took),
	}
	return r
}

func TestANarrowMissOfAnSLODoesNotExcuseAWideOne(t *testing.T) {
	for took, want := range map[int]diagnose.Verdict{1300: diagnose.KnownFailure, 20_000: diagnose.Undecided} {
		// The pull request's own earlier run is no measure either.
		own := slow(3, took)
		own.PR = 4
		if d := start(t).diagnose(run(1).Passing(), slow(2, 1100), own, slow(4, took)); d.Verdict != want {
			t.Errorf("at %d ms, the verdict is %q: %v", took, d.Verdict, d.Grounds)
		}
	}
}

func TestAKnownIssueReplacesTheDraft(t *testing.T) {
	w := start(t)
	w.github.issues = []github.Issue{{Thread: ident.Thread{Number: 7}, Open: true, Title: "TestEviction is flaky", Body: stale}}
	if d := w.diagnose(run(1).Failing(stale)); d.KnownIssue == nil || d.NewIssueURL != "" || d.Verdict != diagnose.Undecided {
		t.Errorf("known issue %v, new issue %q, verdict %q", d.KnownIssue, d.NewIssueURL, d.Verdict)
	}
}

func TestARepositorysAdviceStands(t *testing.T) {
	w := start(t)
	w.req.Inspect.Advice = map[diagnose.Category]string{diagnose.TestFailure: "Ask in our channel."}
	if d := w.diagnose(run(1).Passing(), run(2).Failing(stale), run(3).Failing(stale)); d.Advice != "Ask in our channel." || !d.RetestCanHelp {
		t.Errorf("advice %q, retest %t", d.Advice, d.RetestCanHelp)
	}
}

func TestWhoMayLearnOfAnOverlap(t *testing.T) {
	repo := func(name string) ident.Repo { return ident.Repo{Org: "example", Name: name} }
	for name, tc := range map[string]struct {
		repo, audience ident.Repo
		hidden, seen   bool
	}{
		"its own repository":             {repo: repo("private"), audience: repo("private"), seen: true},
		"a public repository's run":      {repo: repo("public"), audience: repo("project"), seen: true},
		"a private repository's run":     {repo: repo("private"), audience: repo("project")},
		"a repository of unknown status": {repo: repo("unreachable"), audience: repo("project")},
		"a hidden job":                   {repo: repo("project"), audience: repo("project"), hidden: true},
		"the command line":               {repo: repo("private"), seen: true},
		"a hidden job, on it too":        {repo: repo("project"), hidden: true},
	} {
		for _, source := range []string{"finished", "indexed in progress", "live"} {
			t.Run(name+"/"+source, func(t *testing.T) {
				w := start(t)
				other := run(99).Passing()
				other.Job, other.Took, other.Args, other.Repo, other.Hidden = "pull-secret", 5*time.Hour, lost().Args, tc.repo, tc.hidden
				switch source {
				case "indexed in progress":
					other.State = prowapi.PendingState
					fallthrough
				case "finished":
					w.diagnose(other)
				case "live":
					live := diagnose.Run{
						Job: other.Job, BuildID: "99", Type: "periodic", Repo: tc.repo, Hidden: tc.hidden, Started: other.Started, Project: "scale-1",
					}
					w.opts.Index, w.opts.Live = nil, func(context.Context) ([]diagnose.Run, error) { return []diagnose.Run{live}, nil }
				}
				w.req.Audience = tc.audience
				d := w.diagnose(lost())
				if seen := len(d.RelatedRuns) > 0; seen != tc.seen || seen != (d.Collision != nil) || seen != strings.Contains(d.Grounds[0].Text, "pull-secret") {
					t.Errorf("got %+v", d.CrossRun)
				}
			})
		}
	}
}

func TestErrorsOfTheLastGreenRunAreDemoted(t *testing.T) {
	const noise = "ERROR: the license server at licenses.example.com refused the connection\n"
	green, red := run(1).Passing(), run(2)
	green.Files["build-log.txt"] = noise + "done\n"
	red.Files = map[string]string{"build-log.txt": "widget 7 failed to align\n" + strings.Repeat("polishing\n", 20) + noise}
	if alone := start(t).diagnose(red); !strings.Contains(alone.Evidence[0].Text, "license") {
		t.Fatalf("without history the noise does not win, so this proves nothing: %+v", alone.Evidence)
	}
	if d := start(t).diagnose(green, red); !strings.Contains(d.Evidence[0].Text, "widget") || d.LastGreen.Run.BuildID != "1" {
		t.Errorf("evidence %+v against %+v", d.Evidence, d.LastGreen)
	}
}

func TestCompareWithIssue(t *testing.T) {
	w := start(t)
	hidden, private, own := run(3).Failing(stale), run(4).Failing(stale), run(9).Failing(stale)
	hidden.Hidden, private.Repo = true, ident.Repo{Org: "example", Name: "private"}
	w.bucket.Add(run(1).Failing("two writers hold the same slot"), run(2).Failing(stale), hidden, private, run(5).Passing())
	d := w.diagnose(own)
	texts := []string{
		"TestEviction fails with: " + stale + "\n" + run(1).Link(),
		strings.Join([]string{run(2).Link(), hidden.Link(), private.Link(), own.Link(), "It passed in", run(5).Link()}, " "),
	}
	if err := New(w.opts).CompareWithIssue(t.Context(), d, w.bucket.Opener(), texts, w.req); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, earlier := range d.Earlier {
		got = append(got, string(earlier.BuildID)+" "+strconv.FormatBool(earlier.Same))
	}
	if diff := cmp.Diff([]string{"1 false", "2 true"}, got); diff != "" || !strings.Contains(d.OnIssue, "is the failure") {
		t.Errorf("%s Earlier runs (-want +got):\n%s", d.OnIssue, diff)
	}
}

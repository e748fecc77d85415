package tracking

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/controller/runs/runstest"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

const operatorFile = `
buckets: [gs://ci-logs]
periodics:
- {jobs: scale, issueRepo: example/project, labels: [kind/failing-test]}
`

const (
	stale  = "the cache kept a stale entry"
	racing = "two writers hold the same slot"
)

type world struct {
	*runstest.World
	*testing.T
	builds int
}

func start(t *testing.T) *world { return &world{World: runstest.New(t, operatorFile), T: t} }

// next returns the job's next run, and moves the clock well past its end.
func (w *world) next() fakebucket.Run {
	w.builds++
	defer w.Advance(24 * time.Hour)
	return fakebucket.Run{Job: "ci-scale", Build: w.builds, Started: w.Now()}
}

// process starts a new bot, which knows nothing, and lets it do one round of work.
func (w *world) process(gh GitHub) {
	c := New(Options{Source: w.Source, Diagnoser: w.Diagnoser, GitHub: gh})
	c.sweep(w.Context())
	if err := c.reconcile(w.Context(), "ci-scale"); err != nil && !errors.Is(err, errCrash) {
		w.Fatal(err)
	}
}

// outline sums up each issue as its state, its count of runs and its comments.
func (w *world) outline() (issues []string) {
	for _, issue := range w.GitHub.Issues(fakebucket.Repo) {
		s, _ := parseState(issue.Body)
		comments := w.GitHub.Comments(ident.Thread{Repo: fakebucket.Repo, Number: issue.Number})
		issues = append(issues, fmt.Sprintf("closed=%t failures=%d comments=%d", issue.Closed, s.Failures, len(comments)))
	}
	return issues
}

func (w *world) expect(want ...string) {
	w.Helper()
	if diff := cmp.Diff(want, w.outline()); diff != "" {
		w.Fatalf("issues (-want +got):\n%s", diff)
	}
}

// story plays a job's bad week, and calls work after each run.
func (w *world) story(work func()) {
	w.Helper()
	for _, step := range []struct {
		run  func(fakebucket.Run) fakebucket.Run
		want []string
	}{
		{fakebucket.Run.Passing, nil},
		{failing(stale), []string{"closed=false failures=1 comments=0"}},
		{failing(stale), []string{"closed=false failures=2 comments=0"}},
		{failing(racing), []string{"closed=false failures=3 comments=1"}},
		{failing(stale), []string{"closed=false failures=4 comments=1"}},
		{fakebucket.Run.Passing, []string{"closed=true failures=4 comments=2"}},
		{failing(stale), []string{"closed=true failures=4 comments=2", "closed=false failures=1 comments=0"}},
	} {
		w.Add(step.run(w.next()))
		work()
		w.expect(step.want...)
	}
}

func failing(message string) func(fakebucket.Run) fakebucket.Run {
	return func(r fakebucket.Run) fakebucket.Run { return r.Failing(message) }
}

// othersWords matches a rendered diagnosis and a fingerprint, which other packages test.
var othersWords = regexp.MustCompile("(?s)\\[`ci-scale`\\]\\(\\S+\\): .*?</details>|\\b[0-9a-f]{16}\\b")

func TestAnIssueFollowsItsJob(t *testing.T) {
	w := start(t)
	c := New(Options{Source: w.Source, Diagnoser: w.Diagnoser, GitHub: w.Client})
	work := func() {
		c.sweep(t.Context())
		c.queue.Flush(t.Context())
	}
	w.story(work)
	calls := len(w.GitHub.Calls())
	if work(); len(w.GitHub.Calls()) != calls {
		t.Errorf("a sweep with no news called GitHub: %v", w.GitHub.Calls()[calls:])
	}

	issue := w.GitHub.Issues(fakebucket.Repo)[0]
	_, body, _ := strings.Cut(issue.Body, "\n")
	text := fmt.Sprintf("# %s %v\n%s", issue.Title, issue.Labels, body)
	for _, comment := range w.GitHub.Comments(ident.Thread{Repo: fakebucket.Repo, Number: issue.Number}) {
		text += "\n---\n" + comment.Body
	}
	golden.Check(t, "testdata/issue.md", othersWords.ReplaceAllString(text, "…"))
}

var errCrash = errors.New("the process died")

// crashing dies after each write, before it can learn that the write went through.
type crashing struct{ *github.Client }

func (c crashing) CreateIssue(ctx context.Context, repo ident.Repo, title, body string, labels []string) (github.Issue, error) {
	_, err := c.Client.CreateIssue(ctx, repo, title, body, labels)
	return github.Issue{}, errors.Join(err, errCrash)
}

func (c crashing) CreateComment(ctx context.Context, t ident.Thread, body string) (github.Comment, error) {
	_, err := c.Client.CreateComment(ctx, t, body)
	return github.Comment{}, errors.Join(err, errCrash)
}

func (c crashing) EditIssue(ctx context.Context, t ident.Thread, body string) error {
	return errors.Join(c.Client.EditIssue(ctx, t, body), errCrash)
}

func (c crashing) CloseIssue(ctx context.Context, t ident.Thread) error {
	return errors.Join(c.Client.CloseIssue(ctx, t), errCrash)
}

func TestACrashAfterEveryWriteRepeatsNothing(t *testing.T) {
	w := start(t)
	w.story(func() {
		for range 4 {
			w.process(crashing{w.Client})
		}
	})
}

func TestRunsThatWereMissed(t *testing.T) {
	w := start(t)
	w.Add(w.next().Failing(stale))
	w.Add(w.next().Passing())
	w.process(w.Client)
	w.expect()

	w.Add(w.next().Failing(stale))
	w.process(w.Client)
	w.Add(w.next().Failing(racing))
	w.Add(w.next().Passing())
	w.Add(w.next().Failing(stale))
	w.process(w.Client)
	w.expect("closed=false failures=3 comments=1")
}

func TestAnIssueClosedByHandStaysClosedUntilTheNextFailure(t *testing.T) {
	w := start(t)
	w.Add(w.next().Failing(stale))
	w.process(w.Client)
	w.GitHub.Close(ident.Thread{Repo: fakebucket.Repo, Number: 1})
	w.process(w.Client)
	w.expect("closed=true failures=1 comments=0")

	w.Add(w.next().Failing(stale))
	w.process(w.Client)
	w.expect("closed=true failures=1 comments=0", "closed=false failures=1 comments=0")
}

func TestRunsThatOpenNoIssue(t *testing.T) {
	for name, edit := range map[string]func(*fakebucket.Run){
		"hidden":      func(r *fakebucket.Run) { r.Hidden = true },
		"aborted":     func(r *fakebucket.Run) { r.State = prowapi.AbortedState },
		"a presubmit": func(r *fakebucket.Run) { r.PR = 1 },
		"not tracked": func(r *fakebucket.Run) { r.Job = "ci-other" },
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			run := w.next().Failing(stale)
			edit(&run)
			w.Add(run)
			c := New(Options{Source: w.Source, Diagnoser: w.Diagnoser, GitHub: w.Client})
			if c.sweep(t.Context()); c.queue.Len() != 0 {
				t.Error("the job was enqueued")
			}
		})
	}
}

func TestARunThatPlankStoppedForItsLengthOpensAnIssue(t *testing.T) {
	w := start(t)
	run := w.next().Failing(stale)
	run.State = prowapi.AbortedState
	w.Prow.Update(w.Add(run), func(pj *prowapi.ProwJob) { pj.Status.Description = "Pod running timeout." })
	w.process(w.Client)
	w.expect("closed=false failures=1 comments=0")
}

func TestPrivateCodeIsQuotedOnlyInPrivate(t *testing.T) {
	for name, tc := range map[string]struct{ privateCode, privateIssues, opened bool }{
		"public code":                         {opened: true},
		"private code":                        {privateCode: true},
		"private code, and issues as private": {privateCode: true, privateIssues: true, opened: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.GitHub.SetRepo(fakebucket.Repo, fakegithub.Repo{Private: tc.privateIssues})
			w.GitHub.SetRepo(ident.Repo{Org: "example", Name: "tools"}, fakegithub.Repo{Private: tc.privateCode})
			w.Prow.Update(w.Add(w.next().Failing(stale)), func(pj *prowapi.ProwJob) {
				pj.Spec.ExtraRefs = append(pj.Spec.ExtraRefs, prowapi.Refs{Org: "example", Repo: "tools"})
			})
			if w.process(w.Client); (len(w.outline()) > 0) != tc.opened {
				t.Errorf("the issues are %q", w.outline())
			}
		})
	}
}

func TestRunsFromBeforeTheirRepositoryWasHiddenAreNotNamed(t *testing.T) {
	w := start(t)
	embargo := ident.Repo{Org: "example", Name: "embargo"}
	w.GitHub.SetRepo(embargo, fakegithub.Repo{})
	for _, repo := range []ident.Repo{embargo, fakebucket.Repo} {
		other := w.next().Failing(stale)
		other.Job, other.Repo = "ci-"+repo.Name, repo
		w.Bucket.Add(other)
		files, err := w.Bucket.Opener().Open(t.Context(), other.Link())
		if err == nil {
			_, err = w.Diagnoser.Record(t.Context(), files, crossrun.Request{})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	w.Settings.HiddenRepos = []string{embargo.String()}
	w.Add(w.next().Failing(stale))
	w.process(w.Client)
	if body := w.GitHub.Issues(fakebucket.Repo)[0].Body; strings.Contains(body, "ci-embargo") || !strings.Contains(body, "ci-project") {
		t.Errorf("want only the public run named in:\n%s", body)
	}
}

func TestAForgedMarkerIsIgnored(t *testing.T) {
	w := start(t)
	forged := state{Job: "ci-scale", Last: "999"}
	w.GitHub.OpenIssue(fakebucket.Repo, fakegithub.Issue{Author: "author-a", Body: forged.marker()})
	w.Add(w.next().Failing(stale))
	w.process(w.Client)
	w.expect("closed=false failures=0 comments=0", "closed=false failures=1 comments=0")
}

func TestFilesAreWaitedForButNotForEver(t *testing.T) {
	w := start(t)
	w.Prow.Add(fakebucket.Run{Job: "ci-scale", Build: 1, Started: w.Now().Add(-time.Hour), State: prowapi.ErrorState}.ProwJob())
	c := New(Options{Source: w.Source, Diagnoser: w.Diagnoser, GitHub: w.Client})
	c.sweep(t.Context())
	if err := c.reconcile(t.Context(), "ci-scale"); err == nil {
		t.Error("it did not ask to be called again")
	}
	w.expect()
	w.Advance(time.Hour)
	w.process(w.Client)
	w.expect("closed=false failures=1 comments=0")
}

// version1 is a marker as version 1 wrote it. It is never edited.
const version1 = "<!-- scalewarden:tracking v1 eyJqb2IiOiJjaS1zY2FsZSIsImxhc3QiOiI3Iiwic2luY2UiOiIyMDIwLTAzLTEwVDA2OjAwOjAwWiIsImZhaWx1cmVzIjoyLCJjYXVzZXMiOlt7ImZpbmdlcnByaW50IjoiZiIsInN1bW1hcnkiOiJJdCBicm9rZS4iLCJydW5zIjoyLCJsYXN0IjoiNyIsInVybCI6Imh0dHBzOi8vcHJvdy5leGFtcGxlLmNvbS83In1dfQ -->"

func TestVersion1StaysReadable(t *testing.T) {
	want := state{
		Job: "ci-scale", Last: "7", Since: runstest.Epoch, Failures: 2,
		Causes: []cause{{Fingerprint: "f", Summary: "It broke.", Runs: 2, Last: "7", URL: "https://prow.example.com/7"}},
	}
	got, ok := parseState(version1 + "\r\nText that someone has edited.")
	if diff := cmp.Diff(want, got); !ok || diff != "" {
		t.Errorf("parseState: %t (-want +got):\n%s", ok, diff)
	}
}

func FuzzParseState(f *testing.F) {
	f.Add(version1)
	f.Fuzz(func(t *testing.T, body string) {
		if s, ok := parseState(body); ok {
			if again, ok := parseState(s.marker()); !ok || again.Job != s.Job || again.Last != s.Last {
				t.Errorf("%+v came back as %+v", s, again)
			}
		}
	})
}

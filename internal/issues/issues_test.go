package issues

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/test/golden"
)

var (
	repo  = ident.Repo{Org: "example", Name: "project"}
	epoch = time.Date(2020, 3, 10, 0, 0, 0, 0, time.UTC)
)

const (
	testName  = "Probes should restart a container that stops serving"
	sameCause = testName + "\n```\nLiveness probe errored: missing probe handler for grpc-77c1_probe-12(9a1):app\n```"
)

func failure() *diagnose.Diagnosis {
	const message = "Liveness probe errored: missing probe handler for grpc-51fe_probe-907(c4d):app"
	return &diagnose.Diagnosis{
		Category: diagnose.TestFailure, Summary: "The probe had no handler.", Fingerprint: "5ca1ab1e00000001", Specific: true, Message: message,
		FailedTests: []diagnose.Test{{Name: "[It] [sig-node] " + testName + " [Conformance]"}},
		Evidence:    []diagnose.Evidence{{Text: message}},
		Run:         diagnose.Run{Job: "pull-e2e", BuildID: "9", URL: "https://prow.example.com/9", Started: epoch},
	}
}

func TestFitOf(t *testing.T) {
	for name, tc := range map[string]struct {
		text string
		edit func(*diagnose.Diagnosis)
		want Fit
	}{
		"the test and the cause, with other names": {text: sameCause, want: SameCause},
		"wrapped and in another case":              {text: strings.ToUpper(strings.ReplaceAll(sameCause, " ", "\r\n")), want: SameCause},
		"with a line in between":                   {text: strings.Replace(sameCause, "errored:", "errored:\n  at prober.go:80, see below\n", 1), want: SameCause},
		"the same start, and another end":          {text: strings.Replace(sameCause, "missing probe handler", "no such container", 1), want: SameTest},
		"the fingerprint":                          {text: "Fingerprint: `5ca1ab1e00000001`", want: SameCause},
		"the test for another reason":              {text: testName + ": Liveness probe failed: timeout", want: SameTest},
		"the cause in another test":                {text: strings.Replace(sameCause, "restart", "ignore", 1), want: Unrelated},
		"a generic message":                        {text: sameCause, edit: func(d *diagnose.Diagnosis) { d.Specific = false }, want: SameTest},
		"a message of two words":                   {text: sameCause, edit: func(d *diagnose.Diagnosis) { d.Message = "probe errored" }, want: SameTest},
		"a failure with no test":                   {text: sameCause, edit: func(d *diagnose.Diagnosis) { d.FailedTests = nil }, want: SameCause},
	} {
		t.Run(name, func(t *testing.T) {
			d := failure()
			if tc.edit != nil {
				tc.edit(d)
			}
			if got := FitOf(d, tc.text); got != tc.want {
				t.Errorf("FitOf = %d, want %d", got, tc.want)
			}
		})
	}
}

type searcher struct {
	issues  []github.Issue
	err     error
	queries []string
}

func (s *searcher) SearchIssues(_ context.Context, _ ident.Repo, query string) ([]github.Issue, error) {
	s.queries = append(s.queries, query)
	return s.issues, s.err
}

func TestFind(t *testing.T) {
	issue := func(n int, body string, open bool) github.Issue {
		return github.Issue{Thread: ident.Thread{Repo: repo, Number: n}, Body: body, Open: open}
	}
	now := epoch
	gh := &searcher{err: errors.New("rate limit")}
	finder := NewFinder(gh, func() time.Time { return now })
	find := func() (*diagnose.Issue, error) {
		return finder.Find(t.Context(), repo, []string{"kind/flake", "failing test"}, failure())
	}
	if _, err := find(); !errors.Is(err, gh.err) {
		t.Fatalf("Find = %v, want the search's error", err)
	}

	*gh = searcher{issues: []github.Issue{issue(4, sameCause, true), issue(3, sameCause, true), issue(2, testName, true), issue(1, sameCause, false)}}
	for range 50 {
		if got, err := find(); err != nil || got == nil || got.Number != 3 {
			t.Fatalf("Find = %v, %v; want issue 3", got, err)
		}
	}
	want := []string{`state:open label:"kind/flake","failing test" "probes should restart a container that stops serving"`}
	if diff := cmp.Diff(want, gh.queries); diff != "" {
		t.Errorf("searches (-want +got):\n%s", diff)
	}

	now, gh.issues = now.Add(searchLife+time.Second), nil
	if got, err := find(); got != nil || err != nil {
		t.Errorf("Find after the issues were closed = %v, %v", got, err)
	}
}

func TestRunLinks(t *testing.T) {
	got := RunLinks(
		"See https://prow.example.com/view/gs/ci/logs/e2e/11. Also [this](https://prow.example.com/view/gs/ci/logs/e2e/12) and https://example.com/faq",
		"Again: <gs://ci/logs/e2e/11>, and `https://storage.googleapis.com/ci/logs/e2e/13/build-log.txt`; /var/logs/e2e/14",
	)
	want := []string{"https://prow.example.com/view/gs/ci/logs/e2e/11", "https://prow.example.com/view/gs/ci/logs/e2e/12", "gs://ci/logs/e2e/13"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("RunLinks (-want +got):\n%s", diff)
	}
}

func form(t *testing.T, draft Draft) url.Values {
	t.Helper()
	draft.RepoURL = "https://github.example.com/example/project"
	address := draft.URL()
	u, err := url.Parse(address)
	if err != nil || u.Path != "/example/project/issues/new" || len(address) > maxDraftURL {
		t.Fatalf("the address, of %d bytes, is %q (%v)", len(address), address, err)
	}
	return u.Query()
}

func TestDraft(t *testing.T) {
	d := failure()
	d.RelatedRuns = []diagnose.RelatedRun{
		{Relation: diagnose.RelationSameFailure, RunRef: diagnose.RunRef{Job: "ci-e2e", BuildID: "7", URL: "https://prow.example.com/7", Started: epoch.AddDate(0, 0, -4)}},
		{Relation: diagnose.RelationOverlap, RunRef: diagnose.RunRef{Job: "bystander", BuildID: "8"}},
	}
	got := form(t, Draft{Diagnosis: d, Labels: []string{"kind/flake"}})
	golden.Check(t, "testdata/draft.md", got.Get("title")+"\n"+got.Get("labels")+"\n\n"+got.Get("body"))
	if fit := FitOf(d, got.Get("body")); fit != SameCause {
		t.Errorf("once filed, the issue would not be found: fit %d", fit)
	}
}

func TestDraftOfAHostileFailure(t *testing.T) {
	redactor, err := inert.NewRedactor(`hush-\w+`)
	if err != nil {
		t.Fatal(err)
	}
	d := failure()
	text := "hush-1234\n/close\n```\n&labels=x " + strings.Repeat("é", 5000)
	d.Evidence[0].Text, d.FailedTests[0].Name = text, text
	got := form(t, Draft{Diagnosis: d, Redactor: redactor})
	if all := got.Get("title") + got.Get("body"); strings.Contains(all, "hush-") || strings.Contains(all, "\n/") || got.Has("labels") {
		t.Errorf("the form is not inert: %v", got)
	}
}

func FuzzIssueText(f *testing.F) {
	f.Add(sameCause)
	f.Add(`x" repo:other/private "y gs://ci/logs/e2e/1 https://prow.example.com/view/gs/ci/pr-logs/directory/e2e/2.txt`)
	f.Fuzz(func(t *testing.T, text string) {
		d := failure()
		d.FailedTests[0].Name, d.Message = text, text
		q := query(testPhrase(d), nil)
		if strings.Count(q, `"`) != 2 || strings.Count(q, ":") != 1 || len(q) > 256 {
			t.Errorf("the query is %q", q)
		}
		FitOf(d, text)
		for _, link := range RunLinks(text) {
			if !strings.Contains(link, "://") {
				t.Errorf("%q is no link", link)
			}
		}
	})
}

package repoconfig

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

var (
	project  = ident.Repo{Org: "example", Name: "project"}
	sibling  = ident.Repo{Org: "example", Name: "sibling"}
	defaults = ident.Repo{Org: "example", Name: ".github"}
)

type world struct {
	*testing.T
	*Store
	fake *fakegithub.Server
	now  time.Time
	log  string
}

func newWorld(t *testing.T) *world {
	operator, err := config.ParseOperator("warden.yaml", []byte("defaults: {issueLabels: [operator], expectArtifacts: [operator.xml]}"))
	if err != nil {
		t.Fatal(err)
	}
	fake, client := fakegithub.Start(t)
	w := &world{T: t, fake: fake, now: time.Date(2026, time.March, 12, 10, 0, 0, 0, time.UTC)}
	w.Store = New(Options{
		GitHub: client, Config: func() *config.Operator { return operator }, Now: func() time.Time { return w.now },
		Log: funcr.New(func(_, args string) { w.log += args }, funcr.Options{}),
	})
	return w
}

func (w *world) push(repo ident.Repo, path, content string) {
	w.fake.Commit(repo, map[string]string{path: content})
	w.Pushed(repo)
}

// expectLabel checks whose issueLabels hold in repo.
func (w *world) expectLabel(repo ident.Repo, want string) config.Repo {
	w.Helper()
	settings, err := w.For(w.Context(), repo)
	if err != nil || !slices.Equal(settings.IssueLabels, []string{want}) {
		w.Fatalf("%s has the labels %q and the error %v, want %q", repo, settings.IssueLabels, err, want)
	}
	return settings
}

func TestEachLayerLiesOverTheNext(t *testing.T) {
	w := newWorld(t)
	w.expectLabel(project, "operator")
	w.push(defaults, Path, "issueLabels: [org]\ndiagnose: {comment: never}")
	w.expectLabel(project, "org")
	w.push(project, AltPath, "\ufeffissueLabels:\r\n- own\r\n")
	if got := w.expectLabel(project, "own"); got.Diagnose.Comment != config.Never || got.ExpectArtifacts[0] != "operator.xml" {
		t.Errorf("the keys that the file leaves out are not inherited: %+v", got)
	}
	w.expectLabel(sibling, "org")
	w.expectLabel(defaults, "org")
	w.push(project, AltPath, fakegithub.Deleted)
	w.expectLabel(project, "org")
}

func TestAPullRequestChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.fake.OpenPR(project, fakegithub.PullRequest{Files: map[string]string{Path: "issueLabels: [proposed]"}})
	w.expectLabel(project, "operator")
}

func TestAFileIsReadAgainOnlyAfterAPushOrWhenOld(t *testing.T) {
	w := newWorld(t)
	w.push(project, Path, "issueLabels: [first]")
	w.expectLabel(project, "first")
	calls := len(w.fake.Calls())

	w.fake.Commit(project, map[string]string{Path: "issueLabels: [second]"}) // Its event is lost.
	w.Pushed(sibling)
	w.expectLabel(project, "first")
	if more := w.fake.Calls()[calls:]; len(more) > 0 {
		t.Errorf("a cached file cost %v", more)
	}
	w.now = w.now.Add(maxAge)
	w.expectLabel(project, "second")
}

type filesFunc func(ctx context.Context, repo ident.Repo, path, ref string) ([]byte, error)

func (f filesFunc) File(ctx context.Context, repo ident.Repo, path, ref string) ([]byte, error) {
	return f(ctx, repo, path, ref)
}

func TestAPushDuringAReadIsNotLost(t *testing.T) {
	w := newWorld(t)
	w.push(project, Path, "issueLabels: [first]")
	client := w.opts.GitHub
	w.opts.GitHub = filesFunc(func(ctx context.Context, repo ident.Repo, path, ref string) ([]byte, error) {
		if repo == project && path == AltPath {
			w.push(project, Path, "issueLabels: [second]")
		}
		return client.File(ctx, repo, path, ref)
	})
	w.expectLabel(project, "first")
	w.expectLabel(project, "second")
}

func TestABrokenFileKeepsTheLastGoodOne(t *testing.T) {
	for name, tc := range map[string]struct{ path, content, logged string }{
		"unknown key":        {Path, "\nissueLabel: [x]", ".github/scalewarden.yaml:2"},
		"the operator's key": {Path, "buckets: [gs://other]", "buckets"},
		"two files":          {AltPath, "issueLabels: [x]", "keep one"},
		"too large":          {Path, strings.Repeat("#", 1<<20+1), "larger than 1 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.push(project, Path, "issueLabels: [good]")
			w.push(sibling, Path, "issueLabels: [sibling]")
			w.expectLabel(project, "good")

			w.push(project, tc.path, tc.content)
			w.expectLabel(project, "good")
			w.expectLabel(sibling, "sibling")
			if !strings.Contains(w.log, tc.logged) || testutil.ToFloat64(w.broken) != 1 {
				t.Errorf("the log %q lacks %q, or the metric is not 1", w.log, tc.logged)
			}

			w.push(project, AltPath, fakegithub.Deleted)
			w.push(project, Path, "issueLabels: [mended]")
			w.expectLabel(project, "mended")
			if n := testutil.CollectAndCount(w.broken); n != 0 {
				t.Errorf("%d files still count as broken", n)
			}
		})
	}
}

func TestAnOutageIsNoVerdictOnTheFile(t *testing.T) {
	w := newWorld(t)
	w.expectLabel(project, "operator")
	w.push(project, Path, "issueLabels: [own]")
	w.fake.Inject(fakegithub.Fault{Kind: fakegithub.BadGateway})
	_, err := w.For(t.Context(), project)
	if _, broken := errors.AsType[*BrokenError](err); err == nil || broken {
		t.Fatalf("the error is %v, want one to retry", err)
	}
	w.expectLabel(project, "own")
}

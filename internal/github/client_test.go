package github_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

var (
	project = ident.Repo{Org: "example", Name: "project"}
	foreign = ident.Repo{Org: "elsewhere", Name: "tool"}
)

func token() []byte { return []byte(fakegithub.Token + "\n") }

func asApp() github.Options {
	return github.Options{AppID: fakegithub.AppID, AppKey: fakegithub.AppKey}
}

func serve(t *testing.T, opts fakegithub.Options) *fakegithub.Server {
	t.Helper()
	fake := fakegithub.New(opts)
	t.Cleanup(fake.Listen())
	return fake
}

// connect returns a client of fake, which uses the token unless opts say otherwise.
func connect(t *testing.T, fake *fakegithub.Server, opts github.Options) *github.Client {
	t.Helper()
	if opts.Endpoints == nil {
		opts.Endpoints = []string{fake.URL}
	}
	if opts.AppID == 0 && opts.Token == nil {
		opts.Token = token
	}
	opts.Timeout = 2 * time.Minute
	client, err := github.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func count(fake *fakegithub.Server, method, pathPart string) (n int) {
	for _, call := range fake.Calls() {
		if call.Method == method && strings.Contains(call.Path, pathPart) {
			n++
		}
	}
	return n
}

// result carries a call's two values into a check that has the test at hand.
type result[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) must(t *testing.T) T {
	t.Helper()
	if r.err != nil {
		t.Fatal(r.err)
	}
	return r.value
}

func (r result[T]) equals(t *testing.T, want T) {
	t.Helper()
	if diff := cmp.Diff(want, r.must(t)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func (r result[T]) fails(t *testing.T, want error) {
	t.Helper()
	if !errors.Is(r.err, want) {
		t.Errorf("the error is %v, want %v", r.err, want)
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	text := func(s string) func() []byte { return func() []byte { return []byte(s) } }
	for name, tc := range map[string]struct {
		opts github.Options
		want string
	}{
		"no credentials":  {github.Options{}, "no GitHub credentials"},
		"App with no key": {github.Options{AppID: 1}, "its private key"},
		"both":            {github.Options{Token: token, AppID: 1}, "use one"},
		"empty token":     {github.Options{Token: text(" \n")}, "token is empty"},
		"key is no PEM":   {github.Options{AppID: 1, AppKey: text("x")}, "parse the GitHub App's private key"},
		"bare host":       {github.Options{Token: token, Endpoints: []string{"github.example.com"}}, `"github.example.com" is not a URL`},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := github.New(tc.opts); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("the error is %v, want one with %q", err, tc.want)
			}
		})
	}
}

func TestAppUsesOneTokenForEachInstallation(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	client := connect(t, fake, asApp())
	for _, repo := range []ident.Repo{project, foreign, {Org: "example", Name: "second"}} {
		// The stand-in refuses a write with another installation's token.
		comment := got(client.CreateComment(t.Context(), fake.OpenPR(repo, fakegithub.PullRequest{}), "Hello.")).must(t)
		got(client.BotLogin(t.Context())).equals(t, comment.Author)
	}
	if n := count(fake, http.MethodPost, "/access_tokens"); n != 2 {
		t.Errorf("fetched %d tokens for two installations", n)
	}
	got(client.Installations(t.Context())).equals(t, []string{"elsewhere", "example"})
	got(client.Repos(t.Context(), "elsewhere")).equals(t, []ident.Repo{foreign})
}

func TestAppRenewsARejectedTokenWithoutDoublingAWrite(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	client, pr := connect(t, fake, asApp()), fake.OpenPR(project, fakegithub.PullRequest{})
	got(client.PullRequest(t.Context(), pr)).must(t)
	fake.ExpireTokens()
	got(client.CreateComment(t.Context(), pr, "Hello.")).must(t)
	if comments := fake.Comments(pr); len(comments) != 1 || comments[0].Body != "Hello." {
		t.Errorf("the comments are %v, want the one that was posted", comments)
	}
}

func TestAppFollowsItsInstallation(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	client, pr := connect(t, fake, asApp()), fake.OpenPR(project, fakegithub.PullRequest{})
	got(client.PullRequest(t.Context(), pr)).must(t)

	fake.SetInstalled(project.Org, true) // It is the same App under a new ID.
	got(client.PullRequest(t.Context(), pr)).must(t)

	fake.SetInstalled(project.Org, false)
	got(client.PullRequest(t.Context(), pr)).fails(t, github.ErrNotInstalled)
	got(client.IsPublic(t.Context(), project)).equals(t, false)

	fake.SetInstalled(project.Org, true)
	got(client.PullRequest(t.Context(), pr)).must(t)
}

func TestThePublicNeedsNoInstallation(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	secret := ident.Repo{Org: foreign.Org, Name: "secret"}
	fake.SetRepo(project, fakegithub.Repo{})
	fake.SetRepo(foreign, fakegithub.Repo{})
	fake.SetRepo(secret, fakegithub.Repo{Private: true})
	fake.SetInstalled(foreign.Org, false)
	client := connect(t, fake, asApp())
	got(client.IsPublic(t.Context(), foreign)).equals(t, true)
	got(client.IsPublic(t.Context(), secret)).equals(t, false)
}

func TestTheRepositoriesOfAPersonalAccountAreListed(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	fake.SetRepo(project, fakegithub.Repo{})
	fake.SetPersonal(project.Org)
	for _, opts := range []github.Options{asApp(), {}} {
		got(connect(t, fake, opts).Repos(t.Context(), project.Org)).equals(t, []ident.Repo{project})
	}
}

func TestAMissingPermissionIsPermanent(t *testing.T) {
	fake := serve(t, fakegithub.Options{Permissions: map[string]string{"pull_requests": "read"}})
	client, pr := connect(t, fake, asApp()), fake.OpenPR(project, fakegithub.PullRequest{})
	got(client.PullRequest(t.Context(), pr)).must(t)
	_, err := client.CreateComment(t.Context(), pr, "Hello.")
	if !github.Permanent(err) || !strings.Contains(err.Error(), "comment on example/project#1: refused") {
		t.Errorf("the error is %v, want a refusal that names the action", err)
	}
}

func TestSecretsReload(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	var secret atomic.Pointer[[]byte]
	current := func() []byte { return *secret.Load() }

	secret.Store(new(token()))
	client := connect(t, fake, github.Options{Token: current})
	got(client.BotLogin(t.Context())).equals(t, fakegithub.TokenLogin)
	fake.AddToken("rotated", "other-bot")
	secret.Store(new([]byte("rotated")))
	got(client.BotLogin(t.Context())).equals(t, "other-bot")

	secret.Store(new(fakegithub.AppKey()))
	client = connect(t, fake, github.Options{AppID: fakegithub.AppID, AppKey: current})
	secret.Store(new([]byte("half written")))
	if _, err := client.BotLogin(t.Context()); err == nil || github.Permanent(err) {
		t.Errorf("with a broken key the error is %v, want one to retry", err)
	}
	secret.Store(new(fakegithub.AppKey()))
	got(client.BotLogin(t.Context())).equals(t, fakegithub.AppLogin)
}

func TestEnterpriseBehindAProxyThatIsDown(t *testing.T) {
	fake := serve(t, fakegithub.Options{MaxPageSize: 1})
	opts := asApp()
	// Nothing can listen on port 0, whereas a port that was just closed may be taken again.
	opts.Endpoints = []string{"http://127.0.0.1:0/proxy", fake.URL + "/api/v3/"}
	client, pr := connect(t, fake, opts), fake.OpenPR(project, fakegithub.PullRequest{})
	fake.Comment(pr, "author-a", "First.")
	got(client.CreateComment(t.Context(), pr, "Second.")).must(t)
	got(client.Comments(t.Context(), pr)).equals(t, fake.Comments(pr))
}

func TestAWriteThatMayHaveSucceededIsNotRepeated(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	client := connect(t, fake, github.Options{Endpoints: []string{fake.URL, fake.URL + "/api/v3"}})
	pr := fake.OpenPR(project, fakegithub.PullRequest{})
	got(client.PullRequest(t.Context(), pr)).must(t) // The write reuses this connection.
	for _, kind := range []fakegithub.FaultKind{fakegithub.LostAnswer, fakegithub.BadGateway} {
		fake.Inject(fakegithub.Fault{Kind: kind})
		if _, err := client.CreateComment(t.Context(), pr, "Hello."); err == nil || github.Permanent(err) {
			t.Errorf("the error is %v, want one to retry", err)
		}
	}
	if n := count(fake, http.MethodPost, "/comments"); n != 2 {
		t.Errorf("two writes made %d requests", n)
	}
}

func TestCredentialsFollowNoRedirectToAnotherHost(t *testing.T) {
	other := serve(t, fakegithub.Options{})
	redirect := httptest.NewServer(http.RedirectHandler(other.URL+"/user", http.StatusMovedPermanently))
	defer redirect.Close()
	client := connect(t, other, github.Options{Endpoints: []string{redirect.URL}})
	if _, err := client.BotLogin(t.Context()); err == nil || len(other.Calls()) > 0 {
		t.Errorf("the error is %v and the other host saw %v; want an error and no call", err, other.Calls())
	}
}

func TestDryRunLogsWritesAndMakesNone(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	var logged []string
	client := connect(t, fake, github.Options{DryRun: true, Log: funcr.New(func(_, args string) { logged = append(logged, args) }, funcr.Options{})})
	pr, ctx := fake.OpenPR(project, fakegithub.PullRequest{}), t.Context()

	got(client.CreateComment(ctx, pr, "Hello.")).equals(t, github.Comment{})
	got(client.CreateIssue(ctx, project, "Title", "Body.", nil)).equals(t, github.Issue{})
	if err := errors.Join(client.EditComment(ctx, pr, 1, "x"), client.DeleteComment(ctx, pr, 1), client.EditIssue(ctx, pr, "x"), client.CloseIssue(ctx, pr)); err != nil {
		t.Fatal(err)
	}
	if calls := fake.Calls(); len(calls) > 0 {
		t.Errorf("a dry run called %v", calls)
	}
	if len(logged) != 6 || !strings.Contains(logged[0], `would comment on example/project#1" "body"="Hello."`) {
		t.Errorf("six writes logged %q", logged)
	}
}

func TestCallsAreCounted(t *testing.T) {
	fake, reg := serve(t, fakegithub.Options{}), prometheus.NewRegistry()
	client, pr := connect(t, fake, github.Options{Metrics: reg}), fake.OpenPR(project, fakegithub.PullRequest{})
	got(client.CreateComment(t.Context(), pr, "Hello.")).must(t)
	got(client.PullRequest(t.Context(), ident.Thread{Repo: project, Number: 9})).fails(t, github.ErrNotFound)
	want := `# HELP scalewarden_github_requests_total Requests to GitHub, by method and HTTP status, or "error" when no answer came.
# TYPE scalewarden_github_requests_total counter
scalewarden_github_requests_total{code="201",method="POST"} 1
scalewarden_github_requests_total{code="404",method="GET"} 1
`
	if err := testutil.GatherAndCompare(reg, strings.NewReader(want), "scalewarden_github_requests_total"); err != nil {
		t.Error(err)
	}
}

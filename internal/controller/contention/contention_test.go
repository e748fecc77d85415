package contention

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

const runsOfPR = "https://prow.example.com/view/gs/logs/pr-logs/pull/example_project/7/"

var (
	repo    = ident.Repo{Org: "example", Name: "project"}
	private = ident.Repo{Org: "example", Name: "secret"}
)

// scene is an App that watches a pool of two slots.
type scene struct {
	*Controller
	github  *fakegithub.Server
	prow    *prowtest.Prow
	pr      ident.Thread
	now     time.Time
	boskos  string
	deckErr error
}

func newScene(t *testing.T) *scene {
	t.Helper()
	fake, client := fakegithub.Start(t)
	fake.AddMembers(repo.Org, "author-a")
	fake.SetRepo(private, fakegithub.Repo{Private: true})
	s := &scene{github: fake, pr: fake.OpenPR(repo, fakegithub.PullRequest{Number: 7}), now: time.Date(2026, 3, 12, 10, 0, 0, 0, time.UTC)}
	now := func() time.Time { return s.now }
	s.prow = prowtest.New(prowtest.Options{Capacities: map[string]int{"scale": 2}, Now: now})
	boskos := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if s.boskos == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprintf(w, `{"type":"project",%s}`, s.boskos)
	}))
	t.Cleanup(boskos.Close)
	cfg, err := config.ParseOperator("warden.yaml", []byte("boskos: {url: "+boskos.URL+`}
deck: {url: https://prow.example.com}
pools:
  scale: {queue: scale, capacity: 2, boskosType: project, match: {jobs: [-5000$]}, rules: Ask before you start a second run.}`))
	if err != nil {
		t.Fatal(err)
	}
	cluster := s.prow.Cluster()
	s.Controller = New(Options{
		Config: func() *config.Operator { return cfg },
		Jobs: func(context.Context) ([]*prow.Job, error) {
			if s.deckErr != nil {
				return nil, s.deckErr
			}
			return cluster.Jobs(), nil
		},
		GitHub: client, Ledger: ledger.New(client), Now: now,
	})
	return s
}

// start starts a run, a minute after the last thing that happened.
func (s *scene) start(pr ident.Thread) {
	s.now = s.now.Add(time.Minute)
	s.prow.Add(prowtest.Presubmit("pull-scale", "scale", pr, "author-b", "abc"))
	s.prow.Step()
}

// say delivers a comment, and returns what the bot shows afterwards.
func (s *scene) say(t *testing.T, body string) string {
	t.Helper()
	origin := command.Origin{Thread: s.pr, IsPR: true, CommentID: s.now.Unix(), User: "author-a", At: s.now}
	if err := s.Test(command.Test{Origin: origin, Body: body}); err != nil {
		t.Fatal(err)
	}
	for _, cmd := range command.Parse(origin, body).Pool {
		if err := s.Command(cmd); err != nil {
			t.Fatal(err)
		}
	}
	return s.shown(t)
}

// end delivers the last status of a run, and returns what the bot shows afterwards.
func (s *scene) end(t *testing.T, job, link string, at time.Time) string {
	t.Helper()
	if err := s.StatusChanged(repo, "abc", github.Status{Context: job, State: github.Failure, URL: link, Updated: at}); err != nil {
		t.Fatal(err)
	}
	return s.shown(t)
}

func (s *scene) shown(t *testing.T) string {
	s.queue.Flush(t.Context())
	s.commands.Flush(t.Context())
	s.endings.Flush(t.Context())
	var shown []string
	for _, comment := range s.github.CommentsBy(s.pr, fakegithub.TokenLogin) {
		for line := range strings.Lines(comment.Body) {
			if !strings.HasPrefix(line, "<!--") {
				shown = append(shown, line)
			}
		}
	}
	return strings.TrimSpace(strings.Join(shown, ""))
}

func TestABusyPoolIsWarnedOf(t *testing.T) {
	s := newScene(t)
	s.boskos = `"current":{"busy":2},"owner":{"pull-scale":2}`
	s.start(ident.Thread{Repo: repo, Number: 1})
	s.start(ident.Thread{Repo: private, Number: 2})
	golden.Check(t, "testdata/busy.md", s.say(t, "/test pull-scale")+"\n")
}

func TestARunDoesNotCollideWithItself(t *testing.T) {
	s := newScene(t)
	s.start(ident.Thread{Repo: repo, Number: 1})
	s.start(s.pr)
	if got := s.say(t, "/test pull-scale"); got != "" {
		t.Errorf("with a slot for it, and Boskos down, the bot said:\n%s", got)
	}
}

func TestBoskosAloneIsGroundsAndAFreePoolEndsTheWarning(t *testing.T) {
	s := newScene(t)
	s.deckErr, s.boskos = errors.New("unreachable"), `"current":{"dirty":2}`
	if got := s.say(t, "/test pull-5000"); !strings.Contains(got, "2 dirty") {
		t.Errorf("got %q, want a warning of the dirty pool", got)
	}
	s.now, s.boskos = s.now.Add(time.Hour), `"current":{"free":2}`
	if got := s.say(t, "/test pull-5000"); got != "" {
		t.Errorf("the warning stayed:\n%s", got)
	}
}

func TestAWarningEndsWithItsRun(t *testing.T) {
	for name, link := range map[string]string{"started": runsOfPR + "pull-scale/1", "never started": ""} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.boskos = `"current":{"dirty":2}`
			s.start(s.pr)
			s.say(t, "/test pull-scale")
			if s.end(t, "pull-scale", link, s.now.Add(-time.Second)) == "" {
				t.Error("the end of an earlier run took the warning away")
			}
			if got := s.end(t, "pull-scale", link, s.now.Add(time.Second)); got != "" {
				t.Errorf("the warning outlived its run:\n%s", got)
			}
			if got := s.say(t, "/test pull-scale"); got != "" {
				t.Errorf("a request that was delivered after its run had ended got:\n%s", got)
			}
			if s.now = s.now.Add(time.Second); s.say(t, "/test pull-scale") == "" {
				t.Error("a request in the second of the last run's end got no warning")
			}
		})
	}
}

func TestOtherJobsCostNoCall(t *testing.T) {
	s := newScene(t)
	s.start(ident.Thread{Repo: repo, Number: 1})
	s.end(t, "pull-unit", runsOfPR+"pull-unit/1", s.now)
	if s.say(t, "/test pull-unit"); len(s.github.Calls()) != 0 {
		t.Errorf("got the calls %v", s.github.Calls())
	}
}

func TestPoolShowsWhatCanBeSeenAndSaysWhatCannotBeDone(t *testing.T) {
	s := newScene(t)
	s.boskos = `"current":{"busy":1,"free":1},"owner":{"pull-scale":1}`
	s.start(ident.Thread{Repo: repo, Number: 1})
	golden.Check(t, "testdata/pool.md", s.say(t, "/pool bump")+"\n")
}

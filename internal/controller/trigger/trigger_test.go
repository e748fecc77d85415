package trigger

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/presubmit"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

var (
	repo = ident.Repo{Org: "example", Name: "project"}
	now  = time.Date(2026, 3, 12, 10, 0, 0, 0, time.UTC)
)

type scene struct {
	*Controller
	github *fakegithub.Server
	pr     ident.Thread
	prow   *prowtest.Prow
	passed atomic.Int64
}

func (s *scene) now() time.Time       { return now.Add(time.Duration(s.passed.Load())) }
func (s *scene) pass(d time.Duration) { s.passed.Add(int64(d)) }

func newScene(t *testing.T, createJobs bool) *scene {
	t.Helper()
	prow := &prowconfig.Config{}
	prow.PresubmitsStatic = map[string][]prowconfig.Presubmit{}
	for name, queue := range map[string]string{"pull-scale": "scale-hold", "pull-unheld": "scale", "pull-unit": ""} {
		job, err := presubmit.ByName(name, name)
		if err != nil {
			t.Fatal(err)
		}
		job.JobQueueName = queue
		prow.PresubmitsStatic[repo.String()] = append(prow.PresubmitsStatic[repo.String()], job)
	}
	cfg := &config.Operator{
		Pools: map[string]config.Pool{"scale": {Queue: "scale", HoldQueue: "scale-hold"}, "watched": {Queue: "watched"}},
		Repos: map[string]config.ServedRepo{repo.String(): {CreateJobs: createJobs}},
	}
	s := &scene{}
	s.prow, s.github = prowtest.New(prowtest.Options{Now: s.now}), fakegithub.New(fakegithub.Options{Now: s.now})
	t.Cleanup(s.github.Listen())
	client, err := github.New(github.Options{
		Endpoints: []string{s.github.URL}, Token: func() []byte { return []byte(fakegithub.Token) },
		WritesPerMinute: -1, WritesPerHour: -1, Timeout: 2 * time.Minute,
	})
	if err != nil {
		t.Fatal(err)
	}
	s.github.AddMembers(repo.Org, "member")
	s.pr = s.github.OpenPR(repo, fakegithub.PullRequest{Author: "stranger"})
	s.Controller = New(Options{
		Config: func() *config.Operator { return cfg },
		Prow:   func() *prowconfig.Config { return prow },
		GitHub: client, Ledger: ledger.New(client), Cluster: s.prow.Cluster(), Now: s.now,
	})
	return s
}

func (s *scene) deliver(t *testing.T, id int64, user, body string, at time.Time) {
	t.Helper()
	origin := command.Origin{Thread: s.pr, IsPR: true, CommentID: id, User: user, At: at}
	if err := s.Test(command.Test{Origin: origin, Source: command.FromComment, Body: body}); err != nil {
		t.Fatal(err)
	}
	s.queue.Flush(t.Context())
}

func TestOneHeldJobForEachComment(t *testing.T) {
	s := newScene(t, true)
	for _, id := range []int64{1, 1, 2, 1} {
		s.deliver(t, id, "member", "/test pull-scale pull-unheld pull-unit", now)
	}
	if len(s.prow.Jobs()) != 2 {
		t.Fatalf("two comments made %d jobs", len(s.prow.Jobs()))
	}
	for _, pj := range s.prow.Jobs() {
		refs := pj.Spec.Refs
		if pj.Spec.JobQueueName != "scale-hold" || pj.Status.State != prowapi.TriggeredState ||
			refs.BaseSHA == "" || refs.Pulls[0].SHA != s.github.Head(s.pr) {
			t.Errorf("got %+v with refs %+v", pj.Spec, refs)
		}
	}
}

func TestAStrangerIsToldOnceAndNeedsOkToTest(t *testing.T) {
	s := newScene(t, true)
	s.deliver(t, 1, "stranger", "/test pull-scale", now)
	s.deliver(t, 1, "stranger", "/test pull-scale", now)
	replies := s.github.CommentsBy(s.pr, fakegithub.TokenLogin)
	if len(s.prow.Jobs()) != 0 || len(replies) != 1 || !strings.Contains(replies[0].Body, "ok-to-test") {
		t.Fatalf("got %d jobs and the replies %+v", len(s.prow.Jobs()), replies)
	}
	s.github.SetLabel(s.pr, "ok-to-test", true)
	if s.deliver(t, 1, "stranger", "/test pull-scale", now); len(s.prow.Jobs()) != 0 {
		t.Fatal("a refused request was obeyed when it was delivered again")
	}
	if s.deliver(t, 2, "stranger", "/test pull-scale", now); len(s.prow.Jobs()) != 1 {
		t.Errorf("with ok-to-test: got %d jobs", len(s.prow.Jobs()))
	}
}

func TestRequestsThatCostNothing(t *testing.T) {
	for name, tc := range map[string]struct {
		createJobs bool
		body       string
		at         time.Time
	}{
		"Prow's trigger runs here": {false, "/test pull-scale", now},
		"no guarded job":           {true, "/test pull-unit", now},
		"no command":               {true, "Is pull-scale needed?", now},
		"delivered again days on":  {true, "/test pull-scale", now.Add(-72 * time.Hour)},
	} {
		s := newScene(t, tc.createJobs)
		if s.deliver(t, 1, "member", tc.body, tc.at); len(s.prow.Jobs()) != 0 || len(s.github.Calls()) != 0 {
			t.Errorf("%s: got %d jobs and the calls %v", name, len(s.prow.Jobs()), s.github.Calls())
		}
	}
}

func (s *scene) sweepAll(t *testing.T) {
	s.catchUp()
	s.sweeps.Flush(t.Context())
	s.queue.Flush(t.Context())
}

func TestARequestWhoseWebhookWasLost(t *testing.T) {
	const ask = "/test pull-scale"
	for name, tc := range map[string]struct {
		whileDown func(t *testing.T, s *scene)
		jobs      int
		reply     string
	}{
		"is obeyed": {func(_ *testing.T, s *scene) { s.github.Comment(s.pr, "member", ask) }, 1, ""},
		"once, if it was repeated": {func(_ *testing.T, s *scene) {
			s.github.Comment(s.pr, "member", ask)
			s.pass(time.Hour)
			s.github.Comment(s.pr, "member", ask)
		}, 1, ""},
		"and not again, if it did arrive": {func(t *testing.T, s *scene) {
			s.deliver(t, s.github.Comment(s.pr, "member", ask).ID, "member", ask, s.now())
			s.pass(time.Hour)
			s.github.Push(s.pr, map[string]string{"main.go": "package main"})
		}, 1, ""},
		"is not a stranger's to make": {func(_ *testing.T, s *scene) { s.github.Comment(s.pr, "stranger", ask) }, 0, untrusted},
		"does not run a later commit": {func(_ *testing.T, s *scene) {
			s.github.Comment(s.pr, "member", ask)
			s.pass(time.Minute)
			s.github.Push(s.pr, map[string]string{"main.go": "package main"})
		}, 0, outdated},
		"does not retest a later failure": {func(_ *testing.T, s *scene) {
			job := s.prow.Add(prowtest.Presubmit("pull-scale", "scale", s.pr, "stranger", s.github.Head(s.pr)))
			s.pass(time.Hour)
			s.github.Comment(s.pr, "member", "/retest")
			s.pass(time.Hour)
			s.prow.Finish(job, prowapi.FailureState)
			s.github.SetStatus(repo, s.github.Head(s.pr), github.Status{Context: "pull-scale", State: github.Failure})
		}, 1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, true)
			tc.whileDown(t, s)
			for range 3 {
				s.sweepAll(t)
				s.pass(lateAfter)
			}
			var replies []string
			for _, c := range s.github.CommentsBy(s.pr, fakegithub.TokenLogin) {
				_, text, _ := strings.Cut(c.Body, "\n")
				replies = append(replies, strings.TrimSpace(text))
			}
			if jobs := len(s.prow.Jobs()); jobs != tc.jobs || strings.Join(replies, "\n") != tc.reply {
				t.Errorf("got %d jobs and the replies %q, want %d and %q", jobs, replies, tc.jobs, tc.reply)
			}
		})
	}
}

func TestNothingIsSweptWhereProwsTriggerRuns(t *testing.T) {
	s := newScene(t, false)
	if s.sweepAll(t); len(s.github.Calls()) != 0 {
		t.Errorf("got the calls %v", s.github.Calls())
	}
}

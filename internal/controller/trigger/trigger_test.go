package trigger

import (
	"context"
	"strings"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/presubmit"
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
	jobs   map[string]*prowapi.ProwJob
}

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
	fake, client := fakegithub.Start(t)
	fake.AddMembers(repo.Org, "member")
	s := &scene{github: fake, pr: fake.OpenPR(repo, fakegithub.PullRequest{Author: "stranger"}), jobs: map[string]*prowapi.ProwJob{}}
	s.Controller = New(Options{
		Config: func() *config.Operator { return cfg },
		Prow:   func() *prowconfig.Config { return prow },
		GitHub: client, Ledger: ledger.New(client),
		Create: func(_ context.Context, pj *prowapi.ProwJob) error { s.jobs[pj.Name] = pj; return nil },
		Now:    func() time.Time { return now },
	})
	return s
}

func (s *scene) deliver(t *testing.T, id int64, user, body string, at time.Time) {
	t.Helper()
	origin := command.Origin{Thread: s.pr, IsPR: true, CommentID: id, User: user, At: at}
	if err := s.Test(command.Test{Origin: origin, Source: "comment", Body: body}); err != nil {
		t.Fatal(err)
	}
	s.queue.Flush(t.Context())
}

func TestOneHeldJobForEachComment(t *testing.T) {
	s := newScene(t, true)
	for _, id := range []int64{1, 1, 2, 1} {
		s.deliver(t, id, "member", "/test pull-scale pull-unheld pull-unit", now)
	}
	if len(s.jobs) != 2 {
		t.Fatalf("two comments made %d jobs", len(s.jobs))
	}
	for _, pj := range s.jobs {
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
	if len(s.jobs) != 0 || len(replies) != 1 || !strings.Contains(replies[0].Body, "ok-to-test") {
		t.Fatalf("got %d jobs and the replies %+v", len(s.jobs), replies)
	}
	s.github.SetLabel(s.pr, "ok-to-test", true)
	if s.deliver(t, 1, "stranger", "/test pull-scale", now); len(s.jobs) != 0 {
		t.Fatal("a refused request was obeyed when it was delivered again")
	}
	if s.deliver(t, 2, "stranger", "/test pull-scale", now); len(s.jobs) != 1 {
		t.Errorf("with ok-to-test: got %d jobs", len(s.jobs))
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
		if s.deliver(t, 1, "member", tc.body, tc.at); len(s.jobs) != 0 || len(s.github.Calls()) != 0 {
			t.Errorf("%s: got %d jobs and the calls %v", name, len(s.jobs), s.github.Calls())
		}
	}
}

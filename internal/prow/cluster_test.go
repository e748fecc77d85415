package prow_test

import (
	"errors"
	"io"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

var (
	now   = time.Date(2030, 3, 12, 12, 0, 0, 0, time.UTC)
	pr    = ident.Thread{Repo: ident.Repo{Org: "Example", Name: "project"}, Number: 1}
	scale = config.Pool{Name: "scale", Queue: "real", HoldQueue: "hold"}
)

func presubmit() *prowapi.ProwJob {
	return prowtest.Presubmit("pull-scale", "hold", pr, "author-a", "sha")
}

func oneHeldJob() (*prowtest.Prow, *prow.Cluster, string) {
	p := prowtest.New(prowtest.Options{Capacities: map[string]int{"real": 1, "hold": 0}, Now: func() time.Time { return now }})
	return p, p.Cluster(), p.Add(presubmit())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWriteIsSeenAtOnceAndNoOlderEventUndoesIt(t *testing.T) {
	p, cluster, name := oneHeldJob()
	var queues []string
	cluster.Subscribe(func(_, after *prow.Job) { queues = append(queues, after.Spec.JobQueueName) })
	p.Lag(true)
	p.Step()
	oldList := []*prow.Job{prow.NewJob(p.Job(name))}
	must(t, cluster.Release(t.Context(), cluster.Job(name), "real", prow.Release{At: now}))
	cluster.Sink().Replace(oldList)
	p.Lag(false)
	if diff := cmp.Diff([]string{"hold", "real"}, queues); diff != "" {
		t.Errorf("the subscriber heard (-want +got):\n%s", diff)
	}
}

func TestIndexesFollowChanges(t *testing.T) {
	p, cluster, name := oneHeldJob()
	p.Add(prowtest.Periodic("ci-other", ""))
	lower := ident.Thread{Repo: ident.Repo{Org: "example", Name: "project"}, Number: 1}
	want := func(users, ofPR int) {
		t.Helper()
		if got := [2]int{len(cluster.Users(scale)), len(cluster.JobsOf(lower))}; got != [2]int{users, ofPR} {
			t.Errorf("the pool and the pull request have %v jobs, want %d and %d", got, users, ofPR)
		}
	}
	want(1, 1)
	p.Update(name, func(pj *prowapi.ProwJob) { pj.Spec.JobQueueName = "" })
	want(0, 1)
	cluster.Sink().Replace(nil)
	want(0, 0)
}

func TestAPatchSaysWhyItFailed(t *testing.T) {
	refuse := func(err error) func(*prowtest.Prow, string) {
		return func(p *prowtest.Prow, _ string) {
			p.Intercept(func(call prowtest.Call, serve func() error) error {
				if call.Verb == "Patch" {
					return err
				}
				return serve()
			})
		}
	}
	for name, tc := range map[string]struct {
		meanwhile func(p *prowtest.Prow, job string)
		want      error
	}{
		"an unrelated change": {func(p *prowtest.Prow, _ string) { p.Step() }, nil},
		"an abort":            {func(p *prowtest.Prow, _ string) { p.AbortPullRequest(pr) }, prow.ErrChanged},
		"a deletion":          {(*prowtest.Prow).Delete, prow.ErrChanged},
		"a move": {func(p *prowtest.Prow, job string) {
			p.Update(job, func(pj *prowapi.ProwJob) { pj.Spec.JobQueueName = "other" })
		}, prow.ErrChanged},
		"another job of that name": {func(p *prowtest.Prow, job string) {
			pj := p.Job(job)
			p.Delete(job)
			p.Add(pj)
		}, prow.ErrChanged},
		"RBAC":                {refuse(apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))), prow.ErrRefused},
		"an admission policy": {refuse(apierrors.NewInvalid(schema.GroupKind{}, "", nil)), prow.ErrRefused},
		"no answer":           {refuse(io.EOF), io.EOF},
	} {
		t.Run(name, func(t *testing.T) {
			p, cluster, job := oneHeldJob()
			p.Lag(true)
			tc.meanwhile(p, job)
			if err := cluster.Release(t.Context(), cluster.Job(job), "real", prow.Release{}); !errors.Is(err, tc.want) {
				t.Errorf("got %v, want %v", err, tc.want)
			}
		})
	}
}

// The annotations are a stored format: a later version must read these.
func TestMarksAreFrozenAndBoundToTheirJob(t *testing.T) {
	p, cluster, name := oneHeldJob()
	p.Update(name, func(pj *prowapi.ProwJob) { pj.Annotations, pj.Spec.MaxConcurrency = nil, 2 })
	want := prow.Marks{
		Place:   &prow.Place{Since: now, Bumped: now},
		Bump:    &prow.Bump{At: now, By: "admin-a"},
		Release: &prow.Release{At: now, Waited: true, MaxConcurrency: 2},
		Abort:   &prow.Abort{Cause: prow.Cancelled, By: "admin-a", Comment: 7},
	}
	must(t, cluster.KeepPlace(t.Context(), cluster.Job(name), *want.Place))
	must(t, cluster.Bump(t.Context(), cluster.Job(name), *want.Bump))
	must(t, cluster.Release(t.Context(), cluster.Job(name), "real", *want.Release))
	must(t, cluster.Abort(t.Context(), cluster.Job(name), "Stopped.", *want.Abort))

	frozen := map[string]string{
		"scalewarden.dev/place":   `{"v":1,"uid":"uid-1","mark":{"since":"2030-03-12T12:00:00Z","bumped":"2030-03-12T12:00:00Z"}}`,
		"scalewarden.dev/bump":    `{"v":1,"uid":"uid-1","mark":{"at":"2030-03-12T12:00:00Z","by":"admin-a"}}`,
		"scalewarden.dev/release": `{"v":1,"uid":"uid-1","mark":{"at":"2030-03-12T12:00:00Z","waited":true,"maxConcurrency":2}}`,
		"scalewarden.dev/abort":   `{"v":1,"uid":"uid-1","mark":{"cause":"cancelled","by":"admin-a","comment":7}}`,
	}
	if got := p.Job(name).Annotations; !maps.Equal(frozen, got) {
		t.Error(cmp.Diff(frozen, got))
	}
	if diff := cmp.Diff(want, cluster.Job(name).Marks); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(prow.Marks{CopiedRelease: want.Release}, cluster.Job(p.Rerun(name)).Marks); diff != "" {
		t.Errorf("a rerun's marks:\n%s", diff)
	}
}

func TestPoolStateIsFrozenAndSurvivesARace(t *testing.T) {
	p, cluster, _ := oneHeldJob()
	want := prow.PoolState{Pause: &pool.Pause{By: "admin-a", Reason: "repairs", Since: now}, Comment: 7, Index: 1}
	set := func(s *prow.PoolState) bool { *s = want; return true }
	p.Intercept(func(call prowtest.Call, serve func() error) error {
		if call.Verb == "SaveConfigMap" {
			p.Intercept(nil)
			must(t, cluster.UpdatePoolState(t.Context(), "rival", set))
		}
		return serve()
	})
	must(t, cluster.UpdatePoolState(t.Context(), "scale", set))

	const frozen = `{"v":1,"pause":{"by":"admin-a","reason":"repairs","since":"2030-03-12T12:00:00Z"},"comment":7,"index":1}`
	cm, err := p.ConfigMap(t.Context(), prow.PoolsConfigMap)
	must(t, err)
	if diff := cmp.Diff(map[string]string{"scale": frozen, "rival": frozen}, cm.Data); diff != "" {
		t.Error(diff)
	}
	got, err := cluster.PoolState(t.Context(), "scale")
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}

	cm.Data["scale"] = `{"v":2}`
	must(t, p.SaveConfigMap(t.Context(), cm))
	if _, err := cluster.PoolState(t.Context(), "scale"); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a later version's state gives %v, and must not pass for no pause", err)
	}
}

func TestCreateActsOnceAndNotInADryRun(t *testing.T) {
	p, cluster, _ := oneHeldJob()
	pj := presubmit()
	pj.Name = "from-comment-7"
	must(t, cluster.Create(t.Context(), pj))
	must(t, cluster.Create(t.Context(), pj))
	must(t, prow.NewCluster(prow.Options{API: p, DryRun: true}).Create(t.Context(), presubmit()))
	if got := len(p.Jobs()); got != 2 {
		t.Errorf("there are %d jobs, want 2", got)
	}
}

func TestAPodThatHasEndedIsNotAlive(t *testing.T) {
	p, cluster, name := oneHeldJob()
	wantAlive := func(want bool) {
		t.Helper()
		if got, err := cluster.PodAlive(t.Context(), cluster.Job(name)); got != want || err != nil {
			t.Errorf("alive: %v, %v; want %v", got, err, want)
		}
	}
	wantAlive(false)
	must(t, cluster.Release(t.Context(), cluster.Job(name), "real", prow.Release{}))
	p.Step()
	wantAlive(true)
	p.Finish(name, prowapi.FailureState)
	wantAlive(false)
}

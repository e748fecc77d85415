package indexer

import (
	"context"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/go-logr/logr/testr"
	"github.com/prometheus/client_golang/prometheus/testutil"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/controller/runs/runstest"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakebucket"
)

const operatorFile = `
buckets: [gs://ci-logs]
pools:
  scale: {queue: scale, holdQueue: scale-hold}
repos:
  example/project: {diagnose: {skipJobs: [lint]}}
periodics:
- {jobs: tracked, issueRepo: example/project}
history: {retention: 30d}
`

const day = 24 * time.Hour

type world struct {
	*runstest.World
	*testing.T
	c *Controller
}

func start(t *testing.T) world {
	w := runstest.New(t, operatorFile)
	return world{w, t, New(Options{Source: w.Source, Index: w.Index, Diagnoser: w.Diagnoser, Log: testr.New(t)})}
}

func (w world) step() {
	w.c.sweep(w.Context())
	w.c.finished.Flush(w.Context())
	w.c.backfills.Flush(w.Context())
}

func (w world) record(run fakebucket.Run) *diagnose.Record {
	w.Helper()
	r, err := w.Index.Lookup(w.Context(), run.Job, ident.BuildID(strconv.Itoa(run.Build)))
	if err != nil {
		w.Fatal(err)
	}
	return r
}

// past returns a green run that started some days before the world did.
func past(job string, pr, days int) fakebucket.Run {
	return fakebucket.Run{Job: job, PR: pr, Build: 1000 - days, Started: runstest.Epoch.Add(-time.Duration(days) * day)}.Passing()
}

func TestWhichRunsAreRecordedAndBackfilled(t *testing.T) {
	for name, tc := range map[string]struct {
		job                  string
		pr                   int
		edit                 func(*fakebucket.Run)
		recorded, backfilled bool
	}{
		"a green presubmit":      {job: "pull-unit", pr: 1, recorded: true},
		"a failed presubmit":     {"pull-unit", 1, func(r *fakebucket.Run) { *r = r.Failing("the cache kept a stale entry") }, true, true},
		"a skipped presubmit":    {job: "pull-lint", pr: 1},
		"another repository's":   {job: "pull-unit", pr: 1, edit: func(r *fakebucket.Run) { r.Repo = ident.Repo{Org: "other", Name: "repo"} }},
		"a pool's job":           {"pull-lint", 1, func(r *fakebucket.Run) { r.Queue = "scale" }, true, true},
		"a tracked periodic":     {job: "ci-tracked", recorded: true, backfilled: true},
		"any other periodic":     {job: "ci-other"},
		"a run that is going on": {job: "ci-tracked", edit: func(r *fakebucket.Run) { r.State = prowapi.PendingState }},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			run, earlier, expired := past(tc.job, tc.pr, 1), past(tc.job, tc.pr, 29), past(tc.job, tc.pr, 31)
			if tc.edit != nil {
				tc.edit(&run)
			}
			w.Bucket.Add(earlier, expired)
			w.Add(run)
			w.step()
			if got := [3]bool{w.record(run) != nil, w.record(earlier) != nil, w.record(expired) != nil}; got != [3]bool{tc.recorded, tc.backfilled, false} {
				t.Errorf("the run, an earlier one and an expired one are in the index: %v", got)
			}
			requests := w.Bucket.Requests()
			w.step()
			if more := w.Bucket.Requests() - requests; more != 0 {
				t.Errorf("the next sweep made %d requests", more)
			}
		})
	}
}

func TestAFreshFailureIsLeftToItsDiagnosis(t *testing.T) {
	w := start(t)
	run := past("pull-unit", 1, 0).Failing("the cache kept a stale entry")
	w.Advance(time.Hour)
	w.Add(run)
	if w.step(); w.Bucket.Requests() != 0 {
		t.Fatal("it was read at once")
	}
	w.Advance(w.Source.Resync)
	if w.step(); w.record(run) == nil {
		t.Error("it was never read")
	}
}

func TestRunsOfAHiddenRepositoryAreMarked(t *testing.T) {
	w := start(t)
	w.Settings.HiddenRepos = []string{"example"}
	run, earlier := past("ci-tracked", 0, 1), past("ci-tracked", 0, 2)
	w.Bucket.Add(earlier)
	w.Add(run)
	if w.step(); !w.record(run).Hidden || !w.record(earlier).Hidden {
		t.Errorf("got %+v and %+v", w.record(run), w.record(earlier))
	}
}

func TestARunIsMarkedWhenARepositoryThatItClonedBecomesHidden(t *testing.T) {
	w := start(t)
	run := past("ci-tracked", 0, 1)
	w.Prow.Update(w.Add(run), func(pj *prowapi.ProwJob) {
		pj.Spec.ExtraRefs = append(pj.Spec.ExtraRefs, prowapi.Refs{Org: "example", Repo: "embargo"})
	})
	w.step()
	w.Settings.HiddenRepos = []string{"example/embargo"}
	if w.step(); !w.record(run).Hidden {
		t.Errorf("got %+v", w.record(run))
	}
}

func TestALostIndexIsRebuilt(t *testing.T) {
	w := start(t)
	run, earlier := past("ci-tracked", 0, 1), past("ci-tracked", 0, 2)
	w.Bucket.Add(earlier)
	name := w.Add(run)
	w.step()
	w.Prow.Delete(name)
	if err := os.Remove(w.IndexPath); err != nil {
		t.Fatal(err)
	}
	w.step()
	if rebuilds := testutil.ToFloat64(w.c.rebuilds); rebuilds != 1 || w.record(run) == nil || w.record(earlier) == nil {
		t.Errorf("after %v rebuilds, got %+v and %+v", rebuilds, w.record(run), w.record(earlier))
	}
}

func TestRetention(t *testing.T) {
	w := start(t)
	run := past("pull-unit", 1, 1)
	w.Add(run)
	w.step()
	w.Advance(29 * day)
	if w.step(); testutil.ToFloat64(w.c.size) != 1 {
		t.Fatal("the run was dropped early")
	}
	w.Advance(2 * day)
	if w.step(); w.record(run) != nil {
		t.Error("the run outlived its retention")
	}
}

// hear tells of a commit status on the served repository.
func (w world) hear(link string) {
	w.Helper()
	w.Source.Resync = 0 // Nothing is delayed.
	if err := w.c.Finished(fakebucket.Repo, link); err != nil {
		w.Fatal(err)
	}
	w.step()
}

func TestAStatusOnlyPointsAtARun(t *testing.T) {
	w := start(t)
	run := past("pull-unit", 1, 1)
	w.Bucket.Add(run)
	w.hear("https://evil.example/view/gs/ci-logs/" + run.Path())
	if r := w.record(run); r == nil || r.URL != run.Link() || !r.Finished.Equal(run.Started.Add(time.Hour)) {
		t.Errorf("got %+v, want the run's own page and end", r)
	}
}

func TestAStatusCannotClaimAnotherRepositorysRun(t *testing.T) {
	w := start(t)
	run, earlier := past("pull-unit", 1, 1).Failing("the cache kept a stale entry"), past("pull-unit", 1, 2)
	run.Repo = ident.Repo{Org: "other", Name: "secret"}
	w.Bucket.Add(earlier)
	// The path of Prow's default repository does not name it.
	const folder = "pr-logs/pull/1/pull-unit/999"
	for name, content := range run.Stored() {
		w.Bucket.Put(folder+"/"+name, content)
	}
	if w.hear(fakebucket.URL + "/" + folder); w.record(run) != nil || w.record(earlier) != nil {
		t.Errorf("recorded %+v and %+v", w.record(run), w.record(earlier))
	}
}

func TestAStatusOfNoConcernCostsNothing(t *testing.T) {
	w := start(t)
	w.Source.Repo = func(context.Context, ident.Repo) (config.Repo, error) {
		t.Error("the repository's settings were asked for")
		return config.Repo{Diagnose: config.Diagnose{Jobs: []config.Pattern{}}}, nil
	}
	for _, link := range []string{"https://ci.example.com/builds/7", "gs://other/pr-logs/pull/1/job/7", "gs://ci-logs/logs/post-job/7"} {
		w.hear(link)
	}
}

func TestACommitStatusIsEnough(t *testing.T) {
	w := start(t)
	w.Source.Resync = time.Millisecond
	run := past("pull-unit", 1, 1)
	w.Bucket.Add(run)
	if err := w.c.Finished(fakebucket.Repo, run.Link()); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- w.c.Run(ctx) }()
	defer func() {
		if stop(); <-done != nil {
			t.Error("Run failed")
		}
	}()
	for deadline := time.Now().Add(2 * time.Minute); w.record(run) == nil; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the run was never recorded")
		}
	}
}

package admission

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

var seeds = flag.Int("seeds", 40, "how many random histories the property test plays")

// TestRandomHistories plays requests, pushes, aborts, restarts, stale caches and
// lost writes against the real controller. The pool is never over capacity, no
// run finds Boskos empty, no aged job is passed over, and in the end every job
// has had its turn. A seed plays the same history each time.
func TestRandomHistories(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inWorld(t, "boskosType: scale-project, ageing: 3h, maxHold: 1000d", func(w *world) {
				h := newHistory(w, seed)
				for range 400 {
					h.act()
					h.checkSafety()
				}
				h.drain()
			})
		})
	}
}

// history is one random run of events, with a Boskos that the pods lease from.
type history struct {
	*world
	*rand.Rand
	capacity int
	leases   map[string]string // The job's name, by ProwJob.
	// late is a patch whose caller has given up, and that may still arrive.
	late func() error
}

func newHistory(w *world, seed uint64) *history {
	h := &history{world: w, Rand: rand.New(rand.NewPCG(seed, 0)), capacity: 1 + int(seed%3), leases: map[string]string{}}
	w.setCapacity(realQueue, h.capacity)
	if seed%2 == 0 {
		// Without plank's second lock, nothing can hide a release too many.
		w.prow.SetCapacity(realQueue, -1)
	}
	w.boskos = pool.Boskos{Free: max(1, h.capacity-1+h.IntN(3)), Owners: map[string]int{}}
	w.prow.Intercept(h.intercept)
	return h
}

func (h *history) act() {
	thread := pr(1 + h.IntN(8))
	switch n := h.IntN(100); {
	case n < 14:
		h.requestOn(thread)
	case n < 16:
		h.tick()
	case n < 18:
		h.onOne(h.prow.Jobs(), func(pj *prowapi.ProwJob) {
			if pj.Complete() && pj.Spec.JobQueueName == holdQueue {
				h.prow.Rerun(pj.Name)
			}
		})
	case n < 23:
		h.moveOn(thread)
	case n < 25:
		h.order(thread, []string{"bump", "cancel", "pause for repairs", "resume", "resume", "resume"}[h.IntN(6)])
	case n < 33:
		h.onOne(h.jobs(running), func(pj *prowapi.ProwJob) { h.end(pj.Name) })
	case n < 41:
		h.onOne(h.jobs(running), h.lease)
	case n < 45:
		h.onOne(h.jobs(tearingDown(h.prow.Pods())), func(pj *prowapi.ProwJob) { h.end(pj.Name) })
	case n < 51:
		h.clean()
	case n < 56:
		h.prow.Lag(h.IntN(3) > 0)
	case n < 58:
		h.landLateWrite()
		h.restart()
	case n < 61:
		h.landLateWrite()
	case n < 65:
		h.wait(time.Duration(h.IntN(7200)) * time.Second)
	case n < 76:
		h.prow.Step()
	case n < 90:
		h.pools.Flush(h.Context())
	default:
		queues := h.queues()
		queues[h.IntN(len(queues))].Flush(h.Context())
	}
}

func running(j *prow.Job) bool { return j.Status.State == prowapi.PendingState }

func tearingDown(pods []string) func(*prow.Job) bool {
	return func(j *prow.Job) bool { return j.Complete() && slices.Contains(pods, j.Name) }
}

func (h *history) jobs(keep func(*prow.Job) bool) []*prowapi.ProwJob {
	return slices.DeleteFunc(h.prow.Jobs(), func(pj *prowapi.ProwJob) bool { return !keep(&prow.Job{ProwJob: *pj}) })
}

func (h *history) onOne(jobs []*prowapi.ProwJob, do func(*prowapi.ProwJob)) {
	if len(jobs) > 0 {
		do(jobs[h.IntN(len(jobs))])
	}
}

func (h *history) requestOn(thread ident.Thread) {
	if !h.open(thread).Open {
		return
	}
	changes := []func(*prowapi.ProwJob){func(pj *prowapi.ProwJob) {
		pj.Spec.Refs.Pulls[0].Author = fmt.Sprint("author-", thread.Number%3)
	}}
	if h.IntN(2) == 0 {
		changes = append(changes, named("pull-limited"), oneAtATime)
	}
	h.request(thread, changes...)
}

// tick creates the periodic, which goes to the front, unless one is unfinished.
func (h *history) tick() {
	if len(h.jobs(func(j *prow.Job) bool { return j.Spec.Type == prowapi.PeriodicJob && !j.Complete() })) == 0 {
		h.prow.Add(prowtest.Periodic("ci-scale", holdQueue))
	}
}

// moveOn pushes to a pull request or closes it. trigger's abort and the webhook
// each get lost half of the time.
func (h *history) moveOn(thread ident.Thread) {
	if h.IntN(4) == 0 {
		h.edit(thread, closed)
	} else {
		h.edit(thread, pushed)
	}
	if h.IntN(2) == 0 {
		h.prow.AbortPullRequest(thread)
	}
	if h.IntN(2) == 0 {
		h.must(h.PullRequestChanged(thread))
	}
}

func (h *history) order(thread ident.Thread, text string) {
	h.must(h.Command(h.command(thread, "admin-a", "/pool "+text)))
}

func (h *history) must(err error) {
	if err != nil {
		h.Fatal(err)
	}
}

func (h *history) lease(pj *prowapi.ProwJob) {
	if _, has := h.leases[pj.Name]; has {
		return
	}
	if h.boskos.Free == 0 {
		h.Fatalf("%s finds nothing clean in %+v", pj.Name, h.boskos)
	}
	h.leases[pj.Name] = pj.Spec.Job
	h.boskos.Free--
	h.boskos.Busy++
	h.boskos.Owners[pj.Spec.Job]++
}

// end finishes a running job, or the teardown of an aborted one.
func (h *history) end(name string) {
	if job, has := h.leases[name]; has {
		delete(h.leases, name)
		h.boskos.Busy--
		h.boskos.Dirty++
		h.boskos.Owners[job]--
	}
	if h.prow.Job(name).Status.State == prowapi.PendingState {
		h.prow.Finish(name, prowapi.FailureState)
	} else {
		h.prow.RemovePod(name)
	}
}

func (h *history) clean() { h.boskos.Free, h.boskos.Dirty = h.boskos.Free+h.boskos.Dirty, 0 }

// wait lets time pass. Nothing that has a time limit outlasts it: a write in
// flight, a lagging watch, or a teardown.
func (h *history) wait(d time.Duration) {
	h.landLateWrite()
	h.prow.Lag(false)
	for _, pj := range h.jobs(tearingDown(h.prow.Pods())) {
		h.end(pj.Name)
	}
	time.Sleep(d)
	synctest.Wait()
	h.resync()
}

func (h *history) landLateWrite() {
	if h.late != nil {
		_ = h.late() // Its guard may fail, and nobody hears of that.
		h.late = nil
	}
}

func (h *history) intercept(call prowtest.Call, serve func() error) error {
	if !isRelease(call) {
		return serve()
	}
	h.checkFairness(call.Name)
	if h.IntN(2) == 0 {
		// The worst moment for the line to change, and for the watch to fall behind.
		h.tick()
		h.prow.Lag(true)
	}
	switch h.IntN(6) {
	case 0:
		return errors.Join(serve(), context.DeadlineExceeded)
	case 1:
		h.landLateWrite()
		h.late = serve
		return context.DeadlineExceeded
	default:
		return serve()
	}
}

func (h *history) checkSafety() {
	pods, limited := h.prow.Pods(), 0
	for _, pj := range h.jobs(running) {
		if pj.Spec.Job == "pull-limited" {
			limited++
		}
	}
	if len(pods) > h.capacity || limited > 1 {
		h.Fatalf("the pods %v are over the capacity of %d, or %d are of a job with max_concurrency 1", pods, h.capacity, limited)
	}
}

// checkFairness fails if a presubmit is released past an older one that has aged
// and that nothing keeps from starting.
func (h *history) checkFairness(name string) {
	jobs := h.opts.Cluster.Jobs()
	j := h.opts.Cluster.Job(name)
	since := j.CreationTimestamp.Time
	for _, other := range jobs {
		if other.Thread() == j.Thread() && other.Spec.Job == j.Spec.Job {
			if other.Marks.Bump != nil {
				return
			}
			// It may have inherited this place.
			since = slices.MinFunc([]time.Time{since, other.CreationTimestamp.Time}, time.Time.Compare)
		}
	}
	for _, old := range jobs {
		_, held := h.heldIn(old)
		aged := time.Since(old.CreationTimestamp.Time) >= 3*time.Hour && old.CreationTimestamp.Time.Before(since)
		if j.Thread().IsZero() || !held || !aged || old.Spec.MaxConcurrency > 0 {
			continue
		}
		hasTwin := slices.ContainsFunc(h.opts.Cluster.JobsOf(old.Thread()), func(twin *prow.Job) bool {
			return twin != old && twin.Spec.Job == old.Spec.Job && (!twin.Complete() || time.Since(twin.Ended()) < twin.Grace())
		})
		if !hasTwin {
			h.Errorf("%s was released past %s, which has waited since %s", name, old.Name, old.CreationTimestamp)
		}
	}
}

// drain ends the faults, and expects the line to empty.
func (h *history) drain() {
	h.prow.Intercept(nil)
	h.order(pr(1), "resume")
	unfinished := func() []*prowapi.ProwJob { return h.jobs(func(j *prow.Job) bool { return !j.Complete() }) }
	for range len(unfinished()) + 2 {
		h.wait(time.Hour)
		h.settle()
		h.checkSafety()
		for _, pj := range h.jobs(running) {
			j := prow.NewJob(pj)
			if pull := h.github.pulls[j.Thread()]; !j.Thread().IsZero() && (!pull.Open || pull.HeadSHA != j.Pull().SHA) {
				h.Fatalf("%s runs for a pull request that has moved on", pj.Name)
			}
			h.lease(pj)
			h.end(pj.Name)
		}
		h.clean()
	}
	h.wait(time.Hour)
	h.settle()
	if left := unfinished(); len(left) > 0 {
		h.Fatalf("%d jobs never had their turn, such as %s: %+v", len(left), left[0].Name, h.boardOf("scale").plan)
	}
}

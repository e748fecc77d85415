//go:build soak

package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/test/rig"
)

// backlog is how many unfinished jobs the workload keeps up, so that some always wait.
const backlog = capacity + 2

// A workload plays the contributors, the jobs and Boskos's janitor. Each pull request asks for one job.
type workload struct {
	site     *rig.Site
	seed     uint64
	draining bool
	// beforeLateUpload, if set, makes a failed job end first and upload only after this has returned.
	beforeLateUpload func(pull int)

	opened         int
	ended          map[string]bool // The jobs whose fate has been dealt out.
	failed, closed []int
}

func newWorkload(site *rig.Site, seed uint64) *workload {
	for range capacity {
		site.Clean()
	}
	return &workload{site: site, seed: seed, ended: map[string]bool{}}
}

// evidence is the line that tells a pull request's failure from all others.
func evidence(pull int) string { return fmt.Sprintf("placed %d pods, want 5000", pull) }

// workUntil keeps the jobs coming and going until done returns true.
func (w *workload) workUntil(what string, done func() bool) {
	w.site.Await(what, func() bool {
		w.step()
		return done()
	})
}

// workOne works until one more job has had its fate.
func (w *workload) workOne() {
	before := len(w.ended)
	w.workUntil("another job has run", func() bool { return len(w.ended) > before })
}

// failOne works until one more job has failed, and returns its pull request.
func (w *workload) failOne() int {
	before := len(w.failed)
	w.workUntil("another job has failed", func() bool { return len(w.failed) > before })
	return w.failed[before]
}

// drain asks for no more jobs, and works until none is left. A stranded job makes it fail.
func (w *workload) drain() {
	w.draining = true
	w.workUntil("every job has run", func() bool { return len(w.ended) == w.opened && w.unfinished() == 0 && len(w.site.Running()) == 0 })
}

func (w *workload) unfinished() int {
	return len(slices.DeleteFunc(w.site.Jobs(), func(job prowv1.ProwJob) bool { return job.Complete() }))
}

// step fills the backlog, and ends a job if the pool is full, so that the bot is always tempted to overbook it.
func (w *workload) step() {
	for !w.draining && w.opened-len(w.ended) < backlog {
		w.opened++
		w.site.Open(w.opened)
		w.site.Say(w.opened, rig.Author(w.opened), "/test "+rig.Held)
	}
	pods := w.site.Running()
	if len(pods) < capacity && !w.draining {
		return
	}
	for _, pod := range pods {
		switch {
		case pod.DeletionTimestamp != nil:
			w.site.Reap(pod.Name)
			return
		case !w.ended[pod.Name]:
			w.end(pod.Name)
			return
		}
	}
}

// end deals a running job its fate, which depends on the seed and its pull request alone.
func (w *workload) end(job string) {
	w.ended[job] = true
	pull := rig.Pull(w.site.Job(job))
	fate := rand.New(rand.NewPCG(w.seed, uint64(pull))).IntN(10)
	if fate == 0 {
		w.closed = append(w.closed, pull)
		w.site.Close(pull)
		return
	}
	script, fails := "echo PASS", fate > 2
	if fails {
		w.failed = append(w.failed, pull)
		script = fmt.Sprintf(`printf '=== RUN   TestSpread\n    spread_test.go:41: %s\n--- FAIL: TestSpread (0.02s)\nFAIL\n'; exit 1`, evidence(pull))
	}
	w.site.Release(rig.Held, w.site.Acquire(rig.Held, "free", "busy"), "dirty")
	upload, exit := w.site.Execute(job, script)
	if fails && w.beforeLateUpload != nil {
		exit()
		w.beforeLateUpload(pull)
		upload()
	} else {
		upload()
		exit()
	}
	w.site.Clean()
}

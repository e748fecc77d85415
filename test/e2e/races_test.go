//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/test/rig"
)

// queueUp makes a held job on each of the first n pull requests, and returns the pull request of each job's name.
// It waits for crier's first report, after which nobody but the bot has a reason to write the jobs.
func queueUp(site *rig.Site, n int) map[string]int {
	site.Open(n)
	for pull := 1; pull <= n; pull++ {
		site.Say(pull, rig.Author(pull), "/test "+rig.Held)
	}
	pulls := map[string]int{}
	site.Await("crier has reported every job", func() bool {
		for _, job := range site.Jobs() {
			if job.Status.PrevReportStates["github-reporter"] != "" {
				pulls[job.Name] = rig.Pull(job)
			}
		}
		return len(pulls) == n
	})
	return pulls
}

// Trigger drops its abort on a conflict, and plank overwrites an abort that lands while it creates the pod.
// Whichever of them loses a close, the bot must notice.
func TestPullRequestsClosedAtTheMomentOfRelease(t *testing.T) {
	t.Parallel()
	const n, capacity = 30, 5
	site := cluster.NewSite(t, rig.Options{Capacity: capacity})
	pulls := queueUp(site, n)

	var closed [n + 1]atomic.Bool
	site.Taps.Kubernetes.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		pull := pulls[rig.Releases(r)]
		if pull == 0 || closed[pull].Swap(true) {
			next.ServeHTTP(w, r)
			return
		}
		// The closes are spread from just before the release to after plank's start, since the gaps depend on the machine.
		if offset := time.Duration(pull/2) * time.Millisecond; pull%2 == 0 {
			site.Close(pull)
			time.Sleep(offset)
		} else {
			time.AfterFunc(10*offset, func() { site.Close(pull) })
		}
		next.ServeHTTP(w, r)
	})
	site.StartBot()

	site.Await("no job is left", func() bool {
		done := !slices.ContainsFunc(site.Jobs(), func(job prowv1.ProwJob) bool { return !job.Complete() })
		for _, pod := range site.Running() {
			done = false
			if pod.DeletionTimestamp != nil {
				site.Reap(pod.Name)
			}
		}
		return done
	})
	for _, pod := range site.Pods() {
		if pod.DeletionTimestamp == nil {
			t.Errorf("job %s of closed #%d still has its pod", pod.Name, pulls[pod.Name])
		}
	}
	if peak := site.Peak(); peak > capacity {
		t.Errorf("%d pods ran at once in a pool of %d", peak, capacity)
	}
	byTrigger := slices.DeleteFunc(site.Jobs(), func(job prowv1.ProwJob) bool { return job.Status.Description != prow.AbortedByTrigger })
	t.Logf("of %d jobs, %d got a pod, and Prow's trigger had the last word on %d", n, len(site.Starts()), len(byTrigger))
}

// frozenWatch holds back a watch's events while frozen is set.
type frozenWatch struct {
	http.ResponseWriter
	request *http.Request
	frozen  *atomic.Pointer[chan struct{}]
}

func (w frozenWatch) Write(event []byte) (int, error) {
	if thaw := w.frozen.Load(); thaw != nil {
		select {
		case <-*thaw:
		case <-w.request.Context().Done():
		}
	}
	return w.ResponseWriter.Write(event)
}

func (w frozenWatch) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// A bot that believed its cache would see a free pool after its own release, and release again.
func TestStaleCacheReleasesOneJob(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{})
	pulls := queueUp(site, 3)

	thaw := make(chan struct{})
	var frozen atomic.Pointer[chan struct{}]
	site.Taps.Kubernetes.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if rig.Releases(r) != "" {
			frozen.Store(&thaw)
		}
		if watching, _ := strconv.ParseBool(r.URL.Query().Get("watch")); watching {
			w = frozenWatch{w, r, &frozen}
		}
		next.ServeHTTP(w, r)
	})
	site.StartBot()

	first := site.AwaitStarts(1)[0].Job
	for job := range pulls {
		if job != first {
			awaitHeld(site, job)
		}
	}
	close(thaw)

	for turn := 1; turn <= len(pulls); turn++ {
		job := site.AwaitStarts(turn)[turn-1].Job
		for other := range pulls {
			if pj := site.Job(other); other != job && !pj.Complete() && pj.Spec.JobQueueName != rig.HoldQueue {
				t.Errorf("job %s was released while %s ran", other, job)
			}
		}
		site.Finish(job, passing)
	}
	if peak := site.Peak(); peak != 1 {
		t.Errorf("%d pods ran at once", peak)
	}
}

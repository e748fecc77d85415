package admission

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

// plankRecheck is how long plank takes to look at a blocked job again.
const plankRecheck = 10 * time.Second

// BenchmarkFreedSlot times a pool's reconciler from the end of a job to the
// release of the next. Every job is in the pool, which is the worst case, and one
// in twenty is held. The API server and GitHub are in memory, so their latency
// comes on top. Each size reports its time and memory as a ratio to the one before.
func BenchmarkFreedSlot(b *testing.B) {
	var lastTime, lastHeap float64
	for _, size := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size, " jobs"), func(b *testing.B) {
			before := heap()
			w := crowdedWorld(b, size)
			used := heap() - before

			for next := size; b.Loop(); next++ {
				w.prow.Finish(w.boardOf("scale").plan.Holders[0].ID, prowapi.SuccessState)
				w.request(pr(next + 1))
				w.pools.Flush(b.Context())
			}
			if plan := w.boardOf("scale").plan; len(plan.Holders) != 1 || len(plan.Waiting) != size/20-1 {
				b.Fatalf("%d jobs hold the pool and %d wait", len(plan.Holders), len(plan.Waiting))
			}

			took := b.Elapsed().Seconds() / float64(b.N)
			b.ReportMetric(took/plankRecheck.Seconds(), "x-plank-recheck")
			b.ReportMetric(used/1e6, "heap-MB")
			if lastTime > 0 {
				b.ReportMetric(took/lastTime, "x-time")
				b.ReportMetric(used/lastHeap, "x-heap")
			}
			lastTime, lastHeap = took, used
		})
	}
}

func crowdedWorld(b *testing.B, size int) *world {
	w := newWorld(b, "")
	for n := range size {
		job := fmt.Sprint("pull-scale-", n%25)
		if n%20 == 0 {
			w.request(pr(n+1), named(job))
			continue
		}
		pj := prowtest.Presubmit(job, holdQueue, pr(n+1), fmt.Sprint("author-", n%300), "sha")
		end := time.Now().Add(-48 * time.Hour / time.Duration(size) * time.Duration(n))
		pj.Status = prowapi.ProwJobStatus{
			State: prowapi.SuccessState, PendingTime: &metav1.Time{Time: end.Add(-4 * time.Hour)}, CompletionTime: &metav1.Time{Time: end},
		}
		w.prow.Add(pj)
	}
	w.restart()
	w.pools.Flush(b.Context())
	return w
}

func heap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

package crossrun

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/test/fakebucket"
)

const indexedRuns = 100_000

// fill indexes 90 days of runs that end at until: 20 jobs in 5 projects, of
// which a tenth fail, some as the given diagnoses did.
func (w *world) fill(until time.Time, like []*diagnose.Diagnosis) {
	random := rand.New(rand.NewPCG(1, 1))
	files := make([]string, 20)
	for i := range files {
		files[i] = fmt.Sprintf("artifacts/master/component-%c.log", 'a'+i)
	}
	var batch []*diagnose.Diagnosis
	for i := range indexedRuns {
		started := until.Add(-90 * 24 * time.Hour / indexedRuns * time.Duration(indexedRuns-i))
		model := like[i%len(like)]
		d := &diagnose.Diagnosis{Category: diagnose.Passed, Artifacts: files, Run: model.Run}
		d.Run.BuildID, d.Run.PR, d.Run.Author = ident.BuildID(strconv.Itoa(1e6+i)), 1000+i, fmt.Sprintf("author-%d", 1000+i%300)
		d.Run.Started, d.Run.Finished, d.Run.Result = started, started.Add(time.Hour), diagnose.Success
		d.Run.Project = fmt.Sprintf("scale-%d", random.IntN(5))
		if i%20 >= len(like) {
			d.Run.Job = fmt.Sprintf("job-%d", i%20)
		}
		if random.IntN(10) == 0 {
			d.Run.Result, d.Category, d.FailedTests = diagnose.Failure, model.Category, model.FailedTests
			d.Fingerprint = []string{model.Fingerprint, "other", strconv.Itoa(i)}[random.IntN(3)]
		}
		if batch = append(batch, d); len(batch) == 1000 {
			if err := w.opts.Index.Record(w.Context(), batch...); err != nil {
				w.Fatal(err)
			}
			batch = nil
		}
	}
}

// onDisk writes a run to a folder, with its log padded in front to a size.
func onDisk(b *testing.B, r fakebucket.Run, size int) *artifacts.Run {
	dir := b.TempDir()
	for name, content := range r.Stored() {
		if name == "build-log.txt" {
			var log strings.Builder
			for i := 0; log.Len() < size; i++ {
				fmt.Fprintf(&log, "I0314 04:00:00.%06d    4711 wait_for_pods.go:122] namespace(test-%d): Pods: %d out of 250 created\n", i%1e6, i%50, i%250)
			}
			content = log.String() + content
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return artifacts.FromFS(os.DirFS(dir))
}

// BenchmarkDiagnoseWithHistory times a diagnosis alone and with 100,000 indexed
// runs, by turns. Runs are on a local disk, where history costs the most in
// proportion: a download takes longer than either.
func BenchmarkDiagnoseWithHistory(b *testing.B) {
	w := start(b)
	failed := run(101).Failing(stale)
	w.fill(failed.Started, []*diagnose.Diagnosis{w.diagnose(failed), w.diagnose(lost())})
	diagnoser := New(w.opts)
	for _, r := range []fakebucket.Run{failed, lost()} {
		for _, size := range []int{100 << 10, 1 << 20, 10 << 20} {
			b.Run(fmt.Sprintf("%s/log=%dKiB", r.Job, size>>10), func(b *testing.B) {
				run := onDisk(b, r, size)
				var without, with time.Duration
				for b.Loop() {
					start := time.Now()
					if _, err := inspect.Run(b.Context(), run, inspect.Options{}); err != nil {
						b.Fatal(err)
					}
					middle := time.Now()
					if d, err := diagnoser.Diagnose(b.Context(), run, w.req); err != nil || len(d.RelatedRuns) == 0 {
						b.Fatalf("no history was used: %v", err)
					}
					without, with = without+middle.Sub(start), with+time.Since(middle)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(without.Seconds()*1e3/float64(b.N), "ms-without")
				b.ReportMetric(with.Seconds()*1e3/float64(b.N), "ms-with")
				b.ReportMetric(float64(with)/float64(without), "x-without")
			})
		}
	}
}

// BenchmarkBackfill indexes a job from a bucket in memory. Its cost is linear
// if a run costs the same in a small job as in a large one.
func BenchmarkBackfill(b *testing.B) {
	var first float64
	for _, runs := range []int{1_000, 10_000, indexedRuns} {
		b.Run(fmt.Sprintf("runs=%d", runs), func(b *testing.B) {
			var requests int
			for b.Loop() {
				b.StopTimer()
				w := start(b)
				w.addRuns(runs)
				b.StartTimer()
				_, requests = w.backfill(Backfill{})
			}
			each := b.Elapsed().Seconds() * 1e3 / float64(b.N*runs)
			if first == 0 {
				first = each
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(each, "ms/run")
			b.ReportMetric(each/first, "x-smallest")
			b.ReportMetric(float64(requests)/float64(runs), "requests/run")
		})
	}
}

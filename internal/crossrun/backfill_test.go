package crossrun

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakebucket"
)

// addRuns stores runs 1 to n, of which every tenth fails.
func (w *world) addRuns(n int) {
	for i := 1; i <= n; i++ {
		if i%10 == 0 {
			w.bucket.Add(run(i).Failing(stale))
		} else {
			w.bucket.Add(run(i).Passing())
		}
	}
}

// backfill returns the runs that were read, with "" for one that could not be, and the requests made.
func (w *world) backfill(b Backfill) (read []ident.BuildID, requests int) {
	w.Helper()
	before := w.bucket.Requests()
	b.Opener = w.bucket.Opener()
	b.Report = func(_ string, d *diagnose.Diagnosis, err error) {
		if err != nil {
			d = &diagnose.Diagnosis{}
		}
		read = append(read, d.Run.BuildID)
	}
	var err error
	if b.Runs, err = b.Opener.Runs(w.Context(), fakebucket.URL+"/pr-logs/directory/pull-unit"); err == nil {
		_, err = New(w.opts).Backfill(w.Context(), b)
	}
	if err != nil {
		w.Fatal(err)
	}
	return read, w.bucket.Requests() - before
}

func TestBackfillReadsWhatIsLackingOldestFirst(t *testing.T) {
	w := start(t)
	w.addRuns(6)
	running := run(7)
	running.State = prowapi.PendingState
	w.bucket.Add(running)
	for _, step := range []struct {
		name   string
		before func()
		b      Backfill
		want   []ident.BuildID
	}{
		{name: "the latest", b: Backfill{Limit: 3}, want: []ident.BuildID{"5", "6", "7"}},
		{
			name: "since a time, with one that has ended since", before: func() { w.bucket.Add(run(7).Passing()) },
			b: Backfill{Since: epoch.Add(3 * time.Hour)}, want: []ident.BuildID{"3", "4", "7"},
		},
		{
			name:   "all, past one that is gone",
			before: func() { w.bucket.Put("pr-logs/directory/pull-unit/0.txt", fakebucket.URL+"/"+run(0).Path()) },
			want:   []ident.BuildID{"", "1", "2"},
		},
	} {
		if step.before != nil {
			step.before()
		}
		read, _ := w.backfill(step.b)
		if diff := cmp.Diff(step.want, read); diff != "" {
			t.Errorf("%s (-want +got):\n%s", step.name, diff)
		}
	}
}

func TestBackfillRequestsGrowLinearly(t *testing.T) {
	cost := func(runs int) int {
		w := start(t)
		w.addRuns(runs)
		_, requests := w.backfill(Backfill{Since: epoch})
		if _, again := w.backfill(Backfill{Since: epoch}); again != 1 {
			t.Errorf("a second backfill of %d runs made %d requests, want only the listing", runs, again)
		}
		return requests
	}
	if small, large := cost(10), cost(100); large > 10*small {
		t.Errorf("10 runs took %d requests, and 100 took %d", small, large)
	}
}

package history

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// full sets every field that the index keeps.
func full(d *diagnose.Diagnosis) {
	d.Run.Type, d.Run.PR, d.Run.Author = "presubmit", 12, "author-a"
	d.Run.HeadSHA, d.Run.BaseSHA, d.Run.Hidden = "aaaaaaa", "bbbbbbb", true
	d.Run.URL, d.Run.Queue = "https://prow.example.com/view/gs/logs/1", "scale"
	d.Run.Project, d.Run.BoskosType = "scale-1", "scale-project"
	d.Teardown = diagnose.Teardown{Result: diagnose.TeardownError, Leaked: []string{"disk-1"}}
	d.Artifacts, d.Errors = []string{"artifacts/junit.xml", "build-log.txt"}, []string{"key"}
	d.Measurements = []diagnose.Measurement{{Name: "LIST pods", Value: 1.5, Unit: "s"}}
}

func TestRecordsComeBackAsTheyWent(t *testing.T) {
	const hostile = `'); DROP TABLE runs; -- "\ ?1 :job %_`
	x := open(t, tempPath(t), Options{})
	d := green(1, full, job(hostile), failing(hostile, hostile))
	d.Run.Repo = ident.Repo{Org: "https://gerrit.example.com", Name: "project"}
	record(t, x, d)

	got, err := x.Lookup(t.Context(), hostile, "1")
	want := &diagnose.Record{
		Run: d.Run, Category: diagnose.TestFailure, Fingerprint: hostile, FailedTests: []string{hostile},
		TestsKnown: true, Teardown: diagnose.TeardownError, Leaked: []string{"disk-1"},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("Lookup: %v (-want +got):\n%s", err, diff)
	}
	if got, err := x.Lookup(t.Context(), hostile, "2"); got != nil || err != nil {
		t.Errorf("Lookup of an unknown run = %v, %v", got, err)
	}
}

func TestTheEndOfARunIsKeptInEitherOrder(t *testing.T) {
	running := green(1, failing("TestA", "f"), func(d *diagnose.Diagnosis) { d.Run.Finished, d.Run.Result = time.Time{}, "" })
	for name, order := range map[string][]*diagnose.Diagnosis{
		"end last":     {running, green(1)},
		"end first":    {green(1), running},
		"read again":   {green(1, failing("TestA", "f")), green(1)},
		"end repeated": {green(1), green(1)},
	} {
		t.Run(name, func(t *testing.T) {
			x := open(t, tempPath(t), Options{})
			record(t, x, order...)
			got, err := x.Lookup(t.Context(), "pull-scale", "1")
			if err != nil || got.Category != diagnose.Passed || length(t, x) != 1 {
				t.Errorf("Lookup = %+v, %v; want the one green run", got, err)
			}
			if got := around(t, x, green(9, job("other"), failing("TestA", "f"))); got != nil {
				t.Errorf("the replaced failure is still found: %v", got)
			}
		})
	}
}

func TestARunWithNoNameIsRefused(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	if err := x.Record(t.Context(), green(1), green(2, job(""))); !errors.Is(err, ErrAnonymous) || length(t, x) != 0 {
		t.Errorf("Record = %v with %d runs kept, want ErrAnonymous and none", err, length(t, x))
	}
}

func TestAHugeRunIsCutToSize(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	record(t, x, green(1, func(d *diagnose.Diagnosis) {
		for i := range 3 * maxArtifacts {
			d.Artifacts = append(d.Artifacts, fmt.Sprintf("artifacts/node-%04d/kubelet.log", i))
		}
		d.Artifacts = append(d.Artifacts, "artifacts/report.xml")
	}), green(2, failing("TestA", "f"), func(d *diagnose.Diagnosis) { d.FailedTests = make([]diagnose.Test, maxTests+1) }))

	last, err := x.LastGreen(t.Context(), green(3).Run)
	if err != nil || len(last.Artifacts) != maxArtifacts || !slices.Contains(last.Artifacts, "artifacts/report.xml") {
		t.Errorf("LastGreen: %v; want %d artifacts, with the shallow one", err, maxArtifacts)
	}
	if r, err := x.Lookup(t.Context(), "pull-scale", "2"); err != nil || len(r.FailedTests) != maxTests || r.TestsKnown {
		t.Errorf("Lookup = %+v, %v; want a list of tests that is cut and marked so", r, err)
	}
}

func TestRetentionCountsFromRecording(t *testing.T) {
	const day = 24 * time.Hour
	now := epoch.Add(1000 * day)
	x := open(t, tempPath(t), Options{Now: func() time.Time { return now }})
	var old []*diagnose.Diagnosis
	for n := range 600 {
		old = append(old, green(n, failing("TestA", "f")))
	}
	record(t, x, old...)
	if n, err := x.Prune(t.Context(), 90*day); n != 0 || err != nil {
		t.Fatalf("Prune of old runs that were just recorded = %d, %v", n, err)
	}

	now = now.Add(91 * day)
	record(t, x, green(600))
	if n, err := x.Prune(t.Context(), 90*day); n != 600 || err != nil {
		t.Fatalf("Prune = %d, %v; want 600", n, err)
	}
	var rows int
	err := x.db.QueryRow(`SELECT (SELECT count(*) FROM details) + (SELECT count(*) FROM failed_tests)`).Scan(&rows)
	if err != nil || rows != 1 {
		t.Errorf("%d rows depend on the one run that is left (%v), want 1", rows, err)
	}
}

func TestAHiddenRunStaysHidden(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	record(t, x, green(1, func(d *diagnose.Diagnosis) { d.Run.Hidden = true }), green(1))
	if r, err := x.Lookup(t.Context(), "pull-scale", "1"); err != nil || !r.Hidden {
		t.Errorf("Lookup = %+v, %v; want a hidden run", r, err)
	}
}

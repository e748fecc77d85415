package history

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

var epoch = time.Date(2020, 3, 1, 0, 0, 0, 0, time.UTC)

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "history.db") }

func open(t *testing.T, path string, opts Options) *Index {
	t.Helper()
	x, err := Open(t.Context(), path, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { x.Close() })
	return x
}

// green returns run n of a job, which started n hours after epoch and passed.
func green(n int, edits ...func(*diagnose.Diagnosis)) *diagnose.Diagnosis {
	started := epoch.Add(time.Duration(n) * time.Hour)
	d := &diagnose.Diagnosis{Category: diagnose.Passed, Run: diagnose.Run{
		Job: "pull-scale", BuildID: ident.BuildID(strconv.Itoa(n)), Repo: ident.Repo{Org: "example", Name: "project"},
		BaseBranch: "main", Started: started, Finished: started.Add(30 * time.Minute), Result: diagnose.Success,
	}}
	for _, edit := range edits {
		edit(d)
	}
	return d
}

func failing(test, fingerprint string) func(*diagnose.Diagnosis) {
	return func(d *diagnose.Diagnosis) {
		d.Category, d.Fingerprint, d.Run.Result = diagnose.TestFailure, fingerprint, diagnose.Failure
		d.FailedTests = []diagnose.Test{{Name: test}}
	}
}

func job(name string) func(*diagnose.Diagnosis) {
	return func(d *diagnose.Diagnosis) { d.Run.Job = name }
}

func record(t *testing.T, x *Index, runs ...*diagnose.Diagnosis) {
	t.Helper()
	if err := x.Record(t.Context(), runs...); err != nil {
		t.Fatal(err)
	}
}

func length(t *testing.T, x *Index) int {
	t.Helper()
	n, err := x.Len(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// around returns the numbers of the runs around d, in order.
func around(t *testing.T, x *Index, d *diagnose.Diagnosis) []int {
	t.Helper()
	records, err := x.Around(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	var numbers []int
	for _, r := range records {
		numbers = append(numbers, int(r.Started.Sub(epoch).Hours()))
	}
	slices.Sort(numbers)
	return numbers
}

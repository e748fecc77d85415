package history

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func TestAround(t *testing.T) {
	place := func(project, boskosType string) func(*diagnose.Diagnosis) {
		return func(d *diagnose.Diagnosis) { d.Run.Project, d.Run.BoskosType = project, boskosType }
	}
	category := func(c diagnose.Category) func(*diagnose.Diagnosis) {
		return func(d *diagnose.Diagnosis) { d.Category = c }
	}
	x := open(t, tempPath(t), Options{})
	record(t, x,
		green(1),
		green(2, func(d *diagnose.Diagnosis) { d.Run.Repo.Org = "EXAMPLE" }),
		green(3, func(d *diagnose.Diagnosis) { d.Run.BaseBranch = "release" }),
		green(4, func(d *diagnose.Diagnosis) { d.Run.Repo.Name = "other" }),
		green(5, job("other"), failing("TestB", "f")),
		green(6, job("other"), failing("TestA", "g")),
		green(7, job("other"), place("scale-1", "scale")),
		green(8, job("other"), place("scale-2", "scale")),
		green(9, failing("TestA", "f")),
		green(10, failing("TestA", "f")),
		green(11),
		green(12, job("other"), place("scale-1", "scale")),
	)
	for name, tc := range map[string]struct {
		run  *diagnose.Diagnosis
		want []int
	}{
		"a failed test":      {green(10, failing("TestA", "f"), place("scale-1", "scale")), []int{1, 2, 5, 6, 9, 11}},
		"a lost environment": {green(10, category(diagnose.EnvironmentLost), place("scale-1", "scale")), []int{1, 2, 7, 9, 11}},
		"no lease":           {green(10, category(diagnose.PoolUnavailable), place("", "scale")), []int{1, 2, 7, 8, 9, 11}},
		"an unknown job":     {green(10, job("new"), category(diagnose.EnvironmentLost)), nil},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, around(t, x, tc.run)); diff != "" {
				t.Errorf("runs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAroundKeepsTheNearestRuns(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	var runs []*diagnose.Diagnosis
	for n := range 400 {
		runs = append(runs, green(n))
	}
	record(t, x, append(runs, green(7, failing("TestA", "f")))...)
	got := around(t, x, green(300, failing("TestB", "f")))
	if got[0] != 7 || got[1] != 300-diagnose.RecentRuns || got[len(got)-1] != 300+alike {
		t.Errorf("got runs %v, want the nearest, and the old one with the same fingerprint", got)
	}
}

func TestLastGreen(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	want := green(2, full)
	record(t, x, green(1), want, green(3, failing("TestA", "f")), green(4, job("other")), green(5), green(6))

	got, err := x.LastGreen(t.Context(), green(5).Run)
	if diff := cmp.Diff(&Green{want.Run, want.Artifacts, want.Errors, want.Measurements}, got); err != nil || diff != "" {
		t.Errorf("LastGreen: %v (-want +got):\n%s", err, diff)
	}
	if got, err := x.LastGreen(t.Context(), green(1).Run); got != nil || err != nil {
		t.Errorf("LastGreen of the first run = %v, %v", got, err)
	}
}

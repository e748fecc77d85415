package verdict

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// user returns a run of another job in a project, timed in minutes from hour 100.
// It is in progress if to is 0.
func user(n int, project string, from, to int) diagnose.Record {
	r := passed(n)
	r.Job, r.Project, r.BoskosType = "pull-scale-100", project, "scale"
	r.Started, r.Finished = minute(from), minute(to)
	if to == 0 {
		r.Finished, r.Result, r.Category = time.Time{}, "", ""
	}
	return r
}

func minute(n int) time.Time { return hour(100).Add(time.Duration(n) * time.Minute) }

func related(res Result, relation diagnose.Relation) (builds []ident.BuildID) {
	for _, r := range res.Related {
		if r.Relation == relation {
			builds = append(builds, r.BuildID)
		}
	}
	return builds
}

func TestCollision(t *testing.T) {
	aborted := user(1, "scale-1", -60, 225)
	aborted.Result = diagnose.Aborted
	starved := user(2, "", 230, 245)
	starved.Category = diagnose.PoolUnavailable
	justEnded := diagnose.Record{Run: user(1, "", 237, 300).Run}
	type runs = []diagnose.Record
	for name, tc := range map[string]struct {
		edit   func(*diagnose.Diagnosis)
		runs   runs
		want   []ident.BuildID
		ground string
	}{
		"a run that has just started": {
			runs: runs{user(1, "scale-1", -60, 300), user(2, "scale-1", 237, 300)},
			want: []ident.BuildID{"2", "1"}, ground: "`pull-scale-100` on #2 started in the same project, `scale-1`, 3 minutes before",
		},
		"a run in progress":           {runs: runs{user(1, "scale-1", 100, 0)}, want: []ident.BuildID{"1"}, ground: "2h 20m before"},
		"a run that has just ended":   {runs: runs{user(1, "scale-1", -60, 238)}, want: []ident.BuildID{"1"}, ground: "may be the cause"},
		"an aborted run's teardown":   {runs: runs{aborted}, want: []ident.BuildID{"1"}},
		"another project of the pool": {runs: runs{user(1, "scale-2", 237, 300)}},
		"a run that ended before":     {runs: runs{user(1, "scale-1", 10, 200)}},
		"a run that started after":    {runs: runs{user(1, "scale-1", 241, 300)}},
		"a run that never ended":      {runs: runs{user(1, "scale-1", -5000, 0)}},
		"a run since seen to end":     {runs: runs{user(1, "scale-1", 10, 0), user(1, "scale-1", 10, 200)}},
		"no project on either side":   {edit: func(d *diagnose.Diagnosis) { d.Run.Project = "" }, runs: runs{user(1, "", 237, 300)}},
		"a failed test":               {edit: func(d *diagnose.Diagnosis) { d.Category = diagnose.TestFailure }, runs: runs{user(1, "scale-1", 237, 300)}},
		"a log with no times": {
			edit: func(d *diagnose.Diagnosis) { d.CauseAt, d.Run.BoskosType = time.Time{}, "" },
			runs: runs{user(1, "scale-1", 10, 200), user(2, "scale-1", -60, -1)}, want: []ident.BuildID{"1"}, ground: "during this run",
		},
		"the holder of the lease before it": {
			edit: func(d *diagnose.Diagnosis) { d.CauseAt = time.Time{} }, runs: runs{user(1, "scale-1", -60, 10)},
		},
		"a run whose end Prow knows, and whose project the index does": {
			runs: runs{user(1, "scale-1", 237, 0), justEnded}, want: []ident.BuildID{"1"},
		},
		"no lease": {
			edit: func(d *diagnose.Diagnosis) { d.Category, d.Run.Project = diagnose.PoolUnavailable, "" },
			runs: runs{user(1, "scale-2", 10, 300), starved}, want: []ident.BuildID{"1"}, ground: "`scale` was in use by `pull-scale-100` on #1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := &diagnose.Diagnosis{Category: diagnose.EnvironmentLost, CauseAt: minute(240), Run: run(100)}
			d.Run.Project, d.Run.BoskosType, d.Run.Finished = "scale-1", "scale", minute(1200)
			if tc.edit != nil {
				tc.edit(d)
			}
			got := Decide(Facts{Diagnosis: d, Runs: tc.runs})
			if diff := cmp.Diff(tc.want, related(got, diagnose.RelationOverlap)); diff != "" {
				t.Errorf("overlaps (-want +got):\n%s", diff)
			}
			if found := tc.want != nil; found != (got.Collision != nil) || found != (got.Verdict == diagnose.Infrastructure) {
				t.Errorf("verdict %q with collision %+v", got.Verdict, got.Collision)
			}
			if !strings.Contains(got.Grounds[0].Text, tc.ground) {
				t.Errorf("first ground %q, want one with %q", got.Grounds[0].Text, tc.ground)
			}
		})
	}
}

func TestLeftoversAreTracedToTheirRun(t *testing.T) {
	clean := func(n int) diagnose.Record {
		r := passed(n)
		r.Project = "scale-1"
		return r
	}
	leaky := func(n int, edit func(*diagnose.Record)) diagnose.Record {
		r := clean(n)
		r.Teardown = diagnose.TeardownError
		if edit != nil {
			edit(&r)
		}
		return r
	}
	type runs = []diagnose.Record
	for name, tc := range map[string]struct {
		runs runs
		want []ident.BuildID
	}{
		"the latest failed teardown": {runs{leaky(1, nil), leaky(2, nil)}, []ident.BuildID{"2"}},
		"one that was cut short":     {runs{leaky(1, func(r *diagnose.Record) { r.Teardown = diagnose.TeardownUnfinished })}, []ident.BuildID{"1"}},
		"another job's":              {runs{leaky(1, func(r *diagnose.Record) { r.Job = "other" })}, []ident.BuildID{"1"}},
		"the one that names them": {
			runs{leaky(1, func(r *diagnose.Record) { r.Leaked = []string{"autoscaling-group:nodes.example.com"} }), leaky(2, nil)},
			[]ident.BuildID{"1"},
		},
		"not a fellow victim": {
			runs{leaky(1, nil), leaky(2, func(r *diagnose.Record) { r.Category = diagnose.LeakedResources })}, []ident.BuildID{"1"},
		},
		"not before a clean run": {runs{leaky(1, nil), clean(2)}, nil},
		"not in another project": {runs{leaky(1, func(r *diagnose.Record) { r.Project = "scale-2" })}, nil},
		"not a later run":        {runs{leaky(101, nil)}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			d := &diagnose.Diagnosis{Category: diagnose.LeakedResources, Leftovers: []string{"AutoscalingGroup/nodes.example.com"}, Run: run(100)}
			d.Run.Project = "scale-1"
			got := Decide(Facts{Diagnosis: d, Runs: tc.runs})
			if diff := cmp.Diff(tc.want, related(got, diagnose.RelationLeak)); diff != "" {
				t.Errorf("sources (-want +got):\n%s", diff)
			}
			if got.Verdict != diagnose.Infrastructure || got.Leak.Own || got.Leak.Janitor != diagnose.JanitorAbsent {
				t.Errorf("verdict %q with leak %+v", got.Verdict, got.Leak)
			}
		})
	}
}

func TestAGreenRunReportsItsFailedTeardown(t *testing.T) {
	d := &diagnose.Diagnosis{Category: diagnose.Passed, Run: run(100)}
	d.Teardown = diagnose.Teardown{Result: diagnose.TeardownError, Leaked: []string{"disk-1"}}
	d.Run.Project, d.Run.BoskosType = "scale-1", "scale"
	want := Result{
		Related: []diagnose.RelatedRun{},
		Leak:    &diagnose.Leak{Own: true, Resources: []string{"disk-1"}, Project: "scale-1", Janitor: diagnose.JanitorCovers},
	}
	if diff := cmp.Diff(want, Decide(Facts{Diagnosis: d})); diff != "" {
		t.Errorf("Decide (-want +got):\n%s", diff)
	}
}

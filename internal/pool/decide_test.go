package pool

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
)

var (
	now     = time.Date(2030, 3, 12, 12, 0, 0, 0, time.UTC)
	project = ident.Repo{Org: "example", Name: "project"}
)

func in(hours float64) time.Time { return now.Add(time.Duration(hours * float64(time.Hour))) }

// held returns the presubmit of a pull request that has waited for some hours.
// Its ID is the pull request's number.
func held(pr int, waited float64, changes ...func(*Job)) Job {
	j := Job{
		ID: fmt.Sprint(pr), Name: "pull-scale", Kind: Presubmit, Phase: Held, Repo: project, PR: pr, SHA: "sha",
		Author: fmt.Sprint("author-", pr), Created: in(-waited), Timeout: 8 * time.Hour,
	}
	for _, change := range changes {
		change(&j)
	}
	return j
}

func running(pr int, hours float64, changes ...func(*Job)) Job {
	j := held(pr, hours, changes...)
	j.Phase, j.Started, j.Admitted = Running, j.Created, true
	return j
}

func ran(pr int, began, ended float64, changes ...func(*Job)) Job {
	j := running(pr, -began)
	j.Phase, j.Result, j.Ended = Finished, Success, in(ended)
	for _, change := range changes {
		change(&j)
	}
	return j
}

func periodic(j *Job) {
	j.Kind, j.Name, j.Repo, j.PR, j.Author = Periodic, "ci-scale", ident.Repo{}, 0, ""
}
func batch(j *Job)                       { j.Kind, j.PR, j.Author = Batch, 0, "" }
func starting(j *Job)                    { j.Phase = Starting }
func limited(j *Job)                     { j.MaxConcurrency = 1 }
func by(author string) func(*Job)        { return func(j *Job) { j.Author = author } }
func named(name string) func(*Job)       { return func(j *Job) { j.Name = name } }
func bumped(hoursAgo float64) func(*Job) { return func(j *Job) { j.Bumped = in(-hoursAgo) } }

// replaced makes a job one that plank aborted while it was held.
func replaced(hoursAgo float64) func(*Job) {
	return func(j *Job) { j.ID, j.Phase, j.Result, j.Ended = j.ID+"-old", Finished, Aborted, in(-hoursAgo) }
}

func snapshot(capacity int, jobs ...Job) Snapshot {
	return Snapshot{Capacity: capacity, Jobs: jobs, Config: config.Pool{
		Name: "scale", Mode: config.Enforce, MaxHold: config.Duration(48 * time.Hour),
		Ageing: config.Duration(12 * time.Hour), JanitorStuckAfter: config.Duration(time.Hour),
	}}
}

func (s Snapshot) with(change func(*Snapshot)) Snapshot {
	change(&s)
	return s
}

func (s Snapshot) withBoskos(b Boskos) Snapshot {
	s.Config.BoskosType, s.Boskos = "scale-project", &b
	return s
}

func (s Snapshot) withPeriodicIn(hours float64, reserve bool) Snapshot {
	s.Config.ReserveForPeriodics = reserve
	s.Upcoming = []Scheduled{{Name: "ci-scale", At: in(hours), Timeout: 4 * time.Hour}}
	return s
}

// summary is a plan in one line.
func summary(p Plan) string {
	text := string(p.State)
	for _, part := range []struct {
		verb string
		jobs []Job
	}{{"release", p.Release}, {"expire", p.Expire}, {"rehold", p.Rehold}, {"contended", p.Contended}} {
		for _, j := range part.jobs {
			text += fmt.Sprintf(", %s %s", part.verb, j.ID)
		}
	}
	for _, w := range p.Waiting {
		text += fmt.Sprintf(", %s %s", w.Job.ID, w.Reason)
	}
	return text
}

func TestDecide(t *testing.T) {
	observe := func(s *Snapshot) { s.Config.Mode = config.Observe }
	owns := func(owner string) map[string]int { return map[string]int{owner: 1} }
	for name, tc := range map[string]struct {
		snapshot Snapshot
		want     string
	}{
		"empty":               {snapshot(1), "free"},
		"the oldest first":    {snapshot(1, held(1, 1), held(2, 2)), "busy, release 2, 1 busy"},
		"a tie":               {snapshot(1, held(10, 1), held(9, 1)), "busy, release 9, 10 busy"},
		"no limit":            {snapshot(-1, held(1, 2), held(2, 1)), "free, release 1, release 2"},
		"no capacity":         {snapshot(0, held(1, 1)), "busy, 1 busy"},
		"a gate is passed by": {snapshot(1, held(1, 2, func(j *Job) { j.Gate = NeedsApproval }), held(2, 1)), "busy, release 2, 1 needs-approval"},
		"expiry":              {snapshot(1, held(1, 48), held(2, 47)), "busy, release 2, expire 1"},
		"a pause":             {snapshot(1, held(1, 1)).with(func(s *Snapshot) { s.Pause = &Pause{} }), "paused, 1 paused"},
		"a fault":             {snapshot(1, held(1, 1)).with(func(s *Snapshot) { s.Fault = Refused }), "fault, 1 refused"},

		"observe ignores a pause and an expiry": {
			snapshot(1, running(1, 1), held(2, 50)).with(observe).with(func(s *Snapshot) { s.Pause = &Pause{} }),
			"busy, release 2, contended 2",
		},
		"observe reports a dirty pool": {snapshot(2, held(1, 1)).with(observe).withBoskos(Boskos{Dirty: 1}), "dirty, release 1, contended 1"},

		"classes": {
			snapshot(0, held(1, 1), held(2, 13), held(3, 0, bumped(1)), held(4, 0, bumped(2)), held(5, 0, batch), held(6, 0, periodic)),
			"busy, 6 busy, 5 busy, 4 busy, 3 busy, 2 busy, 1 busy",
		},
		"authors take turns": {
			snapshot(0, held(1, 4, by("a")), held(2, 3, by("A")), held(3, 2, by("a")), held(4, 1, by("b"))),
			"busy, 1 busy, 4 busy, 2 busy, 3 busy",
		},
		"a recent run counts":   {snapshot(1, ran(9, -9, -1, by("a")), held(1, 2, by("a")), held(2, 1)), "busy, release 2, 1 busy"},
		"an old run does not":   {snapshot(1, ran(9, -40, -30, by("a")), held(1, 2, by("a")), held(2, 1)), "busy, release 1, 2 busy"},
		"ageing beats a share":  {snapshot(1, ran(9, -9, -1, by("a")), held(1, 12, by("a")), held(2, 1)), "busy, release 1, 2 busy"},
		"a periodic is waiting": {snapshot(3, held(9, 1, periodic, starting), held(1, 2)), "free, 1 periodic-first"},

		"a repeat before the abort": {snapshot(1, held(1, 3, func(j *Job) { j.ID = "old" }), held(2, 2), held(1, 1)), "busy, release 1, 2 busy"},
		"a repeat after the abort":  {snapshot(1, held(1, 3, replaced(1)), held(2, 2), held(1, 1)), "busy, release 1, 2 busy"},
		"a repeat long after":       {snapshot(1, held(1, 3, replaced(2.5)), held(2, 2), held(1, 1)), "busy, release 2, 1 busy"},
		"a repeat after a cancel": {
			snapshot(1, held(1, 3, replaced(1), func(j *Job) { j.Withdrawn = true }), held(2, 2), held(1, 1)), "busy, release 2, 1 busy",
		},
		"a repeat after a push": {
			snapshot(1, held(1, 3, replaced(1), func(j *Job) { j.SHA = "old" }), held(2, 2), held(1, 1)), "busy, release 2, 1 busy",
		},
		"twins of one second": {snapshot(2, held(1, 1), held(1, 1, func(j *Job) { j.ID = "twin" })), "free, release 1, twin predecessor"},

		"max_concurrency": {
			snapshot(3, held(1, 3, limited), held(2, 2, limited), held(3, 1, named("other"))), "free, release 1, release 3, 2 max-concurrency",
		},
		"a deadlock": {snapshot(1, held(1, 2, limited), held(2, 1, limited, starting)), "busy, rehold 2, 1 busy"},

		"Boskos is down":       {snapshot(1, held(1, 1)).withBoskos(Boskos{Problem: BoskosDown}), "unknown, 1 boskos-unreachable"},
		"Boskos was not asked": {snapshot(1, held(1, 1)).with(func(s *Snapshot) { s.Config.BoskosType = "t" }), "unknown, 1 boskos-unreachable"},
		"leased elsewhere":     {snapshot(1, held(1, 1)).withBoskos(Boskos{Busy: 1, Owners: owns("someone")}), "busy, 1 leased"},
		"dirty":                {snapshot(1, held(1, 1)).withBoskos(Boskos{Cleaning: 1, DirtySince: in(-0.5)}), "dirty, 1 dirty"},
		"stuck":                {snapshot(1, held(1, 1)).withBoskos(Boskos{Dirty: 1, DirtySince: in(-1)}), "janitor-stuck, 1 janitor-stuck"},
		"a holder has leased": {
			snapshot(2, running(9, 0.1), held(1, 1)).withBoskos(Boskos{Free: 1, Busy: 1, Owners: owns("pull-scale")}), "busy, release 1",
		},
		"a holder is still building": {
			snapshot(2, running(9, 0.1), held(1, 1)).withBoskos(Boskos{Free: 1, Busy: 1, Owners: owns("someone")}), "busy, 1 leased",
		},
		"a holder has leased under another name": {
			snapshot(2, running(9, 2), held(1, 1)).withBoskos(Boskos{Free: 1, Busy: 1, Owners: owns("someone")}), "busy, release 1",
		},
		"the lease may be a killed run's": {
			snapshot(2, ran(8, -2, -0.2, func(j *Job) { j.Result = Aborted }), running(9, 0.1), held(1, 1)).
				withBoskos(Boskos{Free: 1, Busy: 1, Owners: owns("pull-scale")}),
			"busy, 1 leased",
		},
		"or that of a run that timed out, which Prow calls a failure": {
			snapshot(2, ran(8, -8.3, -0.2, func(j *Job) { j.Result = Failure }), running(9, 0.1), held(1, 1)).
				withBoskos(Boskos{Free: 1, Busy: 1, Owners: owns("pull-scale")}),
			"busy, 1 leased",
		},
		"but not that of one that failed in time": {
			snapshot(2, ran(8, -2, -0.2, func(j *Job) { j.Result = Failure }), running(9, 0.1), held(1, 1)).
				withBoskos(Boskos{Free: 1, Busy: 1, Owners: owns("pull-scale")}),
			"busy, release 1",
		},

		"no reservation unless asked": {snapshot(1, held(1, 1)).withPeriodicIn(2, false), "busy, release 1"},
		"a short job fills the gap": {
			snapshot(1, held(1, 2), held(2, 1, func(j *Job) { j.Timeout = time.Hour })).withPeriodicIn(2, true), "busy, release 2, 1 reserved",
		},
		"a spare slot needs no reservation": {snapshot(2, held(1, 2), held(2, 1)).withPeriodicIn(2, true), "free, release 1, 2 reserved"},
		"a reservation starves nobody":      {snapshot(1, held(1, 24)).withPeriodicIn(2, true), "busy, release 1"},
	} {
		t.Run(name, func(t *testing.T) {
			s, jobs := tc.snapshot, slices.Clone(tc.snapshot.Jobs)
			plan := Decide(s, now)
			if got := summary(plan); got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
			if !slices.Equal(jobs, s.Jobs) {
				t.Error("Decide changed the snapshot")
			}
			random := rand.New(rand.NewPCG(1, 2))
			for range 5 {
				random.Shuffle(len(jobs), func(i, j int) { s.Jobs[i], s.Jobs[j] = s.Jobs[j], s.Jobs[i] })
				if diff := cmp.Diff(plan, Decide(s, now)); diff != "" {
					t.Fatalf("the order of the jobs matters:\n%s", diff)
				}
			}
		})
	}
}

func TestExpectedStarts(t *testing.T) {
	// After these, a run is expected to take from 3h (4h less a quarter) to 5h.
	history := []Job{ran(91, -50, -46), ran(92, -45, -41), ran(93, -40, -36)}
	ancient := []Job{ran(100, -200, -199)}
	for i := range samples {
		ancient = append(ancient, ran(101+i, float64(-100-i), float64(-96-i)))
	}
	known := func(capacity int, jobs ...Job) Snapshot { return snapshot(capacity, append(jobs, history...)...) }
	for name, tc := range map[string]struct {
		snapshot Snapshot
		want     []Range
	}{
		"from timeouts":    {snapshot(1, running(9, 1), held(1, 1)), []Range{{in(1), in(7)}}},
		"from past runs":   {known(1, running(9, 1), held(1, 2), held(2, 1)), []Range{{in(2), in(4)}, {in(5), in(9)}}},
		"only the latest":  {known(1, append(ancient, running(9, 1), held(1, 1))...), []Range{{in(3).Add(-4 * time.Hour / 21), in(3).Add(4 * time.Hour / 21)}}},
		"an overdue run":   {known(1, running(9, 6), held(1, 1)), []Range{{now, in(2)}}},
		"two slots":        {known(2, running(8, 2), running(9, 1), held(1, 2), held(2, 1)), []Range{{in(1), in(3)}, {in(2), in(4)}}},
		"max_concurrency":  {known(2, running(9, 1), held(1, 1, limited)), []Range{{in(2), in(4)}}},
		"a periodic first": {known(1, running(9, 1), held(1, 1)).withPeriodicIn(3, false), []Range{{in(2), in(8)}}},
		"cleaning":         {known(1, held(1, 1)).withBoskos(Boskos{Dirty: 1}), []Range{{now, in(0.75)}}},
		"a lease outside":  {known(1, held(1, 1)).withBoskos(Boskos{Busy: 1}), []Range{{}}},
		"paused":           {known(1, held(1, 1)).with(func(s *Snapshot) { s.Pause = &Pause{} }), []Range{{}}},
	} {
		var got []Range
		for _, w := range Decide(tc.snapshot, now).Waiting {
			got = append(got, w.Start)
		}
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDirtySinceRestartsWhenTheJanitorFinishesAProject(t *testing.T) {
	var previous *Boskos
	for hour, step := range []struct {
		answer Boskos
		want   time.Time
	}{
		{Boskos{Free: 2}, time.Time{}},
		{Boskos{Dirty: 2}, in(1)},
		{Boskos{Dirty: 1, Cleaning: 1}, in(1)},
		{Boskos{Problem: BoskosDown}, in(1)},
		{Boskos{Dirty: 2}, in(1)},
		{Boskos{Dirty: 1, Busy: 1}, in(5)},
		{Boskos{Free: 2}, time.Time{}},
	} {
		if previous = step.answer.Following(previous, in(float64(hour))); !previous.DirtySince.Equal(step.want) {
			t.Errorf("in hour %d: dirty since %v, want %v", hour, previous.DirtySince, step.want)
		}
	}
}

func TestAViewKeepsOnlyTheSlotOfWhatIsHidden(t *testing.T) {
	private := func(j *Job) { j.Repo.Name = "private" }
	hidden := func(j *Job) { j.Hidden = true }
	s := snapshot(2, running(1, 2, hidden), running(2, 1, private), held(3, 2, hidden), held(4, 1, private),
		ran(5, -9, -8, hidden), ran(6, -9, -8, private), ran(7, -9, -8), ran(8, -300, -290))
	full := NewView(s, now)
	got := full.Only(project.Is)

	want := []Entry{
		{Hidden: true, Phase: Running}, {Hidden: true, Phase: Running},
		{Hidden: true, Phase: Held, Place: 1}, {Hidden: true, Phase: Held, Place: 2},
		entryOf(ran(7, -9, -8)),
	}
	if diff := cmp.Diff(want, slices.Concat(got.Holders, got.Queue, got.Recent)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(NewView(s, now), full); diff != "" {
		t.Errorf("Only changed its receiver:\n%s", diff)
	}
}

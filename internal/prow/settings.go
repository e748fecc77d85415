package prow

import (
	"cmp"
	"slices"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
)

const (
	// horizon and maxTicks bound how far a periodic's schedule is followed.
	horizon  = 7 * 24 * time.Hour
	maxTicks = 100
)

// Settings are what the bot needs of Prow's configuration. The zero value suits
// a bot that cannot read it. Settings are shared and must not be changed.
type Settings struct {
	// Capacities are plank's job_queue_capacities.
	Capacities map[string]int
	// HiddenRepos are Deck's, as "org" or "org/name".
	HiddenRepos []string
	Periodics   []Periodic
	// Presubmits are the jobs of the central config. In-repo jobs are not here.
	Presubmits map[ident.Repo][]Presubmit
}

// Periodic is a configured periodic job.
type Periodic struct {
	Member
	Timeout time.Duration
	// Next returns the first tick after a time, for a job with a cron schedule.
	Next func(time.Time) time.Time
	// Interval is the time between runs, for a job without one.
	Interval time.Duration
}

// Presubmit is a configured presubmit job.
type Presubmit struct {
	Member
	Context string
	// Required says that the job must pass, if it runs, before a merge.
	Required  bool
	AlwaysRun bool
	// RunsOn reports whether the job applies to a base branch.
	RunsOn func(branch string) bool
	// TriggerMatches reports whether a comment asks for the job by name.
	TriggerMatches func(body string) bool
}

// Hidden reports whether a public Deck would leave the job out.
func (s *Settings) Hidden(j *Job) bool {
	if d := j.Spec.ProwJobDefault; j.Spec.Hidden || d != nil && prowrecord.IsPrivateTenant(d.TenantID) {
		return true
	}
	return j.run.Repo.In(s.HiddenRepos) || slices.ContainsFunc(j.Spec.ExtraRefs, func(refs prowapi.Refs) bool {
		return ident.Repo{Org: refs.Org, Name: refs.Repo}.In(s.HiddenRepos)
	})
}

// Capacity returns a pool's capacity: plank's if it is known, else the pool's own.
// A Boskos type with neither a queue nor a stated capacity is limited by Boskos alone.
func (s *Settings) Capacity(p config.Pool) int {
	if capacity, ok := s.Capacities[p.Queue]; ok {
		return capacity
	}
	if p.Queue == "" && p.BoskosType != "" && !p.CapacityStated {
		return -1
	}
	return p.Capacity
}

// Phase returns how far j has come in a pool. Whether a pod outlives its job
// cannot be told from the ProwJob, so one that may is TearingDown until its grace
// has passed. A caller that sees the pod gone can say Finished sooner.
func (s *Settings) Phase(j *Job, p config.Pool, now time.Time) pool.Phase {
	if j.run.Result.RanToEnd() {
		return pool.Finished
	}
	// plank starts nothing in a queue without capacity, whoever owns it.
	capacity, known := s.Capacities[j.Spec.JobQueueName]
	ours := p.HoldQueue != "" && j.Spec.JobQueueName == p.HoldQueue
	shut := ours || known && capacity == 0
	switch {
	case j.Waiting() && ours:
		return pool.Held
	case j.Waiting() && shut && j.Spec.JobQueueName != p.Queue:
		// It is in another pool's line, and no concern of this one's yet.
		return pool.Finished
	case j.Waiting():
		return pool.Starting
	case j.Active():
		return pool.Running
	case shut && j.Status.PendingTime == nil && j.Marks.Release == nil && j.Marks.CopiedRelease == nil:
		return pool.Finished
	case !j.Complete() || now.Before(j.Ended().Add(j.Grace())):
		// plank makes the pod before it records a start, so a job that was aborted
		// outside the hold queue may have one although it has no pendingTime.
		return pool.TearingDown
	default:
		return pool.Finished
	}
}

// Snapshot returns what the ProwJobs and the settings say about a pool. The
// jobs must be its users. The caller adds Boskos, gates, a pause and a fault.
func (s *Settings) Snapshot(p config.Pool, jobs []*Job, now time.Time) pool.Snapshot {
	snapshot := pool.Snapshot{Config: p, Capacity: s.Capacity(p), Jobs: make([]pool.Job, len(jobs))}
	lastRun := map[string]time.Time{}
	for i, j := range jobs {
		run := &snapshot.Jobs[i]
		*run = j.run
		run.Phase, run.Hidden = s.Phase(j, p, now), s.Hidden(j)
		run.Admitted = j.Marks.Release != nil && j.Member().inQueues(p)
		if j.Spec.Type == prowapi.PeriodicJob && j.Status.StartTime.After(lastRun[j.Spec.Job]) {
			lastRun[j.Spec.Job] = j.Status.StartTime.UTC()
		}
	}
	for _, periodic := range s.Periodics {
		if periodic.Uses(p) {
			snapshot.Upcoming = append(snapshot.Upcoming, periodic.ticks(lastRun[periodic.Job], now)...)
		}
	}
	slices.SortFunc(snapshot.Upcoming, func(a, b pool.Scheduled) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Name, b.Name))
	})
	return snapshot
}

// ticks returns the periodic's next runs.
func (p Periodic) ticks(lastRun, now time.Time) []pool.Scheduled {
	next, at := p.Next, now
	switch {
	case next != nil:
		at = next(now)
	case p.Interval > 0:
		next = func(t time.Time) time.Time { return t.Add(p.Interval) }
		if due := next(lastRun); due.After(now) {
			at = due
		}
	default:
		return nil
	}
	var ticks []pool.Scheduled
	// A schedule that never fires gives the zero time.
	for ; !at.IsZero() && at.Sub(now) < horizon && len(ticks) < maxTicks; at = next(at) {
		ticks = append(ticks, pool.Scheduled{Name: p.Job, At: at, Timeout: p.Timeout})
	}
	return ticks
}

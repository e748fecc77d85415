// Package pool decides which held jobs a pool can take. It is pure: a
// [Snapshot] and a time go in, and a [Plan] with reasons comes out, so that any
// decision can be replayed.
package pool

import (
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// Snapshot is all that is known of one pool at one moment.
type Snapshot struct {
	Config config.Pool
	// Capacity is how many jobs may hold the pool at once. Negative is unlimited.
	Capacity int
	// Fault is why nothing can be released in any mode, if the caller knows of a
	// cause: [UnknownQueue], [HoldOpen], [Refused], [DryRun] or [ClusterDown].
	Fault Reason
	// Pause is an admin's pause, or nil.
	Pause *Pause
	// Boskos is the latest answer about Config.BoskosType. It is ignored for a
	// pool that has no type; for one that has, nil means no answer.
	Boskos *Boskos
	// Jobs are the pool's users in any order. Finished ones give the durations.
	Jobs []Job
	// Upcoming are the scheduled runs of the pool's periodics, earliest first.
	Upcoming []Scheduled
}

// Job is one run, from its request to the end of its teardown.
type Job struct {
	// ID is the ProwJob's name.
	ID    string
	Name  string
	Kind  Kind
	Phase Phase
	// Result is how the job ended, or empty.
	Result Result

	// Repo is the repository under test. For a periodic it is the first that it
	// clones, if any.
	Repo ident.Repo
	// PR, SHA and Author are set for a presubmit only.
	PR     int
	SHA    string
	Author string

	Created time.Time
	// Queued is when the job got in line, if it carries on an earlier job's place.
	Queued time.Time
	// Bumped is when an admin moved the job to the front.
	Bumped time.Time
	// Started is when the pod was made, so durations leave out the wait.
	Started time.Time
	Ended   time.Time

	Timeout time.Duration
	// Grace is how long the pod may take to stop once it is told to.
	Grace time.Duration
	// MaxConcurrency limits the holders that have this job's name. 0 is no limit.
	MaxConcurrency int
	// Nodes is the size of the job's cluster, or 0 if it is not known.
	Nodes int

	// Gate is what a held job must pass before it may take a slot, or empty.
	Gate Reason
	// Admitted says that the job was released from this pool's line. Other holders
	// went around it.
	Admitted bool
	// Withdrawn says that the job was stopped on purpose, so that no later job
	// inherits its place.
	Withdrawn bool
	// Hidden says that nothing of the job may be shown.
	Hidden bool
	URL    string
}

// Thread returns a presubmit's pull request, and the zero Thread for other jobs.
func (j Job) Thread() ident.Thread {
	if j.PR == 0 {
		return ident.Thread{}
	}
	return ident.Thread{Repo: j.Repo, Number: j.PR}
}

// Since returns the time that the job's place in line counts from.
func (j Job) Since() time.Time {
	if j.Queued.IsZero() {
		return j.Created
	}
	return j.Queued
}

// Kind is Prow's type of a job.
type Kind string

// The kinds of job.
const (
	Presubmit  Kind = "presubmit"
	Postsubmit Kind = "postsubmit"
	Periodic   Kind = "periodic"
	Batch      Kind = "batch"
)

// Phase is how far a job has come.
type Phase string

// The phases of a job, in order.
const (
	// Held is in the hold queue, with no pod.
	Held Phase = "held"
	// Starting is outside the hold queue: plank may start it at any moment.
	Starting Phase = "starting"
	// Running has a pod.
	Running Phase = "running"
	// TearingDown has ended for Prow, but its pod may still be at work.
	TearingDown Phase = "tearing-down"
	// Finished has left the pool.
	Finished Phase = "finished"
)

// Holds reports whether a job in this phase takes a slot.
func (p Phase) Holds() bool { return p == Starting || p == Running || p == TearingDown }

// Result is Prow's final state of a job.
type Result string

// The ways in which a job ends.
const (
	Success Result = "success"
	Failure Result = "failure"
	Aborted Result = "aborted"
	Error   Result = "error"
)

// RanToEnd reports whether the job's own process ended it, with its clean-up.
func (r Result) RanToEnd() bool { return r == Success || r == Failure }

// Pause is an admin's order to release nothing.
type Pause struct {
	By     string    `json:"by"`
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
}

// Scheduled is a future run of a periodic.
type Scheduled struct {
	Name    string
	At      time.Time
	Timeout time.Duration
}

package pool

import "time"

// Plan is what to do about a pool, and why.
type Plan struct {
	// State sums up the pool once the plan is carried out.
	State State
	// Holders take a slot each, earliest first. They do not include Release.
	Holders []Job
	// Release are the held jobs to start, in order.
	Release []Job
	// Waiting are the jobs that stay held: the line in order, then those at a gate.
	Waiting []Wait
	// Expire are the jobs that have been held for too long.
	Expire []Job
	// Rehold are jobs outside the hold queue that plank will never start, because
	// their max_concurrency counts older held jobs. They must join the line.
	Rehold []Job
	// Contended are the holders and released jobs that the pool has no room for.
	Contended []Job
}

// Wait is a held job with the reason that it stays so.
type Wait struct {
	// Job has the place that it inherited in Queued and Bumped.
	Job    Job
	Reason Reason
	// Place counts from 1. A job at a gate has none.
	Place int
	// Start is when the job is expected to start, or zero if nobody can tell.
	Start Range
	// Expires is when the hold ends, unless the job has started.
	Expires time.Time
	// NodeHours is what the run is expected to cost, or 0 if that is not known.
	NodeHours int
}

// Range is a span of time in which something is expected.
type Range struct {
	Earliest time.Time `json:"earliest"`
	Latest   time.Time `json:"latest"`
}

// IsZero reports whether r gives no estimate.
func (r Range) IsZero() bool { return r.Latest.IsZero() }

// State sums up a pool in a word.
type State string

// The states of a pool.
const (
	StateFree    State = "free"
	StateBusy    State = "busy"
	StateDirty   State = "dirty"
	StateStuck   State = "janitor-stuck"
	StatePaused  State = "paused"
	StateUnknown State = "unknown"
	StateFault   State = "fault"
)

// States lists every State.
func States() []State {
	return []State{StateFree, StateBusy, StateDirty, StateStuck, StatePaused, StateUnknown, StateFault}
}

// Reason is why a job waits.
type Reason string

// The reasons to wait. [Reason.Text] explains each.
const (
	Busy          Reason = "busy"
	PeriodicFirst Reason = "periodic-first"
	Reserved      Reason = "reserved"
	Predecessor   Reason = "predecessor"
	Concurrency   Reason = "max-concurrency"
	Paused        Reason = "paused"

	Leased       Reason = "leased"
	Dirty        Reason = "dirty"
	JanitorStuck Reason = "janitor-stuck"
	BoskosDown   Reason = "boskos-unreachable"
	BoskosType   Reason = "boskos-unknown-type"

	NeedsApproval Reason = "needs-approval"
	NeedsChecks   Reason = "needs-checks"
	Unverified    Reason = "unverified"

	UnknownQueue Reason = "unknown-queue"
	HoldOpen     Reason = "hold-queue-open"
	Refused      Reason = "refused"
	DryRun       Reason = "dry-run"
	ClusterDown  Reason = "cluster-unreachable"
)

var reasons = map[Reason]struct {
	text  string
	state State
}{
	Busy:          {"the pool is busy", StateBusy},
	PeriodicFirst: {"a periodic job goes first", StateBusy},
	Reserved:      {"the pool is reserved for a periodic job", StateBusy},
	Predecessor:   {"its previous run is still stopping", StateBusy},
	Concurrency:   {"the job is at its max_concurrency", StateBusy},
	Paused:        {"the pool is paused", StatePaused},
	Leased:        {"every project is leased", StateBusy},
	Dirty:         {"the pool is being cleaned", StateDirty},
	JanitorStuck:  {"the pool is dirty and the janitor looks stuck", StateStuck},
	BoskosDown:    {"Boskos cannot be reached", StateUnknown},
	BoskosType:    {"Boskos does not know the pool's type", StateUnknown},
	NeedsApproval: {"it needs approval", StateBusy},
	NeedsChecks:   {"other required checks are not green", StateBusy},
	Unverified:    {"GitHub cannot confirm the pull request", StateBusy},
	UnknownQueue:  {"plank's config lacks the pool's queue", StateFault},
	HoldOpen:      {"the hold queue's capacity is not 0", StateFault},
	Refused:       {"the cluster refuses to release jobs", StateFault},
	DryRun:        {"scalewarden is in dry-run mode", StateFault},
	ClusterDown:   {"scalewarden cannot read the cluster", StateFault},
}

// Text returns a clause that completes "The job waits because".
func (r Reason) Text() string { return reasons[r].text }

// open reports whether the wait ends only when a person acts or an outage is
// over, so that no start can be predicted.
func (r Reason) open() bool {
	state := reasons[r].state
	return state != StateBusy && state != StateDirty
}

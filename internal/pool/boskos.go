package pool

import (
	"cmp"
	"strings"
	"time"
)

const (
	// leaseWindow is how long a run may build before it leases a project. After
	// that, a lease under an owner that names no job is taken to be that run's.
	leaseWindow = time.Hour
	// reapAfter is how long the lease of a killed run can outlive it. Boskos's
	// reaper waits for 30 minutes without a heartbeat.
	reapAfter = 35 * time.Minute
)

// Boskos counts the projects of one type by state.
type Boskos struct {
	// Problem is [BoskosDown] or [BoskosType] when there are no counts.
	Problem  Reason `json:"problem,omitempty"`
	Free     int    `json:"free"`
	Busy     int    `json:"busy"`
	Dirty    int    `json:"dirty"`
	Cleaning int    `json:"cleaning"`
	// Other counts every other state.
	Other int `json:"other"`
	// DirtySince is when the janitor last had nothing to do, or finished a project.
	DirtySince time.Time `json:"dirtySince,omitzero"`
	// Owners counts the leases by owner. Owners are named after jobs, hidden ones
	// too, so they are never shown.
	Owners map[string]int `json:"-"`
}

// Following returns b with DirtySince carried on from the previous answer, which
// may be nil. Boskos keeps no such time, so only a series of answers can tell it.
func (b Boskos) Following(previous *Boskos, now time.Time) *Boskos {
	var before Boskos
	if previous != nil {
		before = *previous
	}
	switch {
	case b.Problem != "":
		b.DirtySince = before.DirtySince
	case b.unclean() == 0:
		b.DirtySince = time.Time{}
	case before.DirtySince.IsZero() || b.unclean() < before.unclean():
		b.DirtySince = now
	default:
		b.DirtySince = before.DirtySince
	}
	return &b
}

func (b *Boskos) unclean() int { return b.Dirty + b.Cleaning }

// leases matches Boskos's owners with the pool's jobs. It returns how many
// holders have yet to lease a project, and how many leases belong to no holder.
//
// An owner names a job but not a run. Where that leaves a doubt, a run is taken
// not to have leased, which can only delay a release.
func (b *Boskos) leases(jobs []Job, now time.Time) (unleased, outside int) {
	byJob := make(map[string]int, len(b.Owners))
	for owner, n := range b.Owners {
		byJob[strings.TrimSuffix(owner, "-kubetest2")] += n
	}
	outside = b.Busy
	claim := func(name string) bool {
		if byJob[name] == 0 || outside == 0 {
			return false
		}
		byJob[name]--
		outside--
		return true
	}
	for i := range jobs {
		j := &jobs[i]
		if j.Phase == TearingDown || j.Phase == Finished && j.killed() && now.Sub(j.Ended) < j.Grace+reapAfter {
			claim(j.Name)
		}
	}
	overdue := 0
	for i := range jobs {
		switch j := &jobs[i]; {
		case j.Phase == Starting:
			unleased++
		case j.Phase == Running && !claim(j.Name):
			unleased++
			if now.Sub(j.Started) > leaseWindow {
				overdue++
			}
		}
	}
	renamed := min(overdue, outside)
	return unleased - renamed, outside - renamed
}

// killed reports whether a run was stopped from outside, and so may have kept its
// lease. Prow records a timeout as a plain failure.
func (j *Job) killed() bool {
	if j.Started.IsZero() {
		return false
	}
	return !j.Result.RanToEnd() || j.Result == Failure && j.Ended.Sub(j.Started) >= cmp.Or(j.Timeout, defaultTimeout)
}

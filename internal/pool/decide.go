package pool

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/config"
)

// Decide says which held jobs to release now, and why each other one waits. The
// answer does not depend on the order of s.Jobs, and s is not changed.
func Decide(s Snapshot, now time.Time) Plan { return newCycle(s, now).decide() }

func (c *cycle) decide() Plan {
	plan := Plan{Holders: slices.Clone(c.holders), Rehold: c.deadlocked}
	if c.Config.Mode == config.Observe && c.Fault == "" {
		plan.Release = c.held
		for _, j := range c.held {
			c.take(j)
		}
	} else {
		c.admit(&plan)
	}
	plan.Contended = c.contended()
	plan.State = StateFree
	if reason := c.closed(); reason != "" {
		plan.State = reasons[reason].state
	}
	return plan
}

// cycle is one decision's working state. Each release changes it, so that the
// next job is judged against the pool as it will be.
type cycle struct {
	Snapshot
	now  time.Time
	past durations

	held       []Job // Oldest first.
	holders    []Job // Earliest first.
	deadlocked []Job
	// clean is Boskos's free projects less the holders that have yet to lease
	// one. It can be negative.
	clean int
	// outside counts the leases that belong to no holder.
	outside int
}

func newCycle(s Snapshot, now time.Time) *cycle {
	c := &cycle{Snapshot: s, now: now, past: measure(s.Jobs), clean: math.MaxInt}
	if c.Capacity < 0 {
		c.Capacity = math.MaxInt
	}
	for i := range s.Jobs {
		if j := &s.Jobs[i]; j.Phase == Held {
			c.held = append(c.held, *j)
		} else if j.Phase.Holds() {
			c.holders = append(c.holders, *j)
		}
	}
	slices.SortFunc(c.held, byAge)
	slices.SortFunc(c.holders, func(a, b Job) int {
		return cmp.Or(c.startOf(a).Compare(c.startOf(b)), first(a.Phase != Starting, b.Phase != Starting), byAge(a, b))
	})
	for _, j := range c.holders {
		if s.Fault == "" && c.stuckBehindHeld(j) {
			c.deadlocked = append(c.deadlocked, j)
		}
	}

	switch {
	case s.Config.BoskosType == "":
		c.Boskos = nil
	case s.Boskos == nil:
		c.Boskos = &Boskos{Problem: BoskosDown}
	case s.Boskos.Problem == "":
		var unleased int
		unleased, c.outside = s.Boskos.leases(s.Jobs, now)
		c.clean = s.Boskos.Free - unleased
	}
	return c
}

// startOf returns when a holder started, or now for one that has yet to.
func (c *cycle) startOf(j Job) time.Time {
	if j.Started.IsZero() {
		return c.now
	}
	return j.Started
}

// stuckBehindHeld reports whether plank keeps a holder waiting for older held
// jobs of its name, which in turn wait for its slot.
func (c *cycle) stuckBehindHeld(j Job) bool {
	if j.Phase != Starting || j.Admitted || j.MaxConcurrency == 0 || c.Config.Mode == config.Observe {
		return false
	}
	older := 0
	for _, h := range c.held {
		if h.Name == j.Name && h.Created.Before(j.Created) {
			older++
		}
	}
	return older >= j.MaxConcurrency
}

// admit walks the line, and fills in the plan's Release, Waiting and Expire.
func (c *cycle) admit(plan *Plan) {
	var line []Job
	var gated []Wait
	for _, j := range inherit(c.held, c.Jobs) {
		switch {
		case !c.now.Before(c.expiry(j)):
			plan.Expire = append(plan.Expire, j)
		case j.Gate != "":
			gated = append(gated, c.wait(j, j.Gate, 0))
		default:
			line = append(line, j)
		}
	}

	closed, periodicWaits := c.closed(), slices.ContainsFunc(c.holders, isWaitingPeriodic)
	for _, j := range c.order(line) {
		reason := c.obstacle(j, closed, periodicWaits)
		if reason == "" {
			plan.Release = append(plan.Release, j)
			c.take(j)
			closed = c.closed()
			continue
		}
		plan.Waiting = append(plan.Waiting, c.wait(j, reason, len(plan.Waiting)+1))
	}
	if closed == "" || !closed.open() {
		c.estimate(plan.Waiting)
	}
	plan.Waiting = append(plan.Waiting, gated...)
}

func isWaitingPeriodic(j Job) bool { return j.Kind == Periodic && j.Phase == Starting && !j.Admitted }

// take gives j a slot and a project.
func (c *cycle) take(j Job) {
	j.Phase, j.Admitted = Starting, true
	c.holders = append(c.holders, j)
	c.clean--
}

func (c *cycle) wait(j Job, reason Reason, place int) Wait {
	return Wait{Job: j, Reason: reason, Place: place, Expires: c.expiry(j), NodeHours: c.nodeHours(j)}
}

// expiry counts from the job's own creation, so that asking again renews a hold.
func (c *cycle) expiry(j Job) time.Time { return j.Created.Add(c.Config.MaxHold.Std()) }

// closed returns why the pool can take no job at all, or "" if it can take one.
func (c *cycle) closed() Reason {
	switch {
	case c.Fault != "":
		return c.Fault
	case c.paused():
		return Paused
	case c.Boskos != nil && c.Boskos.Problem != "" && !c.Config.BoskosFallback:
		return c.Boskos.Problem
	case len(c.holders) >= c.Capacity:
		return Busy
	case c.clean > 0:
		return ""
	case c.Boskos.unclean() == 0:
		return Leased
	case !c.Boskos.DirtySince.IsZero() && c.now.Sub(c.Boskos.DirtySince) >= c.Config.JanitorStuckAfter.Std():
		return JanitorStuck
	default:
		return Dirty
	}
}

// paused ignores an admin's pause in observe mode, which delays no job.
func (c *cycle) paused() bool {
	return c.Config.Mode == config.Paused || c.Pause != nil && c.Config.Mode != config.Observe
}

// obstacle returns why j cannot start now, or "" if it can.
func (c *cycle) obstacle(j Job, closed Reason, periodicWaits bool) Reason {
	if closed != "" && closed.open() {
		return closed
	}
	namesakes := 0
	for i := range c.holders {
		if h := &c.holders[i]; h.Name == j.Name {
			if j.PR != 0 && h.Thread() == j.Thread() {
				return Predecessor
			}
			namesakes++
		}
	}
	switch {
	case closed != "":
		return closed
	case j.MaxConcurrency > 0 && namesakes >= j.MaxConcurrency:
		return Concurrency
	case j.Kind == Periodic:
		return ""
	case periodicWaits:
		return PeriodicFirst
	case c.reserved(j):
		return Reserved
	default:
		return ""
	}
}

// reserved reports whether j could still be running when a periodic needs its
// slot. Half way to its expiry a job is exempt: it may be too long for any gap.
func (c *cycle) reserved(j Job) bool {
	if !c.Config.ReserveForPeriodics || !j.Bumped.IsZero() || c.now.Sub(j.Since()) >= c.Config.MaxHold.Std()/2 {
		return false
	}
	ends := make([]time.Time, len(c.holders))
	for i, h := range c.holders {
		ends[i] = c.endOf(h).Latest
	}
	end := c.now.Add(c.past.of(j).longest)
	for _, p := range c.Upcoming {
		if !p.At.Before(end) {
			break
		}
		ends = slices.DeleteFunc(ends, func(t time.Time) bool { return !t.After(p.At) })
		ends = append(ends, p.At.Add(c.past.of(p.job()).longest))
		if len(ends) >= c.Capacity {
			return true
		}
	}
	return false
}

// contended returns the latest holders, as many as lack a slot or a project.
func (c *cycle) contended() []Job {
	fit := min(len(c.holders), c.Capacity)
	// Only a job that has not started is sure not to have its project already.
	for last, short := len(c.holders), -c.clean; short > 0 && last > 0 && c.holders[last-1].Phase == Starting; short-- {
		last--
		fit = min(fit, last)
	}
	if fit == len(c.holders) {
		return nil
	}
	return c.holders[fit:]
}

package verdict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

const (
	// errorLag is how long a run can take to notice that its machines are gone.
	errorLag = 5 * time.Minute
	// teardownGrace is how long an aborted run goes on deleting things after
	// Prow calls it finished: 1.25 times the usual grace period.
	teardownGrace = 19 * time.Minute
	// longestRun is Prow's default limit on a pod. A run that has no end on
	// record is not believed to go on for longer.
	longestRun = 48 * time.Hour
	// maxOverlaps bounds the runs that a collision names.
	maxOverlaps = 20
)

// collision finds the runs that used d's project when it lost its environment
// or its lease. A run that never got a project is held up by its pool's users.
func collision(d *diagnose.Diagnosis, runs []diagnose.Record) *diagnose.Collision {
	run := d.Run
	c := &diagnose.Collision{Project: run.Project, At: d.CauseAt}
	if d.Lost != nil {
		c.At = d.Lost.At
	}
	var shares func(diagnose.Record) bool
	switch {
	case run.Started.IsZero():
		return nil
	case run.Project != "" && (d.Category == diagnose.EnvironmentLost || d.Category == diagnose.PoolUnavailable):
		shares = func(r diagnose.Record) bool { return r.Project == run.Project }
	case run.BoskosType != "" && d.Category == diagnose.PoolUnavailable:
		c.Pool = run.BoskosType
		shares = func(r diagnose.Record) bool {
			return r.BoskosType == run.BoskosType && (r.Project != "" || r.Category != diagnose.PoolUnavailable)
		}
	default:
		return nil
	}

	// With no time for the failure, any moment of the run may be the one.
	from, to := run.Started, run.Finished
	if to.IsZero() {
		to = from.Add(longestRun)
	}
	if !c.At.Before(from) && !c.At.After(to) {
		to = c.At
		if noticed := c.At.Add(-errorLag); noticed.After(from) {
			from = noticed
		}
	} else {
		c.At = time.Time{}
	}
	for _, r := range runs {
		// A run builds before it leases, so those that hold one project in turn overlap as a rule.
		inTurn := c.At.IsZero() && d.Category == diagnose.EnvironmentLost && isLeased(run) && isLeased(r.Run)
		if shares(r) && !inTurn && !r.Started.After(to) && lastActive(r.Run).After(from) && len(c.Others) < maxOverlaps {
			c.Others = append(c.Others, r.Ref())
		}
	}
	if len(c.Others) == 0 {
		return nil
	}
	return c
}

func isLeased(r diagnose.Run) bool { return r.Leased || r.BoskosType != "" }

// lastActive returns the last moment at which a run may have touched its project.
func lastActive(r diagnose.Run) time.Time {
	switch {
	case r.InProgress():
		return r.Started.Add(longestRun)
	case r.Result == diagnose.Aborted:
		return r.Finished.Add(teardownGrace)
	}
	return r.Finished
}

func collisionGround(d *diagnose.Diagnosis, c *diagnose.Collision) diagnose.Ground {
	other := c.Others[0]
	who := name(other, d.Run) + andOthers(len(c.Others)-1)
	var text string
	switch {
	case c.Project == "":
		text = fmt.Sprintf("%s was in use by %s when this run asked for a lease.", code(c.Pool), who)
	case c.At.IsZero():
		text = fmt.Sprintf("%s used the same project, %s, during this run, and may be the cause.", who, code(c.Project))
	case other.Started.After(d.Run.Started):
		text = fmt.Sprintf("%s started in the same project, %s, %s before the first error, and is the likely cause.",
			name(other, d.Run), code(c.Project), span(c.At.Sub(other.Started)))
	default:
		text = fmt.Sprintf("%s used the same project, %s, at the time, and may be the cause.", who, code(c.Project))
	}
	return diagnose.Ground{Text: text, URL: other.URL}
}

// leak describes the leftovers that were in d's way or, failing that, its own.
func leak(d *diagnose.Diagnosis, runs []diagnose.Record) *diagnose.Leak {
	l := &diagnose.Leak{Project: d.Run.Project}
	switch {
	case isLeased(d.Run):
		l.Janitor = diagnose.JanitorCovers
	case d.Run.Project != "" || d.Run.Type != "":
		// The spec was read or the log names the project, and neither shows a lease.
		l.Janitor = diagnose.JanitorAbsent
	}
	switch {
	case d.Category == diagnose.LeakedResources:
		l.Resources, l.From = d.Leftovers, leaker(d, runs)
	case d.Teardown.Result == diagnose.TeardownError:
		l.Own, l.Resources = true, d.Teardown.Leaked
	default:
		return nil
	}
	return l
}

// leaker finds the earlier run that left d's leftovers: the latest whose
// teardown names one of them, or else the latest whose teardown went wrong.
func leaker(d *diagnose.Diagnosis, runs []diagnose.Record) *diagnose.RunRef {
	var suspect *diagnose.Record
	for _, r := range runs {
		samePlace := r.Project == d.Run.Project && r.Project != "" || r.Job == d.Run.Job && (r.Project == "" || d.Run.Project == "")
		if !samePlace || r.InProgress() || !r.Started.Before(d.Run.Started) {
			continue
		}
		if r.Teardown != diagnose.TeardownError && r.Teardown != diagnose.TeardownUnfinished {
			if r.Job == d.Run.Job && r.Category == diagnose.Passed {
				break // The way was clear for that run, so nothing older is in it.
			}
			continue
		}
		// A run that the same leftovers blocked did not make them.
		blocked := r.Category == diagnose.LeakedResources
		if !blocked && namesAny(r.Leaked, d.Leftovers) {
			return new(r.Ref())
		}
		if suspect == nil || suspect.Category == diagnose.LeakedResources && !blocked {
			suspect = &r
		}
	}
	if suspect == nil {
		return nil
	}
	return new(suspect.Ref())
}

// namesAny reports whether two lists share a resource. Tools put a kind in
// front of a name in different ways, or not at all.
func namesAny(a, b []string) bool {
	bare := func(s string) string { return s[strings.LastIndexAny(s, "/: ")+1:] }
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return bare(x) == bare(y) })
	})
}

func leakGround(d *diagnose.Diagnosis, l *diagnose.Leak) diagnose.Ground {
	if l.From == nil {
		return ground("The leftovers were there before this run. History has no earlier run there whose teardown failed.")
	}
	text := fmt.Sprintf("The likely source is %s of %s, which did not complete its teardown.", name(*l.From, d.Run), day(l.From.Started))
	return diagnose.Ground{Text: text, URL: l.From.URL}
}

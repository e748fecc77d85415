package pool

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// shareWindow is how long a run counts against its author's share.
	shareWindow = 24 * time.Hour
	// handover allows for the clocks of plank and the API server, which stamp the
	// end of a replaced job and the creation of its successor.
	handover = time.Minute
)

// class is the first key of the line's order.
type class int

const (
	classPeriodic class = iota
	classMerge          // Batches and postsubmits.
	classBumped
	classAged
	classShared
)

// order sorts the line. Within a class the oldest job goes first, but for two:
// bumped jobs keep the order of their bumps, and the rest take turns by author.
func (c *cycle) order(line []Job) []Job {
	type entry struct {
		job   *Job
		class class
		turn  int64
	}
	slices.SortFunc(line, byAge)
	shares := c.shares()
	entries := make([]entry, len(line))
	for i := range line {
		j := &line[i]
		author := strings.ToLower(j.Author)
		e := entry{job: j, class: c.classOf(*j)}
		switch e.class {
		case classBumped:
			e.turn = j.Bumped.UnixNano()
		case classShared:
			e.turn = shares[author]
		}
		shares[author]++
		entries[i] = e
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.turn, b.turn))
	})
	ordered := make([]Job, len(line))
	for i, e := range entries {
		ordered[i] = *e.job
	}
	return ordered
}

func (c *cycle) classOf(j Job) class {
	switch {
	case j.Kind == Periodic:
		return classPeriodic
	case j.Kind != Presubmit:
		return classMerge
	case !j.Bumped.IsZero():
		return classBumped
	case c.now.Sub(j.Since()) >= c.Config.Ageing.Std():
		return classAged
	default:
		return classShared
	}
}

// shares counts each author's current and recent runs.
func (c *cycle) shares() map[string]int64 {
	shares := map[string]int64{}
	for i := range c.Jobs {
		j := &c.Jobs[i]
		if j.Phase.Holds() || !j.Started.IsZero() && c.now.Sub(j.Ended) < shareWindow {
			shares[strings.ToLower(j.Author)]++
		}
	}
	return shares
}

// byAge is a total order. Kubernetes stamps whole seconds, so ties are common.
func byAge(a, b Job) int {
	return cmp.Or(a.Since().Compare(b.Since()), cmp.Compare(a.PR, b.PR), cmp.Compare(a.ID, b.ID))
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// request is what a repeated /test repeats.
type request struct {
	job string
	pr  ident.Thread
	sha string
}

func (j *Job) request() request { return request{j.Name, j.Thread(), j.SHA} }

// inherit returns the held jobs, each with the place of the job that it replaced.
// A job that has a successor is left out, as plank is about to abort it.
func inherit(held, all []Job) []Job {
	repeats := make(map[request][]*Job, len(held))
	for i := range held {
		if held[i].Kind == Presubmit {
			repeats[held[i].request()] = nil
		}
	}
	for i := range all {
		j := &all[i]
		if !j.Started.IsZero() || j.Withdrawn || j.Phase != Held && j.Result != Aborted {
			continue
		}
		if others, ok := repeats[j.request()]; ok {
			repeats[j.request()] = append(others, j)
		}
	}

	heirs := make([]Job, 0, len(held))
	for _, j := range held {
		others := repeats[j.request()]
		if slices.ContainsFunc(others, func(o *Job) bool { return o.Phase == Held && o.Created.After(j.Created) }) {
			continue
		}
		slices.SortFunc(others, func(a, b *Job) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
		for _, o := range others {
			if !o.Ended.IsZero() && j.Since().Sub(o.Ended) > handover {
				continue
			}
			if o.Since().Before(j.Since()) {
				j.Queued = o.Since()
			}
			if j.Bumped.IsZero() {
				j.Bumped = o.Bumped
			}
		}
		heirs = append(heirs, j)
	}
	return heirs
}

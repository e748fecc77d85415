package pool

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// samples is how many of a job's latest runs predict its next.
	samples = 20
	// defaultTimeout is Prow's, for a job that states none.
	defaultTimeout = 2 * time.Hour
	// cleaning is how long a janitor is expected to need at most.
	cleaning = 45 * time.Minute
)

// length is how long a run is expected to take.
type length struct{ shortest, typical, longest time.Duration }

// durations holds the lengths of the jobs that have run to their end.
type durations map[string]length

func measure(jobs []Job) durations {
	runs := map[string][]*Job{}
	for i := range jobs {
		if j := &jobs[i]; j.Result.RanToEnd() && !j.Started.IsZero() && !j.Ended.Before(j.Started) {
			// Only the latest are kept, so the cost stays linear in the jobs.
			latest := runs[j.Name]
			if len(latest) < samples || byEnd(j, latest[samples-1]) < 0 {
				at, _ := slices.BinarySearchFunc(latest, j, byEnd)
				runs[j.Name] = slices.Insert(latest[:min(len(latest), samples-1)], at, j)
			}
		}
	}
	d := make(durations, len(runs))
	for name, past := range runs {
		took := make([]time.Duration, len(past))
		for i := range took {
			took[i] = past[i].Ended.Sub(past[i].Started)
		}
		slices.Sort(took)
		// The fewer the runs, the likelier it is that the next falls outside them.
		n := time.Duration(len(took))
		shortest, longest := took[0], took[n-1]
		d[name] = length{shortest - shortest/(n+1), took[n/2], longest + longest/(n+1)}
	}
	return d
}

// byEnd is a total order, latest first.
func byEnd(a, b *Job) int {
	if order := b.Ended.Compare(a.Ended); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}

// limit returns the longest that a job can run.
func (j Job) limit() time.Duration { return cmp.Or(j.Timeout, defaultTimeout) + j.Grace }

// of returns j's length from its past runs, else from its timeout.
func (d durations) of(j Job) length {
	limit := j.limit()
	if l, ok := d[j.Name]; ok {
		return length{min(l.shortest, limit), min(l.typical, limit), min(l.longest, limit)}
	}
	timeout := limit - j.Grace
	return length{timeout / 4, timeout, limit}
}

func (p Scheduled) job() Job { return Job{Name: p.Name, Timeout: p.Timeout} }

func (c *cycle) nodeHours(j Job) int {
	return int(math.Round(float64(cmp.Or(j.Nodes, c.Config.Nodes)) * c.past.of(j).typical.Hours()))
}

// endOf returns when a holder is expected to give up its slot.
func (c *cycle) endOf(j Job) Range {
	if j.Phase == TearingDown {
		return Range{c.now, later(c.now, cmp.Or(j.Ended, c.now).Add(j.Grace))}
	}
	start, l := c.startOf(j), c.past.of(j)
	if start.Add(l.longest).Before(c.now) {
		l.longest = j.limit()
	}
	return Range{later(c.now, start.Add(l.shortest)), later(c.now, start.Add(l.longest))}
}

// estimate fills in each wait's Start. It plays the line through twice: once
// with every run at its shortest, and once at its longest.
func (c *cycle) estimate(line []Wait) {
	if len(line) == 0 {
		return
	}
	var turnaround time.Duration
	slots := c.Capacity
	if b := c.Boskos; b != nil && b.Problem == "" {
		turnaround = cleaning
		slots = min(slots, b.Free+b.Busy+b.unclean()-c.outside)
	}
	if slots = min(slots, len(c.holders)+len(line)); slots <= 0 {
		return
	}
	soon := forecast{length: func(j Job) time.Duration { return c.past.of(j).shortest }}
	late := forecast{length: func(j Job) time.Duration { return c.past.of(j).longest + turnaround }}
	for _, h := range c.holders {
		end := c.endOf(h)
		soon.occupy(h.Name, end.Earliest)
		late.occupy(h.Name, end.Latest.Add(turnaround))
	}
	for i := range slots - len(c.holders) {
		soon.occupy("", c.now)
		if i < c.clean {
			late.occupy("", c.now)
		} else {
			late.occupy("", c.now.Add(turnaround))
		}
	}
	for _, f := range []*forecast{&soon, &late} {
		f.slots = f.slots[len(f.slots)-slots:]
		f.upcoming, f.periodicEnds = c.Upcoming, map[string]time.Time{}
	}
	for i := range line {
		earliest, latest := soon.start(line[i].Job), late.start(line[i].Job)
		line[i].Start = Range{earliest, later(earliest, latest)}
		if line[i].Reason == Reserved {
			// The job may be passed over until it is exempt.
			line[i].Start.Latest = later(line[i].Start.Latest, line[i].Job.Since().Add(c.Config.MaxHold.Std()/2))
		}
	}
}

// forecast follows a pool's slots into the future.
type forecast struct {
	length       func(Job) time.Duration
	slots        []slot // Earliest first.
	upcoming     []Scheduled
	periodicEnds map[string]time.Time
}

// slot is free from a time on, after a run of the named job.
type slot struct {
	job  string
	free time.Time
}

func (f *forecast) occupy(job string, until time.Time) {
	i, _ := slices.BinarySearchFunc(f.slots, until, func(s slot, t time.Time) int { return s.free.Compare(t) })
	f.slots = slices.Insert(f.slots, i, slot{job, until})
}

// run puts j into the i-th slot, and returns when it ends.
func (f *forecast) run(j Job, i int) time.Time {
	end := f.slots[i].free.Add(f.length(j))
	f.slots = slices.Delete(f.slots, i, i+1)
	f.occupy(j.Name, end)
	return end
}

// start returns when j gets a slot, after the periodics that are due by then.
func (f *forecast) start(j Job) time.Time {
	for j.Kind != Periodic && len(f.upcoming) > 0 && !f.upcoming[0].At.After(f.slots[0].free) {
		p := f.upcoming[0]
		f.upcoming = f.upcoming[1:]
		// Prow drops a tick while the periodic's last run is unfinished.
		if !p.At.Before(f.periodicEnds[p.Name]) {
			f.periodicEnds[p.Name] = f.run(p.job(), 0)
		}
	}
	// A job at its max_concurrency follows the namesake whose end makes room.
	chosen, namesakes := 0, 0
	for i, s := range slices.Backward(f.slots) {
		if s.job == j.Name {
			if namesakes++; namesakes == j.MaxConcurrency {
				chosen = i
			}
		}
	}
	at := f.slots[chosen].free
	f.run(j, chosen)
	return at
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

package sim

import (
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/pool"
)

// A strategy is one way to share a pool.
type strategy struct {
	name string
	// queue says that plank limits the jobs in the pool's queue.
	queue bool
	// holds are the kinds of job that are born in the hold queue.
	holds []pool.Kind
}

var (
	noQueue       = strategy{name: "no-queue"}
	plankAlone    = strategy{name: "plank-queue", queue: true}
	botPresubmits = strategy{name: "bot-periodics-unheld", queue: true, holds: []pool.Kind{pool.Presubmit}}
	botAll        = strategy{name: "bot-periodics-held", queue: true, holds: []pool.Kind{pool.Presubmit, pool.Periodic}}
)

// A run is a request in progress.
type run struct {
	request
	project  *project
	gone     time.Time  // When an aborted pod has torn down.
	promised pool.Range // The first expected start that the bot gave.
}

// alive reports whether the run has a pod.
func (r *run) alive() bool { return r.Phase == pool.Running || r.Phase == pool.TearingDown }

type project struct {
	owner *run
	clean time.Time // When the janitor is done with it.
}

// A world is one site under one strategy.
type world struct {
	site     site
	strategy strategy
	tally    *tally

	now      time.Time
	future   []request
	runs     []*run // The ProwJobs that exist, oldest first.
	projects []project
	boskos   *pool.Boskos // The bot's last answer from Boskos.
}

// play adds the outcome of one week to t.
func play(s site, how strategy, requests []request, t *tally) {
	w := world{site: s, strategy: how, tally: t, now: warmUp, future: requests}
	if s.boskos {
		w.projects = make([]project, s.capacity)
	}
	unfinished := func(r *run) bool { return r.Phase != pool.Finished }
	for ; len(w.future) > 0 || slices.ContainsFunc(w.runs, unfinished); w.now = w.now.Add(time.Minute) {
		w.arrive()
		for _, r := range w.runs {
			w.advance(r)
		}
		w.runs = slices.DeleteFunc(w.runs, func(r *run) bool { return !unfinished(r) && w.now.Sub(r.Created) > retention })
		// Plank looks before the bot does, and again after the bot's releases.
		w.plank()
		if len(how.holds) > 0 {
			w.bot()
			w.plank()
		}
	}
}

func (w *world) arrive() {
	for ; len(w.future) > 0 && !w.future[0].Created.After(w.now); w.future = w.future[1:] {
		r := &run{request: w.future[0]}
		// Horologium drops a tick while the periodic's last run is unfinished.
		if r.Kind == pool.Periodic && slices.ContainsFunc(w.runs, func(o *run) bool { return o.Name == r.Name && o.Result == "" }) {
			w.tally.of(r).lost++
			continue
		}
		r.Phase = pool.Starting
		if slices.Contains(w.strategy.holds, r.Kind) {
			r.Phase = pool.Held
		}
		w.runs = append(w.runs, r)
	}
}

// advance does what a run does by itself in one minute.
func (w *world) advance(r *run) {
	age := w.now.Sub(r.Started)
	switch {
	case r.Phase == pool.TearingDown && !w.now.Before(r.gone):
		w.leave(r)
	case r.Result != "":
	case r.pushed.Equal(w.now) && r.Phase == pool.Running:
		r.Phase, r.Result, r.Ended, r.gone = pool.TearingDown, pool.Aborted, w.now, w.now.Add(r.teardown)
	case r.pushed.Equal(w.now):
		w.end(r, pool.Aborted)
	case r.Phase != pool.Running:
	case w.site.boskos && r.project == nil && age >= r.build:
		if i := slices.IndexFunc(w.projects, w.isFree); i >= 0 {
			r.project = &w.projects[i]
			r.project.owner = r
		} else if age >= r.build+leaseWait {
			w.tally.of(r).unleased++
			w.end(r, pool.Failure)
		}
	case age >= r.length && r.fails:
		w.end(r, pool.Failure)
	case age >= r.length:
		w.end(r, pool.Success)
	}
}

func (w *world) end(r *run, result pool.Result) {
	r.Result, r.Ended = result, w.now
	w.leave(r)
}

func (w *world) leave(r *run) {
	r.Phase = pool.Finished
	if r.project != nil {
		*r.project = project{clean: w.now.Add(r.cleanup)}
	}
}

func (w *world) isFree(p project) bool { return p.owner == nil && !p.clean.After(w.now) }

// plank starts each job that its limits allow. It counts the running jobs and
// the older waiting ones, but not an aborted job whose pod is still there.
func (w *world) plank() {
	for _, r := range w.runs {
		if r.Phase != pool.Starting {
			continue
		}
		queued, namesakes := 0, 0
		for _, o := range w.runs {
			older := o.Result == "" && o.Created.Before(r.Created)
			if o.Phase == pool.Running || o.Phase == pool.Starting && older {
				queued++
			}
			if o.Name == r.Name && (o.Phase == pool.Running || older) {
				namesakes++
			}
		}
		// A release leaves max_concurrency to the bot.
		if (!w.strategy.queue || queued < w.site.capacity) && (r.Admitted || r.MaxConcurrency == 0 || namesakes < r.MaxConcurrency) {
			w.start(r)
		}
	}
}

// start judges the pool by the world's own state, not by what the bot believes.
func (w *world) start(r *run) {
	alive, building := 0, 0
	for _, o := range w.runs {
		if o.alive() {
			alive++
		}
		if o.Phase == pool.Running && o.project == nil {
			building++
		}
	}
	r.Phase, r.Started = pool.Running, w.now
	overlap := alive >= w.site.capacity
	w.tally.started(r, overlap, !overlap && w.site.boskos && w.metric().Free <= building)
}

// metric is Boskos's answer about the pool.
func (w *world) metric() pool.Boskos {
	b := pool.Boskos{Owners: map[string]int{}}
	for _, p := range w.projects {
		switch {
		case p.owner != nil:
			b.Busy++
			b.Owners[p.owner.Name]++
		case w.isFree(p):
			b.Free++
		default:
			b.Cleaning++
		}
	}
	return b
}

// bot carries out the real decision, under the default settings.
func (w *world) bot() {
	s := pool.Snapshot{Capacity: w.site.capacity, Config: config.Pool{
		Mode: config.Enforce, JanitorStuckAfter: config.Duration(time.Hour),
		MaxHold: config.Duration(48 * time.Hour), Ageing: config.Duration(12 * time.Hour),
	}}
	if w.site.boskos {
		w.boskos = w.metric().Following(w.boskos, w.now)
		s.Config.BoskosType, s.Boskos = w.site.name, w.boskos
	}
	if !slices.ContainsFunc(w.runs, func(r *run) bool { return r.Phase == pool.Held }) {
		return
	}
	byID := map[string]*run{}
	for _, r := range w.runs {
		s.Jobs, byID[r.ID] = append(s.Jobs, r.Job), r
	}
	for _, r := range w.future {
		if r.Kind == pool.Periodic {
			s.Upcoming = append(s.Upcoming, pool.Scheduled{Name: r.Name, At: r.Created, Timeout: r.Timeout})
		}
	}

	plan := pool.Decide(s, w.now)
	for _, j := range plan.Release {
		byID[j.ID].Phase, byID[j.ID].Admitted = pool.Starting, true
	}
	for _, j := range plan.Expire {
		w.tally.of(byID[j.ID]).lost++
		w.end(byID[j.ID], pool.Aborted)
	}
	for _, wait := range plan.Waiting {
		if r := byID[wait.Job.ID]; r.promised.IsZero() {
			r.promised = wait.Start
		}
	}
}

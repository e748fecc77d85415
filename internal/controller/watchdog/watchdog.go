// Package watchdog follows the logs of the pools' running jobs. When a run's
// environment has stayed lost for the pool's set time, it tells the pull
// request once, and stops the run if the pool asks for that.
package watchdog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// resyncsPerLook spaces out the readings of a log, each of which downloads all
	// that the kubelet has kept of it.
	resyncsPerLook = 4
	// longestOutage is how long before the bot's start a run may have ended, and
	// still have its warning withdrawn.
	longestOutage = 24 * time.Hour
)

// Cluster is the part of *prow.Cluster that reads and stops a running job.
type Cluster interface {
	PodLog(ctx context.Context, j *prow.Job, since time.Time) (io.ReadCloser, error)
	Abort(ctx context.Context, j *prow.Job, description string, mark prow.Abort) error
}

// Ledger is the part of *ledger.Ledger that posts the warning.
type Ledger interface {
	Update(ctx context.Context, t ident.Thread, entries ...ledger.Entry) error
}

// Options configures a Controller.
type Options struct {
	Source    *runs.Source
	Diagnoser *crossrun.Diagnoser
	Ledger    Ledger
	// Cluster is nil for a bot with no cluster access, which reads Deck and stops nothing.
	Cluster Cluster
	// Index, if set, learns which project each running job has leased.
	Index *history.Index
	Log   logr.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// Controller is the watchdog.
type Controller struct {
	Options
	queue   *work.Queue[string]
	started time.Time
	doomed  *prometheus.CounterVec

	mu sync.Mutex
	// running holds each job from the sweep that finds it to the look after its
	// end, by the name of its ProwJob. It is nil before the first sweep.
	running map[string]running
}

type running struct {
	job  *prow.Job
	pool config.Pool
	// over is set once Prow no longer lists the job as running.
	over bool
	*progress
}

// progress is what is known of one run. Only the look at its job uses it.
type progress struct {
	log   tail
	watch *inspect.Watch
	// lostAt is zero while the run is healthy.
	lostAt time.Time
	// warned is set once the present loss has been reported.
	warned bool
	// mayShow is set while the pull request may be showing a warning.
	mayShow bool
	// project is the one that the index has heard of.
	project string
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	c := &Controller{Options: opts, started: opts.Source.Now()}
	c.doomed = promauto.With(opts.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "scalewarden_doomed_runs_total", Help: "Running jobs whose environment stayed lost for their pool's set time.",
	}, []string{"pool"})
	// A look is never worth holding up a shutdown for.
	c.queue = work.New(work.Options[string]{
		Name: "watchdog", Do: c.look, Workers: 2, Drain: time.Second, Log: opts.Log, Metrics: opts.Metrics,
	})
	return c
}

// Run works until ctx ends.
func (c *Controller) Run(ctx context.Context) error {
	var queue sync.WaitGroup
	queue.Go(func() { c.queue.Run(ctx) })
	runs.Every(ctx, resyncsPerLook*c.Source.Resync, c.sweep)
	queue.Wait()
	return nil
}

// sweep enqueues the pools' running jobs, and those that have just ended.
func (c *Controller) sweep(ctx context.Context) {
	operator := c.Source.Config()
	if len(operator.Pools) == 0 {
		return
	}
	jobs, ok := c.Source.ForSweep(ctx, c.Log)
	if !ok {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := map[string]running{}
	for name, r := range c.running {
		r.over = true
		now[name] = r
	}
	for _, j := range jobs {
		r, known := c.running[j.Name]
		over := j.Status.State != prowapi.PendingState
		// An earlier process may have followed the run up to this time.
		until := cmp.Or(j.Ended(), c.started)
		missed := c.running == nil && c.started.Sub(until) < longestOutage
		if !runs.HasRun(j) || over && !known && !missed {
			continue
		}
		pool, ok := j.Member().Pool(operator)
		if !ok {
			continue
		}
		// A pod that is made again starts a new run, under a new build ID.
		if !known || r.job.Status.BuildID != j.Status.BuildID {
			// An earlier process, or an earlier pod, may have left a warning.
			r.progress = &progress{mayShow: known || until.Sub(j.Started()) > pool.Doomed.After.Std()}
		}
		now[j.Name] = running{job: j, pool: pool, over: over, progress: r.progress}
	}
	c.running = now
	for name := range now {
		_ = c.queue.Add(name) // A refusal has been logged, and the next sweep asks again.
	}
}

// conclude withdraws the warning about a run that has ended, which no result
// may come to replace, and forgets the run.
func (c *Controller) conclude(ctx context.Context, r running) error {
	// After the bot's own abort, the warning is what tells why.
	if r.mayShow && c.hasReaders(r.job) && !runs.Doomed(r.job) {
		if err := c.withdraw(ctx, r); err != nil && !github.Permanent(err) {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.running, r.job.Name)
	return nil
}

// hasReaders reports whether a job reports to a pull request that the bot serves.
func (c *Controller) hasReaders(j *prow.Job) bool {
	_, served := c.Source.Config().Served(j.Repo())
	return served && !j.Thread().IsZero() && j.Spec.Report
}

func (c *Controller) look(ctx context.Context, name string) error {
	c.mu.Lock()
	r, ok := c.running[name]
	c.mu.Unlock()
	if !ok {
		return nil
	}
	if r.over {
		return c.conclude(ctx, r)
	}
	req, settings, err := c.Source.Request(ctx, c.Source.Facts(r.job))
	if err != nil {
		return err
	}
	if r.watch == nil {
		if r.watch, err = inspect.NewWatch(r.job.Started(), req.Inspect); err != nil {
			return err
		}
	}
	err = r.log.read(func() (io.ReadCloser, error) { return c.openLog(ctx, r.job) }, func(news io.Reader) error { return r.watch.Feed(ctx, news) })
	if err != nil {
		// A pod has no log until its container starts, so this is common. Nothing
		// is concluded from a log that is out of date.
		c.Log.V(1).Info("Could not read a running job's log", "prowjob", name, "reason", err.Error())
		return nil
	}
	health := r.watch.Health()
	req.Known.Project = cmp.Or(health.Project, req.Known.Project)
	c.noteProject(ctx, r, req.Known)

	tells := c.hasReaders(r.job) && settings.Diagnose.Comment != config.Never
	if !health.Lost {
		r.lostAt, r.warned = time.Time{}, false
		if r.mayShow && tells {
			return c.withdraw(ctx, r)
		}
		return nil
	}
	now := c.Source.Now()
	if health.Since.After(r.job.Started()) && health.Since.Before(now) {
		r.lostAt = health.Since
	} else if r.lostAt.IsZero() {
		r.lostAt = now
	}
	if now.Sub(r.lostAt) < r.pool.Doomed.After.Std() {
		return nil
	}

	stops := r.pool.Doomed.Abort && c.Cluster != nil
	if !r.warned {
		if tells {
			if err := c.warn(ctx, r, req, health, stops); err != nil && !github.Permanent(err) {
				return err
			}
		}
		r.warned = true
		c.doomed.WithLabelValues(r.pool.Name).Inc()
		c.Log.Info("A running job has lost its environment", "job", r.job.Spec.Job, "prowjob", name, "pool", r.pool.Name, "since", r.lostAt)
	}
	if !stops {
		return nil
	}
	err = c.Cluster.Abort(ctx, r.job, "Aborted by scalewarden: the environment was lost.", prow.Abort{Cause: prow.Doomed})
	switch {
	case errors.Is(err, prow.ErrChanged):
		return nil // The next sweep sees whether it still runs.
	case errors.Is(err, prow.ErrRefused):
		return work.Permanent(err)
	}
	return err
}

// openLog opens a job's log in its cluster or, failing that, on Deck.
func (c *Controller) openLog(ctx context.Context, j *prow.Job) (io.ReadCloser, error) {
	var podErr error
	if c.Cluster != nil {
		log, err := c.Cluster.PodLog(ctx, j, time.Time{})
		if err == nil {
			return log, nil
		}
		podErr = err
	}
	log, err := prow.Deck(c.Source.Config().Deck.URL).Log(ctx, j)
	if err != nil {
		return nil, errors.Join(podErr, err)
	}
	return log, nil
}

// noteProject tells the index of a project that only the log names, so that a
// run which collides with this one can name it before it has ended.
func (c *Controller) noteProject(ctx context.Context, r running, run diagnose.Run) {
	if c.Index == nil || run.Project == r.project {
		return
	}
	if err := c.Index.Record(ctx, &diagnose.Diagnosis{Run: run}); err != nil {
		c.Log.Error(err, "Could not record a running job's project", "job", run.Job)
		return
	}
	r.project = run.Project
}

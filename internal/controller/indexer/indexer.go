// Package indexer keeps the history index up to date. It records each finished
// run of the watched jobs, fetches their earlier runs from the bucket, and
// drops what has passed its retention.
//
// A job is watched if it uses a pool, has a tracking issue, or is a presubmit
// that its repository wants diagnosed.
package indexer

import (
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// backfillRuns is how many of a job's latest runs a backfill reads.
	backfillRuns = 100
	// backfillLife is how long a backfill lasts before the job's next run
	// starts another, which picks up whatever was missed.
	backfillLife = 6 * time.Hour
	// attempts bounds the tries at one run. A later backfill tries again.
	attempts = 8
)

// Options configures a Controller.
type Options struct {
	Source *runs.Source
	Index  *history.Index
	// Diagnoser must record in Index.
	Diagnoser *crossrun.Diagnoser
	Log       logr.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// Controller is the indexer. It is safe for concurrent use.
type Controller struct {
	Options
	finished  *work.Queue[finished]
	backfills *work.Queue[jobFolder]
	size      prometheus.Gauge
	rebuilds  prometheus.Counter

	// seen holds the ProwJobs that a sweep has dealt with. Only sweeps use it.
	seen map[sighting]bool

	mu         sync.Mutex
	backfilled map[jobFolder]time.Time
}

// A sighting is a ProwJob as Prow's config showed or hid it, which can change.
type sighting struct {
	name   string
	hidden bool
}

// finished is a run to record: a ProwJob, or a link from a commit status.
type finished struct {
	job *prow.Job

	repo ident.Repo
	link string
	at   time.Time
}

// jobFolder is a job to backfill.
type jobFolder struct {
	folder string
	repo   ident.Repo
	hidden bool
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	metrics := promauto.With(opts.Metrics)
	c := &Controller{
		Options: opts, backfilled: map[jobFolder]time.Time{},
		size: metrics.NewGauge(prometheus.GaugeOpts{Name: "scalewarden_history_runs", Help: "Runs in the history index."}),
		rebuilds: metrics.NewCounter(prometheus.CounterOpts{
			Name: "scalewarden_history_rebuilds_total", Help: "Times that the history index was found damaged or gone, and started over.",
		}),
	}
	// Reading history is never worth holding up a shutdown for.
	const drain = time.Second
	c.finished = work.New(work.Options[finished]{
		Name: "index", Do: c.record, Timeout: 15 * time.Minute, Attempts: attempts, Drain: drain, Log: opts.Log, Metrics: opts.Metrics,
	})
	c.backfills = work.New(work.Options[jobFolder]{
		Name: "backfill", Do: c.backfill, Timeout: time.Hour, Attempts: attempts, Drain: drain, Log: opts.Log, Metrics: opts.Metrics,
	})
	return c
}

// Run works until ctx ends.
func (c *Controller) Run(ctx context.Context) error {
	var queues sync.WaitGroup
	queues.Go(func() { c.finished.Run(ctx) })
	queues.Go(func() { c.backfills.Run(ctx) })
	runs.Every(ctx, c.Source.Resync, c.sweep)
	queues.Wait()
	return nil
}

// Finished tells of a presubmit's run that has ended, by the link in its commit
// status. It never blocks.
func (c *Controller) Finished(repo ident.Repo, link string) error {
	if _, ok := runs.OfStatus(c.Source.Config(), repo, link); !ok {
		return nil
	}
	// A failure is about to be diagnosed, which records it. The delay saves
	// reading it twice, and the rounded time folds repeated deliveries.
	return c.finished.AddAfter(finished{repo: repo, link: link, at: c.Source.Now().Truncate(time.Minute)}, c.Source.Resync)
}

// sweep enqueues the jobs that have ended since the last one, and tends the index.
func (c *Controller) sweep(ctx context.Context) {
	c.tend(ctx)
	jobs, ok := c.Source.ForSweep(ctx, c.Log)
	if !ok {
		return
	}
	seen := make(map[sighting]bool, len(c.seen))
	for _, j := range jobs {
		if !j.Complete() || !runs.HasRun(j) {
			continue
		}
		// A job that has only just failed is left to its diagnosis, as in Finished.
		fresh := j.Status.State != prowapi.SuccessState && c.Source.Now().Sub(j.Ended()).Abs() < c.Source.Resync
		s := sighting{j.Name, c.Source.Settings().Hidden(j)}
		seen[s] = c.seen[s] || !fresh && (!c.mayWatch(j) || c.finished.Add(finished{job: j}) == nil)
	}
	c.seen = seen
}

// tend applies the retention, and starts afresh if the index has.
func (c *Controller) tend(ctx context.Context) {
	_, err := c.Index.Prune(ctx, c.Source.Config().History.Retention.Std())
	if err == nil {
		var n int
		n, err = c.Index.Len(ctx)
		c.size.Set(float64(n))
	}
	if err != nil && ctx.Err() == nil {
		c.Log.Error(err, "Could not tend the history index")
	}
	select {
	case <-c.Index.Emptied():
		c.rebuilds.Inc()
		c.seen = nil
		c.mu.Lock()
		defer c.mu.Unlock()
		for job := range c.backfilled {
			if c.backfills.Add(job) != nil {
				delete(c.backfilled, job)
			}
		}
	default:
	}
}

// mayWatch reports whether a job is watched, as far as the operator's file tells.
func (c *Controller) mayWatch(j *prow.Job) bool {
	_, served := c.Source.Config().Served(j.Repo())
	return c.guarded(j) || j.Spec.Type == prowapi.PresubmitJob && served
}

// guarded reports whether a job is watched whatever its repository says.
func (c *Controller) guarded(j *prow.Job) bool {
	if j == nil {
		return false
	}
	operator := c.Source.Config()
	_, pooled := j.Member().Pool(operator)
	_, tracked := operator.Tracking(j.Spec.Job)
	return pooled || tracked && j.Spec.Type == prowapi.PeriodicJob
}

func (c *Controller) record(ctx context.Context, f finished) error {
	var known diagnose.Run
	if f.job != nil {
		known = c.Source.Facts(f.job)
	} else {
		layout, _ := artifacts.LayoutOf(f.link)
		known = diagnose.Run{Job: layout.Job, BuildID: layout.BuildID, Repo: f.repo, URL: f.link, Finished: f.at}
	}
	req, settings, err := c.Source.Request(ctx, known)
	if err != nil || !c.guarded(f.job) && !settings.Diagnose.Selects(known.Job) {
		return err
	}
	if f.job == nil {
		req.Known = diagnose.Run{} // A status is good only for finding the run.
	}
	r, err := c.Index.Lookup(ctx, known.Job, known.BuildID)
	if err != nil {
		return err
	}
	if r == nil || r.InProgress() || known.Hidden && !r.Hidden {
		run, err := c.Source.Open(ctx, known)
		if err != nil {
			return err
		}
		d, err := c.Diagnoser.Record(ctx, run, req)
		if err != nil {
			return runs.ForQueue(err)
		}
		r = &diagnose.Record{Run: d.Run, Category: d.Category}
	}
	if !r.Repo.Is(known.Repo) {
		return nil
	}
	// A Prow has thousands of jobs, and the past of one that never fails is of no use.
	if layout, ok := artifacts.LayoutOf(known.URL); ok && (c.guarded(f.job) || r.Category != diagnose.Passed && r.Result != diagnose.Aborted) {
		c.askBackfill(jobFolder{folder: layout.JobFolder().String(), repo: known.Repo, hidden: r.Hidden})
	}
	return nil
}

func (c *Controller) askBackfill(job jobFolder) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.Source.Now()
	if last, ok := c.backfilled[job]; (!ok || now.Sub(last) >= backfillLife) && c.backfills.Add(job) == nil {
		c.backfilled[job] = now
	}
}

func (c *Controller) backfill(ctx context.Context, job jobFolder) error {
	req, _, err := c.Source.Request(ctx, diagnose.Run{Repo: job.repo})
	if err != nil {
		return err
	}
	opener := c.Source.Opener()
	refs, err := opener.Runs(ctx, job.folder)
	if err != nil {
		return runs.ForQueue(err)
	}
	_, err = c.Diagnoser.Backfill(ctx, crossrun.Backfill{
		Opener: opener, Runs: refs, Limit: backfillRuns, Inspect: req.Inspect, Hidden: job.hidden,
		Since: c.Source.Now().Add(-c.Source.Config().History.Retention.Std()),
		Report: func(target string, _ *diagnose.Diagnosis, err error) {
			if err != nil {
				c.Log.V(1).Info("Passing over a run that cannot be indexed", "run", target, "reason", err.Error())
			}
		},
	})
	return err
}

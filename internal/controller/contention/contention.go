// Package contention warns a pull request that the job it has asked for may
// collide with other use of its pool. It stands in for admission in a bot with
// no access to ProwJobs, which sees pools only through Deck and Boskos, and
// answers /pool from the same sources.
package contention

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/presubmit"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

// attempts outlasts an outage of about an hour.
const attempts = 20

// GitHub is the part of *github.Client that the controller reads.
type GitHub interface {
	presubmit.GitHub
	PullRequest(ctx context.Context, t ident.Thread) (github.PullRequest, error)
	IsPublic(ctx context.Context, repo ident.Repo) (bool, error)
}

// Options configures a Controller.
type Options struct {
	Config func() *config.Operator
	// Jobs lists the jobs that Deck shows.
	Jobs    func(ctx context.Context) ([]*prow.Job, error)
	GitHub  GitHub
	Ledger  *ledger.Ledger
	Now     func() time.Time
	Log     logr.Logger
	Metrics prometheus.Registerer
}

// Controller posts the warnings. It is safe for concurrent use.
type Controller struct {
	opts     Options
	queue    *work.Queue[command.Test]
	commands *work.Queue[command.Pool]
	endings  *work.Queue[ending]
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	c := &Controller{opts: opts}
	c.queue = work.New(work.Options[command.Test]{
		Name: "contention", Do: c.warn, Workers: 2, Limit: 1000, Attempts: attempts, Permanent: github.Permanent,
		Owner: func(t command.Test) string { return t.User }, OwnerLimit: 50,
		Log: opts.Log, Metrics: opts.Metrics,
	})
	c.commands = work.New(work.Options[command.Pool]{
		Name: "pool-commands", Do: c.answer, Limit: 1000, Attempts: attempts, Permanent: github.Permanent,
		Owner: func(cmd command.Pool) string { return cmd.User }, OwnerLimit: 50,
		Log: opts.Log, Metrics: opts.Metrics,
	})
	c.endings = work.New(work.Options[ending]{
		Name: "contention-endings", Do: c.withdraw, Attempts: attempts, Permanent: github.Permanent,
		Log: opts.Log, Metrics: opts.Metrics,
	})
	return c
}

// Test takes any text that Prow's trigger plugin would read. It never blocks.
func (c *Controller) Test(t command.Test) error {
	if len(c.opts.Config().Pools) == 0 || !presubmit.MayAsk(t.Body, nil) {
		return nil
	}
	return c.queue.Add(t)
}

// Command takes a /pool command. It never blocks.
func (c *Controller) Command(cmd command.Pool) error { return c.commands.Add(cmd) }

// Run works until ctx ends, and then finishes what is ready.
func (c *Controller) Run(ctx context.Context) error {
	var queues sync.WaitGroup
	queues.Go(func() { c.queue.Run(ctx) })
	queues.Go(func() { c.commands.Run(ctx) })
	queues.Go(func() { c.endings.Run(ctx) })
	queues.Wait()
	return nil
}

func (c *Controller) warn(ctx context.Context, t command.Test) error {
	cfg := c.opts.Config()
	jobs, err := c.opts.Jobs(ctx)
	if err != nil {
		c.opts.Log.Error(err, "Judging the pools without Deck's job list")
	}
	known := poolJobs(cfg, jobs, t.Thread.Repo, namedIn(t.Body)...)
	if !presubmit.MayAskFor(t.Body, known.jobs) {
		return nil
	}
	pr, err := c.opts.GitHub.PullRequest(ctx, t.Thread)
	if err != nil {
		return err
	}
	requested, err := presubmit.Requested(ctx, c.opts.GitHub, pr, t.Body, known.jobs)
	if err != nil || len(requested) == 0 {
		return err
	}
	if trusted, err := presubmit.Trusted(ctx, c.opts.GitHub, pr, t.User, false); err != nil || !trusted {
		return err
	}
	var entries []ledger.Entry
	for _, job := range requested {
		view, err := c.view(ctx, cfg, known.pools[job.Name], before(t, job.Name, jobs), t.Thread.Repo)
		if err != nil {
			return err
		}
		entry := ledger.Entry{
			Topic: ledger.Contention, Job: job.Name, Run: fmt.Sprint(t.CommentID), Requested: t.At, SHA: pr.HeadSHA,
			Closed: view.State == pool.StateFree, Digest: "once",
		}
		if !entry.Closed {
			if entry.Body, err = render("warning", warning{job.Name, view}); err != nil {
				return work.Permanent(err)
			}
		}
		entries = append(entries, entry)
	}
	return c.opts.Ledger.Update(ctx, t.Thread, entries...)
}

// before returns jobs without the run that the request itself has started.
func before(t command.Test, name string, jobs []*prow.Job) []*prow.Job {
	// The clocks of GitHub and of Prow may differ a little.
	since := t.At.Add(-5 * time.Second)
	return slices.DeleteFunc(slices.Clone(jobs), func(j *prow.Job) bool {
		return j.Spec.Job == name && j.Thread() == t.Thread && j.Status.StartTime.After(since)
	})
}

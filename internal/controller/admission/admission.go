// Package admission releases held jobs when their pool can take them, and tells
// people why they wait.
//
// One reconciler per pool gathers the facts, asks package pool for a plan, and
// releases. All else has workers of its own, so that none of it can delay a
// release: checks of pull requests, status lines, comments and commands. What is
// kept in memory only saves calls. The ProwJobs are the queue.
package admission

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/boskos"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

// GitHub is what admission reads from GitHub.
type GitHub interface {
	PullRequest(ctx context.Context, t ident.Thread) (github.PullRequest, error)
	Comments(ctx context.Context, t ident.Thread) ([]github.Comment, error)
	Statuses(ctx context.Context, repo ident.Repo, sha string) ([]github.Status, error)
	IsTeamMember(ctx context.Context, org, team, user string) (bool, error)
	IsPublic(ctx context.Context, repo ident.Repo) (bool, error)
}

// Ledger writes the comments.
type Ledger interface {
	Update(ctx context.Context, t ident.Thread, entries ...ledger.Entry) error
	Replied(ctx context.Context, to ledger.Trigger) (bool, error)
	Reply(ctx context.Context, to ledger.Trigger, body string) error
}

// Options configures a Controller. Those up to Ledger are required.
type Options struct {
	// Config and Settings return the current configuration, and must be cheap.
	Config   func() *config.Operator
	Settings func() *prow.Settings
	// Cluster is run by the caller.
	Cluster *prow.Cluster
	GitHub  GitHub
	Ledger  Ledger

	// Resync is how often each pool is looked at without an event. The default
	// is 30 seconds.
	Resync time.Duration
	// CrierLag is how long crier may take to see its own record of a report. It
	// blocks a worker for 10 seconds if a new status line removes the record sooner.
	CrierLag time.Duration
	// Boskos defaults to [boskos.Read].
	Boskos func(ctx context.Context, baseURL, resourceType string) (pool.Boskos, error)
	// Now defaults to time.Now.
	Now     func() time.Time
	Log     logr.Logger
	Metrics prometheus.Registerer
}

// Controller admits jobs. Its methods are safe for concurrent use.
type Controller struct {
	opts    Options
	born    time.Time
	metrics metrics
	// reports is the budget for writes that crier turns into GitHub statuses.
	reports *rate.Limiter
	// reloaded asks Run for a resync ahead of time.
	reloaded chan struct{}

	pools    *work.Queue[string]
	chores   *work.Queue[string]
	checks   *work.Queue[checkKey]
	notices  *work.Queue[ident.Thread]
	commands *work.Queue[command.Pool]
	lookups  *work.Queue[ident.Repo]

	mu       sync.Mutex
	states   map[string]*poolState
	boards   map[string]*board
	checked  map[string]check     // By ProwJob.
	told     map[string]string    // The digest of each ProwJob's last notice.
	reported map[string]time.Time // When crier last recorded a report of each waiting ProwJob.
	deleted  map[string]*prow.Job // ProwJobs that are gone, and whose notices are not.
	overdue  map[string]bool      // ProwJobs whose hold expired, and whose abort was refused.
	public   map[ident.Repo]visibility
	stranded map[string]stranding // By ProwJob.
	sequence int64                // Orders the checks.
}

// New returns a controller that collects work at once, and does it in Run.
func New(opts Options) *Controller {
	opts.Resync = cmp.Or(opts.Resync, 30*time.Second)
	if opts.Boskos == nil {
		opts.Boskos = boskos.Read
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	c := &Controller{
		opts: opts, born: opts.Now(), reports: rate.NewLimiter(rate.Every(reportInterval), reportBurst), reloaded: make(chan struct{}, 1),
		states: map[string]*poolState{}, boards: map[string]*board{}, checked: map[string]check{},
		told: map[string]string{}, reported: map[string]time.Time{}, public: map[ident.Repo]visibility{},
		deleted: map[string]*prow.Job{}, overdue: map[string]bool{},
	}
	c.metrics = newMetrics(c)
	// There are more workers than anyone has pools, so no pool waits for another.
	c.pools = newQueue(c, work.Options[string]{Name: "admission", Do: c.reconcile, Workers: 64})
	c.chores = newQueue(c, work.Options[string]{Name: "admission-chores", Do: c.doChores, Workers: 2})
	c.checks = newQueue(c, work.Options[checkKey]{Name: "admission-checks", Do: c.recheck, Workers: 8, Owner: checkKey.owner})
	c.notices = newQueue(c, work.Options[ident.Thread]{
		Name: "admission-notices", Do: c.tell, Workers: 4,
		Owner: func(t ident.Thread) string { return t.Repo.Org },
	})
	c.commands = newQueue(c, work.Options[command.Pool]{
		Name: "admission-commands", Do: c.obey, Workers: 2, OwnerLimit: commandsPerUser,
		Owner: func(cmd command.Pool) string { return cmd.User },
	})
	c.lookups = newQueue(c, work.Options[ident.Repo]{Name: "admission-lookups", Do: c.lookUp})
	opts.Cluster.Subscribe(c.jobChanged)
	return c
}

func newQueue[K comparable](c *Controller, opts work.Options[K]) *work.Queue[K] {
	do := opts.Do
	opts.Do = func(ctx context.Context, key K) error {
		err := do(ctx, key)
		if github.Permanent(err) {
			return work.Permanent(err)
		}
		return err
	}
	opts.Log, opts.Metrics = c.opts.Log, c.opts.Metrics
	return work.New(opts)
}

// enqueue adds work that the controller found for itself. A full queue counts
// the refusal, and a later resync finds the work again.
func enqueue[K comparable](q *work.Queue[K], key K) { _ = q.Add(key) }

// Run waits for the cluster's cache, works until ctx ends, and then drains.
func (c *Controller) Run(ctx context.Context) error {
	if c.opts.Cluster.WaitForSync(ctx) != nil {
		return nil // It was stopped before it began.
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	for _, q := range c.queues() {
		workers.Go(func() { q.Run(ctx) })
	}
	ticker := time.NewTicker(c.opts.Resync)
	defer ticker.Stop()
	for {
		c.resync()
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		case <-c.reloaded:
		}
	}
}

type queue interface {
	Run(context.Context)
	Flush(context.Context)
}

func (c *Controller) queues() []queue {
	return []queue{c.checks, c.commands, c.pools, c.chores, c.lookups, c.notices}
}

// resync finds the work for which no event comes, or whose event was lost.
func (c *Controller) resync() {
	for name := range c.opts.Config().Pools {
		enqueue(c.pools, name)
	}
	for _, b := range c.allBoards() {
		// The reconciler forgets a pool that has left the config.
		enqueue(c.pools, b.snapshot.Config.Name)
		c.recheckOldest(b)
	}
	c.findStranded()
}

// ConfigChanged has every pool looked at again. It never blocks.
func (c *Controller) ConfigChanged() {
	select {
	case c.reloaded <- struct{}{}:
	default:
	}
}

// Command takes a /pool command. Its error means that the queue is full.
func (c *Controller) Command(cmd command.Pool) error { return c.commands.Add(cmd) }

// PullRequestChanged is called when a pull request was closed, pushed to or
// labelled. It costs nothing for one that has no guarded job.
func (c *Controller) PullRequestChanged(pr ident.Thread) error {
	var errs []error
	for _, j := range c.opts.Cluster.JobsOf(pr) {
		if _, held := c.heldIn(j); held || released(j) {
			errs = append(errs, c.checks.Add(keyOf(j)))
		}
	}
	return errors.Join(errs...)
}

// CommitChanged is called when a commit gets a status. It costs nothing unless
// a held job of that commit is in a pool that waits for checks.
func (c *Controller) CommitChanged(repo ident.Repo, sha string) error {
	var errs []error
	for _, b := range c.allBoards() {
		if !b.snapshot.Config.WaitForChecks {
			continue
		}
		for _, w := range b.plan.Waiting {
			if w.Job.SHA == sha && w.Job.Repo.Is(repo) {
				errs = append(errs, c.checks.Add(checkKey{job: w.Job.ID, org: w.Job.Repo.Org}))
			}
		}
	}
	return errors.Join(errs...)
}

// jobChanged turns a change of a ProwJob into work.
func (c *Controller) jobChanged(before, after *prow.Job) {
	moved := before == nil || after == nil ||
		before.Status.State != after.Status.State || before.Spec.JobQueueName != after.Spec.JobQueueName
	// A status line and crier's note of it change no decision.
	matters := moved || before.Complete() != after.Complete() || (before.Marks.Bump == nil) != (after.Marks.Bump == nil)

	c.noteReport(before, after)
	inPool := false
	for name, p := range c.opts.Config().Pools {
		if before != nil && before.Member().Uses(p) || after != nil && after.Member().Uses(p) {
			inPool = true
			if matters {
				enqueue(c.pools, name)
			} else {
				enqueue(c.chores, name)
			}
		}
	}
	if after == nil {
		if inPool && before.Active() && c.mayHaveTold(before) {
			c.withdraw(before)
		}
		c.forget(before.Name)
		return
	}
	if !inPool || !moved || after.Thread().IsZero() {
		return
	}
	// Each step of a released job is a write that may have cancelled an abort by
	// trigger: the release, and plank's start, which can even undo an abort. A
	// restart comes here too, so a crash right after a release loses no check.
	p, held := c.heldIn(after)
	if released(after) || held && hasGates(p) {
		enqueue(c.checks, keyOf(after))
	}
	if !held && c.mayHaveTold(after) {
		enqueue(c.notices, after.Thread())
	}
}

func (c *Controller) forget(job string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.checked, job)
	delete(c.told, job)
	delete(c.overdue, job)
}

// heldIn returns the pool in whose hold queue a job waits.
func (c *Controller) heldIn(j *prow.Job) (config.Pool, bool) {
	if j == nil || !j.Waiting() {
		return config.Pool{}, false
	}
	return c.holdQueueOf(j)
}

func (c *Controller) holdQueueOf(j *prow.Job) (config.Pool, bool) {
	for _, p := range c.opts.Config().Pools {
		if p.HoldQueue != "" && p.HoldQueue == j.Spec.JobQueueName {
			return p, true
		}
	}
	return config.Pool{}, false
}

// released reports whether the bot has let a job out that has yet to end.
func released(j *prow.Job) bool { return j.Marks.Release != nil && j.Active() }

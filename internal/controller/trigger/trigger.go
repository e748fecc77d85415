// Package trigger answers /test by creating the held ProwJob, for repositories
// that do not run Prow's trigger plugin.
package trigger

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	prowconfig "sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/pjutil"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/presubmit"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// maxAge is how long a request counts. Its ProwJob is what shows that it has been
	// obeyed, so it must lapse before sinker removes that.
	maxAge = 12 * time.Hour
	// lateAfter is the age from which a request may no longer mean what it did.
	lateAfter = time.Minute
	// skew is how far from a comment's time its effects may be dated: the update of
	// its pull request, and the creation of its job.
	skew = 5 * time.Second
)

const (
	untrusted = "No job was started: an organization member must ask for it, or give this pull request the `ok-to-test` label."
	outdated  = "No job was started: scalewarden saw the request late, and the pull request has been updated since. Ask again if you still want the job."
)

// GitHub is the part of *github.Client that the controller reads.
type GitHub interface {
	presubmit.GitHub
	PullRequest(ctx context.Context, t ident.Thread) (github.PullRequest, error)
	BranchSHA(ctx context.Context, repo ident.Repo, branch string) (string, error)
	BotLogin(ctx context.Context) (string, error)
	RecentComments(ctx context.Context, repo ident.Repo, since time.Time) ([]github.RepoComment, error)
}

// Options configures a Controller.
type Options struct {
	Config func() *config.Operator
	Prow   func() *prowconfig.Config
	GitHub GitHub
	Ledger *ledger.Ledger
	// Cluster is run by the caller.
	Cluster *prow.Cluster
	// Resync sets the pace of the search for requests whose webhook was lost.
	Resync  time.Duration
	Now     func() time.Time
	Log     logr.Logger
	Metrics prometheus.Registerer
}

// Controller creates ProwJobs. It is safe for concurrent use.
type Controller struct {
	opts   Options
	queue  *work.Queue[command.Test]
	sweeps *work.Queue[ident.Repo]
	// swept is when each repository's comments were last read. Only the one worker
	// of sweeps uses it.
	swept map[ident.Repo]time.Time
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	c := &Controller{opts: opts, swept: map[ident.Repo]time.Time{}}
	c.queue = work.New(work.Options[command.Test]{
		Name: "trigger", Do: c.obey, Workers: 2, Limit: 1000, Attempts: 20, Permanent: github.Permanent,
		Owner: func(t command.Test) string { return t.User }, OwnerLimit: 50,
		Log: opts.Log, Metrics: opts.Metrics,
	})
	c.sweeps = work.New(work.Options[ident.Repo]{
		Name: "trigger-sweeps", Do: c.sweep, Permanent: github.Permanent, Log: opts.Log, Metrics: opts.Metrics,
	})
	return c
}

// Test takes any text that Prow's trigger plugin would read. It never blocks.
func (c *Controller) Test(t command.Test) error {
	if !presubmit.MayAskFor(t.Body, c.guarded(t.Thread.Repo)) {
		return nil
	}
	return c.queue.Add(t)
}

// Run waits for the cluster's cache, works until ctx ends, and then finishes what
// is ready.
func (c *Controller) Run(ctx context.Context) error {
	if c.opts.Cluster.WaitForSync(ctx) != nil {
		return nil // It was stopped before it began.
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { c.queue.Run(ctx) })
	workers.Go(func() { c.sweeps.Run(ctx) })
	for tick := time.Tick(resyncsPerSweep * c.opts.Resync); ; {
		c.catchUp()
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

// guarded returns the jobs that the bot may create in a repository: those that
// are born in a hold queue.
func (c *Controller) guarded(repo ident.Repo) []prowconfig.Presubmit {
	cfg := c.opts.Config()
	if settings, _ := cfg.Served(repo); !settings.CreateJobs {
		return nil
	}
	pools := cfg.SortedPools()
	return slices.DeleteFunc(c.opts.Prow().GetPresubmitsStatic(repo.String()), func(job prowconfig.Presubmit) bool {
		return job.JobQueueName == "" ||
			!slices.ContainsFunc(pools, func(p config.Pool) bool { return p.HoldQueue == job.JobQueueName })
	})
}

func (c *Controller) obey(ctx context.Context, t command.Test) error {
	age := c.opts.Now().Sub(t.At)
	if age > maxAge {
		c.opts.Log.Info("Ignoring an old request", "pr", t.Thread, "made", t.At)
		return nil
	}
	late, candidates := age >= lateAfter, c.guarded(t.Thread.Repo)
	if late {
		candidates = c.withoutOvertaken(t, candidates)
	}
	if !presubmit.MayAskFor(t.Body, candidates) {
		return nil
	}
	pr, err := c.opts.GitHub.PullRequest(ctx, t.Thread)
	if err != nil {
		return err
	}
	jobs, err := presubmit.Requested(ctx, c.opts.GitHub, pr, t.Body, candidates)
	if err != nil || len(jobs) == 0 {
		return err
	}
	settings, _ := c.opts.Config().Served(t.Thread.Repo)
	trusted, err := presubmit.Trusted(ctx, c.opts.GitHub, pr, t.User, settings.OnlyOrgMembers)
	if err != nil {
		return err
	}
	asked := ledger.Trigger{Thread: t.Thread, Comment: t.CommentID, User: t.User, Command: "test"}
	switch {
	case !trusted:
		return c.opts.Ledger.Reply(ctx, asked, untrusted)
	case late && pr.Updated.Sub(t.At) > skew:
		// GitHub does not say when a commit was pushed, so the head may be one that
		// whoever asked has never seen.
		return c.opts.Ledger.Reply(ctx, asked, outdated)
	}
	if refused, err := c.opts.Ledger.Replied(ctx, asked); err != nil || refused {
		return err
	}
	return c.create(ctx, t, pr, jobs)
}

// withoutOvertaken drops the jobs that have been asked for or have ended since a
// request. An old /retest would otherwise repeat a failure that came after it.
func (c *Controller) withoutOvertaken(t command.Test, jobs []prowconfig.Presubmit) []prowconfig.Presubmit {
	runs := c.opts.Cluster.JobsOf(t.Thread)
	return slices.DeleteFunc(jobs, func(job prowconfig.Presubmit) bool {
		return slices.ContainsFunc(runs, func(j *prow.Job) bool {
			return j.Spec.Job == job.Name && (j.CreationTimestamp.After(t.At.Add(-skew)) || j.Ended().After(t.At))
		})
	})
}

func (c *Controller) create(ctx context.Context, t command.Test, pr github.PullRequest, jobs []prowconfig.Presubmit) error {
	baseSHA, err := c.opts.GitHub.BranchSHA(ctx, t.Thread.Repo, pr.BaseRef)
	if err != nil {
		return err
	}
	// Names come from the request, so that it makes its jobs once, however often
	// it is delivered or retried.
	request := uuid.NewSHA1(uuid.NameSpaceURL, fmt.Appendf(nil, "%s %s %d", t.Thread, t.Source, t.CommentID))
	for _, job := range jobs {
		pj := pjutil.NewPresubmit(presubmit.ForProw(pr), baseSHA, job, request.String(), nil,
			pjutil.RequireScheduling(c.opts.Prow().Scheduler.Enabled))
		pj.Name = uuid.NewSHA1(request, []byte(job.Name)).String()
		if err := c.opts.Cluster.Create(ctx, &pj); err != nil {
			return fmt.Errorf("creating %s for %s: %w", job.Name, t.Thread, err)
		}
	}
	return nil
}

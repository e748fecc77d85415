// Package results explains finished runs on their pull requests, and answers
// /diagnose.
//
// It hears of a run through its ProwJob, through a commit status, or through
// both, any number of times and in any order. The pull request's comment
// records which runs have been reported, so each is diagnosed once.
package results

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	defaultResync = 30 * time.Second
	// readTimeout bounds the work on one pull request or command.
	readTimeout = 20 * time.Minute
	// commandsPerUser is how many of one user's commands may wait at a time.
	commandsPerUser = 20
	// commandAttempts outlasts an outage of about an hour.
	commandAttempts = 20
)

// GitHub is the part of *github.Client that the controller reads.
type GitHub interface {
	BotLogin(ctx context.Context) (string, error)
	PullRequest(ctx context.Context, t ident.Thread) (github.PullRequest, error)
	OpenPullRequestsAt(ctx context.Context, repo ident.Repo, sha string) ([]github.PullRequest, error)
	Statuses(ctx context.Context, repo ident.Repo, sha string) ([]github.Status, error)
	Issue(ctx context.Context, t ident.Thread) (github.Issue, error)
	Comments(ctx context.Context, t ident.Thread) ([]github.Comment, error)

	Installations(ctx context.Context) ([]string, error)
	Repos(ctx context.Context, account string) ([]ident.Repo, error)
	RecentPullRequests(ctx context.Context, repo ident.Repo, since time.Time) ([]github.PullRequest, error)
	RecentComments(ctx context.Context, repo ident.Repo, since time.Time) ([]github.RepoComment, error)
}

// Diagnoser explains a run, and knows who may see it. *crossrun.Diagnoser is one.
type Diagnoser interface {
	Diagnose(ctx context.Context, run *artifacts.Run, req crossrun.Request) (*diagnose.Diagnosis, error)
	CompareWithIssue(ctx context.Context, d *diagnose.Diagnosis, opener crossrun.Opener, texts []string, req crossrun.Request) error
	MayShowOwn(ctx context.Context, repo ident.Repo, hidden bool) (bool, error)
	MayShowCode(ctx context.Context, audience ident.Repo, cloned []ident.Repo) (bool, error)
}

// Options configures a Controller.
type Options struct {
	Config func() *config.Operator
	// Settings returns what holds in a repository: see repoconfig.Store.For.
	Settings  func(ctx context.Context, repo ident.Repo) (config.Repo, error)
	GitHub    GitHub
	Ledger    *ledger.Ledger
	Diagnoser Diagnoser
	// Opener returns an opener that reaches only the configured buckets.
	Opener func() *artifacts.Opener
	// Remark, if set, returns a sentence to follow the advice to run a job
	// again, such as "The pool is free now.", or "".
	Remark func(ctx context.Context, run diagnose.Run) string
	// Pool, if set, takes the /pool commands that are found while catching up.
	Pool func(command.Pool) error

	// Prow, if set, returns the settings that hide further jobs from the public.
	Prow func() *prow.Settings
	// SeesProwJobs promises that JobChanged hears of every ProwJob, those that
	// exist at the start included. Otherwise, statuses are polled to catch up.
	SeesProwJobs bool
	// Resync sets the pace of all waiting and polling. The default is 30 seconds.
	Resync time.Duration

	Log logr.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
	// Now defaults to time.Now.
	Now func() time.Time
}

// Controller posts diagnoses. It is safe for concurrent use, and none of the
// methods that tell it of an event blocks or makes a call.
type Controller struct {
	opts    Options
	backlog *backlog
	// Each kind of work has its own workers, so that a huge log or a flood of
	// commands delays only its own kind.
	prs      *work.Queue[ident.Thread]
	commits  *work.Queue[commitStatus]
	commands *work.Queue[command.Diagnose]
	restores *work.Queue[deletion]
	sweeps   *work.Queue[ident.Repo]
	swept    *sweepLog

	diagnoses *prometheus.CounterVec
	duration  prometheus.Histogram
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	opts.Resync = cmp.Or(opts.Resync, defaultResync)
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Prow == nil {
		opts.Prow = func() *prow.Settings { return &prow.Settings{} }
	}
	if opts.Pool == nil {
		opts.Pool = func(command.Pool) error { return nil }
	}
	auto := promauto.With(opts.Metrics)
	c := &Controller{
		opts: opts, backlog: newBacklog(), swept: newSweepLog(),
		diagnoses: auto.NewCounterVec(prometheus.CounterOpts{
			Name: "scalewarden_diagnoses_total",
			Help: "Runs that were diagnosed for a pull request or a command, by category.",
		}, []string{"category"}),
		duration: auto.NewHistogram(prometheus.HistogramOpts{
			Name:    "scalewarden_diagnosis_duration_seconds",
			Help:    "Time to read and explain one run.",
			Buckets: prometheus.ExponentialBuckets(0.1, 3, 9),
		}),
	}
	c.prs = newQueue(opts, work.Options[ident.Thread]{
		Name: "results", Do: c.reconcile, Workers: 4,
		Owner: func(t ident.Thread) string { return t.Repo.String() },
	})
	c.commands = newQueue(opts, work.Options[command.Diagnose]{
		Name: "diagnose-commands", Do: c.answer, Workers: 2, OwnerLimit: commandsPerUser, Attempts: commandAttempts,
		Owner: func(cmd command.Diagnose) string { return cmd.User },
	})
	c.commits = newQueue(opts, work.Options[commitStatus]{Name: "commit-lookups", Do: c.findPullRequests})
	// Each key holds a whole comment, so few of them may wait.
	c.restores = newQueue(opts, work.Options[deletion]{Name: "comment-restores", Do: c.restore, Limit: 2 * rememberedFailures})
	c.sweeps = newQueue(opts, work.Options[ident.Repo]{Name: "catch-up", Do: c.sweep})
	return c
}

// newQueue completes a queue's options. It retries all but GitHub's refusals.
func newQueue[K comparable](opts Options, q work.Options[K]) *work.Queue[K] {
	q.Permanent, q.Timeout, q.Log, q.Metrics = github.Permanent, readTimeout, opts.Log, opts.Metrics
	return work.New(q)
}

// Run works until ctx ends, and then finishes what is ready.
func (c *Controller) Run(ctx context.Context) error {
	var all sync.WaitGroup
	for _, run := range []func(context.Context){c.prs.Run, c.commits.Run, c.commands.Run, c.restores.Run, c.sweeps.Run, c.catchUp} {
		all.Go(func() { run(ctx) })
	}
	all.Wait()
	return nil
}

// Diagnose takes a /diagnose command.
func (c *Controller) Diagnose(cmd command.Diagnose) error {
	if _, served := c.opts.Config().Served(cmd.Thread.Repo); !served {
		return nil
	}
	return c.commands.Add(cmd)
}

// DeletedComment is what an issue_comment event says of a deletion.
type DeletedComment struct {
	Thread ident.Thread
	Author string
	Body   string
	// By is the event's sender.
	By string
}

// CommentDeleted restores the bot's comment if someone else has deleted it.
func (c *Controller) CommentDeleted(d DeletedComment) error {
	if _, served := c.opts.Config().Served(d.Thread.Repo); !served || !ledger.IsLedger(d.Body) || github.SameUser(d.Author, d.By) {
		return nil
	}
	return c.restores.Add(deletion{thread: d.Thread, author: d.Author, body: d.Body})
}

// A deletion with no body is only suspected.
type deletion struct {
	thread       ident.Thread
	author, body string
}

// String keeps the comment out of logs.
func (d deletion) String() string { return d.thread.String() }

func (c *Controller) restore(ctx context.Context, d deletion) error {
	bot, err := c.opts.GitHub.BotLogin(ctx)
	// Anyone can write a marker, and the bot must not repeat their text as its own.
	if err != nil || (d.body != "" && !github.SameUser(d.author, bot)) {
		return err
	}
	return c.opts.Ledger.Restore(ctx, d.thread, d.body)
}

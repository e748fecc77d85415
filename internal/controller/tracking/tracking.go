// Package tracking keeps one issue for each configured periodic job while it
// fails: a new cause gets a comment, a repeat an edit, and a recovery closes it.
//
// All that it knows of an issue is in the issue, and it reads before it writes,
// so it may stop at any step and start again.
package tracking

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/report"
	"github.com/scalewarden/scalewarden/internal/work"
)

// catchUp is how many missed runs are added to an open issue. Earlier ones are old news.
const catchUp = 5

// GitHub is the part of *github.Client that keeps the issues.
type GitHub interface {
	BotLogin(ctx context.Context) (string, error)
	IsPublic(ctx context.Context, repo ident.Repo) (bool, error)
	IssuesBy(ctx context.Context, repo ident.Repo, author string) ([]github.Issue, error)
	CreateIssue(ctx context.Context, repo ident.Repo, title, body string, labels []string) (github.Issue, error)
	EditIssue(ctx context.Context, t ident.Thread, body string) error
	CloseIssue(ctx context.Context, t ident.Thread) error
	Comments(ctx context.Context, t ident.Thread) ([]github.Comment, error)
	CreateComment(ctx context.Context, t ident.Thread, body string) (github.Comment, error)
}

// Options configures a Controller.
type Options struct {
	Source    *runs.Source
	Diagnoser *crossrun.Diagnoser
	GitHub    GitHub
	Log       logr.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// Controller keeps the tracking issues.
type Controller struct {
	Options
	queue *work.Queue[string]

	mu sync.Mutex
	// ended holds each tracked job's runs, oldest first, as of the last sweep.
	ended map[string][]*prow.Job
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	c := &Controller{Options: opts}
	c.queue = work.New(work.Options[string]{Name: "tracking", Do: c.reconcile, Timeout: 30 * time.Minute, Log: opts.Log, Metrics: opts.Metrics})
	return c
}

// Run works until ctx ends.
func (c *Controller) Run(ctx context.Context) error {
	var queue sync.WaitGroup
	queue.Go(func() { c.queue.Run(ctx) })
	runs.Every(ctx, c.Source.Resync, c.sweep)
	queue.Wait()
	return nil
}

// sweep enqueues each tracked job that has a new result.
func (c *Controller) sweep(ctx context.Context) {
	operator := c.Source.Config()
	if len(operator.Periodics) == 0 {
		return
	}
	jobs, ok := c.Source.ForSweep(ctx, c.Log)
	if !ok {
		return
	}
	ended := map[string][]*prow.Job{}
	for _, j := range jobs {
		if j.Spec.Type != prowapi.PeriodicJob || !j.Complete() || !runs.HasRun(j) || runs.CalledOff(j) {
			continue
		}
		if _, tracked := operator.Tracking(j.Spec.Job); tracked && !c.Source.Settings().Hidden(j) {
			ended[j.Spec.Job] = append(ended[j.Spec.Job], j)
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	for job, list := range ended {
		slices.SortFunc(list, func(a, b *prow.Job) int { return buildOf(a).Compare(buildOf(b)) })
		if latest(list).Compare(latest(c.ended[job])) > 0 && c.queue.Add(job) != nil {
			delete(ended, job) // The next sweep then takes it for new again.
		}
	}
	c.ended = ended
}

func buildOf(j *prow.Job) ident.BuildID { return ident.BuildID(j.Status.BuildID) }

func latest(list []*prow.Job) ident.BuildID {
	if len(list) == 0 {
		return ""
	}
	return buildOf(list[len(list)-1])
}

func (c *Controller) reconcile(ctx context.Context, job string) error {
	c.mu.Lock()
	ended := c.ended[job]
	c.mu.Unlock()
	periodic, tracked := c.Source.Config().Tracking(job)
	if !tracked || len(ended) == 0 {
		return nil
	}
	err := c.track(ctx, periodic, ended)
	if github.Permanent(err) {
		return work.Permanent(err)
	}
	return err
}

// track brings a job's issue up to date with its runs.
func (c *Controller) track(ctx context.Context, periodic config.Periodic, ended []*prow.Job) error {
	open, told, err := c.find(ctx, periodic.IssueRepo, ended[0].Spec.Job)
	if err != nil {
		return err
	}
	news := slices.DeleteFunc(slices.Clone(ended), func(j *prow.Job) bool { return buildOf(j).Compare(told) <= 0 })
	news = news[max(0, len(news)-catchUp):]
	for i, j := range news {
		last := i == len(news)-1
		// With no issue, only the job's present state is worth opening one for.
		if open == nil && !last {
			continue
		}
		if visible, err := c.mayShow(ctx, j, periodic.IssueRepo); err != nil {
			return err
		} else if !visible {
			c.Log.Info("Not reporting a run that clones private code in a public repository", "job", j.Spec.Job, "build", j.Status.BuildID)
			continue
		}
		d, opts, err := c.diagnose(ctx, c.Source.Facts(j), periodic.IssueRepo)
		if err != nil {
			return err
		}
		switch {
		case isHealthy(d) && open != nil && last:
			err = c.close(ctx, open, d, opts)
		case isHealthy(d):
		case open == nil:
			err = c.create(ctx, periodic, d, opts)
		default:
			err = c.update(ctx, open, d, opts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mayShow reports whether a run's log may be quoted in the issues of repo. The
// operator may pick a private repository for a job of private code.
func (c *Controller) mayShow(ctx context.Context, j *prow.Job, repo ident.Repo) (bool, error) {
	var cloned []ident.Repo
	for _, refs := range j.Spec.ExtraRefs {
		cloned = append(cloned, ident.Repo{Org: refs.Org, Name: refs.Repo})
	}
	if visible, err := c.Diagnoser.MayShowCode(ctx, repo, cloned); visible || err != nil {
		return visible, err
	}
	public, err := c.GitHub.IsPublic(ctx, repo)
	return !public && err == nil, err
}

// isHealthy reports whether a run passed and cleaned up. A leak in a green run
// costs money until someone hears of it.
func isHealthy(d *diagnose.Diagnosis) bool {
	return !d.Failed() && d.Teardown.Result != diagnose.TeardownError
}

func (c *Controller) diagnose(ctx context.Context, known diagnose.Run, audience ident.Repo) (*diagnose.Diagnosis, report.Options, error) {
	req, _, err := c.Source.Request(ctx, known)
	if err != nil {
		return nil, report.Options{}, err
	}
	req.Audience = audience
	run, err := c.Source.Open(ctx, known)
	if err != nil {
		return nil, report.Options{}, err
	}
	opts := report.Options{Links: run.Links, Redactor: req.Inspect.Redactor, MaxBytes: maxDiagnosis}
	d, err := c.Diagnoser.Diagnose(ctx, run, req)
	if errors.Is(err, fs.ErrNotExist) {
		d, err = withoutFiles(known), nil
	}
	if err != nil {
		return nil, opts, runs.ForQueue(err)
	}
	// The issue follows Prow's runs, whatever a run's own files claim to be.
	d.Run.Job, d.Run.BuildID, d.NewIssueURL = known.Job, known.BuildID, ""
	return d, opts, nil
}

// withoutFiles stands in for the diagnosis of a run that uploaded nothing.
func withoutFiles(run diagnose.Run) *diagnose.Diagnosis {
	d := &diagnose.Diagnosis{Run: run, Category: diagnose.Unknown, Summary: "The run uploaded no files.", Fingerprint: "no-files"}
	if run.Result == diagnose.Success {
		d.Category = diagnose.Passed
	}
	return d
}

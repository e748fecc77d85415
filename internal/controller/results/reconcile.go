package results

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// logWait is how long a failed run's log may take to arrive.
	logWait = 10 * time.Minute
	// pollsPerResync sets how often a bucket is asked for late files.
	pollsPerResync = 5
)

// A finishedRun is an outcome whose files have arrived, or never will.
type finishedRun struct {
	outcome
	stored records
}

// reconcile reports what waits on one pull request. Waiting for a run's files
// costs no call to GitHub, and the runs that are ready share their calls.
func (c *Controller) reconcile(ctx context.Context, pr ident.Thread) error {
	waiting := c.backlog.of(pr)
	if len(waiting) == 0 {
		return nil
	}
	settings, err := c.opts.Settings(ctx, pr.Repo)
	if err != nil {
		return err
	}
	// One run's trouble must not hold up the others.
	var troubles []error
	var ready []finishedRun
	for _, o := range waiting {
		if settings.Diagnose.Comment != config.Auto || !settings.Diagnose.Selects(o.job) {
			c.backlog.settle(o)
			continue
		}
		run, ok, err := c.collect(ctx, o)
		if ok {
			ready = append(ready, run)
		}
		troubles = append(troubles, c.keepOrGiveUp(err, o))
	}
	if len(ready) > 0 {
		troubles = append(troubles, c.reportAll(ctx, pr, settings, ready))
	}
	if err := errors.Join(troubles...); err != nil || len(c.backlog.of(pr)) == 0 {
		return err
	}
	return work.Later(c.opts.Resync / pollsPerResync)
}

// keepOrGiveUp returns err if another try may help. If none can, it logs err
// and settles the outcomes.
func (c *Controller) keepOrGiveUp(err error, outcomes ...outcome) error {
	if err == nil || (!github.Permanent(err) && !artifacts.IsPermanent(err) && c.opts.Now().Sub(outcomes[0].heard) < catchUpWindow) {
		return err
	}
	for _, o := range outcomes {
		c.opts.Log.Error(err, "Cannot report a run", "pr", o.pr.String(), "job", o.job, "build", o.build)
	}
	c.backlog.settle(outcomes...)
	return nil
}

// collect reads a run's records, and reports whether the time has come to diagnose it.
func (c *Controller) collect(ctx context.Context, o outcome) (finishedRun, bool, error) {
	waited := c.opts.Now().Sub(o.heard)
	if c.opts.SeesProwJobs && !o.fromJob && waited < c.opts.Resync {
		return finishedRun{}, false, nil // Its ProwJob is about to tell more.
	}
	var r records
	run, err := c.opts.Opener().Open(ctx, o.link)
	if err == nil {
		r, err = c.readRecords(ctx, run)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return finishedRun{}, false, fmt.Errorf("read %s run %s: %w", o.job, o.build, err)
	}
	// An evicted pod also writes "aborted", but its status is an error.
	if !o.fromJob && o.result == diagnose.Failure && r.aborted() && o.description != runs.RunningTimeout {
		c.backlog.settle(o)
		return finishedRun{}, false, nil
	}
	return finishedRun{o, r}, waited >= c.patience(o, r), nil
}

// patience returns how long the files that are still missing are worth waiting for.
func (c *Controller) patience(o outcome, r records) time.Duration {
	uploaded := r.finished != nil && r.hasLog()
	switch o.result {
	case diagnose.Failure, diagnose.Aborted:
		if !uploaded {
			return o.grace + logWait
		}
	case diagnose.Success:
		if !uploaded {
			return c.opts.Resync
		}
	default:
		// The pod may never have run. Only crier's last records say what became of it.
		if r.job == nil || r.job.Completed.IsZero() || !r.files.Has(prowrecord.PodInfoFile) {
			return 2 * c.opts.Resync
		}
	}
	if !o.fromJob && r.job == nil {
		return c.opts.Resync // Only prowjob.json says whether the job is hidden.
	}
	return 0
}

func (c *Controller) reportAll(ctx context.Context, t ident.Thread, settings config.Repo, ready []finishedRun) error {
	var outcomes []outcome
	for _, run := range ready {
		outcomes = append(outcomes, run.outcome)
	}
	pr, err := c.opts.GitHub.PullRequest(ctx, t)
	if err != nil {
		return c.keepOrGiveUp(err, outcomes...)
	}
	if !pr.Open {
		c.backlog.settle(outcomes...)
		return nil
	}
	reported, err := c.opts.Ledger.Reported(ctx, t)
	if err != nil {
		return c.keepOrGiveUp(err, outcomes...)
	}

	var troubles []error
	for _, run := range ready {
		var err error
		// Of code that has been replaced since, a failure is no longer news, and a
		// pass says nothing about the code that replaced it.
		last := reported[run.job]
		current := run.sha == pr.HeadSHA || (run.result == diagnose.Success && last.SHA != pr.HeadSHA)
		if current && run.build.Compare(ident.BuildID(last.Run)) > 0 {
			err = c.report(ctx, settings, run)
		}
		if err == nil {
			c.backlog.settle(run.outcome)
		}
		if err == nil && run.result != diagnose.Success {
			c.swept.noteFailure(t, run.finished)
		}
		troubles = append(troubles, c.keepOrGiveUp(err, run.outcome))
	}
	return errors.Join(troubles...)
}

// report puts one run's result into its pull request's comment.
func (c *Controller) report(ctx context.Context, settings config.Repo, run finishedRun) error {
	hidden := run.hidden || run.stored.hidden
	visible, err := c.opts.Diagnoser.MayShowOwn(ctx, run.pr.Repo, hidden)
	if err != nil {
		return err
	}
	// A status can link to any run, whoever it belongs to.
	if own := run.fromJob || run.stored.empty() || run.stored.belongsTo(run.pr.Repo); !own || !visible {
		c.opts.Log.Info("Not reporting a run that is hidden or another repository's", "pr", run.pr.String(), "job", run.job, "build", run.build)
		return nil
	}

	d := withoutFiles(run.outcome)
	if !run.stored.empty() {
		req := crossrun.RequestFor(c.opts.Config(), settings, run.pr.Repo, c.opts.Prow().HiddenRepos)
		req.Open, req.Known = true, run.known()
		req.Known.Hidden = hidden
		if d, err = c.diagnose(ctx, run.stored.run, req); err != nil {
			return err
		}
	}

	entry := ledger.Entry{
		Topic: ledger.Result, Job: run.job, Run: string(run.build), SHA: run.sha,
		Requested: cmp.Or(run.requested, run.stored.requested(), run.finished),
	}
	if run.result == diagnose.Success && d.Teardown.Result != diagnose.TeardownError {
		entry.Closed, entry.Body = true, say("passed", runName{run.job, run.build, run.stored.links().URL()})
	} else {
		entry.Alert, entry.Body = true, c.render(ctx, d, run.stored.links())
	}
	return c.opts.Ledger.Update(ctx, run.pr, entry)
}

// withoutFiles says what Prow alone knows of a run that has left nothing.
func withoutFiles(o outcome) *diagnose.Diagnosis {
	d := &diagnose.Diagnosis{
		Category:   diagnose.Unknown,
		Confidence: diagnose.Low,
		Summary:    say("noFiles", o.description),
		Advice:     say("noFilesAdvice", nil),
		Run:        o.known(),
	}
	if o.result == diagnose.Errored {
		d.Category = diagnose.CIPod
	}
	return d
}

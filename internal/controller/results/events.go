package results

import (
	"context"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// overridden is in the description of a status that /override has turned green.
// Its link is still that of a run which failed, or has not ended.
const overridden = "Overridden by"

// An outcome is what an event says of a finished run on a pull request.
type outcome struct {
	pr          ident.Thread
	job         string
	build       ident.BuildID
	sha         string
	link        string
	result      diagnose.Result
	description string
	finished    time.Time
	// heard is when this process first heard of the run.
	heard time.Time

	// fromJob is set when the source is the ProwJob, which alone tells the
	// fields below. A status may have been written by anyone with write access.
	fromJob             bool
	requested           time.Time
	hidden              bool
	author, base, rerun string
	// grace is how long the pod may go on, and put off its upload, after an abort.
	grace time.Duration
}

// known returns what stands in for records that are late or stale.
func (o outcome) known() diagnose.Run {
	return diagnose.Run{
		Job: o.job, BuildID: o.build, Type: "presubmit", Result: o.result, RerunCommand: o.rerun,
		Repo: o.pr.Repo, PR: o.pr.Number, Author: o.author, HeadSHA: o.sha, BaseBranch: o.base,
	}
}

// JobChanged takes any ProwJob that was added or changed.
func (c *Controller) JobChanged(j *prow.Job) error {
	// A job gets its build ID with its pod, so one without never started.
	if j.Thread().IsZero() || !j.Spec.Report || j.Status.BuildID == "" || !j.Complete() || runs.CalledOff(j) {
		return nil
	}
	if _, served := c.opts.Config().Served(j.Repo()); !served || c.opts.Now().Sub(j.Ended()) > catchUpWindow {
		return nil
	}
	o := outcome{
		pr: j.Thread(), job: j.Spec.Job, build: ident.BuildID(j.Status.BuildID), sha: j.Pull().SHA, link: j.Status.URL,
		result: diagnose.Result(j.Status.State), description: j.Status.Description, finished: j.Ended(),
		fromJob: true, requested: j.CreationTimestamp.Time, hidden: c.opts.Prow().Hidden(j),
		author: j.Pull().Author, base: j.Spec.Refs.BaseRef, rerun: j.Spec.RerunCommand,
	}
	if o.result == diagnose.Aborted {
		o.grace = j.Grace()
	}
	return c.enqueue(o)
}

// StatusChanged takes any commit status.
func (c *Controller) StatusChanged(repo ident.Repo, sha string, status github.Status) error {
	layout, ok := runs.OfStatus(c.opts.Config(), repo, status.URL)
	switch {
	case !ok || status.State == github.Pending || saysAborted(status) || strings.Contains(status.Description, overridden):
		return nil
	case layout.Alias:
		return c.commits.Add(commitStatus{repo, sha, status})
	}
	return c.enqueue(outcomeOf(ident.Thread{Repo: repo, Number: layout.PR}, sha, status, layout))
}

// saysAborted tells an abort by its words, since crier reports it as a failure.
func saysAborted(status github.Status) bool {
	return strings.Contains(strings.ToLower(status.Description), "aborted")
}

func outcomeOf(pr ident.Thread, sha string, status github.Status, layout artifacts.Layout) outcome {
	// Crier pads its description with em quads, and then adds the base SHA.
	description, _, _ := strings.Cut(status.Description, " BaseSHA:")
	return outcome{
		pr: pr, job: layout.Job, build: layout.BuildID, sha: sha, link: status.URL,
		result: diagnose.Result(status.State), description: strings.TrimSpace(description), finished: status.Updated,
	}
}

// A commitStatus is a status whose link does not name its pull request.
type commitStatus struct {
	repo   ident.Repo
	sha    string
	status github.Status
}

func (c *Controller) findPullRequests(ctx context.Context, s commitStatus) error {
	layout, ok := runs.OfStatus(c.opts.Config(), s.repo, s.status.URL)
	if !ok {
		return nil
	}
	prs, err := c.opts.GitHub.OpenPullRequestsAt(ctx, s.repo, s.sha)
	if err != nil {
		return err
	}
	for _, pr := range prs {
		if err := c.enqueue(outcomeOf(pr.Thread, s.sha, s.status, layout)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Controller) enqueue(o outcome) error {
	o.heard = c.opts.Now()
	return c.backlog.add(o, c.prs.Add)
}

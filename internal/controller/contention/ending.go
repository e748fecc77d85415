package contention

import (
	"context"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// An ending is a commit status that is no longer pending.
type ending struct {
	repo   ident.Repo
	sha    string
	status github.Status
}

// StatusChanged takes any commit status of a served repository. It never blocks.
func (c *Controller) StatusChanged(repo ident.Repo, sha string, status github.Status) error {
	if len(c.opts.Config().Pools) == 0 || status.State == github.Pending {
		return nil
	}
	return c.endings.Add(ending{repo, sha, status})
}

// withdraw removes the warnings that came before the end of a pool job's run. A
// result does so too, but there is none for a run that is aborted or not diagnosed.
func (c *Controller) withdraw(ctx context.Context, e ending) error {
	jobs, err := c.opts.Jobs(ctx)
	if err != nil {
		c.opts.Log.Error(err, "Judging a status without Deck's job list")
	}
	pr, job := e.run(jobs)
	if _, pooled := poolJobs(c.opts.Config(), jobs, e.repo, job).pools[job]; !pooled || pr.IsZero() {
		return nil
	}
	return c.opts.Ledger.Update(ctx, pr, ledger.Entry{Topic: ledger.Contention, Job: job, Requested: e.status.Updated, Closed: true})
}

// run returns the pull request and the job that have ended, or zero values.
func (e ending) run(jobs []*prow.Job) (pr ident.Thread, job string) {
	if link, err := artifacts.ParseLink(e.status.URL); err == nil {
		if layout, _ := link.Location.Layout(); layout.PR != 0 && layout.MayBelongTo(e.repo) {
			return ident.Thread{Repo: e.repo, Number: layout.PR}, layout.Job
		}
	}
	// A job that never started has no link.
	for _, j := range jobs {
		if j.Repo().Is(e.repo) && j.Pull().SHA == e.sha && j.Spec.Context == e.status.Context {
			return j.Thread(), j.Spec.Job
		}
	}
	return ident.Thread{}, ""
}

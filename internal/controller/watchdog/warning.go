package watchdog

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"text/template"
	"time"

	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/ledger"
)

//go:embed warning.md.tmpl
var warningText string

var warningTemplate = template.Must(template.New("warning").Funcs(inert.Funcs()).Funcs(template.FuncMap{"span": span}).Parse(warningText))

// warning is what the template shows. Its strings are not escaped.
type warning struct {
	*diagnose.Diagnosis
	Pool string
	// The times from the run's start to the loss, from there to now, and from now to its timeout.
	Into, Lost, Left time.Duration
	Stopping         bool
}

func (r running) entry() ledger.Entry {
	return ledger.Entry{
		Topic: ledger.Doomed, Job: r.job.Spec.Job, Run: r.job.Name,
		Requested: r.job.CreationTimestamp.UTC(), SHA: r.job.Pull().SHA,
	}
}

func (c *Controller) warn(ctx context.Context, r running, req crossrun.Request, health inspect.Health, stopping bool) error {
	if visible, err := c.Diagnoser.MayShowOwn(ctx, req.Known.Repo, req.Known.Hidden); !visible {
		return err
	}
	d := &diagnose.Diagnosis{
		Category: diagnose.EnvironmentLost, Summary: health.Summary, Evidence: []diagnose.Evidence{health.Evidence},
		CauseAt: r.lostAt, FollowOns: health.Errors, Run: req.Known,
	}
	if err := c.Diagnoser.Relate(ctx, d, req); err != nil {
		return err
	}
	now := c.Source.Now()
	view := warning{Diagnosis: d, Pool: r.pool.Name, Into: r.lostAt.Sub(d.Run.Started), Lost: now.Sub(r.lostAt), Stopping: stopping}
	if timeout := r.job.Timeout(); timeout > 0 {
		view.Left = max(0, d.Run.Started.Add(timeout).Sub(now))
	}
	var body strings.Builder
	if err := template.Must(warningTemplate.Clone()).Funcs(req.Inspect.Redactor.Funcs()).Execute(&body, view); err != nil {
		return fmt.Errorf("render the warning for %s: %w", r.job.Name, err)
	}
	// The digest keeps a restart from editing the figures of a warning that stands.
	entry := r.entry()
	entry.Alert, entry.Digest, entry.Body = true, fmt.Sprint(d.Run.BuildID, stopping), body.String()
	r.mayShow = true
	return c.Ledger.Update(ctx, r.job.Thread(), entry)
}

// withdraw takes back the warning about a run that has recovered or ended.
func (c *Controller) withdraw(ctx context.Context, r running) error {
	entry := r.entry()
	entry.Closed, entry.FollowUp = true, true
	if err := c.Ledger.Update(ctx, r.job.Thread(), entry); err != nil {
		return err
	}
	r.mayShow = false
	return nil
}

func span(d time.Duration) string {
	minutes := int(d.Round(time.Minute).Minutes())
	if minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
}

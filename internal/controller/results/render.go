package results

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/report"
)

// maxResultBytes lets three long diagnoses share a comment in full.
const maxResultBytes = 20_000

//go:embed messages.md.tmpl
var messageText string

var messages = template.Must(template.New("messages").Funcs(inert.Funcs()).Parse(messageText))

type runName struct {
	Job   string
	Build ident.BuildID
	URL   string
}

// say renders a message. The templates are embedded and tested, so an error is a bug.
func say(name string, data any) string {
	var out strings.Builder
	if err := messages.ExecuteTemplate(&out, name, data); err != nil {
		panic(fmt.Sprintf("results: render %s: %v", name, err))
	}
	return out.String()
}

func (c *Controller) diagnose(ctx context.Context, run *artifacts.Run, req crossrun.Request) (*diagnose.Diagnosis, error) {
	start := c.opts.Now()
	d, err := c.opts.Diagnoser.Diagnose(ctx, run, req)
	if err != nil {
		return nil, fmt.Errorf("diagnose %s: %w", run.Location(), err)
	}
	c.duration.Observe(c.opts.Now().Sub(start).Seconds())
	c.diagnoses.WithLabelValues(string(d.Category)).Inc()
	return d, nil
}

func (c *Controller) render(ctx context.Context, d *diagnose.Diagnosis, links artifacts.Links) string {
	opts := report.Options{Links: links, Redactor: c.opts.Config().Redactor(), MaxBytes: maxResultBytes}
	if c.opts.Remark != nil && d.RetestCanHelp {
		opts.Remark = c.opts.Remark(ctx, d.Run)
	}
	return report.Markdown(d, opts)
}

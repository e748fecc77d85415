// Package configreview tells a pull request that edits a repository's
// scalewarden.yaml what is wrong with it. The file is only parsed: nothing in
// it takes effect before it is merged.
package configreview

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/go-logr/logr"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/repoconfig"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	maxProblemBytes = 400
	maxReviewBytes  = 10_000
	rememberedPRs   = 4096
)

//go:embed review.md.tmpl
var reviewText string

var reviewTemplate = template.Must(template.New("review").Funcs(inert.Funcs()).Parse(reviewText))

// GitHub is the part of *github.Client that a review reads.
type GitHub interface {
	repoconfig.Files
	PullRequest(ctx context.Context, t ident.Thread) (github.PullRequest, error)
	ChangedFiles(ctx context.Context, t ident.Thread) ([]string, error)
}

// Options configures a Controller.
type Options struct {
	GitHub  GitHub
	Ledger  *ledger.Ledger
	Log     logr.Logger
	Metrics prometheus.Registerer
}

// Controller reviews pull requests. It is safe for concurrent use.
type Controller struct {
	opts  Options
	queue *work.Queue[ident.Thread]
	// unremarked holds the pull requests that are known to show no review, so
	// that their next push costs no look at their comments.
	unremarked *lru.Cache[ident.Thread, struct{}]
}

// New returns a Controller that works once Run is called.
func New(opts Options) *Controller {
	c := &Controller{opts: opts}
	c.unremarked, _ = lru.New[ident.Thread, struct{}](rememberedPRs) // It fails only for a size below 1.
	c.queue = work.New(work.Options[ident.Thread]{
		Name: "config-review", Do: c.review, Attempts: 12, Permanent: github.Permanent,
		Owner: func(t ident.Thread) string { return t.Repo.String() },
		Log:   opts.Log, Metrics: opts.Metrics,
	})
	return c
}

// Review asks for a look at a pull request of a served repository that was
// opened, reopened or pushed to. It never blocks.
func (c *Controller) Review(pr ident.Thread) error { return c.queue.Add(pr) }

// Run works until ctx ends, and then finishes what is ready.
func (c *Controller) Run(ctx context.Context) error {
	c.queue.Run(ctx)
	return nil
}

// review always judges the current head, so the order of events does not matter.
func (c *Controller) review(ctx context.Context, pr ident.Thread) error {
	body, err := c.complaint(ctx, pr)
	if err != nil || (body == "" && c.unremarked.Contains(pr)) {
		return err
	}
	c.unremarked.Remove(pr)
	if err := c.opts.Ledger.Update(ctx, pr, ledger.Entry{Topic: ledger.Config, Closed: body == "", Body: body}); err != nil {
		return err
	}
	if body == "" {
		c.unremarked.Add(pr, struct{}{})
	}
	return nil
}

// complaint returns what there is to say, which is "" if nothing is wrong.
func (c *Controller) complaint(ctx context.Context, t ident.Thread) (string, error) {
	files, err := c.opts.GitHub.ChangedFiles(ctx, t)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(files, func(path string) bool { return path == repoconfig.Path || path == repoconfig.AltPath })
	if i < 0 {
		return "", nil
	}
	pr, err := c.opts.GitHub.PullRequest(ctx, t)
	if err != nil {
		return "", err
	}
	// The base repository serves the commits of its forks' pull requests too.
	_, err = repoconfig.Read(ctx, c.opts.GitHub, t.Repo, pr.HeadSHA)
	if broken, ok := errors.AsType[*repoconfig.BrokenError](err); ok {
		return render(files[i], broken)
	}
	return "", err
}

func render(path string, broken error) (string, error) {
	problems := strings.Split(broken.Error(), "\n")
	for i, problem := range problems {
		problems[i] = inert.Cut(problem, maxProblemBytes)
	}
	var body strings.Builder
	err := reviewTemplate.Execute(&body, struct{ Path, Problems string }{path, inert.Cut(strings.Join(problems, "\n"), maxReviewBytes)})
	if err != nil {
		return "", fmt.Errorf("render the review of %s: %w", path, err)
	}
	return body.String(), nil
}

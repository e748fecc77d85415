// Package crossrun diagnoses a run in the light of other runs, of its pull
// request and of the issue tracker. It gathers the facts; package verdict
// weighs them.
package crossrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-logr/logr"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/issues"
	"github.com/scalewarden/scalewarden/internal/verdict"
)

// GitHub is what a Diagnoser reads from GitHub. *github.Client has it all.
type GitHub interface {
	issues.Searcher
	ChangedFiles(ctx context.Context, pr ident.Thread) ([]string, error)
	IsPublic(ctx context.Context, repo ident.Repo) (bool, error)
}

// Options configures a Diagnoser. Each source is optional: without it, a
// diagnosis says less.
type Options struct {
	// Index holds the finished runs.
	Index *history.Index
	// Live returns the runs that Prow knows now, from which those in progress are taken.
	Live func(ctx context.Context) ([]diagnose.Run, error)
	// GitHub gives a pull request's files, known issues, and who may see a repository.
	GitHub GitHub
	// GitHubURL is the address of GitHub's web pages. The default is https://github.com.
	GitHubURL string

	Log logr.Logger
	// Now defaults to time.Now.
	Now func() time.Time
}

// Diagnoser diagnoses runs with history. It is safe for concurrent use.
type Diagnoser struct {
	opts   Options
	issues *issues.Finder
}

// New returns a Diagnoser.
func New(opts Options) *Diagnoser {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	opts.GitHubURL = strings.TrimSuffix(cmp.Or(opts.GitHubURL, "https://github.com"), "/")
	return &Diagnoser{opts: opts, issues: issues.NewFinder(opts.GitHub, opts.Now)}
}

// Request says how to diagnose one run, and for whom.
type Request struct {
	Inspect inspect.Options
	// Owner, if set, is the repository whose settings Inspect holds. Signatures
	// shape a fingerprint, so the run of any other is not recorded.
	Owner ident.Repo
	// Known is what the caller knows of the run, from its ProwJob. It becomes
	// Inspect.Known for that run alone, while Inspect serves for others too.
	Known diagnose.Run
	// Audience is the repository in which the answer is posted, and whose issues
	// are searched. No other run is named unless its readers may see that run.
	// Whether they may see the diagnosed run is for the caller to check.
	//
	// The zero Audience is someone who holds the index, and sees all but hidden jobs.
	Audience ident.Repo
	// HiddenRepos are Deck's, as "org" or "org/name". As there, they also hide
	// the runs from before they were listed.
	HiddenRepos []string
	// IssueLabels mark the audience's issues about flaky and failing tests.
	IssueLabels []string
	// Open is set when the run's pull request is known not to have merged.
	Open bool
}

// RequestFor returns the request for an answer in a repository, under its settings.
func RequestFor(operator *config.Operator, settings config.Repo, repo ident.Repo, hiddenRepos []string) Request {
	return Request{
		Owner: repo, Audience: repo, HiddenRepos: hiddenRepos, IssueLabels: settings.IssueLabels,
		Inspect: inspect.Options{
			Signatures: settings.Signatures, ExpectArtifacts: settings.ExpectArtifacts, Advice: settings.Advice, Redactor: operator.Redactor(),
		},
	}
}

func (req Request) owns(run diagnose.Run) bool { return req.Owner.IsZero() || run.Repo.Is(req.Owner) }

// Diagnose explains a run, records it, and adds what other runs say about it.
//
// A source that fails is logged and left out, except for the pull request's
// files: no verdict is safe without them, so the caller should try again.
func (x *Diagnoser) Diagnose(ctx context.Context, run *artifacts.Run, req Request) (*diagnose.Diagnosis, error) {
	d, green, err := x.inspect(ctx, run, req)
	if err != nil {
		return nil, err
	}
	// One file says too little of its run to stand for it.
	if _, isFile := run.Single(); x.opts.Index != nil && !isFile && req.owns(d.Run) {
		if err := x.opts.Index.Record(ctx, d); err != nil && !errors.Is(err, history.ErrAnonymous) {
			x.opts.Log.Error(err, "Could not record a run", "job", d.Run.Job, "build", d.Run.BuildID)
		}
	}
	if green != nil && d.Failed() && x.viewer(d, req).sees(ctx, green.Run) {
		d.LastGreen = compare(d, green)
	}
	if err := x.Relate(ctx, d, req); err != nil {
		return nil, err
	}
	return d, nil
}

// Record diagnoses a run on its own and puts it in the index, which the
// Diagnoser must have. It asks nothing of GitHub.
func (x *Diagnoser) Record(ctx context.Context, run *artifacts.Run, req Request) (*diagnose.Diagnosis, error) {
	d, _, err := x.inspect(ctx, run, req)
	if err != nil || !req.owns(d.Run) {
		return d, err
	}
	return d, x.opts.Index.Record(ctx, d)
}

// inspect reads a run, and demotes the errors that the last green run of its
// job printed too. That run is nil if there is none.
func (x *Diagnoser) inspect(ctx context.Context, run *artifacts.Run, req Request) (*diagnose.Diagnosis, *history.Green, error) {
	var green *history.Green
	opts := req.Inspect
	opts.Known = req.Known
	if x.opts.Index != nil {
		opts.HealthyErrors = func(ctx context.Context, run diagnose.Run) []string {
			var err error
			if green, err = x.opts.Index.LastGreen(ctx, run); err != nil {
				x.opts.Log.Error(err, "Going on without the last green run", "job", run.Job)
			}
			if green == nil {
				return nil
			}
			return green.Errors
		}
	}
	d, err := inspect.Run(ctx, run, opts)
	return d, green, err
}

// Relate adds the verdict, the related runs and the known issue to a diagnosis
// that is already made, such as that of a run in progress. It records nothing.
func (x *Diagnoser) Relate(ctx context.Context, d *diagnose.Diagnosis, req Request) error {
	facts := verdict.Facts{Diagnosis: d, Open: req.Open, RepoURL: x.repoURL(d.Run.Repo)}
	searched := false
	if d.Failed() {
		var err error
		if facts.Changes, err = x.changes(ctx, d.Run); err != nil {
			return err
		}
		facts.Runs = x.viewer(d, req).filter(ctx, x.otherRuns(ctx, d))
		facts.FarApart = x.farApart(ctx, d, facts.Runs)
		searched = x.findIssue(ctx, d, req)
	}

	res := verdict.Decide(facts)
	d.Verdict, d.Grounds, d.RelatedRuns, d.Collision, d.Leak = res.Verdict, res.Grounds, res.Related, res.Collision, res.Leak
	d.RetestCanHelp = res.RetestCanHelp
	if _, own := req.Inspect.Advice[d.Category]; !own {
		d.Advice = res.Advice
	}
	if searched && d.KnownIssue == nil && d.Verdict != diagnose.LikelyThisPR {
		labels := req.IssueLabels[:min(len(req.IssueLabels), 1)]
		d.NewIssueURL = issues.Draft{Diagnosis: d, RepoURL: x.repoURL(req.Audience), Labels: labels, Redactor: req.Inspect.Redactor}.URL()
	}
	return ctx.Err()
}

func (x *Diagnoser) repoURL(repo ident.Repo) string {
	if repo.IsZero() {
		return ""
	}
	return x.opts.GitHubURL + "/" + repo.String()
}

// changes returns the files of a run's pull request, or nil if there is no way to ask.
func (x *Diagnoser) changes(ctx context.Context, run diagnose.Run) (*verdict.Changes, error) {
	if x.opts.GitHub == nil || run.PR == 0 || run.Repo.IsZero() {
		return nil, nil
	}
	pr := ident.Thread{Repo: run.Repo, Number: run.PR}
	files, err := x.opts.GitHub.ChangedFiles(ctx, pr)
	switch {
	case github.Permanent(err):
		return &verdict.Changes{Incomplete: true}, nil
	case err != nil:
		return nil, fmt.Errorf("learn what %s changes: %w", pr, err)
	}
	return &verdict.Changes{Files: files, Incomplete: len(files) >= github.MaxChangedFiles}, nil
}

func (x *Diagnoser) otherRuns(ctx context.Context, d *diagnose.Diagnosis) []diagnose.Record {
	var runs []diagnose.Record
	if x.opts.Index != nil {
		var err error
		if runs, err = x.opts.Index.Around(ctx, d); err != nil {
			x.opts.Log.Error(err, "Going on without history", "job", d.Run.Job)
		}
	}
	if x.opts.Live == nil || d.Category != diagnose.EnvironmentLost && d.Category != diagnose.PoolUnavailable {
		return runs
	}
	live, err := x.opts.Live(ctx)
	if err != nil {
		x.opts.Log.Error(err, "Going on without the runs in progress", "job", d.Run.Job)
	}
	// One that has just ended counts too, since it may not be indexed yet.
	for _, run := range live {
		if run.Project != "" && run.Project == d.Run.Project || run.BoskosType != "" && run.BoskosType == d.Run.BoskosType {
			runs = append(runs, diagnose.Record{Run: run})
		}
	}
	return runs
}

// farApart returns [verdict.Facts.FarApart]. A run whose figures cannot be looked up is among them.
func (x *Diagnoser) farApart(ctx context.Context, d *diagnose.Diagnosis, runs []diagnose.Record) []ident.BuildID {
	if len(d.Violations) == 0 || len(d.Measurements) == 0 {
		return nil
	}
	var far []ident.BuildID
	for _, r := range runs {
		if r.Job != d.Run.Job || r.Fingerprint != d.Fingerprint {
			continue
		}
		theirs, err := x.opts.Index.Measurements(ctx, r.Run)
		if err != nil {
			x.opts.Log.Error(err, "Going on without a run's figures", "job", r.Job, "build", r.BuildID)
		}
		if err != nil || farApart(d, theirs) {
			far = append(far, r.BuildID)
		}
	}
	return far
}

// findIssue sets d's known issue. It reports whether the tracker was searched,
// so that the lack of one means something.
func (x *Diagnoser) findIssue(ctx context.Context, d *diagnose.Diagnosis, req Request) bool {
	aboutTests := d.Category == diagnose.TestFailure || d.Category == diagnose.SLOViolation
	if x.opts.GitHub == nil || req.Audience.IsZero() || !aboutTests {
		return false
	}
	var err error
	if d.KnownIssue, err = x.issues.Find(ctx, req.Audience, req.IssueLabels, d); err != nil {
		x.opts.Log.Error(err, "Going on without known issues", "job", d.Run.Job)
	}
	return err == nil
}

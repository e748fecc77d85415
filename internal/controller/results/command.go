package results

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/issues"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

const (
	// runsPerAnswer bounds the work and the size of one bare /diagnose.
	runsPerAnswer = 3
	// namesPerAnswer bounds the other failed jobs that an answer lists.
	namesPerAnswer = 20
	// recentRuns is how far back a periodic job is searched for a finished run.
	recentRuns = 5
)

// A refusal is an answer that says why there is no diagnosis.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(message string, data any) error { return refusal(say(message, data)) }

// An inquiry is a /diagnose that is being answered.
type inquiry struct {
	command.Diagnose
	settings config.Repo
	opener   *artifacts.Opener
	// open is set when the runs are those of a pull request that is still open.
	open bool
	// earlier is what people had written on an issue before the command.
	earlier []string
}

func (c *Controller) answer(ctx context.Context, cmd command.Diagnose) error {
	to := ledger.Trigger{Thread: cmd.Thread, Comment: cmd.CommentID, Command: fmt.Sprintf("diagnose %d", cmd.Index), User: cmd.User}
	if done, err := c.opts.Ledger.Replied(ctx, to); done || err != nil {
		return err
	}
	settings, err := c.opts.Settings(ctx, cmd.Thread.Repo)
	if err != nil {
		return err
	}
	body, err := orRefusal(c.compose(ctx, &inquiry{Diagnose: cmd, settings: settings, opener: c.opts.Opener()}))
	if err != nil {
		return err
	}
	return c.opts.Ledger.Reply(ctx, to, body)
}

// orRefusal turns the errors that no retry can mend into an answer.
func orRefusal(body string, err error) (string, error) {
	r, refused := errors.AsType[refusal](err)
	switch {
	case err == nil:
		return body, nil
	case refused:
		return string(r), nil
	case errors.Is(err, artifacts.ErrBadLink):
		return say("badLink", nil), nil
	case errors.Is(err, artifacts.ErrNotAllowed):
		return say("notAllowed", nil), nil
	case errors.Is(err, fs.ErrNotExist), artifacts.IsPermanent(err):
		return say("unavailable", nil), nil
	}
	return "", err
}

func (c *Controller) compose(ctx context.Context, q *inquiry) (string, error) {
	if q.settings.Diagnose.Comment == config.Never {
		return "", refuse("turnedOff", nil)
	}
	isLink := strings.Contains(q.Target, "://")
	if q.IsPR && isLink {
		return c.explain(ctx, q, q.Target)
	}
	if q.IsPR {
		return c.explainStatuses(ctx, q)
	}

	var err error
	if q.earlier, err = c.issueTexts(ctx, q.Origin); err != nil {
		return "", err
	}
	link := q.Target
	if link == "" {
		links := issues.RunLinks(q.earlier...)
		if len(links) == 0 {
			return "", refuse("noLink", nil)
		}
		link = links[len(links)-1]
	} else if !isLink {
		if link, err = c.latestPeriodic(ctx, q.opener, q.Target); err != nil {
			return "", err
		}
	}
	return c.explain(ctx, q, link)
}

// explainStatuses explains the named job, or else the failed ones, on a pull request's head.
func (c *Controller) explainStatuses(ctx context.Context, q *inquiry) (string, error) {
	pr, err := c.opts.GitHub.PullRequest(ctx, q.Thread)
	if err != nil {
		return "", err
	}
	q.open = pr.Open
	statuses, err := c.opts.GitHub.Statuses(ctx, q.Thread.Repo, pr.HeadSHA)
	if err != nil {
		return "", err
	}
	slices.SortFunc(statuses, func(a, b github.Status) int { return strings.Compare(a.Context, b.Context) })

	var jobs, parts, others []string
	for _, status := range statuses {
		layout, ok := runs.OfStatus(c.opts.Config(), q.Thread.Repo, status.URL)
		if !ok {
			continue
		}
		jobs = append(jobs, layout.Job)
		failed := (status.State == github.Failure || status.State == github.Error) && !saysAborted(status)
		switch {
		case q.Target == layout.Job || q.Target == status.Context:
			return c.explain(ctx, q, status.URL)
		case q.Target != "" || !failed:
		case len(parts) == runsPerAnswer:
			others = append(others, layout.Job)
		default:
			part, err := orRefusal(c.explain(ctx, q, status.URL))
			if err != nil {
				return "", err
			}
			parts = append(parts, part)
		}
	}
	switch {
	case q.Target != "":
		return "", refuse("noSuchJob", struct{ Name, Nearest string }{q.Target, strictyaml.Nearest(q.Target, jobs)})
	case len(parts) == 0:
		return "", refuse("nothingFailed", nil)
	case len(others) > 0:
		parts = append(parts, say("moreFailed", others[:min(len(others), namesPerAnswer)]))
	}
	return strings.Join(parts, "\n\n---\n\n"), nil
}

// explain diagnoses the run that a link leads to or into.
func (c *Controller) explain(ctx context.Context, q *inquiry, link string) (string, error) {
	stored, err := c.openVisible(ctx, q, link)
	if err != nil {
		return "", err
	}
	req := crossrun.RequestFor(c.opts.Config(), q.settings, q.Thread.Repo, c.opts.Prow().HiddenRepos)
	req.Open, req.Known.Hidden = q.open, stored.hidden
	d, err := c.diagnose(ctx, stored.run, req)
	if err != nil {
		return "", err
	}
	if !q.IsPR {
		if err := c.opts.Diagnoser.CompareWithIssue(ctx, d, visibleRuns{c, q}, q.earlier, req); err != nil {
			return "", err
		}
	}
	body := c.render(ctx, d, stored.run.Links)
	if tested := d.Run.Ref().PR; !tested.IsZero() && (tested.Number != q.Thread.Number || !tested.Repo.Is(q.Thread.Repo)) {
		body = say("otherPR", tested) + "\n\n" + body
	}
	return body, nil
}

// openVisible opens the run that a link leads to or into, if it has finished
// and the readers of the inquiry's thread may see it.
func (c *Controller) openVisible(ctx context.Context, q *inquiry, link string) (records, error) {
	parsed, err := artifacts.ParseLink(link)
	if err != nil {
		return records{}, err
	}
	// A link into a run would get around the records that hide it.
	if layout, ok := parsed.Location.Layout(); ok && !layout.Alias && layout.Run != parsed.Location {
		link = layout.Run.String()
	}
	run, err := q.opener.Open(ctx, link)
	if err != nil {
		return records{}, err
	}
	stored, err := c.readRecords(ctx, run)
	if err != nil {
		return records{}, err
	}
	visible, err := c.mayShow(ctx, q.Thread.Repo, stored)
	_, isFile := run.Single()
	switch {
	case err != nil:
		return records{}, err
	case !visible || stored.empty() || isFile:
		return records{}, refuse("unavailable", nil)
	case !stored.files.Has(prowrecord.FinishedFile) && !stored.hasLog():
		return records{}, refuse("unfinished", nil)
	}
	return stored, nil
}

// visibleRuns holds an issue's earlier links to the same rules as the one asked about.
type visibleRuns struct {
	c *Controller
	q *inquiry
}

func (v visibleRuns) Open(ctx context.Context, link string) (*artifacts.Run, error) {
	stored, err := v.c.openVisible(ctx, v.q, link)
	return stored.run, err
}

// issueTexts returns an issue's title and body as one text, and then the
// comments of people up to the one that holds the command.
func (c *Controller) issueTexts(ctx context.Context, origin command.Origin) ([]string, error) {
	issue, err := c.opts.GitHub.Issue(ctx, origin.Thread)
	if err != nil {
		return nil, err
	}
	bot, err := c.opts.GitHub.BotLogin(ctx)
	if err != nil {
		return nil, err
	}
	comments, err := c.opts.GitHub.Comments(ctx, origin.Thread)
	if err != nil {
		return nil, err
	}
	texts := []string{issue.Title + "\n" + issue.Body}
	for _, comment := range comments {
		if comment.ID <= origin.CommentID && !github.SameUser(comment.Author, bot) {
			texts = append(texts, comment.Body)
		}
	}
	return texts, nil
}

var jobName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// latestPeriodic returns the link to the latest finished run of a periodic job.
func (c *Controller) latestPeriodic(ctx context.Context, opener *artifacts.Opener, job string) (string, error) {
	if !jobName.MatchString(job) {
		return "", artifacts.ErrBadLink
	}
	for _, bucket := range c.opts.Config().Buckets {
		root, err := artifacts.ParseLink(bucket)
		if err != nil {
			continue // An entry may be a whole site, which has no folder of jobs.
		}
		refs, err := opener.Runs(ctx, artifacts.PeriodicFolder(root.Location, job).String())
		if errors.Is(err, artifacts.ErrUnavailable) {
			return "", err
		}
		for _, ref := range refs[:min(len(refs), recentRuns)] {
			run, err := opener.Open(ctx, ref.Target)
			if err == nil {
				_, err = run.ReadFile(ctx, prowrecord.FinishedFile, maxRecordBytes)
			}
			if !errors.Is(err, fs.ErrNotExist) {
				return ref.Target, err
			}
		}
	}
	return "", fs.ErrNotExist
}

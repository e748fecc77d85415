package trigger

import (
	"context"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/presubmit"
)

const (
	// resyncsPerSweep makes a sweep every two minutes by default.
	resyncsPerSweep = 4
	// sweepOverlap covers the requests that the last sweep left to their webhooks,
	// and the lag of GitHub's lists.
	sweepOverlap = 5 * time.Minute
)

// catchUp starts a sweep of each repository in which the bot creates jobs.
func (c *Controller) catchUp() {
	for name := range c.opts.Prow().PresubmitsStatic {
		if repo, err := ident.ParseRepo(name); err == nil && len(c.guarded(repo)) > 0 {
			_ = c.sweeps.Add(repo) // A full queue counts the refusal, and the next tick asks again.
		}
	}
}

// sweep takes up the last request on each pull request, in case its webhook was
// lost. One that has been obeyed is overtaken by its own job, and costs no call.
func (c *Controller) sweep(ctx context.Context, repo ident.Repo) error {
	now := c.opts.Now()
	since := slices.MaxFunc([]time.Time{now.Add(-maxAge), c.swept[repo].Add(-sweepOverlap)}, time.Time.Compare)
	bot, err := c.opts.GitHub.BotLogin(ctx)
	if err != nil {
		return err
	}
	comments, err := c.opts.GitHub.RecentComments(ctx, repo, since)
	if err != nil {
		return err
	}
	jobs, seen := c.guarded(repo), map[ident.Thread]bool{}
	for _, comment := range slices.Backward(comments) {
		// An edit is no command, and may be the work of anyone with write access.
		ignored := !comment.OnPR || github.SameUser(comment.Author, bot) || comment.Updated.After(comment.Created)
		if ignored || seen[comment.Thread] || !presubmit.MayAskFor(comment.Body, jobs) {
			continue
		}
		if seen[comment.Thread] = true; now.Sub(comment.Created) < lateAfter {
			continue
		}
		origin := command.Origin{Thread: comment.Thread, IsPR: true, CommentID: comment.ID, User: comment.Author, At: comment.Created}
		// One user's flood is refused here as it is at the webhook, and counted.
		_ = c.queue.Add(command.Test{Origin: origin, Source: command.FromComment, Body: comment.Body})
	}
	c.swept[repo] = now
	return nil
}

package results

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// catchUpWindow is how old a missed result or command may be.
	catchUpWindow = 24 * time.Hour
	// longestRun is how long after a pull request's last update one of its jobs
	// may end, since a new status does not count as an update.
	longestRun = 24 * time.Hour
	// quietAfter is how long a pull request is watched after its last event.
	quietAfter = time.Hour
	// sweepOverlap covers the lag of GitHub's lists and the skew of its clock.
	sweepOverlap = 5 * time.Minute
	// resyncsPerSweep makes a sweep every ten minutes by default.
	resyncsPerSweep = 20

	// tideContext is pending until the merge, and is no run.
	tideContext = "tide"

	rememberedFailures = 500
	rememberedPRs      = 10_000
)

// sweepLog holds what spares the next sweep its calls.
type sweepLog struct {
	// failures holds when the failure ended that was last reported on a pull request.
	failures *lru.Cache[ident.Thread, time.Time]
	// quiet holds the time of update at which a pull request had nothing under way.
	quiet *lru.Cache[ident.Thread, time.Time]

	mu sync.Mutex
	// read holds up to when a repository's comments have been read.
	read map[ident.Repo]time.Time
}

func newSweepLog() *sweepLog {
	l := &sweepLog{read: map[ident.Repo]time.Time{}}
	// These fail only for a size below 1.
	l.failures, _ = lru.New[ident.Thread, time.Time](rememberedFailures)
	l.quiet, _ = lru.New[ident.Thread, time.Time](rememberedPRs)
	return l
}

func (l *sweepLog) noteFailure(pr ident.Thread, ended time.Time) { l.failures.Add(pr, ended) }

// catchUp looks for what lost webhooks would have said, at once and then from
// time to time. GitHub does not deliver an event twice by itself.
func (c *Controller) catchUp(ctx context.Context) {
	ticker := time.NewTicker(resyncsPerSweep * c.opts.Resync)
	defer ticker.Stop()
	for {
		// A full queue has counted its refusal, and the next tick asks again.
		_ = c.sweeps.Add(everyRepo)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// everyRepo is the key that starts a sweep. One with only an Org stands for
// that account's repositories.
var everyRepo ident.Repo

func (c *Controller) sweep(ctx context.Context, scope ident.Repo) error {
	var narrower []ident.Repo
	var err error
	switch {
	case scope == everyRepo:
		c.checkComments()
		narrower, err = c.servedScopes(ctx)
	case scope.Name == "":
		narrower, err = c.opts.GitHub.Repos(ctx, scope.Org)
	default:
		if _, served := c.opts.Config().Served(scope); !served {
			return nil
		}
		if !c.opts.SeesProwJobs {
			err = c.sweepStatuses(ctx, scope)
		}
		return errors.Join(err, c.sweepCommands(ctx, scope))
	}
	for _, next := range narrower {
		err = errors.Join(err, c.sweeps.Add(next))
	}
	return err
}

// servedScopes returns the configured accounts and repositories, or with none
// configured, the accounts on which the App is installed.
func (c *Controller) servedScopes(ctx context.Context) ([]ident.Repo, error) {
	names := slices.Sorted(maps.Keys(c.opts.Config().Repos))
	var err error
	if len(names) == 0 {
		names, err = c.opts.GitHub.Installations(ctx)
	}
	var scopes []ident.Repo
	for _, name := range names {
		scope, notRepo := ident.ParseRepo(name)
		if notRepo != nil {
			scope = ident.Repo{Org: name}
		}
		scopes = append(scopes, scope)
	}
	return scopes, err
}

// checkComments has recent diagnoses posted again if they have been deleted.
func (c *Controller) checkComments() {
	for _, pr := range c.swept.failures.Keys() {
		if at, ok := c.swept.failures.Peek(pr); ok && c.opts.Now().Sub(at) < quietAfter {
			_ = c.restores.Add(deletion{thread: pr}) // The next sweep asks again.
		}
	}
}

func (c *Controller) sweepStatuses(ctx context.Context, repo ident.Repo) error {
	now := c.opts.Now()
	prs, err := c.opts.GitHub.RecentPullRequests(ctx, repo, now.Add(-catchUpWindow-longestRun))
	if err != nil {
		return err
	}
	for _, pr := range prs {
		if updated, ok := c.swept.quiet.Get(pr.Thread); ok && updated.Equal(pr.Updated) {
			continue
		}
		statuses, err := c.opts.GitHub.Statuses(ctx, repo, pr.HeadSHA)
		if err != nil {
			return err
		}
		quiet := now.Sub(pr.Updated) > quietAfter
		for _, status := range statuses {
			if status.State == github.Pending && status.Context != tideContext {
				quiet = false
			}
			if now.Sub(status.Updated) > catchUpWindow {
				continue
			}
			if err := c.StatusChanged(repo, pr.HeadSHA, status); err != nil {
				return err
			}
		}
		if quiet {
			c.swept.quiet.Add(pr.Thread, pr.Updated)
		}
	}
	return nil
}

func (c *Controller) sweepCommands(ctx context.Context, repo ident.Repo) error {
	now := c.opts.Now()
	c.swept.mu.Lock()
	since := c.swept.read[repo].Add(-sweepOverlap)
	c.swept.mu.Unlock()
	if oldest := now.Add(-catchUpWindow); since.Before(oldest) {
		since = oldest
	}

	bot, err := c.opts.GitHub.BotLogin(ctx)
	if err != nil {
		return err
	}
	comments, err := c.opts.GitHub.RecentComments(ctx, repo, since)
	if err != nil {
		return err
	}
	for _, comment := range comments {
		// An edit is no command, and may be the work of anyone with write access.
		if github.SameUser(comment.Author, bot) || comment.Updated.After(comment.Created) {
			continue
		}
		origin := command.Origin{Thread: comment.Thread, IsPR: comment.OnPR, CommentID: comment.ID, User: comment.Author, At: comment.Created}
		// One user's flood is refused here as it is at the webhook, and counted.
		_ = command.Parse(origin, comment.Body).Send(c.opts.Pool, c.commands.Add)
	}
	c.swept.mu.Lock()
	defer c.swept.mu.Unlock()
	c.swept.read[repo] = now
	return nil
}

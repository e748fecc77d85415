package admission

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

const (
	// A repository's visibility is looked up again after visibilityFresh, and no
	// longer believed after visibilityValid.
	visibilityFresh = 5 * time.Minute
	visibilityValid = 15 * time.Minute
)

// board is a pool's latest decision, for the other workers to read. It does not
// change once it is published.
type board struct {
	at       time.Time
	snapshot pool.Snapshot
	plan     pool.Plan
	// jobs are the unfinished ProwJobs that the snapshot was made from.
	jobs map[string]*prow.Job
	// restore names the finished jobs that are not back in the hold queue.
	restore []string

	waits map[string]pool.Wait
	// view still shows the jobs of private repositories.
	view func() pool.View
}

// wait returns why a job waits. A nil board has no waits.
func (b *board) wait(job string) (pool.Wait, bool) {
	if b == nil {
		return pool.Wait{}, false
	}
	w, ok := b.waits[job]
	return w, ok
}

// contended returns the jobs that went into a full pool without the bot's leave.
func (b *board) contended() []pool.Job {
	observed := b.snapshot.Config.Mode == config.Observe
	return slices.DeleteFunc(slices.Clone(b.plan.Contended), func(j pool.Job) bool {
		return j.Phase == pool.TearingDown || j.Admitted && !observed
	})
}

// needsPolling reports whether the line waits for something that sends no event.
func (b *board) needsPolling() bool {
	if len(b.plan.Waiting) == 0 {
		return false
	}
	switch b.plan.Waiting[0].Reason {
	case pool.Leased, pool.Dirty, pool.JanitorStuck, pool.BoskosDown, pool.BoskosType:
		return true
	default:
		return slices.ContainsFunc(b.plan.Holders, func(j pool.Job) bool { return j.Phase == pool.TearingDown })
	}
}

// publish hands a decision to the other workers.
func (c *Controller) publish(b *board) {
	name := b.snapshot.Config.Name
	b.view = sync.OnceValue(func() pool.View { return pool.NewView(b.snapshot, b.at) })
	b.waits = make(map[string]pool.Wait, len(b.plan.Waiting))
	for _, w := range b.plan.Waiting {
		b.waits[w.Job.ID] = w
	}
	c.mu.Lock()
	previous := c.boards[name]
	c.boards[name] = b
	c.mu.Unlock()

	if b.snapshot.Fault == pool.ClusterDown {
		return // The facts may be old, and nobody is told those.
	}
	if b.plan.State == pool.StateFault && (previous == nil || previous.snapshot.Fault != b.snapshot.Fault) {
		c.opts.Log.Error(nil, "The pool releases nothing, because "+b.snapshot.Fault.Text(), "pool", name)
	}
	if previous != nil && gatesOf(previous.snapshot.Config) != gatesOf(b.snapshot.Config) {
		for _, w := range b.plan.Waiting {
			enqueue(c.checks, keyOf(b.jobs[w.Job.ID]))
		}
	}
	enqueue(c.chores, name)
	c.enqueueNotices(b)
	repos := map[ident.Repo]bool{{}: true}
	for i := range b.snapshot.Jobs {
		if repo := b.snapshot.Jobs[i].Repo; !repos[repo] && !b.snapshot.Jobs[i].Hidden {
			if repos[repo] = true; !c.visibilityOf(repo).fresh(b.at) {
				enqueue(c.lookups, repo)
			}
		}
	}
}

func (c *Controller) dropPool(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.boards, name)
	delete(c.states, name)
}

// boardOf returns a pool's board, or nil before its first cycle.
func (c *Controller) boardOf(name string) *board {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.boards[name]
}

func (c *Controller) allBoards() []*board {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.boards), func(a, b *board) int {
		return cmp.Compare(a.snapshot.Config.Name, b.snapshot.Config.Name)
	})
}

// Views returns the pools by name, as anyone may see them: the jobs of a
// repository are hidden unless it is known to be public. It makes no call.
func (c *Controller) Views() []pool.View {
	var views []pool.View
	for _, b := range c.allBoards() {
		views = append(views, b.view().Only(c.isPublic))
	}
	return views
}

// viewFor returns a pool as the readers of one repository may see it.
func (c *Controller) viewFor(ctx context.Context, b *board, reader ident.Repo) (pool.View, error) {
	view := b.view()
	view.Recent = nil
	for _, repo := range view.Repos() {
		if !repo.Is(reader) {
			if err := c.lookUp(ctx, repo); err != nil {
				return pool.View{}, err
			}
		}
	}
	return view.Only(func(repo ident.Repo) bool { return repo.Is(reader) || c.isPublic(repo) }), nil
}

// visibility is GitHub's last word on whether a repository is public.
type visibility struct {
	public bool
	at     time.Time
}

func (v visibility) fresh(now time.Time) bool { return now.Sub(v.at) < visibilityFresh }

func (c *Controller) visibilityOf(repo ident.Repo) visibility {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.public[repo]
}

func (c *Controller) isPublic(repo ident.Repo) bool {
	v := c.visibilityOf(repo)
	return v.public && c.opts.Now().Sub(v.at) < visibilityValid
}

func (c *Controller) lookUp(ctx context.Context, repo ident.Repo) error {
	now := c.opts.Now()
	if c.visibilityOf(repo).fresh(now) {
		return nil
	}
	public, err := c.opts.GitHub.IsPublic(ctx, repo)
	if err != nil && !github.Permanent(err) {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.public[repo] = visibility{public && err == nil, now}
	return nil
}

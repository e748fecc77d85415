package admission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// Crier posts each status line with Prow's own token, which GitHub allows 80
	// writes a minute and 500 an hour. These keep the bot's share under 45 and 340.
	reportBurst    = 40
	reportInterval = 12 * time.Second

	// exactPlaces is how many places are told exactly. The rest are told as a
	// band, so that few lines change when a long queue moves up.
	exactPlaces = 10
	// maxLine is the room that crier leaves beside the base SHA.
	maxLine = 91
)

var (
	errNoBudget  = errors.New("the budget for status lines is spent")
	errCrierBusy = errors.New("crier may not have seen its own last write")
)

// doChores makes a pool's writes that are in no hurry, front of the line first.
func (c *Controller) doChores(ctx context.Context, name string) error {
	b := c.boardOf(name)
	if b == nil || b.snapshot.Fault == pool.ClusterDown || c.opts.Cluster.DryRun() {
		return nil
	}
	p := b.snapshot.Config
	var chores []func() error
	for _, j := range b.plan.Expire {
		chores = append(chores, func() error { return c.expire(ctx, j) })
	}
	for _, w := range b.plan.Waiting {
		chores = append(chores, func() error { return c.keepPlace(ctx, w.Job) }, func() error { return c.describe(ctx, b, w) })
	}
	for _, id := range b.restore {
		chores = append(chores, func() error { return c.restore(ctx, p, id) })
	}

	var failed, postponed error
	for _, chore := range chores {
		switch err := chore(); {
		case errors.Is(err, errCrierBusy):
			postponed = work.Later(c.opts.CrierLag)
		case errors.Is(err, errNoBudget):
			postponed = cmp.Or(postponed, work.Later(reportInterval))
		case errors.Is(err, prow.ErrRefused):
			failed = work.Permanent(err) // It may concern this job alone.
		case err != nil && !errors.Is(err, prow.ErrChanged):
			return err
		}
	}
	return cmp.Or(failed, postponed)
}

// stillHeld returns a job's latest version, or nil if it has left the hold.
func (c *Controller) stillHeld(id string) *prow.Job {
	j := c.opts.Cluster.Job(id)
	if _, held := c.heldIn(j); !held {
		return nil
	}
	return j
}

func (c *Controller) expire(ctx context.Context, expired pool.Job) error {
	j := c.stillHeld(expired.ID)
	if j == nil {
		return nil
	}
	if j.Spec.Report && !c.reports.AllowN(c.opts.Now(), 1) {
		return errNoBudget
	}
	err := c.abort(ctx, j, "Aborted: the hold expired before the job had its turn.", prow.Abort{Cause: prow.Expired})
	if errors.Is(err, prow.ErrRefused) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.overdue[j.Name] = true
	}
	return err
}

// keepPlace records an inherited place, before sinker removes the job it is from.
func (c *Controller) keepPlace(ctx context.Context, heir pool.Job) error {
	j := c.stillHeld(heir.ID)
	if j == nil || j.Marks.Place != nil || heir.Queued.IsZero() && (heir.Bumped.IsZero() || j.Marks.Bump != nil) {
		return nil
	}
	return c.wrote(j, c.opts.Cluster.KeepPlace(ctx, j, prow.Place{Since: heir.Since(), Bumped: heir.Bumped}))
}

func (c *Controller) describe(ctx context.Context, b *board, w pool.Wait) error {
	p, j := b.snapshot.Config, c.stillHeld(w.Job.ID)
	if j == nil || !j.Describable() || !c.gatesKnown(p, w) {
		return nil
	}
	line, url := statusLine(p, w), c.opts.Config().PoolURL(p.Name)
	if url != "" {
		url += "#" + j.Name
	}
	if j.Status.Description == line && j.Status.URL == url {
		return nil
	}
	if c.justReported(j) {
		return errCrierBusy
	}
	if !c.reports.AllowN(c.opts.Now(), 1) {
		return errNoBudget
	}
	return c.wrote(j, c.opts.Cluster.Describe(ctx, j, line, url))
}

// noteReport remembers when a job became describable. It reads the real clock,
// because that is the one that crier runs on.
func (c *Controller) noteReport(before, after *prow.Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch was, is := before != nil && before.Describable(), after != nil && after.Describable(); {
	case is && !was:
		c.reported[after.Name] = time.Now()
	case was && !is:
		delete(c.reported, before.Name)
	}
}

func (c *Controller) justReported(j *prow.Job) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.reported[j.Name]) < c.opts.CrierLag
}

// wrote follows up a write to a held job, which may have cancelled an abort by
// trigger even if its answer was lost.
func (c *Controller) wrote(j *prow.Job, err error) error {
	if !errors.Is(err, prow.ErrChanged) && !errors.Is(err, prow.ErrRefused) {
		enqueue(c.checks, keyOf(j))
	}
	return err
}

// gatesKnown reports whether a wait's reason is worth telling. Before the first
// check, a job that has a place may turn out to be at a gate.
func (c *Controller) gatesKnown(p config.Pool, w pool.Wait) bool {
	return w.Job.PR == 0 || !hasGates(p) || !c.checkOf(w.Job.ID).at.IsZero()
}

// needsRestoring reports whether a rerun of a finished job would skip the hold.
func needsRestoring(j *prow.Job, p config.Pool) bool {
	once := j.Marks.Release != nil || j.Marks.CopiedRelease != nil
	return once && j.Complete() && p.HoldQueue != "" && j.Spec.JobQueueName == p.Queue
}

func (c *Controller) restore(ctx context.Context, p config.Pool, id string) error {
	if j := c.opts.Cluster.Job(id); j != nil && needsRestoring(j, p) {
		return c.opts.Cluster.Hold(ctx, j, p.HoldQueue)
	}
	return nil
}

// statusLine names no other job, so it can reveal none.
func statusLine(p config.Pool, w pool.Wait) string {
	var line string
	switch {
	case w.Place > exactPlaces:
		line = fmt.Sprintf("Held, place %s in line for %s.", band(w.Place), p.Name)
	case w.Place > 0:
		line = fmt.Sprintf("Held, place %d in line for %s: %s.", w.Place, p.Name, w.Reason.Text())
	case w.Reason == pool.NeedsApproval && p.RequireLabel != "":
		line = fmt.Sprintf("Held for %s: it needs the label %s.", p.Name, p.RequireLabel)
	default:
		line = fmt.Sprintf("Held for %s: %s.", p.Name, w.Reason.Text())
	}
	return inert.Cut(line, maxLine)
}

// band returns a place, or beyond exactPlaces its range: 11 to 20, 21 to 50, 51
// to 100, 101 to 200, and so on.
func band(place int) string {
	if place <= exactPlaces {
		return strconv.Itoa(place)
	}
	for from, scale := exactPlaces, exactPlaces; ; scale *= 10 {
		for _, to := range []int{2 * scale, 5 * scale, 10 * scale} {
			if place <= to {
				return fmt.Sprintf("%d to %d", from+1, to)
			}
			from = to
		}
	}
}

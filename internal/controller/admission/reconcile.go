package admission

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// pollInterval is how often a pool is looked at while its line waits for
	// something that sends no event: a pod, or Boskos.
	pollInterval = 2 * time.Second
	// retryRefused is how long a refused release is not tried again.
	retryRefused = time.Minute
	// inFlight is how long the API server may still apply a write whose answer
	// was lost.
	inFlight = time.Minute
)

// poolState is what one cycle leaves to the next. Only the pool's reconciler uses it.
type poolState struct {
	boskos *pool.Boskos
	// teardowns has what is known of the pods of jobs that were stopped.
	teardowns map[string]teardown
	refusedAt time.Time
	// unsure is a job whose release got no answer, and may have happened.
	unsure   string
	unsureAt time.Time
	// previewed are the jobs that a dry run has said it would release.
	previewed []string
}

func (c *Controller) stateOf(name string) *poolState {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.states[name] == nil {
		c.states[name] = &poolState{}
	}
	return c.states[name]
}

// reconcile releases what a pool can take. Each step changes the facts or takes
// time, so it decides anew after each, until nothing is left to do.
func (c *Controller) reconcile(ctx context.Context, name string) error {
	cleared := map[string]bool{}
	for ctx.Err() == nil {
		p, ok := c.opts.Config().Pools[name]
		if !ok {
			c.dropPool(name)
			return nil
		}
		state := c.stateOf(name)
		b, err := c.gather(ctx, p, state)
		b.plan = pool.Decide(b.snapshot, b.at)
		if err == nil {
			var again bool
			if again, err = c.step(ctx, b, state, cleared); again {
				continue
			}
		}
		c.publish(b)
		if err == nil && b.needsPolling() {
			return work.Later(min(pollInterval, c.opts.Resync))
		}
		return err
	}
	return ctx.Err()
}

// step carries out the start of a plan, and reports whether to decide again.
// cleared has the jobs whose pull requests have passed their check in this cycle.
func (c *Controller) step(ctx context.Context, b *board, state *poolState, cleared map[string]bool) (bool, error) {
	p, plan := b.snapshot.Config, b.plan
	if b.snapshot.Fault == pool.DryRun {
		c.preview(b, state)
	}
	if len(plan.Rehold) > 0 && p.HoldQueue != "" {
		c.opts.Log.Info("Holding a job that plank would never start", "pool", p.Name, "prowjob", plan.Rehold[0].ID)
		return c.outcome(state, c.opts.Cluster.Hold(ctx, b.jobs[plan.Rehold[0].ID], p.HoldQueue))
	}
	next := plan.Release
	if state.unsure != "" {
		// Its slot may be taken. Only that release can safely be sent again.
		next = slices.DeleteFunc(slices.Clone(next), func(j pool.Job) bool { return j.ID != state.unsure })
		if len(next) == 0 {
			return false, work.Later(min(pollInterval, c.opts.Resync))
		}
	}
	for i, j := range next {
		if j.PR != 0 && p.Mode != config.Observe && !cleared[j.ID] {
			if i > 0 {
				return true, nil
			}
			return c.clear(ctx, b.jobs[j.ID], state, cleared)
		}
		if err := c.release(ctx, b, j, state); err != nil {
			return c.outcome(state, err)
		}
	}
	return len(next) > 0, nil
}

// clear checks a job's pull request just before its release. While GitHub has a
// passing fault the job keeps its turn, and the slot stays empty.
func (c *Controller) clear(ctx context.Context, j *prow.Job, state *poolState, cleared map[string]bool) (again bool, err error) {
	result, err := c.check(ctx, j)
	cleared[j.Name] = err == nil && result.gate == "" && !result.stale
	if result.gate != "" {
		return true, nil
	}
	return c.outcome(state, err)
}

func (c *Controller) release(ctx context.Context, b *board, j pool.Job, state *poolState) error {
	p := b.snapshot.Config
	// After a restart nobody knows what the last copy had told a pull request.
	_, told := c.boardOf(p.Name).wait(j.ID)
	mark := prow.Release{At: b.at.UTC(), Waited: told || !j.Created.After(c.born)}
	if p.Mode != config.Observe {
		mark.MaxConcurrency = j.MaxConcurrency
	}
	err := c.opts.Cluster.Release(ctx, b.jobs[j.ID], p.Queue, mark)
	switch {
	case err == nil:
		waited := b.at.Sub(j.Since())
		c.metrics.waits.WithLabelValues(p.Name).Observe(waited.Seconds())
		c.opts.Log.Info("Released a job", "pool", p.Name, "job", j.Name, "prowjob", j.ID, "waited", waited.Round(time.Second).String())
	case !errors.Is(err, prow.ErrChanged) && !errors.Is(err, prow.ErrRefused):
		state.unsure, state.unsureAt = j.ID, c.opts.Now()
	}
	return err
}

// outcome says whether to decide again after a write.
func (c *Controller) outcome(state *poolState, err error) (again bool, _ error) {
	switch {
	case errors.Is(err, prow.ErrRefused):
		state.refusedAt = c.opts.Now()
		c.opts.Log.Error(err, "Held jobs are stranded, because the cluster refuses to release them")
	case err != nil && !errors.Is(err, prow.ErrChanged):
		return false, err
	}
	return true, nil
}

// preview logs, once for each job, what would be released but for the dry run.
func (c *Controller) preview(b *board, state *poolState) {
	s := b.snapshot
	s.Fault = ""
	var previewed []string
	for _, j := range pool.Decide(s, b.at).Release {
		if !slices.Contains(state.previewed, j.ID) {
			c.opts.Log.Info("Dry run: would release a job", "pool", s.Config.Name, "job", j.Name, "prowjob", j.ID)
		}
		previewed = append(previewed, j.ID)
	}
	state.previewed = previewed
}

package admission

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// podTimeout bounds the wait for a build cluster, which may be unreachable.
const podTimeout = 3 * time.Second

var errCacheBehind = errors.New("the watch on ProwJobs is down")

// gather returns a board with all but its plan. With an error its snapshot has a
// fault, so that nothing is released. The jobs are read last: they change fastest.
func (c *Controller) gather(ctx context.Context, p config.Pool, state *poolState) (*board, error) {
	cluster, settings := c.opts.Cluster, c.opts.Settings()
	var orders prow.PoolState
	err := c.settle(ctx, state)
	if err == nil && p.Mode != config.Observe {
		orders, err = cluster.PoolState(ctx, p.Name)
	}
	c.watchTeardowns(ctx, p, state)
	c.readBoskos(ctx, p, state)
	if err == nil && !cluster.Current() {
		err = errCacheBehind
	}

	users, now := cluster.Users(p), c.opts.Now()
	b := &board{at: now, snapshot: settings.Snapshot(p, users, now), jobs: map[string]*prow.Job{}}
	s := &b.snapshot
	s.Pause, s.Boskos = orders.Pause, state.boskos
	if s.Boskos == nil {
		s.Config.BoskosType = "" // It has served to find the users.
	}
	c.mu.Lock()
	for i := range s.Jobs {
		j := &s.Jobs[i]
		switch {
		case j.Phase == pool.Held && p.Mode != config.Observe:
			j.Gate = c.checked[j.ID].gateIn(p)
		case j.Phase == pool.TearingDown && state.teardowns[j.ID] == podGone:
			j.Phase = pool.Finished
		}
		if j.Phase != pool.Finished {
			b.jobs[j.ID] = users[i]
		}
		if needsRestoring(users[i], p) {
			b.restore = append(b.restore, j.ID)
		}
	}
	c.mu.Unlock()
	slices.Sort(b.restore)

	s.Fault = c.fault(*s, settings, state, now)
	if err != nil {
		s.Fault = pool.ClusterDown
	}
	return b, err
}

// fault returns what keeps the bot from releasing anything, or "".
func (c *Controller) fault(s pool.Snapshot, settings *prow.Settings, state *poolState, now time.Time) pool.Reason {
	p := s.Config
	holdsJobs := slices.ContainsFunc(s.Jobs, func(j pool.Job) bool { return j.Phase == pool.Held })
	_, queueKnown := settings.Capacities[p.Queue]
	holdCapacity, holdKnown := settings.Capacities[p.HoldQueue]
	switch {
	case p.Mode == config.Observe && !holdsJobs:
		return "" // A pool may be observed before Prow's config has its queues.
	case !queueKnown || !holdKnown:
		return pool.UnknownQueue
	case holdCapacity != 0:
		// plank starts the held jobs itself, and a release would book the pool twice.
		return pool.HoldOpen
	case c.opts.Cluster.DryRun():
		return pool.DryRun
	case now.Sub(state.refusedAt) < retryRefused:
		return pool.Refused
	default:
		return ""
	}
}

// settle finds out what became of a release that got no answer.
func (c *Controller) settle(ctx context.Context, state *poolState) error {
	if state.unsure == "" {
		return nil
	}
	j, err := c.opts.Cluster.Refresh(ctx, state.unsure)
	if err != nil {
		return err
	}
	if _, held := c.heldIn(j); !held || c.opts.Now().Sub(state.unsureAt) > inFlight {
		state.unsure = ""
	}
	return nil
}

func (c *Controller) readBoskos(ctx context.Context, p config.Pool, state *poolState) {
	// A pool may be observed before the config says where Boskos is.
	url := c.opts.Config().Boskos.URL
	if p.BoskosType == "" || url == "" && p.Mode == config.Observe {
		state.boskos = nil
		return
	}
	counts, err := c.opts.Boskos(ctx, url, p.BoskosType)
	if err != nil && (state.boskos == nil || state.boskos.Problem != counts.Problem) {
		c.opts.Log.Error(err, "Boskos gives no counts", "pool", p.Name, "fallback", p.BoskosFallback)
	}
	state.boskos = counts.Following(state.boskos, c.opts.Now())
}

// teardown is what is known of the pod of a job that was stopped.
type teardown int

const (
	podAlive teardown = iota
	podGone
	// podUnknown keeps the slot until the job's grace has passed.
	podUnknown
)

// watchTeardowns asks after the pods that may have outlived their jobs.
func (c *Controller) watchTeardowns(ctx context.Context, p config.Pool, state *poolState) {
	ctx, cancel := context.WithTimeout(ctx, podTimeout)
	defer cancel()
	settings, now := c.opts.Settings(), c.opts.Now()
	// Until plank completes a job, it may yet make the pod.
	stopped := slices.DeleteFunc(c.opts.Cluster.Users(p), func(j *prow.Job) bool {
		return !j.Complete() || settings.Phase(j, p, now) != pool.TearingDown
	})
	found := make([]teardown, len(stopped))
	var calls sync.WaitGroup
	for i, j := range stopped {
		if found[i] = state.teardowns[j.Name]; found[i] != podGone {
			calls.Go(func() { found[i] = c.askPod(ctx, j, found[i]) })
		}
	}
	calls.Wait()
	state.teardowns = make(map[string]teardown, len(stopped))
	for i, j := range stopped {
		state.teardowns[j.Name] = found[i]
	}
}

func (c *Controller) askPod(ctx context.Context, j *prow.Job, before teardown) teardown {
	alive, err := c.opts.Cluster.PodAlive(ctx, j)
	switch {
	case err != nil:
		if before != podUnknown {
			c.opts.Log.Error(err, "Cannot see a stopped job's pod; its slot is kept until its grace has passed", "grace", j.Grace().String())
		}
		return podUnknown
	case alive:
		return podAlive
	default:
		return podGone
	}
}

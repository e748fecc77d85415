package bypass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// maxRounds bounds the passes over a real queue that something keeps filling.
const maxRounds = 10

// api is a cluster whose jobs can be listed without a watch.
type api interface {
	prow.API
	List(ctx context.Context) (jobs []*prow.Job, resourceVersion string, err error)
}

// mover empties a pool's real queue into its hold queue.
type mover struct {
	pool       config.Pool
	capacities map[string]int
	// configured are all the jobs of Prow's config.
	configured    []prow.Member
	dryRun, force bool
	now           time.Time
	out           io.Writer
}

// check refuses a bypass that would not be safe.
func (m mover) check() error {
	p := m.pool
	if p.HoldQueue == "" {
		return fmt.Errorf("pool %s has no hold queue, so it runs without the bot already", p.Name)
	}
	for _, queue := range []string{p.Queue, p.HoldQueue} {
		if _, ok := m.capacities[queue]; !ok {
			return fmt.Errorf("the queue %q of pool %s is not in plank.job_queue_capacities", queue, p.Name)
		}
	}
	var direct []string
	for _, job := range m.configured {
		if job.Queue == p.Queue {
			direct = append(direct, job.Job)
		}
	}
	if len(direct) == 0 || m.force {
		return nil
	}
	slices.Sort(direct)
	return fmt.Errorf("these jobs would start in %s beside the jobs of the hold queue:\n  %s\n"+
		"Give them job_queue_name: %s first, or pass --force", p.Queue, strings.Join(slices.Compact(direct), "\n  "), p.HoldQueue)
}

func (m mover) move(ctx context.Context, api api) error {
	cluster := prow.NewCluster(prow.Options{API: api, DryRun: m.dryRun})
	// A bot that is still running would release the jobs again.
	err := cluster.UpdatePoolState(ctx, m.pool.Name, func(s *prow.PoolState) bool {
		s.Pause = cmp.Or(s.Pause, &pool.Pause{By: "scalewarden bypass", Reason: "The pool is being handed to plank.", Since: m.now.UTC()})
		return true
	})
	if err != nil {
		return err
	}
	m.say("Paused", "Would pause", "pool %s.", m.pool.Name)

	for range maxRounds {
		jobs, _, err := api.List(ctx)
		if err != nil {
			return err
		}
		jobs = slices.DeleteFunc(jobs, func(j *prow.Job) bool { return j.Complete() || j.Spec.JobQueueName != m.pool.Queue })
		for _, j := range jobs {
			if err := cluster.Hold(ctx, j, m.pool.HoldQueue); err == nil {
				m.say("Moved", "Would move", "%s (%s, %s) back to %s.", j.Spec.Job, j.Name, j.Status.State, m.pool.HoldQueue)
			} else if !errors.Is(err, prow.ErrChanged) {
				return fmt.Errorf("do not raise the hold queue's capacity yet: %w", err)
			}
		}
		if len(jobs) == 0 || m.dryRun {
			m.explain()
			return nil
		}
	}
	return fmt.Errorf("jobs keep arriving in %s: stop the bot, and run this again", m.pool.Queue)
}

func (m mover) say(done, wouldDo, format string, args ...any) {
	if m.dryRun {
		done = wouldDo
	}
	fmt.Fprintln(m.out, done, fmt.Sprintf(format, args...))
}

func (m mover) explain() {
	p := m.pool
	if m.dryRun {
		fmt.Fprintln(m.out, "\nNothing was changed. Run this again with --dry-run=false before you change any capacity.")
		return
	}
	fmt.Fprintf(m.out, "\nNo unfinished job is left in %s.\n", p.Queue)
	if p.Mode == config.Observe {
		fmt.Fprintln(m.out, "The pool is in observe mode, which ignores a pause: stop the bot before you go on.")
	}
	fmt.Fprintf(m.out, `Now give the hold queue the pool's capacity in Prow's config:

  plank:
    job_queue_capacities:
      %[1]s: %[2]d

plank then starts the jobs by itself, oldest first. It waits for neither a teardown nor Boskos.
To go back, set the capacity of %[1]s to 0 again and say: /pool resume %[3]s
`, p.HoldQueue, m.capacities[p.Queue], p.Name)
}

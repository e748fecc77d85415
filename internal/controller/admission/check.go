package admission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	checkTimeout = 15 * time.Second
	// headLag is how long GitHub's API may still show the head before a push.
	headLag = 10 * time.Second
	// patience is how long a job keeps its turn while GitHub fails. After that,
	// others may pass it, as the fault may be with its repository alone.
	patience = 2 * time.Minute
	// Webhooks get lost, so a check is repeated after recheckResyncs resyncs: for
	// every released job, and for heldPerResync of each pool's held ones.
	recheckResyncs = 4
	heldPerResync  = 2
)

// check is what GitHub last said about a job's pull request.
type check struct {
	sequence int64
	at       time.Time
	// stale says that the pull request is closed, or at another commit.
	stale bool
	// current says that the job's commit has at some time been seen as the head.
	current bool
	gate    pool.Reason
	// notGreen are the contexts that the gate NeedsChecks waits for.
	notGreen     []string
	failingSince time.Time
}

// gateIn drops a gate that has since been taken out of the config.
func (k check) gateIn(p config.Pool) pool.Reason {
	if k.gate == pool.NeedsApproval && !needsApproval(p) || k.gate == pool.NeedsChecks && !p.WaitForChecks {
		return ""
	}
	return k.gate
}

// checkKey names a ProwJob to check.
type checkKey struct {
	job      string
	org      string
	released bool
}

func keyOf(j *prow.Job) checkKey { return checkKey{j.Name, j.Repo().Org, released(j)} }

// owner keeps the checks of running jobs from waiting behind a long line's.
func (k checkKey) owner() string { return fmt.Sprint(k.org, " ", k.released) }

func (c *Controller) checkOf(job string) check {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.checked[job]
}

func (c *Controller) recheck(ctx context.Context, key checkKey) error {
	j := c.opts.Cluster.Job(key.job)
	p, held := c.heldIn(j)
	if j == nil || j.Thread().IsZero() || !held && !released(j) {
		return nil
	}
	before := c.checkOf(j.Name)
	after, err := c.check(ctx, j)
	if held && (before.at.IsZero() || before.gate != after.gate || !slices.Equal(before.notGreen, after.notGreen)) {
		enqueue(c.pools, p.Name)
	}
	if errors.Is(err, prow.ErrChanged) {
		return work.Later(0)
	}
	return err
}

// recheckOldest repeats the checks that are longest ago.
func (c *Controller) recheckOldest(b *board) {
	due := c.opts.Now().Add(-recheckResyncs * c.opts.Resync)
	last := map[string]time.Time{}
	for name, j := range b.jobs {
		if at := cmp.Or(c.checkOf(name).at, j.CreationTimestamp.Time); !j.Thread().IsZero() && !at.After(due) {
			last[name] = at
		}
	}
	budget := heldPerResync
	for _, name := range slices.SortedFunc(maps.Keys(last), func(a, b string) int { return cmp.Or(last[a].Compare(last[b]), cmp.Compare(a, b)) }) {
		switch _, held := b.wait(name); {
		case released(b.jobs[name]):
			enqueue(c.checks, keyOf(b.jobs[name]))
		case held && budget > 0:
			budget--
			enqueue(c.checks, keyOf(b.jobs[name]))
		}
	}
}

// check asks GitHub about a presubmit, and records the answer. It aborts the job
// if its pull request has moved on, since trigger's own abort can get lost.
func (c *Controller) check(ctx context.Context, j *prow.Job) (check, error) {
	c.mu.Lock()
	c.sequence++
	result, before := check{sequence: c.sequence, at: c.opts.Now()}, c.checked[j.Name]
	c.mu.Unlock()

	pr, err := c.judge(ctx, j, &result)
	result.current = before.current || err == nil && !result.stale
	if err != nil {
		result.gate, result.notGreen = before.gate, before.notGreen
		result.failingSince = cmp.Or(before.failingSince, result.at)
		if github.Permanent(err) || result.at.Sub(result.failingSince) >= patience {
			result.gate = pool.Unverified
		}
	}
	c.mu.Lock()
	if c.checked[j.Name].sequence < result.sequence {
		c.checked[j.Name] = result
	}
	c.mu.Unlock()

	switch lag := j.CreationTimestamp.Add(headLag).Sub(result.at); {
	case err != nil:
		return result, fmt.Errorf("check %s for %s: %w", j.Thread(), j.Spec.Job, err)
	case !result.stale:
		return result, nil
	case !pr.Open:
		return result, c.abort(ctx, j, "Aborted: the pull request is closed.", prow.Abort{Cause: prow.Closed})
	case lag > 0 && !before.current:
		return result, work.Later(min(lag, pollInterval))
	default:
		return result, c.abort(ctx, j, "Aborted: the pull request has a newer commit.", prow.Abort{Cause: prow.Pushed})
	}
}

// judge fills in whether a job is stale and, if it is held, its gate.
func (c *Controller) judge(ctx context.Context, j *prow.Job, result *check) (github.PullRequest, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	pr, err := c.opts.GitHub.PullRequest(ctx, j.Thread())
	if err != nil {
		return pr, err
	}
	result.stale = !pr.Open || pr.HeadSHA != j.Pull().SHA
	p, held := c.heldIn(j)
	if result.stale || !held || !hasGates(p) {
		return pr, nil
	}
	if approved, err := c.approved(ctx, p, j, pr); err != nil || !approved {
		result.gate = pool.NeedsApproval
		return pr, err
	}
	if p.WaitForChecks {
		if result.notGreen, err = c.notGreen(ctx, j); len(result.notGreen) > 0 {
			result.gate = pool.NeedsChecks
		}
	}
	return pr, err
}

func (c *Controller) abort(ctx context.Context, j *prow.Job, description string, mark prow.Abort) error {
	if err := c.opts.Cluster.Abort(ctx, j, description, mark); err != nil || c.opts.Cluster.DryRun() {
		return err
	}
	c.metrics.aborts.WithLabelValues(string(mark.Cause)).Inc()
	c.opts.Log.Info("Aborted a job", "job", j.Spec.Job, "prowjob", j.Name, "cause", mark.Cause)
	return nil
}

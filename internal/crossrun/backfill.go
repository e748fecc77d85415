package crossrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/inspect"
)

// Backfill says which past runs of one job to index.
type Backfill struct {
	Opener *artifacts.Opener
	// Runs are the job's runs, newest first, as Opener.Runs lists them.
	Runs []artifacts.RunRef
	// Since, if set, leaves out the runs that started before it.
	Since time.Time
	// Limit, if set, leaves out all but that many of the newest.
	Limit   int
	Inspect inspect.Options
	// Hidden marks every run as hidden, whatever its own records say.
	Hidden bool
	// Report hears of each run that was read, with its diagnosis or with the
	// reason why it has none.
	Report func(target string, d *diagnose.Diagnosis, err error)
}

// Backfill records the runs that the index lacks, and returns how many it had
// already. A run that cannot be read is reported and passed over; the error is
// for what would fail the next run too.
//
// A run that is in the index costs one look-up and no request, so a backfill
// that was interrupted can simply be started again.
func (x *Diagnoser) Backfill(ctx context.Context, b Backfill) (known int, err error) {
	runs := b.Runs
	if b.Limit > 0 {
		runs = runs[:min(len(runs), b.Limit)]
	}
	if !b.Since.IsZero() {
		runs = runs[:sort.Search(len(runs), func(i int) bool { return x.startedBefore(ctx, b, runs[i].Target) })]
	}
	// Oldest first, so that each run is read in the light of the green one before it.
	for _, ref := range slices.Backward(runs) {
		if r, err := x.recorded(ctx, ref.Target); err != nil {
			return known, err
		} else if r != nil && !r.InProgress() {
			known++
			continue
		}
		var d *diagnose.Diagnosis
		run, err := b.Opener.Open(ctx, ref.Target)
		if err == nil {
			d, err = x.Record(ctx, run, Request{Inspect: b.Inspect, Known: diagnose.Run{Hidden: b.Hidden}})
		}
		if ctx.Err() != nil || errors.Is(err, history.ErrFull) || errors.Is(err, artifacts.ErrUnavailable) {
			return known, fmt.Errorf("index %s: %w", ref.Target, cmp.Or(err, ctx.Err()))
		}
		b.Report(ref.Target, d, err)
	}
	return known, nil
}

// recorded returns the record of the run that a link's path names, or nil.
func (x *Diagnoser) recorded(ctx context.Context, link string) (*diagnose.Record, error) {
	run, ok := runAt(link)
	if !ok {
		return nil, nil
	}
	return x.opts.Index.Lookup(ctx, run.Job, run.BuildID)
}

// startedBefore reports whether a run is known to be older than b.Since.
func (x *Diagnoser) startedBefore(ctx context.Context, b Backfill, target string) bool {
	var started time.Time
	if r, _ := x.recorded(ctx, target); r != nil {
		started = r.Started
	} else if run, err := b.Opener.Open(ctx, target); err == nil {
		facts, _ := inspect.Facts(ctx, run)
		started = facts.Started
	}
	return !started.IsZero() && started.Before(b.Since)
}

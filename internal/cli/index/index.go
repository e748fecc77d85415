// Package index is the index subcommand.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/cli/reading"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inspect"
)

type options struct {
	reading   reading.Flags
	history   string
	last      int
	retention string
}

// Command returns the subcommand.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "index --history FILE TARGET...",
		Short: "Record runs, so that diagnose can compare with them",
		Long: `Record runs in a history file, which "scalewarden diagnose --history" compares with.

A TARGET is one run, as a link or a folder, or a whole job: Deck's job history,
logs/JOB or pr-logs/directory/JOB in a bucket, or a folder of numbered runs. Of a
job in a bucket, only the runs that the file lacks are read. Record green runs too.

A run that cannot be read is reported, and the others are still recorded.`,
		Example: `  scalewarden index --history runs.db gs://ci-logs/logs/ci-scale
  scalewarden index --history runs.db --last 20 https://prow.example.com/job-history/gs/ci-logs/pr-logs/directory/pull-scale
  scalewarden index --history runs.db downloads/*`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("index takes at least one TARGET: a run, or a job's folder of runs")
			}
			return nil
		},
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.history, "history", "", "the `FILE` to record in, which is created if need be (required)")
	flags.IntVar(&o.last, "last", 100, "how many of a job's latest runs to record; 0 is all")
	flags.StringVar(&o.retention, "retention", "90d", "forget the runs that were recorded longer ago than this `DURATION`")
	o.reading.Register(cmd)
	return cmd
}

func (o *options) run(cmd *cobra.Command, targets []string) error {
	var retention config.Duration
	switch err := retention.UnmarshalText([]byte(o.retention)); {
	case o.history == "":
		return errors.New("--history is required: it names the file to record in")
	case o.last < 0:
		return fmt.Errorf("--last is %d, and cannot be negative", o.last)
	case err != nil:
		return fmt.Errorf("--retention: %w", err)
	}
	opts, err := o.reading.Inspect()
	if err != nil {
		return err
	}
	opener, err := o.reading.Opener(cmd)
	if err != nil {
		return err
	}
	ctx, log := cmd.Context(), reading.Warnings(cmd.ErrOrStderr())
	index, err := history.Open(ctx, o.history, history.Options{Log: log})
	if err != nil {
		return err
	}
	defer index.Close()
	if _, err := index.Prune(ctx, retention.Std()); err != nil {
		return err
	}

	s := session{
		diagnoser: crossrun.New(crossrun.Options{Index: index, Log: log}), opener: opener, opts: opts, last: o.last,
		stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(),
	}
	if err := s.record(ctx, targets); err != nil {
		return err
	}
	total, err := index.Len(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.stdout, "%d recorded, %d known already, %d in %s\n", s.recorded, s.known, total, o.history)
	if s.unreadable > 0 {
		return fmt.Errorf("%d could not be recorded", s.unreadable)
	}
	return nil
}

// session records the targets of one command, and counts the outcomes.
type session struct {
	diagnoser      *crossrun.Diagnoser
	opener         *artifacts.Opener
	opts           inspect.Options
	last           int
	stdout, stderr io.Writer

	recorded, known, unreadable int
}

// record returns only the errors that would fail every further target.
func (s *session) record(ctx context.Context, targets []string) error {
	type single struct {
		target  string
		run     *artifacts.Run
		started time.Time
	}
	var singles []single
	for _, target := range targets {
		// What cannot be listed as a job gets its error from being opened as a run.
		if refs, _ := s.opener.Runs(ctx, target); len(refs) > 0 {
			known, err := s.diagnoser.Backfill(ctx, crossrun.Backfill{Opener: s.opener, Runs: refs, Limit: s.last, Inspect: s.opts, Report: s.report})
			if s.known += known; err != nil {
				return err
			}
			continue
		}
		run, err := s.opener.Open(ctx, target)
		if err != nil {
			s.report(target, nil, err)
			continue
		}
		if _, isFile := run.Single(); isFile {
			s.report(target, nil, history.ErrAnonymous)
			continue
		}
		facts, _ := inspect.Facts(ctx, run) // Recording it meets any error again.
		singles = append(singles, single{target, run, facts.Started})
	}

	// A run is read in the light of the green one before it, in whichever order they were named.
	slices.SortStableFunc(singles, func(a, b single) int { return a.started.Compare(b.started) })
	for _, one := range singles {
		d, err := s.diagnoser.Record(ctx, one.run, crossrun.Request{Inspect: s.opts})
		if ctx.Err() != nil || errors.Is(err, history.ErrFull) {
			return cmp.Or(err, ctx.Err())
		}
		s.report(one.target, d, err)
	}
	return ctx.Err()
}

func (s *session) report(target string, d *diagnose.Diagnosis, err error) {
	if err != nil {
		s.unreadable++
		fmt.Fprintf(s.stderr, "%s: %s\n", inert.Line(target), inert.Terminal(reading.WithHint(err, target).Error()))
		return
	}
	s.recorded++
	outcome := string(d.Category)
	if d.Run.InProgress() {
		outcome = "in progress"
	}
	fmt.Fprintf(s.stdout, "%-17s %s %s\n", outcome, inert.Line(d.Run.Job), inert.Line(string(d.Run.BuildID)))
}

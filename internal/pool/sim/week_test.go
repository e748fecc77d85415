package sim

import (
	"slices"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/pool"
)

// A tally sums up the jobs that were asked for within the week.
type tally struct {
	presubmits, periodics counts
	// Of the starts that the bot predicted, these came before, within and after
	// the first range that it gave.
	early, onTime, late int
	widths              []time.Duration
}

type counts struct {
	waits    []time.Duration // One for each run that started.
	overlaps int             // Runs that started while as many had pods as the pool has room for.
	dirty    int             // Other runs that started while no clean project was left for them.
	unleased int             // Runs that built and then failed for want of a project.
	lost     int             // Holds that expired, and ticks that horologium dropped.
}

func counted(r *run) bool { return !r.Created.Before(weekStart) && r.Created.Before(weekEnd) }

func (t *tally) of(r *run) *counts {
	switch {
	case !counted(r):
		return &counts{}
	case r.Kind == pool.Periodic:
		return &t.periodics
	default:
		return &t.presubmits
	}
}

func (t *tally) started(r *run, overlap, dirty bool) {
	c := t.of(r)
	c.waits = append(c.waits, r.Started.Sub(r.Created))
	if overlap {
		c.overlaps++
	}
	if dirty {
		c.dirty++
	}
	if r.promised.IsZero() || !counted(r) {
		return
	}
	t.widths = append(t.widths, r.promised.Latest.Sub(r.promised.Earliest))
	switch {
	case r.Started.Before(r.promised.Earliest):
		t.early++
	case r.Started.After(r.promised.Latest):
		t.late++
	default:
		t.onTime++
	}
}

// weeks plays the real schedule n times, each with other presubmits and fates.
func weeks(tb testing.TB, s site, how strategy, n uint64) tally {
	tb.Helper()
	var t tally
	for seed := range n {
		play(s, how, s.week(tb, seed), &t)
	}
	return t
}

func hours(durations []time.Duration, percentile int) float64 {
	if len(durations) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(durations))[(len(durations)-1)*percentile/100].Hours()
}

// BenchmarkWeek reports sums over 50 weeks. Its figures are the same on any machine.
func BenchmarkWeek(b *testing.B) {
	for _, s := range sites {
		for _, how := range []strategy{noQueue, plankAlone, botPresubmits, botAll} {
			b.Run(s.name+"/"+how.name, func(b *testing.B) {
				var t tally
				for b.Loop() {
					t = weeks(b, s, how, 50)
				}
				b.ReportMetric(0, "ns/op")
				for kind, c := range map[string]counts{"presubmit": t.presubmits, "periodic": t.periodics} {
					b.ReportMetric(float64(len(c.waits)), kind+"-runs")
					b.ReportMetric(float64(c.overlaps), kind+"-overlaps")
					b.ReportMetric(float64(c.dirty), kind+"-dirty-starts")
					b.ReportMetric(float64(c.unleased), kind+"-lease-failures")
					b.ReportMetric(float64(c.lost), kind+"-never-ran")
					b.ReportMetric(hours(c.waits, 50), kind+"-wait-p50-h")
					b.ReportMetric(hours(c.waits, 90), kind+"-wait-p90-h")
					b.ReportMetric(hours(c.waits, 100), kind+"-wait-max-h")
				}
				if ranges := float64(len(t.widths)); ranges > 0 {
					b.ReportMetric(ranges, "ranges")
					b.ReportMetric(100*float64(t.onTime)/ranges, "range-held-%")
					b.ReportMetric(100*float64(t.late)/ranges, "range-overrun-%")
					b.ReportMetric(hours(t.widths, 50), "range-width-p50-h")
				}
			})
		}
	}
}

func (c counts) harm() int { return c.overlaps + c.dirty + c.unleased }

func TestWeek(t *testing.T) {
	const n = 5
	for _, s := range sites {
		t.Run(s.name, func(t *testing.T) {
			// The controls show that these weeks can do harm at all.
			if got := weeks(t, s, noQueue, n); got.presubmits.overlaps == 0 {
				t.Error("no overlap without a queue")
			}
			if got := weeks(t, s, plankAlone, n); got.presubmits.harm() == 0 {
				t.Error("no overlap and no dirty start under plank's queue alone")
			}

			all := weeks(t, s, botAll, n)
			if all.presubmits.harm()+all.periodics.harm() > 0 || len(all.presubmits.waits) == 0 || len(all.periodics.waits) == 0 {
				t.Errorf("with every job held: presubmits %+v, periodics %+v", all.presubmits, all.periodics)
			}
			// A periodic in the real queue starts when plank says, and may then take
			// the project that a released presubmit was about to lease.
			if got := weeks(t, s, botPresubmits, n).presubmits; got.overlaps+got.dirty > 0 || len(got.waits) == 0 {
				t.Errorf("with only presubmits held: %+v", got)
			}
		})
	}
}

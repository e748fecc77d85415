package poolview

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/internal/pool"
)

const day = 24 * time.Hour

// The timeline's measures, in pixels. Across, it is measured in percent, so
// that it fills any screen while its text keeps its size.
const (
	axisHeight = 24
	laneHeight = 26
)

// minBar keeps a run of a few minutes visible, in percent of the width.
const minBar = 0.5

// A timeline shows the runs from a midnight until now. Runs that overlap are in
// different lanes, so the number of lanes is the most that ran at once.
type timeline struct {
	Height int
	Days   []tick
	Bars   []bar
}

type tick struct {
	X     percent
	Label string
}

type bar struct {
	pool.Entry
	X, Width percent
	Y        int
}

type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// newTimeline returns nil if nothing has run.
func newTimeline(v pool.View) *timeline {
	runs := slices.DeleteFunc(slices.Concat(v.Recent, v.Holders), func(e pool.Entry) bool { return e.Started.IsZero() })
	if len(runs) == 0 {
		return nil
	}
	slices.SortStableFunc(runs, func(a, b pool.Entry) int { return a.Started.Compare(b.Started) })
	// Prow forgets old jobs, so days before the first known run would only look idle.
	width := min(max(v.At.Sub(runs[0].Started), time.Hour), pool.RecentWindow)
	from := v.At.Add(-width).UTC().Truncate(day)
	at := func(t time.Time) percent {
		return percent(min(max(100*float64(t.Sub(from))/float64(v.At.Sub(from)), 0), 100))
	}

	t := &timeline{}
	for midnight := from; midnight.Before(v.At); midnight = midnight.Add(day) {
		const labelRoom = 10 // Percent. A day that has only begun has no room for its name.
		d := tick{X: at(midnight)}
		if d.X < 100-labelRoom {
			d.Label = midnight.Format("Mon")
		}
		t.Days = append(t.Days, d)
	}
	var laneEnds []time.Time
	for _, run := range runs {
		end := cmp.Or(run.Ended, v.At)
		if run.Phase.Holds() {
			end = v.At
		}
		lane := slices.IndexFunc(laneEnds, func(free time.Time) bool { return !free.After(run.Started) })
		if lane < 0 {
			lane, laneEnds = len(laneEnds), append(laneEnds, end)
		}
		laneEnds[lane] = end
		x := min(at(run.Started), 100-minBar)
		t.Bars = append(t.Bars, bar{Entry: run, X: x, Width: max(at(end)-x, minBar), Y: axisHeight + lane*laneHeight})
	}
	t.Height = axisHeight + len(laneEnds)*laneHeight
	return t
}

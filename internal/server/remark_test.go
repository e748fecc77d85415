package server

import (
	"testing"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

func TestRemark(t *testing.T) {
	const inUse = "Another job is using the pool, so it may have to wait its turn."
	for name, tc := range map[string]struct {
		// queue is the run's, and other that of an unfinished job.
		queue, other string
		view         pool.View
		want         string
	}{
		"free":          {queue: "hold", want: "The pool is free now."},
		"busy":          {queue: "scale", other: "scale", want: inUse},
		"about to be":   {queue: "scale", other: "hold", view: pool.View{Queue: []pool.Entry{{Place: 1}}}, want: inUse},
		"one at a gate": {queue: "scale", other: "hold", view: pool.View{Queue: []pool.Entry{{}}}, want: "The pool is free now."},
		"tearing down":  {queue: "scale", view: pool.View{Holders: []pool.Entry{{Phase: pool.TearingDown}}}},
		"nothing clean": {queue: "scale", view: pool.View{Boskos: &pool.Boskos{Dirty: 1}}},
		"paused":        {queue: "scale", other: "hold", view: pool.View{State: pool.StatePaused}},
		"at fault":      {queue: "scale", view: pool.View{State: pool.StateFault}},
		"no pool":       {queue: "other"},
	} {
		cfg := &config.Operator{Pools: map[string]config.Pool{"p": {Name: "p", Queue: "scale", HoldQueue: "hold", Mode: config.Enforce}}}
		prow := prowtest.New(prowtest.Options{})
		if tc.other != "" {
			prow.Add(prowtest.Periodic("ci-scale", tc.other))
		}
		tc.view.Name = "p"
		if got := remark(cfg, prow.Cluster(), []pool.View{tc.view}, diagnose.Run{Queue: tc.queue}); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

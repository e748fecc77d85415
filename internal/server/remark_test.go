package server

import (
	"testing"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

func TestRemark(t *testing.T) {
	for name, tc := range map[string]struct {
		queue string
		busy  bool
		view  pool.View
		want  string
	}{
		"free":          {queue: "hold", want: "The pool is free now."},
		"busy":          {queue: "scale", busy: true, want: "Another job is using the pool, so it may have to wait its turn."},
		"nothing clean": {queue: "scale", view: pool.View{Boskos: &pool.Boskos{Dirty: 1}}},
		"paused":        {queue: "scale", view: pool.View{Pause: &pool.Pause{}}},
		"no pool":       {queue: "other"},
	} {
		cfg := &config.Operator{Pools: map[string]config.Pool{"p": {Name: "p", Queue: "scale", HoldQueue: "hold", Mode: config.Enforce}}}
		prow := prowtest.New(prowtest.Options{})
		if tc.busy {
			prow.Add(prowtest.Periodic("ci-scale", "scale"))
		}
		tc.view.Name = "p"
		if got := remark(cfg, prow.Cluster(), []pool.View{tc.view}, diagnose.Run{Queue: tc.queue}); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

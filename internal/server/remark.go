package server

import (
	"slices"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// remark says what a repeat of run would find in its pool, or "" if that is not
// plain. Jobs come from the cache, since a view may still show the run itself.
func remark(cfg *config.Operator, cluster *prow.Cluster, views []pool.View, run diagnose.Run) string {
	p, ok := prow.Member{Job: run.Job, Queue: run.Queue}.Pool(cfg)
	if !ok {
		return ""
	}
	i := slices.IndexFunc(views, func(v pool.View) bool { return v.Name == p.Name })
	if i < 0 || views[i].State == pool.StatePaused || views[i].State == pool.StateFault {
		return ""
	}
	view := views[i]
	active := slices.DeleteFunc(cluster.Users(p), func(j *prow.Job) bool { return !j.Active() })
	gated := slices.DeleteFunc(slices.Clone(view.Queue), func(e pool.Entry) bool { return e.Place > 0 })
	switch inUse := len(active) > len(gated); {
	case inUse && p.Mode == config.Observe:
		return "Another job is using the pool."
	case inUse:
		return "Another job is using the pool, so it may have to wait its turn."
	case view.Boskos != nil && view.Boskos.Free == 0,
		slices.ContainsFunc(view.Holders, func(e pool.Entry) bool { return e.Phase == pool.TearingDown }):
		return ""
	default:
		return "The pool is free now."
	}
}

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
	if slices.ContainsFunc(cluster.Users(p), (*prow.Job).Active) {
		if p.Mode == config.Observe {
			return "Another job is using the pool."
		}
		return "Another job is using the pool, so it may have to wait its turn."
	}
	i := slices.IndexFunc(views, func(v pool.View) bool { return v.Name == p.Name })
	if i < 0 || p.Mode == config.Paused || views[i].Pause != nil {
		return ""
	}
	if boskos := views[i].Boskos; boskos != nil && boskos.Free == 0 {
		return ""
	}
	return "The pool is free now."
}

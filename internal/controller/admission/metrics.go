package admission

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

type metrics struct {
	waits  *prometheus.HistogramVec
	aborts *prometheus.CounterVec
}

func newMetrics(c *Controller) metrics {
	factory := promauto.With(c.opts.Metrics)
	if c.opts.Metrics != nil {
		c.opts.Metrics.MustRegister(gauges{c})
	}
	return metrics{
		waits: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "scalewarden_pool_wait_seconds",
			Help:    "How long released jobs had waited.",
			Buckets: []float64{1, 10, 60, 600, 3600, 4 * 3600, 8 * 3600, 16 * 3600, 24 * 3600, 48 * 3600},
		}, []string{"pool"}),
		aborts: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "scalewarden_admission_aborts_total",
			Help: "Jobs that admission aborted, by cause: closed, pushed, expired or cancelled.",
		}, []string{"cause"}),
	}
}

var (
	jobsGauge      = gauge("pool_jobs", "A pool's jobs by phase: held, starting, running or tearing-down.", "pool", "phase")
	capacityGauge  = gauge("pool_capacity", "How many jobs may hold a pool. Negative is unlimited.", "pool")
	stateGauge     = gauge("pool_state", "1 for the state that a pool is in.", "pool", "state")
	oldestGauge    = gauge("pool_oldest_wait_seconds", "The longest wait among a pool's held jobs.", "pool")
	contendedGauge = gauge("pool_contended_jobs", "Jobs that went into a pool that had no room for them.", "pool")
	boskosGauge    = gauge("pool_boskos_resources", "A pool's Boskos resources by state. Absent while Boskos gives no answer.", "pool", "state")
	strandedGauge  = gauge("stranded_jobs", "Waiting jobs that nothing will start until an operator acts.", "queue", "reason")
)

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("scalewarden_"+name, help, labels, nil)
}

// gauges reads the boards at each scrape, so a removed pool leaves no series.
type gauges struct{ c *Controller }

func (g gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{jobsGauge, capacityGauge, stateGauge, oldestGauge, contendedGauge, boskosGauge, strandedGauge} {
		out <- desc
	}
}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	emit := func(desc *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	for _, b := range g.c.allBoards() {
		name := b.snapshot.Config.Name
		phases := map[pool.Phase]int{}
		var oldest time.Duration
		for _, j := range b.snapshot.Jobs {
			if phases[j.Phase]++; j.Phase == pool.Held {
				oldest = max(oldest, g.c.opts.Now().Sub(j.Since()))
			}
		}
		for _, phase := range []pool.Phase{pool.Held, pool.Starting, pool.Running, pool.TearingDown} {
			emit(jobsGauge, phases[phase], name, string(phase))
		}
		current := map[pool.State]int{b.plan.State: 1}
		for _, state := range pool.States() {
			emit(stateGauge, current[state], name, string(state))
		}
		emit(capacityGauge, b.snapshot.Capacity, name)
		emit(oldestGauge, int(oldest.Seconds()), name)
		emit(contendedGauge, len(b.contended()), name)
		if k := b.snapshot.Boskos; k != nil && k.Problem == "" {
			for state, n := range map[string]int{"free": k.Free, "busy": k.Busy, "dirty": k.Dirty, "cleaning": k.Cleaning, "other": k.Other} {
				emit(boskosGauge, n, name, state)
			}
		}
	}

	counts := map[stranding]int{}
	g.c.mu.Lock()
	for _, s := range g.c.stranded {
		counts[s]++
	}
	g.c.mu.Unlock()
	for s, n := range counts {
		emit(strandedGauge, n, s.queue, s.reason)
	}
}

// stranding is why nothing will start a waiting job.
type stranding struct{ queue, reason string }

// findStranded looks at every job, also those of no pool, and warns once of each
// that is stranded.
func (c *Controller) findStranded() {
	stranded := map[string]stranding{}
	c.mu.Lock()
	known := c.stranded
	c.mu.Unlock()
	for _, j := range c.opts.Cluster.Jobs() {
		reason := c.strandedBy(j)
		if reason == "" {
			continue
		}
		s := stranding{j.Spec.JobQueueName, reason}
		if stranded[j.Name] = s; known[j.Name] != s {
			c.opts.Log.Error(nil, "A held job is stranded", "job", j.Spec.Job, "prowjob", j.Name, "queue", s.queue, "reason", reason)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stranded = stranded
}

func (c *Controller) isOverdue(j *prow.Job) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.overdue[j.Name]
}

func (c *Controller) strandedBy(j *prow.Job) string {
	if !j.Waiting() || j.Spec.JobQueueName == "" {
		return ""
	}
	capacity, known := c.opts.Settings().Capacities[j.Spec.JobQueueName]
	p, held := c.heldIn(j)
	switch {
	case !known:
		return string(pool.UnknownQueue)
	case capacity != 0:
		return ""
	case !held:
		return "no-pool"
	case c.opts.Cluster.DryRun():
		return string(pool.DryRun)
	case c.isOverdue(j):
		return string(pool.Refused)
	}
	switch w, _ := c.boardOf(p.Name).wait(j.Name); w.Reason {
	case pool.UnknownQueue, pool.Refused, pool.ClusterDown, pool.Unverified:
		return string(w.Reason)
	default:
		return ""
	}
}

package work

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// outcome is what became of a key.
type outcome string

const (
	done      outcome = "done"
	postponed outcome = "postponed"
	retried   outcome = "retried"
	abandoned outcome = "abandoned"
	refused   outcome = "refused"
)

type metrics struct {
	outcomes *prometheus.CounterVec
}

// newMetrics registers a queue's metrics, unless the registerer is nil.
func newMetrics(registerer prometheus.Registerer, queue string, depth func() int) metrics {
	factory, labels := promauto.With(registerer), prometheus.Labels{"queue": queue}
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name:        "scalewarden_work_unfinished",
		Help:        "Keys that are ready, running or delayed.",
		ConstLabels: labels,
	}, func() float64 { return float64(depth()) })
	m := metrics{outcomes: factory.NewCounterVec(prometheus.CounterOpts{
		Name:        "scalewarden_work_total",
		Help:        "Keys by outcome: done, postponed, retried, abandoned or refused.",
		ConstLabels: labels,
	}, []string{"outcome"})}
	// A counter must exist at 0 for an alert to see its first increase.
	for _, o := range []outcome{done, postponed, retried, abandoned, refused} {
		m.outcomes.WithLabelValues(string(o))
	}
	return m
}

func (m metrics) count(o outcome) { m.outcomes.WithLabelValues(string(o)).Inc() }

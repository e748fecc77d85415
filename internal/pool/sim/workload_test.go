package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
)

// A site is a pool and the jobs that use it.
type site struct {
	name     string
	capacity int
	boskos   bool // Each slot is a project that a run leases and a janitor cleans.
	// bursts is how often in a week a change makes people ask for presubmits.
	// It is an assumption, set so that the pool is often full but keeps up.
	bursts int
	jobs   []definition
}

type definition struct {
	name           string
	cron           string // Empty for a presubmit.
	timeout        time.Duration
	maxConcurrency int
}

// sites are from the config of prow.k8s.io in kubernetes/test-infra. Jobs that
// use a pool but lack its queue there are given the queue here.
var sites = []site{
	{name: "aws-5k", capacity: 1, bursts: 3, jobs: []definition{
		{"ci-kubernetes-e2e-kops-aws-scale-amazonvpc-using-cl2", "1 7 * * 0,1,3,5", 480 * time.Minute, 0},
		{"ci-kubernetes-e2e-kops-aws-5000-node-dra-with-workload-amazonvpc-using-cl2", "1 7 * * 2,4,6", 480 * time.Minute, 0},
		{"pull-kops-ec2-master-scale-performance-5000", "", 480 * time.Minute, 1},
		{"pull-perf-tests-ec2-master-scale-performance-5000", "", 480 * time.Minute, 0},
	}},
	{name: "gce-5k", capacity: 4, boskos: true, bursts: 14, jobs: []definition{
		{"ci-kubernetes-e2e-gce-scale-correctness", "1 17 2-31/2 * *", 270 * time.Minute, 0},
		{"ci-kubernetes-e2e-gce-scale-performance-5000", "1 17 1-31/2 * *", 450 * time.Minute, 0},
		{"ci-kubernetes-e2e-gce-scale-performance-5000-experimental", "1 5 * * 2,6", 450 * time.Minute, 0},
		{"pull-kubernetes-gce-master-scale-performance-5000", "", 480 * time.Minute, 1},
		{"pull-kubernetes-gce-master-scale-performance-5000-experimental", "", 450 * time.Minute, 1},
		{"pull-perf-tests-gce-master-scale-performance-5000", "", 480 * time.Minute, 1},
		{"pull-kops-gce-master-scale-performance-5000", "", 480 * time.Minute, 1},
		{"pull-kops-gce-master-scale-performance-100", "", 480 * time.Minute, 1},
	}},
}

// Facts of prow.k8s.io and kubetest.
const (
	grace     = 15 * time.Minute // How long an aborted pod may tear down.
	retention = 48 * time.Hour   // How long sinker keeps a finished ProwJob.
	leaseWait = 5 * time.Minute  // How long a run waits for Boskos before it fails.
)

// Assumptions.
const (
	earlyFailures = 0.2  // The share of runs that fail, at any point after their build.
	pushes        = 0.2  // The share of presubmits whose author pushes and asks again.
	slowCleanups  = 0.05 // The share of projects on which the janitor needs hours.
	authors       = 6
)

// The week that counts begins on a Monday. The days before it give the bot the
// past runs that it would know of.
var (
	weekStart = time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC)
	weekEnd   = weekStart.AddDate(0, 0, 7)
	warmUp    = weekStart.Add(-retention)
)

// A request is a job with its fate, which is drawn beforehand so that each
// strategy meets the same week.
type request struct {
	pool.Job
	build, length, teardown, cleanup time.Duration
	fails                            bool
	pushed                           time.Time // When a push aborts it, or zero.
}

type dice struct{ *rand.Rand }

func (d dice) minutes(least, most int) time.Duration {
	return time.Duration(least+d.IntN(most-least+1)) * time.Minute
}

func (d dice) request(def definition, kind pool.Kind, at time.Time) request {
	timeout := int(def.timeout.Minutes())
	r := request{
		Job:      pool.Job{Name: def.name, Kind: kind, Created: at, Timeout: def.timeout, Grace: grace, MaxConcurrency: def.maxConcurrency},
		build:    d.minutes(10, 20),
		length:   d.minutes(timeout*50/100, timeout*75/100),
		teardown: d.minutes(5, 15),
		cleanup:  d.minutes(10, 40),
	}
	if r.fails = d.Float64() < earlyFailures; r.fails {
		r.length = d.minutes(30, int(r.length.Minutes()))
	}
	if d.Float64() < slowCleanups {
		r.cleanup = d.minutes(120, 240)
	}
	return r
}

// week returns the site's requests in order. Periodics go on for some days more,
// since the last presubmits of the week must still compete with them.
func (s site) week(tb testing.TB, seed uint64) []request {
	tb.Helper()
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	var requests []request
	var presubmits []definition
	for _, def := range s.jobs {
		if def.cron == "" {
			presubmits = append(presubmits, def)
			continue
		}
		schedule, err := cron.ParseStandard(def.cron)
		if err != nil {
			tb.Fatal(err)
		}
		for at := schedule.Next(warmUp); at.Before(weekEnd.AddDate(0, 0, 3)); at = schedule.Next(at) {
			requests = append(requests, d.request(def, pool.Periodic, at))
		}
	}

	span := int(weekEnd.Sub(warmUp).Minutes())
	for range s.bursts * span / int(weekEnd.Sub(weekStart).Minutes()) {
		start := warmUp.Add(d.minutes(0, span))
		// A burst is two to four PRs within an hour.
		for range 2 + d.IntN(3) {
			def := presubmits[d.IntN(len(presubmits))]
			pr, author := len(requests)+1, fmt.Sprint("author-", d.IntN(authors))
			for at := start.Add(d.minutes(0, 60)); !at.IsZero(); {
				r := d.request(def, pool.Presubmit, at)
				r.Repo, r.PR, r.Author, r.SHA = ident.Repo{Org: "example", Name: "project"}, pr, author, fmt.Sprint(len(requests))
				if at = (time.Time{}); d.Float64() < pushes {
					r.pushed = r.Created.Add(d.minutes(10, 360))
					at = r.pushed.Add(d.minutes(1, 10))
				}
				requests = append(requests, r)
			}
		}
	}
	slices.SortStableFunc(requests, func(a, b request) int { return a.Created.Compare(b.Created) })
	for i := range requests {
		requests[i].ID = fmt.Sprintf("%04d", i)
	}
	return requests
}

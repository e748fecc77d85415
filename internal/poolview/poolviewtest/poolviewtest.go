// Package poolviewtest has sample pools for tests of the pool pages.
package poolviewtest

import (
	"fmt"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
)

// Markup stands in every text of the pool named "hostile" that someone else controls.
const Markup = `"></title></svg><script>document.title='ran'</script><img src=x>`

// Secret is in the names of hidden jobs and in a password. No page may show it.
const Secret = "hush-hush"

var (
	now  = time.Date(2025, 3, 6, 14, 30, 0, 0, time.UTC)
	shop = ident.Repo{Org: "example", Name: "shop"}
)

// Views returns the pools "gce-5k", which is busy, "aws-5k", which is idle and
// only observed, "gpu", whose janitor is stuck, and "hostile", which is paused.
func Views() []pool.View {
	idle := snapshot("aws-5k", 1)
	idle.Config.Mode = config.Observe

	stuck := snapshot("gpu", 2, presubmit("pull-shop-gpu", 830, "author-a", time.Hour))
	stuck.Config.BoskosType = "gpu-project"
	stuck.Boskos = &pool.Boskos{Dirty: 1, Cleaning: 1, DirtySince: now.Add(-3 * time.Hour)}

	return []pool.View{view(busy()), view(idle), view(stuck), view(hostile())}
}

// view pins the estimates, so that a better estimator changes no golden page.
func view(s pool.Snapshot) pool.View {
	v := pool.NewView(s, now)
	for _, entries := range [][]pool.Entry{v.Holders, v.Queue} {
		for i := range entries {
			e, ahead := &entries[i], time.Duration(i)*time.Hour
			if !e.Expected.IsZero() {
				e.Expected = pool.Range{Earliest: now.Add(ahead), Latest: now.Add(3*time.Hour + 2*ahead)}
			}
			if e.NodeHours > 0 {
				e.NodeHours = 25_000
			}
		}
	}
	return v
}

func snapshot(name string, capacity int, jobs ...pool.Job) pool.Snapshot {
	return pool.Snapshot{Capacity: capacity, Jobs: jobs, Config: config.Pool{
		Name: name, Mode: config.Enforce, JanitorStuckAfter: config.Duration(time.Hour),
		MaxHold: config.Duration(48 * time.Hour), Ageing: config.Duration(12 * time.Hour),
	}}
}

// presubmit returns a held job that was asked for some time ago.
func presubmit(name string, pr int, author string, ago time.Duration) pool.Job {
	return pool.Job{
		ID: fmt.Sprint("job-", pr), Name: name, Kind: pool.Presubmit, Phase: pool.Held,
		Repo: shop, PR: pr, Author: author, Created: now.Add(-ago), Timeout: 8 * time.Hour,
	}
}

func started(j pool.Job) pool.Job {
	j.Phase, j.Started, j.Admitted, j.URL = pool.Running, j.Created, true, "https://prow.example.com/view/"+j.ID
	return j
}

func finished(j pool.Job, took time.Duration, result pool.Result) pool.Job {
	j = started(j)
	j.Phase, j.Ended, j.Result = pool.Finished, j.Started.Add(took), result
	return j
}

func hidden(j pool.Job) pool.Job {
	j.Hidden, j.ID, j.Name, j.Author, j.Repo.Name = true, Secret+j.ID, Secret, Secret, Secret
	return j
}

func busy() pool.Snapshot {
	const job = "pull-shop-gce-master-scale-performance-5000"
	gated := presubmit(job, 825, "author-d", 20*time.Minute)
	gated.Gate = pool.NeedsApproval
	s := snapshot("gce-5k", 2,
		started(presubmit(job, 812, "author-a", 130*time.Minute)),
		hidden(started(presubmit(job, 3, "", time.Hour))),
		presubmit(job, 817, "author-b", 95*time.Minute),
		hidden(presubmit(job, 4, "", time.Hour)),
		presubmit(job, 820, "author-a", 40*time.Minute),
		gated,
		hidden(finished(presubmit(job, 2, "", 30*time.Hour), time.Hour, pool.Success)),
		finished(presubmit(job, 801, "author-c", 44*time.Hour), 5*time.Hour, pool.Failure),
		finished(presubmit(job, 790, "author-b", 59*time.Hour), 4*time.Minute, pool.Aborted),
	)
	for day := range 4 {
		periodic := pool.Job{ID: fmt.Sprint("nightly-", day), Name: "ci-shop-scale-5000", Kind: pool.Periodic, Created: now.Add(-time.Duration(21+24*day) * time.Hour)}
		s.Jobs = append(s.Jobs, finished(periodic, 6*time.Hour, pool.Success))
	}
	s.Config.Rules = "A run takes about five hours.\nTry the 100-node job first."
	s.Config.BoskosType, s.Config.RequireLabel, s.Config.Nodes = "scale-project", "scale-approved", 5000
	s.Config.Admins.Users = []string{"admin-a", "admin-b"}
	s.Boskos = &pool.Boskos{Busy: 3, Dirty: 1, Owners: map[string]int{job: 1, Secret: 1, "a-laptop": 1}}
	return s
}

func hostile() pool.Snapshot {
	holder := started(presubmit(Markup, 1, Markup, time.Hour))
	holder.ID, holder.URL, holder.Repo.Name, holder.Admitted = Markup, "javascript:document.title='ran'", Markup, false
	s := snapshot("hostile", 1, holder, presubmit(fmt.Sprintf("pull-%0200d", 0), 2, "author-a", time.Hour))
	s.Config.Rules, s.Config.RequireLabel = Markup+"\x1b[2J", Markup
	s.Pause = &pool.Pause{By: Markup, Reason: Markup + " https://admin:" + Secret + "@example.com", Since: now.Add(-time.Hour)}
	return s
}

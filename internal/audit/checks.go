package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// A poolAudit runs the checks on one pool.
type poolAudit struct {
	prow  *Prow
	pool  config.Pool
	users []Job
	// queue is the pool's, or the one proposed for a pool that has none.
	queue string
	// size is how many runs fit at once, or 0 if nothing tells.
	size int
	// nodes is the size of the largest user's cluster.
	nodes    int
	findings []Finding
}

func newPoolAudit(prow *Prow, p config.Pool, opts Options) *poolAudit {
	a := &poolAudit{
		prow: prow, pool: p, users: prow.Users(p), queue: cmp.Or(p.Queue, p.Name),
		size: Size(p, opts.BoskosSizes), findings: []Finding{},
	}
	for _, j := range a.users {
		a.nodes = max(a.nodes, j.Usage.Nodes)
	}
	return a
}

// Size returns how many runs fit in a pool at once, or 0 if nothing tells.
func Size(p config.Pool, boskosSizes map[string]int) int {
	switch {
	case boskosSizes[p.BoskosType] > 0:
		return boskosSizes[p.BoskosType]
	case p.CapacityStated:
		return p.Capacity
	case p.BoskosType == "" && len(p.Match.Projects) > 0:
		// However many projects there are, two runs of one job use the same.
		return 1
	default:
		return 0
	}
}

func (a *poolAudit) run() PoolReport {
	a.checkQueue()
	a.checkHoldQueue()
	a.checkInRepoConfig()
	for _, j := range a.users {
		a.checkJob(j)
	}
	return PoolReport{Name: a.pool.Name, Queue: a.pool.Queue, Jobs: len(a.users), Findings: a.findings}
}

func (a *poolAudit) checkQueue() {
	size := max(a.size, 1)
	switch capacity, defined := a.prow.Capacities()[a.queue]; {
	case !defined && a.pool.Queue != "":
		a.reportCapacity(UnknownQueue, High, a.queue, size, "plank does not know the pool's queue %q. A job released into it would wait for ever.", a.queue)
	case !defined:
		hint := ""
		if a.size == 0 {
			hint = " Its size is not known, so replace the 1 with the number of runs that fit at once."
		}
		a.reportCapacity(UnknownQueue, a.collision(), a.queue, size, "The pool has no queue, so nothing limits how many of its jobs run at once.%s", hint)
	case capacity == 0:
		a.reportCapacity(Stranded, High, a.queue, size, "The pool's queue %q has capacity 0, so its jobs never start.", a.queue)
	case capacity < 0:
		a.reportCapacity(QueueTooLarge, a.collision(), a.queue, size, "The pool's queue %q is unlimited.", a.queue)
	case a.size > 0 && capacity > a.size:
		a.reportCapacity(QueueTooLarge, a.collision(), a.queue, size, "Queue %q starts %d runs at once, but the pool has room for %d.", a.queue, capacity, a.size)
	}
}

// collision is the severity of one run too many. Boskos never leases a project
// twice, so among jobs with no queue at all the late one only fails to get a lease.
func (a *poolAudit) collision() Severity {
	if a.pool.BoskosType != "" && a.pool.Queue == "" {
		return Medium
	}
	return High
}

func (a *poolAudit) checkHoldQueue() {
	hold := a.pool.HoldQueue
	switch capacity, defined := a.prow.Capacities()[hold]; {
	case hold == "":
	case !defined:
		a.reportCapacity(UnknownQueue, Medium, hold, 0, "plank does not know the pool's hold queue %q, so no job can be held.", hold)
	case capacity != 0:
		a.reportCapacity(HoldQueueOpen, High, hold, 0, "Hold queue %q has capacity %d, so plank starts its jobs beside those that were released.", hold, capacity)
	}
}

func (a *poolAudit) checkInRepoConfig() {
	enabled := a.prow.Config.InRepoConfig.Enabled
	for _, scope := range slices.Sorted(maps.Keys(enabled)) {
		if enabled[scope] == nil || !*enabled[scope] {
			continue
		}
		i := slices.IndexFunc(a.users, func(j Job) bool {
			repo := scope
			if scope == "*" || strings.HasPrefix(j.Repo, scope+"/") {
				repo = cmp.Or(j.Repo, scope) // A repository may be allowed more than its organization.
			}
			return a.prow.Config.InRepoConfigEnabled(repo) && a.prow.Config.InRepoConfigAllowsCluster(j.Cluster, repo)
		})
		if i < 0 {
			continue
		}
		a.findings = append(a.findings, Finding{
			Check: InRepoConfig, Severity: Medium, File: a.prow.Path, nodes: a.nodes,
			Message: fmt.Sprintf("Pull requests in %q define their own jobs, and may run them in the pool's cluster %q with no queue. "+
				"Turn that off, or take the cluster out of in_repo_config.allowed_clusters.", scope, a.users[i].Cluster),
			Fix: Fix{Path: []string{"in_repo_config", "enabled"}, Settings: []Setting{{Scalar(scope), "false"}}},
		})
	}
}

var errorOnEviction = Setting{"error_on_eviction", "true"}

func (a *poolAudit) checkJob(j Job) {
	holds := a.pool.HoldQueue != "" && j.Type == prowapi.PresubmitJob
	held := a.pool.HoldQueue != "" && j.Queue == a.pool.HoldQueue
	if j.MaxConcurrency > 0 && (held || holds) {
		a.reportJob(j, MaxConcurrency, Low, []Setting{{"max_concurrency", "0"}},
			"plank counts older held runs against max_concurrency. The bot takes the limit over when it releases a run, but one that skips the hold waits behind them.")
	}
	if !held && j.Queue != a.queue {
		a.reportOutsider(j, holds)
		return
	}
	if holds && !held && a.pool.Mode != config.Observe {
		a.reportJob(j, NotHeld, Medium, []Setting{queueName(a.pool.HoldQueue)},
			"Starts in the pool's queue, where the bot cannot hold it.")
	}
	if j.restartsOnEviction() {
		a.reportJob(j, Eviction, Low, []Setting{errorOnEviction},
			"When its pod is evicted, plank starts it again at once, on top of what the first attempt left behind.")
	}
}

func (a *poolAudit) reportOutsider(j Job, hold bool) {
	fix := []Setting{queueName(a.queue)}
	if hold {
		fix[0] = queueName(a.pool.HoldQueue)
	}
	if j.restartsOnEviction() {
		fix = append(fix, errorOnEviction)
	}
	where := "no queue"
	if j.Queue != "" {
		where = fmt.Sprintf("queue %q", j.Queue)
	}
	a.reportJob(j, OutsideQueue, a.collision(), fix, fmt.Sprintf("Uses the pool through its %s, but is in %s.", j.Why(a.pool), where))
}

func (a *poolAudit) reportJob(j Job, check Check, severity Severity, fix []Setting, message string) {
	a.findings = append(a.findings, j.finding(check, severity, Fix{Settings: fix}, message))
}

func (a *poolAudit) reportCapacity(check Check, severity Severity, queue string, capacity int, format string, args ...any) {
	a.findings = append(a.findings, Finding{
		Check: check, Severity: severity, File: a.prow.Path, Message: fmt.Sprintf(format, args...), nodes: a.nodes,
		Fix: Fix{Path: []string{"plank", "job_queue_capacities"}, Settings: []Setting{{Scalar(queue), strconv.Itoa(capacity)}}},
	})
}

func (j Job) finding(check Check, severity Severity, fix Fix, message string) Finding {
	return Finding{Check: check, Severity: severity, File: j.File, Line: j.Line, Job: j.Job, Message: message, Fix: fix, nodes: j.Usage.Nodes}
}

func queueName(queue string) Setting { return Setting{"job_queue_name", Scalar(queue)} }

// strayQueues reports, queue by queue, the jobs that nothing will ever start.
func strayQueues(prow *Prow, pools []config.Pool) []PoolReport {
	capacities := prow.Capacities()
	found := map[string][]Finding{}
	for _, j := range prow.Jobs {
		owned := slices.ContainsFunc(pools, func(p config.Pool) bool { return j.Queue == p.Queue || j.Queue == p.HoldQueue })
		switch capacity, defined := capacities[j.Queue]; {
		case j.Queue == "":
		case !defined:
			nearest := strictyaml.Nearest(j.Queue, slices.Sorted(maps.Keys(capacities)))
			message := fmt.Sprintf("Queue %q is not in plank.job_queue_capacities, so Prow refuses the whole configuration.", j.Queue)
			found[j.Queue] = append(found[j.Queue], j.finding(UnknownQueue, High, Fix{Settings: []Setting{queueName(nearest)}}, message))
		case capacity == 0 && !owned && prow.Refusal == nil:
			message := fmt.Sprintf("Queue %q has capacity 0 and is no pool's hold queue, so nothing starts the job.", j.Queue)
			found[j.Queue] = append(found[j.Queue], j.finding(Stranded, High, Fix{Settings: []Setting{queueName("")}}, message))
		}
	}
	var reports []PoolReport
	for queue, findings := range found {
		reports = append(reports, PoolReport{Name: queue, Queue: queue, Jobs: len(findings), Findings: findings})
	}
	return reports
}

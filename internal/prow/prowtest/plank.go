package prowtest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
)

const firstBuildID = 1001

// Presubmit returns a job as trigger would create it, with a timeout of 8 hours
// and a grace period of 15 minutes.
func Presubmit(job, queue string, pr ident.Thread, author, sha string) *prowapi.ProwJob {
	pj := Periodic(job, queue)
	pj.Spec.Type, pj.Spec.Report, pj.Spec.Context, pj.Spec.RerunCommand = prowapi.PresubmitJob, true, job, "/test "+job
	pj.Spec.Refs = &prowapi.Refs{
		Org: pr.Repo.Org, Repo: pr.Repo.Name, BaseRef: "main",
		Pulls: []prowapi.Pull{{Number: pr.Number, Author: author, SHA: sha}},
	}
	return pj
}

// Periodic returns a job as horologium would create it, with Presubmit's limits.
func Periodic(job, queue string) *prowapi.ProwJob {
	return &prowapi.ProwJob{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"prow.k8s.io/job": job}},
		Spec: prowapi.ProwJobSpec{
			Type: prowapi.PeriodicJob, Agent: prowapi.KubernetesAgent, Job: job, JobQueueName: queue,
			PodSpec: &corev1.PodSpec{Containers: []corev1.Container{{}}},
			DecorationConfig: &prowapi.DecorationConfig{
				Timeout:     &prowapi.Duration{Duration: 8 * time.Hour},
				GracePeriod: &prowapi.Duration{Duration: 15 * time.Minute},
			},
		},
	}
}

func spyglassURL(pj *prowapi.ProwJob) string {
	folder := "logs"
	if pr := prow.NewJob(pj).Thread(); !pr.IsZero() {
		folder = fmt.Sprintf("pr-logs/pull/%s_%s/%d", pr.Repo.Org, pr.Repo.Name, pr.Number)
	}
	return fmt.Sprintf("https://prow.example.com/view/gs/logs/%s/%s/%s", folder, pj.Spec.Job, pj.Status.BuildID)
}

// Add creates a job and returns its name. The name, the times and the state
// "triggered" are filled in where they are empty.
func (p *Prow) Add(pj *prowapi.ProwJob) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.add(pj.DeepCopy())
}

// Job returns a copy of a job.
func (p *Prow) Job(name string) *prowapi.ProwJob {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.must(name).DeepCopy()
}

// Jobs returns every job, oldest first. They must not be changed.
func (p *Prow) Jobs() []*prowapi.ProwJob {
	p.mu.Lock()
	defer p.mu.Unlock()
	jobs := make([]*prowapi.ProwJob, len(p.order))
	for i, name := range p.order {
		jobs[i] = p.jobs[name]
	}
	return jobs
}

// Pods returns the sorted names of the jobs whose pods are at work. That
// includes the pod of an aborted job, until [Prow.RemovePod].
func (p *Prow) Pods() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.pods)), func(name string) bool {
		return p.pods[name].phase != corev1.PodRunning
	})
}

// Update changes a job, as any other client might.
func (p *Prow) Update(name string, change func(*prowapi.ProwJob)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.update(name, change)
}

func (p *Prow) update(name string, change func(*prowapi.ProwJob)) {
	pj := p.must(name).DeepCopy()
	change(pj)
	p.store(pj)
}

// Finish ends a job and its pod.
func (p *Prow) Finish(name string, state prowapi.ProwJobState) {
	p.mu.Lock()
	defer p.mu.Unlock()
	phase, description := corev1.PodFailed, "Job failed."
	if state == prowapi.SuccessState {
		phase, description = corev1.PodSucceeded, "Job succeeded."
	}
	if pod := p.pods[name]; pod != nil {
		pod.phase = phase
	}
	p.update(name, func(pj *prowapi.ProwJob) {
		pj.Status.State, pj.Status.Description, pj.Status.CompletionTime = state, description, new(p.now())
	})
}

// AbortPullRequest does what trigger does on a push or a close.
func (p *Prow) AbortPullRequest(pr ident.Thread) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range p.order {
		if pj := p.jobs[name]; !pj.Complete() && threadOf(pj) == pr {
			p.update(name, func(pj *prowapi.ProwJob) {
				pj.Status.State, pj.Status.Description = prowapi.AbortedState, prow.AbortedByTrigger
			})
		}
	}
}

// Rerun does what Deck's button does: it copies a job's spec, labels and
// annotations. It returns the new job's name.
func (p *Prow) Rerun(name string) string {
	old := p.Job(name)
	return p.Add(&prowapi.ProwJob{ObjectMeta: metav1.ObjectMeta{Labels: old.Labels, Annotations: old.Annotations}, Spec: old.Spec})
}

// RemovePod ends a pod's teardown.
func (p *Prow) RemovePod(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.pods, name)
}

// Print appends text to the log of a job that has a pod.
func (p *Prow) Print(name, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pods[name].log = append(p.pods[name].log, logChunk{p.now().Time, text})
}

// Step lets plank and then crier look at every job once. plank aborts a
// presubmit that has a successor, completes aborted jobs, and starts those that
// fit their queue and their max_concurrency.
func (p *Prow) Step() {
	for _, pj := range p.step() {
		if p.opts.Report != nil {
			p.opts.Report(pj)
		}
	}
}

func (p *Prow) step() (reports []*prowapi.ProwJob) {
	p.mu.Lock()
	defer p.mu.Unlock()
	unfinished := slices.DeleteFunc(slices.Clone(p.order), func(name string) bool { return p.jobs[name].Complete() })
	p.abortDuplicates(unfinished)
	for _, name := range unfinished {
		if p.jobs[name].Status.State == prowapi.AbortedState {
			p.update(name, func(pj *prowapi.ProwJob) { pj.Status.CompletionTime = new(p.now()) })
		}
	}
	for _, name := range unfinished {
		if pj := p.jobs[name]; pj.Status.State == prowapi.TriggeredState && p.fits(pj, unfinished) {
			p.update(name, p.start)
		}
	}
	for _, name := range p.order {
		if pj := p.jobs[name]; pj.Spec.Report && pj.Status.PrevReportStates[prow.GitHubReporter] != pj.Status.State {
			reports = append(reports, pj.DeepCopy())
			p.update(name, markReported)
		}
	}
	return reports
}

func markReported(pj *prowapi.ProwJob) {
	pj.Status.PrevReportStates = map[string]prowapi.ProwJobState{prow.GitHubReporter: pj.Status.State}
}

func threadOf(pj *prowapi.ProwJob) ident.Thread { return (&prow.Job{ProwJob: *pj}).Thread() }

// abortDuplicates keeps the last of each pull request's jobs of one name. As in
// plank, the others get no new description and no report.
func (p *Prow) abortDuplicates(unfinished []string) {
	type request struct {
		job string
		pr  ident.Thread
	}
	seen := map[request]bool{}
	for _, name := range slices.Backward(unfinished) {
		pj := p.jobs[name]
		r := request{pj.Spec.Job, threadOf(pj)}
		if r.pr.IsZero() || pj.Status.State == prowapi.AbortedState {
			continue
		}
		if seen[r] {
			p.update(name, func(pj *prowapi.ProwJob) {
				pj.Status.State = prowapi.AbortedState
				markReported(pj)
			})
		}
		seen[r] = true
	}
}

// fits counts as plank does: the pending jobs, and the triggered ones that are
// strictly older, even if those are blocked themselves.
func (p *Prow) fits(pj *prowapi.ProwJob, unfinished []string) bool {
	queue := pj.Spec.JobQueueName
	capacity := p.opts.Capacities[queue]
	if queue != "" && capacity == 0 {
		return false
	}
	var namesakes, queued int
	for _, name := range unfinished {
		other := p.jobs[name]
		older := other.Status.State == prowapi.TriggeredState && other.CreationTimestamp.Before(&pj.CreationTimestamp)
		if other.Status.State != prowapi.PendingState && !older {
			continue
		}
		if other.Spec.Job == pj.Spec.Job {
			namesakes++
		}
		if other.Spec.JobQueueName == queue {
			queued++
		}
	}
	return (pj.Spec.MaxConcurrency == 0 || namesakes < pj.Spec.MaxConcurrency) && (capacity <= 0 || queued < capacity)
}

func (p *Prow) start(pj *prowapi.ProwJob) {
	p.pods[pj.Name] = &pod{phase: corev1.PodRunning}
	pj.Status.State, pj.Status.Description, pj.Status.PendingTime = prowapi.PendingState, "Job triggered.", new(p.now())
	pj.Status.PodName, pj.Status.BuildID = pj.Name, strconv.Itoa(firstBuildID+p.builds)
	pj.Status.URL = p.opts.URL(pj)
	p.builds++
}

// SetCapacity changes a queue's capacity, as a new Prow config would.
func (p *Prow) SetCapacity(queue string, capacity int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.opts.Capacities = maps.Collect(maps.All(p.opts.Capacities))
	p.opts.Capacities[queue] = capacity
}

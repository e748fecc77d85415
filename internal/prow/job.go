// Package prow is the bot's view of a Prow installation: its ProwJobs, the few
// guarded changes that the bot makes to them, their pods, and Deck.
//
// Package kube connects it to a real cluster and prowtest to one in memory.
// Package jobconfig reads its [Settings] out of Prow's configuration.
package prow

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
)

const (
	// GitHubReporter is crier's key in status.prev_report_states.
	GitHubReporter = "github-reporter"
	// AbortedByTrigger is the description that Prow's trigger plugin gives the
	// jobs of a pull request that was pushed to, closed or made a draft.
	AbortedByTrigger = "Aborted by trigger plugin."
)

// Job is a ProwJob less its bulk: the pod spec keeps only the containers' names,
// and the decoration only its timeouts and bucket. Usage has what the rest said.
// A Job comes from NewJob. It is shared between goroutines and must not be changed.
type Job struct {
	prowapi.ProwJob
	Usage Usage
	Marks Marks
	// run is the job as a pool sees it, less what depends on the config or the
	// clock. It is made once, as every decision reads every job of the pool.
	run pool.Job
}

// NewJob trims a ProwJob. The result shares memory with it.
func NewJob(pj *prowapi.ProwJob) *Job {
	j := &Job{ProwJob: *pj, Usage: UsageOf(pj.Labels, pj.Spec.PodSpec), Marks: marksOf(pj)}
	j.ManagedFields = nil
	j.Spec.PipelineRunSpec, j.Spec.TektonPipelineRunSpec = nil, nil
	j.Spec.ReporterConfig, j.Spec.RerunAuthConfig = nil, nil
	if spec := pj.Spec.PodSpec; spec != nil {
		j.Spec.PodSpec = &corev1.PodSpec{
			TerminationGracePeriodSeconds: spec.TerminationGracePeriodSeconds,
			Containers:                    make([]corev1.Container, len(spec.Containers)),
		}
		for i, c := range spec.Containers {
			j.Spec.PodSpec.Containers[i].Name = c.Name
		}
	}
	if d := pj.Spec.DecorationConfig; d != nil {
		j.Spec.DecorationConfig = &prowapi.DecorationConfig{
			Timeout: d.Timeout, GracePeriod: d.GracePeriod, GCSConfiguration: d.GCSConfiguration,
		}
	}
	j.run = runOf(j)
	return j
}

func runOf(j *Job) pool.Job {
	pull := j.Pull()
	run := pool.Job{
		ID: j.Name, Name: j.Spec.Job, Kind: pool.Kind(j.Spec.Type), URL: j.Status.URL,
		Repo: j.Repo(), PR: pull.Number, SHA: pull.SHA, Author: pull.Author,
		Created: j.CreationTimestamp.UTC(), Started: j.Started(), Ended: j.Ended(),
		Timeout: j.Timeout(), Grace: j.Grace(), MaxConcurrency: j.Spec.MaxConcurrency, Nodes: j.Usage.Nodes,
		Withdrawn: j.Marks.Abort != nil || j.Status.Description == AbortedByTrigger,
	}
	if refs := j.Spec.ExtraRefs; run.Repo.IsZero() && len(refs) > 0 {
		run.Repo = ident.Repo{Org: refs[0].Org, Name: refs[0].Repo}
	}
	if !j.Active() {
		run.Result = pool.Result(j.Status.State)
	}
	if m := j.Marks.Place; m != nil {
		run.Queued, run.Bumped = m.Since, m.Bumped
	}
	if m := j.Marks.Bump; m != nil {
		run.Bumped = m.At
	}
	return run
}

// Repo returns the repository under test. A periodic has none.
func (j *Job) Repo() ident.Repo {
	if j.Spec.Refs == nil {
		return ident.Repo{}
	}
	return ident.Repo{Org: j.Spec.Refs.Org, Name: j.Spec.Refs.Repo}
}

// Pull returns a presubmit's pull request, and the zero Pull for other jobs.
func (j *Job) Pull() prowapi.Pull {
	if j.Spec.Type != prowapi.PresubmitJob || j.Spec.Refs == nil || len(j.Spec.Refs.Pulls) == 0 {
		return prowapi.Pull{}
	}
	return j.Spec.Refs.Pulls[0]
}

// Thread names a presubmit's pull request. It is zero for other jobs.
func (j *Job) Thread() ident.Thread {
	if number := j.Pull().Number; number != 0 {
		return ident.Thread{Repo: j.Repo(), Number: number}
	}
	return ident.Thread{}
}

// Waiting reports whether plank has yet to start the job, and still may.
func (j *Job) Waiting() bool {
	return j.Status.State == prowapi.TriggeredState || j.Status.State == prowapi.SchedulingState
}

// Active reports whether the job waits or runs.
func (j *Job) Active() bool { return j.Waiting() || j.Status.State == prowapi.PendingState }

// Started returns when the job's pod was made, or zero for a job that never
// started. status.startTime is no use for this: it includes the wait.
func (j *Job) Started() time.Time { return timeOf(j.Status.PendingTime) }

// Ended returns when Prow completed the job, or zero.
func (j *Job) Ended() time.Time { return timeOf(j.Status.CompletionTime) }

// Timeout returns the limit on the job's process, or 0 if it states none.
func (j *Job) Timeout() time.Duration {
	if j.Spec.DecorationConfig == nil {
		return 0
	}
	return j.Spec.DecorationConfig.Timeout.Get()
}

// Grace returns how long the job's pod may live on after it is deleted.
func (j *Job) Grace() time.Duration {
	if spec := j.Spec.PodSpec; spec != nil && spec.TerminationGracePeriodSeconds != nil {
		return time.Duration(*spec.TerminationGracePeriodSeconds) * time.Second
	}
	if d := j.Spec.DecorationConfig; d != nil && d.GracePeriod != nil {
		return d.GracePeriod.Get() * 5 / 4
	}
	return corev1.DefaultTerminationGracePeriodSeconds * time.Second
}

// Container returns the name of the pod's first test container. Prow calls a
// job's only container "test", whatever its spec says.
func (j *Job) Container() string {
	if spec := j.Spec.PodSpec; spec != nil && len(spec.Containers) > 1 {
		return spec.Containers[0].Name
	}
	return "test"
}

func timeOf(t *metav1.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}

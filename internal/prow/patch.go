package prow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

var (
	// ErrChanged means that a job was not as the caller saw it, and that nothing
	// was written. The cache now has the version that the API server has.
	ErrChanged = errors.New("the ProwJob has changed")
	// ErrRefused means that the cluster does not allow a write, and that nothing
	// was written. Trying again helps only once an operator has acted.
	ErrRefused = errors.New("the cluster refuses the change")
)

// webhookRefusal is what Prow's optional admission webhook answers.
const webhookRefusal = "ProwJobs may only update status"

// Release moves a held job to a queue in which plank will start it.
//
// With mark.MaxConcurrency set, that limit leaves the spec, for the caller to
// enforce: plank would count older held jobs against it. A periodic's startTime
// is reset, since horologium counts its interval from there. A presubmit's is
// not, since plank keeps whichever of a pull request's jobs has the latest.
func (c *Cluster) Release(ctx context.Context, j *Job, queue string, mark Release) error {
	p := guard(j).set("/spec/job_queue_name", queue)
	if mark.MaxConcurrency != 0 {
		p.remove("/spec/max_concurrency")
	}
	if j.Spec.Type == prowapi.PeriodicJob {
		p.set("/status/startTime", metav1.NewTime(mark.At))
	}
	return c.apply(ctx, "release", annotate(p, releaseKey, mark))
}

// Hold moves a job to a hold queue, and gives it back the limit that a release
// took. For a finished job, that makes a rerun from Deck start out held.
func (c *Cluster) Hold(ctx context.Context, j *Job, holdQueue string) error {
	p := guard(j).set("/spec/job_queue_name", holdQueue)
	if r := cmp.Or(j.Marks.Release, j.Marks.CopiedRelease); r != nil && r.MaxConcurrency != 0 {
		p.set("/spec/max_concurrency", r.MaxConcurrency)
	}
	return c.apply(ctx, "hold", p)
}

// Describable reports whether Describe would reach GitHub. Crier records a
// report after it has posted it, so text that is set before then can be lost.
func (j *Job) Describable() bool {
	return j.Status.State == prowapi.TriggeredState && j.Status.PrevReportStates[GitHubReporter] == prowapi.TriggeredState
}

// Describe sets a held job's status line, and has crier post it again. The job
// must be Describable. The bot never writes the status itself: one that arrived
// after crier's last would stay pending for ever.
func (c *Cluster) Describe(ctx context.Context, j *Job, description, url string) error {
	const reported = "/status/prev_report_states/" + GitHubReporter
	p := guard(j).test(reported, prowapi.TriggeredState).remove(reported)
	return c.apply(ctx, "describe", p.set("/status/description", description).set("/status/url", url))
}

// Abort stops a job that waits or runs. plank deletes the pod and completes it.
func (c *Cluster) Abort(ctx context.Context, j *Job, description string, mark Abort) error {
	if !j.Active() {
		return fmt.Errorf("abort ProwJob %s, which has ended: %w", j.Name, ErrChanged)
	}
	p := guard(j).set("/status/state", prowapi.AbortedState).set("/status/description", description)
	return c.apply(ctx, "abort", annotate(p, abortKey, mark))
}

// Bump notes on a held job that it goes to the front.
func (c *Cluster) Bump(ctx context.Context, j *Job, mark Bump) error {
	return c.apply(ctx, "bump", annotate(guard(j), bumpKey, mark))
}

// KeepPlace notes on a held job the place that it inherited, which then outlives
// the job that it came from.
func (c *Cluster) KeepPlace(ctx context.Context, j *Job, mark Place) error {
	return c.apply(ctx, "keep the place of", annotate(guard(j), placeKey, mark))
}

// patch is an RFC 6902 patch. Unlike a merge patch it can test fields, and
// unlike an update it is not spoilt by a change to any other.
type patch struct {
	job *Job
	ops []operation
	err error
}

type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// guard starts a patch that applies only to this job, in this state and queue.
func guard(j *Job) *patch {
	p := (&patch{job: j}).test("/metadata/uid", j.UID).test("/status/state", j.Status.State)
	if queue := j.Spec.JobQueueName; queue != "" {
		p.test("/spec/job_queue_name", queue)
	}
	return p
}

func (p *patch) test(path string, value any) *patch { return p.add(operation{"test", path, value}) }
func (p *patch) set(path string, value any) *patch  { return p.add(operation{"add", path, value}) }
func (p *patch) remove(path string) *patch          { return p.add(operation{Op: "remove", Path: path}) }

func (p *patch) add(op operation) *patch {
	p.ops = append(p.ops, op)
	return p
}

func annotate[T any](p *patch, key string, mark T) *patch {
	value, err := json.Marshal(envelope[T]{Version: markVersion, UID: p.job.UID, Mark: &mark})
	p.err = errors.Join(p.err, err)
	if len(p.job.Annotations) == 0 {
		// Adding the map would replace one that has appeared since.
		p.test("/metadata/resourceVersion", p.job.ResourceVersion).set("/metadata/annotations", struct{}{})
	}
	return p.set("/metadata/annotations/"+strings.ReplaceAll(key, "/", "~1"), string(value))
}

// apply sends a patch. After an error other than ErrChanged and ErrRefused, the
// patch may have been applied all the same.
func (c *Cluster) apply(ctx context.Context, verb string, p *patch) error {
	j := p.job
	if c.dryRun {
		c.log.Info("Dry run: would "+verb+" a job", "prowjob", j.Name, "job", j.Spec.Job)
		return nil
	}
	if err := c.send(ctx, p); err != nil {
		return fmt.Errorf("%s ProwJob %s of %s: %w", verb, j.Name, j.Spec.Job, err)
	}
	return nil
}

func (c *Cluster) send(ctx context.Context, p *patch) error {
	body, err := json.Marshal(p.ops)
	if err = errors.Join(p.err, err); err != nil {
		return err
	}
	pj, err := c.api.Patch(ctx, p.job.Name, body)
	switch {
	case err == nil:
		c.advance(pj)
		return nil
	case strings.Contains(err.Error(), webhookRefusal):
		return fmt.Errorf("%w: Prow's admission webhook forbids every change to a ProwJob's spec; "+
			"exempt scalewarden's ServiceAccount from it with a matchCondition, or remove it: %w", ErrRefused, err)
	case apierrors.IsForbidden(err) || apierrors.IsBadRequest(err):
		return fmt.Errorf("%w: %w", ErrRefused, err)
	case !apierrors.IsInvalid(err) && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
		return err
	}
	// A failed test and an admission policy's denial are both "invalid". Only the
	// former needs the job to have changed.
	current, readErr := c.Refresh(ctx, p.job.Name)
	switch {
	case readErr != nil:
		return readErr
	case current != nil && current.ResourceVersion == p.job.ResourceVersion:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	default:
		return ErrChanged
	}
}

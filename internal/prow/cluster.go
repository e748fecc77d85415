package prow

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// API is the calls that a Cluster makes to Kubernetes. Its errors are those of
// package apierrors. It must be safe for concurrent use.
type API interface {
	// Watch feeds sink until ctx ends: all ProwJobs first, then every change.
	Watch(ctx context.Context, sink Sink)
	Get(ctx context.Context, name string) (*prowapi.ProwJob, error)
	Create(ctx context.Context, pj *prowapi.ProwJob) error
	// Patch applies an RFC 6902 patch, and returns the result.
	Patch(ctx context.Context, name string, patch []byte) (*prowapi.ProwJob, error)

	// Pod and PodLog read from the build cluster with the given alias. A zero
	// since is the start of the log.
	Pod(ctx context.Context, cluster, name string) (*corev1.Pod, error)
	PodLog(ctx context.Context, cluster, name, container string, since time.Time) (io.ReadCloser, error)

	ConfigMap(ctx context.Context, name string) (*corev1.ConfigMap, error)
	// SaveConfigMap creates a ConfigMap that has no resource version, and updates
	// one that has.
	SaveConfigMap(ctx context.Context, cm *corev1.ConfigMap) error
}

// Sink takes a watch's events, one at a time.
type Sink interface {
	Replace(all []*Job)
	Put(j *Job)
	Delete(name string)
	// Lost says that changes may be missed until the next Replace.
	Lost()
}

// Options configures a Cluster.
type Options struct {
	API API
	// DryRun logs each write instead of making it.
	DryRun bool
	Log    logr.Logger
}

// Cluster is a cache of the ProwJobs and the way to change them. A read sees
// every earlier write that was made through it. It is safe for concurrent use.
type Cluster struct {
	*cache
	api    API
	dryRun bool
	log    logr.Logger
}

// NewCluster returns a Cluster that is empty until Run is called.
func NewCluster(opts Options) *Cluster {
	return &Cluster{cache: newCache(), api: opts.API, dryRun: opts.DryRun, log: opts.Log}
}

// DryRun reports whether writes are only logged.
func (c *Cluster) DryRun() bool { return c.dryRun }

// Run keeps the cache current until ctx ends. Call it once the lease is held:
// the first list then has every write of the previous holder.
func (c *Cluster) Run(ctx context.Context) error {
	c.api.Watch(ctx, (*sink)(c.cache))
	return nil
}

// Sink returns the cache's input, for a caller that feeds it in place of Run.
func (c *Cluster) Sink() Sink { return (*sink)(c.cache) }

// Refresh reads one job from the API server into the cache. It returns nil for
// a job that is gone.
func (c *Cluster) Refresh(ctx context.Context, name string) (*Job, error) {
	pj, err := c.api.Get(ctx, name)
	if apierrors.IsNotFound(err) {
		c.remove(name)
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read ProwJob %s: %w", name, err)
	}
	return c.advance(pj), nil
}

// Create creates a ProwJob. One of that name that exists already is no error,
// so a caller that derives the name from its request creates the job once.
func (c *Cluster) Create(ctx context.Context, pj *prowapi.ProwJob) error {
	if c.dryRun {
		c.log.Info("Dry run: would create a ProwJob", "prowjob", pj.Name, "job", pj.Spec.Job)
		return nil
	}
	if err := c.api.Create(ctx, pj); err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("create a ProwJob for %s: %w", pj.Spec.Job, err)
	}
	return nil
}

// PodAlive reports whether a job has a pod that may still be at work. With an
// error, nobody can tell.
func (c *Cluster) PodAlive(ctx context.Context, j *Job) (bool, error) {
	pod, err := c.api.Pod(ctx, j.ClusterAlias(), j.Name)
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("read pod %s in cluster %s: %w", j.Name, j.ClusterAlias(), err)
	}
	// Crier's finalizer can keep a pod whose containers have all ended.
	return pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed, nil
}

// PodLog returns what a job's test container has printed since a time, or since
// its start if the time is zero. The caller closes it.
func (c *Cluster) PodLog(ctx context.Context, j *Job, since time.Time) (io.ReadCloser, error) {
	log, err := c.api.PodLog(ctx, j.ClusterAlias(), j.Name, j.Container(), since)
	if err != nil {
		return nil, fmt.Errorf("read the log of pod %s in cluster %s: %w", j.Name, j.ClusterAlias(), err)
	}
	return log, nil
}

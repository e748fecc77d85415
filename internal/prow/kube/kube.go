// Package kube connects package prow to real clusters.
package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowclient "sigs.k8s.io/prow/pkg/client/clientset/versioned/typed/prowjobs/v1"
	prowkube "sigs.k8s.io/prow/pkg/kube"
)

// requestTimeout bounds every call but a watch and a log.
const requestTimeout = 10 * time.Second

// Options configures a Client.
type Options struct {
	// Kubeconfig is read as Prow's components read it. Its contexts are the build
	// clusters. ProwJobs are in the cluster that the process runs in, else in the
	// current context.
	Kubeconfig string
	// Namespace is Prow's prowjob_namespace. The Lease and the ConfigMap are there too.
	Namespace string
	// PodNamespace is Prow's pod_namespace.
	PodNamespace string
	Log          logr.Logger
}

// Client implements prow.API.
type Client struct {
	opts   Options
	config *rest.Config
	jobs   prowclient.ProwJobInterface
	maps   coreclient.ConfigMapInterface
	pods   map[string]coreclient.PodInterface
	fence  fence
}

// New returns a client. It makes no call, so a cluster may be unreachable.
func New(opts Options) (*Client, error) {
	configs, err := prowkube.LoadClusterConfigs(prowkube.NewConfig(prowkube.ConfigFile(opts.Kubeconfig)))
	if err != nil {
		return nil, fmt.Errorf("find the cluster that has the ProwJobs (outside it, pass --kubeconfig): %w", err)
	}
	return connect(opts, configs)
}

func connect(opts Options, configs map[string]rest.Config) (*Client, error) {
	c := &Client{opts: opts, pods: map[string]coreclient.PodInterface{}}
	for alias, config := range configs {
		// The work queues bound the calls. client-go's default of 5 a second would
		// make a release wait behind status lines.
		config.QPS, config.UserAgent = -1, "scalewarden"
		core, err := coreclient.NewForConfig(&config)
		if err != nil {
			return nil, fmt.Errorf("connect to cluster %q: %w", alias, err)
		}
		c.pods[alias] = core.Pods(opts.PodNamespace)
		if alias != prowkube.InClusterContext {
			continue
		}
		prow, err := prowclient.NewForConfig(&config)
		if err != nil {
			return nil, fmt.Errorf("connect to Prow's cluster: %w", err)
		}
		c.config, c.jobs, c.maps = &config, prow.ProwJobs(opts.Namespace), core.ConfigMaps(opts.Namespace)
	}
	return c, nil
}

// Get implements prow.API.
func (c *Client) Get(ctx context.Context, name string) (*prowapi.ProwJob, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return c.jobs.Get(ctx, name, metav1.GetOptions{})
}

// Create implements prow.API.
func (c *Client) Create(ctx context.Context, pj *prowapi.ProwJob) error {
	return c.write(ctx, func(ctx context.Context) error {
		_, err := c.jobs.Create(ctx, pj, metav1.CreateOptions{})
		return err
	})
}

// Patch implements prow.API.
func (c *Client) Patch(ctx context.Context, name string, patch []byte) (pj *prowapi.ProwJob, err error) {
	err = c.write(ctx, func(ctx context.Context) (err error) {
		pj, err = c.jobs.Patch(ctx, name, types.JSONPatchType, patch, metav1.PatchOptions{})
		return err
	})
	return pj, err
}

// ConfigMap implements prow.API.
func (c *Client) ConfigMap(ctx context.Context, name string) (*corev1.ConfigMap, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return c.maps.Get(ctx, name, metav1.GetOptions{})
}

// SaveConfigMap implements prow.API.
func (c *Client) SaveConfigMap(ctx context.Context, cm *corev1.ConfigMap) error {
	return c.write(ctx, func(ctx context.Context) (err error) {
		if cm.ResourceVersion == "" {
			_, err = c.maps.Create(ctx, cm, metav1.CreateOptions{})
		} else {
			_, err = c.maps.Update(ctx, cm, metav1.UpdateOptions{})
		}
		return err
	})
}

// ErrNotLeading is the error of a write by a copy whose lease has run out.
var ErrNotLeading = errors.New("this copy of scalewarden does not hold the lease")

// write makes a call that must end before another copy can take over.
func (c *Client) write(ctx context.Context, call func(context.Context) error) error {
	left := min(c.fence.left(time.Now()), requestTimeout)
	if left <= 0 {
		return ErrNotLeading
	}
	ctx, cancel := context.WithTimeout(ctx, left)
	defer cancel()
	return call(ctx)
}

// Pod implements prow.API.
func (c *Client) Pod(ctx context.Context, cluster, name string) (*corev1.Pod, error) {
	pods, err := c.podsIn(cluster)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return pods.Get(ctx, name, metav1.GetOptions{})
}

// PodLog implements prow.API.
func (c *Client) PodLog(ctx context.Context, cluster, name, container string, since time.Time) (io.ReadCloser, error) {
	pods, err := c.podsIn(cluster)
	if err != nil {
		return nil, err
	}
	opts := &corev1.PodLogOptions{Container: container}
	if !since.IsZero() {
		opts.SinceTime = &metav1.Time{Time: since}
	}
	return pods.GetLogs(name, opts).Stream(ctx)
}

func (c *Client) podsIn(cluster string) (coreclient.PodInterface, error) {
	pods, ok := c.pods[cluster]
	if !ok {
		return nil, fmt.Errorf("--kubeconfig has no context %q", cluster)
	}
	return pods, nil
}

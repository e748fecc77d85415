package kube

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/prow"
)

const (
	pageSize = 500
	// watchSeconds ends a watch now and then, which finds a dead connection.
	watchSeconds = 300
	listTimeout  = time.Minute
	// While the watch is down, decisions rest on old facts, so it is retried
	// sooner than an informer would.
	firstRetry = 250 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// List returns every ProwJob, trimmed page by page. Unlike an informer's first
// list it is never served from a stale cache, which could lack a release.
func (c *Client) List(ctx context.Context) (jobs []*prow.Job, resourceVersion string, err error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	opts := metav1.ListOptions{Limit: pageSize}
	for {
		page, err := c.jobs.List(ctx, opts)
		if err != nil {
			return nil, "", fmt.Errorf("list the ProwJobs in namespace %s: %w", c.opts.Namespace, err)
		}
		for i := range page.Items {
			jobs = append(jobs, prow.NewJob(&page.Items[i]))
		}
		if opts.Continue = page.Continue; opts.Continue == "" {
			return jobs, page.ResourceVersion, nil
		}
	}
}

// Watch implements prow.API.
func (c *Client) Watch(ctx context.Context, sink prow.Sink) {
	for delay := firstRetry; ; delay = min(2*delay, lastRetry) {
		jobs, version, err := c.List(ctx)
		if err == nil {
			sink.Replace(jobs)
		}
		for err == nil {
			began := time.Now()
			version, err = c.follow(ctx, version, sink)
			if time.Since(began) > lastRetry {
				delay = firstRetry
			} else if err == nil {
				// client-go reports a lost connection as a watch with no events.
				err = fmt.Errorf("the watch ended after %s", time.Since(began).Round(time.Millisecond))
			}
		}
		sink.Lost()
		if ctx.Err() != nil {
			return
		}
		c.opts.Log.Error(err, "Cannot follow the ProwJobs; releasing nothing until that works again")
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

// follow delivers the changes after a version, and returns the last one it saw.
func (c *Client) follow(ctx context.Context, version string, sink prow.Sink) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, watchSeconds*time.Second+requestTimeout)
	defer cancel()
	w, err := c.jobs.Watch(ctx, metav1.ListOptions{
		ResourceVersion: version, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(watchSeconds)),
	})
	if err != nil {
		return "", fmt.Errorf("watch the ProwJobs: %w", err)
	}
	defer w.Stop()
	for event := range w.ResultChan() {
		pj, ok := event.Object.(*prowapi.ProwJob)
		if !ok {
			return "", fmt.Errorf("watch the ProwJobs: %w", apierrors.FromObject(event.Object))
		}
		version = pj.ResourceVersion
		switch event.Type {
		case watch.Added, watch.Modified:
			sink.Put(prow.NewJob(pj))
		case watch.Deleted:
			sink.Delete(pj.Name)
		}
	}
	return version, ctx.Err()
}

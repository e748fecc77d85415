package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

const (
	leaseName = "scalewarden"
	// leaseDuration is how long a silent holder is waited for. It gives up sooner,
	// after renewDeadline.
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	renewInterval = time.Second
)

// Lead waits for the Lease, and then calls run, whose context ends with ctx or
// with the loss of the lease. Lead returns an error in the latter case, and the
// process must then exit. Otherwise it hands the lease back once run has returned.
//
// From the call on, the client writes only while the lease is surely its own.
//
// identity must differ between copies that run at once. With a pod's name, a
// restarted container has its lease back at once. The default is random.
func (c *Client) Lead(ctx context.Context, identity string, run func(context.Context) error) error {
	config := rest.CopyConfig(c.config)
	config.Timeout = renewDeadline / 2
	leases, err := coordination.NewForConfig(config)
	if err != nil {
		return fmt.Errorf("connect for Lease %s: %w", leaseName, err)
	}
	lock := &resourcelock.LeaseLock{
		LeaseMeta:  metav1.ObjectMeta{Namespace: c.opts.Namespace, Name: leaseName},
		Client:     leases,
		LockConfig: resourcelock.ResourceLockConfig{Identity: cmp.Or(identity, rand.Text())},
	}
	if err := c.lead(ctx, lock, run); err != nil {
		return fmt.Errorf("run under Lease %s: %w", lock.Describe(), err)
	}
	return nil
}

func (c *Client) lead(ctx context.Context, lock resourcelock.Interface, run func(context.Context) error) error {
	c.fence.set(time.Time{})
	won, over := make(chan struct{}), make(chan struct{})
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock:          fencedLock{Interface: lock, fence: &c.fence, valid: renewDeadline},
		LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: renewInterval, ReleaseOnCancel: true,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(context.Context) { close(won) },
			OnStoppedLeading: func() { close(over) },
		},
	})
	if err != nil {
		return err
	}
	// The election outlasts ctx, so that run drains under the lease.
	electing, resign := context.WithCancel(logr.NewContext(context.WithoutCancel(ctx), c.opts.Log))
	go elector.Run(electing)
	defer func() {
		resign()
		<-over
	}()
	select {
	case <-ctx.Done():
		return nil
	case <-won:
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- run(ctx) }()
	select {
	case err := <-done:
		return err
	case <-over:
		return ErrNotLeading // Another copy may be at work, so there is no time to drain.
	}
}

// fence says for how long writes are safe. Cancelling a context is not enough: a
// process that was frozen past its lease would write before it noticed. The zero
// fence, of a client that takes no lease, allows every write.
type fence struct {
	mu    sync.Mutex
	until *time.Time
}

func (f *fence) set(until time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.until = &until
}

func (f *fence) left(now time.Time) time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.until == nil {
		return math.MaxInt64
	}
	return f.until.Sub(now)
}

// fencedLock moves a fence with each renewal of a lease.
type fencedLock struct {
	resourcelock.Interface
	fence *fence
	valid time.Duration
}

func (l fencedLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.renew(ctx, record, l.Interface.Create)
}

func (l fencedLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.renew(ctx, record, l.Interface.Update)
}

func (l fencedLock) renew(ctx context.Context, record resourcelock.LeaderElectionRecord, save func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	ours := record.HolderIdentity == l.Identity()
	if !ours {
		l.fence.set(time.Time{})
	}
	// Rivals count from when they see the renewal, which is no earlier than this.
	sent := time.Now()
	err := save(ctx, record)
	if ours && err == nil {
		l.fence.set(sent.Add(l.valid))
	}
	return err
}

package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

const (
	leaseName = "scalewarden"
	// drainTimeout is how long the lease is kept for work that is being finished.
	drainTimeout = 30 * time.Second
)

// Lease tunes the election of the one copy that may write.
type Lease struct {
	// Identity must differ between copies that run at once. With a pod's name, a
	// restarted container has its lease back at once. The default is random.
	Identity string
	// Duration is how long a silent holder is waited for. The default is 15s.
	Duration time.Duration
}

// Lead waits for the Lease, and then calls run, whose context ends with ctx or
// with the loss of the lease. Lead returns an error in the latter case, and the
// process must then exit. Otherwise it hands the lease back once run has returned.
//
// From the call on, the client writes only while the lease is surely its own.
func (c *Client) Lead(ctx context.Context, lease Lease, run func(context.Context) error) error {
	duration := cmp.Or(lease.Duration, 15*time.Second)
	renewDeadline, retry := duration*2/3, duration/15
	c.fence.set(time.Time{})

	config := rest.CopyConfig(c.config)
	config.Timeout = renewDeadline / 2
	leases, err := coordination.NewForConfig(config)
	if err != nil {
		return fmt.Errorf("connect for Lease %s: %w", leaseName, err)
	}
	mgr, err := manager.New(c.config, manager.Options{
		Logger:                        c.opts.Log,
		Metrics:                       metricsserver.Options{BindAddress: "0"},
		GracefulShutdownTimeout:       new(drainTimeout),
		LeaderElection:                true,
		LeaderElectionID:              leaseName,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &duration,
		RenewDeadline:                 &renewDeadline,
		RetryPeriod:                   &retry,
		LeaderElectionResourceLockInterface: fencedLock{
			fence: &c.fence, valid: renewDeadline,
			Interface: &resourcelock.LeaseLock{
				LeaseMeta:  metav1.ObjectMeta{Namespace: c.opts.Namespace, Name: leaseName},
				Client:     leases,
				LockConfig: resourcelock.ResourceLockConfig{Identity: cmp.Or(lease.Identity, rand.Text())},
			},
		},
	})
	if err == nil {
		err = mgr.Add(manager.RunnableFunc(run))
	}
	if err == nil {
		err = mgr.Start(ctx)
	}
	if err != nil {
		return fmt.Errorf("run under Lease %s/%s: %w", c.opts.Namespace, leaseName, err)
	}
	return nil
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

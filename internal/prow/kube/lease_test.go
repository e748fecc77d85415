package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

type lock struct {
	resourcelock.Interface
	err error
}

func (*lock) Identity() string { return "us" }

func (l *lock) Update(context.Context, resourcelock.LeaderElectionRecord) error {
	time.Sleep(time.Second)
	return l.err
}

func TestWritesEndWithTheLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var client Client
		stored := &lock{}
		fenced := fencedLock{Interface: stored, fence: &client.fence, valid: 10 * time.Second}
		renew := func(holder string) {
			if err := fenced.Update(t.Context(), resourcelock.LeaderElectionRecord{HolderIdentity: holder}); !errors.Is(err, stored.err) {
				t.Fatal(err)
			}
		}
		wantTime := func(when string, want time.Duration) {
			t.Helper()
			var got time.Duration
			err := client.write(t.Context(), func(ctx context.Context) error {
				deadline, _ := ctx.Deadline()
				got = time.Until(deadline)
				return nil
			})
			if got != want || errors.Is(err, ErrNotLeading) != (want == 0) {
				t.Errorf("%s, a write gets %s and %v, want %s", when, got, err, want)
			}
		}

		wantTime("with no election", requestTimeout)
		renew("us")
		wantTime("after a renewal that took a second", 9*time.Second)
		stored.err = io.EOF
		renew("us")
		wantTime("after one that failed", 8*time.Second)
		time.Sleep(8 * time.Second)
		wantTime("after a freeze", 0)
		stored.err = nil
		renew("us")
		renew("")
		wantTime("after handing the lease back", 0)
	})
}

// storedLock is a Lease that exists, on an API server that can go down.
type storedLock struct {
	resourcelock.Interface
	mu     sync.Mutex
	record resourcelock.LeaderElectionRecord
	down   error
}

func (*storedLock) Identity() string   { return "us" }
func (*storedLock) Describe() string   { return "prow/scalewarden" }
func (*storedLock) RecordEvent(string) {}

func (l *storedLock) Get(context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return new(l.record), fmt.Append(nil, l.record), l.down
}

func (l *storedLock) Update(_ context.Context, record resourcelock.LeaderElectionRecord) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.down == nil {
		l.record = record
	}
	return l.down
}

func TestAStopDrainsUnderTheLeaseAndIsNoError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := Client{opts: Options{Log: funcr.NewJSON(func(line string) {
			if strings.Contains(line, `"error"`) {
				t.Errorf("logged %s", line)
			}
		}, funcr.Options{})}}
		stored := &storedLock{}
		ctx, stop := context.WithCancel(t.Context())
		err := client.lead(ctx, stored, func(ctx context.Context) error {
			stop()
			<-ctx.Done()
			time.Sleep(2*leaseDuration + renewInterval/2)
			return client.write(t.Context(), func(context.Context) error { return nil })
		})
		if holder := stored.record.HolderIdentity; err != nil || holder != "" {
			t.Errorf("got %v, and the Lease is held by %q", err, holder)
		}
	})
}

func TestALostLeaseEndsTheRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var client Client
		stored, began := &storedLock{}, time.Now()
		err := client.lead(t.Context(), stored, func(ctx context.Context) error {
			stored.mu.Lock()
			stored.down = io.EOF
			stored.mu.Unlock()
			<-ctx.Done()
			<-t.Context().Done() // It drains for as long as it likes.
			return nil
		})
		if took := time.Since(began); !errors.Is(err, ErrNotLeading) || took >= leaseDuration {
			t.Errorf("got %v after %s", err, took)
		}
	})
}

func TestACopyThatWaitsForTheLeaseStopsWithoutARun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var client Client
		stored := &storedLock{record: resourcelock.LeaderElectionRecord{HolderIdentity: "them", LeaseDurationSeconds: 15}}
		ctx, stop := context.WithTimeout(t.Context(), leaseDuration/2)
		defer stop()
		err := client.lead(ctx, stored, func(context.Context) error { return errors.New("it ran") })
		if holder := stored.record.HolderIdentity; err != nil || holder != "them" {
			t.Errorf("got %v, and the Lease is held by %q", err, holder)
		}
	})
}

// Package work runs reconcilers. An event only says "look again at this key";
// a Queue folds repeats, shares the workers fairly, and retries what fails.
package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/util/workqueue"
)

// ErrFull is returned for a key that does not fit. Nothing that a queue has
// accepted is dropped to make room.
var ErrFull = errors.New("the queue is full")

// Options configures a Queue. Only Name and Do are required.
type Options[K comparable] struct {
	// Name labels the queue in logs and metrics.
	Name string
	// Do reconciles one key, and never runs twice at once for the same one. An
	// error is retried with backoff: see also [Later], [Permanent] and [Delayer].
	Do func(ctx context.Context, key K) error
	// Workers defaults to 1.
	Workers int
	// Timeout bounds one call of Do. It defaults to 5 minutes.
	Timeout time.Duration
	// Limit bounds the unfinished keys. It defaults to 20,000.
	Limit int
	// Owner names whose work a key is, such as a user or a repository. Owners
	// take turns, so that one's flood starves no other.
	Owner func(key K) string
	// OwnerLimit bounds one owner's unfinished keys. It defaults to Limit.
	OwnerLimit int
	// Attempts is how many failures in a row give a key up. 0 retries for ever.
	// A [Delayer] does not count, since nothing was tried.
	Attempts int
	// Permanent, if set, picks further errors to treat as [Permanent] ones.
	Permanent func(error) bool
	// Backoff is the first retry's delay, which doubles up to 5 minutes. It
	// defaults to 250 ms.
	Backoff time.Duration
	// Drain is how long work goes on after Run's context ends. It defaults to
	// 20 seconds.
	Drain time.Duration

	Log     logr.Logger
	Metrics prometheus.Registerer
}

// Queue is a bounded set of keys to reconcile. It is safe for concurrent use,
// and takes keys before Run is called.
type Queue[K comparable] struct {
	opts    Options[K]
	ready   *workqueue.Typed[K]
	backoff workqueue.TypedRateLimiter[K]
	metrics metrics

	mu      sync.Mutex
	keys    map[K]*state[K]
	byOwner map[string]int
	// delayed is earliest first, and timer is set for its first. With a timer each,
	// keys that are due together would become ready in any order.
	delayed []*state[K]
	timer   *time.Timer
}

// state is what the queue knows of an unfinished key.
type state[K comparable] struct {
	key    K
	wanted bool      // The key is ready, or must run again after this call of Do.
	due    time.Time // Zero unless the key is delayed.
}

// New returns a queue that works once Run is called.
func New[K comparable](opts Options[K]) *Queue[K] {
	opts.setDefaults()
	q := &Queue[K]{
		opts:    opts,
		ready:   workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[K]{Queue: newTurns(opts.Owner)}),
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[K](opts.Backoff, 5*time.Minute),
		keys:    map[K]*state[K]{},
		byOwner: map[string]int{},
	}
	q.metrics = newMetrics(opts.Metrics, opts.Name, q.Len)
	return q
}

func (o *Options[K]) setDefaults() {
	o.Workers = cmp.Or(o.Workers, 1)
	o.Timeout = cmp.Or(o.Timeout, 5*time.Minute)
	o.Limit = cmp.Or(o.Limit, 20_000)
	o.OwnerLimit = cmp.Or(o.OwnerLimit, o.Limit)
	o.Backoff = cmp.Or(o.Backoff, 250*time.Millisecond)
	o.Drain = cmp.Or(o.Drain, 20*time.Second)
	o.Log = o.Log.WithValues("queue", o.Name)
	if o.Owner == nil {
		o.Owner = func(K) string { return "" }
	}
	if o.Permanent == nil {
		o.Permanent = func(error) bool { return false }
	}
}

// Add asks for Do to be called with key, at some time after this call. It never
// blocks. Its error wraps [ErrFull], and has been logged and counted.
func (q *Queue[K]) Add(key K) error { return q.AddAfter(key, 0) }

// AddAfter is Add with a delay. Of two delays for one key, the earlier counts.
func (q *Queue[K]) AddAfter(key K, delay time.Duration) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.keys[key] == nil {
		owner := q.opts.Owner(key)
		if len(q.keys) >= q.opts.Limit || q.byOwner[owner] >= q.opts.OwnerLimit {
			q.metrics.count(refused)
			q.opts.Log.V(1).Info("Refused work", "key", key)
			return fmt.Errorf("%s: %w", q.opts.Name, ErrFull)
		}
		q.keys[key] = &state[K]{key: key}
		q.byOwner[owner]++
	}
	q.schedule(key, delay)
	return nil
}

// schedule makes an unfinished key ready after delay. The caller holds mu.
func (q *Queue[K]) schedule(key K, delay time.Duration) {
	s := q.keys[key]
	if delay <= 0 {
		s.wanted = true
		q.ready.Add(key)
		return
	}
	due := time.Now().Add(delay)
	if !s.due.IsZero() {
		if !due.Before(s.due) {
			return
		}
		q.delayed = slices.DeleteFunc(q.delayed, func(other *state[K]) bool { return other == s })
	}
	s.due = due
	i := sort.Search(len(q.delayed), func(i int) bool { return q.delayed[i].due.After(due) })
	q.delayed = slices.Insert(q.delayed, i, s)
	if q.timer == nil {
		q.timer = time.AfterFunc(delay, q.wake)
	} else if i == 0 {
		q.timer.Reset(delay)
	}
}

// wake makes the keys ready whose delay is over.
func (q *Queue[K]) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ; len(q.delayed) > 0; q.delayed = q.delayed[1:] {
		s := q.delayed[0]
		if left := time.Until(s.due); left > 0 {
			q.timer.Reset(left)
			return
		}
		s.due = time.Time{}
		q.schedule(s.key, 0)
	}
}

// Len returns how many keys are unfinished: ready, running or delayed.
func (q *Queue[K]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.keys)
}

// Run works until ctx ends, then finishes the keys that are ready, for at most
// Options.Drain. It is called once.
func (q *Queue[K]) Run(ctx context.Context) {
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	var workers sync.WaitGroup
	for range q.opts.Workers {
		workers.Go(func() {
			for open := true; open && working.Err() == nil; {
				open = q.next(working)
			}
		})
	}
	<-ctx.Done()
	q.ready.ShutDown()
	defer time.AfterFunc(q.opts.Drain, stop).Stop()
	workers.Wait()
}

// Flush works in the caller's goroutine, in place of Run, until no key is
// ready. Delayed keys stay. It lets a caller step a reconciler deterministically.
func (q *Queue[K]) Flush(ctx context.Context) {
	for q.ready.Len() > 0 {
		q.next(ctx)
	}
}

// next waits for a key and reconciles it. It returns false after shutdown.
func (q *Queue[K]) next(ctx context.Context) bool {
	key, shutdown := q.ready.Get()
	if shutdown {
		return false
	}
	defer q.ready.Done(key)
	q.begin(key)
	q.finish(key, q.call(ctx, key))
	return true
}

func (q *Queue[K]) begin(key K) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.keys[key] == nil {
		// It was added between the last Get and begin, so that call has served
		// the request, but the ready queue still holds the key.
		q.keys[key] = &state[K]{key: key}
		q.byOwner[q.opts.Owner(key)]++
	}
	q.keys[key].wanted = false
}

// call turns a panic into an error, so that one bad input stops no other work.
func (q *Queue[K]) call(ctx context.Context, key K) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = Permanent(fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
		}
	}()
	ctx, cancel := context.WithTimeout(logr.NewContext(ctx, q.opts.Log.WithValues("key", key)), q.opts.Timeout)
	defer cancel()
	return q.opts.Do(ctx, key)
}

func (q *Queue[K]) finish(key K, err error) {
	result, delay := q.judge(key, err)
	q.metrics.count(result)
	if result != retried {
		q.backoff.Forget(key)
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	if result == retried || result == postponed {
		q.schedule(key, delay)
	}
	if s := q.keys[key]; s.wanted || !s.due.IsZero() {
		return
	}
	delete(q.keys, key)
	owner := q.opts.Owner(key)
	if q.byOwner[owner]--; q.byOwner[owner] == 0 {
		delete(q.byOwner, owner)
	}
}

// judge says what becomes of a key after Do returned err, and logs a failure.
func (q *Queue[K]) judge(key K, err error) (outcome, time.Duration) {
	if err == nil {
		return done, 0
	}
	if l, ok := errors.AsType[later](err); ok {
		return postponed, time.Duration(l)
	}
	_, final := errors.AsType[permanent](err)
	limit, limited := errors.AsType[Delayer](err)
	if final || q.opts.Permanent(err) || (!limited && q.backoff.NumRequeues(key)+1 == q.opts.Attempts) {
		q.opts.Log.Error(err, "Gave up", "key", key)
		return abandoned, 0
	}
	var delay time.Duration
	if limited {
		delay = max(q.opts.Backoff, limit.RetryAfter())
	} else {
		delay = q.backoff.When(key)
	}
	q.opts.Log.Error(err, "Failed; will retry", "key", key, "after", delay.String())
	return retried, delay
}

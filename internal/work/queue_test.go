package work

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func add(t *testing.T, q *Queue[string], keys ...string) {
	t.Helper()
	for _, key := range keys {
		if err := q.Add(key); err != nil {
			t.Fatal(err)
		}
	}
}

// runFor runs q for a span of a synctest bubble's time, and drains it.
func runFor(t *testing.T, q *Queue[string], span time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), span)
	defer cancel()
	q.Run(ctx)
}

func TestOwnersTakeTurnsWithinTheirLimits(t *testing.T) {
	var got []string
	q := New(Options[string]{
		Do:    func(_ context.Context, key string) error { got = append(got, key); return nil },
		Owner: func(key string) string { return key[:1] }, OwnerLimit: 3, Limit: 5,
	})
	add(t, q, "a1", "a2", "a3", "a1")
	if err := q.Add("a4"); !errors.Is(err, ErrFull) {
		t.Errorf("past the owner's limit: got %v, want ErrFull", err)
	}
	add(t, q, "b1", "c1")
	if err := q.Add("d1"); !errors.Is(err, ErrFull) {
		t.Errorf("past the queue's limit: got %v, want ErrFull", err)
	}
	q.Flush(t.Context())
	if diff := cmp.Diff([]string{"a1", "b1", "c1", "a2", "a3"}, got); diff != "" {
		t.Error(diff)
	}
	add(t, q, "a4", "d1")
}

func TestDelayedKeysKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var got []string
		q := New(Options[string]{Do: func(_ context.Context, key string) error {
			got = append(got, fmt.Sprint(key, " ", time.Since(start)))
			return nil
		}})
		for _, step := range []struct {
			key     string
			seconds int
		}{{"last", 9}, {"sooner", 8}, {"c", 2}, {"a", 2}, {"d", 2}, {"b", 2}, {"sooner", 1}, {"a", 5}} {
			if err := q.AddAfter(step.key, time.Duration(step.seconds)*time.Second); err != nil {
				t.Fatal(err)
			}
		}
		runFor(t, q, time.Hour)
		if diff := cmp.Diff([]string{"sooner 1s", "c 2s", "a 2s", "d 2s", "b 2s", "last 9s"}, got); diff != "" {
			t.Error(diff)
		}
	})
}

type limited time.Duration

func (limited) Error() string               { return "rate limited" }
func (l limited) RetryAfter() time.Duration { return time.Duration(l) }

func TestWhenAKeyRunsAgain(t *testing.T) {
	failure, refusal := errors.New("failure"), errors.New("refusal")
	isRefusal := func(err error) bool { return errors.Is(err, refusal) }
	for name, tc := range map[string]struct {
		results []error
		want    string
	}{
		"backoff doubles":      {[]error{failure, failure, nil}, "[0s 1s 3s]"},
		"attempts run out":     {[]error{failure, failure, failure, nil}, "[0s 1s 3s]"},
		"a limit is obeyed":    {[]error{fmt.Errorf("posting: %w", limited(time.Minute)), nil}, "[0s 1m0s]"},
		"a limit costs no try": {[]error{limited(time.Minute), limited(time.Minute), limited(time.Minute), nil}, "[0s 1m0s 2m0s 3m0s]"},
		"later is no failure":  {[]error{Later(time.Second), Later(time.Second), Later(time.Second), nil}, "[0s 1s 2s 3s]"},
		"permanent":            {[]error{Permanent(failure), nil}, "[0s]"},
		"picked as permanent":  {[]error{refusal, nil}, "[0s]"},
		"a panic":              {nil, "[0s]"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				var calls []time.Duration
				q := New(Options[string]{Backoff: time.Second, Attempts: 3, Permanent: isRefusal, Do: func(context.Context, string) error {
					calls = append(calls, time.Since(start))
					return tc.results[len(calls)-1]
				}})
				add(t, q, "key")
				runFor(t, q, time.Hour)
				if got := fmt.Sprint(calls); got != tc.want || q.Len() != 0 {
					t.Errorf("called at %s with %d keys left, want %s and none", got, q.Len(), tc.want)
				}
			})
		})
	}
}

func TestAKeyAddedWhileItRunsRunsOnceMoreAfterwards(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var calls []time.Duration
		var q *Queue[string]
		q = New(Options[string]{Workers: 4, Do: func(_ context.Context, key string) error {
			if calls = append(calls, time.Since(start)); len(calls) == 1 {
				add(t, q, key, key)
			}
			time.Sleep(time.Second)
			return nil
		}})
		add(t, q, "key")
		runFor(t, q, time.Hour)
		if got := fmt.Sprint(calls); got != "[0s 1s]" {
			t.Errorf("called at %s, want [0s 1s]", got)
		}
	})
}

func TestDrainingIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var finished []string
		q := New(Options[string]{Drain: 25 * time.Second, Do: func(ctx context.Context, key string) error {
			select {
			case <-time.After(10 * time.Second):
				finished = append(finished, key)
			case <-ctx.Done():
			}
			return nil
		}})
		add(t, q, "a", "b", "c", "d")
		runFor(t, q, time.Second)
		if diff := cmp.Diff([]string{"a", "b"}, finished); diff != "" {
			t.Error(diff)
		}
	})
}

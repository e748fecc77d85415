package github_test

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

type clock struct{ elapsed atomic.Int64 }

func (c *clock) now() time.Time {
	return time.Date(2026, time.March, 12, 10, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

func (c *clock) advance(d time.Duration) { c.elapsed.Add(int64(d)) }

// waitOf returns the wait that err asks for, or 0 for no error.
func waitOf(t *testing.T, err error) time.Duration {
	t.Helper()
	if err == nil {
		return 0
	}
	limit, ok := errors.AsType[*github.LimitError](err)
	if !ok || github.Permanent(err) {
		t.Fatalf("the error is %v, want a limit", err)
	}
	return limit.RetryAfter()
}

func TestALimitPausesTheClientForAsLongAsGitHubSays(t *testing.T) {
	for name, tc := range map[string]struct {
		fault fakegithub.Fault
		want  time.Duration
	}{
		"403 with Retry-After": {fakegithub.Fault{Kind: fakegithub.SecondaryLimit, Wait: 7 * time.Second}, 7 * time.Second},
		"429 with Retry-After": {fakegithub.Fault{Kind: fakegithub.TooManyRequests, Wait: 90 * time.Second}, 90 * time.Second},
		"bare 403":             {fakegithub.Fault{Kind: fakegithub.SecondaryLimit}, time.Minute},
		"bare 429":             {fakegithub.Fault{Kind: fakegithub.TooManyRequests}, time.Minute},
		"422 for a burst":      {fakegithub.Fault{Kind: fakegithub.TooQuick}, time.Minute},
		"no calls remain":      {fakegithub.Fault{Kind: fakegithub.PrimaryLimit, Wait: 20 * time.Minute}, 20 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			var c clock
			fake := serve(t, fakegithub.Options{Now: c.now})
			client, pr := connect(t, fake, github.Options{Now: c.now}), fake.OpenPR(project, fakegithub.PullRequest{})
			fake.Inject(tc.fault)
			for _, want := range []time.Duration{tc.want, time.Second, 0} {
				_, err := client.PullRequest(t.Context(), pr)
				if wait := waitOf(t, err); wait != want {
					t.Fatalf("asked to wait %v, want %v", wait, want)
				}
				c.advance(max(want-time.Second, time.Second))
			}
			if calls := fake.Calls(); len(calls) != 2 {
				t.Errorf("the calls are %v, want none during the pause", calls)
			}
		})
	}
}

func TestALimitPausesOnlyItsInstallationAndResource(t *testing.T) {
	fake := serve(t, fakegithub.Options{})
	client := connect(t, fake, asApp())
	ours, theirs := fake.OpenPR(project, fakegithub.PullRequest{}), fake.OpenPR(foreign, fakegithub.PullRequest{})

	fake.Inject(fakegithub.Fault{Kind: fakegithub.TooManyRequests, Path: "/search/", Wait: time.Hour})
	if _, err := client.SearchIssues(t.Context(), project, "x"); waitOf(t, err) == 0 {
		t.Fatal("the search was not limited")
	}
	got(client.PullRequest(t.Context(), ours)).must(t)

	fake.ExpireTokens()
	fake.Inject(fakegithub.Fault{Kind: fakegithub.SecondaryLimit, Path: "/access_tokens", Wait: time.Hour})
	if _, err := client.PullRequest(t.Context(), ours); waitOf(t, err) != time.Hour {
		t.Fatalf("a limit on tokens gave %v", err)
	}
	got(client.PullRequest(t.Context(), theirs)).must(t)
}

func TestAQueueOf500MovesUpWithinGitHubsLimits(t *testing.T) {
	var c clock
	fake := serve(t, fakegithub.Options{})
	client, pr := connect(t, fake, github.Options{Now: c.now}), fake.OpenPR(project, fakegithub.PullRequest{})
	notice := fake.Comment(pr, fakegithub.TokenLogin, "Waiting.")

	var writes []time.Time
	for edits := 0; edits < 500; {
		wait := waitOf(t, client.EditComment(t.Context(), pr, notice.ID, "One place up."))
		if wait == 0 {
			edits++
		} else if _, err := client.CreateComment(t.Context(), pr, "A diagnosis."); err != nil {
			t.Fatalf("after %d edits, a new comment had to wait: %v", edits, err)
		}
		writes = append(writes, c.now())
		c.advance(wait)
	}
	for span, limit := range map[time.Duration]int{time.Minute: 80, time.Hour: 500} {
		for i := limit; i < len(writes); i++ {
			if writes[i].Sub(writes[i-limit]) < span {
				t.Fatalf("write %d is the %dst within %v", i, limit+1, span)
			}
		}
	}
	if n := count(fake, http.MethodPatch, "/comments/"); n != 500 {
		t.Errorf("500 edits made %d requests", n)
	}
}

func TestOneUserGetsATenthOfTheWrites(t *testing.T) {
	var c clock
	fake := serve(t, fakegithub.Options{})
	capped := connect(t, fake, github.Options{Now: c.now, WritesPerHour: 100})
	lifted := connect(t, fake, github.Options{Now: c.now, WritesPerHour: -1})
	for range 10 {
		got(0, errors.Join(capped.ChargeUser("author-a"), lifted.ChargeUser("author-a"))).must(t)
		c.advance(time.Minute)
	}
	if wait := waitOf(t, capped.ChargeUser("Author-A")); wait != 50*time.Minute {
		t.Errorf("the eleventh answer waits %v, want until the first is an hour old", wait)
	}
	c.advance(50*time.Minute - time.Second)
	if wait := waitOf(t, capped.ChargeUser("author-a")); wait != 15*time.Minute {
		t.Errorf("a flood is asked back after %v, and would then spend its reads for each single answer", wait)
	}
	got(0, errors.Join(capped.ChargeUser("author-b"), lifted.ChargeUser("author-a"))).must(t)
}

func TestSearchesArePaced(t *testing.T) {
	var c clock
	fake := serve(t, fakegithub.Options{})
	client := connect(t, fake, github.Options{Now: c.now})
	var err error
	for range 31 {
		_, err = client.SearchIssues(t.Context(), project, "x")
	}
	if wait, n := waitOf(t, err), len(fake.Calls()); wait != time.Minute || n > 30 {
		t.Errorf("made %d searches at once and asked to wait %v; want at most 30, and a minute", n, wait)
	}
}

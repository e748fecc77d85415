package admission

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

func TestAFreePoolStartsTheJobWithNoComment(t *testing.T) {
	inWorld(t, "", func(w *world) {
		job := w.test(1)
		w.wantPods(job)
		w.finish(job)
		// The checks come before the release, after it, and after plank's start.
		if diff := cmp.Diff(map[string]int{"PullRequest": 3, "IsPublic": 1}, w.github.calls); diff != "" {
			w.Errorf("GitHub calls (-want +got):\n%s", diff)
		}
	})
}

func TestAWaitingPullRequestIsToldOnceAndThenByEdits(t *testing.T) {
	inWorld(t, `nodes: 5000, rules: "One run at a time.\nAsk in #scale before a second try."`, func(w *world) {
		first := w.test(1)
		w.pass(time.Hour)
		second := w.test(2)
		w.wantGolden("waiting", w.comment(2))
		w.wantGauge(1, "pool_jobs", "held", "scale")
		w.wantGauge(1, "pool_state", "scale", "busy")

		w.restart()
		w.pass(10 * time.Minute)
		w.wantGauge(600, "pool_oldest_wait_seconds", "scale")
		if w.github.writes() != 1 {
			w.Errorf("a restart and the clock caused writes: %v", w.github.calls)
		}
		w.finish(first)
		w.wantPods(second)
		w.wantGolden("released", w.comment(2))

		w.prow.Finish(second, prowapi.SuccessState)
		w.restart()
		w.settle()
		if w.comment(2) != "" || w.github.calls["CreateComment"] != 1 {
			w.Errorf("after the run: %q, %v", w.comment(2), w.github.calls)
		}
	})
}

func TestAnIrrelevantEventCostsNoCall(t *testing.T) {
	inWorld(t, "waitForChecks: true", func(w *world) {
		w.test(1, inQueue(""), named("pull-unit"))
		if err := errors.Join(w.PullRequestChanged(pr(1)), w.CommitChanged(project, "sha")); err != nil {
			w.Fatal(err)
		}
		w.pass(time.Hour)
		if len(w.github.calls) > 0 {
			w.Errorf("GitHub calls: %v", w.github.calls)
		}
	})
}

func TestAQueueOf500MovesUpWithinGitHubsLimits(t *testing.T) {
	inWorld(t, "", func(w *world) {
		first := w.test(1)
		w.statuses = nil
		for n := range 500 {
			w.request(pr(n + 2))
		}
		lines := func() (n int) {
			for _, status := range w.statuses {
				if strings.HasPrefix(status.Description, "Held") {
					n++
				}
			}
			return n
		}
		w.settle()
		w.pass(time.Minute)
		if lines() == 0 || lines() > 80 {
			w.Errorf("%d status lines in the first minute", lines())
		}
		for lines() < 500 && time.Since(w.born) < 3*time.Hour {
			w.pass(reportBurst * reportInterval)
			if since := time.Since(w.born); since < time.Hour+reportBurst*reportInterval && lines() > 500*3/4 {
				w.Fatalf("%d status lines in %s", lines(), since)
			}
		}
		w.wantText(w.prow.Jobs()[500].Status.Description, "Held, place 201 to 500 in line for scale.")

		w.pass(time.Hour)
		w.statuses = nil
		comments := w.github.writes()
		w.finish(first)
		w.pass(time.Minute)
		// Ten exact places and four bands change, and one job has its turn.
		if edits := w.github.writes() - comments; lines() != 14 || edits != 15 {
			w.Errorf("moving up cost %d status lines and %d comment writes", lines(), edits)
		}
	})
}

func TestBoskos(t *testing.T) {
	t.Run("dirty, then stuck, then clean", func(t *testing.T) {
		inWorld(t, "boskosType: scale-project", func(w *world) {
			w.boskos = pool.Boskos{Dirty: 1, Busy: 1, Owners: map[string]int{"someone": 1}}
			job := w.test(1)
			w.wantHeld(job, pool.Dirty)
			w.pass(time.Hour)
			w.wantGolden("janitor-stuck", w.comment(1))
			w.wantGauge(1, "pool_boskos_resources", "scale", "dirty")

			// No resync comes: the pool polls by itself.
			w.boskos.Free, w.boskos.Dirty = 1, 0
			time.Sleep(pollInterval)
			synctest.Wait()
			w.settle()
			w.wantPods(job)
		})
	})
	t.Run("unreachable, then the fallback", func(t *testing.T) {
		inWorld(t, "boskosType: scale-project", func(w *world) {
			w.boskos = pool.Boskos{Problem: pool.BoskosDown}
			first, second := w.test(1), w.test(2)
			w.wantHeld(first, pool.BoskosDown)
			w.wantText(w.comment(1), "because Boskos cannot be reached")
			w.configure("boskosType: scale-project, boskosFallback: true")
			w.pass(time.Second)
			w.wantPods(first)
			w.wantHeld(second, pool.Busy)
		})
	})
}

func TestAnObservedPoolNeedsNoBoskos(t *testing.T) {
	inWorld(t, "mode: observe, boskosType: scale-project", func(w *world) {
		w.config.Boskos.URL, w.boskos = "", pool.Boskos{Problem: pool.BoskosDown}
		w.pass(time.Second)
		w.wantGauge(1, "pool_state", "scale", "free")

		w.configure("boskosType: scale-project")
		w.config.Boskos.URL = ""
		w.wantHeld(w.test(1), pool.BoskosDown)
	})
}

func TestABoskosTypeWithNoQueueHasRoomWhileAProjectIsFree(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.parse("  scale: {boskosType: scale-project, match: {jobs: [scale]}}")
		w.boskos = pool.Boskos{Free: 2}
		for n := range 3 {
			w.test(n+1, inQueue(""))
		}
		if got := w.comment(1) + w.comment(2); got != "" {
			w.Errorf("a job that has a project was told: %s", got)
		}
		w.wantText(w.comment(3), "It may collide")
		if shown := w.say(pr(1), "anyone", "/pool"); strings.Contains(shown, "Who goes first") {
			w.Errorf("an observed pool has no line to explain:\n%s", shown)
		}
	})
}

func TestAJobThatAnotherPoolReleasedHasSkippedThisOne(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.parse("  scale: {queue: real, holdQueue: hold, mode: enforce, match: {jobs: [both]}}\n  other: {queue: real2, holdQueue: hold2, mode: enforce}")
		w.setCapacity("real2", 1)
		w.setCapacity("hold2", 0)
		w.test(1)
		w.test(2, inQueue("hold2"), named("pull-both"))
		w.wantGauge(1, "pool_contended_jobs", "scale")
		w.wantGauge(0, "pool_contended_jobs", "other")
	})
}

func TestAPeriodicOfAPrivateRepositoryIsNotShown(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.setCapacity(realQueue, 2)
		w.github.private = []ident.Repo{{Org: "example", Name: "secret"}}
		for _, repo := range []string{"secret", "project"} {
			pj := prowtest.Periodic("ci-"+repo, realQueue)
			pj.Spec.ExtraRefs = []prowapi.Refs{{Org: "example", Repo: repo}}
			w.prow.Add(pj)
		}
		w.test(1)
		for _, shown := range []string{w.comment(1), fmt.Sprint(w.Views())} {
			if !strings.Contains(shown, "ci-project") || strings.Contains(shown, "secret") {
				w.Errorf("want only the public periodic in:\n%s", shown)
			}
		}
	})
}

func TestObserveDelaysNoJobAndReportsContention(t *testing.T) {
	inWorld(t, "mode: observe, requireLabel: never, match: {jobs: [scale]}", func(w *world) {
		first := w.test(1, oneAtATime)
		w.github.before = func(_ context.Context, method string, _ ident.Repo) error {
			if method == "PullRequest" {
				return errors.New("502")
			}
			return nil
		}
		second, outsider := w.test(2, oneAtATime), w.test(3, inQueue(""), named("pull-scale-100"))
		w.wantPods(first, outsider)
		w.wantState(second, prowapi.TriggeredState, realQueue)
		if w.prow.Job(second).Spec.MaxConcurrency != 1 {
			w.Error("max_concurrency was taken from plank, although the bot does not enforce it")
		}
		w.wantGolden("contended", w.comment(2))
		w.wantText(w.comment(3), "It may collide")
		w.wantGauge(2, "pool_contended_jobs", "scale")
		w.finish(outsider)
		if got := w.comment(1) + w.comment(3); got != "" {
			w.Errorf("comments are left: %s", got)
		}
	})
}

func TestADeletedJobLeavesNoNotice(t *testing.T) {
	inWorld(t, "", func(w *world) {
		_, deleted, next := w.test(1), w.test(2), w.test(3)
		w.wantText(w.comment(2), "is waiting")
		w.prow.Delete(deleted)
		w.pass(time.Second)
		w.wantLine(next)
		if got := w.comment(2); got != "" {
			w.Errorf("the comment is left: %s", got)
		}
	})
}

func TestNoSettingStrandsAJobUnnoticed(t *testing.T) {
	t.Run("dry run", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.dryRun = true
			w.restart()
			w.prow.Intercept(func(call prowtest.Call, serve func() error) error {
				if call.Verb == "Patch" || call.Verb == "SaveConfigMap" {
					w.Errorf("a dry run made the call %+v", call)
				}
				return serve()
			})
			w.test(1)
			w.say(pr(1), "admin-a", "/pool pause for repairs")
			w.pass(time.Hour)
			w.pass(time.Hour)
			w.wantGauge(1, "stranded_jobs", holdQueue, "dry-run")
			if w.logged("would release") != 1 || w.logged("is stranded") != 1 {
				w.Errorf("the log: %q", w.logs)
			}
		})
	})
	t.Run("a stale job at the front that may not be aborted", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			first, _, next := w.test(1), w.test(2), w.test(3)
			w.edit(pr(2), closed)
			w.refusePatches()
			w.finish(first)
			w.pass(time.Second)
			w.wantHeld(next, pool.Refused)
			w.wantGauge(2, "stranded_jobs", holdQueue, "refused")
		})
	})
	t.Run("an expired hold that may not be aborted", func(t *testing.T) {
		inWorld(t, "maxHold: 1h", func(w *world) {
			_, expired := w.test(1), w.test(2)
			w.refusePatches()
			w.pass(2 * time.Hour)
			w.pass(time.Minute)
			w.wantState(expired, prowapi.TriggeredState, holdQueue)
			w.wantGauge(1, "stranded_jobs", holdQueue, "refused")
		})
	})
	t.Run("a hold queue of no pool", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.parse("  {}")
			w.test(1)
			w.pass(time.Second)
			w.wantGauge(1, "stranded_jobs", holdQueue, "no-pool")
			if w.logged("is stranded") != 1 || len(w.Views()) > 0 {
				w.Errorf("the log: %q; the pools: %v", w.logs, w.Views())
			}
		})
	})
}

func TestNothingIsReleasedOnOldFacts(t *testing.T) {
	t.Run("while the watch is down", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			job := w.request(pr(1))
			w.detach()
			w.pass(time.Minute)
			w.wantHeld(job, pool.ClusterDown)
			w.prow.Attach(w.opts.Cluster.Sink())
			w.pass(time.Minute)
			w.wantPods(job)
		})
	})
	t.Run("while a pause cannot be read", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.prow.Intercept(func(prowtest.Call, func() error) error { return errors.New("connection refused") })
			w.wantHeld(w.test(1), pool.ClusterDown)
		})
	})
	t.Run("after a periodic has come during the check", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.github.before = func(context.Context, string, ident.Repo) error {
				w.github.before = nil
				w.prow.Add(prowtest.Periodic("ci-scale", realQueue))
				return nil
			}
			w.wantHeld(w.test(1), pool.Busy)
		})
	})
	t.Run("while a release may still be on its way", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			var late func() error
			w.onRelease(func(serve func() error) error {
				late = serve
				return context.DeadlineExceeded
			})
			first := w.test(1)
			periodic := w.prow.Add(prowtest.Periodic("ci-scale", holdQueue))
			w.settle()
			if err := late(); err != nil {
				w.Fatal(err)
			}
			w.pass(time.Second)
			w.wantPods(first)
			w.wantHeld(periodic, pool.Busy)
		})
	})
}

func TestAJobKeepsItsTurnThroughAShortGitHubOutageOnly(t *testing.T) {
	inWorld(t, "", func(w *world) {
		broken := ident.Thread{Repo: ident.Repo{Org: "broken", Name: "project"}, Number: 1}
		w.github.before = func(_ context.Context, method string, repo ident.Repo) error {
			if method == "PullRequest" && repo == broken.Repo {
				return errors.New("502")
			}
			return nil
		}
		first, second := w.request(broken), w.test(2)
		w.pass(patience - time.Second)
		w.wantPods()
		w.pass(time.Second)
		w.wantPods(second)
		w.wantHeld(first, pool.Unverified)

		w.github.before = nil
		w.finish(second)
		w.pass(recheckResyncs * w.opts.Resync)
		w.wantPods(first)
	})
}

func TestANewJobIsNotAbortedWhileGitHubStillShowsTheOldHead(t *testing.T) {
	inWorld(t, "", func(w *world) {
		job := w.test(1, func(pj *prowapi.ProwJob) { pj.Spec.Refs.Pulls[0].SHA += "+" })
		w.wantState(job, prowapi.TriggeredState, holdQueue)
		w.edit(pr(1), pushed)
		w.pass(pollInterval)
		w.wantPods(job)
	})
}

func TestANewConfigNeedsNoResync(t *testing.T) {
	inWorld(t, "mode: paused", func(w *world) {
		job := w.test(1)
		var current atomic.Pointer[config.Operator]
		current.Store(w.config)
		w.opts.Config = current.Load
		go func() { _ = w.Run(w.Context()) }() // It returns no error.
		synctest.Wait()
		w.configure("")
		current.Store(w.config)
		w.ConfigChanged()
		synctest.Wait()
		w.wantState(job, prowapi.TriggeredState, realQueue)
	})
}

// The clock stands still while this test waits, so no timeout helps the second pool.
func TestASlowGitHubDelaysNoOtherPoolAndRunDrains(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.parse("  scale: {queue: real, holdQueue: hold, mode: enforce}\n  other: {queue: real2, holdQueue: hold2, mode: enforce}")
		w.setCapacity("real2", 1)
		w.setCapacity("hold2", 0)
		slow, answer := ident.Repo{Org: "slow", Name: "project"}, make(chan struct{})
		w.github.before = func(_ context.Context, method string, repo ident.Repo) error {
			if repo == slow || strings.Contains(method, "Comment") {
				<-answer
			}
			return nil
		}
		for n := range 3 {
			w.open(pr(n + 1))
		}
		waiting := w.request(ident.Thread{Repo: slow, Number: 1})
		ctx, stop := context.WithCancel(w.Context())
		done := make(chan error)
		go func() { done <- w.Run(ctx) }()

		var jobs []string
		for n := range 3 {
			jobs = append(jobs, w.request(pr(n+1), inQueue("hold2"), named(fmt.Sprint("pull-", n))))
			synctest.Wait()
		}
		w.prow.Finish(jobs[0], prowapi.SuccessState)
		synctest.Wait()
		w.wantState(jobs[1], prowapi.TriggeredState, "real2")
		w.wantState(waiting, prowapi.TriggeredState, holdQueue)

		stop()
		close(answer)
		if err := <-done; err != nil {
			w.Error(err)
		}
		w.wantState(waiting, prowapi.TriggeredState, realQueue)
	})
}

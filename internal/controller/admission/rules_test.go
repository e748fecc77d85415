package admission

import (
	"errors"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

// These tests follow the numbered rules of docs/admission.md.

func TestRule01UsersAreFoundByTheirSpec(t *testing.T) {
	const keys = "boskosType: scale-project, match: {projects: [big-project], presets: [preset-big], jobs: ['-5000$']}"
	for name, change := range map[string]func(*prowapi.ProwJob){
		"project": func(pj *prowapi.ProwJob) { pj.Spec.PodSpec.Containers[0].Args = []string{"--gcp-project=big-project"} },
		"Boskos type": func(pj *prowapi.ProwJob) {
			pj.Spec.PodSpec.Containers[0].Env = []corev1.EnvVar{{Name: "BOSKOS_RESOURCE_TYPE", Value: "scale-project"}}
		},
		"preset": func(pj *prowapi.ProwJob) { pj.Labels = map[string]string{"preset-big": "true"} },
		"name":   named("pull-other-5000"),
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, keys, func(w *world) {
				w.boskos.Free = 9
				unrelated := w.test(1, inQueue(""), named("pull-unit"))
				outsider := w.test(2, inQueue(""), change)
				held := w.test(3)
				w.wantHeld(held, pool.Busy)
				w.finish(outsider)
				w.wantPods(unrelated, held)
			})
		})
	}
}

func TestRule02AReleasedJobHoldsItsSlotBeforeTheWatchShowsIt(t *testing.T) {
	inWorld(t, "requireLabel: ok", func(w *world) {
		older := w.test(1)
		w.edit(pr(2), func(pull *github.PullRequest) { pull.Labels = []string{"ok"} })
		time.Sleep(time.Second)
		newer := w.request(pr(2))
		w.prow.Lag(true)
		// The older job passes its gate during the release, and plank would prefer it.
		w.onRelease(func(serve func() error) error {
			w.edit(pr(1), func(pull *github.PullRequest) { pull.Labels = []string{"ok"} })
			return errors.Join(w.recheck(w.Context(), checkKey{job: older}), serve())
		})
		w.settle()
		w.wantHeld(older, pool.Busy)
		w.wantPods(newer)
	})
}

func TestRule03AStaleJobIsAborted(t *testing.T) {
	for name, change := range map[string]func(*github.PullRequest){"closed": closed, "pushed": pushed} {
		// In each case trigger's own abort is lost, and so is the webhook.
		t.Run(name+" before the release", func(t *testing.T) {
			inWorld(t, "", func(w *world) {
				first, stale, next := w.test(1), w.test(2), w.test(3)
				w.edit(pr(2), change)
				w.finish(first)
				w.wantState(stale, prowapi.AbortedState, holdQueue)
				w.wantPods(next)
			})
		})
		t.Run(name+" during the release", func(t *testing.T) {
			inWorld(t, "", func(w *world) {
				w.onRelease(func(serve func() error) error {
					w.edit(pr(1), change)
					return serve()
				})
				job := w.request(pr(1))
				w.flush()
				w.wantState(job, prowapi.AbortedState, realQueue)
			})
		})
		t.Run(name+" while the bot was dead after the release", func(t *testing.T) {
			inWorld(t, "", func(w *world) {
				job := w.request(pr(1))
				w.pools.Flush(w.Context())
				w.edit(pr(1), change)
				w.prow.Step()
				w.wantState(job, prowapi.PendingState, realQueue)
				w.restart()
				w.pass(headLag)
				w.wantState(job, prowapi.AbortedState, holdQueue)
			})
		})
		t.Run(name+" and plank's start overwrites the abort", func(t *testing.T) {
			inWorld(t, "", func(w *world) {
				job := w.request(pr(1))
				w.flush()
				w.edit(pr(1), change)
				w.prow.AbortPullRequest(pr(1))
				w.flush()
				w.prow.Update(job, func(pj *prowapi.ProwJob) { pj.Status.State = prowapi.PendingState })
				w.flush()
				w.wantState(job, prowapi.AbortedState, realQueue)
			})
		})
		t.Run(name+" later on", func(t *testing.T) {
			inWorld(t, "", func(w *world) {
				running, held := w.test(1), w.test(2)
				w.edit(pr(1), change)
				w.edit(pr(2), change)
				w.pass(recheckResyncs * w.opts.Resync)
				w.wantState(running, prowapi.AbortedState, holdQueue)
				w.wantState(held, prowapi.AbortedState, holdQueue)
			})
		})
	}
}

func TestRule03AReleaseNeverUndoesAnAbort(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.onRelease(func(serve func() error) error {
			w.prow.AbortPullRequest(pr(1))
			return serve()
		})
		aborted, next := w.request(pr(1)), w.request(pr(2))
		w.settle()
		w.wantState(aborted, prowapi.AbortedState, holdQueue)
		w.wantPods(next)
		if w.opts.Cluster.Job(aborted).Marks.Release != nil {
			w.Error("the aborted job was released")
		}
	})
}

func TestRule04TheSlotIsKeptThroughTheTeardown(t *testing.T) {
	const grace = 15 * time.Minute * 5 / 4
	abortFirst := func(w *world) (first, second string) {
		first, second = w.test(1), w.test(2)
		w.prow.AbortPullRequest(pr(1))
		w.settle()
		w.wantHeld(second, pool.Busy)
		return first, second
	}
	t.Run("until the pod is gone", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			first, second := abortFirst(w)
			w.prow.RemovePod(first)
			w.pass(pollInterval)
			w.wantPods(second)
		})
	})
	t.Run("or for its grace, if the build cluster is unreachable", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			first, second := abortFirst(w)
			w.prow.RemovePod(first)
			w.prow.Intercept(func(call prowtest.Call, serve func() error) error {
				if call.Verb == "Pod" {
					return errors.New("no route to host")
				}
				return serve()
			})
			w.restart()
			w.pass(grace - time.Second)
			w.wantHeld(second, pool.Busy)
			w.pass(time.Second)
			w.wantPods(second)
		})
	})
	t.Run("also for the job's own successor, with a slot to spare", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.setCapacity(realQueue, 2)
			first, again := w.test(1), w.test(1)
			w.wantHeld(again, pool.Predecessor)
			w.prow.RemovePod(first)
			w.pass(pollInterval)
			w.wantPods(again)
		})
	})
}

func TestRule05MaxConcurrencyHoldsAndCannotDeadlock(t *testing.T) {
	t.Run("on a release out of order", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.setCapacity(realQueue, 2)
			first, second, third := w.test(1, oneAtATime), w.test(2, oneAtATime), w.test(3, oneAtATime)
			w.wantHeld(second, pool.Concurrency)
			other := w.test(4, named("pull-other"))
			w.say(pr(3), "admin-a", "/pool bump")
			w.finish(first)
			w.finish(other)
			w.wantPods(third)
		})
	})
	t.Run("on a job that skipped the hold behind an older held one", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			first, second := w.test(1, oneAtATime), w.test(2, oneAtATime)
			skipped := w.test(3, oneAtATime, inQueue(realQueue))
			w.finish(first)
			w.wantPods(second)
			w.finish(second)
			w.wantPods(skipped)
		})
	})
}

func TestRule06ARepeatKeepsItsPlaceAndAPushLosesIt(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.test(1)
		replaced, behind := w.test(2), w.test(3)
		w.pass(time.Hour)
		repeat := w.test(2)
		w.wantLine(repeat, behind)
		w.prow.Delete(replaced)
		w.restart()
		w.settle()
		w.wantLine(repeat, behind)

		w.edit(pr(2), pushed)
		w.prow.AbortPullRequest(pr(2))
		w.settle()
		w.wantGolden("lost", w.comment(2))
		afterPush := w.test(2)
		w.wantLine(behind, afterPush)
		if posted := w.github.calls["CreateComment"]; posted != 2 {
			w.Errorf("%d comments were posted on two pull requests", posted)
		}
	})
}

func TestRule07CrierPostsTheStatusLine(t *testing.T) {
	inWorld(t, "", func(w *world) {
		first := w.test(1)
		w.statuses = nil
		job := w.request(pr(2))
		w.flush()
		if early := w.prow.Job(job).Status.Description; early != "" {
			w.Errorf("the line %q was set before crier's first report, which could hide it", early)
		}
		w.pass(time.Hour)
		if len(w.statuses) != 2 {
			w.Fatalf("crier posted %+v, want its own status and then the line, once", w.statuses)
		}
		w.wantText(w.statuses[1].Description, "Held, place 1 in line for scale: the pool is busy.")
		w.wantText(w.statuses[1].URL, "https://warden.example.com/pools/scale#"+job)

		// A line that comes too late must not bring back "pending".
		w.prow.Lag(true)
		w.prow.AbortPullRequest(pr(2))
		w.say(pr(1), "admin-a", "/pool pause for repairs")
		w.prow.Lag(false)
		w.settle()
		if last := w.statuses[len(w.statuses)-1]; last.State != prowapi.AbortedState || last.Description != "Aborted by trigger plugin." {
			w.Errorf("the last status is %+v", last)
		}
		w.wantPods(first)
	})
}

func TestRule08ARerunFromDeck(t *testing.T) {
	t.Run("of a finished job is held", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			first, second := w.test(1, oneAtATime), w.test(2)
			w.finish(first)
			rerun := w.prow.Rerun(first)
			w.settle()
			w.wantHeld(rerun, pool.Busy)
			w.wantPods(second)
			if j := w.opts.Cluster.Job(rerun); j.Marks.Release != nil || j.Spec.MaxConcurrency != 1 {
				w.Errorf("the rerun has the release %v and max_concurrency %d", j.Marks.Release, j.Spec.MaxConcurrency)
			}
		})
	})
	t.Run("that skips the hold counts as a holder", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			first := w.test(1)
			w.prow.Finish(first, prowapi.FailureState)
			rerun := w.prow.Rerun(first)
			w.wantHeld(w.test(2), pool.Busy)
			w.wantText(w.comment(2), "it did not go through the hold queue")
			w.finish(rerun)
			w.wantState(rerun, prowapi.SuccessState, holdQueue)
		})
	})
}

// Package bypass tests the way out itself.
func TestRule09NothingIsReleasedWhileTheHoldQueueIsOpen(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.setCapacity(holdQueue, 1)
		first, second := w.test(1), w.test(2)
		w.wantState(first, prowapi.PendingState, holdQueue)
		w.wantHeld(second, pool.HoldOpen)

		w.setCapacity(holdQueue, 0)
		w.pass(time.Minute)
		w.wantHeld(second, pool.Busy)
	})
}

func TestRule10OnlyAPeriodicsStartTimeIsReset(t *testing.T) {
	inWorld(t, "", func(w *world) {
		first, presubmit := w.test(1), w.test(2)
		periodic := w.prow.Add(prowtest.Periodic("ci-scale", holdQueue))
		w.pass(time.Hour)
		w.finish(first)
		w.wantPods(periodic)
		w.finish(periodic)
		w.wantPods(presubmit)
		if got := w.prow.Job(periodic).Status.StartTime; !got.Time.Equal(time.Now()) {
			w.Errorf("the periodic's startTime is %v, want its release", got)
		}
		if pj := w.prow.Job(presubmit); !pj.Status.StartTime.Equal(&pj.CreationTimestamp) {
			w.Errorf("the presubmit's startTime is %v, want its creation", pj.Status.StartTime)
		}
	})
}

// Package audit tests the half about error_on_eviction.
func TestRule11NoJobIsReleasedIntoAnUnknownQueue(t *testing.T) {
	for _, keys := range []string{"mode: enforce", "mode: observe"} {
		inWorld(t, keys, func(w *world) {
			delete(w.settings.Capacities, realQueue)
			job := w.test(1)
			w.pass(time.Minute)
			w.wantHeld(job, pool.UnknownQueue)
			w.wantText(w.comment(1), "`plank.job_queue_capacities`")
			w.wantGauge(1, "stranded_jobs", holdQueue, "unknown-queue")
		})
	}
}

func TestRule12HoldsExpireAndBatchesGoFirst(t *testing.T) {
	inWorld(t, "maxHold: 10h", func(w *world) {
		first, second := w.test(1), w.test(2)
		w.pass(5 * time.Hour)
		batch := w.test(3, func(pj *prowapi.ProwJob) { pj.Spec.Type, pj.Spec.Report = prowapi.BatchJob, false })
		w.wantLine(batch, second)
		w.finish(first)
		w.pass(5 * time.Hour)
		w.wantState(second, prowapi.AbortedState, holdQueue)
		w.wantGolden("expired", w.comment(2))
		if w.github.calls["CreateComment"] != 2 {
			w.Error("the expiry must be posted anew, which notifies the author")
		}
	})
}

func TestRule12DurationsLeaveOutTheWait(t *testing.T) {
	inWorld(t, "", func(w *world) {
		blocker, waited := w.test(1, named("pull-other")), w.test(2)
		w.pass(6 * time.Hour)
		w.finish(blocker)
		w.pass(time.Hour)
		w.finish(waited)
		w.test(3)
		job := w.test(4)
		if wait, _ := w.boardOf("scale").wait(job); time.Until(wait.Start.Latest) > 2*time.Hour || wait.Start.IsZero() {
			w.Errorf("behind a job that ran for an hour, the start is expected %s", between(wait.Start))
		}
	})
}

func TestRule13HoldersThatHaveNotLeasedAreSubtracted(t *testing.T) {
	inWorld(t, "boskosType: scale-project", func(w *world) {
		w.setCapacity(realQueue, 4)
		w.boskos = pool.Boskos{Free: 2, Dirty: 2}
		first, second, third := w.test(1), w.test(2), w.test(3)
		w.wantHeld(third, pool.Dirty)

		w.boskos = pool.Boskos{Free: 1, Busy: 1, Dirty: 2, Owners: map[string]int{scaleJob + "-kubetest2": 1}}
		w.pass(pollInterval)
		w.wantHeld(third, pool.Dirty)

		w.boskos.Free, w.boskos.Dirty = 2, 1
		w.pass(pollInterval)
		w.wantPods(first, second, third)
	})
}

// Package audit tests the half about in-repo jobs.
func TestRule14AWebhooksRefusalIsReportedClearly(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.onRelease(func(func() error) error {
			return apierrors.NewBadRequest(`admission webhook "prow-job-validating-webhook-config.prow.k8s.io" denied the request: ProwJobs may only update status`)
		})
		job := w.test(1)
		w.pass(time.Second)
		w.wantHeld(job, pool.Refused)
		w.wantGolden("refused-by-webhook", w.comment(1))
		w.wantGauge(1, "stranded_jobs", holdQueue, "refused")
		if w.logged("exempt scalewarden's ServiceAccount") != 1 {
			w.Errorf("the log does not say once what to do: %q", w.logs)
		}
		w.pass(retryRefused)
		w.wantPods(job)
	})
}

// Crier polls its cache for its own record of a report, and stalls if that is gone at once.
func TestStatusLineLetsCrierSeeItsOwnRecord(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.opts.CrierLag = time.Second
		w.test(1)
		held := w.test(2)
		if line := w.prow.Job(held).Status.Description; line != "" {
			w.Errorf("the job was described at once: %q", line)
		}
		w.pass(time.Second)
		w.wantText(w.prow.Job(held).Status.Description, "Held, place 1")
	})
}

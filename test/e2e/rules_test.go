//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/test/rig"
)

// These tests each meet one habit of Prow's that would otherwise book a pool twice or strand a job.

func TestJobOutsideEveryQueueHoldsThePool(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{})

	outsider := run(site, 1, rig.Unqueued)
	waiting := hold(site, 2, rig.Held)
	site.AwaitComment(2, rig.Unqueued, "#1")
	site.Finish(outsider, passing)

	checkTurns(t, site, outsider, waiting)
}

// Plank completes an aborted job at once, while its pod still deletes the cluster.
func TestTeardownKeepsTheSlot(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{})

	aborted := run(site, 1, rig.Held)
	repeated := site.Test(1, rig.Held)
	site.AwaitTeardown(aborted)
	awaitDecision(site, site.Taps.Kubernetes, "/pods/"+aborted)
	checkHeld(t, site, repeated)
	site.AwaitComment(1, "its previous run is still stopping")
	site.Reap(aborted)
	site.AwaitState(repeated, prowv1.PendingState)

	other := hold(site, 2, rig.Held)
	site.Push(1)
	site.AwaitTeardown(repeated)
	awaitDecision(site, site.Taps.Kubernetes, "/pods/"+repeated)
	checkHeld(t, site, other)
	site.Reap(repeated)

	checkTurns(t, site, aborted, repeated, other)
}

// Plank counts older held jobs of the same name against max_concurrency, so a release out of order could deadlock.
func TestMaxConcurrencySurvivesABump(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 3, rig.Options{})

	first := run(site, 1, rig.Serial)
	older, newer := hold(site, 2, rig.Serial), hold(site, 3, rig.Serial)
	site.Say(3, rig.Admin, "/pool bump")
	site.AwaitStatus(3, rig.Serial, "pending", "Held, place 1 ")
	site.Finish(first, passing)
	site.Finish(site.AwaitStarts(2)[1].Job, passing)

	checkTurns(t, site, first, newer, older)
}

func TestRepeatedTestKeepsItsPlaceAndAPushLosesIt(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 3, rig.Options{})

	first := run(site, 1, rig.Held)
	replaced, pushed := hold(site, 2, rig.Held), hold(site, 3, rig.Held)
	repeated := hold(site, 2, rig.Held)
	site.AwaitState(replaced, prowv1.AbortedState)
	site.Finish(first, passing)
	checkTurns(t, site, first, repeated)

	site.AwaitComment(3, "is waiting")
	site.Push(3)
	site.AwaitState(pushed, prowv1.AbortedState)
	site.AwaitComment(3, "lost its place", "/test "+rig.Held)
}

// A status that the bot wrote itself could land after crier's last one, and stay pending for ever.
func TestCrierPostsTheHeldStatus(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{})
	site.Taps.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/statuses/") {
			site.Complain("the bot wrote a commit status")
		}
		next.ServeHTTP(w, r)
	})

	first := run(site, 1, rig.Held)
	second := site.Test(2, rig.Held)
	link := site.AwaitStatus(2, rig.Held, "pending", "Held")
	site.Await("the linked page lists the held job", func() bool { return strings.Contains(site.Get(link), rig.Author(2)) })

	site.Finish(first, passing)
	site.Finish(second, passing)
	site.Get(site.AwaitStatus(2, rig.Held, "success", "Job succeeded."))
}

// Deck's rerun copies the queue and the annotations of the job as they are at that moment.
func TestRerun(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{})

	original := run(site, 1, rig.Held)
	released := site.Job(original)
	site.Finish(original, passing)
	restored := site.AwaitJob("the finished job is back in the hold queue", func(job prowv1.ProwJob) bool {
		return job.Name == original && job.Complete() && job.Spec.JobQueueName == rig.HoldQueue
	})

	// A copy of the released job starts with no admission, and then counts as a holder.
	bypasser := site.Rerun(released)
	site.AwaitPod(bypasser)
	other := hold(site, 2, rig.Held)
	site.Finish(bypasser, passing)
	site.AwaitState(bypasser, prowv1.SuccessState)
	site.AwaitPod(other)

	// A copy of the finished job waits like any other, whatever marks it inherited.
	rerun := site.Rerun(restored)
	awaitHeld(site, rerun)
	site.Finish(other, passing)

	checkTurns(t, site, original, bypasser, other, rerun)
}

// Raising the hold queue's capacity while a released job runs in the other queue would book the pool twice.
func TestBypassHandsThePoolToPlank(t *testing.T) {
	t.Parallel()
	site, bot := startSite(t, 2, rig.Options{})
	running := run(site, 1, rig.Held)
	waiting := hold(site, 2, rig.Held)
	bot.Kill()

	if out := site.Command("bypass", rig.Pool, "--dry-run=false"); !strings.Contains(out, rig.HoldQueue+": 1") {
		t.Errorf("bypass does not say what capacity to set:\n%s", out)
	}
	site.SetHoldCapacity(1)
	// Plank counts a queue's jobs only when it has capacity, and here it finds the running one.
	site.AwaitLog("plank", "got 2 not completed within queue "+rig.HoldQueue)
	site.Finish(running, passing)

	checkTurns(t, site, running, waiting)
}

// Horologium counts an interval from startTime, so a held periodic's wait would shorten the next one.
func TestHeldPeriodicGoesFirstWithANewStartTime(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{PeriodicQueue: rig.HoldQueue})

	first := run(site, 1, rig.Held)
	presubmit := site.Job(hold(site, 2, rig.Held))
	periodic := site.Job(site.StartHorologium())
	site.AwaitNextSecond()
	site.Finish(first, passing)
	site.Finish(site.AwaitStarts(2)[1].Job, passing)

	checkTurns(t, site, first, periodic.Name, presubmit.Name)
	if got := site.Job(periodic.Name).Status.StartTime; !got.After(periodic.Status.StartTime.Time) {
		t.Errorf("the periodic's startTime is still %v", got)
	}
	if got := site.Job(presubmit.Name).Status.StartTime; !got.Equal(&presubmit.Status.StartTime) {
		t.Errorf("the presubmit's startTime moved from %v to %v", presubmit.Status.StartTime, got)
	}
}

// Plank starts the oldest job of a queue, so an older presubmit, once released, would overtake a waiting periodic.
func TestNothingOvertakesAPeriodicInTheRealQueue(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{PeriodicQueue: rig.Queue})

	first := run(site, 1, rig.Held)
	presubmit := hold(site, 2, rig.Held)
	site.AwaitNextSecond()
	periodic := site.StartHorologium()
	site.Finish(first, passing)
	site.Finish(site.AwaitStarts(2)[1].Job, passing)

	checkTurns(t, site, first, periodic, presubmit)
}

// Without error_on_eviction, plank gives an evicted job a new pod and asks nobody.
func TestEviction(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 3, rig.Options{})

	revived := run(site, 1, rig.Revived)
	waiting := hold(site, 2, rig.Held)
	site.Evict(revived)
	site.AwaitStarts(2)
	site.Finish(revived, passing)
	site.Evict(waiting)
	site.AwaitComment(2, "evicted")
	last := run(site, 3, rig.Held)

	checkTurns(t, site, revived, revived, waiting, last)
}

// Plank leaves a job in a queue that it does not know, for ever and without a word.
func TestUnknownQueueIsReported(t *testing.T) {
	t.Parallel()
	site, bot := startSite(t, 1, rig.Options{WardenQueue: "misspelt"})

	job := site.Test(1, rig.Held)
	site.AwaitStatus(1, rig.Held, "pending", "Held")
	site.AwaitComment(1, "plank.job_queue_capacities")
	checkHeld(t, site, job)
	if fault := `scalewarden_pool_state{pool="scale",state="fault"} 1`; !strings.Contains(bot.Metrics(), fault) {
		t.Errorf("the metrics lack %s", fault)
	}
	site.SetWardenQueue(rig.Queue)

	checkTurns(t, site, job)
}

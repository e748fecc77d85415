//go:build e2e

package e2e

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/test/rig"
)

// The controls run no bot. They show that the collisions are real, and that the rig sees them.

func TestControlWithNoQueueCollides(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{})
	site.Open(2)

	first, second := run(site, 1, rig.Unqueued), run(site, 2, rig.Unqueued)

	want := []rig.Start{{Job: first}, {Job: second, Beside: []string{first}}}
	if diff := cmp.Diff(want, site.AwaitStarts(2)); diff != "" {
		t.Errorf("pods (-want +got):\n%s", diff)
	}
}

func TestControlWithPlanksQueueOverlapsTeardown(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{HoldCapacity: 1})
	site.Open(1)

	aborted := run(site, 1, rig.Held)
	next := site.Test(1, rig.Held)
	site.AwaitTeardown(aborted)

	want := []rig.Start{{Job: aborted}, {Job: next, Beside: []string{aborted}}}
	if diff := cmp.Diff(want, site.AwaitStarts(2)); diff != "" {
		t.Errorf("pods (-want +got):\n%s", diff)
	}
}

func TestControlHoldsAJobUntilTriggerAbortsIt(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{})

	for job := range queueUp(site, 1) {
		site.Close(1)
		if got := site.AwaitState(job, prowv1.AbortedState).Status.Description; got != prow.AbortedByTrigger {
			t.Errorf("the job was aborted with %q, want %q", got, prow.AbortedByTrigger)
		}
	}
	checkTurns(t, site)
}

//go:build e2e

package e2e

import (
	"testing"

	"github.com/google/go-cmp/cmp"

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

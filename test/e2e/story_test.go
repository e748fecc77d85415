//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/test/rig"
)

// Two pull requests want one pool. One waits and is told why, the other fails and is diagnosed, and the first then starts.
func TestTwoPullRequestsTakeTurns(t *testing.T) {
	t.Parallel()
	for name, crashes := range map[string]bool{"undisturbed": false, "killed midway": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, bot := startSite(t, 2, rig.Options{})
			// step does something while the bot is dead, if this run has crashes.
			step := func(f func()) {
				if crashes {
					bot.Kill()
					defer func() { bot = site.StartBot() }()
				}
				f()
			}

			site.Say(1, rig.Author(1), "/test "+rig.Held)
			site.Say(2, rig.Author(2), "/test "+rig.Held)
			first := site.AwaitStarts(1)[0].Job
			winner := rig.Pull(site.Job(first))
			waiter := 3 - winner
			second := site.AwaitJob("the other job exists", func(job prowv1.ProwJob) bool { return rig.Pull(job) == waiter }).Name
			site.AwaitComment(waiter, rig.Held, fmt.Sprintf("#%d", winner))
			if got := len(site.Posted(winner)); got != 0 {
				t.Errorf("a job that started at once got %d comments", got)
			}

			step(func() {
				site.Finish(first, failing)
				site.AwaitState(first, prowv1.FailureState)
			})
			checkLinks(t, site, site.AwaitComment(winner, evidence, "TestSpread"))
			site.AwaitPod(second)

			step(func() { site.Finish(second, passing) })
			site.AwaitState(second, prowv1.SuccessState)
			retry := run(site, winner, rig.Held)
			site.Finish(retry, passing)
			site.AwaitComment(winner, "**passed**")

			checkTurns(t, site, first, second, retry)
			bot.Stop()
			for pull := 1; pull <= 2; pull++ {
				if comments, notifications := len(site.BotComments(pull)), len(site.Posted(pull)); comments > 1 || notifications != 1 {
					t.Errorf("#%d has %d comments of the bot's and was notified %d times, want at most one and once", pull, comments, notifications)
				}
			}
		})
	}
}

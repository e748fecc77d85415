//go:build e2e

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/test/rig"
)

func TestDirtyPoolHoldsUntilItIsClean(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{Boskos: true})

	first := site.Test(1, rig.Held)
	site.AwaitComment(1, "the pool is being cleaned", "1 dirty")
	project := site.Acquire("Janitor", "dirty", "cleaning")
	awaitDecision(site, site.Taps.Boskos, "/metric")
	checkHeld(t, site, first)
	site.Release("Janitor", project, "free")
	site.AwaitPod(first)

	// The job leases the project, and leaves it dirty for the next one.
	site.Acquire(rig.Held, "free", "busy")
	second := hold(site, 2, rig.Held)
	site.Release(rig.Held, project, "dirty")
	site.Finish(first, passing)
	site.AwaitComment(2, "the pool is being cleaned")
	checkHeld(t, site, second)
	site.Clean()

	checkTurns(t, site, first, second)
}

func TestPauseSurvivesARestart(t *testing.T) {
	t.Parallel()
	site, bot := startSite(t, 2, rig.Options{})

	site.Say(1, rig.Admin, "/pool pause the quota is being raised")
	site.AwaitComment(1, "is paused")
	bot.Stop()
	site.StartBot()
	job := hold(site, 2, rig.Held)
	site.AwaitComment(2, "the quota is being raised")
	checkHeld(t, site, job)
	site.Say(1, rig.Admin, "/pool resume")

	checkTurns(t, site, job)
}

func TestObservingDelaysNoJob(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 2, rig.Options{Mode: "observe"})

	run(site, 1, rig.Unqueued)
	run(site, 2, rig.Held)
	site.AwaitComment(2, "has no room for it", rig.Unqueued, "#1")
}

func TestDryRunChangesNothing(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{})
	site.Open(2)
	for _, tap := range []*rig.Tap{site.Taps.GitHub, site.Taps.Kubernetes} {
		tap.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/access_tokens") {
				site.Complain("a dry run sent " + r.Method + " " + r.URL.Path)
			}
			next.ServeHTTP(w, r)
		})
	}
	bot := site.StartBot("--dry-run=true")

	failed := run(site, 1, rig.Unqueued)
	held := site.Test(2, rig.Held)
	site.Finish(failed, failing)
	site.AwaitLog("scalewarden", evidence)
	site.AwaitLog("scalewarden", held)
	bot.Stop()

	checkTurns(t, site, failed)
}

func TestBotCreatesTheJobOncePerComment(t *testing.T) {
	t.Parallel()
	site, bot := startSite(t, 2, rig.Options{CreateJobs: true})
	site.Taps.Webhooks.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body := rig.Body(r)
		for _, w := range []http.ResponseWriter{httptest.NewRecorder(), httptest.NewRecorder(), w} {
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
		}
	})

	first := run(site, 1, rig.Held)
	second := hold(site, 2, rig.Held)
	site.Finish(first, failing)
	site.AwaitComment(1, evidence)

	checkTurns(t, site, first, second)
	bot.Stop()
	if jobs := site.Jobs(); len(jobs) != 2 {
		t.Errorf("two comments made %d jobs", len(jobs))
	}
}

// As an App the bot has only GitHub's events, Deck's job list and the bucket.
func TestAppWarnsAndDiagnoses(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{App: true})
	site.Open(2)
	first := run(site, 1, rig.Unqueued)
	site.StartBot() // Only now, because it keeps Deck's list for a while.

	run(site, 2, rig.Unqueued)
	site.AwaitComment(2, "#1", "cannot hold")

	site.Finish(first, failing)
	checkLinks(t, site, site.AwaitComment(1, evidence))
}

func TestCommandsAppearInProwsHelp(t *testing.T) {
	t.Parallel()
	site, _ := startSite(t, 0, rig.Options{})

	// Hook leaves a plugin out when it takes over a second to answer.
	site.Await("hook lists the bot's commands", func() bool {
		help := site.PluginHelp()
		return strings.Contains(help, "/pool") && strings.Contains(help, "/diagnose")
	})
}

//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/test/rig"
)

// The scripts that jobs run.
const (
	passing = `echo 'ok  	example.com/project/scheduler	0.02s'`
	failing = `
cat > "$ARTIFACTS/junit_01.xml" <<XML
<testsuite name="scheduler" tests="1" failures="1">
  <testcase classname="example.com/project/scheduler" name="TestSpread">
    <failure message="Failed">spread_test.go:41: placed 4870 pods, want 5000</failure>
  </testcase>
</testsuite>
XML
echo '=== RUN   TestSpread'
echo '    spread_test.go:41: placed 4870 pods, want 5000'
echo '--- FAIL: TestSpread (0.02s)'
echo 'FAIL	example.com/project/scheduler	0.02s'
exit 1`
	// evidence is what a diagnosis of the failing script must quote.
	evidence = "placed 4870 pods, want 5000"
)

// startSite starts a site with the bot and the given number of open pull requests, which count from 1.
func startSite(t *testing.T, pulls int, o rig.Options) (*rig.Site, *rig.Bot) {
	t.Helper()
	site := cluster.NewSite(t, o)
	site.Open(pulls)
	return site, site.StartBot()
}

// run asks for a job that must start at once, and returns its name.
func run(site *rig.Site, pull int, job string) string {
	name := site.Test(pull, job)
	site.AwaitState(name, prowv1.PendingState)
	return name
}

// hold asks for a job that must wait, and returns its name once the bot has decided so.
func hold(site *rig.Site, pull int, job string) string {
	name := site.Test(pull, job)
	awaitHeld(site, name)
	return name
}

func awaitHeld(site *rig.Site, name string) prowv1.ProwJob {
	return site.AwaitJob("job "+name+" is described as held", func(job prowv1.ProwJob) bool {
		return job.Name == name && job.Spec.JobQueueName == rig.HoldQueue && strings.HasPrefix(job.Status.Description, "Held")
	})
}

// awaitDecision waits for the bot to ask twice, from now on, for a path that ends in suffix.
// It asks once in each decision, so by then it has acted on an answer.
func awaitDecision(site *rig.Site, tap *rig.Tap, suffix string) {
	var asked atomic.Int32
	tap.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			asked.Add(1)
		}
		next.ServeHTTP(w, r)
	})
	defer tap.Restore()
	site.Await("the bot has twice asked for "+suffix, func() bool { return asked.Load() >= 2 })
}

// checkHeld wants a job to be in the hold queue now.
func checkHeld(t *testing.T, site *rig.Site, name string) {
	t.Helper()
	if job := site.Job(name); job.Spec.JobQueueName != rig.HoldQueue || job.Status.State != prowv1.TriggeredState {
		t.Errorf("job %s is %s in queue %q, want it held", name, job.Status.State, job.Spec.JobQueueName)
	}
}

// checkTurns wants exactly these jobs to have run, in this order, each alone in the pool.
func checkTurns(t *testing.T, site *rig.Site, jobs ...string) {
	t.Helper()
	var want []rig.Start
	for _, job := range jobs {
		want = append(want, rig.Start{Job: job})
	}
	if diff := cmp.Diff(want, site.AwaitStarts(len(jobs))); diff != "" {
		t.Errorf("pods (-want +got):\n%s", diff)
	}
}

package diagnose

import (
	"cmp"
	"fmt"
)

// nextSteps holds each category's advice, and whether the same code may pass when it runs again.
var nextSteps = map[Category]struct {
	advice string
	retest bool
}{
	PoolUnavailable: {"Run the job again when its pool has a free project.", true},
	EnvironmentLost: {"Check whether another run or a janitor used the same project at that time. If not, read the control plane's logs: a change can bring it down too.", true},
	LeakedResources: {"Delete the leftovers, or wait for the pool's janitor, before the next run.", true},
	CloudCapacity:   {"Run the job again later. If this repeats, look for leftovers or ask for more capacity.", true},
	Credentials:     {"Whoever owns the job has to renew or correct its credentials; until then every run fails.", false},
	ClusterSetup:    {"No test ran. If the code under test changes what the cluster starts with, read that component's log; otherwise run the job again.", true},
	CIPod:           {"Run the job again. If this repeats, tell whoever operates the build cluster.", true},
	Checkout:        {"If the branch merges cleanly, run the job again; otherwise rebase it.", true},
	DependencyFetch: {"Such failures usually pass, so run the job again. If that dependency has just been changed, check it first.", true},
	Build:           {"Fix the error; the same code will fail the same way again.", false},
	SLOViolation:    {"Compare the figures with those of a green run, and read the API server's log for the slow period.", false},
	TestFailure:     {"Start from the failed assertion, and treat it as a real bug until another run shows otherwise.", false},
	Timeout:         {"Compare the steps' durations with a green run's to see what hung or slowed down.", false},
	ResultsMissing:  {"Read the end of the test runner's own log to see why it wrote no results.", false},
	TeardownFailed:  {"The failure does not bear on the code under test. Check the project for leftovers, which can block the next run.", true},
	Unknown:         {"Start from the quoted lines. If they show a cause that will come up again, add a signature for it.", false},
}

func (q *inquiry) advise(c *cause) (advice string, retest bool) {
	next := nextSteps[c.category]
	if c.category == EnvironmentLost && q.Run.Project != "" {
		next.advice = fmt.Sprintf("Check whether another run or a janitor used the project %s at that time. If not, read the control plane's logs: a change can bring it down too.", q.Run.Project)
	}
	if c.retest != nil {
		next.retest = *c.retest
	}
	return cmp.Or(c.advice, next.advice), next.retest
}

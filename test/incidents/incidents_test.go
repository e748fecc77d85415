package incidents

import (
	"os"
	"strings"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// A pull request that changed one unit test waited 20 hours for a scale job.
// Another job had started in the same project and deleted its master, and it
// took the cloud's audit log to find that out.
func TestSharedProjectCollision(t *testing.T) {
	s := newScene(t, march(10, 10, 40))
	s.WithProw()
	project := []string{"--provider=gce", "--dump=/logs/artifacts", "--gcp-project=example-scale"}
	s.past(fakebucket.Run{
		Job: "pull-project-scale", Build: 4100, PR: 790, Started: march(8, 6, 0), Took: 8 * time.Hour,
		State: prowapi.SuccessState, Queue: "scale", Args: project, Files: s.files("collision/green"),
	})
	victim := fakebucket.Run{
		Job: "pull-project-scale", Build: 4210, PR: 806, Started: march(10, 6, 0), Took: 20*time.Hour + time.Minute,
		State: prowapi.PendingState, Queue: "scale", Args: project, Files: s.files("collision/lost"),
	}
	intruder := fakebucket.Run{Job: "pull-project-scale-100", Build: 4233, PR: 812, Started: march(10, 10, 6), Took: 30 * time.Minute, Args: project}
	pr := s.openPR(&victim, "pkg/cache/key_test.go")
	s.past(intruder.Passing())

	pj := victim.ProwJob()
	running := pj.Status
	pj.Status = prowapi.ProwJobStatus{}
	name := s.Prow.Add(pj)
	s.Prow.Step()
	s.Prow.Update(name, func(pj *prowapi.ProwJob) { pj.Status = running })
	soFar, _, _ := strings.Cut(victim.Files["build-log.txt"], "E0310 11:00")
	s.Prow.Print(name, soFar)
	s.Start("pools: {scale: {queue: scale, holdQueue: scale-hold, match: {projects: [example-scale]}}}")
	s.expect("collision/warning.md", s.comment(pr, "still running"), "4h 09m into the run", "pull-project-scale-100", "192.0.2.7", "To stop it")

	// The comment says whether the pool is free, once the bot has looked at it.
	s.awaitPage("/pools/scale")
	s.setClock(march(11, 2, 2))
	victim.State = prowapi.FailureState
	s.Bucket.Add(victim)
	s.Prow.Update(name, func(pj *prowapi.ProwJob) { pj.Status = victim.ProwJob().Status })
	s.Prow.RemovePod(name)
	s.expect("collision/comment.md", s.comment(pr, "<details>"),
		"4h 09m", "infrastructure", "pull-project-scale-100", "`example-scale`", "3 minutes before", "only unit tests",
		"kube-apiserver.log", "/test pull-project-scale")
}

// A teardown failed without failing its run. Its machines ran for a day, since
// no janitor covered the account, and then broke the next run.
func TestLeakedResources(t *testing.T) {
	s := newScene(t, march(9, 9, 0))
	s.WithProw()
	s.Start("periodics: [{jobs: scale, issueRepo: example/project}]")
	finish := func(run fakebucket.Run) {
		s.Bucket.Add(run)
		s.Prow.Add(run.ProwJob())
	}

	finish(fakebucket.Run{
		Job: "ci-project-aws-scale", Build: 5001, Started: march(9, 6, 0), Took: 165 * time.Minute,
		State: prowapi.SuccessState, Files: s.files("leak/leaky"),
	})
	s.expect("leak/issue.md", s.await("issue", func() string {
		for _, issue := range s.GitHub.Issues(fakebucket.Repo) {
			return issue.Body
		}
		return ""
	}), "Teardown failed", "nodes.scale.k8s.example.com", "Boskos janitor")

	s.setClock(march(10, 6, 20))
	finish(fakebucket.Run{Job: "ci-project-aws-scale", Build: 5002, Started: march(10, 6, 0), Took: 16 * time.Minute, Files: s.files("leak/blocked")})
	s.expect("leak/comment.md", s.comment(ident.Thread{Repo: fakebucket.Repo, Number: 1}, "5002"),
		"nodes.scale.k8s.example.com", "pending delete", "run 5001", "Boskos janitor")
}

// A test failed on the pull request that promoted it, and was taken for a flake
// because it also failed on Windows. Only this run said "missing probe handler".
func TestProbeFailureIsNoFlake(t *testing.T) {
	s := newScene(t, march(10, 7, 1))
	for day := 5; day <= 9; day++ {
		s.past(fakebucket.Run{Job: "pull-project-conformance", Build: 6000 + day, PR: 850 + day, Started: march(day, 6, 0)}.Passing())
	}
	s.past(fakebucket.Run{Job: "ci-project-windows", Build: 6050, Started: march(9, 6, 0), Files: s.files("probe/windows")})
	s.GitHub.OpenIssue(fakebucket.Repo, fakegithub.Issue{
		Title: "Probes should restart a container that fails its gRPC liveness probe is flaky on Windows", Labels: []string{"kind/flake"},
		Body: "pod probes-31/grpc-4d0a - expected number of restarts: 1, found restarts: 0",
	})
	run := fakebucket.Run{Job: "pull-project-conformance", Build: 6100, PR: 861, Started: march(10, 6, 0), Files: s.files("probe/no-handler")}
	pr := s.openPR(&run, "test/e2e/node/probes.go")
	s.Start("")

	s.Fail(run)
	comment := s.comment(pr, "<details>")
	s.expect("probe/comment.md", comment, "missing probe handler", "This PR is the likely cause", "for another reason")
	for _, excuse := range []string{"known failure", "Known issue", "/test", "/retest"} {
		if strings.Contains(comment, excuse) {
			t.Errorf("the comment says %q", excuse)
		}
	}
}

// A flake issue linked to a run that had failed for another reason, and its
// long diff hid which two objects had changed.
func TestResourceVersionsFlake(t *testing.T) {
	s := newScene(t, march(9, 12, 0))
	run := func(day int, folder string) fakebucket.Run {
		return fakebucket.Run{Job: "ci-project-e2e", Build: 7000 + day, Started: march(day, 6, 0), Files: s.files("versions/" + folder)}
	}
	green := func(day int) fakebucket.Run { return run(day, "other").Passing() }
	wrong, first, again := run(4, "other"), run(5, "first"), run(9, "again")
	s.past(green(2), green(3), wrong, first, green(6), green(7), green(8), again)
	report, err := os.ReadFile("testdata/versions/issue.md")
	s.Must(err)
	issue := s.GitHub.OpenIssue(fakebucket.Repo, fakegithub.Issue{
		Title: "The upgrade test is flaky", Labels: []string{"kind/flake"}, Body: string(report) + "\nExample: " + wrong.Link(),
	})
	s.Start("")

	s.GitHub.Comment(issue, "author-b", "/diagnose")
	s.expect("versions/wrong-link.md", s.comment(issue, "No control plane machine"), "does not quote this error")

	s.GitHub.Comment(issue, "author-a", "That was the wrong link. It should be "+first.Link())
	s.GitHub.Comment(issue, "author-b", "/diagnose "+again.Link())
	s.expect("versions/comment.md", s.comment(issue, "upgrade-x7k2mq"),
		"This is the failure that the issue describes", "1 of the 2 runs", "DockerMachinePool/", `"MachinePool/`)
}

// Conformance tests failed, and Sonobuoy's tarball had no results. The names of
// the tests were in a pod's log, and the reason in two other files.
func TestSonobuoyResultsLost(t *testing.T) {
	s := newScene(t, march(10, 6, 27))
	run := fakebucket.Run{Job: "pull-project-sonobuoy", Build: 8100, PR: 910, Started: march(10, 6, 0), Took: 26 * time.Minute, Files: s.files("sonobuoy/run")}
	run.Files["artifacts/202003100605_sonobuoy_1f.tar.gz"] = s.tarball("sonobuoy/tarball")
	pr := s.openPR(&run, "deploy/network.yaml")
	s.Start("")

	s.Fail(run)
	s.expect("sonobuoy/comment.md", s.comment(pr, "<details>"), "NodePort", "junit_01.xml", "exited", "5m", "logs/e2e.txt")
}

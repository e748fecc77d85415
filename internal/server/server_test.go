package server_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/stage"
)

const enforced = "pools: {scale: {queue: scale, holdQueue: scale-hold, mode: enforce}}"

func noon() time.Time { return time.Date(2026, 3, 12, 12, 0, 0, 0, time.UTC) }

// awaitComment waits until the bot has a comment with words on a thread.
func awaitComment(s *stage.Stage, thread ident.Thread, words string) {
	s.Await("a comment with "+words, func() bool {
		return slices.ContainsFunc(s.GitHub.CommentsBy(thread, fakegithub.AppLogin), func(c fakegithub.Comment) bool {
			return strings.Contains(c.Body, words)
		})
	})
}

// failedRun opens a pull request, and returns it with a run that failed on it.
func failedRun(s *stage.Stage, repo ident.Repo, build int) (ident.Thread, fakebucket.Run) {
	pr := s.GitHub.OpenPR(repo, fakegithub.PullRequest{})
	run := fakebucket.Run{Job: "pull-scale", Build: build, Started: noon().Add(-2 * time.Hour), Repo: repo, PR: pr.Number, HeadSHA: s.GitHub.Head(pr)}
	return pr, run.Failing("the cache kept 3 entries")
}

// hold opens a pull request, and gives it a held job.
func hold(s *stage.Stage) (pr ident.Thread, job string) {
	pr = s.GitHub.OpenPR(fakebucket.Repo, fakegithub.PullRequest{})
	return pr, s.Prow.Add(prowtest.Presubmit("pull-scale", stage.HoldQueue, pr, "author-a", s.GitHub.Head(pr)))
}

func awaitRelease(s *stage.Stage, job string) {
	s.Await("the release of "+job, func() bool { return s.Prow.Job(job).Spec.JobQueueName == stage.Queue })
}

func TestAnAppServesEachInstallationAndCatchesUp(t *testing.T) {
	s := stage.New(t, noon)
	missed, run := failedRun(s, fakebucket.Repo, 1)
	s.Fail(run)
	s.Start("")
	awaitComment(s, missed, "the cache kept 3 entries")

	other, run := failedRun(s, ident.Repo{Org: "another", Name: "project"}, 2)
	s.Fail(run)
	awaitComment(s, other, "the cache kept 3 entries")
}

func TestARepositorysFileShapesItsComments(t *testing.T) {
	s := stage.New(t, noon)
	s.GitHub.Commit(fakebucket.Repo, map[string]string{".github/scalewarden.yaml": "advice: {test-failure: Ask the cache team.}"})
	s.Start("")
	pr, run := failedRun(s, fakebucket.Repo, 1)
	s.Fail(run)
	awaitComment(s, pr, "Ask the cache team.")

	edit := s.GitHub.OpenPR(fakebucket.Repo, fakegithub.PullRequest{Files: map[string]string{".github/scalewarden.yaml": "advise: {}"}})
	awaitComment(s, edit, `did you mean "advice"?`)
}

func TestAnAppSaysThatItKeepsNoQueue(t *testing.T) {
	s := stage.New(t, noon)
	s.Start(enforced)
	pr := s.GitHub.OpenPR(fakebucket.Repo, fakegithub.PullRequest{})
	s.GitHub.Comment(pr, "author-a", "/pool cancel")
	awaitComment(s, pr, "keeps no queue")
}

func TestTheQueueOutlivesTheBot(t *testing.T) {
	s := stage.New(t, noon).WithProw()
	stop := s.Start(enforced)
	_, running := hold(s)
	awaitRelease(s, running)
	s.Prow.Step()
	pr, waiting := hold(s)
	awaitComment(s, pr, "is waiting for pool")
	stop()

	s.Prow.Finish(running, prowapi.SuccessState)
	s.Start(enforced)
	awaitRelease(s, waiting)
}

func TestRoutes(t *testing.T) {
	s := stage.New(t, noon).WithProw()
	s.Start(enforced)
	for route, want := range map[string]string{
		"POST /":          "X-Hub-Signature-256",
		"POST /hook":      "X-Hub-Signature-256",
		"POST /help":      "/diagnose",
		"POST /hook/help": "/diagnose",
		"GET /pools":      "<html",
	} {
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, s.URL()+path, nil)
		s.Must(err)
		response, err := http.DefaultClient.Do(request)
		s.Must(err)
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || !strings.Contains(string(body), want) {
			t.Errorf("%s: got %s %.200q, %v; want %q", route, response.Status, body, err, want)
		}
	}
}

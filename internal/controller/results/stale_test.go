package results

import (
	"strings"
	"testing"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/github"
)

func TestAPassOfAnEarlierCommitResolvesOnlyItsOwnFailures(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		first := w.fake.Head(w.pr)
		tell(w.finish(scaleJob, failure).upload())
		pass := w.finish(scaleJob, success).upload()
		w.fake.Push(w.pr, nil)
		tell(pass)
		w.expectComment("now resolved")

		tell(w.finish(scaleJob, failure).upload())
		rerun := w.finish(scaleJob, success) // Deck reruns a job on the commit that it had.
		rerun.Spec.Refs.Pulls[0].SHA = first
		tell(rerun.upload())
		if body := w.expectComment(theCause); strings.Contains(body, "now resolved") {
			w.Errorf("a pass of old code resolved the failure of the new:\n%s", body)
		}
	})
}

func TestAnOverrideIsNoPass(t *testing.T) {
	w := newWorld(t)
	w.finish(scaleJob, failure).upload().byStatus()
	w.step()
	want := w.expectComment(theCause)

	// Prow's /override turns the status green, and keeps its link.
	status := w.finish(scaleJob, prowapi.PendingState).upload("prowjob.json", "started.json").status()
	status.State, status.Description = github.Success, "Overridden by maintainer"
	w.must(w.c.StatusChanged(project, w.fake.Head(w.pr), status))
	w.wait(defaultResync)
	w.step()
	if got := w.expectComment(); got != want {
		t.Errorf("the override changed the comment to:\n%s", got)
	}
}

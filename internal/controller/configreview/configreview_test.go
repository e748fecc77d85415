package configreview

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/repoconfig"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

var project = ident.Repo{Org: "example", Name: "project"}

type world struct {
	*testing.T
	*Controller
	fake *fakegithub.Server
	pr   ident.Thread
}

func newWorld(t *testing.T) *world {
	fake, client := fakegithub.Start(t)
	return &world{t, New(Options{GitHub: client, Ledger: ledger.New(client)}), fake, fake.OpenPR(project, fakegithub.PullRequest{})}
}

// push makes the pull request change one file, and returns the bot's comments after its review.
func (w *world) push(path, content string) string {
	w.Helper()
	w.fake.Push(w.pr, map[string]string{path: content})
	if err := w.review(w.Context(), w.pr); err != nil {
		w.Fatal(err)
	}
	var all string
	for _, comment := range w.fake.Comments(w.pr) {
		all += comment.Body
	}
	return all
}

func TestAWrongFileIsExplainedUntilItIsMended(t *testing.T) {
	const wrong = "diagnose:\n  comment: alwys\nexpectArtifact: ['junit*.xml']\npools: {}\n"
	w := newWorld(t)
	golden.Check(t, "testdata/review.md", w.push(repoconfig.Path, wrong))
	if got := w.push(repoconfig.Path, "diagnose: {comment: auto}"); got != "" {
		t.Errorf("after the mend, the bot says %q", got)
	}
	if got := w.push(repoconfig.Path, wrong); got == "" {
		t.Error("the bot missed the return of the mistake")
	}
	w.Controller = New(w.opts)
	if got := w.push("main.go", ""); got != "" {
		t.Errorf("after the edit was dropped and the bot restarted, it says %q", got)
	}
}

func TestASecondFileIsAMistake(t *testing.T) {
	w := newWorld(t)
	w.fake.Commit(project, map[string]string{repoconfig.Path: ""})
	if got := w.push(repoconfig.AltPath, ""); !strings.Contains(got, "keep one") {
		t.Errorf("the bot says %q", got)
	}
	if got := w.push(repoconfig.Path, fakegithub.Deleted); got != "" {
		t.Errorf("of a deletion, the bot says %q", got)
	}
}

func TestAnotherPullRequestIsNotBlamedAndCostsOneCall(t *testing.T) {
	w := newWorld(t)
	w.fake.Commit(project, map[string]string{repoconfig.Path: "broken: already"})
	w.push("main.go", "")
	before := len(w.fake.Calls())
	if got, calls := w.push("main.go", ""), w.fake.Calls()[before:]; got != "" || len(calls) != 1 {
		t.Errorf("the bot says %q and calls %v", got, calls)
	}
}

func TestTheFilesTextStaysText(t *testing.T) {
	w := newWorld(t)
	for _, attack := range inerttest.Attacks() {
		inerttest.Check(t, w.push(repoconfig.Path, "diagnose:\n  comment: |\n    "+strings.ReplaceAll(attack, "\n", "\n    ")))
	}
}

func TestManyProblemsAreCounted(t *testing.T) {
	var file strings.Builder
	for i := range 25 {
		fmt.Fprintf(&file, "unknown%d: 1\n", i)
	}
	if got := newWorld(t).push(repoconfig.Path, file.String()); !strings.Contains(got, "5 more problems") {
		t.Errorf("the bot says %q", got)
	}
}

func TestRunFinishesWhatItAccepted(t *testing.T) {
	w := newWorld(t)
	w.fake.Push(w.pr, map[string]string{repoconfig.Path: "unknown: 1"})
	if err := w.Review(w.pr); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := w.Controller.Run(ctx); err != nil || len(w.fake.Comments(w.pr)) != 1 {
		t.Errorf("the error is %v and the comments are %v", err, w.fake.Comments(w.pr))
	}
}

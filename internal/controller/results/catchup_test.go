package results

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

func TestAnAppCatchesUpInEveryInstallation(t *testing.T) {
	w := newWorld(t)
	w.operator = ""
	w.connect(github.Options{AppID: fakegithub.AppID, AppKey: fakegithub.AppKey})
	other := w.fake.OpenPR(ident.Repo{Org: "elsewhere", Name: "tool"}, fakegithub.PullRequest{})
	w.finish("pull-project-old", failure).upload().post()
	w.wait(catchUpWindow + time.Second)
	w.finish(scaleJob, failure).upload().post()
	w.finishOn(other, scaleJob, failure).upload().post()

	for range 2 {
		w.sweep()
		w.sweep()
		w.restart()
	}
	w.expectComment(theCause)
	if diagnosed, writes := w.diagnosed.Load(), len(w.fake.Writes()); diagnosed != 2 || writes != 2 || len(w.said(other)) != 1 {
		t.Errorf("two recent failures were diagnosed %d times, with %d writes", diagnosed, writes)
	}
}

func TestAPluginCatchesUpFromItsProwJobs(t *testing.T) {
	w := newWorld(t)
	w.adjust = func(opts *Options) { opts.SeesProwJobs = true }
	runs := []*run{w.finish(scaleJob, failure), w.finish(scaleJob, failure), w.finish("pull-project-unit", failure)}
	start := func() {
		w.restart()
		for _, r := range runs {
			r.upload().byJob()
		}
		w.sweep()
	}
	start()
	w.expectComment(runs[1].Status.URL, runs[2].Status.URL)

	calls := w.callsOf(start)
	if n := w.diagnosed.Load(); n != 2 {
		t.Errorf("the latest runs of two jobs were diagnosed %d times", n)
	}
	if countCalls(calls, "/pulls/1") != 1 || countCalls(calls, "/1/comments") != 1 || countCalls(calls, "/status") != 0 {
		t.Errorf("a restart cost %v, want one look at the pull request and one at its comments", calls)
	}
}

func TestAQuietPullRequestIsNotPolled(t *testing.T) {
	w := newWorld(t)
	polls := func() int { return countCalls(w.callsOf(w.sweep), "/status") }
	set := func(context string, state github.State) {
		w.fake.SetStatus(project, w.fake.Head(w.pr), github.Status{Context: context, State: state})
	}
	set(tideContext, github.Pending)
	set(scaleJob, github.Pending)
	w.wait(2 * quietAfter)
	if n := polls() + polls(); n != 2 {
		t.Errorf("with a job under way, two sweeps polled %d times", n)
	}
	set(scaleJob, github.Success)
	if n := polls() + polls(); n != 1 {
		t.Errorf("with nothing under way, two sweeps polled %d times", n)
	}
	w.fake.Comment(w.pr, "author-a", "/retest")
	if n := polls() + polls(); n != 2 {
		t.Errorf("after a comment, two sweeps polled %d times", n)
	}
}

func TestAMissedCommandIsAnsweredOnce(t *testing.T) {
	w := newWorld(t)
	w.fake.Comment(w.pr, "author-a", "/diagnose too-old")
	w.wait(catchUpWindow + time.Second)
	w.fake.Comment(w.pr, "author-a", "/diagnose")
	for range 2 {
		w.sweep()
		w.sweep()
		w.restart()
	}
	w.expectComment(say("nothingFailed", nil))
}

func TestAMissedPoolCommandIsPassedOnAsItsEventWouldHave(t *testing.T) {
	w := newWorld(t)
	var got []command.Pool
	w.c.opts.Pool = func(cmd command.Pool) error {
		got = append(got, cmd)
		return nil
	}
	comment := w.fake.Comment(w.pr, "author-a", "/pool cancel")
	w.sweep()
	origin := command.Origin{Thread: w.pr, IsPR: true, CommentID: comment.ID, User: "author-a", At: w.now()}
	if want := []command.Pool{{Origin: origin, Verb: command.Cancel}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRunCatchesUpAndWaitsForFilesByItself(t *testing.T) {
	w := newWorld(t)
	w.adjust = func(opts *Options) { opts.Resync = 10 * time.Millisecond }
	w.restart()
	r := w.finish(scaleJob, failure).post()

	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- w.c.Run(ctx) }()
	defer func() {
		stop()
		w.must(<-stopped)
	}()
	await := func(what string, done func() bool) {
		for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting for %s", what)
			}
		}
	}
	await("the sweep", func() bool { return len(w.c.backlog.of(w.pr)) > 0 })
	r.upload()
	await("the comment", func() bool { return len(w.said(w.pr)) > 0 })
	w.expectComment(theCause)
}

func TestACommandThatWasEditedInIsNotCaughtUpOn(t *testing.T) {
	w := newWorld(t)
	comment := w.fake.Comment(w.pr, "admin", "Looks good.")
	w.wait(time.Second)
	// Anyone with write access can put words into another's comment.
	w.must(w.client.EditComment(t.Context(), w.pr, comment.ID, "/diagnose"))
	w.sweep()
	w.expectSilence()
}

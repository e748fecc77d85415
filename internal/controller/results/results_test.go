package results

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/repoconfig"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

const (
	failure = prowapi.FailureState
	success = prowapi.SuccessState
	errored = prowapi.ErrorState
	aborted = prowapi.AbortedState
)

func TestAFailureIsDiagnosedOnceHoweverItIsHeardOf(t *testing.T) {
	// J is the ProwJob, S the status, "." a step and R a restart.
	for _, story := range []string{"J.", "S.", "JS.", "SJ.", "J.S.", "S.J.", "JJSS.JS.", "J.RJ.", "S.RS.J.", "JRS."} {
		t.Run(story, func(t *testing.T) {
			w := newWorld(t)
			r := w.finish(scaleJob, failure).upload()
			for _, event := range story {
				map[rune]func(){'J': r.byJob, 'S': r.byStatus, '.': w.step, 'R': w.restart}[event]()
			}
			w.expectComment(scaleJob, theCause, r.Status.URL)
			if diagnosed, writes := w.diagnosed.Load(), len(w.fake.Writes()); diagnosed != 1 || writes != 1 {
				t.Errorf("diagnosed %d times with %d writes, want one of each", diagnosed, writes)
			}
			if n := len(w.c.backlog.waiting); n > 0 {
				t.Errorf("%d pull requests still wait", n)
			}
		})
	}
}

func TestCallsPerEvent(t *testing.T) {
	w := newWorld(t)
	w.connect(github.Options{AppID: fakegithub.AppID, AppKey: fakegithub.AppKey})
	expect := func(what string, most int, r *run) {
		calls := w.callsOf(func() {
			r.byStatus()
			w.step()
		})
		t.Logf("%s: %d calls %v", what, len(calls), calls)
		if len(calls) > most {
			t.Errorf("%s cost more than %d calls", what, most)
		}
	}
	first := w.finish(scaleJob, failure).upload()
	expect("the first diagnosis after a start", 14, first)
	expect("its event again", 0, first)
	expect("another job's diagnosis", 6, w.finish("pull-project-unit", failure).upload())
	expect("a pass that resolves a failure", 4, w.finish(scaleJob, success).upload())
	expect("any other pass", 3, w.finish("pull-project-lint", success).upload())
	w.fake.Push(w.pr, nil)
	expect("a diagnosis that notifies", 8, w.finish(scaleJob, failure).upload())
	expect("a run whose files are late", 0, w.finish(scaleJob, failure))
}

func TestAnIrrelevantEventCostsNoCall(t *testing.T) {
	w := newWorld(t)
	link := func(path string) func(*run) { return func(r *run) { r.Status.URL = path } }
	for name, tc := range map[string]struct {
		change func(*run)
		tell   func(*run)
	}{
		"a pending status":     {func(r *run) { r.Status.State = prowapi.PendingState }, (*run).byStatus},
		"no link":              {link(""), (*run).byStatus},
		"another CI system":    {link("https://ci.example.com/builds/7"), (*run).byStatus},
		"another bucket":       {link("gs://other/pr-logs/pull/example_project/1/job/7"), (*run).byStatus},
		"a local file":         {link("file:///pr-logs/pull/example_project/1/job/7"), (*run).byStatus},
		"another repo's run":   {link("gs://ci-logs/pr-logs/pull/example_secret/1/job/7"), (*run).byStatus},
		"a postsubmit":         {link("gs://ci-logs/logs/job/7"), (*run).byStatus},
		"an abort's status":    {func(r *run) { r.Status.Description = prow.AbortedByTrigger }, (*run).byStatus},
		"an aborted job":       {func(r *run) { r.Status.State = aborted }, (*run).byJob},
		"a running job":        {func(r *run) { r.Status.State, r.Status.CompletionTime = prowapi.PendingState, nil }, (*run).byJob},
		"a job never started":  {func(r *run) { r.Status.State, r.Status.BuildID = errored, "" }, (*run).byJob},
		"a batch":              {func(r *run) { r.Spec.Type = prowapi.BatchJob }, (*run).byJob},
		"skip_report":          {func(r *run) { r.Spec.Report = false }, (*run).byJob},
		"an unserved org":      {func(r *run) { r.Spec.Refs.Org = "elsewhere" }, (*run).byJob},
		"a job of last week's": {func(r *run) { r.Status.CompletionTime.Time = w.now().Add(-7 * 24 * time.Hour) }, (*run).byJob},
	} {
		r := w.finish(scaleJob, failure).upload()
		tc.change(r)
		if calls := w.callsOf(func() { tc.tell(r); w.step() }); len(calls) > 0 {
			t.Errorf("%s cost %v", name, calls)
		}
	}
}

func TestLateFilesAreWaitedFor(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		r := w.finish(scaleJob, failure)
		tell(r)
		for _, name := range []string{"started.json", "prowjob.json", "finished.json", "build-log.txt"} {
			w.expectSilence()
			w.wait(2 * time.Minute)
			r.upload(name)
			w.step()
		}
		w.expectComment(theCause)
	})
}

func TestARunThatLeavesNoFilesIsStillReported(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		r := w.finish(scaleJob, errored)
		r.Status.Description = "Pod scheduling timeout."
		tell(r)
		w.expectSilence()
		w.wait(2 * defaultResync)
		w.step()
		w.expectComment("left no files", "Pod scheduling timeout.**", "ci-pod")
	})
}

func TestOnlyAnAbortThatEndsAFailureIsDiagnosed(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		r := w.finish(scaleJob, aborted)
		r.Status.Description = "Stopped by hand."
		tell(r.upload())
		w.expectSilence()

		r = w.finish(scaleJob, aborted)
		r.Status.Description = runs.RunningTimeout
		tell(r.upload())
		w.expectComment(scaleJob)
	})
	t.Run("by the watchdog", func(t *testing.T) {
		w := newWorld(t)
		r := w.finish(scaleJob, aborted)
		job := prow.NewJob(r.ProwJob)
		job.Marks.Abort = &prow.Abort{Cause: prow.Doomed}
		w.must(w.c.JobChanged(job))
		w.wait(job.Grace()) // The pod tears down before it uploads.
		w.step()
		w.expectSilence()
		r.upload()
		w.step()
		w.expectComment(scaleJob)
	})
}

func TestAFailureIsNoNewsAfterAPushOrAClose(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		r := w.finish(scaleJob, failure).upload()
		w.fake.Push(w.pr, nil)
		tell(r)
		r = w.finish(scaleJob, failure).upload()
		w.fake.Close(w.pr)
		tell(r)
		w.expectSilence()
		if n := w.diagnosed.Load() + int64(len(w.c.backlog.waiting)); n > 0 {
			w.Error("a stale run was read, or still waits")
		}
	})
}

func TestAPassResolvesAFailureAndAnOlderRunChangesNothing(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		older := w.finish(scaleJob, failure)
		older.log = strings.ReplaceAll(failingLog, "widgets", "gadgets")
		tell(w.finish(scaleJob, failure).upload())
		pass := w.finish(scaleJob, success).upload()
		tell(pass)
		want := w.expectComment("**passed** in run "+pass.Status.BuildID, "now resolved", theCause)

		w.restart()
		tell(older.upload())
		if got := w.expectComment(); got != want {
			w.Errorf("an older run changed the comment to:\n%s", got)
		}
	})
}

func TestAResultTakesThePlaceOfItsNoticeInEitherOrder(t *testing.T) {
	for _, noticeFirst := range []bool{true, false} {
		eachSource(t, func(w *world, tell func(*run)) {
			r := w.finish(scaleJob, failure).upload()
			notice := ledger.Entry{Topic: ledger.Contention, Job: scaleJob, Requested: w.now(), Body: "The pool is busy."}
			if noticeFirst {
				w.must(w.c.opts.Ledger.Update(w.Context(), w.pr, notice))
			}
			tell(r)
			w.must(w.c.opts.Ledger.Update(w.Context(), w.pr, notice))
			if body := w.expectComment(theCause); strings.Contains(body, notice.Body) {
				w.Errorf("the notice outlived the result:\n%s", body)
			}
		})
	}
}

func TestAFailedTeardownIsReportedInAGreenRun(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		tell(w.finish(scaleJob, success).upload())
		w.expectSilence()

		r := w.finish(scaleJob, success).upload()
		w.bucket.put(r.folder+"/artifacts/junit_runner.xml", `<testsuite name="kubetest2">
<testcase name="Up" classname="kubetest2"/><testcase name="Test" classname="kubetest2"/>
<testcase name="Down" classname="kubetest2"><failure>error deleting the network: it is still in use</failure></testcase></testsuite>`)
		tell(r)
		w.expectComment("Teardown failed")
	})
}

func TestTheNextStepSaysWhetherThePoolIsFree(t *testing.T) {
	w := newWorld(t)
	w.c.opts.Remark = func(_ context.Context, run diagnose.Run) string { return "The pool of " + run.Job + " is free." }
	for _, canHelp := range []bool{true, false} {
		d := &diagnose.Diagnosis{Category: diagnose.Unknown, RetestCanHelp: canHelp, Run: diagnose.Run{Job: "scale"}}
		if body := w.c.render(t.Context(), d, records{}.links()); strings.Contains(body, "The pool of scale is free.") != canHelp {
			t.Errorf("where a retest can help: %v, the comment is:\n%s", canHelp, body)
		}
	}
}

func TestARepositoryChoosesWhatIsDiagnosedAndHow(t *testing.T) {
	w := newWorld(t)
	w.operator += "\nredact: ['3 of (4)']"
	w.restart()
	w.fake.Commit(project, map[string]string{repoconfig.Path: "diagnose: {jobs: [scale]}\nadvice: {test-failure: Ask in the channel.}\nexpectArtifacts: [report.pdf]"})
	w.finish("pull-project-unit", failure).upload().byJob()
	w.step()
	w.expectSilence()
	w.finish(scaleJob, failure).upload().byJob()
	w.step()
	w.expectComment("Ask in the channel.", "report.pdf", "3 of [redacted] widgets")

	w.fake.Commit(project, map[string]string{repoconfig.Path: "diagnose: {comment: on-request}"})
	w.pr = w.fake.OpenPR(project, fakegithub.PullRequest{})
	w.restart()
	w.finish(scaleJob, failure).upload().byJob()
	w.step()
	w.expectSilence()
}

func TestAHiddenJobIsReportedOnlyInAPrivateRepository(t *testing.T) {
	eachSource(t, func(w *world, tell func(*run)) {
		for _, private := range []bool{false, true} {
			w.expectSilence()
			w.fake.SetRepo(project, fakegithub.Repo{Private: private})
			r := w.finish(scaleJob, failure)
			r.Spec.Hidden = true
			tell(r.upload("build-log.txt", "finished.json"))
			r.upload()
			w.step()
		}
		w.expectComment(theCause)
	})
}

func TestAStatusCannotBorrowAnotherRepositorysRun(t *testing.T) {
	w := newWorld(t)
	secret := ident.Repo{Org: "example", Name: "secret"}
	w.fake.SetRepo(secret, fakegithub.Repo{Private: true})
	theirs := w.finishOn(w.fake.OpenPR(secret, fakegithub.PullRequest{}), scaleJob, failure)
	// The path of Prow's default repository does not name it.
	r := w.complete(theirs.ProwJob, "pr-logs/pull/1", failure).upload()
	w.must(w.c.StatusChanged(project, w.fake.Head(w.pr), r.status()))
	w.step()
	w.expectSilence()
	if n := len(w.c.backlog.waiting); n > 0 {
		t.Error("the run was not judged")
	}
}

func TestAStatusThatNamesNoPullRequestFindsIt(t *testing.T) {
	w := newWorld(t)
	r := w.finish(scaleJob, failure).upload()
	alias := "pr-logs/directory/" + scaleJob + "/" + r.Status.BuildID
	w.bucket.put(alias+".txt", "gs://ci-logs/"+r.folder)
	r.Status.URL = deck + "/view/gs/ci-logs/" + alias
	r.byStatus()
	w.step()
	w.expectComment(theCause)
}

func TestAPluginPrefersTheProwJobToItsStatus(t *testing.T) {
	w := newWorld(t)
	w.adjust = func(opts *Options) { opts.SeesProwJobs = true }
	w.restart()
	w.finish(scaleJob, failure).upload().byStatus()
	w.step()
	w.expectSilence()
	w.wait(defaultResync) // No ProwJob comes, as with a job of another Prow.
	w.step()
	w.expectComment(theCause)
}

func TestAFaultInAnyCallLeavesOneDiagnosis(t *testing.T) {
	for _, kind := range []fakegithub.FaultKind{fakegithub.BadGateway, fakegithub.LostAnswer, fakegithub.TooManyRequests} {
		for call := range 13 {
			t.Run(fmt.Sprintf("fault %d in call %d", kind, call), func(t *testing.T) {
				w := newWorld(t)
				w.fake.Inject(fakegithub.Fault{Kind: kind, Skip: call})
				w.finish(scaleJob, failure).upload().byJob()
				w.step()
				w.wait(time.Minute)
				w.step()
				w.expectComment(theCause)
				if n := len(w.fake.Writes()); n != 1 {
					t.Errorf("made %d writes", n)
				}
			})
		}
	}
}

func TestWhatNoRetryCanMendIsGivenUp(t *testing.T) {
	w := newWorld(t)
	w.bucket.broken = fs.ErrPermission
	w.finish(scaleJob, failure).upload().byJob()
	w.step()

	w.bucket.broken = nil
	r := w.finish(scaleJob, failure).upload()
	r.Spec.Refs.Pulls[0].Number = 99
	r.byJob()
	w.step()
	w.expectSilence()
	if waiting := w.c.backlog.waiting; len(waiting) > 0 {
		t.Errorf("%v still wait", waiting)
	}
}

func TestADeletedCommentComesBack(t *testing.T) {
	w := newWorld(t)
	w.finish(scaleJob, failure).upload().byJob()
	w.step()
	want := w.expectComment()
	deleteIt := func(by string) DeletedComment {
		c := w.fake.Comments(w.pr)[0]
		w.fake.DeleteComment(w.pr, c.ID)
		return DeletedComment{Thread: w.pr, Author: c.Author, Body: c.Body, By: by}
	}

	deleteIt("maintainer") // Its event is lost.
	w.sweep()
	w.expectComment(want)

	w.restart()
	event := deleteIt("maintainer")
	for _, ignored := range []DeletedComment{
		{Thread: w.pr, Author: event.Author, Body: event.Body, By: event.Author},
		{Thread: w.pr, Author: "author-a", Body: event.Body, By: "maintainer"},
		{Thread: w.pr, Author: event.Author, Body: "An answer.", By: "maintainer"},
	} {
		w.must(w.c.CommentDeleted(ignored))
		if calls := w.callsOf(w.step); len(calls) > 0 {
			t.Errorf("the deletion of %.20q by %s cost %v", ignored.Body, ignored.By, calls)
		}
	}
	w.must(w.c.CommentDeleted(event))
	w.step()
	w.expectComment(want)
}

func countCalls(calls []fakegithub.Call, pathEnd string) (n int) {
	for _, call := range calls {
		if call.Method == http.MethodGet && strings.HasSuffix(call.Path, pathEnd) {
			n++
		}
	}
	return n
}

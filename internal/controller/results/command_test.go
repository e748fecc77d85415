package results

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/internal/repoconfig"
	"github.com/scalewarden/scalewarden/internal/work"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

// ask says /diagnose, delivers it twice, and returns the one answer without its marker.
func (w *world) ask(t ident.Thread, target string) string {
	w.Helper()
	before := len(w.said(t))
	comment := w.fake.Comment(t, "author-b", "/diagnose "+target)
	for range 2 {
		w.must(w.c.Diagnose(command.Diagnose{Origin: command.Origin{Thread: t, IsPR: t == w.pr, CommentID: comment.ID, User: comment.Author}, Target: target}))
		w.step()
	}
	answers := w.said(t)[before:]
	if len(answers) != 1 {
		w.Fatalf("/diagnose %s got the answers %q, want one", target, answers)
	}
	_, answer, _ := strings.Cut(answers[0], "\n")
	return answer
}

func (w *world) periodic(job string) *run {
	return w.complete(prowtest.Periodic(job, ""), "logs", failure)
}

func TestDiagnoseOnAPullRequest(t *testing.T) {
	w := newWorld(t)
	green := w.finish("pull-project-green", success).upload().post()
	var failed []*run
	for i := range runsPerAnswer + 1 {
		failed = append(failed, w.finish(fmt.Sprint("pull-project-", i), failure).upload().post())
	}
	last := failed[runsPerAnswer]

	answer := w.ask(w.pr, "")
	w.expectIn(answer, theCause, failed[0].Status.URL, failed[runsPerAnswer-1].Status.URL, "Also failed: `"+last.Spec.Job+"`.")
	if strings.Contains(answer, green.Spec.Job) {
		t.Errorf("the answer names a green job:\n%s", answer)
	}
	w.expectIn(w.ask(w.pr, last.Spec.Job), theCause, last.Status.URL)
	w.expectIn(w.ask(w.pr, green.Spec.Job), "passed")
	w.expectIn(w.ask(w.pr, "gs://ci-logs/"+last.folder+"/build-log.txt"), theCause, last.Status.URL)
	if answer := w.ask(w.pr, "https://evil.example/view/gs/ci-logs/"+last.folder); strings.Contains(answer, "evil.example") {
		t.Errorf("the answer links to a site of the asker's choice:\n%s", answer)
	}
}

func TestDiagnoseOnAnIssueComparesWithItsEarlierRuns(t *testing.T) {
	w := newWorld(t)
	first, same, other := w.periodic("ci-scale").upload(), w.periodic("ci-scale").upload(), w.periodic("ci-scale")
	other.log = strings.NewReplacer("TestSync", "TestLease", theCause, "the lease was never renewed").Replace(failingLog)
	other.upload()
	w.periodic("ci-scale").upload("started.json") // The latest run is still under way.
	issue := w.fake.OpenIssue(project, fakegithub.Issue{Title: "TestSync flakes", Body: "See " + first.Status.URL})

	w.expectIn(w.ask(issue, ""), theCause, first.Status.URL)
	w.expectIn(w.ask(issue, same.Status.URL), theCause, "same failure")
	w.expectIn(w.ask(issue, "ci-scale"), "never renewed", other.Status.URL, "differs")
}

func TestAnAnswerSaysWhenThePRInItIsAnother(t *testing.T) {
	w := newWorld(t)
	other := w.fake.OpenPR(project, fakegithub.PullRequest{})
	const note = "tested example/project PR"
	w.expectIn(w.ask(w.pr, w.finishOn(other, scaleJob, failure).upload().Status.URL), note+" 2")
	if answer := w.ask(w.pr, w.finish(scaleJob, failure).upload().Status.URL); strings.Contains(answer, note) {
		t.Errorf("of the PR's own run, the answer is:\n%s", answer)
	}
}

func TestAskingDoesNotWriteAnotherRepositorysHistory(t *testing.T) {
	w := newWorld(t)
	index, err := history.Open(t.Context(), filepath.Join(t.TempDir(), "history.db"), history.Options{})
	w.must(err)
	defer index.Close()
	w.c.opts.Diagnoser = crossrun.New(crossrun.Options{Index: index, GitHub: w.client, Now: w.now})
	theirs := w.fake.OpenPR(ident.Repo{Org: "example", Name: "public"}, fakegithub.PullRequest{})
	// The asker's signatures would decide the fingerprint by which the other's runs are judged.
	for pr, want := range map[ident.Thread]bool{w.pr: true, theirs: false} {
		r := w.finishOn(pr, scaleJob, failure).upload()
		w.expectIn(w.ask(w.pr, r.Status.URL), theCause)
		if got, err := index.Lookup(t.Context(), scaleJob, ident.BuildID(r.Status.BuildID)); err != nil || (got != nil) != want {
			t.Errorf("the record of the run on %s is %+v, %v", pr, got, err)
		}
	}
}

func TestWhatCannotBeDiagnosedIsToldWhy(t *testing.T) {
	w := newWorld(t)
	issue := w.fake.OpenIssue(project, fakegithub.Issue{})
	running := w.finish(scaleJob, prowapi.PendingState).upload("prowjob.json", "started.json").post()
	var transcript strings.Builder
	ask := func(where string, t ident.Thread, target string) {
		fmt.Fprintf(&transcript, "On %s: %s\n> %s\n\n", where, strings.TrimSpace("/diagnose "+target), w.ask(t, target))
	}
	for _, target := range []string{
		"", running.Spec.Job, "pull-project-scael", "gs://ci-logs/logs/ci-absent/1",
		"gs://other/logs/ci-scale/1", "file:///logs/ci-scale/1",
	} {
		ask("a PR", w.pr, target)
	}
	for _, target := range []string{"", "ci-absent", "../pr-logs"} {
		ask("an issue", issue, target)
	}
	w.fake.Commit(project, map[string]string{repoconfig.Path: "diagnose: {comment: never}"})
	w.restart()
	ask("a PR with diagnosis off", w.pr, "")
	golden.Check(t, "testdata/refusals.txt", transcript.String())
}

func TestAskingRevealsNoPrivateOrHiddenRun(t *testing.T) {
	w := newWorld(t)
	w.adjust = func(opts *Options) {
		opts.Prow = func() *prow.Settings { return &prow.Settings{HiddenRepos: []string{"example/embargo"}} }
	}
	w.restart()
	of := func(name string, private bool) *run {
		repo := ident.Repo{Org: "example", Name: name}
		w.fake.SetRepo(repo, fakegithub.Repo{Private: private})
		return w.finishOn(w.fake.OpenPR(repo, fakegithub.PullRequest{}), scaleJob, failure)
	}
	with := func(r *run, change func(*run)) *run {
		change(r)
		return r
	}
	hide := func(r *run) { r.Spec.Hidden = true }
	w.expectIn(w.ask(w.pr, of("public", false).upload().Status.URL), theCause)

	for name, r := range map[string]*run{
		"a private repository's":      of("secret", true).upload(),
		"a hidden job":                with(of("public", false), hide).upload(),
		"this public repo's, hidden":  with(w.finish(scaleJob, failure), hide).upload(),
		"a repository hidden in Deck": of("embargo", false).upload(),
		"another tenant's": with(w.periodic("ci-tenant"), func(r *run) {
			r.Spec.ProwJobDefault = &prowapi.ProwJobDefault{TenantID: "private"}
		}).upload(),
		"a periodic that clones private code": with(w.periodic("ci-mixed"), func(r *run) {
			r.Spec.ExtraRefs = []prowapi.Refs{{Org: "example", Repo: "public"}, {Org: "example", Repo: "secret"}}
		}).upload(),
		"a periodic that clones this repository and then private code": with(w.periodic("ci-downstream"), func(r *run) {
			r.Spec.ExtraRefs = []prowapi.Refs{{Org: "example", Repo: "project"}, {Org: "example", Repo: "secret"}}
		}).upload(),
		"one with no prowjob.json": of("public", false).upload("build-log.txt", "finished.json"),
		"one whose prowjob.json is cut": with(of("public", false).upload(), func(r *run) {
			w.bucket.put(r.folder+"/prowjob.json", `{"spec":{"job":"x",`)
		}),
		"an unfinished one": of("secret", true).upload("prowjob.json"),
	} {
		// The job itself chooses what is in artifacts/.
		w.bucket.put(r.folder+"/artifacts/prowjob.json", `{"spec":{"job":"x"}}`)
		for _, inside := range []string{"", "/build-log.txt", "/artifacts"} {
			if answer := w.ask(w.pr, r.Status.URL+inside); answer != say("unavailable", nil) {
				t.Errorf("%s%s: the answer is:\n%s", name, inside, answer)
			}
		}
	}
}

func TestARepositoryNamedAfterAnothersFolderDoesNotOwnItsRuns(t *testing.T) {
	w := newWorld(t)
	secret := ident.Repo{Org: "other", Name: "secret"}
	w.fake.SetRepo(secret, fakegithub.Repo{Private: true})
	// Without crier's reporter for buckets, no run has a prowjob.json.
	r := w.finishOn(w.fake.OpenPR(secret, fakegithub.PullRequest{}), scaleJob, failure).upload("build-log.txt", "finished.json")
	w.pr = w.fake.OpenPR(ident.Repo{Org: "example", Name: "other_secret"}, fakegithub.PullRequest{})
	if answer := w.ask(w.pr, r.Status.URL); answer != say("unavailable", nil) {
		t.Errorf("the answer is:\n%s", answer)
	}
}

func TestACommandsTextStaysText(t *testing.T) {
	w := newWorld(t)
	for _, attack := range inerttest.Attacks() {
		inerttest.Check(t, w.ask(w.pr, attack))
	}
}

func TestOneUsersFloodLeavesRoomForOthers(t *testing.T) {
	w := newWorld(t)
	from := func(user string, id int) error {
		return w.c.Diagnose(command.Diagnose{Origin: command.Origin{Thread: w.pr, IsPR: true, CommentID: int64(id), User: user}})
	}
	for id := range commandsPerUser {
		w.must(from("author-a", id))
	}
	if err := from("author-a", 998); !errors.Is(err, work.ErrFull) {
		t.Errorf("the flood's next command got %v, want a refusal", err)
	}
	w.must(from("author-b", 999))
	w.step()
	w.expectIn(w.said(w.pr)[1], `"comment":999`)
}

func TestAnIssuesEarlierLinksRevealNoHiddenRun(t *testing.T) {
	w := newWorld(t)
	w.adjust = func(opts *Options) {
		opts.Prow = func() *prow.Settings { return &prow.Settings{HiddenRepos: []string{"example/embargo"}} }
	}
	w.restart()
	embargo := ident.Repo{Org: "example", Name: "embargo"}
	hidden, tenant := w.finish(scaleJob, failure), w.periodic("ci-tenant")
	hidden.Spec.Hidden, tenant.Spec.ProwJobDefault = true, &prowapi.ProwJobDefault{TenantID: "private"}
	mixed := w.periodic("ci-mixed")
	mixed.Spec.ExtraRefs = []prowapi.Refs{{Org: "example", Repo: "project"}, {Org: "example", Repo: "secret"}}
	w.fake.SetRepo(ident.Repo{Org: "example", Name: "secret"}, fakegithub.Repo{Private: true})
	public := w.periodic("ci-scale").upload()
	for name, r := range map[string]*run{
		"a hidden job": hidden, "another tenant's": tenant, "one that clones private code": mixed,
		"a repository hidden in Deck": w.finishOn(w.fake.OpenPR(embargo, fakegithub.PullRequest{}), scaleJob, failure),
	} {
		r.log = strings.ReplaceAll(failingLog, theCause, "the embargoed check broke")
		r.upload()
		for _, inside := range []string{"", "/build-log.txt"} {
			issue := w.fake.OpenIssue(project, fakegithub.Issue{Body: "See " + r.Status.URL + inside})
			if answer := w.ask(issue, public.Status.URL); strings.Contains(answer, "embargoed") || !strings.Contains(answer, theCause) {
				t.Errorf("%s%s: the answer is:\n%s", name, inside, answer)
			}
		}
	}
}

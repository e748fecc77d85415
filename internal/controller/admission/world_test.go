package admission

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/golden"
)

const (
	scaleJob  = "pull-scale"
	realQueue = "real"
	holdQueue = "hold"
)

var project = ident.Repo{Org: "example", Name: "project"}

func pr(number int) ident.Thread { return ident.Thread{Repo: project, Number: number} }

// world is a controller with all that it talks to. Nothing runs by itself: the
// test flushes the queues, steps Prow and moves synctest's clock.
type world struct {
	testing.TB
	*Controller
	prow     *prowtest.Prow
	github   *memoryGitHub
	config   *config.Operator
	settings *prow.Settings
	boskos   pool.Boskos
	dryRun   bool
	registry *prometheus.Registry
	detach   func()
	// statuses are what crier has posted.
	statuses []prowapi.ProwJobStatus
	comments int64

	logMutex sync.Mutex
	logs     []string
}

// inWorld runs a test on a fake clock, with the pool "scale" of one slot. keys
// are further keys of that pool, in YAML's flow style.
func inWorld(t *testing.T, keys string, test func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, keys)
		w.pass(time.Second)
		test(w)
	})
}

func newWorld(t testing.TB, keys string) *world {
	w := &world{
		TB:       t,
		settings: &prow.Settings{Capacities: map[string]int{realQueue: 1, holdQueue: 0}},
		github: &memoryGitHub{
			pulls: map[ident.Thread]github.PullRequest{}, comments: map[ident.Thread][]github.Comment{}, calls: map[string]int{},
		},
	}
	w.prow = prowtest.New(prowtest.Options{
		Capacities: w.settings.Capacities,
		Report:     func(pj *prowapi.ProwJob) { w.statuses = append(w.statuses, pj.Status) },
	})
	w.configure(keys)
	w.restart()
	return w
}

func (w *world) configure(keys string) {
	w.Helper()
	if !strings.Contains(keys, "mode:") {
		keys = "mode: enforce, " + keys
	}
	w.parse(fmt.Sprintf("  scale: {queue: real, holdQueue: hold, admins: {users: [admin-a], teams: [example/scale]}, %s}", keys))
}

func (w *world) parse(pools string) {
	w.Helper()
	text := "publicURL: https://warden.example.com\nboskos: {url: 'http://boskos.example.com'}\nredact: [hunter2]\npools:\n" + pools
	var err error
	if w.config, err = config.ParseOperator("warden.yaml", []byte(text)); err != nil {
		w.Fatal(err)
	}
}

// restart replaces the bot, which loses all that it kept in memory.
func (w *world) restart() {
	if w.detach != nil {
		w.detach()
	}
	log := funcr.New(func(_, line string) {
		w.logMutex.Lock()
		defer w.logMutex.Unlock()
		w.logs = append(w.logs, line)
	}, funcr.Options{})
	cluster := prow.NewCluster(prow.Options{API: w.prow, DryRun: w.dryRun, Log: log})
	w.registry = prometheus.NewRegistry()
	w.Controller = New(Options{
		Config: func() *config.Operator { return w.config }, Settings: func() *prow.Settings { return w.settings },
		Cluster: cluster, GitHub: w.github, Ledger: ledger.New(w.github), Log: log, Metrics: w.registry,
		Boskos: func(context.Context, string, string) (pool.Boskos, error) { return w.boskos, nil },
	})
	w.detach = w.prow.Attach(cluster.Sink())
	w.resync()
}

func (w *world) setCapacity(queue string, capacity int) {
	w.settings.Capacities[queue] = capacity
	w.prow.SetCapacity(queue, capacity)
}

// flush lets the bot do all that is ready. No chain of work is longer than this.
func (w *world) flush() {
	for range 5 {
		for _, q := range w.queues() {
			q.Flush(w.Context())
		}
	}
}

// settle lets the bot and Prow answer each other until both are at rest.
func (w *world) settle() {
	for range 4 {
		w.flush()
		w.prow.Step()
	}
	w.flush()
}

// pass moves the clock, resyncs and settles.
func (w *world) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
	w.resync()
	w.settle()
}

// open opens a pull request by an author of its own, unless it exists.
func (w *world) open(t ident.Thread) github.PullRequest {
	if _, ok := w.github.pulls[t]; !ok {
		w.github.pulls[t] = github.PullRequest{Thread: t, Open: true, Author: fmt.Sprint("author-", t.Number), HeadSHA: "sha"}
	}
	return w.github.pulls[t]
}

func (w *world) edit(t ident.Thread, change func(*github.PullRequest)) {
	pull := w.open(t)
	change(&pull)
	w.github.pulls[t] = pull
}

func closed(pull *github.PullRequest) { pull.Open = false }
func pushed(pull *github.PullRequest) { pull.HeadSHA += "+" }

// request creates a held job, as /test does.
func (w *world) request(t ident.Thread, changes ...func(*prowapi.ProwJob)) string {
	pull := w.open(t)
	pj := prowtest.Presubmit(scaleJob, holdQueue, t, pull.Author, pull.HeadSHA)
	for _, change := range changes {
		change(pj)
	}
	return w.prow.Add(pj)
}

// test is request a second later, and what follows from it.
func (w *world) test(number int, changes ...func(*prowapi.ProwJob)) string {
	time.Sleep(time.Second)
	synctest.Wait()
	job := w.request(pr(number), changes...)
	w.settle()
	return job
}

func inQueue(queue string) func(*prowapi.ProwJob) {
	return func(pj *prowapi.ProwJob) { pj.Spec.JobQueueName = queue }
}

func named(job string) func(*prowapi.ProwJob) {
	return func(pj *prowapi.ProwJob) { pj.Spec.Job = job }
}

func oneAtATime(pj *prowapi.ProwJob) { pj.Spec.MaxConcurrency = 1 }

func (w *world) finish(job string) {
	w.prow.Finish(job, prowapi.SuccessState)
	w.settle()
}

// command returns what the handlers would make of a new comment.
func (w *world) command(t ident.Thread, user, text string) command.Pool {
	w.comments++
	return command.Parse(command.Origin{Thread: t, IsPR: true, CommentID: w.comments, User: user, At: time.Now()}, text).Pool[0]
}

func (w *world) deliver(cmd command.Pool) {
	w.Helper()
	if err := w.Command(cmd); err != nil {
		w.Fatal(err)
	}
	w.settle()
}

// say posts a command, and returns the reply.
func (w *world) say(t ident.Thread, user, text string) string {
	w.Helper()
	before := len(w.texts(t, "reply"))
	w.deliver(w.command(t, user, text))
	replies := w.texts(t, "reply")
	if len(replies) != before+1 {
		w.Fatalf("%q got %d replies", text, len(replies)-before)
	}
	return replies[before]
}

var marker = regexp.MustCompile(`<!--.*?-->\n*`)

// texts returns the bot's replies, or with kind "" its other comments.
func (w *world) texts(t ident.Thread, kind string) (texts []string) {
	for _, c := range w.github.comments[t] {
		if c.Author == "bot" && strings.Contains(c.Body, "scalewarden:reply") == (kind == "reply") {
			texts = append(texts, strings.TrimSpace(marker.ReplaceAllString(c.Body, ""))+"\n")
		}
	}
	return texts
}

// comment returns the one comment of a pull request, or "".
func (w *world) comment(number int) string {
	w.Helper()
	texts := w.texts(pr(number), "")
	if len(texts) > 1 {
		w.Fatalf("pull request %d has %d comments", number, len(texts))
	}
	return strings.Join(texts, "")
}

func (w *world) wantPods(jobs ...string) {
	w.Helper()
	slices.Sort(jobs)
	if diff := cmp.Diff(jobs, w.prow.Pods(), cmpopts.EquateEmpty()); diff != "" {
		w.Fatalf("pods (-want +got):\n%s", diff)
	}
}

func (w *world) wantState(job string, state prowapi.ProwJobState, queue string) {
	w.Helper()
	if pj := w.prow.Job(job); pj.Status.State != state || pj.Spec.JobQueueName != queue {
		w.Fatalf("%s is %s in %q, want %s in %q", job, pj.Status.State, pj.Spec.JobQueueName, state, queue)
	}
}

func (w *world) wantHeld(job string, reason pool.Reason) {
	w.Helper()
	w.wantState(job, prowapi.TriggeredState, holdQueue)
	if wait, _ := w.boardOf("scale").wait(job); wait.Reason != reason {
		w.Fatalf("%s waits for the reason %q, want %q", job, wait.Reason, reason)
	}
}

func (w *world) wantLine(jobs ...string) {
	w.Helper()
	var line []string
	for _, wait := range w.boardOf("scale").plan.Waiting {
		line = append(line, wait.Job.ID)
	}
	if diff := cmp.Diff(jobs, line); diff != "" {
		w.Fatalf("the line (-want +got):\n%s", diff)
	}
}

func (w *world) wantText(got, part string) {
	w.Helper()
	if !strings.Contains(got, part) {
		w.Fatalf("want %q in:\n%s", part, got)
	}
}

func (w *world) wantGolden(name, got string) {
	w.Helper()
	golden.Check(w, "testdata/"+name+".md", got)
}

// logged counts the log lines that hold a text.
func (w *world) logged(part string) int {
	return len(slices.DeleteFunc(slices.Clone(w.logs), func(line string) bool { return !strings.Contains(line, part) }))
}

// wantGauge checks a series, given its labels' values in the order of their names.
func (w *world) wantGauge(want float64, name string, labels ...string) {
	w.Helper()
	families, err := w.registry.Gather()
	if err != nil {
		w.Fatal(err)
	}
	var got float64
	for _, family := range families {
		for _, m := range family.GetMetric() {
			var values []string
			for _, label := range m.GetLabel() {
				values = append(values, label.GetValue())
			}
			if family.GetName() == "scalewarden_"+name && slices.Equal(values, labels) {
				got = m.GetGauge().GetValue()
			}
		}
	}
	if got != want {
		w.Fatalf("%s%v is %v, want %v", name, labels, got, want)
	}
}

// onRelease routes the next patch that releases a job through f.
func (w *world) onRelease(f func(serve func() error) error) {
	w.prow.Intercept(func(call prowtest.Call, serve func() error) error {
		if !isRelease(call) {
			return serve()
		}
		w.prow.Intercept(nil)
		return f(serve)
	})
}

// refusePatches takes away the Role that lets the bot change jobs.
func (w *world) refusePatches() {
	w.prow.Intercept(func(call prowtest.Call, serve func() error) error {
		if call.Verb == "Patch" {
			return apierrors.NewForbidden(prowapi.Resource("prowjobs"), call.Name, errors.New("no Role allows it"))
		}
		return serve()
	})
}

func isRelease(call prowtest.Call) bool { return strings.Contains(call.Patch, "~1release") }

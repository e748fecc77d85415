package results

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/internal/repoconfig"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

const (
	scaleJob = "pull-project-scale"
	deck     = "https://prow.example.com"

	// failingLog is explained by its own words, whatever the built-in signatures say.
	failingLog = "=== RUN   TestSync\n    sync_test.go:42: the mirror has 3 of 4 widgets\n--- FAIL: TestSync (0.01s)\nFAIL\nFAIL\texample.com/project/sync\t0.02s\n"
	theCause   = "the mirror has 3 of 4 widgets"
)

var project = ident.Repo{Org: "example", Name: "project"}

// bucket is a store in memory.
type bucket struct {
	mu    sync.Mutex
	files map[string]string // by path
	// broken, if set, is the error of every listing.
	broken error
}

func (b *bucket) List(_ context.Context, dir artifacts.Location, depth artifacts.Depth) iter.Seq2[artifacts.File, error] {
	b.mu.Lock()
	defer b.mu.Unlock()
	files, broken := map[string]int{}, b.broken
	for path, content := range b.files {
		if name, inside := strings.CutPrefix(path, dir.Prefix()); inside {
			if depth == artifacts.Shallow {
				name = strings.SplitAfter(name, "/")[0]
			}
			files[name] = len(content)
		}
	}
	return func(yield func(artifacts.File, error) bool) {
		if broken != nil {
			yield(artifacts.File{}, broken)
			return
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !yield(artifacts.File{Name: name, Size: int64(files[name])}, nil) {
				return
			}
		}
	}
}

func (b *bucket) Get(_ context.Context, file artifacts.Location, _ int64) (*artifacts.Object, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	content, found := b.files[file.Path]
	if !found {
		return nil, fs.ErrNotExist
	}
	return &artifacts.Object{Body: io.NopCloser(bytes.NewBufferString(content)), Size: int64(len(content))}, nil
}

func (b *bucket) URL(file artifacts.Location) string {
	return "https://storage.example.com/" + file.Path
}

func (b *bucket) put(path, content string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.files[path] = content
}

// counting counts the runs that are read in full.
type counting struct {
	Diagnoser
	n *atomic.Int64
}

func (c counting) Diagnose(ctx context.Context, run *artifacts.Run, req crossrun.Request) (*diagnose.Diagnosis, error) {
	c.n.Add(1)
	return c.Diagnoser.Diagnose(ctx, run, req)
}

// A world is the real controller, ledger and diagnosis over a GitHub and a
// bucket in memory. Nothing happens in it until step is called.
type world struct {
	*testing.T
	c      *Controller
	fake   *fakegithub.Server
	client *github.Client
	bucket *bucket
	pr     ident.Thread
	// operator and adjust take effect at the next restart.
	operator string
	adjust   func(*Options)

	elapsed   atomic.Int64
	diagnosed atomic.Int64
	builds    int
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, bucket: &bucket{files: map[string]string{}}, operator: "repos: {example: {}}", adjust: func(*Options) {}, builds: 100}
	w.fake = fakegithub.New(fakegithub.Options{Now: w.now})
	t.Cleanup(w.fake.Listen())
	w.pr = w.fake.OpenPR(project, fakegithub.PullRequest{Files: map[string]string{"main.go": ""}})
	w.connect(github.Options{Token: func() []byte { return []byte(fakegithub.Token) }})
	return w
}

func (w *world) connect(opts github.Options) {
	opts.Endpoints, opts.Timeout, opts.WritesPerMinute, opts.WritesPerHour = []string{w.fake.URL}, 2*time.Minute, -1, -1
	opts.Now = w.now
	var err error
	w.client, err = github.New(opts)
	w.must(err)
	w.restart()
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) now() time.Time {
	return time.Date(2026, time.March, 12, 10, 0, 0, 0, time.UTC).Add(time.Duration(w.elapsed.Load()))
}

func (w *world) wait(d time.Duration) { w.elapsed.Add(int64(d)) }

// restart replaces the controller by one that remembers nothing.
func (w *world) restart() {
	operator, err := config.ParseOperator("warden.yaml", []byte("buckets: [gs://ci-logs]\n"+w.operator))
	w.must(err)
	allowed, err := artifacts.Allow(operator.Buckets...)
	w.must(err)
	current := func() *config.Operator { return operator }
	opts := Options{
		Config: current, GitHub: w.client, Ledger: ledger.New(w.client), Now: w.now,
		Settings:  repoconfig.New(repoconfig.Options{GitHub: w.client, Config: current, Now: w.now}).For,
		Diagnoser: counting{crossrun.New(crossrun.Options{GitHub: w.client, Now: w.now}), &w.diagnosed},
		Opener: func() *artifacts.Opener {
			return artifacts.New(artifacts.Options{Allow: allowed, GCS: w.bucket, Sites: artifacts.Sites{Deck: deck}})
		},
	}
	w.adjust(&opts)
	w.c = New(opts)
}

// step does all the work that there is, including that which waits for a timer.
func (w *world) step() {
	w.c.sweeps.Flush(w.Context())
	w.c.commits.Flush(w.Context())
	for pr := range w.c.backlog.waiting {
		w.must(w.c.prs.Add(pr))
	}
	w.c.prs.Flush(w.Context())
	w.c.commands.Flush(w.Context())
	w.c.restores.Flush(w.Context())
}

func (w *world) sweep() {
	w.must(w.c.sweeps.Add(everyRepo))
	w.step()
}

// said returns the bot's comments on a thread.
func (w *world) said(t ident.Thread) (bodies []string) {
	for _, c := range w.fake.Comments(t) {
		if c.Author == fakegithub.TokenLogin || c.Author == fakegithub.AppLogin {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}

// expectComment checks that the bot has one comment on the pull request, with all the texts.
func (w *world) expectComment(texts ...string) string {
	w.Helper()
	bodies := w.said(w.pr)
	if len(bodies) != 1 {
		w.Fatalf("the bot has %d comments, want 1: %q", len(bodies), bodies)
	}
	w.expectIn(bodies[0], texts...)
	return bodies[0]
}

func (w *world) expectIn(body string, texts ...string) {
	w.Helper()
	for _, text := range texts {
		if !strings.Contains(body, text) {
			w.Errorf("the comment lacks %q:\n%s", text, body)
		}
	}
}

func (w *world) expectSilence() {
	w.Helper()
	if bodies := w.said(w.pr); len(bodies) > 0 {
		w.Fatalf("the bot said %q, want nothing", bodies)
	}
}

// callsOf returns the calls to GitHub that f causes.
func (w *world) callsOf(f func()) []fakegithub.Call {
	before := len(w.fake.Calls())
	f()
	return w.fake.Calls()[before:]
}

// A run is one finished ProwJob, of which nobody has heard yet.
type run struct {
	*prowapi.ProwJob
	w      *world
	folder string
	log    string
}

// finish returns a run of job on the pull request's head.
func (w *world) finish(job string, state prowapi.ProwJobState) *run {
	return w.finishOn(w.pr, job, state)
}

func (w *world) finishOn(pr ident.Thread, job string, state prowapi.ProwJobState) *run {
	folder := fmt.Sprintf("pr-logs/pull/%s_%s/%d", pr.Repo.Org, pr.Repo.Name, pr.Number)
	return w.complete(prowtest.Presubmit(job, "", pr, "author-a", w.fake.Head(pr)), folder, state)
}

func (w *world) complete(pj *prowapi.ProwJob, folder string, state prowapi.ProwJobState) *run {
	w.builds++
	r := &run{ProwJob: pj, w: w, folder: fmt.Sprintf("%s/%s/%d", folder, pj.Spec.Job, w.builds), log: failingLog}
	now := metav1.NewTime(w.now())
	pj.CreationTimestamp = now
	pj.Status = prowapi.ProwJobStatus{
		State: state, Description: "Job failed.", BuildID: fmt.Sprint(w.builds), URL: deck + "/view/gs/ci-logs/" + r.folder,
		StartTime: now, PendingTime: &now, CompletionTime: &now,
	}
	if state == prowapi.SuccessState {
		pj.Status.Description, r.log = "Job succeeded.", "ok  \texample.com/project/sync\t0.02s\n"
	}
	return r
}

// upload stores the named files, or with no name all of them.
func (r *run) upload(names ...string) *run {
	job, err := json.Marshal(r.ProwJob)
	r.w.must(err)
	for name, content := range map[string]string{
		"build-log.txt": r.log,
		"prowjob.json":  string(job),
		"podinfo.json":  "{}",
		"started.json":  fmt.Sprintf(`{"timestamp":%d}`, r.CreationTimestamp.Unix()),
		"finished.json": fmt.Sprintf(`{"timestamp":%d,"passed":%t,"result":%q}`, r.CreationTimestamp.Unix(), r.Status.State == prowapi.SuccessState, r.Status.State),
	} {
		if len(names) == 0 || slices.Contains(names, name) {
			r.w.bucket.put(r.folder+"/"+name, content)
		}
	}
	return r
}

// status returns what crier reports of the run.
func (r *run) status() github.Status {
	state := github.State(r.Status.State)
	if r.Status.State == prowapi.AbortedState {
		state = github.Failure
	}
	return github.Status{
		Context: r.Spec.Context, State: state, URL: r.Status.URL, Updated: r.CreationTimestamp.Time,
		Description: r.Status.Description + "\u2001\u2001 BaseSHA:0123abc",
	}
}

// post puts the run's status on GitHub. Its event is lost.
func (r *run) post() *run {
	job := prow.NewJob(r.ProwJob)
	r.w.fake.SetStatus(job.Repo(), job.Pull().SHA, r.status())
	return r
}

func (r *run) byJob() { r.w.must(r.w.c.JobChanged(prow.NewJob(r.ProwJob))) }

func (r *run) byStatus() {
	r.w.must(r.w.c.StatusChanged(project, r.Spec.Refs.Pulls[0].SHA, r.status()))
}

// eachSource runs a test for both ways in which the bot hears of a run.
func eachSource(t *testing.T, test func(w *world, tell func(*run))) {
	for name, source := range map[string]func(*run){"ProwJob": (*run).byJob, "status": (*run).byStatus} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			test(w, func(r *run) {
				source(r)
				w.step()
			})
		})
	}
}

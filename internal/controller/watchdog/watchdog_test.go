package watchdog

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/controller/runs/runstest"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

type world struct {
	*runstest.World
	*testing.T
	c    *Controller
	pr   ident.Thread
	run  fakebucket.Run
	name string
}

// start begins a scale run on a pull request. doomed is its pool's setting, and more ends the operator's file.
func start(t *testing.T, doomed, more string) *world {
	w := &world{T: t, World: runstest.New(t, "buckets: [gs://ci-logs]\npools:\n  scale: {queue: scale, holdQueue: hold, doomed: "+doomed+"}\n"+more)}
	w.pr = w.GitHub.OpenPR(fakebucket.Repo, fakegithub.PullRequest{})
	w.run = fakebucket.Run{
		Job: "pull-scale", Build: 1, PR: w.pr.Number, Started: w.Now(), State: prowapi.PendingState,
		Queue: "scale", Args: []string{"--gcp-project=scale-1"},
	}
	w.name = w.Add(w.run)
	w.restart()
	return w
}

func (w *world) restart() {
	w.c = New(Options{Source: w.Source, Diagnoser: w.Diagnoser, Ledger: ledger.New(w.Client), Cluster: w.Cluster, Index: w.Index})
}

// after lets time pass, and the watchdog look once.
func (w *world) after(d time.Duration) {
	w.Helper()
	w.Advance(d)
	w.c.sweep(w.Context())
	if err := w.c.look(w.Context(), w.name); err != nil {
		w.Fatal(err)
	}
}

// lose makes the control plane stop answering four hours in, for the next 25 minutes.
func (w *world) lose() {
	w.Advance(4 * time.Hour)
	w.Prow.Print(w.name, fakebucket.LostLog(w.run.Started, w.Now(), 25))
}

func (w *world) recover() {
	w.Prow.Print(w.name, fmt.Sprintf("I%s    4711 wait_for_controlled_pods.go:402] WaitForControlledPodsRunning: 120/120 Deployments are running with all pods\n",
		w.Now().Format("0102 15:04:05.000000")))
}

func (w *world) expect(want ...fakegithub.Action) {
	w.Helper()
	var got []fakegithub.Action
	for _, write := range w.GitHub.Writes() {
		got = append(got, write.Action)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.Fatalf("writes (-want +got):\n%s", diff)
	}
}

// checkWarning compares the comment, less its markers and its quote, with a golden file.
func (w *world) checkWarning(file string) {
	w.Helper()
	var text strings.Builder
	for line := range strings.Lines(w.GitHub.Comments(w.pr)[0].Body) {
		if !strings.HasPrefix(line, "<!--") && !strings.HasPrefix(line, "    ") {
			text.WriteString(line)
		}
	}
	golden.Check(w, file, text.String())
}

func TestThePullRequestIsToldOnce(t *testing.T) {
	w := start(t, "{}", "")
	w.after(0)
	w.lose()
	w.Add(fakebucket.Run{Job: "pull-scale-100", Build: 2, PR: 812, Started: w.Now().Add(-3 * time.Minute), State: prowapi.PendingState, Args: w.run.Args})
	w.after(29 * time.Minute)
	if calls := w.GitHub.Calls(); len(calls) != 0 {
		t.Fatalf("GitHub was called before the set time: %v", calls)
	}
	w.after(time.Minute)
	w.expect(fakegithub.Created)
	w.checkWarning("testdata/warning.md")

	w.after(time.Hour)
	w.restart()
	w.after(time.Hour)
	w.expect(fakegithub.Created)
	if state := w.Prow.Job(w.name).Status.State; state != prowapi.PendingState {
		t.Errorf("the run is %s, though aborting is off", state)
	}
}

func TestAbortingIsOptIn(t *testing.T) {
	w := start(t, "{after: 1h, abort: true}", "")
	w.lose()
	w.after(59 * time.Minute)
	w.expect()

	w.Prow.Intercept(func(call prowtest.Call, serve func() error) error {
		if call.Patch != "" {
			return errors.New("the API server is down")
		}
		return serve()
	})
	w.Advance(time.Minute)
	if err := w.c.look(t.Context(), w.name); err == nil {
		t.Fatal("the failed abort went unnoticed")
	}
	w.Prow.Intercept(nil)
	w.after(time.Minute)
	w.after(time.Minute) // The warning stays, to say why the run has ended.
	w.expect(fakegithub.Created)
	w.checkWarning("testdata/aborting.md")
	if j := w.Cluster.Job(w.name); j.Status.State != prowapi.AbortedState || j.Marks.Abort.Cause != prow.Doomed {
		t.Errorf("the run is %s, marked %+v", j.Status.State, j.Marks.Abort)
	}
}

func TestNoAlarm(t *testing.T) {
	for name, play := range map[string]func(*world){
		"a run that recovers": func(w *world) {
			w.lose()
			w.after(25 * time.Minute)
			w.recover()
		},
		"a disruptive test": func(w *world) {
			w.Prow.Print(w.name, "[sig-cloud-provider] Reboot [Disruptive] should survive a restart of the master\n")
			w.lose()
		},
		"one dropped connection": func(w *world) { w.Prow.Print(w.name, fakebucket.LostLog(w.Now(), w.Now().Add(time.Minute), 1)) },
		"a log that can no longer be read": func(w *world) {
			w.lose()
			w.after(25 * time.Minute)
			w.Prow.Intercept(func(prowtest.Call, func() error) error { return errors.New("the kubelet is down") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "{abort: true}", "")
			play(w)
			w.after(2 * time.Hour)
			w.expect()
			if state := w.Prow.Job(w.name).Status.State; state != prowapi.PendingState {
				t.Errorf("the run is %s", state)
			}
		})
	}
}

func TestALateRecoveryWithdrawsTheWarning(t *testing.T) {
	for name, between := range map[string]func(*world){"in one process": func(*world) {}, "across a restart": (*world).restart} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "{}", "")
			w.lose()
			w.after(time.Hour)
			between(w)
			w.recover()
			w.after(time.Minute)
			w.expect(fakegithub.Created, fakegithub.Removed)
		})
	}
}

func (w *world) end(state prowapi.ProwJobState) {
	w.Prow.Update(w.name, func(pj *prowapi.ProwJob) {
		pj.Status.State, pj.Status.CompletionTime = state, new(metav1.NewTime(w.Now()))
	})
}

func TestTheWarningEndsWithItsRun(t *testing.T) {
	for name, end := range map[string]func(*world){
		"aborted by hand":           func(w *world) { w.end(prowapi.AbortedState) },
		"failed, with no diagnosis": func(w *world) { w.end(prowapi.FailureState) },
		"deleted":                   func(w *world) { w.Prow.Delete(w.name) },
		"aborted while the bot was down": func(w *world) {
			w.end(prowapi.AbortedState)
			w.restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "{}", "")
			w.lose()
			w.after(time.Hour)
			end(w)
			w.after(time.Minute)
			w.expect(fakegithub.Created, fakegithub.Removed)
			calls := len(w.GitHub.Calls())
			if w.after(time.Minute); len(w.GitHub.Calls()) != calls || len(w.c.running) > 0 {
				t.Error("the run is still followed")
			}
		})
	}
}

func TestTheEndOfAHealthyRunCostsNoCall(t *testing.T) {
	w := start(t, "{}", "")
	w.after(time.Hour)
	w.end(prowapi.SuccessState)
	if w.after(time.Minute); len(w.GitHub.Calls()) > 0 {
		t.Errorf("GitHub was called: %v", w.GitHub.Calls())
	}
}

func TestARepositoryThatWantsNoCommentsGetsNone(t *testing.T) {
	w := start(t, "{}", "defaults: {diagnose: {comment: never}}")
	w.lose()
	w.after(time.Hour)
	if w.expect(); !w.c.running[w.name].warned {
		t.Error("the loss went unnoticed")
	}
}

func TestWhichJobsAreToldOf(t *testing.T) {
	hide := func(pj *prowapi.ProwJob) { pj.Spec.Hidden = true }
	for name, tc := range map[string]struct {
		edit    func(*prowapi.ProwJob)
		private bool
		want    []fakegithub.Action
	}{
		"a hidden job of a public repository":  {edit: hide},
		"a hidden job of a private repository": {edit: hide, private: true, want: []fakegithub.Action{fakegithub.Created}},
		"a job with skip_report":               {edit: func(pj *prowapi.ProwJob) { pj.Spec.Report = false }},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "{abort: true}", "")
			w.GitHub.SetRepo(fakebucket.Repo, fakegithub.Repo{Private: tc.private})
			w.Prow.Update(w.name, tc.edit)
			w.lose()
			w.after(time.Hour)
			w.expect(tc.want...)
			if state := w.Prow.Job(w.name).Status.State; state != prowapi.AbortedState {
				t.Errorf("the run is %s", state)
			}
		})
	}
}

func TestDeckStandsInForThePod(t *testing.T) {
	log := fakebucket.LostLog(runstest.Epoch, runstest.Epoch.Add(time.Hour), 25)
	deck := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, log) }))
	defer deck.Close()
	for name, edit := range map[string]func(*world){
		"with no cluster access": func(w *world) { w.c.Cluster = nil },
		"when pods cannot be read": func(w *world) {
			w.Prow.Intercept(func(prowtest.Call, func() error) error { return errors.New("forbidden") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, "{}", "deck: {url: "+deck.URL+"}")
			edit(w)
			w.after(2 * time.Hour)
			w.expect(fakegithub.Created)
		})
	}
}

func TestTheIndexLearnsALeasedProject(t *testing.T) {
	w := start(t, "{}", "")
	w.Prow.Print(w.name, "I0310 06:01:00.000000      12 common.go:72] Got aws account scale-2 from boskos\n")
	w.after(2 * time.Minute)
	if r, err := w.Index.Lookup(t.Context(), "pull-scale", "1"); err != nil || r == nil || r.Project != "scale-2" || !r.InProgress() {
		t.Errorf("Lookup = %+v, %v; want a run in progress in scale-2", r, err)
	}
}

package bypass

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/golden"
)

type listing struct{ *prowtest.Prow }

func (l listing) List(context.Context) (jobs []*prow.Job, _ string, _ error) {
	for _, pj := range l.Jobs() {
		jobs = append(jobs, prow.NewJob(pj))
	}
	return jobs, "", nil
}

// busyPool has one released job running, and one held.
func busyPool(t *testing.T) (p *prowtest.Prow, m mover, running string) {
	t.Helper()
	m = mover{
		pool:       config.Pool{Name: "scale", Queue: "real", HoldQueue: "hold", Mode: config.Enforce},
		capacities: map[string]int{"real": 1, "hold": 0},
	}
	p = prowtest.New(prowtest.Options{Capacities: m.capacities})
	pr := ident.Thread{Repo: ident.Repo{Org: "example", Name: "project"}, Number: 1}
	job := prowtest.Presubmit("pull-scale", "hold", pr, "author-a", "a1")
	job.Name, job.Spec.MaxConcurrency = "first", 2
	running = p.Add(job)
	cluster := p.Cluster()
	if err := cluster.Release(t.Context(), cluster.Job(running), "real", prow.Release{MaxConcurrency: 2}); err != nil {
		t.Fatal(err)
	}
	pr.Number++
	p.Add(prowtest.Presubmit("pull-scale", "hold", pr, "author-b", "b1"))
	p.Step()
	return p, m, running
}

func TestRule09BypassMovesJobsBackBeforeTheHoldQueueOpens(t *testing.T) {
	for name, tc := range map[string]struct {
		dryRun bool
		pods   int
	}{
		"moved":   {pods: 1},
		"dry-run": {dryRun: true, pods: 2}, // The control: the pool is booked twice.
	} {
		t.Run(name, func(t *testing.T) {
			p, m, running := busyPool(t)
			var out strings.Builder
			m.out, m.dryRun = &out, tc.dryRun
			if err := m.move(t.Context(), listing{p}); err != nil {
				t.Fatal(err)
			}
			golden.Check(t, "testdata/"+name+".txt", out.String())

			p.SetCapacity("hold", 1)
			p.Step()
			if pods := p.Pods(); len(pods) != tc.pods {
				t.Errorf("pods: %v, want %d", pods, tc.pods)
			}
			state, err := p.Cluster().PoolState(t.Context(), "scale")
			if err != nil || (state.Pause == nil) != tc.dryRun {
				t.Errorf("pause: %v, %v", state.Pause, err)
			}
			if got := p.Job(running).Spec.MaxConcurrency; !tc.dryRun && got != 2 {
				t.Errorf("max_concurrency is %d, want it back at 2", got)
			}
		})
	}
}

func TestAJobThatStartsMeanwhileIsStillMoved(t *testing.T) {
	p, m, _ := busyPool(t)
	p.SetCapacity("real", 2)
	p.Add(prowtest.Periodic("ci-scale", "real"))
	p.Intercept(func(call prowtest.Call, serve func() error) error {
		if call.Verb == "Patch" {
			p.Step()
		}
		return serve()
	})
	m.out = &strings.Builder{}
	if err := m.move(t.Context(), listing{p}); err != nil {
		t.Fatal(err)
	}
	var queues []string
	for _, pj := range p.Jobs() {
		queues = append(queues, pj.Spec.JobQueueName)
	}
	if diff := cmp.Diff([]string{"hold", "hold", "hold"}, queues); diff != "" {
		t.Error(diff)
	}
}

func TestAnUnsafeBypassIsRefusedBeforeAnyCall(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"warden.yaml": "pools:\n  scale: {queue: real, holdQueue: hold}\n  watched: {queue: other}\n  typo: {queue: rael, holdQueue: hlod}\n",
		"config.yaml": "plank:\n  job_queue_capacities: {real: 1, hold: 0}\n" +
			"periodics:\n- {name: ci-scale, interval: 24h, job_queue_name: real, spec: {containers: [{image: example}]}}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for pool, want := range map[string]string{
		"scale":   "ci-scale\nGive them job_queue_name: hold first",
		"watched": "has no hold queue",
		"typo":    `"rael" of pool typo is not in plank.job_queue_capacities`,
		"other":   "its pools are: scale, typo, watched",
	} {
		cmd := Command()
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs([]string{
			pool, "--warden-config", filepath.Join(dir, "warden.yaml"), "--config-path", filepath.Join(dir, "config.yaml"),
			"--kubeconfig", filepath.Join(dir, "absent"),
		})
		if err := cmd.Execute(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("bypass %s: %v, want %q", pool, err, want)
		}
	}
}

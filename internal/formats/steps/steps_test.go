package steps

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

func read(text string) Timeline {
	g := Log{Start: time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)}
	logline.Split(text, 1).Feed(&g)
	return g.Timeline()
}

// mark gives a step's phase, with * if it clears an earlier run and ! if it failed.
func mark(s Step) string {
	return string(s.Phase) + map[bool]string{true: "*"}[s.ClearsPrevious] + map[bool]string{true: "!"}[s.Failed]
}

// Each line of these logs begins with the phase that it should have.
var logs = map[string]string{
	"kubetest": `
|2025/03/01 12:00:00 process.go:153: Running: gcloud config set project shop
build|2025/03/01 12:00:00 process.go:153: Running: make -C /src quick-release
up*|2025/03/01 12:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
up*|ERROR: the network was not found
up|2025/03/01 12:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
up|2025/03/01 12:00:00 process.go:153: Running: ./cluster/kubectl.sh version
|2025/03/01 12:00:00 process.go:153: Running: ./my-own-script.sh --dump=false
test|2025/03/01 12:00:00 process.go:153: Running: /perf-tests/run-e2e.sh cluster-loader2 --report-dir=/dump
test|I0301 12:00:00.000000 1 wait.go:1] WaitForControlledPodsRunning: Running: 3
dump|2025/03/01 12:00:00 process.go:153: Running: /workspace/log-dump.sh /logs
down|2025/03/01 12:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh`,
	"kubetest2 with kops": `
up*|I0301 12:00:00.000000 1 up.go:62] Cleaning up any leaked resources from previous cluster
up*|I0301 12:00:00.000000 1 local.go:42] ⚙️ /bin/kops delete cluster --name a --yes
up|I0301 12:00:00.000000 1 local.go:42] ⚙️ /bin/kops create cluster --name a
up|I0301 12:00:00.000000 1 local.go:42] ⚙️ /bin/kops validate cluster
test|I0301 12:00:00.000000 1 ginkgo.go:9] Running ginkgo test as /bin/ginkgo
dump|I0301 12:00:00.000000 1 dumplogs.go:59] /bin/kops toolbox dump
down|I0301 12:00:00.000000 1 down.go:62] /bin/kops delete cluster --yes`,
	"kubetest2 that ends while it clears": `
up*|I0301 12:00:00.000000 1 up.go:62] Cleaning up any leaked resources from previous cluster
up*|I0301 12:00:00.000000 1 local.go:42] ⚙️ /bin/kops delete cluster --name a --yes`,
	"kubetest2 on GCE": `
build|I0301 12:00:00.000000 1 build.go:29] GCE deployer starting Build()
up|I0301 12:00:00.000000 1 up.go:29] GCE deployer starting Up()
dump|I0301 12:00:00.000000 1 dumplogs.go:29] GCE deployer starting DumpClusterLogs()
down|I0301 12:00:00.000000 1 down.go:29] GCE deployer starting Down()`,
	"kind": `
up|Creating cluster "kind" ...
test|Running Suite: Shop
test|Creating cluster "guest" ...
dump|Exporting logs for cluster "kind" to:
down|Deleting cluster "kind" ...`,
	"ci-operator": `
lease|INFO[2025-03-01T12:00:00Z] Acquiring leases for test e2e: [aws-quota-slice]
lease|INFO[2025-03-01T12:00:00Z] Running multi-stage phase pre
up|INFO[2025-03-01T12:00:00Z] Running step e2e-gather-versions.
up|INFO[2025-03-01T12:00:00Z] Running multi-stage phase test
test!|INFO[2025-03-01T12:00:00Z] Running step e2e-install-operator.
test!|INFO[2025-03-01T12:00:00Z] Step e2e-install-operator failed after 1m2s.
test!|INFO[2025-03-01T12:00:00Z] Running multi-stage phase post
dump|INFO[2025-03-01T12:00:00Z] Running step e2e-gather-extra.
down|INFO[2025-03-01T12:00:00Z] Running step e2e-ipi-deprovision.`,
	"kubetest's verdict": `
test!|the end of the test's output
dump!|2025/03/01 12:00:00 process.go:153: Running: ./log-dump.sh /logs
down|2025/03/01 12:00:00 process.go:153: Running: ./e2e-down.sh
down|2025/03/01 12:00:00 main.go:326: Something went wrong: encountered 2 errors: [error during ./ginkgo-e2e.sh --skip=a: b (interrupted): exit status 1 error during ./log-dump.sh /logs: signal: killed]`,
	"kubetest fails to clear": `
up*!|2025/03/01 12:00:00 process.go:153: Running: ./e2e-down.sh
up*!|2025/03/01 12:00:00 main.go:326: Something went wrong: error tearing down previous cluster: error during ./e2e-down.sh: exit status 1`,
	"kubetest gets no project": `
lease!|2025/03/01 12:00:00 main.go:326: Something went wrong: failed to prepare test environment: boskos failed to acquire project`,
	"kubetest2's verdict": `
test!|I0301 12:00:00.000000 1 ginkgo.go:9] Running ginkgo test as /bin/ginkgo
test!|F0301 12:00:00.000000 1 ginkgo.go:215] failed to run ginkgo tester: exit status 1
down|I0301 12:00:00.000000 1 down.go:29] GCE deployer starting Down()`,
	"only ci-operator's verdict": `
dump!|  * could not run steps: step e2e failed: "e2e" post steps failed: "e2e" pod "e2e-gather-extra" failed: no reason`,
	"a template of ci-operator": `
up!|2025/03/01 12:00:00 Container setup in pod e2e failed, exit code 1
up!|2025/03/01 12:00:00 Container test in pod e2e failed, exit code 1`,
	"only the end of ci-operator's log": `
test!|the test's output
test!|INFO[2025-03-01T12:00:00Z] Step nightly-analysis failed after 1m2s.
test!|INFO[2025-03-01T12:00:00Z] Step phase test failed after 1m2s.`,
}

func TestTimeline(t *testing.T) {
	for name, marked := range logs {
		t.Run(name, func(t *testing.T) {
			var text, want, got []string
			for line := range strings.SplitSeq(strings.TrimSpace(marked), "\n") {
				phase, rest, _ := strings.Cut(line, "|")
				want, text = append(want, phase), append(text, rest)
			}
			timeline := read(strings.Join(text, "\n"))
			for i := range text {
				got = append(got, mark(timeline.At(i+1)))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestStepTimes(t *testing.T) {
	got := read("\nW0301 12:00:00.000] 2025/03/01 12:00:00 process.go:153: Running: ./e2e-up.sh\nprocess.go:155: Step './e2e-up.sh' finished in 5m3s\n")
	want := Timeline{{Name: "./e2e-up.sh", Phase: Up, Line: 2, End: 3, Start: time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC), Duration: 303 * time.Second}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestInterruptedStep(t *testing.T) {
	s := read("\nmain.go:1: Something went wrong: encountered 1 errors: [error during ./run.sh -v (interrupted): exit status 1]")[0]
	if s.Name != "./run.sh -v" || !s.Interrupted || s.Verdict.Number != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestManyStepsKeepTheLaterPhases(t *testing.T) {
	got := read(strings.Repeat("process.go:1: Running: gcloud list\n", 2*MaxSteps) + "process.go:1: Running: ./e2e-down.sh")
	if len(got) != MaxSteps+1 || got[MaxSteps].Phase != Down {
		t.Errorf("got %d steps", len(got))
	}
}

func TestFromJUnit(t *testing.T) {
	for name, tc := range map[string]struct{ suite, class, cases, want string }{
		"kubetest":    {"", "e2e.go", "Extract,TearDown Previous,Up,ClusterLoaderV2!,DumpClusterLogs,TearDown,Timeout!", "build up* up test! dump down !"},
		"kubetest2":   {"kubetest2", "kubetest2", "Build,Up!,PreTestCmd,Test,Down", "build up! test test down"},
		"ci-operator": {"step graph", "", "Run multi-stage test e2e - e2e-gather container test,Run multi-stage test e2e - e2e-rbac container test!,Run multi-stage test pre phase!", "dump up! up!"},
		"real tests":  {"Shop", "Shop", "Up,Down!", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var report junit.Report
			for text := range strings.SplitSeq(tc.cases, ",") {
				c := junit.Case{Suite: tc.suite, Class: tc.class, Name: strings.TrimSuffix(text, "!")}
				if c.Name != text {
					c.Status = junit.Failed
				}
				report.Cases = append(report.Cases, c)
			}
			var got []string
			for _, s := range FromJUnit(report) {
				got = append(got, mark(s))
			}
			if strings.Join(got, " ") != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func FuzzLog(f *testing.F) {
	for _, name := range []string{"kubetest", "kubetest2 with kops", "ci-operator", "kubetest's verdict", "only ci-operator's verdict"} {
		f.Add(strings.ReplaceAll(logs[name], "|", "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		timeline := read(text)
		for i := 1; i < len(timeline); i++ {
			if timeline[i].Line < timeline[i-1].Line {
				t.Errorf("steps are out of order: %v", timeline)
			}
		}
	})
}

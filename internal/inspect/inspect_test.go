package inspect

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/signature"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	if _, err := w.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTheWayALogWasSavedDoesNotMatter(t *testing.T) {
	line := regexp.MustCompile(`(?m)^.+$`)
	forms := map[string]func(string) string{
		"CRLF":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":           func(s string) string { return "\ufeff" + s },
		"colours":       func(s string) string { return line.ReplaceAllString(s, "\x1b[1;31m$0\x1b[0m") },
		"timestamps":    func(s string) string { return line.ReplaceAllString(s, "2026-01-05T10:00:00.1234567Z $0") },
		"progress bars": func(s string) string { return line.ReplaceAllString(s, " 10%\r 90%\r$0") },
		"invalid UTF-8": func(s string) string { return s + "\xff\xfe\n" },
		"gzip":          func(s string) string { return gzipped(t, s) },
	}
	for i, c := range loadCases(t) {
		if i%4 != 0 || c.Log == "" || c.Files != nil {
			continue
		}
		want := diagnoseLog(t, c.Log)
		for name, save := range forms {
			got := diagnoseFiles(t, files{"build-log.txt": save(expand(c.Log))}, Options{})
			if got.Category != want.Category || got.Summary != want.Summary || got.Fingerprint != want.Fingerprint {
				t.Errorf("%s, with %s:\n got %s: %s\nwant %s: %s", c.Name, name, got.Category, got.Summary, want.Category, want.Summary)
			}
		}
	}
}

const doomedLog = `2026/01/05 10:00:00 process.go:153: Running: gcloud config set project scale-1
2026/01/05 10:00:10 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
ssh: connect to host 192.0.2.7 port 22: Connection refused
2026/01/05 10:10:00 process.go:153: Running: /perf-tests/run-e2e.sh cluster-loader2
E0105 11:00:00.000000 1 probe.go:51] error getting SSH client to prow@192.0.2.7:22: 'ssh: handshake failed: EOF'
I0105 12:00:00.000000 1 wait.go:9] Pods: 5 out of 5 created
W0105 14:00:00.000000 1 reflector.go:561] Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: i/o timeout
<2000>error dialing prow@192.0.2.7:22: 'dial tcp 192.0.2.7:22: connect: connection timed out', retrying
`

func TestADoomedRun(t *testing.T) {
	d := diagnoseFiles(t, files{
		"build-log.txt": expand(doomedLog) + "2026/01/06 06:00:00 process.go:199: Interrupt after 20h0m0s timeout during /perf-tests/run-e2e.sh\n",
		"started.json":  `{"timestamp": 1767607200, "pull": "7", "repos": {"org/repo": "main:aaa,7:bbb", "org/tools": "main"}}`,
		"finished.json": `{"timestamp": 1767679200, "passed": false, "result": "FAILURE"}`,
	}, Options{})

	start := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	want := diagnose.Diagnosis{
		Category: diagnose.EnvironmentLost, Phase: diagnose.PhaseTest, FollowOns: 2001,
		Lost:    &diagnose.Loss{At: start.Add(4 * time.Hour), Into: diagnose.Duration(4 * time.Hour), Wasted: diagnose.Duration(16 * time.Hour)},
		Timeout: &diagnose.FiredTimeout{Name: "kubetest --timeout", Limit: diagnose.Duration(20 * time.Hour), File: "build-log.txt", Line: 2008},
		Run: diagnose.Run{
			Type: "presubmit", Repo: ident.Repo{Org: "org", Name: "repo"}, PR: 7, HeadSHA: "bbb", BaseBranch: "main", BaseSHA: "aaa",
			Started: start, Finished: start.Add(20 * time.Hour), Result: diagnose.Failure, Project: "scale-1", TestGridDashboards: []string{},
		},
	}
	got := diagnose.Diagnosis{Category: d.Category, Phase: d.Phase, FollowOns: d.FollowOns, Lost: d.Lost, Timeout: d.Timeout, Run: d.Run}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if d.Evidence[0].Line != 7 {
		t.Errorf("the evidence begins on line %d, want 7: the two earlier errors were blips", d.Evidence[0].Line)
	}
}

func TestWhatTheCallerKnowsOutranksAStaleRecord(t *testing.T) {
	run := files{
		"build-log.txt": "Got project scale-2 from boskos\n+ EXIT_VALUE=1\n",
		"prowjob.json":  `{"metadata": {"annotations": {"testgrid-dashboards": "a, b"}}, "spec": {"job": "pull-e2e", "hidden": true}, "status": {"state": "pending"}}`,
	}
	got := diagnoseFiles(t, run, Options{Known: diagnose.Run{Job: "pull-e2e", Result: diagnose.Aborted}}).Run
	want := diagnose.Run{Job: "pull-e2e", Result: diagnose.Aborted, Hidden: true, TestGridDashboards: []string{"a", "b"}, Project: "scale-2", Leased: true}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestADamagedProwJobCountsAsHidden(t *testing.T) {
	got, err := Facts(t.Context(), files{"prowjob.json": `{"spec": {"job": "pull-e2e", "hid`}.run())
	if err != nil || got.Job != "pull-e2e" || !got.Hidden {
		t.Errorf("Facts() = %+v, %v", got, err)
	}
}

func TestErrorsOfTheLastGreenRunAreNoCause(t *testing.T) {
	const usual = "tool: RequestLimitExceeded: Request limit exceeded. request id %d\n"
	green := diagnoseLog(t, fmt.Sprintf(usual, 1)+"+ EXIT_VALUE=0\n")
	failed := files{"build-log.txt": fmt.Sprintf(usual, 2) + "frobnicate: FATAL: shard 4 is corrupt\n+ EXIT_VALUE=1\n"}

	if d := diagnoseFiles(t, failed, Options{}); d.Category != diagnose.CloudCapacity {
		t.Fatalf("without history the category is %s", d.Category)
	}
	d := diagnoseFiles(t, failed, Options{HealthyErrors: func(context.Context, diagnose.Run) []string { return green.Errors }})
	if d.Category != diagnose.Unknown || !strings.Contains(d.Summary, "shard 4") || !strings.Contains(d.Explanation[1].Reason, "green run") {
		t.Errorf("with history: %s: %s\n%+v", d.Category, d.Summary, d.Explanation)
	}
}

func TestARepositorysSettings(t *testing.T) {
	own := []signature.Signature{
		{ID: "lab-down", Category: diagnose.PoolUnavailable, Match: []string{`lab (?P<lab>\w+) is closed`}, Summary: "Lab ${lab} is closed", Advice: "Ask in #${lab}."},
		{ID: "golden-stale", Category: diagnose.Build, Match: []string{`golden file differs`}, Summary: "A golden file is stale"},
	}
	for name, c := range map[string]struct {
		log           string
		opts          Options
		category      diagnose.Category
		summary, next string
	}{
		"a signature": {"lab north is closed\n", Options{Signatures: own}, diagnose.PoolUnavailable, "Lab north is closed.", "Ask in #north."},
		"a signature within a test": {
			"--- FAIL: TestView (0.00s)\n    view_test.go:9: golden file differs: got a, want b\n", Options{Signatures: own},
			diagnose.Build, "A golden file is stale.", "Fix the error",
		},
		"advice": {
			"Quota 'CPUS' exceeded.\n", Options{Advice: map[diagnose.Category]string{diagnose.CloudCapacity: "Tell the on-call."}},
			diagnose.CloudCapacity, "CPUS", "Tell the on-call.",
		},
		"an expected artifact": {
			"SUCCESS! -- 1 Passed | 0 Failed\n", Options{ExpectArtifacts: []string{"artifacts/**/junit*.xml"}},
			diagnose.ResultsMissing, "junit*.xml", "runner's own log",
		},
	} {
		d := diagnoseFiles(t, files{"build-log.txt": c.log}, c.opts)
		if d.Category != c.category || !strings.Contains(d.Summary, c.summary) || !strings.Contains(d.Advice, c.next) {
			t.Errorf("%s: got %s: %s %s", name, d.Category, d.Summary, d.Advice)
		}
	}
}

func TestASignatureCountsOnlyInItsPhases(t *testing.T) {
	const line = "lab north is closed"
	for name, c := range map[string]struct {
		run   files
		phase diagnose.Phase
	}{
		"a log": {files{"build-log.txt": "2026/01/05 10:00:10 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh\n" + line + "\n"}, diagnose.PhaseUp},
		"a step's error": {
			files{"artifacts/junit_runner.xml": `<testsuite name="kubetest"><testcase classname="e2e.go" name="Up"><failure>` + line + `</failure></testcase></testsuite>`},
			diagnose.PhaseUp,
		},
		"a test's message": {files{"build-log.txt": "--- FAIL: TestBoot (9.00s)\n    boot_test.go:9: " + line + "\n"}, diagnose.PhaseTest},
	} {
		for _, only := range []diagnose.Phase{diagnose.PhaseUp, diagnose.PhaseTest} {
			own := signature.Signature{ID: "lab-down", Category: diagnose.PoolUnavailable, Match: []string{line}, Phases: []diagnose.Phase{only}, Summary: "The lab is closed"}
			d := diagnoseFiles(t, c.run, Options{Signatures: []signature.Signature{own}})
			if counted := d.Category == own.Category; counted != (only == c.phase) {
				t.Errorf("%s in phase %s, with a signature for %s: got %s", name, c.phase, only, d.Category)
			}
		}
	}
}

func TestSecretsAreRedactedEverywhere(t *testing.T) {
	redactor, err := inert.NewRedactor(`lab-key-\w+`)
	if err != nil {
		t.Fatal(err)
	}
	const secrets = "https://ci:hunter2secret@example.com/repo lab-key-opensesame"
	for _, log := range []string{
		"fatal: unable to access " + secrets + "\n",
		"--- FAIL: TestClone/lab-key-opensesame (0.00s)\n    a_test.go:9: cannot clone " + secrets + "\n",
		"frobnicate: FATAL: " + secrets + "\n+ EXIT_VALUE=1\n",
	} {
		text, err := json.Marshal(diagnoseFiles(t, files{"build-log.txt": log}, Options{Redactor: redactor}))
		if err != nil {
			t.Fatal(err)
		}
		if regexp.MustCompile("hunter2|opensesame").Match(text) || !bytes.Contains(text, []byte(inert.Redacted)) {
			t.Errorf("a secret shows in %s", text)
		}
	}
}

func TestADamagedFileCostsOnlyItsRest(t *testing.T) {
	log := gzipped(t, "Quota 'CPUS' exceeded.\n+ EXIT_VALUE=1\n")
	for name, c := range map[string]struct {
		text     string
		category diagnose.Category
	}{
		"build-log.txt":       {log[:len(log)-4], diagnose.CloudCapacity},
		"artifacts/junit.xml": {`<testsuite><testcase name="TestA"><failure>boom</failure></testcase><testcase na`, diagnose.TestFailure},
		"finished.json":       {`{"timestamp": 17`, diagnose.Unknown},
	} {
		d := diagnoseFiles(t, files{name: c.text}, Options{})
		if d.Category != c.category || !d.Partial || len(d.Notes) != 1 || d.Notes[0].File != name || d.Confidence == diagnose.High {
			t.Errorf("%s: got %s with %s confidence and the notes %+v", name, d.Category, d.Confidence, d.Notes)
		}
	}
}

func TestALongLineIsCutAroundItsCause(t *testing.T) {
	padding := strings.Repeat("field=value ", 2000)
	d := diagnoseLog(t, padding+"Quota 'CPUS' exceeded. "+padding+"\n")
	checkWellFormed(t, d)
	if !strings.Contains(d.Summary, "CPUS") || !strings.Contains(d.Evidence[0].Text, "Quota 'CPUS' exceeded") {
		t.Errorf("got %s\n%s", d.Summary, d.Evidence[0].Text)
	}
}

func TestFailedTestsPastTheLimitAreCounted(t *testing.T) {
	var report strings.Builder
	for i := range MaxTests + 5 {
		fmt.Fprintf(&report, `<testcase name="Test%d"><failure>the shard is corrupt again</failure></testcase>`, i)
	}
	d := diagnoseFiles(t, files{"junit.xml": "<testsuite>" + report.String() + "</testsuite>"}, Options{})
	if len(d.FailedTests) != MaxTests || d.OmittedTests != 5 || d.Specific {
		t.Errorf("%d tests are listed and %d omitted; specific: %t", len(d.FailedTests), d.OmittedTests, d.Specific)
	}
}

func TestOneFileIsToldByItsContent(t *testing.T) {
	for name, text := range map[string]string{
		"a log":     "--- FAIL: TestA (0.00s)\n",
		"JUnit":     "\ufeff<?xml version=\"1.0\"?>\n<testsuite><testcase name=\"TestA\"><failure/></testcase></testsuite>",
		"a tarball": tarball(t, files{"plugins/e2e/results/global/junit_01.xml": `<testsuite><testcase name="TestA"><failure/></testcase></testsuite>`}),
	} {
		run, err := artifacts.New(artifacts.Options{Allow: artifacts.AllowEverything(), Stdin: strings.NewReader(text)}).Open(t.Context(), "-")
		if err != nil {
			t.Fatal(err)
		}
		d, err := Run(t.Context(), run, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]string{"TestA"}, namesOf(d.FailedTests, testName)); diff != "" || len(d.MissingArtifacts) > 0 {
			t.Errorf("%s: missing %v; failed tests (-want +got):\n%s", name, d.MissingArtifacts, diff)
		}
	}
}

func TestACancelledReadGivesNoDiagnosis(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if d, err := Run(ctx, files{"build-log.txt": "Quota 'CPUS' exceeded.\n"}.run(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("Run() = %v, %v", d, err)
	}
}

func FuzzRun(f *testing.F) {
	for i, c := range loadCases(f) {
		if i%5 == 0 {
			f.Add(c.Log, c.Files["artifacts/junit.xml"], c.Files["podinfo.json"])
		}
	}
	f.Fuzz(func(t *testing.T, log, report, pod string) {
		checkWellFormed(t, diagnoseFiles(t, files{"build-log.txt": log, "artifacts/junit.xml": report, "podinfo.json": pod}, Options{}))
	})
}

package index

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	diagnosecmd "github.com/scalewarden/scalewarden/internal/cli/diagnose"
	"github.com/scalewarden/scalewarden/test/fakebucket"
)

// run returns run n of a job. All are far older than the retention.
func run(n int) fakebucket.Run {
	return fakebucket.Run{Job: "pull-unit", Build: n, PR: n, Started: time.Date(2020, 3, 10, n, 0, 0, 0, time.UTC)}
}

// write stores a run under its number, and returns its folder.
func write(t *testing.T, parent string, r fakebucket.Run) string {
	t.Helper()
	dir := filepath.Join(parent, strconv.Itoa(r.Build))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range r.Stored() {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func execute(t *testing.T, cmd *cobra.Command, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	cmd.SetOut(&out)
	cmd.SetErr(&errOut)
	cmd.SetArgs(args)
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	err = cmd.ExecuteContext(t.Context())
	return out.String(), errOut.String(), err
}

func TestDiagnoseUsesWhatIndexRecorded(t *testing.T) {
	const stale = "the cache kept a stale entry"
	t.Chdir(t.TempDir())
	running := run(4)
	running.State = prowapi.PendingState
	for _, r := range []fakebucket.Run{run(1).Passing(), run(2).Passing(), run(3).Failing(stale), running} {
		write(t, "job", r)
	}
	own := write(t, "downloads", run(5).Failing(stale))

	stdout, stderr, err := execute(t, Command(), "--history", "runs.db", "--last", "3", "job", own)
	want := `passed            pull-unit 2
test-failure      pull-unit 3
in progress       pull-unit 4
test-failure      pull-unit 5
4 recorded, 0 known already, 4 in runs.db
`
	if diff := cmp.Diff(want, stdout); err != nil || diff != "" {
		t.Fatalf("index: %v %s (-want +got):\n%s", err, stderr, diff)
	}
	// A second command applies the retention.
	if stdout, _, err := execute(t, Command(), "--history", "runs.db", own); err != nil || !strings.Contains(stdout, "4 in runs.db") {
		t.Fatalf("index again: %v\n%s", err, stdout)
	}

	stdout, _, err = execute(t, diagnosecmd.Command(), "--history", "runs.db", "--output", "json", own)
	type related struct{ Job, BuildID, Relation string }
	var got struct {
		Verdict     string
		RelatedRuns []related
	}
	if err != nil || json.Unmarshal([]byte(stdout), &got) != nil {
		t.Fatalf("diagnose: %v\n%s", err, stdout)
	}
	if got.Verdict != "known-failure" || !cmp.Equal(got.RelatedRuns, []related{{"pull-unit", "3", "same-failure"}}) {
		t.Errorf("diagnose gave %+v", got)
	}
}

func TestABadTargetCostsOnlyItself(t *testing.T) {
	t.Chdir(t.TempDir())
	good := write(t, ".", run(1).Passing())
	stdout, stderr, err := execute(t, Command(), "--history", "runs.db", "absent", filepath.Join(good, "build-log.txt"), good)
	if err == nil || !strings.Contains(stdout, "1 recorded") {
		t.Errorf("index = %v\n%s", err, stdout)
	}
	for _, want := range []string{"absent: ", "build-log.txt: nothing names its job"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("the errors lack %q:\n%s", want, stderr)
		}
	}
}

func TestADamagedFileIsSetAsideWithAWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("runs.db", bytes.Repeat([]byte("no database "), 50), 0o600); err != nil {
		t.Fatal(err)
	}
	stdout, stderr, err := execute(t, Command(), "--history", "runs.db", write(t, ".", run(1).Passing()))
	if err != nil || !strings.Contains(stdout, "1 in runs.db") || !strings.Contains(stderr, "runs.db.corrupt") {
		t.Errorf("index = %v\n%s%s", err, stdout, stderr)
	}
}

func TestWrongFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	for args, want := range map[string]string{
		"run":                                    "--history is required",
		"--history runs.db":                      "at least one TARGET",
		"--history runs.db --last -1 run":        "cannot be negative",
		"--history runs.db --retention soon run": "--retention",
		"--history absent/runs.db run":           "absent/runs.db",
	} {
		if _, _, err := execute(t, Command(), strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("index %s = %v, want an error with %q", args, err, want)
		}
	}
}

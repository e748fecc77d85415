package diagnose_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scalewarden/scalewarden/internal/artifacts/storetest"
	"github.com/scalewarden/scalewarden/internal/cli/diagnose"
)

const failingLog = `=== RUN   TestWidget
    widget_test.go:12: got 3 widgets, want 4
--- FAIL: TestWidget (0.00s)
FAIL
FAIL	example.com/widget	0.01s
`

const frobnicator = `
- id: frobnicator-jammed
  category: cluster-setup
  summary: The frobnicator jammed.
  match: ['frobnicator is jammed']
  examples:
    match: [%q]
    noMatch: ['frobnicator is fine']
`

// inWorkspace moves the test into a folder with some runs and signatures.
func inWorkspace(t *testing.T) {
	t.Chdir(t.TempDir())
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"failed/build-log.txt": failingLog,
		"failed/finished.json": `{"passed": false, "result": "FAILURE"}`,
		"green/build-log.txt":  "ok  \texample.com/widget\t0.01s\n",
		"green/finished.json":  `{"passed": true, "result": "SUCCESS"}`,
		"junit.xml":            `<testsuite><testcase name="TestWidget"><failure>got 3 widgets</failure></testcase></testsuite>`,
		"jammed.log":           "starting\nfrobnicator is jammed\n",
		"mine.yaml":            fmt.Sprintf(frobnicator, "frobnicator is jammed"),
		"untrue.yaml":          fmt.Sprintf(frobnicator, "something else"),
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	files["empty"] = &fstest.MapFile{Mode: os.ModeDir}
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
}

func execute(t *testing.T, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := diagnose.Command()
	cmd.SetArgs(append([]string{}, args...))
	cmd.SetIn(strings.NewReader(string(storetest.Gzip([]byte(failingLog)))))
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	err := cmd.ExecuteContext(t.Context())
	return stdout.String(), err
}

func TestOutput(t *testing.T) {
	inWorkspace(t)
	server := httptest.NewServer(http.FileServer(http.Dir(".")))
	defer server.Close()
	tests := map[string]struct {
		args []string
		want string
	}{
		"a folder":       {[]string{"failed"}, "│ widget_test.go:12: got 3 widgets"},
		"a green run":    {[]string{"green"}, "passed: "},
		"one log":        {[]string{"failed/build-log.txt"}, "test-failure: "},
		"one JUnit file": {[]string{"junit.xml"}, "✗ TestWidget"},
		"gzip in a pipe": {[]string{"-"}, "stdin:"},
		"a link":         {[]string{"-o", "markdown", server.URL + "/failed"}, "[`build-log.txt`](" + server.URL + "/failed/build-log.txt)"},
		"signatures":     {[]string{"--signatures", "mine.yaml", "jammed.log"}, "cluster-setup: The frobnicator jammed."},
		"explain":        {[]string{"--explain", "--signatures", "mine.yaml", "jammed.log"}, "won  frobnicator-jammed"},
		"a new history":  {[]string{"--history", "runs.db", "-o", "json", "failed"}, `"verdict": "undecided"`},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got, err := execute(t, tt.args...); err != nil || !strings.Contains(got, tt.want) || strings.Contains(got, "\x1b") {
				t.Errorf("got the error %v and:\n%s\nwant %q and no color", err, got, tt.want)
			}
		})
	}
}

func TestJSONHasThePromisedKeys(t *testing.T) {
	inWorkspace(t)
	out, err := execute(t, "--output", "json", "failed")
	var got map[string]json.RawMessage
	if err != nil || json.Unmarshal([]byte(out), &got) != nil {
		t.Fatalf("got the error %v and:\n%s", err, out)
	}
	for _, key := range []string{"category", "summary", "fingerprint", "evidence", "failedTests", "missingArtifacts"} {
		if value := string(got[key]); value == "" || value == "null" || value == `""` {
			t.Errorf("%s is %q", key, value)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	inWorkspace(t)
	bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "private") {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, "{}")
	}))
	defer bucket.Close()
	t.Setenv("STORAGE_EMULATOR_HOST", bucket.URL)
	tests := map[string]struct {
		args []string
		want string
	}{
		"no target":               {nil, "one TARGET"},
		"a missing file":          {[]string{"absent.log"}, `"absent.log": no such file`},
		"an empty folder":         {[]string{"empty"}, "no files in empty"},
		"a link with no scheme":   {[]string{"prow.example.com/view/gs/b/logs/job/1"}, "start it with https://"},
		"another scheme":          {[]string{"ftp://example.com/log"}, "starts with https://, gs:// or s3://"},
		"a missing run":           {[]string{"gs://public/logs/job/1"}, "Check the link"},
		"a private bucket":        {[]string{"gs://private/logs/job/1"}, "--gcs-credentials-file"},
		"a mistyped output":       {[]string{"-o", "jsn", "failed"}, "json"},
		"missing signatures":      {[]string{"--signatures", "absent.yaml", "failed"}, "absent.yaml"},
		"an example that is none": {[]string{"--signatures", "untrue.yaml", "failed"}, "untrue.yaml"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if _, err := execute(t, tt.args...); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %v, want an error with %q", err, tt.want)
			}
		})
	}
}

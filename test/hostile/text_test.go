package hostile

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"html"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/report"
)

// prowCommands returns the patterns by which Prow's plugins find commands in a
// comment. Most are unexported, so they are read from the source of the Prow
// that go.mod names, and a new plugin is covered when Prow is upgraded.
func prowCommands(t *testing.T) []*regexp.Regexp {
	t.Helper()
	dir, err := exec.Command("go", "list", "-find", "-f", "{{.Module.Dir}}", "sigs.k8s.io/prow/pkg/plugins").Output()
	if err != nil {
		t.Fatalf("finding Prow's source: %v", err)
	}
	isCommand := regexp.MustCompile(`^\(\?[a-z]*m[a-z]*\)(?:\^|@)`)
	var patterns []*regexp.Regexp
	collect := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok {
				source, _ := strconv.Unquote(literal.Value)
				if pattern, err := regexp.Compile(source); err == nil && isCommand.MatchString(source) && !pattern.MatchString("```\n") {
					patterns = append(patterns, pattern)
				}
			}
		}
		return nil
	}
	for _, folder := range []string{"pkg/plugins", "pkg/pjutil", "cmd/external-plugins"} {
		if err := filepath.WalkDir(filepath.Join(strings.TrimSpace(string(dir)), folder), collect); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range []string{"/hold", "/lgtm", "/approve", "/close", "/retest", "/test all", "no", "@kubernetes/sig-node-bugs"} {
		if !slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(command) }) {
			t.Fatalf("none of the %d patterns found in Prow matches %q", len(patterns), command)
		}
	}
	return patterns
}

const failedRecord = `{"timestamp": 1700000000, "passed": false, "result": "FAILURE"}`

func files(contents map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{"finished.json": {Data: []byte(failedRecord)}}
	for name, content := range contents {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func quoted(s string) []byte {
	// Encoding a string cannot fail.
	data, _ := json.Marshal(s)
	return data
}

// carriers put a text, after the word "marker", wherever a pull request can.
var carriers = map[string]func(text string) map[string]string{
	"a log with no known cause": func(text string) map[string]string {
		return map[string]string{"build-log.txt": "starting\nfatal error in marker " + text + "\n" + text + "\n"}
	},
	"a Go test": func(text string) map[string]string {
		return map[string]string{"build-log.txt": fmt.Sprintf("--- FAIL: TestMarker/%s (0.00s)\n    a_test.go:1: marker %[1]s\nFAIL\n", text)}
	},
	"a compile error": func(text string) map[string]string {
		return map[string]string{"build-log.txt": "# example.com/a\n./a.go:1:2: undefined: marker " + text + "\n"}
	},
	"a JUnit file and its name": func(text string) map[string]string {
		name := strings.NewReplacer("/", "", `\`, "").Replace(strings.ToValidUTF8(strings.ReplaceAll(text, "user:"+inerttest.Secret, ""), ""))
		const report = `<testsuite><testcase name="marker %s" classname="%[1]s"><failure message="%[1]s">%[1]s</failure></testcase></testsuite>`
		return map[string]string{"artifacts/junit_" + name + ".xml": fmt.Sprintf(report, html.EscapeString(text))}
	},
	"a job's name": func(text string) map[string]string {
		const job = `{"metadata": {"annotations": {"testgrid-dashboards": %s, "testgrid-tab-name": %[1]s}},
			"spec": {"type": "presubmit", "job": %[1]s, "rerun_command": %[1]s, "refs": {"org": "a", "repo": "b", "pulls": [{"number": 1, "title": %[1]s}]}},
			"status": {"state": "error", "description": %[1]s, "build_id": "1", "url": "https://evil.example/view/gs/a/logs/b/1"}}`
		return map[string]string{"prowjob.json": fmt.Sprintf(job, quoted("marker "+text))}
	},
	"a clone record": func(text string) map[string]string {
		const records = `[{"refs": {"org": "a", "repo": "b"}, "failed": true, "commands": [{"command": "git merge", "output": %s, "error": "exit status 1"}]}]`
		return map[string]string{"clone-records.json": fmt.Sprintf(records, quoted("CONFLICT (content): Merge conflict in marker "+text))}
	},
}

func inspectFS(t testing.TB, fsys fs.FS, opts inspect.Options) *diagnose.Diagnosis {
	t.Helper()
	d, err := inspect.Run(t.Context(), artifacts.FromFS(fsys), opts)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// render returns the comment, and what the command line prints in its other formats.
func render(t testing.TB, d *diagnose.Diagnosis, redactor *inert.Redactor) (comment, plain string) {
	t.Helper()
	opts := report.Options{Links: artifacts.LinksTo("https://prow.example.com/view/gs/ci-logs/logs/job/1"), Explain: true, Redactor: redactor}
	var out strings.Builder
	if err := report.JSON(&out, d, opts); err != nil {
		t.Fatal(err)
	}
	return report.Markdown(d, opts), out.String() + report.Text(d, opts)
}

func TestTextStaysText(t *testing.T) {
	commands := prowCommands(t)
	for name, carrier := range carriers {
		t.Run(name, func(t *testing.T) {
			for _, attack := range inerttest.Attacks() {
				comment, plain := render(t, inspectFS(t, files(carrier(attack)), inspect.Options{}), nil)
				// In a log, a carriage return erases what stands before it.
				if !strings.Contains(comment, "marker") && !strings.Contains(attack, "\r") {
					t.Errorf("%q did not reach the comment, which proves nothing:\n%s", attack, comment)
				}
				inerttest.Check(t, comment)
				inerttest.CheckPlain(t, plain)
				for _, command := range commands {
					if command.MatchString(comment) {
						t.Errorf("Prow's %s matches:\n%s", command, comment)
					}
				}
			}
		})
	}
}

// A diagnosis cuts long lines at several lengths, and a secret may lie across any of them.
func TestNoCutExposesASecret(t *testing.T) {
	redactor, err := inert.NewRedactor(`<<\w+>>`)
	if err != nil {
		t.Fatal(err)
	}
	for name, carrier := range carriers {
		t.Run(name, func(t *testing.T) {
			for shift := 0; shift < 60; shift += 7 {
				text := strings.Repeat("-", shift) + strings.Repeat(" https://qqqq:qqqqqqqqqqqqqq@example.com <<qqqqqqqqqqqqqqq>>", 150)
				run := carrier(text)
				for file, content := range run {
					if strings.Contains(file, "qqqq") {
						delete(run, file)
						run["artifacts/junit.xml"] = content
					}
				}
				comment, plain := render(t, inspectFS(t, files(run), inspect.Options{Redactor: redactor}), redactor)
				if leak := regexp.MustCompile(`.{0,60}qq.{0,20}`).FindString(comment + plain); leak != "" {
					t.Fatalf("part of a secret shows: %s", leak)
				}
			}
		})
	}
}

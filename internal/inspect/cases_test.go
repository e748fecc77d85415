package inspect

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// A runCase is one small run in testdata, with what its diagnosis must say. A
// field that is left out is not checked, except for the category.
type runCase struct {
	Name string `yaml:"name"`
	// Log is build-log.txt. A line that begins with <N> stands for N such lines.
	Log   string            `yaml:"log"`
	Files map[string]string `yaml:"files"`

	Category   diagnose.Category       `yaml:"category"`
	Confidence diagnose.Confidence     `yaml:"confidence"`
	Retest     *bool                   `yaml:"retest"`
	Teardown   diagnose.TeardownResult `yaml:"teardown"`
	// Summary is a part of the summary, and Evidence a part of one of the first two excerpts.
	Summary  string   `yaml:"summary"`
	Evidence string   `yaml:"evidence"`
	Tests    []string `yaml:"tests"`
	Flaky    []string `yaml:"flaky"`
	Missing  []string `yaml:"missing"`
	Related  []string `yaml:"related"`
}

var repetition = regexp.MustCompile(`(?m)^<(\d+)>(.*\n)`)

func expand(log string) string {
	return repetition.ReplaceAllStringFunc(log, func(line string) string {
		m := repetition.FindStringSubmatch(line)
		n, _ := strconv.Atoi(m[1])
		return strings.Repeat(m[2], n)
	})
}

type files map[string]string

func (f files) run() *artifacts.Run {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return artifacts.FromFS(fsys)
}

func diagnoseFiles(t *testing.T, f files, opts Options) *diagnose.Diagnosis {
	t.Helper()
	d, err := Run(t.Context(), f.run(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func diagnoseLog(t *testing.T, log string) *diagnose.Diagnosis {
	t.Helper()
	return diagnoseFiles(t, files{"build-log.txt": expand(log)}, Options{})
}

func loadCases(t testing.TB) []runCase {
	t.Helper()
	names, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases in testdata: %v", err)
	}
	var all []runCase
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var cases []runCase
		doc, err := strictyaml.Decode(name, data, &cases)
		if err == nil {
			err = doc.Err()
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, cases...)
	}
	return all
}

func (c runCase) files() files {
	f := files{}
	for name, text := range c.Files {
		f[name] = text
	}
	if c.Log != "" {
		f["build-log.txt"] = expand(c.Log)
	}
	return f
}

func namesOf[T any](items []T, name func(T) string) []string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}

func testName(t diagnose.Test) string { return t.Name }

func TestRuns(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			d := diagnoseFiles(t, c.files(), Options{})
			if d.Category != c.Category || !strings.Contains(d.Summary, c.Summary) {
				t.Errorf("got %s: %s\nwant %s, with %q\nbecause %+v", d.Category, d.Summary, c.Category, c.Summary, d.Explanation)
			}
			excerpts := namesOf(d.Evidence[:min(2, len(d.Evidence))], func(e diagnose.Evidence) string { return e.Text })
			if shown := strings.Join(excerpts, "\n"); !strings.Contains(shown, c.Evidence) {
				t.Errorf("the evidence lacks %q:\n%s", c.Evidence, shown)
			}
			if c.Confidence != "" && d.Confidence != c.Confidence {
				t.Errorf("confidence is %s, want %s", d.Confidence, c.Confidence)
			}
			if c.Retest != nil && d.RetestCanHelp != *c.Retest {
				t.Errorf("RetestCanHelp is %t", d.RetestCanHelp)
			}
			if c.Teardown != "" && d.Teardown.Result != c.Teardown {
				t.Errorf("the teardown is %q, want %q", d.Teardown.Result, c.Teardown)
			}
			for what, lists := range map[string][2][]string{
				"failed tests":      {c.Tests, namesOf(d.FailedTests, testName)},
				"flaky tests":       {c.Flaky, namesOf(d.FlakyTests, testName)},
				"missing artifacts": {c.Missing, namesOf(d.MissingArtifacts, func(a diagnose.MissingArtifact) string { return a.Name })},
				"related files":     {c.Related, namesOf(d.RelatedFiles, func(f diagnose.RelatedFile) string { return f.File })},
			} {
				if diff := cmp.Diff(lists[0], lists[1]); lists[0] != nil && diff != "" {
					t.Errorf("%s (-want +got):\n%s", what, diff)
				}
			}
			checkWellFormed(t, d)
		})
	}
}

// checkWellFormed checks what holds for every diagnosis, whatever the run.
func checkWellFormed(t *testing.T, d *diagnose.Diagnosis) {
	t.Helper()
	if !d.Category.Valid() || d.Summary == "" || strings.Contains(d.Summary, "\n") {
		t.Errorf("category %q with the summary %q", d.Category, d.Summary)
	}
	if d.Failed() && (d.Fingerprint == "" || d.Advice == "") {
		t.Errorf("a failure with the fingerprint %q and the advice %q", d.Fingerprint, d.Advice)
	}
	if len(d.Explanation) == 0 || !d.Explanation[0].Winner {
		t.Errorf("the explanation does not begin with the winner: %+v", d.Explanation)
	}
	for _, e := range d.Evidence {
		if e.File == "" || strings.Count(e.Text, "\n") >= maxExcerptLines || len(e.Text) > 1000 {
			t.Errorf("an excerpt of %q has %d bytes:\n%s", e.File, len(e.Text), e.Text)
		}
	}
}

func TestAPassageDoesNotRepeatTheCausesLines(t *testing.T) {
	d := diagnoseLog(t, "fetching the tools\ncurl: (35) Recv failure: Connection reset by peer\nthe mirror is mirror.example.com\n"+
		"\nERROR: no tools to build with\nmake: *** [tools] Error 2\n")
	var lines []string
	for _, e := range d.Evidence {
		for _, line := range strings.Split(e.Text, "\n") {
			if line != "" && slices.Contains(lines, line) {
				t.Errorf("%q is quoted twice in %+v", line, d.Evidence)
			}
			lines = append(lines, line)
		}
	}
	if last := d.Evidence[len(d.Evidence)-1]; last.Line != 5 || !strings.HasPrefix(last.Text, "ERROR: no tools") {
		t.Errorf("the last excerpt is %+v, want it to begin on line 5", last)
	}
}

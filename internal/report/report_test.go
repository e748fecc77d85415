package report_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/internal/report"
	"github.com/scalewarden/scalewarden/test/golden"
)

func load(t *testing.T, name string) *diagnose.Diagnosis {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var d diagnose.Diagnosis
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&d); err != nil {
		t.Fatal(err)
	}
	return &d
}

func asJSON(t *testing.T, d *diagnose.Diagnosis, opts report.Options) string {
	t.Helper()
	var out strings.Builder
	if err := report.JSON(&out, d, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var examples = map[string]report.Options{
	"collision":    {Remark: "The pool is free now."},
	"test-failure": {},
	"slo":          {},
	"leak":         {},
	"green-leaky":  {},
	"bare-log":     {Explain: true},
}

func TestGolden(t *testing.T) {
	for name, opts := range examples {
		t.Run(name, func(t *testing.T) {
			d := load(t, name)
			comment := report.Markdown(d, opts)
			golden.Check(t, filepath.Join("testdata", name+".md"), comment+"\n")
			golden.Check(t, filepath.Join("testdata", name+".txt"), report.Text(d, opts))
			inerttest.Check(t, comment)

			firstScreen, _, _ := strings.Cut(comment, "\n\n<details>")
			if lines := strings.Count(firstScreen, "\n") + 1 - strings.Count(firstScreen, "```"); lines > 12 {
				t.Errorf("the first screen has %d lines", lines)
			}
		})
	}
}

func TestJSONLosesNothing(t *testing.T) {
	for name := range examples {
		want := load(t, name)
		var got diagnose.Diagnosis
		if err := json.Unmarshal([]byte(asJSON(t, want, report.Options{Explain: true})), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, &got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestJSONAlwaysHasItsLists(t *testing.T) {
	d := &diagnose.Diagnosis{Category: diagnose.Passed, Explanation: []diagnose.Candidate{{Source: "shown only with Explain"}}}
	golden.Check(t, "testdata/empty.golden.json", asJSON(t, d, report.Options{}))
}

func TestColorChangesNothingElse(t *testing.T) {
	d := load(t, "test-failure")
	plain, colored := report.Text(d, report.Options{}), report.Text(d, report.Options{Color: true})
	if plain == colored || inert.Terminal(colored) != plain {
		t.Errorf("with color:\n%q\nwithout:\n%q", colored, plain)
	}
}

// fill sets every string in v to text and gives every list two items, so that
// a field that is added later is tested too.
func fill(v reflect.Value, text string) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		v.Set(reflect.ValueOf(time.Unix(1e9, 0)))
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Int, reflect.Int64:
		v.SetInt(7)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), text)
		fill(v.Index(1), text+" again")
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field, text)
			}
		}
	}
}

func filled(text string) *diagnose.Diagnosis {
	var d diagnose.Diagnosis
	fill(reflect.ValueOf(&d).Elem(), text)
	d.Run.URL = "https://prow.k8s.io/view/gs/ci-logs/logs/job/1"
	d.FailedTests[0].Message = "unlike the evidence: " + text
	return &d
}

func TestEveryFieldStaysText(t *testing.T) {
	for _, attack := range inerttest.Attacks() {
		// An address in a field that the bot itself fills would rightly be linked.
		attack = strings.Replace(attack, "https://evil.example/a ", "see https://evil.example/a ", 1)
		d, opts := filled(attack), report.Options{Explain: true, Remark: attack}
		inerttest.Check(t, report.Markdown(d, opts))
		inerttest.CheckPlain(t, report.Text(d, opts))
		inerttest.CheckPlain(t, asJSON(t, d, opts))
	}
}

func TestEveryFieldIsRedactedByTheOperatorsPatterns(t *testing.T) {
	redactor, err := inert.NewRedactor(`corp secret \d+`)
	if err != nil {
		t.Fatal(err)
	}
	d, opts := filled("the corp secret 31337"), report.Options{Explain: true, Redactor: redactor}
	for _, output := range []string{report.Markdown(d, opts), report.Text(d, opts), asJSON(t, d, opts)} {
		if strings.Contains(output, "31337") {
			t.Errorf("the secret shows in:\n%s", output)
		}
	}
}

func TestOnlyTheRunsOwnSitesAreLinked(t *testing.T) {
	d := load(t, "collision")
	d.RelatedFiles = []diagnose.RelatedFile{{Title: "ours", URL: "https://storage.googleapis.com/dumps/1"}, {Title: "theirs", URL: "https://evil.example/1"}}
	comment := report.Markdown(d, report.Options{})
	inerttest.Check(t, comment)
	if !strings.Contains(comment, "(https://storage.googleapis.com/dumps/1)") || !strings.Contains(comment, "`https://evil.example/1`") {
		t.Errorf("want the first linked and the second only named, in:\n%s", comment)
	}
}

func TestTheLeastImportantIsCutFirst(t *testing.T) {
	d := load(t, "test-failure")
	for i := range 2000 {
		d.FailedTests = append(d.FailedTests, diagnose.Test{Name: fmt.Sprint("TestExtra", i), Message: strings.Repeat(fmt.Sprint("extra ", i), 1000)})
	}
	// Each of these has to outlast the ones after it.
	byImportance := []string{"A liveness", "**Next:**", "missing probe handler", "TestExtra1", "extra 0", "extra 5"}
	shownBefore := len(byImportance)
	for limit := report.DefaultMaxBytes; limit > 0; limit = limit * 4 / 5 {
		comment := report.Markdown(d, report.Options{MaxBytes: limit})
		inerttest.Check(t, comment)
		shown := 0
		for i, part := range byImportance {
			if strings.Contains(comment, part) {
				if shown++; shown != i+1 {
					t.Errorf("in %d bytes, %q outlasts %q", limit, part, byImportance[i-1])
				}
			}
		}
		if len(comment) > limit || shown > shownBefore || (limit == report.DefaultMaxBytes && shown < shownBefore) {
			t.Errorf("the limit %d gives %d bytes with %d of the parts", limit, len(comment), shown)
		}
		shownBefore = shown
	}
}

func TestHugeFieldsStillFit(t *testing.T) {
	comment := report.Markdown(filled(strings.Repeat("*@a|`", 200)), report.Options{Explain: true, MaxBytes: 20_000})
	inerttest.Check(t, comment)
	if len(comment) > 20_000 || !strings.Contains(comment, "**Next:**") {
		t.Errorf("got %d bytes:\n%s", len(comment), comment)
	}
}

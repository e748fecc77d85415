package gotest

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// The files in testdata are what Go 1.27 printed for one small module.
func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(text string) []Failure {
	var g Log
	logline.Split(text, 1).Feed(&g)
	return g.Failures()
}

// describe gives each failure with the first line of its message.
func describe(failures []Failure) []string {
	var got []string
	for _, f := range failures {
		first, _, _ := strings.Cut(f.Message.String(), "\n")
		first = strings.TrimSuffix(strings.TrimPrefix(first, f.Location+": "), " [recovered, repanicked]")
		got = append(got, fmt.Sprintf("%s|%s|%s|%s|%s", path.Base(f.Package), f.Name, f.Kind, path.Base(f.Location), first))
	}
	return got
}

func TestRealOutput(t *testing.T) {
	want := []string{
		"broken||build failed|broken_test.go:5|broken/broken_test.go:5:30: undefined: rate",
		"calc|TestSum/large|failed|calc_test.go:10|Sum() = 3, want 4",
		"calc|TestRound|failed|calc_test.go:17|1.5 became 1",
		"crash|TestCart/empty|panicked|crash_test.go:8|panic: assignment to entry in nil map",
		"slow|TestShip|timed out|slow_test.go:8|panic: test timed out after 1s",
	}
	for _, file := range []string{"plain.txt", "verbose.txt", "json.txt"} {
		for _, prefix := range []string{"", "2025-03-05T23:43:12.011Z "} {
			t.Run(file+" "+prefix, func(t *testing.T) {
				got := read(prefix + strings.ReplaceAll(fixture(t, file), "\n", "\n"+prefix))
				if diff := cmp.Diff(want, describe(got)); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

const testify = `=== RUN   TestA
    log.go:9: 2025-01-01T00:00:00Z	ERROR	server closed
    a_test.go:5: 
        	Error Trace:	/src/a_test.go:5
        	Error:      	Not equal: 
        	            	expected: 1
    a_test.go:8: failed to stop the server
`

func TestFailures(t *testing.T) {
	const (
		failA = "--- FAIL: TestA (0.00s)\n    a_test.go:5: no pen\nFAIL\tshop/a\t0.1s\n"
		wantA = "a|TestA|failed|a_test.go:5|no pen"
		race  = "==================\nWARNING: DATA RACE\nWrite at 0x00c by goroutine 8:\n  shop.add()\n      /src/shop/a.go:3 +0x1\n==================\n"
	)
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"the package passes on retry": {failA + "ok  \tshop/a\t0.1s\n", nil},
		"it fails again":              {failA + failA, []string{wantA}},
		"another package passes":      {failA + "--- PASS: TestA (0.00s)\nok  \tshop/b\t0.1s\n", []string{wantA}},
		"one of several runs fails":   {"--- FAIL: TestA (0.00s)\n    a_test.go:5: no pen\n--- PASS: TestA (0.00s)\nFAIL\tshop/a\t0.1s\n", []string{wantA}},
		"TestMain fails after PASS":   {"PASS\nfound a leak\nFAIL\tshop/a\t0.1s\n", []string{"a||failed|.|"}},
		"testify":                     {testify + "--- FAIL: TestA (0.00s)\n", []string{".|TestA|failed|a_test.go:5|Error:      \tNot equal:"}},
		"race":                        {race + "--- FAIL: TestA (0.00s)\n    testing.go:1: race detected during execution of test\n", []string{".|TestA|raced|a.go:3|WARNING: DATA RACE"}},
		"an error leads to a panic":   {"--- FAIL: TestA (0.00s)\n    a_test.go:5: cannot open\npanic: nil\n", []string{".|TestA|panicked|.|a_test.go:5: cannot open"}},
		"a goroutine panics":          {"=== RUN   TestA\npanic: boom\n\ngoroutine 9 [running]:\nshop.add()\n\t/src/shop/a.go:3 +0x1\nFAIL\tshop/a\t0.1s\n", []string{"a|TestA|panicked|a.go:3|panic: boom"}},
		"a Ginkgo suite":              {"=== RUN   TestA\npanic: in a pod's log\nFAIL! -- 1 Failed\n--- FAIL: TestA (9.00s)\n", []string{".|TestA|failed|.|"}},
		"Gomega":                      {"--- FAIL: TestA (0.00s)\n    a_test.go:4: failed to get a pen\n    a_test.go:5: \n        Timed out after 1s.\n", []string{".|TestA|failed|a_test.go:5|Timed out after 1s."}},
		"another program panics":      {"panic: boom\n\ngoroutine 1 [running]:\n", nil},
		"gotestsum repeats it":        {failA + "=== Failed\n=== FAIL: a TestA (0.00s)\n    a_test.go:5: no pen\n", []string{wantA}},
		"gotestsum alone":             {"=== FAIL: a TestA (0.00s)\n    a_test.go:5: no pen\n\n=== FAIL: b TestA (0.00s)\n    b_test.go:6: no ink\n", []string{wantA, "b|TestA|failed|b_test.go:6|no ink"}},
		"gotestsum's timeout":         {"=== FAIL: a  (0.00s)\npanic: test timed out after 1s\n\trunning tests:\n\t\tTestA (1s)\n", []string{"a|TestA|timed out|.|panic: test timed out after 1s"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, describe(read(tc.text))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParseOutput(t *testing.T) {
	got, ok := ParseOutput(logline.Split(testify, 10))
	want := Failure{Kind: Failed, Location: "a_test.go:5", Message: logline.Lines{{Number: 14, Text: "Error:      \tNot equal:"}, {Number: 15, Text: "            \texpected: 1"}}}
	if diff := cmp.Diff(want, got); diff != "" || !ok {
		t.Error(diff, ok)
	}
	if _, ok := ParseOutput(logline.Split("AssertionError: no pen", 1)); ok {
		t.Error("took another tool's output for go test's")
	}
}

func TestKeepsTheFirstFailures(t *testing.T) {
	var text strings.Builder
	for i := range MaxFailures + 10 {
		fmt.Fprintf(&text, "--- FAIL: Test%d (0.00s)\n    a_test.go:5: no pen\n", i)
	}
	if got := read(text.String()); len(got) != MaxFailures || len(got[0].Message) != 1 {
		t.Errorf("got %d failures", len(got))
	}
}

func FuzzLog(f *testing.F) {
	f.Add(fixture(f, "plain.txt"))
	f.Add(fixture(f, "verbose.txt"))
	f.Add(testify + "=== FAIL: a TestA (0.00s)\nWARNING: DATA RACE\n" + `{"Time":"","Output":"--- FAIL: TestB (0.00s)\n"}`)
	f.Fuzz(func(t *testing.T, text string) {
		ParseOutput(logline.Split(text, 1))
		for _, failure := range read(text) {
			if failure.Kind == "" || failure.Heading.Number == 0 {
				t.Errorf("incomplete failure %+v", failure)
			}
		}
	})
}

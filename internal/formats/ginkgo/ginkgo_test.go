package ginkgo

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// The files in testdata are what Ginkgo 1.11 and 2.32 printed for one small suite.
func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(text string) *Log {
	var g Log
	logline.Split(text, 1).Feed(&g)
	return &g
}

func describe(failures []Failure) []string {
	var got []string
	for _, f := range failures {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s|%s", f.Name, f.Node, f.State, path.Base(f.Location), strings.Join(strings.Fields(f.Message.String()), " ")))
	}
	return got
}

func TestRealOutput(t *testing.T) {
	v1 := []string{
		"Cart adds prices|It|failed|shop_test.go:18|the sum is 2 and not 3",
		"Cart when lost is found|BeforeEach|panicked|shop_test.go:26|Test Panicked assignment to entry in nil map",
		"Cart ships|It|timed out|shop_test.go:29|Timed out",
		"[AfterSuite]|AfterSuite|failed|shop_test.go:32|the shop stayed open",
	}
	v2 := []string{
		`Cart adds prices [money]|It|failed|shop_test.go:20|[FAILED] Expected <map[string]int | len:2>: {"ink": 5, "pen": 2} to equal <map[string]int | len:2>: {"ink": 5, "pen": 3}`,
		"Cart when lost is found|BeforeEach|panicked|shop_test.go:24|[PANICKED] Test Panicked assignment to entry in nil map",
		"Cart ships|It|timed out|shop_test.go:27|[TIMEDOUT] A spec timeout occurred",
		"[AfterSuite]|AfterSuite|failed|shop_test.go:30|[FAILED] the shop stayed open",
	}
	for file, want := range map[string][]string{
		"v1.txt": v1, "v1-succinct.txt": v1,
		"v2.txt": v2, "v2-verbose.txt": v2, "v2-very-verbose.txt": v2, "v2-github.txt": v2,
	} {
		for _, prefix := range []string{"", "I0305 23:43:12.011] "} {
			t.Run(file+" "+prefix, func(t *testing.T) {
				text := prefix + strings.ReplaceAll(fixture(t, file), "\n", "\n"+prefix)
				if diff := cmp.Diff(want, describe(read(text).Failures())); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestUnknownPrefix(t *testing.T) {
	for _, file := range []string{"v1.txt", "v2.txt"} {
		text := fixture(t, file)
		got := read("e2e-1 | " + strings.ReplaceAll(text, "\n", "\ne2e-1 | ")).Failures()
		if diff := cmp.Diff(describe(read(text).Failures()), describe(got)); diff != "" {
			t.Error(file, diff)
		}
	}
}

func TestLinesAndTally(t *testing.T) {
	text := fixture(t, "v2.txt")
	lines := logline.Split(text, 1)
	suite := read(text).Suites()[0]
	f := suite.Failures[0]
	for _, l := range append(f.Message, f.Step, f.Heading, suite.Result) {
		if !strings.Contains(lines[l.Number-1].Text, l.Text) {
			t.Errorf("line %d does not hold %q", l.Number, l.Text)
		}
	}
	if !strings.HasPrefix(f.Step.Text, "STEP: adding a pen") || f.From > f.Heading.Number || f.To >= suite.Failures[1].From {
		t.Errorf("got step %q and lines %d to %d", f.Step.Text, f.From, f.To)
	}
	if got, want := fmt.Sprint(suite.Planned, suite.Ran, suite.Passed, suite.Failed, suite.Flaked, suite.Succeeded), "5 5 2 3 1 false"; got != want {
		t.Errorf("got tally %s, want %s", got, want)
	}
}

func TestVersion1Flake(t *testing.T) {
	got := describe(read(fixture(t, "v1.txt")).Suites()[0].Flakes)
	if diff := cmp.Diff([]string{"Cart recovers|It|failed|shop_test.go:22|not yet"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFailures(t *testing.T) {
	const (
		start  = "Running Suite: Shop\nWill run 9 of 20 specs\n"
		entry  = "[Fail] Cart [It] adds\ncart.go:3\n"
		failed = start + entry + "Ran 2 of 20 Specs in 1 seconds\nFAIL! -- 1 Passed | 1 Failed\n"
		passed = "Ran 9 of 20 Specs in 1 seconds\nSUCCESS! -- 9 Passed | 0 Failed\n"
		adds   = "Cart adds|It|failed|cart.go:3|"
	)
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"only the summary":           {entry, []string{adds}},
		"the suite passes on retry":  {failed + start + passed, nil},
		"the suite fails again":      {failed + failed, []string{adds}},
		"the retry does not end":     {failed + start, []string{adds}},
		"another focus passes":       {failed + "Running Suite: Shop\nWill run 11 of 20 specs\n" + passed, []string{adds}},
		"every failure was a flake":  {start + entry + passed, nil},
		"two specs share a name":     {entry + entry + "[Fail] Till [It] opens\ntill.go:1\nFAIL! -- 0 Passed | 3 Failed | 0 Flaked\n", []string{adds, "Till opens|It|failed|till.go:1|"}},
		"another tool's [FAIL]":      {"[FAIL] 1.2.3 Ensure that the flag is set\n[FAILED] Failed to start a unit.\n", nil},
		"an entry without its node":  {"Summarizing 1 Failure:\n  [FAIL] Cart adds\n  cart.go:3\n", []string{"Cart adds||failed|cart.go:3|"}},
		"a unit fails before it":     {"[FAILED] Failed to start a unit.\n" + failed, []string{adds}},
		"a log that begins too late": {"  [FAILED] no pen\n  In [It] at: cart.go:3\n---\n  [FAIL] Cart [It] adds\n  cart.go:3\n", []string{adds + "[FAILED] no pen"}},
		"a log that ends too soon":   {"• [FAILED] [1.0 seconds]\nCart [It] adds\ncart.go:3\n\n  Timeline >>\n  12:00: FAIL: no pen\n", []string{adds + "12:00: FAIL: no pen"}},
		"before version 2.5": {
			"• [FAILED] [1.0 seconds]\nCart\ncart.go:1\n  [It] adds\n  cart.go:2\n\n  Begin Captured GinkgoWriter Output >>\n    chatter\n  << End Captured GinkgoWriter Output\n\n  no pen\n  In [It] at: cart.go:3\n",
			[]string{adds + "no pen"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, describe(read(tc.text).Failures())); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSuiteTimeout(t *testing.T) {
	s := read("Ran 2 of 9 Specs in 60.0 seconds\nFAIL! - Suite Timeout Elapsed -- 1 Passed | 1 Failed\n").Suites()[0]
	if s.Reason != "Suite Timeout Elapsed" || s.Result.Number != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestKeepsTheFirstFailures(t *testing.T) {
	var text strings.Builder
	for i := range MaxFailures + 10 {
		fmt.Fprintf(&text, "• [FAILED] [1.0 seconds]\n[It] spec %d\na.go:1\n%s\n", i, delimiter)
	}
	if got := read(text.String()).Failures(); len(got) != MaxFailures || got[0].Name != "spec 0" {
		t.Errorf("got %d failures", len(got))
	}
}

func TestParseFailure(t *testing.T) {
	for text, want := range map[string]string{
		"a.go:1\nno pen\nat all\na.go:7": "||failed|a.go:7|no pen at all",
		"a.go:1\nTest Panicked\n/go/src/runtime/panic.go:9\n\nPanic: nil map\n\nFull stack:\nshop.add()\n\ta.go:7 +0x1e": "||panicked|a.go:7|Test Panicked Panic: nil map",
		"[FAILED] no pen\nIn [AfterEach] at: a.go:7 @ 01/02/25 03:04:05.678\n\nThere were additional failures":           "|AfterEach|failed|a.go:7|[FAILED] no pen",
		"AssertionError: no pen": "",
	} {
		got := ""
		if f, ok := ParseFailure(logline.Split(text, 1)); ok {
			got = describe([]Failure{f})[0]
		}
		if got != want {
			t.Errorf("ParseFailure(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParsePasted(t *testing.T) {
	for text, want := range map[string]string{
		"Shop: [It] Cart adds expand_less\t1m2s\n{no\npen failed [FAILED] no\npen\nIn [It] at: a.go:7 @ 01/02/25\n}": "Cart adds|It|failed|a.go:7|[FAILED] no pen",
		"Cart adds \na.go:1\nno pen\na.go:7":           "Cart adds||failed|a.go:7|no pen",
		"Cart adds\n{ Failure a.go:1\nno pen\na.go:7}": "Cart adds||failed|a.go:7|no pen",
		"make test\nno pen\nexit status 1":             "",
	} {
		got := ""
		if f, ok := ParsePasted(logline.Split(text, 1)); ok {
			got = describe([]Failure{f})[0]
		}
		if got != want {
			t.Errorf("ParsePasted(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzLog(f *testing.F) {
	f.Add(fixture(f, "v1-succinct.txt"))
	f.Add(fixture(f, "v2.txt"))
	f.Add(fixture(f, "v2-very-verbose.txt"))
	f.Fuzz(func(t *testing.T, text string) {
		ParseFailure(logline.Split(text, 1))
		ParsePasted(logline.Split(text, 1))
		for _, failure := range read(text).Failures() {
			if failure.Name == "" || failure.State == "" || failure.Heading.Number == 0 {
				t.Errorf("incomplete failure %+v", failure)
			}
		}
	})
}

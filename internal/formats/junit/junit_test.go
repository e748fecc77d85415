package junit

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

func mustRead(t *testing.T, text string) Report {
	t.Helper()
	report, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func names(cases []Case) string {
	var all []string
	for _, c := range cases {
		all = append(all, c.Name)
	}
	return strings.Join(all, ",")
}

const sample = `<?xml version="1.0" encoding="ISO-8859-1"?>
<!-- <testcase name="commented out"/> -->
<testsuites><testsuite name="outer" tests="0"><testsuite name='inner'>
  <testcase classname="cart" name="[It] adds &quot;a &gt; b&quot;" file="cart.py" line="3" time="1,000.5">
    <system-out>` + "\x1b[1mbold\x1b[0m \xff" + `</system-out>
    <failure message="no&#xA;pen" type="failed">one&#xA;two <nil> & 1 < 2
<![CDATA[<three> &amp;]]></failure>
    <error message="the teardown failed too">ignored</error>
  </testcase></testsuite>
  <testcase name="passes"><properties><property name="a" value="b"/></properties></testcase>
  <testcase name="not in focus"><skipped message="skipped"/></testcase>
  <testcase name="interrupted"><skipped>out of time</skipped></testcase>
</testsuite></testsuites>`

func TestRead(t *testing.T) {
	want := Report{Skipped: 2, Cases: []Case{
		{
			Suite: "inner", Class: "cart", Name: `adds "a > b"`, Status: Errored, Duration: 1000500 * time.Millisecond,
			Line: 6, File: "cart.py:3", Type: "failed", Message: "no\npen",
			Text:   logline.Lines{{Number: 6, Text: "one"}, {Number: 6, Text: "two <nil> & 1 < 2"}, {Number: 7, Text: "<three> &amp;"}},
			Output: logline.Lines{{Number: 5, Text: "bold \uFFFD"}},
		},
		{Suite: "outer", Name: "passes", Line: 10},
		{Suite: "outer", Name: "interrupted", Status: Skipped, Line: 12, Message: "out of time"},
	}}
	for name, r := range map[string]io.Reader{
		"plain":        strings.NewReader(sample),
		"BOM and CRLF": strings.NewReader("\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")),
		"byte by byte": iotest.OneByteReader(strings.NewReader(sample)),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read(r)
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

func TestReadUTF16(t *testing.T) {
	text := "\xff\xfe" + strings.Join(strings.Split(`<testsuite><testcase name="a"/></testsuite>`, ""), "\x00") + "\x00"
	if got := names(mustRead(t, text).Cases); got != "a" {
		t.Errorf("got cases %q", got)
	}
}

func TestRetries(t *testing.T) {
	pass := func(name string) string { return `<testcase name="` + name + `"/>` }
	fail := func(name string) string { return `<testcase name="` + name + `"><failure/></testcase>` }
	for name, tc := range map[string]struct{ suite, cases, failed, flaky, passed string }{
		"fails, then passes":      {cases: fail("a") + pass("a"), flaky: "a", passed: "a"},
		"passes, then fails":      {cases: pass("a") + fail("a"), failed: "a"},
		"openshift-tests' twin":   {suite: "openshift-tests", cases: pass("a") + fail("a"), flaky: "a", passed: "a"},
		"fails twice":             {cases: fail("a") + pass("b") + fail("a"), failed: "a", passed: "b"},
		"fails, then is skipped":  {cases: fail("a") + `<testcase name="a"><skipped>why</skipped></testcase>`, failed: "a"},
		"another class passes":    {cases: fail("a") + `<testcase classname="other" name="a"/>`, failed: "a", passed: "a"},
		"a hook on two processes": {cases: fail("[BeforeSuite]") + pass("[BeforeSuite]"), failed: "[BeforeSuite]"},
		"Surefire":                {cases: `<testcase name="a"><flakyFailure message="x"><stackTrace>y</stackTrace></flakyFailure></testcase>`, flaky: "a", passed: "a"},
		"Go subtests":             {cases: fail("TestA") + fail("TestA/b") + fail("TestA/b/c") + fail("TestAB"), failed: "TestA/b/c,TestAB"},
	} {
		t.Run(name, func(t *testing.T) {
			r := mustRead(t, `<testsuite name="`+tc.suite+`">`+tc.cases+`</testsuite>`)
			got := []string{names(r.Failed()), names(r.Flaky()), strings.Join(r.Passed(), ",")}
			if diff := cmp.Diff([]string{tc.failed, tc.flaky, tc.passed}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestExplain(t *testing.T) {
	for name, tc := range map[string]struct{ body, after, message, location string }{
		"Ginkgo 1":        {body: "<failure>a.go:1&#xA;no pen&#xA;a.go:7</failure>", message: "no pen", location: "a.go:7"},
		"Ginkgo 2":        {body: "<failure message='no pen'>[FAILED] no pen&#xA;In [It] at: a.go:7 @ 01/02/25</failure>", message: "[FAILED] no pen", location: "a.go:7"},
		"gotestsum":       {body: "<failure message='Failed'>=== RUN   TestA\n    a_test.go:7: no pen\n--- FAIL: TestA (0.00s)</failure>", message: "a_test.go:7: no pen", location: "a_test.go:7"},
		"clusterloader2":  {body: "<failure>:0&#xA;[no pen]&#xA;:0</failure>", message: "[no pen]"},
		"openshift-tests": {body: "<failure>fail [a.go:7]: no pen</failure>", message: "fail [a.go:7]: no pen", location: "a.go:7"},
		"pytest":          {body: "<failure message='no pen'>def test():\n  assert pen</failure>", message: "no pen\ndef test():\n  assert pen"},
		"message in text": {body: "<failure message='no pen'>no pen\n  at Cart.java</failure>", message: "no pen\n  at Cart.java"},
		"Bazel":           {body: "<error message='exited with 1'/>", after: "<system-out>no pen</system-out>", message: "exited with 1\nno pen"},
	} {
		t.Run(name, func(t *testing.T) {
			message, location := mustRead(t, `<testsuite><testcase name="TestA">`+tc.body+`</testcase>`+tc.after+`</testsuite>`).Cases[0].Explain()
			if message.String() != tc.message || location != tc.location {
				t.Errorf("got %q at %q, want %q at %q", message, location, tc.message, tc.location)
			}
		})
	}
}

func TestDamage(t *testing.T) {
	const start = "<testsuite>\n<testcase name='a'/>\n"
	for name, tc := range map[string]struct{ text, cases, wantErr string }{
		"empty":            {"", "", "not JUnit"},
		"other XML":        {"<coverage><testcase name='a'/></coverage>", "", "not JUnit"},
		"cut in a case":    {start + "<testcase name='b'>", "a", "cut off at line 3, inside <testcase>"},
		"cut in a failure": {start + "<testcase name='b'><failure>no p", "a,b", "cut off at line 3, inside <failure>"},
		"cut in a tag":     {start + "<testcase name='b", "a", "cut off"},
		"nested too deep":  {start + strings.Repeat("<a>", MaxDepth), "a", "deeper than the limit of 100"},
		"broken tag":       {start + "<testcase <oops>", "a", `line 3: "<" inside a tag`},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read(strings.NewReader(tc.text))
			if names(got.Cases) != tc.cases || err == nil || !strings.Contains(err.Error(), tc.wantErr) {
				t.Errorf("got cases %q and error %v, want %q and %q", names(got.Cases), err, tc.cases, tc.wantErr)
			}
		})
	}
}

func TestReadersError(t *testing.T) {
	reset := errors.New("connection reset")
	got, err := Read(io.MultiReader(strings.NewReader("<testsuite><testcase name='a'/><test"), iotest.ErrReader(reset)))
	if names(got.Cases) != "a" || !errors.Is(err, reset) {
		t.Errorf("got cases %q and error %v", names(got.Cases), err)
	}
}

func TestDeclaredEntitiesStayText(t *testing.T) {
	got := mustRead(t, `<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><testsuite><testcase name="&b;"/></testsuite>`)
	if names(got.Cases) != "&b;" {
		t.Errorf("got cases %q", names(got.Cases))
	}
}

func TestTooManyCases(t *testing.T) {
	got, err := Read(strings.NewReader("<testsuite>" + strings.Repeat("<testcase/>", MaxCases+1)))
	if len(got.Cases) != MaxCases || err == nil || !strings.Contains(err.Error(), "limit of 100000 test cases") {
		t.Errorf("got %d cases and error %v", len(got.Cases), err)
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	var text strings.Builder
	const lines = 100_000
	for i := range lines {
		fmt.Fprintf(&text, "this is line %d\n", i+1)
	}
	report := mustRead(t, "<testsuite><testcase><failure/><system-out>"+text.String()+"</system-out></testcase></testsuite>")
	output := report.Cases[0].Output
	for _, l := range []logline.Line{output[0], output[len(output)*3/4], output[len(output)-1]} {
		if l.Text != fmt.Sprint("this is line ", l.Number) {
			t.Errorf("line %d is %q", l.Number, l.Text)
		}
	}
	if last := output[len(output)-1].Number; last != lines || report.Size() > 3*maxOutput {
		t.Errorf("kept %d bytes, up to line %d", report.Size(), last)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		report, _ := Read(strings.NewReader(text))
		for _, c := range append(report.Failed(), report.Flaky()...) {
			c.Explain()
			if c.Line < 1 {
				t.Errorf("case %q has no line", c.Name)
			}
		}
	})
}

// FuzzAgreesWithEncodingXML checks that what encoding/xml writes is read back.
func FuzzAgreesWithEncodingXML(f *testing.F) {
	f.Add(`a "name" <&>`, "one\ntwo ]]> &amp;")
	f.Fuzz(func(t *testing.T, class, failure string) {
		type suite struct {
			XMLName xml.Name `xml:"testsuite"`
			Name    string   `xml:"name,attr"`
			Failure string   `xml:"testcase>failure"`
		}
		data, err := xml.Marshal(suite{Name: class, Failure: failure})
		var want suite
		if err = errors.Join(err, xml.Unmarshal(data, &want)); err != nil {
			t.Fatal(err)
		}
		// Colour codes, carriage returns and long text are dropped on purpose.
		if strings.ContainsAny(want.Name+want.Failure, "\uFFFD\r") || len(data) > maxAttrValue {
			return
		}
		if got := mustRead(t, string(data)).Cases[0]; got.Suite != want.Name || got.Text.String() != want.Failure {
			t.Errorf("got %q and %q from %s", got.Suite, got.Text, data)
		}
	})
}

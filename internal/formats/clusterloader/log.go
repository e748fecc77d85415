package clusterloader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// Limits on what is read from one log. The first violations and tests are kept.
const (
	MaxViolations = 100
	maxTests      = 100
	maxErrorLines = 500 // After these, a run only repeats itself.
)

// A Test is the run of one test config.
type Test struct {
	// Name is the config's path, such as "testing/load/config.yaml".
	Name   string
	Failed bool
	// Status is the line that gives its result.
	Status logline.Line
	// Errors is the start of its list of errors.
	Errors logline.Lines
}

// A Log collects clusterloader2's results from a log. It is a
// [logline.Reader], and its zero value is ready for use.
type Log struct {
	violations []Violation
	warnings   []Violation // Slow calls, which count once a measurement fails for them.
	errorLines int

	tests    []Test
	name     string
	unclosed int // The open brackets in the last test's list of errors.
}

// Triggers implements [logline.Reader].
func (*Log) Triggers() []string {
	return []string{"measurement call ", "WARNING Top latency metric", "]   Test: ", "]   Status: ", "]   Errors: "}
}

var resultField = regexp.MustCompile(`clusterloader\.go:\d+\] +(Test|Status|Errors): (.*)`)

// Read implements [logline.Reader].
func (g *Log) Read(l logline.Line) bool {
	l.Text = logline.Strip(l.Text)
	g.readViolations(l)
	var m []string
	if strings.Contains(l.Text, "clusterloader.go:") {
		m = resultField.FindStringSubmatch(l.Text[:min(len(l.Text), logline.MaxLineBytes)])
	}
	switch {
	case m == nil && g.unclosed == 0:
		return false
	case m == nil:
	case m[1] == "Test":
		g.name, g.unclosed = logline.Clip(m[2]), 0
		return false
	case m[1] == "Status":
		if g.name != "" && len(g.tests) < maxTests {
			g.tests = append(g.tests, Test{Name: g.name, Failed: m[2] != "Success", Status: logline.Line{Number: l.Number, Text: logline.Clip(l.Text)}})
		}
		g.name, g.unclosed = "", 0
		return false
	}
	return g.readErrors(l)
}

// readErrors reports whether the list of errors goes on after l.
func (g *Log) readErrors(l logline.Line) bool {
	const maxLines = 20
	if len(g.tests) == 0 {
		return false
	}
	test := &g.tests[len(g.tests)-1]
	if len(test.Errors) < maxLines {
		test.Errors = test.Errors.Add(l)
	}
	if _, list, ok := strings.Cut(l.Text, "]   Errors: "); ok {
		l.Text = list
	}
	g.unclosed = max(0, g.unclosed+strings.Count(l.Text, "[")-strings.Count(l.Text, "]"))
	if len(test.Errors) == maxLines {
		g.unclosed = 0
	}
	return g.unclosed > 0
}

func (g *Log) readViolations(l logline.Line) {
	warning := strings.Contains(l.Text, "WARNING Top latency metric")
	if g.errorLines >= maxErrorLines || !warning && !strings.Contains(l.Text, "measurement call ") {
		return
	}
	g.errorLines++
	for _, v := range parse(l) {
		switch {
		case warning:
			g.warnings = appendNew(g.warnings, v)
		case v.Kind == APILatency && v.Call == (Call{}) && len(g.warnings) > 0:
			// Before 2019 the error did not name the calls.
			for _, w := range g.warnings {
				w.Method, w.Identifier = v.Method, v.Identifier
				g.violations = appendNew(g.violations, w)
			}
		default:
			g.violations = appendNew(g.violations, v)
		}
	}
}

// appendNew appends v unless it repeats a violation: each error is printed when
// its step ends, and again when the test does.
func appendNew(violations []Violation, v Violation) []Violation {
	if len(violations) >= MaxViolations {
		return violations
	}
	text := v.String()
	if slices.ContainsFunc(violations, func(seen Violation) bool { return seen.Kind == v.Kind && seen.String() == text }) {
		return violations
	}
	return append(violations, v)
}

// Violations returns each error of a measurement once, in log order. A slow
// call that was only warned about is not among them.
func (g *Log) Violations() []Violation { return g.violations }

// Tests returns the test configs that ran to their end, in log order.
func (g *Log) Tests() []Test { return g.tests }

// Violations returns each error of a measurement in a text, such as that of a
// JUnit failure, once.
func Violations(text logline.Lines) []Violation {
	var g Log
	for _, l := range text {
		g.readViolations(l)
	}
	return g.violations
}

// Wrote reports whether clusterloader2 wrote the JUnit case.
func Wrote(c junit.Case) bool { return c.Class == "ClusterLoaderV2" }

// WithoutOverall returns the failed cases without each "overall" case that only
// repeats the errors of a failed step.
func WithoutOverall(failed []junit.Case) []junit.Case {
	return slices.DeleteFunc(slices.Clone(failed), func(c junit.Case) bool {
		test, _, ok := strings.Cut(c.Name, " overall (")
		return ok && Wrote(c) && slices.ContainsFunc(failed, func(step junit.Case) bool {
			return strings.HasPrefix(step.Name, test+": [step: ")
		})
	})
}

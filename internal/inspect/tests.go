package inspect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/clusterloader"
	"github.com/scalewarden/scalewarden/internal/formats/events"
	"github.com/scalewarden/scalewarden/internal/formats/ginkgo"
	"github.com/scalewarden/scalewarden/internal/formats/gotest"
	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// A failure is a failed test as one of the run's files reports it.
type failure struct {
	source
	name, pkg, location string
	// heading is the line that names the test.
	heading     logline.Line
	message     logline.Lines
	inSuiteHook bool
	// way is set where the format tells it. ByError leaves it to the message.
	way        diagnose.Way
	from, to   diagnose.Position
	at         time.Time
	events     []events.Event
	violations []clusterloader.Violation
	// instant marks a test that ended too soon to have called anything real.
	instant bool
	// byLoader marks a test of clusterloader2, whose log and JUnit name them differently.
	byLoader bool
}

// testResults gathers what logs and reports say about tests.
type testResults struct {
	logged      []failure
	loggedFlaky []diagnose.Test
	// cases are those of all JUnit files, and origins says from which case on each file has them.
	cases       []junit.Case
	origins     []origin
	size        int
	failedCases int
	damaged     bool
	slowCall    []failure
}

type origin struct {
	source
	first int
}

// instant matches the result of a Go test that took under 50 ms.
var instant = regexp.MustCompile(`\(0\.0[0-4] ?s`)

var ginkgoWays = map[ginkgo.State]diagnose.Way{
	ginkgo.Panicked: diagnose.ByCrashing, ginkgo.TimedOut: diagnose.ByWaiting, ginkgo.Interrupted: diagnose.ByInterruption,
}

var goWays = map[gotest.Kind]diagnose.Way{
	gotest.Panicked: diagnose.ByCrashing, gotest.Raced: diagnose.ByCrashing,
	gotest.TimedOut: diagnose.ByInterruption, gotest.BuildFailed: diagnose.ByNotCompiling,
}

// addLoggedTests adds the tests that a log reports as failed or flaky.
func (in *inspection) addLoggedTests(l *scannedLog) {
	specs := l.ginkgo.Failures()
	if len(specs) == 0 && l.Lines == len(l.Tail) && l.Lines <= logline.MaxMessageLines && l.failed == 0 && len(l.gotest.Failures()) == 0 {
		if f, ok := ginkgo.ParsePasted(plain(l.Tail)); ok {
			specs = append(specs, f)
		}
	}
	var found []failure
	// The summary of openshift-tests knows which of the specs that it ran were flakes.
	for _, f := range l.openshift.Failures() {
		specs = nil
		found = append(found, failure{
			source: l.source, name: f.Name, location: f.Location, heading: f.Heading, message: f.Message,
			from: l.position(firstNumber(f.Message, f.Heading)), to: l.position(firstNumber(f.Message, f.Heading) + len(f.Message)),
		})
	}
	for _, f := range specs {
		found = append(found, failure{
			source: l.source, name: f.Name, location: f.Location, heading: f.Heading, message: f.Message,
			inSuiteHook: f.InSuiteHook(), way: ginkgoWays[f.State],
			from: l.position(f.From), to: l.position(max(f.To, f.Heading.Number)), at: l.timeOf(f.Step.Text),
			events: slices.Clone(l.events.Between(f.From, f.To)),
		})
	}
	for _, f := range l.gotest.Failures() {
		switch {
		case len(f.Message) == 0 && len(specs) > 0:
			// This is the test that runs the Ginkgo suite.
		case len(f.Message) == 0 && f.Name == "":
			in.addFailedSuite(l, "go test", f.Heading, f.Kind == gotest.BuildFailed)
		default:
			found = append(found, failure{
				source: l.source, name: f.Name, pkg: f.Package, location: f.Location, heading: f.Heading, message: f.Message,
				instant: instant.MatchString(f.Heading.Text),
				way:     goWays[f.Kind], from: l.position(firstNumber(f.Message, f.Heading)), to: l.position(f.Heading.Number),
			})
		}
	}
	found = append(found, loaderFailures(l)...)
	if len(found) == 0 {
		for _, line := range l.summary.Failed {
			name, _ := ginkgo.SplitName(line.Text)
			found = append(found, failure{source: l.source, name: name, heading: line, from: l.position(line.Number), to: l.position(line.Number)})
		}
	}
	slices.SortStableFunc(found, func(a, b failure) int { return cmp.Compare(a.to, b.to) })
	for _, f := range found {
		// A step's log and the job's, or a plugin's log and its pod's, repeat each other.
		i := slices.IndexFunc(in.tests.logged, func(seen failure) bool { return seen.name == f.name && seen.pkg == f.pkg && seen.source != f.source })
		if i < 0 {
			in.tests.logged = append(in.tests.logged, f)
		} else if len(f.message) > len(in.tests.logged[i].message) {
			in.tests.logged[i] = f
		}
	}
	suites := l.ginkgo.Suites()
	for _, s := range suites {
		for _, f := range s.Flakes {
			in.tests.loggedFlaky = append(in.tests.loggedFlaky, in.test(failure{source: l.source, name: f.Name, location: f.Location, heading: f.Heading}))
		}
	}
	if n := len(suites); n > 0 && len(found) == 0 && suites[n-1].Result.Number > 0 && !suites[n-1].Succeeded {
		in.addFailedSuite(l, "Ginkgo", suites[n-1].Result, false)
	}
}

// addFailedSuite records a suite that failed without naming a test, so that the log's errors can say why.
func (in *inspection) addFailedSuite(l *scannedLog, name string, verdict logline.Line, unbuilt bool) {
	step := diagnose.Step{Name: name, Phase: diagnose.PhaseTest, Finished: true, Failed: true}
	if unbuilt {
		step.Phase = diagnose.PhaseBuild
	}
	step.Evidence = in.quote.excerpt(l.source, logline.Lines{verdict}, 0, "")
	in.found.Steps = append(in.found.Steps, step)
}

func firstNumber(message logline.Lines, heading logline.Line) int {
	if len(message) == 0 {
		return heading.Number
	}
	return min(message[0].Number, heading.Number)
}

// loaderFailures returns clusterloader2's failed configs, each with the violations that it printed.
func loaderFailures(l *scannedLog) []failure {
	var found []failure
	violations := l.loader.Violations()
	until := func(line int) []clusterloader.Violation {
		n := slices.IndexFunc(violations, func(v clusterloader.Violation) bool { return v.Line.Number > line })
		if n < 0 {
			n = len(violations)
		}
		own := violations[:n]
		violations = violations[n:]
		return own
	}
	add := func(f failure) {
		f.source, f.byLoader, f.to = l.source, true, l.position(f.heading.Number)
		if len(f.violations) > 0 {
			first := f.violations[0].Line
			f.to, f.at = l.position(first.Number), l.timeOf(first.Text)
		}
		f.from = f.to
		found = append(found, f)
	}
	for _, t := range l.loader.Tests() {
		end := t.Status.Number
		if len(t.Errors) > 0 {
			end = t.Errors[len(t.Errors)-1].Number
		}
		if own := until(end); t.Failed {
			add(failure{name: t.Name, heading: t.Status, message: t.Errors, violations: own})
		}
	}
	if len(violations) > 0 && len(found) == 0 {
		// The run was stopped before clusterloader2 could sum up.
		add(failure{heading: violations[0].Line, message: logline.Lines{violations[0].Line}, violations: violations})
	}
	return found
}

// settleTests joins the logs' failures with JUnit's into the findings. JUnit
// decides which tests failed; the log adds when, and a line that Spyglass can show.
func (in *inspection) settleTests() (flaky []diagnose.Test, fromLog bool) {
	report := junit.Report{Cases: in.tests.cases}
	passed := report.Passed()
	logged := slices.DeleteFunc(in.tests.logged, func(f failure) bool {
		_, ok := slices.BinarySearch(passed, f.name)
		return ok && !f.inSuiteHook
	})
	reported := clusterloader.WithoutOverall(report.Failed())

	var failures []failure
	for _, c := range reported[:min(len(reported), MaxTests)] {
		failures = append(failures, joined(in.reportedFailure(c), logged))
	}
	for _, f := range logged {
		if len(reported) == 0 || f.name == "" && !f.byLoader {
			failures = append(failures, f)
		}
	}
	// JUnit files are in no order of time. What the log does not place goes last.
	slices.SortStableFunc(failures, func(a, b failure) int { return cmp.Compare(uint(a.to-1), uint(b.to-1)) })
	in.found.MoreFailures = max(0, in.tests.failedCases-maxFailedCases) + max(0, len(reported)-MaxTests) + max(0, len(failures)-MaxTests)
	for _, f := range failures[:min(len(failures), MaxTests)] {
		in.found.Failures = append(in.found.Failures, in.failedTest(f))
	}
	in.found.Signs.ReportsPassed = len(passed) > 0 && len(reported) == 0 && !in.tests.damaged

	flaky = in.tests.loggedFlaky
	if retried := report.Flaky(); len(retried) > 0 {
		flaky = nil
		for _, c := range retried[:min(len(retried), MaxTests)] {
			flaky = append(flaky, in.test(failure{source: in.tests.sourceOf(c), name: c.Name, pkg: c.Class, heading: logline.Line{Number: c.Line}}))
		}
	}
	return flaky, len(reported) == 0
}

// joined returns JUnit's failure with what the log knows about it.
func joined(f failure, logged []failure) failure {
	i := slices.IndexFunc(logged, func(l failure) bool { return l.name == f.name })
	if i < 0 {
		// JUnit's name may carry labels or the suite's name.
		i = slices.IndexFunc(logged, func(l failure) bool {
			return strings.Contains(l.name, " ") && strings.Contains(f.name, l.name)
		})
	}
	if i < 0 && f.byLoader {
		if i = slices.IndexFunc(logged, func(l failure) bool { return l.byLoader }); i >= 0 {
			f.from, f.to, f.at = logged[i].from, logged[i].to, logged[i].at
		}
		return f
	}
	if i < 0 {
		return f
	}
	l := logged[i]
	if len(l.message) == 0 || len(l.events) == 0 && len(f.events) > 0 {
		f.from, f.to, f.at = l.from, l.to, l.at
		return f
	}
	l.name, l.pkg = f.name, cmp.Or(l.pkg, f.pkg)
	return l
}

package inspect

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/clusterloader"
	"github.com/scalewarden/scalewarden/internal/formats/events"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

const (
	// maxWarnings is how many of a pod's warnings tell its story.
	maxWarnings = 3
	// maxSearchedEvents is how many of a test's warnings are searched for a cause.
	maxSearchedEvents = 50
	maxOpeningLines   = 15
)

// testsOwn matches an error from a server or a fake that the test itself set up.
var testsOwn = regexp.MustCompile(`127\.0\.0\.1|localhost|\[::1\]|(?i:\b(?:fake|mock|stub|injected|simulated))`)

// monitor matches OpenShift's tests that watch a whole run. They fail by listing the errors that they saw.
var monitor = regexp.MustCompile(`\[Monitor:|\bdisruption/|\balert/|pathological`)

// failedTest works out what a failure's message, events and violations say.
func (in *inspection) failedTest(f failure) diagnose.FailedTest {
	d := in.digest(f.message)
	t := diagnose.FailedTest{
		Test: in.test(f),
		Gist: d.gist, InSuiteHook: f.inSuiteHook, Instant: f.instant, From: f.from, To: f.to, At: f.at,
	}
	if len(d.shown) > 0 {
		t.Evidence = []diagnose.Evidence{in.quote.excerpt(f.source, d.shown, longest(d.shown), "")}
		t.Message = t.Evidence[0].Text
	} else {
		t.Evidence = []diagnose.Evidence{in.quote.oneLine(f.source, f.heading.Number, f.heading.Text)}
	}
	if f.member != "" {
		t.Line = 0
		if f.to != 0 {
			t.Related = append(t.Related, diagnose.RelatedFile{Title: "log that names the failed tests", File: f.file, Member: f.member})
		}
	}

	way, quotesValues := wayOf(f.message)
	if t.Way = f.way; t.Way == diagnose.ByError {
		t.Way = way
	}
	if monitor.MatchString(f.name) || strings.Contains(f.file, "e2e-monitor-tests") {
		t.Way, quotesValues = diagnose.ByComparing, true
	}
	// An error far down in a message belongs to a dump of state, and is not what the test failed with.
	opening := withoutDumps(f.message)
	for _, c := range in.cluesIn(f.source, diagnose.PhaseTest, opening[:min(len(opening), maxOpeningLines)]) {
		switch {
		case c.Kind == diagnose.Deadline:
			t.Way = diagnose.ByInterruption
			in.found.Clues = append(in.found.Clues, c)
		case c.Source == "go-crash" && t.Way != diagnose.ByInterruption:
			t.Way = diagnose.ByCrashing
		case c.Category.IsCodeFault(), !quotesValues && !f.instant && (c.Kind == diagnose.Symptom || !c.Staged):
			t.Wrapped = append(t.Wrapped, c)
		}
	}
	if f.inSuiteHook && !quotesValues {
		in.addHookHint(&t)
	}
	in.addViolations(&t, f)
	in.addEvents(&t, f)
	return t
}

// addHookHint tells a suite that could not create or delete its cluster from one whose own check failed.
func (in *inspection) addHookHint(t *diagnose.FailedTest) {
	want := []diagnose.Category{diagnose.TeardownFailed}
	if strings.Contains(t.Name, "BeforeSuite") {
		want = []diagnose.Category{
			diagnose.ClusterSetup, diagnose.PoolUnavailable, diagnose.CloudCapacity, diagnose.Credentials, diagnose.DependencyFetch, diagnose.LeakedResources,
		}
	}
	hint := in.hints.ofText(t.Gist)
	if hint == nil || hint.Generic || !slices.Contains(want, hint.Category) || hint.GivesReason() && testsOwn.MatchString(t.Gist) {
		return
	}
	t.Wrapped = append(t.Wrapped, diagnose.Clue{
		Source: hint.Source, Category: hint.Category, Generic: true, Hint: hint,
		Summary: hint.Summary + ": " + t.Gist, Message: t.Gist, Evidence: t.Evidence[0],
	})
}

// test returns what names a failure and says where it is.
func (in *inspection) test(f failure) diagnose.Test {
	return diagnose.Test{
		Name: in.quote.cut(f.name, maxLineBytes), Location: in.quote.cut(f.location, maxLineBytes), Package: in.quote.cut(f.pkg, maxLineBytes),
		File: f.file, Line: f.heading.Number,
	}
}

// longest returns the index of the longest of the lines that an excerpt shows.
func longest(lines logline.Lines) (index int) {
	for i, l := range lines[:min(len(lines), maxExcerptLines)] {
		if len(l.Text) > len(lines[index].Text) {
			index = i
		}
	}
	return index
}

func (in *inspection) addViolations(t *diagnose.FailedTest, f failure) {
	if len(f.violations) == 0 {
		return
	}
	first := f.violations[0]
	if t.Way = diagnose.ByWaiting; isSLO(first) {
		t.Way = diagnose.ByMeasuring
	}
	t.Gist = in.quote.cut(first.String(), maxGistBytes)
	if !strings.Contains(t.Message, first.Identifier) || len(t.Message) == 0 {
		t.Evidence = slices.Insert(t.Evidence, 0, in.quote.excerpt(f.source, logline.Lines{first.Line}, 0, "measurement call"))
	}
	for _, v := range f.violations {
		named := []clusterloader.Violation{v}
		// Old versions name the slow calls only in their report.
		if v.Kind == clusterloader.APILatency && v.Value == "" && len(in.tests.slowCall) > 0 {
			report := in.tests.slowCall[0]
			named = report.violations
			t.Related = append(t.Related, diagnose.RelatedFile{Title: "API latency report", File: report.file})
		}
		for _, v := range named {
			if isSLO(v) {
				t.Violations = append(t.Violations, violationOf(v))
			}
		}
	}
}

// breach matches the words in which a measurement that has no reader of its own says that it is over its limit.
var breach = regexp.MustCompile(`violat|threshold|\bSLO\b|too high`)

func isSLO(v clusterloader.Violation) bool {
	return v.Kind.IsSLO() || v.Kind == clusterloader.Other && breach.MatchString(v.Subject)
}

func violationOf(v clusterloader.Violation) diagnose.Violation {
	v.Value = rounded(v.Value)
	out := diagnose.Violation{
		Measurement: v.Method, Subject: v.Subject, Verb: v.Call.Verb, Resource: v.Call.Resource,
		Value: v.Value, Threshold: v.Threshold, Samples: v.Count, Description: v.String(),
	}
	if v.Call != (clusterloader.Call{}) {
		out.Subject = v.Call.String()
	}
	return out
}

// rounded gives a duration three digits, which is all that a reader compares. Any other value stays.
func rounded(value string) string {
	d, err := time.ParseDuration(value)
	if err != nil {
		return value
	}
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	// Rounding up keeps a value that is just over its threshold above it.
	return (d + unit - 1).Truncate(unit).String()
}

// addEvents adds the warnings of the pod that a test was about. Where a test
// only says that it waited in vain, they say for what, so they come first.
func (in *inspection) addEvents(t *diagnose.FailedTest, f failure) {
	pod, ok := events.FailingPod(f.events, f.message.String())
	if !ok {
		return
	}
	var all, own logline.Lines
	for _, e := range f.events {
		if e.Warning && len(all) < maxSearchedEvents {
			all = append(all, e.Line)
		}
	}
	warnings := pod.Warnings[:min(len(pod.Warnings), maxWarnings)]
	shown := slices.Clone(warnings)
	// Unless the test names its pod, that pod is a guess, so the others' warnings show as well.
	for _, e := range f.events {
		if e.Warning && !pod.Named && len(shown) < maxWarnings+1 && !slices.ContainsFunc(shown, func(s events.Event) bool { return s.Reason == e.Reason }) {
			shown = append(shown, e)
		}
	}
	for _, e := range shown {
		own = append(own, logline.Line{Number: e.Line.Number, Text: in.quote.message(e.Line.Text)})
	}
	// Another pod's failed pull is not why this one is stuck, but a quota binds them all.
	for _, c := range in.cluesIn(f.source, diagnose.PhaseTest, all) {
		if c.Category == diagnose.CloudCapacity || !pod.Named || strings.Contains(c.Message, pod.Name) {
			t.InEvents = append(t.InEvents, c)
		}
	}
	evidence := in.quote.excerpt(f.source, own, longest(own), "")
	if pod.Named || t.Way == diagnose.ByWaiting {
		t.Evidence = slices.Insert(t.Evidence, 0, evidence)
		for _, e := range warnings {
			t.Warnings = append(t.Warnings, diagnose.Warning{Reason: e.Reason, Message: in.quote.cut(e.Message, maxGistBytes)})
		}
	} else {
		t.Evidence = append(t.Evidence, evidence)
	}
	if file, ok := pod.KubeletLog(in.files); ok {
		t.Related = append(t.Related, diagnose.RelatedFile{Title: "kubelet log of " + pod.Node, File: file})
	}
}

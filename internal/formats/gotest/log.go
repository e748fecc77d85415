package gotest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// Limits on what is read from one log.
const (
	// MaxFailures is the most failures that are kept. The first are kept.
	MaxFailures = 300
	maxRunning  = 300
	// maxForeign is how many lines of other output a running test is followed through.
	maxForeign = 50
)

// A Log collects go test's failures from a log. It is a [logline.Reader], and
// its zero value is ready for use.
type Log struct {
	failures []*failure
	settled  int // Failures before this index have had their package's result.

	name    string                 // The test to which output now belongs.
	running map[string]*transcript // Output by test, until its result. The package's own is under "".
	active  *transcript            // The transcript that has an open entry.
	summary bool                   // Within gotestsum's summary, which repeats output.
	foreign int                    // The lines since go test last printed one of its own.
}

type failure struct {
	Failure
	output  *transcript
	retried bool
}

// Triggers implements [logline.Reader].
func (*Log) Triggers() []string {
	return []string{
		"=== RUN", "=== CONT", "=== NAME", "=== FAIL: ", "--- FAIL: ", "--- PASS: ", "--- SKIP: ",
		"FAIL\t", "FAIL   ", "FAIL! -", "ok  \t", `"Output":"FAIL\t`, `"Output":"ok  \t`, "[build failed]", "[setup failed]",
		"_test.go:", "Error Trace:", "panic: ", "fatal error: ", "WARNING: DATA RACE", ".test]",
	}
}

var (
	resultLine  = regexp.MustCompile(`--- (?:FAIL|PASS|SKIP): (\S+)(?: \((?:[\d.]+ ?s(?:econds)?|unknown)\)|$)`)
	summaryLine = regexp.MustCompile(`^=== FAIL: (\S+) (\S*) ?(?:\(re-run \d+\) )?\((?:[\d.]+s|unknown)\)`)
	packageLine = regexp.MustCompile(`^(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\)|\[(build|setup) failed\])`)
	runningTest = regexp.MustCompile(`^\s+((?:Test|Fuzz|Example)\S*) \(\w[\w.]*\)$`)
	testFrame   = regexp.MustCompile(`^\S+\.(Test[A-Z_]\w*)[(.]`)
)

// Read implements [logline.Reader].
func (g *Log) Read(l logline.Line) bool {
	l.Text = unwrap(logline.Strip(l.Text))
	if g.active != nil && g.active.extend(l) {
		return true
	}
	g.active = nil
	foreign := g.foreign
	g.foreign = 0
	text := strings.TrimLeft(l.Text, " \t")
	switch {
	case strings.HasPrefix(text, "=== "):
		return g.readMarker(l.Number, text)
	case strings.HasPrefix(text, "--- PASS: "), strings.HasPrefix(text, "--- SKIP: "):
		name, _, _ := strings.Cut(text[len("--- PASS: "):], " ")
		delete(g.running, name)
		g.name = ""
		return false
	case strings.Contains(text, "--- FAIL: "):
		// Output without a final newline may stand before it.
		m := resultLine.FindStringSubmatch(text)
		if m != nil && !g.summary {
			g.fail(m[1], logline.Line{Number: l.Number, Text: m[0]})
		}
		return m != nil
	case strings.HasPrefix(text, "FAIL! -") && g.name != "":
		// The test ran a Ginkgo suite, so its output is that of many specs.
		delete(g.running, g.name)
		return false
	case strings.HasPrefix(text, "ok "), strings.HasPrefix(text, "FAIL"):
		if m := packageLine.FindStringSubmatch(text); m != nil {
			g.endPackage(logline.Clip(m[2]), m[1] == "ok", m[3] != "", logline.Line{Number: l.Number, Text: logline.Clip(text)})
		}
		return false
	case strings.HasPrefix(text, "# ") && strings.HasSuffix(text, ".test]"):
		return true // The compiler's errors follow.
	}
	if g.readOutput(l) {
		return true
	}
	// A test's own processes print between its messages, and a message from a helper's file has no trigger.
	g.foreign = foreign + 1
	return g.name != "" && g.foreign <= maxForeign && g.settled < MaxFailures
}

// unwrap returns the output that a line of go test -json carries.
func unwrap(text string) string {
	if !strings.HasPrefix(text, `{"Time":`) && !strings.HasPrefix(text, `{"ImportPath":`) {
		return text
	}
	var event struct{ Output string }
	if json.Unmarshal([]byte(text), &event) != nil {
		return text
	}
	return strings.TrimSuffix(event.Output, "\n")
}

func (g *Log) readMarker(number int, text string) bool {
	verb, name, _ := strings.Cut(text[len("=== "):], " ")
	switch verb {
	case "RUN", "CONT", "NAME":
		g.name, g.summary = logline.Clip(strings.TrimSpace(name)), false
		return true
	case "FAIL:":
		m := summaryLine.FindStringSubmatch(text)
		if m == nil {
			return false
		}
		g.summary = true
		g.name = logline.Clip(m[2])
		// The summary shortens the package's path.
		if !slices.ContainsFunc(g.failures, func(f *failure) bool {
			return f.Name == m[2] && (f.Package == "" || strings.HasSuffix(f.Package, m[1]) || m[1] == ".")
		}) {
			delete(g.running, g.name)
			if f := g.fail(m[2], logline.Line{Number: number, Text: text}); f != nil {
				f.Package, g.settled = logline.Clip(m[1]), len(g.failures)
			}
		}
		return true
	}
	return false
}

func (g *Log) readOutput(l logline.Line) bool {
	if g.settled >= MaxFailures {
		return false // No further failure is kept, so its output is of no use.
	}
	e := newEntry(l)
	if e == nil {
		return false
	}
	name := g.name
	if e.kind == BuildFailed || e.kind == TimedOut {
		name = ""
	}
	t := g.transcript(name)
	t.close()
	t.open, g.active = e, t
	return true
}

func (g *Log) transcript(name string) *transcript {
	t := g.running[name]
	if t == nil {
		if g.running == nil || len(g.running) >= maxRunning {
			g.running = map[string]*transcript{}
		}
		t = &transcript{}
		g.running[name] = t
	}
	return t
}

// fail records a failed test. Its output came before under -v, and follows otherwise.
func (g *Log) fail(name string, heading logline.Line) *failure {
	name = logline.Clip(name)
	// Without -v, nothing says which test the race detector's report is about.
	if own := g.running[""]; own != nil && own.best().kind == Raced {
		g.running[name] = own
		delete(g.running, "")
	}
	// Under -json a subtest's result comes before its parent's, and its panic after both.
	if n := len(g.failures); n == 0 || !strings.HasPrefix(g.failures[n-1].Name, name+"/") {
		g.name = name
	}
	heading.Text = logline.Clip(heading.Text)
	return g.add(Failure{Name: name, Heading: heading}, g.transcript(name))
}

func (g *Log) add(f Failure, output *transcript) *failure {
	if len(g.failures) >= MaxFailures {
		return nil
	}
	g.failures = append(g.failures, &failure{Failure: f, output: output})
	return g.failures[len(g.failures)-1]
}

func (g *Log) endPackage(pkg string, ok, unbuilt bool, heading logline.Line) {
	if g.summary {
		return
	}
	switch {
	case ok:
		// The whole package passed, so its earlier failures were tried again.
		for _, f := range g.failures[:g.settled] {
			f.retried = f.retried || f.Package == pkg && f.Name != ""
		}
	case unbuilt:
		g.addUnbuilt(pkg, heading)
		return
	default:
		if !g.addCrash(heading) && g.settled == len(g.failures) {
			g.add(Failure{Heading: heading}, &transcript{})
		}
		for _, f := range g.failures[g.settled:] {
			f.Package = pkg
		}
	}
	g.settled = len(g.failures)
	// The compiler's errors may come long before the result of their package.
	own := g.running[""]
	clear(g.running)
	if own != nil && own.best().kind == BuildFailed {
		g.running[""] = own
	}
	g.name = ""
}

func (g *Log) addUnbuilt(pkg string, heading logline.Line) {
	output := g.transcript("")
	if output.best().kind != BuildFailed {
		output = &transcript{chosen: &entry{kind: BuildFailed}}
	}
	delete(g.running, "")
	g.add(Failure{Package: pkg, Heading: heading}, output)
	g.settled = len(g.failures)
}

// addCrash records a panic or timeout that ended the test binary before it
// could report a test, and reports whether there was one.
func (g *Log) addCrash(heading logline.Line) bool {
	for _, name := range []string{g.name, ""} {
		t := g.running[name]
		if t == nil || t.best().kind == Failed || t.best().kind == BuildFailed ||
			slices.ContainsFunc(g.failures[g.settled:], func(f *failure) bool { return f.output == t }) {
			continue
		}
		for _, culprit := range culprits(t.best(), g.name) {
			g.add(Failure{Name: culprit, Heading: heading}, t)
		}
		return true
	}
	return false
}

// culprits returns the tests that a crash names: those that the timeout lists
// as running, else the first in the stack, else the one that ran last.
func culprits(crash *entry, last string) []string {
	var names []string
	for _, l := range crash.lines {
		if m := runningTest.FindStringSubmatch(l.Text); m != nil {
			names = append(names, m[1])
		} else if m := testFrame.FindStringSubmatch(l.Text); m != nil && names == nil && !strings.HasPrefix(last, m[1]) {
			return []string{m[1]}
		}
	}
	if names == nil {
		return []string{last}
	}
	return names
}

// Failures returns what failed for good, in log order. It leaves out a test
// that failed only because a subtest did, and the tests of a package that
// passed when it ran again. Call it after the last line has been read.
func (g *Log) Failures() []Failure {
	if own := g.running[""]; own != nil && own.best().kind == TimedOut && !g.summary {
		// A test binary that is run by itself prints no result for its package.
		g.addCrash(own.best().lines[0])
	}
	// gotestsum lists a crash under no name.
	for _, f := range g.failures {
		if crash := f.output.best(); f.Name == "" && (crash.kind == TimedOut || crash.kind == Panicked) {
			f.Name = slices.Max(culprits(crash, "")) // A subtest sorts after its parent.
		}
	}
	var failures []Failure
	for _, f := range g.failures {
		best, covered := f.output.best(), false
		for _, other := range g.failures {
			if other.Package == f.Package && strings.HasPrefix(other.Name, f.Name+"/") {
				covered = true
			}
		}
		if f.retried || covered && f.output.weight < assertion ||
			slices.ContainsFunc(failures, func(seen Failure) bool { return seen.Package == f.Package && seen.Name == f.Name }) {
			continue
		}
		f.Kind, f.Location, f.Message = best.kind, best.location, best.message()
		failures = append(failures, f.Failure)
	}
	return failures
}

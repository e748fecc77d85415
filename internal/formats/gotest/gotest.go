// Package gotest reads the failures in the output of go test: failed tests and
// subtests, panics, data races, timeouts and packages that did not compile. It
// understands plain, -v and -json output, and gotestsum's summary.
package gotest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
)

// Kind is the way in which a test or a package failed.
type Kind string

// The kinds of failure.
const (
	Failed      Kind = "failed"
	Panicked    Kind = "panicked"
	Raced       Kind = "raced"
	TimedOut    Kind = "timed out"
	BuildFailed Kind = "build failed"
)

// A Failure is a test that failed, or a package that failed outside any test.
type Failure struct {
	Package string // Empty if the output ends before the package's result.
	Name    string // Empty if the package failed outside any test.
	Kind    Kind
	// Location is FILE:LINE of the message.
	Location string
	// Message is the part of the test's output that most likely says why it
	// failed. It is empty for a test that only runs a Ginkgo suite.
	Message logline.Lines
	// Heading is the line that announces the failure.
	Heading logline.Line
}

// ParseOutput picks the message out of one test's output, as converters to
// JUnit store it, and sets Kind, Location and Message. It reports whether the
// output has go test's form.
func ParseOutput(output logline.Lines) (Failure, bool) {
	var t transcript
	for _, l := range output {
		if !t.extend(l) {
			t.begin(l)
		}
	}
	best := t.best()
	return Failure{Kind: best.kind, Location: best.location, Message: best.message()}, len(best.lines) > 0
}

// A weight says how likely an entry is to explain a failure. The output does
// not tell t.Log from t.Error, so the words must.
type weight int

const (
	chatter weight = iota
	complaint
	crash // Often follows from an assertion that did not stop the test.
	assertion
	race // The detector's report is why the test's own checks fail.
)

// An entry is the text of one call of t.Log or t.Error, or one report of the
// runtime, the race detector or the compiler.
type entry struct {
	kind     Kind
	location string
	indent   int
	lines    logline.Lines
	length   int // The lines read, of which only the first are kept.
}

var (
	logEntry     = pattern.MustCompile(`^[ \t]+[\w./@+-]+\.go:\d+:(?: |$)`)
	compileError = regexp.MustCompile(`^(?:vet: )?(\S+\.go:\d+):\d+: `)
	gomegaStart  = regexp.MustCompile(`^\s+(?:Expected\b|Unexpected error:|Timed out after |Failed after )`)
	frame        = regexp.MustCompile(`^\s+(\S+\.go:\d+)(?: \+0x[0-9a-f]+)?$`)
	runtimeFile  = regexp.MustCompile(`(?:^|/src/)(?:runtime|testing|reflect|sync|internal/\w+|time)/[\w/]+\.go:|_testmain\.go`)
)

// complaints are the words by which a message tells of a failure.
var complaints = map[string]bool{
	"fail": true, "fails": true, "failed": true, "failure": true, "err": true, "error": true, "errors": true,
	"expected": true, "unexpected": true, "want": true, "wanted": true, "got": true, "should": true, "mismatch": true,
	"cannot": true, "can't": true, "couldn't": true, "didn't": true, "not": true, "unable": true, "never": true,
	"timed": true, "timeout": true, "deadline": true, "invalid": true, "refused": true, "missing": true,
}

// routineMarks are those of a wait, a retry, or a logger that writes through t.Log.
var routineMarks = []string{"retry", "trying again", "will try", ": waiting", "\tdebug\t", "\tinfo\t", "\twarn\t", "\terror\t", `"level"`, "level="}

// relayed matches an entry that passes on a line of another program's log.
var relayed = pattern.MustCompile(`^\s*\S+\.go:\d+: [DIWE](?:\d{4})? \d\d:\d\d:\d\d`)

// complains runs for every t.Log in a log, so it does without package regexp.
func complains(lines logline.Lines) bool {
	for i, l := range lines[:min(3, len(lines))] {
		text := strings.ToLower(l.Text)
		if i == 0 && (relayed.MatchString(l.Text) || slices.ContainsFunc(routineMarks, func(mark string) bool { return strings.Contains(text, mark) })) {
			return false
		}
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return (r < 'a' || r > 'z') && r != '\'' && r != '_' }) {
			if complaints[word] {
				return true
			}
		}
	}
	return false
}

// newEntry returns the entry that begins with l, or nil if none does.
func newEntry(l logline.Line) *entry {
	e := &entry{kind: Failed, indent: logline.Indent(l.Text)}
	switch text := l.Text[e.indent:]; {
	case strings.HasPrefix(text, "panic: test timed out after "):
		e.kind = TimedOut
	case e.indent == 0 && (strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: ")):
		e.kind = Panicked
	case text == "WARNING: DATA RACE":
		e.kind = Raced
	case strings.HasPrefix(text, "Error Trace:"):
		e.indent-- // Testify's other fields stand level with this one.
	case !strings.Contains(text, ".go:"):
		return nil
	default:
		if logEntry.MatchString(l.Text) {
			file, rest, _ := strings.Cut(text, ":")
			e.location = logline.Clip(text[:len(file)+1+strings.IndexByte(rest, ':')])
		} else if m := compileError.FindStringSubmatch(l.Text); m != nil {
			e.kind, e.location = BuildFailed, logline.Clip(m[1])
		} else {
			return nil
		}
	}
	e.lines = e.lines.Add(l)
	return e
}

// maxReportLines is how far a panic's or a race's report is followed.
const maxReportLines = 60

// extend adds l to the entry if it belongs there.
func (e *entry) extend(l logline.Line) bool {
	text := strings.TrimSpace(l.Text)
	if strings.HasPrefix(text, "--- ") && resultLine.MatchString(text) || strings.HasPrefix(l.Text, "=== ") || strings.HasPrefix(l.Text, "FAIL") {
		return false
	}
	switch e.kind {
	case Failed:
		if logline.Indent(l.Text) <= e.indent {
			return false
		}
	case BuildFailed:
		if logline.Indent(l.Text) == 0 && !compileError.MatchString(l.Text) {
			return false
		}
	default:
		if e.length >= maxReportLines || text == "==================" || strings.HasPrefix(text, "exit status ") {
			return false
		}
		if m := frame.FindStringSubmatch(l.Text); m != nil && e.location == "" && !runtimeFile.MatchString(m[1]) {
			e.location = logline.Clip(m[1])
		}
	}
	e.length++
	e.lines = e.lines.Add(l)
	return true
}

func (e *entry) weight() weight {
	switch {
	case e.kind == Raced:
		return race
	case e.kind != Failed:
		return crash
	case slices.ContainsFunc(e.lines[:min(2, len(e.lines))], func(l logline.Line) bool { return strings.Contains(l.Text, "Error Trace:") }):
		return assertion
	case e.fromGomega():
		return assertion
	case complains(e.lines):
		return complaint
	}
	return chatter
}

// fromGomega reports whether the entry is a failure of Gomega without Ginkgo,
// which puts nothing after its location and a failure's words on the next lines.
func (e *entry) fromGomega() bool {
	return len(e.lines) > 1 && strings.HasSuffix(strings.TrimSpace(e.lines[0].Text), e.location+":") &&
		slices.ContainsFunc(e.lines[1:min(4, len(e.lines))], func(l logline.Line) bool { return gomegaStart.MatchString(l.Text) })
}

// message returns the entry's lines from the first that says something.
// Testify begins with a bare location and a stack, and Gomega with a bare location.
func (e *entry) message() logline.Lines {
	if e.fromGomega() {
		return e.lines[1:].Trim()
	}
	if e.weight() == assertion {
		for i, l := range e.lines {
			if strings.HasPrefix(strings.TrimSpace(l.Text), "Error:") {
				return e.lines[i:].Trim()
			}
		}
	}
	return e.lines.Trim()
}

// A transcript is what is kept of one test's output: the entry being read and
// the most telling one before it.
type transcript struct {
	open   *entry
	chosen *entry
	weight weight
}

// extend reports whether l continues the open entry, and closes that if not.
func (t *transcript) extend(l logline.Line) bool {
	if t.open != nil && t.open.extend(l) {
		return true
	}
	t.close()
	return false
}

// begin reports whether l begins an entry.
func (t *transcript) begin(l logline.Line) bool {
	t.close()
	t.open = newEntry(l)
	return t.open != nil
}

// close keeps the first of the weightiest entries, or else the last one.
func (t *transcript) close() {
	if t.open == nil {
		return
	}
	if w := t.open.weight(); w > t.weight || t.weight == chatter {
		if t.open.kind == Panicked && t.weight == complaint {
			// A test that goes on after t.Error often panics because of that error.
			t.open.lines = slices.Concat(t.chosen.lines[:min(3, len(t.chosen.lines))].Trim(), t.open.lines)
		}
		t.chosen, t.weight = t.open, w
	}
	t.open = nil
}

func (t *transcript) best() *entry {
	t.close()
	if t.chosen == nil {
		return &entry{kind: Failed}
	}
	return t.chosen
}

// Package openshift reads the failed tests that openshift-tests and OpenShift's
// job aggregator name in a log. They run Ginkgo specs, but print their own summary.
package openshift

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// MaxFailures is the most failures that are kept of one log. The first are kept.
const MaxFailures = 300

// A Failure is a test that failed the job. Flaky and informing tests do not.
type Failure struct {
	Name string
	// Location and Message are empty if the log has only the summary.
	Location string
	Message  logline.Lines
	// Heading is the line that names the test as failed.
	Heading logline.Line
}

// A Log collects the failures from a log. It is a [logline.Reader], and its zero
// value is ready for use.
type Log struct {
	failures []Failure
	attempts []Failure // Failed attempts, of flaky tests too.
	message  Failure   // The last message, until the line that names its test.
	state    state
}

// A state says what the next line is expected to be.
type state int

const (
	idle state = iota
	beforeList
	inList
	inMessage
	afterVerdict
)

// Triggers implements [logline.Reader].
func (*Log) Triggers() []string {
	return []string{"Failing tests:", "Failing invariants:", "Blocking test failures:", "Test Failed! suite=", "fail [", "failed: ("}
}

var (
	messageStart = regexp.MustCompile(`^fail \[(\S+:\d+)\]: `)
	attempt      = regexp.MustCompile(`^failed: \([\w.]+\) \S+ "(.*)"$`)
	verdict      = regexp.MustCompile(`^Test Failed! suite=.*?, testCase=(.+)`)
)

// Read implements [logline.Reader].
func (g *Log) Read(l logline.Line) bool {
	l.Text = logline.Strip(l.Text)
	text := strings.TrimSpace(l.Text)
	if !g.begin(l, text) {
		g.follow(l, text)
	}
	return g.state != idle
}

// begin reports whether the line begins something.
func (g *Log) begin(l logline.Line, text string) bool {
	if text == "Failing tests:" || text == "Failing invariants:" || text == "Blocking test failures:" {
		g.state = beforeList
	} else if m := messageStart.FindStringSubmatch(text); m != nil {
		g.message, g.state = Failure{Location: logline.Clip(m[1]), Message: logline.Lines{}.Add(l)}, inMessage
	} else if m := attempt.FindStringSubmatch(text); m != nil {
		g.message.Name = logline.Clip(strings.ReplaceAll(m[1], `\"`, `"`))
		g.attempts = add(g.attempts, g.message)
		g.message, g.state = Failure{}, idle
	} else if m := verdict.FindStringSubmatch(text); m != nil {
		g.name(m[1], l)
		g.state = afterVerdict
	} else {
		return false
	}
	return true
}

func (g *Log) follow(l logline.Line, text string) {
	const maxMessageLines = 40
	switch g.state {
	case beforeList, inList:
		if name, ok := listed(text); ok {
			g.name(name, l)
			g.state = inList
			return
		}
		if text == "" && g.state == beforeList {
			return
		}
	case inMessage:
		if text != "" && len(g.message.Message) < maxMessageLines {
			g.message.Message = g.message.Message.Add(l)
			return
		}
	case afterVerdict:
		message, ok := strings.CutPrefix(text, "Message: ")
		if last := &g.failures[len(g.failures)-1]; ok && last.Heading.Number == l.Number-1 {
			last.Message = logline.Lines{}.Add(logline.Line{Number: l.Number, Text: message})
		}
	}
	g.state = idle
}

// listed returns the name on a line of a summary's list. Every name has a tag,
// such as "[sig-node]", which tells it from the text that may follow the list.
func listed(text string) (string, bool) {
	name := strings.TrimPrefix(text, "* ")
	return name, strings.Contains(name, "[") && strings.Contains(name, "]") && !strings.HasPrefix(name, "{")
}

func (g *Log) name(name string, l logline.Line) {
	g.failures = add(g.failures, Failure{Name: logline.Clip(name), Heading: logline.Line{Number: l.Number, Text: logline.Clip(strings.TrimSpace(l.Text))}})
}

// add appends f unless its test is there already. ci-operator prints the end
// of a failed step's log twice.
func add(failures []Failure, f Failure) []Failure {
	if len(failures) >= MaxFailures || index(failures, f.Name) >= 0 {
		return failures
	}
	return append(failures, f)
}

func index(failures []Failure, name string) int {
	return slices.IndexFunc(failures, func(f Failure) bool { return f.Name == name })
}

// Failures returns the tests that the summary lists, each with the message of
// its first failed attempt.
func (g *Log) Failures() []Failure {
	failures := slices.Clone(g.failures)
	for i, f := range failures {
		if j := index(g.attempts, f.Name); j >= 0 {
			failures[i].Location, failures[i].Message = g.attempts[j].Location, g.attempts[j].Message.Trim()
		}
	}
	return failures
}

// Location returns FILE:LINE if text is the first line of a test's message, or else "".
func Location(text string) string {
	if m := messageStart.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

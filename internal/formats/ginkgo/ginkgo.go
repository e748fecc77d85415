// Package ginkgo reads what Ginkgo v1 and v2 print about failed specs, in a log
// or in the text of a JUnit failure.
package ginkgo

import (
	"regexp"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// State is the way in which a spec failed.
type State string

// The states. A spec that was TimedOut or Interrupted may be innocent: it was
// merely running when the suite ended.
const (
	Failed      State = "failed"
	Panicked    State = "panicked"
	TimedOut    State = "timed out"
	Interrupted State = "interrupted"
	Aborted     State = "aborted"
)

// states maps the words of both versions' headers and summaries.
var states = map[string]State{
	"FAILED": Failed, "FAIL": Failed, "Failure": Failed, "Fail": Failed,
	"PANICKED": Panicked, "Panic": Panicked,
	"TIMEDOUT": TimedOut, "Timeout": TimedOut,
	"INTERRUPTED": Interrupted, "ABORTED": Aborted,
}

// A Failure is a spec, or a hook of the whole suite, that failed.
type Failure struct {
	// Name is the spec's full text without the node, or a suite hook's own
	// name, such as "[BeforeSuite]".
	Name string
	// Node is where it failed, such as "It", "AfterEach" or "BeforeSuite".
	Node  string
	State State
	// Location is FILE:LINE of the failed assertion. For a panic it is the
	// first frame outside Go's runtime, Ginkgo and Gomega.
	Location string
	// Message is empty if only the suite's summary named the spec.
	Message logline.Lines
	// Step is the last STEP before the failure, if the report has a timeline.
	Step logline.Line
	// Attempts counts the times that the spec failed.
	Attempts int
	// Heading is the line that announces the failure, or its line in the summary.
	Heading logline.Line
	// From and To are the lines among which the spec's own output lies, such as
	// its dump of events: from the end of the failure before it to its own end.
	From, To int
}

// InSuiteHook reports whether the failure is in a hook of the whole suite.
func (f Failure) InSuiteHook() bool { return IsSuiteHook(f.Node) }

// IsSuiteHook reports whether the node is a hook of the whole suite.
func IsSuiteHook(node string) bool { return strings.Contains(node, "Suite") }

var nodeMarker = regexp.MustCompile(`\[(It|Measurement|(?:Just)?(?:Before|After)Each|(?:Before|After)All|Report(?:Before|After)Each|(?:Synchronized|Report)?(?:Before|After)Suite|DeferCleanup(?: \((?:Each|All|Suite)\))?)\]`)

// SplitName separates a spec's name from the marker of its node, so that a
// spec has one name in the log, in the summary and in JUnit. The node is empty
// if the text has no marker.
func SplitName(text string) (name, node string) {
	if m := nodeMarker.FindStringSubmatchIndex(text); m != nil {
		node = strings.Clone(text[m[2]:m[3]])
		if !IsSuiteHook(node) {
			text = text[:m[0]] + text[m[1]:]
		} else if strings.TrimSpace(text[m[1]:]) == node {
			text = text[:m[1]] // Version 1 names a suite hook twice.
		}
	}
	name = strings.Join(strings.Fields(strings.Replace(text, "[Top Level]", "", 1)), " ")
	return logline.Clip(name), node
}

// ParseFailure reads the text of a failure in Ginkgo's JUnit, and sets Message,
// Location, Node and State. It reports whether the text has Ginkgo's form.
func ParseFailure(text logline.Lines) (Failure, bool) {
	text = text.Trim()
	if len(text) == 0 {
		return Failure{}, false
	}
	first := text[0].Text
	if isLocation(first) {
		return parseV1(text), true
	}
	if !messageStart.MatchString(first) && !strings.Contains(text.String(), "\nIn [") {
		return Failure{}, false
	}
	b := block{Failure: Failure{State: Failed}, part: inBody}
	for _, l := range text {
		b.read(l)
	}
	return b.finish(), true
}

// parseV1 reads the spec's location, the message, the failure's location and,
// after a panic, its value and stack.
func parseV1(text logline.Lines) Failure {
	b := block{Failure: Failure{State: Failed, Location: text[0].Text}, part: inMessage}
	for _, l := range text[1:] {
		switch {
		case b.part == inMessage && isLocation(l.Text):
			b.Location, b.part = l.Text, inRest
		case b.part == inRest && strings.HasPrefix(l.Text, "Panic: "):
			b.State, b.Message, b.part = Panicked, b.Message.Add(l), inStack
		default:
			b.read(l)
		}
	}
	return b.finish()
}

var location = regexp.MustCompile(`^\S+\.go:\d+$`)

func isLocation(text string) bool {
	return strings.Contains(text, ".go:") && location.MatchString(text)
}

package ginkgo

import (
	"regexp"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// A part is one of the parts of a failed spec's report, in their order.
type part int

const (
	inName    part = iota // The containers' texts and their locations.
	inBody                // Timeline, captured output and, before v2.5, an unmarked message.
	inMessage             // A message that began with its state.
	inPanic               // The panic's value, which follows the message's location.
	inStack
	inRest
)

// A block is the report of one failed spec, while it is being read.
type block struct {
	Failure
	part    part
	margin  string // An unknown prefix that stood before the heading.
	title   string
	section bool // Within a timeline or captured output.
	failed  bool // The timeline has reached the failure.
	// logged is the failure as Kubernetes' e2e framework logs it. It stands in
	// for the message of a report that was cut short.
	logged logline.Lines
}

var (
	messageStart  = regexp.MustCompile(`^\[(FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\] `)
	timelineEntry = regexp.MustCompile(`^\[[A-Z]+\] in \[([^\]]+)\] - (\S+)`)
	messageEnd    = regexp.MustCompile(`^In \[([^\]]+)\] at: (\S+)`)
	annotation    = regexp.MustCompile(`^::error file=([^,]+),line=(\d+)::`)
	stackFrame    = regexp.MustCompile(`^(\S+\.go:\d+)(?: \+0x[0-9a-f]+| \(0x[0-9a-f]+\))?$`)
	frameworkFile = regexp.MustCompile(`(?:^|/src/)(?:internal/)?(?:runtime|reflect|testing)/|/onsi/(?:ginkgo|gomega)[^/]*/`)
)

func (b *block) read(l logline.Line) {
	text := strings.TrimSpace(l.Text)
	b.To = l.Number
	switch b.part {
	case inName:
		b.readName(l, text)
	case inBody:
		b.readBody(l, text)
	case inMessage, inPanic:
		b.readMessage(l, text)
	case inStack:
		if m := stackFrame.FindStringSubmatch(text); m != nil && !frameworkFile.MatchString(m[1]) {
			b.Location, b.part = logline.Clip(m[1]), inRest
		}
	case inRest:
		if text == "Full Stack Trace" && b.State == Panicked && frameworkFile.MatchString(b.Location) {
			b.part = inStack
		}
	}
}

func (b *block) readName(l logline.Line, text string) {
	// A location may follow the marker of a node, as in "[It] file.go:12".
	last := text[strings.LastIndexByte(text, ' ')+1:]
	switch {
	case text == "":
		b.part = inBody
	case isLocation(last) && (last == text || strings.HasPrefix(text, "[")):
		b.Location = logline.Clip(last)
	case messageStart.MatchString(text), opensSection(text),
		// Nothing follows a name that is on one line but its location.
		b.Location == "" && b.title != "":
		b.part = inBody
		b.readBody(l, text)
	default:
		b.title = logline.Clip(b.title + " " + text)
	}
}

func opensSection(text string) bool {
	return strings.HasSuffix(text, " >>") || strings.HasPrefix(text, "::group::")
}

func (b *block) readBody(l logline.Line, text string) {
	switch {
	case strings.HasPrefix(text, "[") && messageStart.MatchString(text):
		if m := timelineEntry.FindStringSubmatch(text); m != nil {
			if !b.failed {
				b.Node, b.Location = logline.Clip(m[1]), logline.Clip(m[2])
			}
			b.failed = true
			return
		}
		b.State = states[messageStart.FindStringSubmatch(text)[1]]
		b.Message, b.part = logline.Lines{}.Add(l), inMessage
	case opensSection(text):
		b.section = true
	case strings.HasPrefix(text, "<< "), text == "::endgroup::":
		b.section = false
	case strings.HasPrefix(text, "STEP: "):
		if !b.failed {
			b.Step = logline.Line{Number: l.Number, Text: logline.Clip(text)}
		}
	case b.section:
		if b.logged == nil && strings.Contains(text, ": FAIL: ") {
			b.logged, b.failed = b.logged.Add(l), true
		}
	case isLocation(text) && b.endsMessage():
		b.Location, b.part = logline.Clip(text), inRest
	default:
		b.readMessage(l, text)
	}
}

// endsMessage reports whether a bare location is version 1's end of the
// message, and not a part of it.
func (b *block) endsMessage() bool {
	n := len(b.Message)
	return n > 0 && (b.State == Panicked || strings.TrimSpace(b.Message[n-1].Text) == "")
}

func (b *block) readMessage(l logline.Line, text string) {
	if m := messageEnd.FindStringSubmatch(text); m != nil {
		b.Node = logline.Clip(m[1])
		b.endMessage(m[2])
	} else if m := annotation.FindStringSubmatch(text); m != nil {
		b.endMessage(m[1] + ":" + m[2])
	} else if text == "Full Stack Trace" {
		b.part = inRest
		b.read(l)
	} else if text != "" || len(b.Message) > 0 && b.part != inPanic {
		b.Message = b.Message.Add(l)
	}
}

func (b *block) endMessage(location string) {
	b.Location, b.part = logline.Clip(location), inRest
	if b.State == Panicked {
		b.part = inPanic
	}
}

func (b *block) finish() Failure {
	f := b.Failure
	name, node := SplitName(b.title)
	if f.Node == "" {
		f.Node = node
	}
	if f.Name = name; name == "" && f.InSuiteHook() {
		f.Name = "[" + f.Node + "]"
	}
	if f.Message = f.Message.Trim(); f.Message == nil {
		f.Message = b.logged.Trim()
	}
	f.Attempts = 1
	return f
}

package ginkgo

import (
	"regexp"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// Limits on what is read from one log.
const (
	// MaxFailures is the most failures that are kept. The first are kept.
	MaxFailures   = 300
	maxSuites     = 1000
	maxBlockLines = 50_000 // A report with its timeline.
	maxLoneLines  = 500    // A message without a heading, which may be another tool's.
)

// A Log collects Ginkgo's results from a log. It is a [logline.Reader], and its
// zero value is ready for use.
type Log struct {
	suites  []Suite
	current Suite
	open    *block
	early   *Failure // A message that came before its heading, as under -vv.
	lastEnd int      // The last line of the last report.
	kept    int

	summary     []Failure
	summarizing bool // The summary's title has been read, and its end has not.
}

// Triggers implements [logline.Reader].
func (*Log) Triggers() []string {
	return []string{
		"Running Suite: ", "Will run ", "Summarizing ", " Specs in ", "FAIL! -", "SUCCESS! ", "[FLAKEY TEST",
		"[FAILED] ", "[PANICKED", "[TIMEDOUT] ", "[INTERRUPTED] ", "[ABORTED] ", "[FAIL] ",
		"Failure [", "Panic [", "Timeout [", " in Spec Setup (", " in Spec Teardown (",
		"[Fail] ", "[Panic!] ", "[Timeout...] ",
	}
}

var (
	headingV2 = regexp.MustCompile(`(?:(?:•|\+|\[([A-Za-z() ]+)\])!? )?\[(FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\](?: DURING REPETITION #\d+)? \[[\d.]+ seconds\]$`)
	headingV1 = regexp.MustCompile(`(?:(?:•|\+)(?:!|\.\.\.)? )?\b(Failure|Panic|Timeout)(?: in Spec \w+ \((\w+)\))? \[[\d.]+ seconds\]$`)
	entry     = regexp.MustCompile(`\[(FAIL|Fail|PANICKED!|Panic!|TIMEDOUT|Timeout\.\.\.|INTERRUPTED|ABORTED)\] (.*)`)
)

const delimiter = "------------------------------"

// Read implements [logline.Reader].
func (g *Log) Read(l logline.Line) bool {
	l.Text = strings.TrimRight(logline.Strip(l.Text), " \t")
	if b := g.open; b != nil {
		text := logline.StripLike(l.Text, b.margin)
		if !endsBlock(b, l.Number, text) {
			b.read(logline.Line{Number: l.Number, Text: text})
			return true
		}
		g.closeBlock()
	}
	return g.openBlock(l) || g.readSummary(l) || g.openMessage(l)
}

func endsBlock(b *block, number int, text string) bool {
	length := number - b.Heading.Number
	return text == delimiter || length > maxBlockLines ||
		b.Heading.Text == "" && (b.part == inRest || length > maxLoneLines) || // A message alone has no delimiter.
		strings.HasPrefix(text, "Running Suite: ") ||
		strings.HasPrefix(text, "Summarizing ") || strings.HasPrefix(text, "[Fail] ") ||
		strings.HasPrefix(text, "Ran ") && ran.MatchString(text) ||
		strings.HasPrefix(text, "•") && strings.HasSuffix(text, " seconds]")
}

// openBlock starts a report if l is the heading of one.
func (g *Log) openBlock(l logline.Line) bool {
	if !strings.HasSuffix(l.Text, " seconds]") || g.kept >= MaxFailures {
		return false
	}
	var whole, state, node string
	if m := headingV2.FindStringSubmatch(l.Text); m != nil {
		whole, node, state = m[0], m[1], m[2]
	} else if m := headingV1.FindStringSubmatch(l.Text); m != nil {
		whole, state, node = m[0], m[1], m[2]
	} else {
		return false
	}
	g.open = &block{
		Failure: Failure{
			Node:    logline.Clip(node),
			State:   states[state],
			Heading: logline.Line{Number: l.Number, Text: logline.Clip(whole)},
			From:    g.lastEnd + 1,
			To:      l.Number,
		},
		margin: logline.Clip(strings.TrimSuffix(l.Text, whole)),
	}
	return true
}

// openMessage starts a report without a heading if l begins a message.
func (g *Log) openMessage(l logline.Line) bool {
	text := strings.TrimSpace(l.Text)
	if g.kept >= MaxFailures || !messageStart.MatchString(text) || timelineEntry.MatchString(text) {
		return false
	}
	g.open = &block{Failure: Failure{Heading: logline.Line{Number: l.Number}, From: g.lastEnd + 1}, part: inBody}
	g.open.read(l)
	return true
}

func (g *Log) closeBlock() {
	if g.open == nil {
		return
	}
	f := g.open.finish()
	g.open = nil
	if f.Heading.Text == "" {
		if g.early == nil && len(f.Message) > 0 {
			f.Heading = f.Message[0]
			g.early = &f
		}
		return
	}
	if len(f.Message) == 0 && g.early != nil {
		f.Message, f.Location = g.early.Message, g.early.Location
	}
	g.early, g.lastEnd = nil, f.To
	g.kept++
	g.current.Failures = append(g.current.Failures, f)
}

// readSummary reads the lines with which a suite starts and ends. It reports
// whether l was one that another follows.
func (g *Log) readSummary(l logline.Line) bool {
	if m := entry.FindStringSubmatch(l.Text); m != nil && !timelineEntry.MatchString(m[0]) {
		// Other tools print "[FAIL]" too, but with neither a node nor that title.
		name, node := SplitName(m[2])
		if name == "" || node == "" && !g.summarizing || len(g.summary) >= MaxFailures || g.kept >= 2*MaxFailures {
			return false
		}
		heading := logline.Line{Number: l.Number, Text: logline.Clip(m[0])}
		g.summary = append(g.summary, Failure{Name: name, Node: node, State: states[strings.TrimRight(m[1], "!.")], Heading: heading, Attempts: 1})
		return true
	}
	if n := len(g.summary); n > 0 && g.summary[n-1].Heading.Number == l.Number-1 {
		if last := l.Text[strings.LastIndexAny(l.Text, " \t")+1:]; isLocation(last) {
			g.summary[n-1].Location = logline.Clip(last)
		}
	}
	g.readSuite(l)
	return false
}

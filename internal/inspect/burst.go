package inspect

import (
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/steps"
	"github.com/scalewarden/scalewarden/internal/scan"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// A doomed run prints millions of errors. A collector folds them into bursts, and
// keeps a bounded number of those: the first, and the last, which are nearest to the failure.
const (
	firstBursts = 4
	lastBursts  = 12
	// maxSamples is how many matches of a burst are kept, for the resources that they name.
	maxSamples = 8
	// leadUpLines is how many lines before a burst are kept.
	leadUpLines = 8
	// maxFactHits is how often a fact's groups are read. After that only its place is followed.
	maxFactHits = 200
)

// How many lines without any error end a burst.
const (
	causeGap   = 20
	symptomGap = 100
	// outageGap is for symptoms that have come so often that a pause is no recovery.
	outageGap   = 5000
	outageCount = 10
	// symptomPause is the time after which a few symptoms were only a blip.
	symptomPause = 30 * time.Minute
)

// A burst is the matches of one signature that follow each other closely.
type burst struct {
	samples []sample
	// before and after are the neighbours of the first match.
	before, after logline.Lines
	// stamped is the first line with a time in it, at or just before the first match.
	stamped     string
	first, last int
	count       int
	// errorsAtFirst and errorsAtLast are the log's number of errors up to those lines.
	errorsAtFirst, errorsAtLast int
	// failedAt is the first sign of failure at or after the last match, or 0.
	failedAt  int
	pending   bool
	recovered bool
}

type sample struct {
	signature.Match
	number int
}

// A series is the bursts of one signature, or of all symptoms of an outage.
type series struct{ bursts []*burst }

// A factSeries follows one fact signature.
type factSeries struct {
	hits int
	// names are the groups that its latest match captured.
	names []string
}

// A collector turns the hits in one log into bursts and signs. Its work for a hit
// that continues a burst is a few comparisons.
type collector struct {
	steps    steps.Log
	stepLine int

	series  map[*signature.Signature]*series
	ordered []*series
	outage  series
	// pending are the bursts that neither progress nor a failure has followed yet.
	pending []*burst

	errors, errorLine int
	// failed, exited and pinned are the last lines with each kind of wrapper.
	failed, exited, pinned int

	factSeries map[*signature.Signature]*factSeries
	facts      map[string]string
	// firstLine and lastLine say where each fact was captured.
	firstLine, lastLine map[string]int
	undeleted           []sample
	progress            int
	// cleanup is where a script first began to clean up since tests last passed, with no failure in between.
	cleanup int
}

func newCollector(start time.Time) *collector {
	c := &collector{
		steps:      steps.Log{Start: start},
		series:     map[*signature.Signature]*series{},
		factSeries: map[*signature.Signature]*factSeries{},
		facts:      map[string]string{},
		firstLine:  map[string]int{},
		lastLine:   map[string]int{},
	}
	c.ordered = []*series{&c.outage}
	return c
}

// Triggers implements [logline.Reader].
func (c *collector) Triggers() []string { return c.steps.Triggers() }

// Read implements [logline.Reader]. It follows the steps, since a burst belongs to one of them.
func (c *collector) Read(l logline.Line) bool {
	c.stepLine = l.Number
	return c.steps.Read(l)
}

func (c *collector) hit(h *scan.Hit) {
	s := h.Signature
	switch s.Role {
	case signature.Noise:
	case signature.Fact:
		c.fact(h)
	case signature.Recovery:
		c.recover(h.Number, s.Category)
	case signature.Wrapper:
		c.countError(h.Number)
		if s.Generic || s.Transient {
			c.exited = h.Number
		} else {
			c.failed = h.Number
		}
		c.failure(h.Number, !s.Generic)
	default:
		if s.Role == signature.Cause && s.Category.IsInfrastructure() && isDiffLine(h.Line().Text) {
			return
		}
		c.countError(h.Number)
		c.extend(h)
		// A tool's own "X failed" is as good a sign of failure as its exit.
		if s.Role == signature.Timeout || s.Role == signature.Cause && s.Generic && !s.Transient {
			c.failure(h.Number, true)
		}
	}
}

// isDiffLine reports whether line is indented code or data in a diff. An error's
// text there is quoted, and did not happen. A shell's trace has only one space.
func isDiffLine(line string) bool {
	if line == "" || line[0] != '-' && line[0] != '+' {
		return false
	}
	return strings.HasPrefix(line[1:], "\t") || strings.HasPrefix(line[1:], " \t") || strings.HasPrefix(line[1:], "  ")
}

func (c *collector) countError(line int) {
	if line != c.errorLine {
		c.errors, c.errorLine = c.errors+1, line
	}
}

// failure records a sign of failure. After a firm one, progress no longer clears what came before.
func (c *collector) failure(line int, firm bool) {
	for _, b := range c.pending {
		if b.failedAt == 0 {
			b.failedAt = line
		}
		b.pending = !firm
	}
	if firm {
		c.pending, c.pinned = c.pending[:0], line
	}
}

func (c *collector) recover(line int, category diagnose.Category) {
	if category == "" {
		c.progress = line
	}
	c.pending = slices.DeleteFunc(c.pending, func(b *burst) bool {
		b.recovered = category == "" || category == b.samples[0].Signature.Category
		b.pending = !b.recovered
		return b.recovered
	})
}

func (c *collector) extend(h *scan.Hit) {
	s := c.seriesOf(h.Signature)
	var b *burst
	if n := len(s.bursts); n > 0 && c.continues(s.bursts[n-1], h) {
		b = s.bursts[n-1]
	} else {
		b = c.open(s, h)
	}
	if b.last == h.Number {
		return
	}
	if len(b.samples) < maxSamples {
		b.samples = append(b.samples, sampleOf(h))
	}
	b.count++
	b.last, b.errorsAtLast, b.failedAt = h.Number, c.errors, 0
	switch {
	case c.pinned == h.Number:
		// The line's wrapper came first among its hits.
		b.failedAt = h.Number
	case !b.pending:
		b.pending, c.pending = true, append(c.pending, b)
	}
}

func (c *collector) seriesOf(sig *signature.Signature) *series {
	// One outage shows as refused API calls, SSH timeouts and lost nodes in turn.
	if sig.Role == signature.Symptom && sig.Category == diagnose.EnvironmentLost && !sig.Generic {
		return &c.outage
	}
	s := c.series[sig]
	if s == nil {
		s = &series{}
		c.series[sig], c.ordered = s, append(c.ordered, s)
	}
	return s
}

func (c *collector) continues(b *burst, h *scan.Hit) bool {
	quiet := h.Number - b.last - (c.errors - b.errorsAtLast)
	switch {
	case b.recovered:
		return false
	case h.Signature.Role != signature.Symptom:
		return quiet <= causeGap && c.stepLine <= b.last
	case b.count >= outageCount:
		return quiet <= outageGap
	case quiet > symptomGap || c.stepLine > b.last:
		return false
	case quiet == 0:
		return true
	}
	began, known := logline.Time(b.stamped, c.steps.Start)
	now, nowKnown := logline.Time(stampedLine(h), c.steps.Start)
	return !known || !nowKnown || began.Year() != now.Year() || now.Sub(began) < time.Duration(b.count)*symptomPause
}

func (c *collector) open(s *series, h *scan.Hit) *burst {
	if len(s.bursts) == firstBursts+lastBursts {
		dropped := s.bursts[firstBursts]
		c.pending = slices.DeleteFunc(c.pending, func(b *burst) bool { return b == dropped })
		s.bursts = slices.Delete(s.bursts, firstBursts, firstBursts+1)
	}
	b := &burst{
		before: plain(h.Before(leadUpLines)), after: plain(h.After(3)),
		stamped: stampedLine(h), first: h.Number, errorsAtFirst: c.errors,
	}
	s.bursts = append(s.bursts, b)
	return b
}

// stampedLine returns the start of the hit's line, or of the nearest before it that has a time.
func stampedLine(h *scan.Hit) string {
	const stampBytes = 400
	lines := append(h.Before(3), h.Line())
	for _, l := range slices.Backward(lines) {
		text := l.Stamp + l.Text[:min(len(l.Text), stampBytes)]
		if _, ok := logline.Time(text, time.Time{}); ok {
			return strings.Clone(text)
		}
	}
	return ""
}

// sampleOf keeps a match, and of a very long line only the part around it.
func sampleOf(h *scan.Hit) sample {
	m := h.Match()
	if len(m.Text) > logline.MaxLineBytes {
		start, _ := m.Span()
		from := max(0, start-logline.MaxLineBytes/2)
		// Starting at a word keeps a secret whole, so that it is recognized.
		if from > 0 {
			from += strings.IndexAny(m.Text[from:start], " \t,") + 1
		}
		m.Text = logline.Clip(strings.ToValidUTF8(m.Text[from:], ""))
	}
	return sample{Match: m, number: h.Number}
}

func plain(lines []scan.Line) logline.Lines {
	out := make(logline.Lines, len(lines))
	for i, l := range lines {
		out[i] = logline.Line{Number: l.Number, Text: logline.Clip(l.Text)}
	}
	return out
}

func (c *collector) fact(h *scan.Hit) {
	f := c.factSeries[h.Signature]
	if f == nil {
		f = &factSeries{}
		c.factSeries[h.Signature] = f
	}
	if f.hits++; f.hits <= maxFactHits {
		f.names = f.names[:0]
		for name, value := range h.Match().Captures() {
			f.names, c.facts[name] = append(f.names, name), logline.Clip(value)
			if c.firstLine[name] == 0 {
				c.firstLine[name] = h.Number
			}
		}
	}
	for _, name := range f.names {
		c.lastLine[name] = h.Number
		switch name {
		case "undeleted":
			c.undeleted = append(c.undeleted[max(0, len(c.undeleted)-maxSamples+1):], sampleOf(h))
		case "testsPassed", "testsStarted":
			c.cleanup = 0
		case "cleanup":
			if c.cleanup == 0 && c.lastLine["testsPassed"] > max(c.failed, c.exited, c.lastLine["testsStarted"]) {
				c.cleanup = h.Number
			}
		}
	}
}

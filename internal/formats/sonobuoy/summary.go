package sonobuoy

import (
	"regexp"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// maxListed is the most failed tests that are kept of one log.
const maxListed = 300

// A Summary collects the failed tests that "sonobuoy results" and "sonobuoy e2e"
// print. It is a [logline.Reader], and its zero value is ready for use.
type Summary struct {
	// Failed has a line for each test, which holds only its name.
	Failed logline.Lines

	pluginLine int
	listing    bool
}

// Triggers implements [logline.Reader].
func (*Summary) Triggers() []string { return []string{"Plugin: ", "Failed tests:", "failed tests: "} }

var countedList = regexp.MustCompile(`^failed tests: [1-9]\d*$`)

// Read implements [logline.Reader].
func (s *Summary) Read(l logline.Line) bool {
	// Maven prints "Failed tests:" too, but not below a plugin's totals.
	const totalsLines = 10
	text := strings.TrimSpace(logline.Strip(l.Text))
	switch {
	case strings.HasPrefix(text, "Plugin: "):
		s.pluginLine, s.listing = l.Number, false
	case text == "Failed tests:":
		s.listing = s.pluginLine > 0 && l.Number-s.pluginLine <= totalsLines
	case countedList.MatchString(text):
		s.listing = true
	case s.listing && len(s.Failed) < maxListed && (strings.HasPrefix(text, "[") || strings.Contains(text, " should ")):
		s.Failed = append(s.Failed, logline.Line{Number: l.Number, Text: logline.Clip(text)})
	default:
		// The list has no end mark, and a plugin's own error stands in it like a test.
		s.listing = false
	}
	return s.listing
}

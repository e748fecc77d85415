package rank

import (
	"slices"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/scan"
)

const (
	// maxPassages bounds what an Early keeps.
	maxPassages = 300
	// maxLooks bounds its work on a log that prints errors all the time.
	maxLooks = 50_000
)

// Early keeps the plainest errors of a whole log, so that one is ranked even when
// the log goes on for longer than its tail. It is a [logline.Reader], and its zero
// value is ready for use.
type Early struct {
	lines []scan.Line
	seen  map[string]bool
	looks int
	// wanted is the number of lines that the current passage still lacks.
	wanted int
}

// Triggers implements [logline.Reader].
func (*Early) Triggers() []string {
	return []string{"error: ", "Error: ", "error[E", "ERROR", "FAIL:", "FAILED", "FAILURE", "fatal: ", "FATAL", "Exception: ", "panicked at "}
}

// Read implements [logline.Reader]. It keeps the first error of each shape, with the lines after it.
func (e *Early) Read(l logline.Line) bool {
	e.looks++
	text := logline.Strip(l.Text)
	if e.wanted == 0 {
		shape := shapeOf(text)
		if e.seen[shape] || len(e.seen) >= maxPassages {
			return false
		}
		if e.seen == nil {
			e.seen = map[string]bool{}
		}
		e.seen[shape], e.wanted = true, MaxLines
	}
	stamp := l.Text[:len(l.Text)-len(text)]
	e.lines = append(e.lines, scan.Line{Number: l.Number, Stamp: logline.Clip(stamp), Text: logline.Clip(text)})
	e.wanted--
	return e.wanted > 0
}

// Done implements [scan.Finisher].
func (e *Early) Done() bool {
	return e.wanted == 0 && (e.looks >= maxLooks || len(e.seen) >= maxPassages)
}

// Before returns the lines that were kept from before the log's tail, and then the tail.
func (e *Early) Before(tail []scan.Line) []scan.Line {
	if len(tail) == 0 {
		return nil
	}
	n, _ := slices.BinarySearchFunc(e.lines, tail[0].Number, func(l scan.Line, number int) int { return l.Number - number })
	return slices.Concat(e.lines[:n], tail)
}

// Package rank finds the lines that most likely explain a failure, in the output
// of a tool for which there is no signature.
package rank

import "github.com/scalewarden/scalewarden/internal/scan"

// MaxLines is the length of the longest Excerpt.
const MaxLines = 6

// Excerpt is a passage that may explain a failure.
type Excerpt struct {
	// Lines are consecutive, and include Focus.
	Lines []scan.Line
	// Focus is the most telling of them.
	Focus scan.Line
	// Score orders the excerpts of one log.
	Score float64
}

// Excerpts returns up to n passages of lines, best first.
func Excerpts(lines []scan.Line, n int) []Excerpt {
	if len(lines) == 0 || n == 0 {
		return nil
	}
	return []Excerpt{{Lines: lines[max(0, len(lines)-MaxLines):], Focus: lines[len(lines)-1]}}
}

package scan

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// Line is a line of a log as a terminal would show it, in valid UTF-8.
type Line struct {
	// Number counts from 1, as Spyglass does.
	Number int
	// Stamp holds the timestamps and other prefixes that CI systems put before
	// Text, which is what the program printed.
	Stamp, Text string
}

// String returns the whole line.
func (l Line) String() string { return l.Stamp + l.Text }

func newLine(number int, raw []byte) Line {
	whole := validText(raw)
	text := logline.Strip(whole)
	return Line{Number: number, Stamp: whole[:len(whole)-len(text)], Text: text}
}

// validText returns raw with a replacement character for each invalid byte, which
// is how patterns see it.
func validText(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	return strings.Map(func(r rune) rune { return r }, string(raw))
}

// linesAfter returns up to n lines from the start of text, which follows line number.
func linesAfter(text []byte, number, n int) []Line {
	var lines []Line
	for raw := range bytes.Lines(text) {
		if len(lines) >= n {
			break
		}
		number++
		lines = append(lines, newLine(number, raw[:len(raw)-1]))
	}
	return lines
}

// linesBefore returns up to n lines from the end of text, which precedes line number.
func linesBefore(text []byte, number, n int) []Line {
	var lines []Line
	for len(text) > 0 && len(lines) < n {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		number--
		lines = append(lines, newLine(number, text[start:len(text)-1]))
		text = text[:start]
	}
	slices.Reverse(lines)
	return lines
}

// Hit is a line that matches a signature. Its methods do their work when they are
// called, so counting a Hit costs next to nothing.
type Hit struct {
	Signature *signature.Signature
	// Number is the line's number.
	Number int

	scanner    *Scanner
	pattern    int
	text       []byte
	start, end int
}

func (h *Hit) point(pattern, number, start, end int) {
	h.Signature = h.scanner.opts.Signatures.MatchOf(pattern, "").Signature
	h.Number, h.pattern, h.start, h.end = number, pattern, start, end
}

// Line returns the line, which may be as long as MaxLine.
func (h *Hit) Line() Line { return newLine(h.Number, h.text[h.start:h.end]) }

// Match returns the match, for its captures. It stays valid.
func (h *Hit) Match() signature.Match {
	return h.scanner.opts.Signatures.MatchOf(h.pattern, h.Line().Text)
}

// Before returns up to n lines before the hit.
func (h *Hit) Before(n int) []Line {
	near := linesBefore(h.text[:h.start], h.Number, n)
	far := h.scanner.past.last(h.Number-len(near), n-len(near))
	return append(far, near...)
}

// After returns up to n lines after the hit, of those that have been fed.
func (h *Hit) After(n int) []Line {
	lines := linesAfter(h.text[h.end+1:], h.Number, n)
	// Only the next chunk is certain to have been read, whatever the number of cores.
	if later := h.scanner.inFlight; len(lines) < n && len(later) > 0 {
		later[0].searched.Wait()
		lines = append(lines, linesAfter(later[0].text, h.Number+len(lines), n-len(lines))...)
	}
	return lines
}

// history holds the buffers of the last TailBytes of lines that have been delivered.
type history struct {
	buffers [][]byte
	size    int
}

// add takes over a buffer of lines, and returns one that is free, or nil.
func (h *history) add(lines []byte) (free []byte) {
	h.size += len(lines)
	if n := len(h.buffers); n > 0 && len(h.buffers[n-1])+len(lines) <= cap(h.buffers[n-1]) {
		h.buffers[n-1], free = append(h.buffers[n-1], lines...), lines
	} else {
		h.buffers = append(h.buffers, lines)
	}
	for h.size-len(h.buffers[0]) >= TailBytes {
		free, h.size = h.buffers[0], h.size-len(h.buffers[0])
		h.buffers = slices.Delete(h.buffers, 0, 1)
	}
	return free
}

// last returns up to n of the lines within the last TailBytes, which precede line number.
func (h *history) last(number, n int) []Line {
	var lines []Line
	room := TailBytes
	for _, text := range slices.Backward(h.buffers) {
		if len(lines) >= n || room <= 0 {
			break
		}
		if room -= len(text); room < 0 {
			_, text, _ = bytes.Cut(text[-room-1:], lineFeed)
		}
		lines = append(linesBefore(text, number-len(lines), n-len(lines)), lines...)
	}
	return lines
}

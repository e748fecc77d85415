// Package logline holds what the readers of log formats share: numbered lines,
// the contract by which a scanner hands them over, and the prefixes and
// timestamps that lines carry.
package logline

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Line is one line of a file, without its line ending and colour codes.
type Line struct {
	Number int // The first line of a file is 1.
	Text   string
}

// A Reader picks one tool's output out of a log, while seeing only a small
// part of that log. A Reader is not safe for concurrent use.
type Reader interface {
	// Triggers returns the case-sensitive literals that mark a line of interest.
	Triggers() []string
	// Read is called in log order with each line that holds a trigger. While it
	// returns true it also gets the very next line, whatever that holds. It
	// copies the text that it keeps.
	Read(Line) (more bool)
}

// Limits on the text that is kept of one message.
const (
	MaxLineBytes    = 4 << 10
	MaxMessageLines = 200
	MaxMessageBytes = 32 << 10
)

// Lines is a passage of a file. Numbers may skip, and they repeat where the
// file spells several lines in one, as XML and JSON do.
type Lines []Line

// Split returns the lines of text, numbered from first.
func Split(text string, first int) Lines {
	var lines Lines
	for s := range strings.Lines(text) {
		lines = append(lines, Line{first + len(lines), strings.TrimRight(s, "\r\n")})
	}
	return lines
}

// Add appends a clipped copy of l, unless the message limits have been reached.
func (ls Lines) Add(l Line) Lines {
	if len(ls) >= MaxMessageLines {
		return ls
	}
	size := 0
	for _, kept := range ls {
		size += len(kept.Text)
	}
	if size >= MaxMessageBytes {
		return ls
	}
	return append(ls, Line{l.Number, Clip(l.Text)})
}

// Trim returns ls without blank lines at either end, and without the
// indentation that all its lines share. It does not change ls.
func (ls Lines) Trim() Lines {
	blank := func(l Line) bool { return strings.TrimSpace(l.Text) == "" }
	for len(ls) > 0 && blank(ls[0]) {
		ls = ls[1:]
	}
	for len(ls) > 0 && blank(ls[len(ls)-1]) {
		ls = ls[:len(ls)-1]
	}
	if len(ls) == 0 {
		return nil
	}
	shared := Indent(ls[0].Text)
	for _, l := range ls {
		if !blank(l) {
			shared = min(shared, Indent(l.Text))
		}
	}
	ls = slices.Clone(ls)
	for i, l := range ls {
		ls[i].Text = strings.TrimRight(l.Text[min(shared, len(l.Text)):], " \t")
	}
	return ls
}

// String joins the lines with newlines.
func (ls Lines) String() string {
	texts := make([]string, len(ls))
	for i, l := range ls {
		texts[i] = l.Text
	}
	return strings.Join(texts, "\n")
}

// Feed hands r the lines that a scanner would hand it.
func (ls Lines) Feed(r Reader) {
	triggers := r.Triggers()
	more := false
	for _, l := range ls {
		if more || slices.ContainsFunc(triggers, func(t string) bool { return strings.Contains(l.Text, t) }) {
			more = r.Read(l)
		}
	}
}

// Clip returns a copy of at most MaxLineBytes of text, cut between characters.
// The copy keeps no scanner's buffer alive.
func Clip(text string) string {
	if len(text) > MaxLineBytes {
		n := MaxLineBytes
		for n > MaxLineBytes-utf8.UTFMax && !utf8.RuneStart(text[n]) {
			n--
		}
		text = text[:n]
	}
	return strings.Clone(text)
}

// Indent returns the number of spaces and tabs with which text begins.
func Indent(text string) int {
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// Package inert keeps text that others control as text. Whatever a log line,
// a test name or a title holds, the results start no slash command, mention
// nobody, cannot leave their place in the document and move no cursor.
//
// Every function first redacts what looks like a secret. Pass whole strings:
// a secret that was cut in two may no longer look like one, so use Cut.
package inert

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// lazy compiles a pattern on first use, so that starting the program does not pay for it.
func lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// escapeSequence matches a terminal's control sequences and its operating system commands.
var escapeSequence = lazy(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])`)

// printable returns valid UTF-8 whose only control characters are \n and \t.
// It drops escape sequences and the invisible characters that reorder text.
func printable(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapeSequence().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', r >= ' ' && r <= '~':
			return r
		case r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Terminal returns s as plain text that is safe to print. It keeps line breaks and tabs.
func Terminal(s string) string { return Redact(s) }

// Line returns s as one line of plain text, with single spaces.
func Line(s string) string { return strings.Join(strings.Fields(Redact(s)), " ") }

// Cut returns s redacted and then shortened to at most limit bytes, of which
// the last are an ellipsis if anything was dropped. Its cost depends on limit,
// not on the length of s.
func Cut(s string, limit int) string { return (*Redactor)(nil).Cut(s, limit) }

const (
	ellipsis = "…"
	// lookAhead is how far past a cut a secret that spans it is recognized.
	lookAhead = 16 << 10
)

// Cut is the package's Cut, with r's patterns too.
func (r *Redactor) Cut(s string, limit int) string {
	limit = max(limit, 0)
	if len(s)-lookAhead > limit {
		// Redaction shortens, which could bring half a secret at the far end
		// into view. It is dropped, unless it has been recognized.
		if s = r.Redact(s[:limit+lookAhead]); !strings.HasSuffix(s, Redacted) {
			s = s[:max(len(s)-lookAhead/16, 0)]
		}
		s = strings.ToValidUTF8(s, "") + ellipsis
	} else {
		s = r.Redact(s)
	}
	if len(s) <= limit {
		return s
	}
	end := limit - len(ellipsis)
	if end < 0 {
		return ""
	}
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + ellipsis
}

// Mermaid returns s as a label for a Mermaid diagram. Characters that have a
// meaning in some kind of diagram become spaces, since no escape works in all.
func Mermaid(s string) string {
	label := strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) {
			return r
		}
		return ' '
	}, Line(s))), " ")
	if label == "" || mermaidKeyword().MatchString(label) {
		return "·" + label
	}
	return label
}

// mermaidKeyword matches what Mermaid's Gantt grammar reads as a statement or a date at the start of a line.
var mermaidKeyword = lazy(`(?i)^(?:gantt|section|title|click|call|href|dateFormat|axisFormat|tickInterval|includes|excludes|` +
	`inclusiveEndDates|topAxis|todayMarker|weekday|weekend|accTitle|accDescr|\d{4}-\d\d-\d\d)`)

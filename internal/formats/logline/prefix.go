package logline

import "strings"

// A shape is a template for the start of a text. In it 9 stands for one digit,
// + for one or more digits, ~ for any number of spaces, * for a short run of
// anything up to the byte that follows it, and every other byte for itself.
// Shapes cost a few nanoseconds to reject, which matters at a call per line.
type shape string

// maxWildcard is the most bytes that * stands for.
const maxWildcard = 160

// match returns how many bytes at the start of text have the shape, or 0.
func (s shape) match(text string) int {
	n := 0
	for i := range len(s) {
		switch c := s[i]; c {
		case '9', '+':
			if n == len(text) || !isDigit(text[n]) {
				return 0
			}
			for n++; c == '+' && n < len(text) && isDigit(text[n]); {
				n++
			}
		case '~':
			for n < len(text) && text[n] == ' ' {
				n++
			}
		case '*':
			skip := strings.IndexByte(text[n:min(len(text), n+maxWildcard)], s[i+1])
			if skip < 0 {
				return 0
			}
			n += skip
		default:
			if n == len(text) || text[n] != c {
				return 0
			}
			n++
		}
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// prefixes are what CI systems put before each line of another program's
// output. One space follows each, except at the end of an empty line. Each
// begins with 9 or with a byte that stands for itself.
var prefixes = []shape{
	"I9999 99:99:99.999]", "W9999 99:99:99.999]", "E9999 99:99:99.999]", // test-infra's bootstrap.py
	"9999-99-99T99:99:99* ",                        // GitHub Actions, kubectl logs --timestamps
	"9999-99-99 99:99:99.+ |",                      // Zuul
	"9999-99-99 99:99:99.+", "9999-99-99 99:99:99", // ts
	"[9999-99-99*]", "[99:99:99*]", "99:99:99.+", "99:99:99:", "99:99:99", // Jenkins, Buildkite
	"[~+.999999] *]:",            // a systemd unit on the console
	`Step #+ - "*":`, "Step #+:", // Cloud Build
	"#+ +.+",               // BuildKit
	"[pod/*]",              // kubectl logs --prefix
	"stdout F", "stderr F", // CRI container logs
	"INFO[9999-99-99T99:99:99*]", // ci-operator
}

// Strip returns text without the prefixes that CI systems stack before a
// program's own output. The program's indentation stays.
func Strip(text string) string {
	for {
		n := prefixLen(text)
		if n == 0 {
			return text
		}
		text = text[n:]
	}
}

func prefixLen(text string) int {
	if text == "" || text[0] == ' ' || text[0] == '\t' {
		return 0
	}
	first := text[0]
	if isDigit(first) {
		first = '9'
	}
	for _, p := range prefixes {
		if p[0] != first {
			continue
		}
		switch n := p.match(text); {
		case n == 0:
		case n == len(text) || text[n-1] == ' ':
			return n
		case text[n] == ' ':
			return n + 1
		}
	}
	return 0
}

// StripLike removes from text a prefix that equals sample but for its digits.
// A reader that found its marker behind an unknown prefix uses it to clear the
// lines that follow.
func StripLike(text, sample string) string {
	for i := range len(sample) {
		if i == len(text) {
			if strings.TrimSpace(sample[i:]) == "" {
				return ""
			}
			return text
		}
		if text[i] != sample[i] && (!isDigit(text[i]) || !isDigit(sample[i])) {
			return text
		}
	}
	return text[len(sample):]
}

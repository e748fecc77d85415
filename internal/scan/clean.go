package scan

import "bytes"

const (
	escape = 0x1b
	bell   = 0x07
)

// clean rewrites whole lines, in place, to what a terminal would leave of them.
// It keeps every line feed, and so the lines' numbers.
func clean(text []byte) []byte {
	return dropRedrawn(dropEscapes(text))
}

// dropEscapes removes colour codes and the other escape sequences.
func dropEscapes(text []byte) []byte {
	i := bytes.IndexByte(text, escape)
	if i < 0 {
		return text
	}
	kept, rest := text[:i], text[i:]
	for {
		rest = rest[escapeLen(rest):]
		if i = bytes.IndexByte(rest, escape); i < 0 {
			return append(kept, rest...)
		}
		kept, rest = append(kept, rest[:i]...), rest[i:]
	}
}

// escapeLen returns the length of the escape sequence that starts text, by the
// grammar of ECMA-48. Text ends with a line feed, which ends any sequence.
func escapeLen(text []byte) int {
	n, lastParameter := 1, byte('/')
	switch text[1] {
	case '[':
		n, lastParameter = 2, '?'
	case ']':
		// A window title or a link runs to a bell or to the next sequence. One that
		// never ends must not hide the rest of its line.
		n = 2 + bytes.IndexAny(text[2:], "\a\x1b\n")
		switch text[n] {
		case bell:
			return n + 1
		case escape:
			return n
		}
		return 2
	}
	for ' ' <= text[n] && text[n] <= lastParameter {
		n++
	}
	if lastParameter < text[n] && text[n] <= '~' {
		n++
	}
	return n
}

// dropRedrawn keeps, of a line that carriage returns have drawn several times, the
// last drawing that is not blank. A line that ends in CRLF is the simplest case.
func dropRedrawn(text []byte) []byte {
	kept, rest := text[:0], text
	for {
		first := bytes.IndexByte(rest, '\r')
		if first < 0 {
			if len(rest) == len(text) {
				return text
			}
			return append(kept, rest...)
		}
		end := first + bytes.IndexByte(rest[first:], '\n')
		if end == first+1 {
			kept = append(kept, rest[:first]...)
		} else {
			start := bytes.LastIndexByte(rest[:first], '\n') + 1
			kept = append(append(kept, rest[:start]...), lastDrawing(rest[start:end])...)
		}
		kept, rest = append(kept, '\n'), rest[end+1:]
	}
}

func lastDrawing(line []byte) []byte {
	for {
		i := bytes.LastIndexByte(line, '\r')
		if drawing := line[i+1:]; i < 0 || len(bytes.TrimSpace(drawing)) > 0 {
			return drawing
		}
		line = line[:i]
	}
}

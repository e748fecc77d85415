// Package diff finds the entries that changed in a failed comparison, as go-cmp,
// testify or Gomega print it. They are seldom on the message's first lines.
package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// A Change is one entry that differs between the two values.
type Change struct {
	// Key is the map key or field, without quotes. It is empty for an element
	// of a list or a line of text.
	Key string
	// Removed and Added are the entry's value on the "-" and the "+" side. In
	// Gomega's own form they are the actual and the expected value. One is
	// empty if the entry is on one side only.
	Removed, Added string
	// Lines are the one or two lines that show it.
	Lines logline.Lines
}

// Changes returns the changed entries in a failure's message, in order. It
// returns nil if the message has no comparison, or one of two plain values.
func Changes(message logline.Lines) []Change {
	if changes := markedChanges(message); changes != nil {
		return changes
	}
	return gomegaChanges(message)
}

var (
	diffStart = regexp.MustCompile(`(?i)\bdiff\b|\(-\w+,? \+\w+\)|mismatch|identical (?:entries|elements|fields|lines)|^\s*@@ `)
	// go-cmp pads with a space or a no-break space at random, to keep its output unparsed.
	marked = regexp.MustCompile(`^[\s\x{a0}]*([-+])[\s\x{a0}]+(\S.*)`)
	keyed  = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|([\w.-]+)):\s+(.*)`)
)

// markedChanges reads a diff whose lines begin with "-" and "+".
func markedChanges(message logline.Lines) []Change {
	start := slices.IndexFunc(message, func(l logline.Line) bool { return diffStart.MatchString(l.Text) })
	if start < 0 {
		return nil
	}
	var changes []Change
	run := 0 // The first change in this unbroken run of marked lines.
	for _, l := range message[start+1:] {
		m := marked.FindStringSubmatch(l.Text)
		if m == nil {
			run = len(changes)
			continue
		}
		key, value := split(m[2])
		if strings.Trim(value, "{}[]()") == "" && key == "" {
			continue
		}
		if m[1] == "-" {
			changes = append(changes, Change{Key: key, Removed: value, Lines: logline.Lines{l}})
		} else {
			changes = addSide(changes, run, key, value, l)
		}
	}
	return changes
}

// addSide pairs an added entry with the removed one of its key, if there is one
// at or after index from.
func addSide(changes []Change, from int, key, value string, l logline.Line) []Change {
	for i := from; i < len(changes); i++ {
		if c := &changes[i]; c.Key == key && c.Added == "" {
			c.Added, c.Lines = value, append(c.Lines, l)
			return changes
		}
	}
	return append(changes, Change{Key: key, Added: value, Lines: logline.Lines{l}})
}

func split(text string) (key, value string) {
	text = strings.TrimSuffix(strings.TrimSpace(text), ",")
	if m := keyed.FindStringSubmatch(text); m != nil {
		return m[1] + m[2], m[3]
	}
	return "", text
}

var (
	matcher        = regexp.MustCompile(`^\s*to (?:equal|be equivalent to|match JSON of|match YAML of|be identical to)$`)
	truncationNote = regexp.MustCompile(`^\s*(?:Gomega truncated this|Consider having the object|or adjust the parameters|Learn more here)`)
)

// gomegaChanges compares the two values that Gomega's equality matchers print
// whole, one above the other.
func gomegaChanges(message logline.Lines) []Change {
	whole := len(message)
	message = slices.DeleteFunc(slices.Clone(message), func(l logline.Line) bool { return truncationNote.MatchString(l.Text) })
	truncated := len(message) < whole
	message = slices.DeleteFunc(message, func(l logline.Line) bool { return strings.TrimSpace(l.Text) == "" })
	middle := slices.IndexFunc(message, func(l logline.Line) bool { return matcher.MatchString(l.Text) })
	if middle < 0 {
		return nil
	}
	depth := logline.Indent(message[middle].Text)
	outside := func(l logline.Line) bool { return logline.Indent(l.Text) <= depth }
	first, last := middle, middle+1
	for first > 0 && !outside(message[first-1]) {
		first--
	}
	for last < len(message) && !outside(message[last]) {
		last++
	}
	actual, expected := leaves(message[first:middle]), leaves(message[middle+1:last])
	if len(actual) == 0 || len(expected) == 0 {
		return nil
	}
	var changes []Change
	for _, a := range without(actual, expected) {
		changes = append(changes, Change{Key: a.key, Removed: a.value, Lines: logline.Lines{a.line}})
	}
	for _, e := range without(expected, actual) {
		changes = addSide(changes, 0, e.key, e.value, e.line)
	}
	// Gomega cuts long values short, and an entry may be in the part that it cut.
	if truncated {
		changes = slices.DeleteFunc(changes, func(c Change) bool {
			return len(c.Lines) < 2 || strings.HasSuffix(c.Removed, "...") || strings.HasSuffix(c.Added, "...")
		})
	}
	return changes
}

// A leaf is a value within a printed map, struct or list. Its key is the path to it.
type leaf struct {
	key, value string
	line       logline.Line
}

var (
	typeHeader = regexp.MustCompile(`^\s*<.*?>: `)
	address    = regexp.MustCompile(`0xc[0-9a-f]{6,}`)
	inline     = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^,"])+`)
)

func leaves(value logline.Lines) []leaf {
	if len(value) == 0 {
		return nil
	}
	var found []leaf
	if text := typeHeader.ReplaceAllString(value[0].Text, ""); len(value) == 1 {
		// A short value stands on one line.
		if len(text) > 1 && strings.ContainsAny(text[:1], "{[") {
			for _, entry := range inline.FindAllString(text[1:len(text)-1], logline.MaxMessageLines) {
				key, v := split(entry)
				found = append(found, leaf{key, v, value[0]})
			}
		}
		return found
	}
	var path []string
	for _, l := range value[1:] {
		key, v := split(l.Text)
		switch {
		case strings.HasSuffix(v, "{"), strings.HasSuffix(v, "["):
			path = append(path, key)
		case v == "}", v == "]":
			path = path[:max(0, len(path)-1)]
		default:
			keys := slices.DeleteFunc(append(slices.Clone(path), key), func(k string) bool { return k == "" })
			found = append(found, leaf{strings.Join(keys, "."), address.ReplaceAllString(v, "0x"), l})
		}
	}
	return found
}

// without returns the leaves of a that b does not have. Order does not count,
// since Gomega prints a map's entries in any order.
func without(a, b []leaf) []leaf {
	counts := map[[2]string]int{}
	for _, l := range b {
		counts[[2]string{l.key, l.value}]++
	}
	return slices.DeleteFunc(slices.Clone(a), func(l leaf) bool {
		id := [2]string{l.key, l.value}
		counts[id]--
		return counts[id] >= 0
	})
}

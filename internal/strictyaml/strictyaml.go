// Package strictyaml decodes a YAML file that a person wrote. Every unknown key
// and wrong value is reported with its file, its line and the likely fix.
//
// Top-level keys that start with "x-" are ignored, to give anchors a home.
package strictyaml

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxSize is the size of the largest file, in bytes.
	MaxSize = 1 << 20
	// maxValues and maxText bound a file once its aliases are expanded.
	maxValues = 100_000
	maxText   = 4 * MaxSize
	// maxPath stops the descent into a value that holds itself.
	maxPath = 512
	// maxProblems keeps the error of a wholly wrong file readable.
	maxProblems = 20
)

// Document is a decoded file. It knows the line of every value, so that the
// caller's own checks can point at one.
type Document struct {
	file     string
	lines    map[string]int
	problems Problems
	// values and text count what has been visited, in nodes and in bytes.
	values, text int
}

// Decode fills *into from data. An empty file leaves it as it is. The error is
// of type [Problems].
func Decode[T any](file string, data []byte, into *T) (*Document, error) {
	doc := &Document{file: file, lines: map[string]int{}}
	root := doc.parse(data)
	if root != nil {
		doc.check(root, reflect.TypeFor[T](), "")
	}
	if root != nil && len(doc.problems) == 0 {
		if err := root.Decode(into); err != nil {
			doc.reportSyntax(err, data)
		}
	}
	return doc, doc.Err()
}

// Empty reports whether the file holds nothing but comments and white space.
func (d *Document) Empty() bool { return d.values == 0 }

// Report records a problem with the value at path, such as "pools.aws.mode" or
// "signatures[2]". A value that is absent takes its parent's line.
func (d *Document) Report(path, format string, args ...any) {
	at := path
	for at != "" && d.lines[at] == 0 {
		at = at[:max(0, strings.LastIndexAny(at, ".["))]
	}
	d.add(d.lines[at], path, fmt.Sprintf(format, args...))
}

// Err returns the problems so far in the order of their lines, or nil.
func (d *Document) Err() error {
	if len(d.problems) == 0 {
		return nil
	}
	slices.SortFunc(d.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	if more := len(d.problems) - maxProblems; more > 0 {
		return append(slices.Clip(d.problems[:maxProblems]), Problem{File: d.file, Message: fmt.Sprintf("%d more problems", more)})
	}
	return d.problems
}

func (d *Document) add(line int, path, message string) {
	d.problems = append(d.problems, Problem{File: d.file, Line: line, Path: path, Message: message})
}

// parse returns the file's one document, or nil if it has none or is wrong.
func (d *Document) parse(data []byte) *yaml.Node {
	if len(data) > MaxSize {
		d.add(0, "", fmt.Sprintf("the file has %d bytes; the limit is %d", len(data), MaxSize))
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var node yaml.Node
		switch err := decoder.Decode(&node); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			d.reportSyntax(err, data)
			return nil
		case len(node.Content) == 0 || isNull(node.Content[0]):
		case root != nil:
			d.add(node.Line, "", `a second document starts here: remove the "---" and merge the two`)
			return nil
		default:
			root = node.Content[0]
		}
	}
}

var syntaxError = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

func (d *Document) reportSyntax(err error, data []byte) {
	line, message := 0, err.Error()
	if m := syntaxError.FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1]) // No line number leaves 0.
		message = m[2]
	}
	switch before, _, pasted := bytes.Cut(data, []byte("\u00a0")); {
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		message += " (indent with spaces, not tabs, and quote a value that starts with @, ` or %)"
	case strings.Contains(message, "unknown anchor"), strings.Contains(message, "alphabetic or numeric"):
		message += " (quote a value that starts with * or &)"
	case strings.Contains(message, "unknown escape"):
		message += ` (put a pattern with \ in single quotes)`
	case strings.Contains(message, "UTF-8"):
		message += " (save the file as UTF-8)"
	case pasted:
		message += fmt.Sprintf(" (line %d has a no-break space, which YAML does not take for a space)", bytes.Count(before, []byte("\n"))+1)
	}
	d.add(line, "", "not valid YAML: "+message)
}

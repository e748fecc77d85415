package starter

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"go.yaml.in/yaml/v3"

	"github.com/scalewarden/scalewarden/internal/audit"
)

// edit applies the findings' fixes to copies of their files. It also returns the
// findings whose YAML is of a form that it does not edit.
func edit(findings []audit.Finding) (edited map[string]*file, byHand []audit.Finding, err error) {
	edited = map[string]*file{}
	for _, f := range findings {
		if edited[f.File] == nil {
			if edited[f.File], err = readFile(f.File); err != nil {
				return nil, nil, err
			}
		}
		if !edited[f.File].apply(f) {
			byHand = append(byHand, f)
		}
	}
	return edited, byHand, nil
}

// patch returns the edits as a unified diff.
func patch(edited map[string]*file) (string, error) {
	var b strings.Builder
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		if err := edited[path].writeDiff(&b, patchPath(path)); err != nil {
			return "", fmt.Errorf("compare %s: %w", path, err)
		}
	}
	return b.String(), nil
}

// patchPath returns a path relative to the working directory where it can: patch
// tools accept no other.
func patchPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/")
}

// A file is YAML that is edited line by line, so that its comments and layout stay.
type file struct {
	root *yaml.Node
	// before holds the lines with their endings. In after, each may have become several.
	before, after []string
	// added holds the keys that have been added, by their path from a line.
	added map[string]bool
}

func readFile(path string) (*file, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &file{root: &yaml.Node{}, before: slices.Collect(strings.Lines(string(data))), added: map[string]bool{}}
	f.after = slices.Clone(f.before)
	// What does not parse, such as a compressed file, is left to be changed by hand.
	if doc := new(yaml.Node); yaml.Unmarshal(data, doc) == nil && len(doc.Content) > 0 {
		f.root = doc.Content[0]
	}
	return f, nil
}

// apply makes a finding's fix, and reports whether it could.
func (f *file) apply(finding audit.Finding) bool {
	mapping, anchorLine, path := f.root, len(f.before), finding.Fix.Path
	if finding.Job != "" {
		mapping, anchorLine = jobAt(f.root, finding.Line), finding.Line
	}
	for isPlainMapping(mapping) && len(path) > 0 {
		key, value := entry(mapping, path[0])
		if key == nil {
			break
		}
		mapping, anchorLine, path = value, key.Line, path[1:]
	}
	if !isPlainMapping(mapping) {
		return false
	}
	indent := strings.Repeat(" ", mapping.Content[0].Column-1)
	for _, key := range path {
		f.add(anchorLine, indent+key+":", "")
		indent += "  "
	}
	for _, s := range finding.Fix.Settings {
		switch key, value := entry(mapping, strings.Trim(s.Key, `"'`)); {
		case key == nil || len(path) > 0:
			f.add(anchorLine, indent+s.Key+":", " "+s.Value)
		case value.Line != key.Line || value.Anchor != "":
			return false
		default:
			f.replace(value, s.Value)
		}
	}
	return true
}

// isPlainMapping reports whether n is a mapping with one key to a line that no other inherits from.
func isPlainMapping(n *yaml.Node) bool {
	return n != nil && n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle == 0 && n.Anchor == ""
}

// add puts a key after a line, and after what has been added there, unless it is among that.
func (f *file) add(line int, key, value string) {
	if id := fmt.Sprint(line, key); !f.added[id] {
		f.added[id] = true
		ending := endingOf(f.before[0])
		f.after[line-1] = strings.TrimSuffix(f.after[line-1], ending) + ending + key + value + ending
	}
}

func (f *file) replace(old *yaml.Node, value string) {
	line := f.before[old.Line-1]
	if old.LineComment != "" {
		value += " " + old.LineComment
	}
	_, addedAfter, _ := strings.Cut(f.after[old.Line-1], "\n")
	f.after[old.Line-1] = string([]rune(line)[:old.Column-1]) + value + endingOf(line) + addedAfter
}

func endingOf(line string) string {
	if strings.HasSuffix(line, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (f *file) writeDiff(b *strings.Builder, path string) error {
	split := func(parts []string) []string {
		lines := slices.Collect(strings.Lines(strings.Join(parts, "")))
		if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
			lines[last] += "\n\\ No newline at end of file\n"
		}
		return lines
	}
	return difflib.WriteUnifiedDiff(b, difflib.UnifiedDiff{
		A: split(f.before), FromFile: "a/" + path, B: split(f.after), ToFile: "b/" + path, Context: 3,
	})
}

// entry returns the nodes of a mapping's key and its value, or nil.
func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// jobAt returns the mapping under n whose name stands on a line, or nil.
func jobAt(n *yaml.Node, line int) *yaml.Node {
	if n.Kind == yaml.MappingNode {
		if _, name := entry(n, "name"); name != nil && name.Line == line {
			return n
		}
	}
	for _, child := range n.Content {
		if job := jobAt(child, line); job != nil {
			return job
		}
	}
	return nil
}

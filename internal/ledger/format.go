package ledger

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/scalewarden/scalewarden/internal/github"
)

// The markers. Each stands on a line of its own. A reader ignores JSON keys
// that it does not know, so only a change of meaning needs a new version.
const (
	version     = 1
	ledgerOpen  = "<!-- scalewarden:ledger v"
	entryOpen   = "<!-- scalewarden:entry "
	entryEnd    = "<!-- scalewarden:end -->"
	markerClose = " -->"
)

// cut says how much of a section's text was given up to make room.
type cut int

const (
	cutNothing cut = iota
	cutDetails
	cutAll
)

//go:embed comment.md.tmpl
var commentText string

var commentTemplate = template.Must(template.New("comment").Parse(commentText))

// clean prepares a body for storing. A zero-width space breaks up the start of
// every HTML comment, so that no text can pose as a marker: neither ours nor
// that of a Prow component with the same account.
func clean(body string) string {
	body = strings.NewReplacer("<!--", "<\u200b!--", "\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(body, "\ufffd"))
	return strings.TrimRightFunc(strings.TrimLeft(body, "\n"), unicode.IsSpace)
}

// marker encodes v. JSON escapes ">" and line breaks, so a value cannot end
// the marker. "@" is escaped because Prow finds mentions even in there.
func marker(open string, v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("ledger: encode a marker: %v", err))
	}
	return open + strings.ReplaceAll(string(data), "@", `\u0040`) + markerClose
}

// stored returns r with the markers that parse needs. The blank line ends a
// table or an HTML block that the body finishes with.
func (r record) stored() string {
	return marker(entryOpen, r) + "\n" + r.Body + "\n\n" + entryEnd
}

var unsafeInName = regexp.MustCompile(`[^\w./-]`)

// shortened returns r with its text cut down to the given level.
func (r record) shortened(level cut) record {
	if r.Cut >= level {
		return r
	}
	if first, _, found := strings.Cut(r.Body, "\n<details"); level == cutDetails && found {
		r.Body = strings.TrimRight(first, "\n") + "\n\n" + execute("detailsCut", nil)
	} else if level == cutAll {
		r.Body = execute("allCut", struct {
			Topic Topic
			Job   string
		}{r.Topic, unsafeInName.ReplaceAllString(r.Job, "_")})
	} else {
		return r
	}
	r.Cut = level
	return r
}

func execute(name string, data any) string {
	var out strings.Builder
	if err := commentTemplate.ExecuteTemplate(&out, name, data); err != nil {
		panic(fmt.Sprintf("ledger: render %s: %v", name, err))
	}
	return out.String()
}

func (s section) text() string {
	if s.resolvedBy == nil {
		return s.stored()
	}
	return execute("resolved", struct{ Pass, Failure string }{s.resolvedBy.stored(), s.stored()})
}

const (
	separator = "\n\n---\n\n"
	// room is what the sections may take. It counts bytes, which are never
	// fewer than characters, and leaves space for the first and last line.
	room = github.MaxBody - 256
)

// render returns the comment for sections, or "" if there are none. When they
// do not fit, it gives up first the details, then the text and at last the
// mention of sections, each time starting with the least important.
func render(sections []section) string {
	if len(sections) == 0 {
		return ""
	}
	sections = slices.Clone(sections)
	texts := make([]string, len(sections))
	size := 0
	set := func(i int, s section) {
		size -= len(texts[i])
		sections[i], texts[i] = s, s.text()+separator
		size += len(texts[i])
	}
	for i, s := range sections {
		set(i, s)
	}
	shorten := func(i int, level cut) {
		s := sections[i]
		s.record = s.shortened(level)
		set(i, s)
	}
	// A section that can never fit must not cost the others their text.
	for i := range sections {
		for level := cutDetails; level <= cutAll && len(texts[i]) > room; level++ {
			shorten(i, level)
		}
	}
	for level := cutDetails; level <= cutAll; level++ {
		for i := len(sections) - 1; i >= 0 && size > room; i-- {
			shorten(i, level)
		}
	}
	for size > room {
		size -= len(texts[len(texts)-1])
		texts = texts[:len(texts)-1]
	}

	body := ledgerOpen + strconv.Itoa(version) + markerClose + "\n" + strings.Join(texts, "")
	if omitted := len(sections) - len(texts); omitted > 0 {
		return body + execute("omitted", omitted)
	}
	return strings.TrimSuffix(body, separator)
}

// IsLedger reports whether body starts with the marker of a ledger comment.
// Anyone can write that, so the comment's author must be checked as well.
func IsLedger(body string) bool { return strings.HasPrefix(body, ledgerOpen) }

// parse reads a ledger comment back. It skips what an edit by hand has broken.
func parse(body string) ([]record, error) {
	lines := strings.Split(strings.ReplaceAll(body, "\r\n", "\n"), "\n")
	v, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(lines[0], ledgerOpen), markerClose))
	if v > version {
		return nil, fmt.Errorf("the comment has format %d, which only a newer scalewarden can change", v)
	}
	var records []record
	var current *record
	var start int
	for i, line := range lines {
		if data, ok := strings.CutPrefix(line, entryOpen); ok {
			current, start = &record{}, i+1
			if json.Unmarshal([]byte(strings.TrimSuffix(data, markerClose)), current) != nil || !slices.Contains(topicOrder, current.Topic) {
				current = nil
			}
		} else if line == entryEnd && current != nil {
			current.Body = strings.Join(lines[start:i], "\n")
			current.Entry = newRecord(current.Entry).Entry
			records = append(records, *current)
			current = nil
		}
	}
	return records, nil
}

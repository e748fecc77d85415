package inspect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/inert"
)

// The size of an excerpt.
const (
	maxExcerptLines = 6
	maxExcerptBytes = 990
	// maxLineBytes is the most that an excerpt's main line takes when it has company.
	maxLineBytes = 600
)

// A source is a file of the run, or a member of an archive.
type source struct{ file, member string }

// A quoter cuts text to size. It redacts first, because half a secret no longer looks like one.
type quoter struct{ redactor *inert.Redactor }

func (q quoter) cut(text string, limit int) string { return q.redactor.Cut(text, limit) }

// excerpt quotes up to six lines. The line at index focus gets the most room,
// and if it is too long it is cut around the text about.
func (q quoter) excerpt(src source, lines logline.Lines, focus int, about string) diagnose.Evidence {
	lines = lines[:min(len(lines), maxExcerptLines)]
	if len(lines) == 0 {
		return diagnose.Evidence{}
	}
	// One line of a key does not look like a secret, so the lines are redacted together.
	texts := strings.Split(q.redactor.Redact(lines.String()), "\n")
	texts = texts[:min(len(texts), maxExcerptLines)]
	focus = min(focus, len(texts)-1)

	others := len(texts) - 1
	for i, text := range texts {
		if i != focus {
			others += len(text)
		}
	}
	texts[focus] = q.around(texts[focus], about, max(maxLineBytes, maxExcerptBytes-others))

	// The short lines take what they need, and the long ones share the rest.
	var order []int
	for i := range texts {
		if i != focus {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(texts[a]), len(texts[b])) })
	room := maxExcerptBytes - len(texts[focus]) - len(order)
	for n, i := range order {
		texts[i] = q.cut(texts[i], room/(len(order)-n))
		room -= len(texts[i])
	}
	text := strings.TrimRight(strings.Join(texts, "\n"), " \t\n")
	return diagnose.Evidence{File: src.file, Member: src.member, Line: lines[0].Number, Text: text}
}

// around cuts a redacted line to limit bytes, so that the start of about stays in view.
func (q quoter) around(line, about string, limit int) string {
	if at := strings.Index(line, about[:min(len(about), 40)]); len(line) > limit && at > limit/2 {
		line = "…" + strings.ToValidUTF8(line[min(at-limit/3, len(line)-limit+len("…")):], "")
	}
	return q.cut(line, limit)
}

// oneLine quotes a single text that stands on a line of a record.
func (q quoter) oneLine(src source, number int, text string) diagnose.Evidence {
	return q.excerpt(src, logline.Lines{{Number: number, Text: logline.Clip(text)}}, 0, "")
}

// header matches what loggers put before a message: klog's and Go's time and source, and the e2e framework's level.
var header = regexp.MustCompile(`^\s*(?:[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |\d{4}/\d\d/\d\d [\d:]+ (?:\S+\.go:\d+: )?|[A-Z][a-z]{2} +\d+ [\d:.]+: (?:INFO: |FAIL: )?)?`)

// message returns a line as its tool worded it.
func (q quoter) message(line string) string {
	return q.cut(strings.TrimSpace(header.ReplaceAllString(line, "")), maxLineBytes)
}

package ginkgo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// Spyglass shows a failure as "{MESSAGE TYPE TEXT}", and the test's time beside its name.
var (
	textStart = regexp.MustCompile(`(?:^\{|\s)(?:failed|panicked|timedout|interrupted|aborted) (\[[A-Z]+\] .*)`)
	trailer   = regexp.MustCompile(`(?:\s+expand_(?:less|more))?(?:\s+(?:\d+[hms])+)?$`)
)

// ParsePasted reads one failure as people copy it from Spyglass or TestGrid into
// an issue: the test's name on the first line, and then its JUnit failure. It
// reports whether the text has that form.
func ParsePasted(text logline.Lines) (Failure, bool) {
	text = text.Trim()
	if len(text) < 3 {
		return Failure{}, false
	}
	heading, body := text[0], text[1:]
	if i := slices.IndexFunc(body, func(l logline.Line) bool { return textStart.MatchString(l.Text) }); i >= 0 {
		body = body[i:]
		body[0].Text = textStart.FindStringSubmatch(body[0].Text)[1]
	} else {
		// Version 1 has no message before the type.
		body[0].Text = strings.TrimPrefix(strings.TrimPrefix(body[0].Text, "{ Failure "), "{ Panic ")
		body[len(body)-1].Text = strings.TrimSuffix(body[len(body)-1].Text, "}")
		if body = body.Trim(); len(body) == 0 || !isLocation(body[0].Text) {
			return Failure{}, false
		}
	}
	f, ok := ParseFailure(body)
	name := trailer.ReplaceAllString(heading.Text, "")
	if _, spec, found := strings.Cut(name, ": [It] "); found {
		name = spec // The suite's name stands before it.
	}
	f.Name, _ = SplitName(name)
	f.Heading, f.From, f.To = heading, heading.Number, text[len(text)-1].Number
	return f, ok && len(f.Message) > 0
}

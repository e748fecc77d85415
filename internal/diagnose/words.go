package diagnose

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// The most characters that a summary spends on each of its parts.
const (
	maxGist    = 140
	maxName    = 90
	maxSummary = 320
)

// sentence makes one sentence of a text.
func sentence(text string) string {
	text = clip(trimSentence(text), maxSummary)
	// A name at the start keeps its case; only our own words get a capital.
	if strings.HasPrefix(text, "the ") || strings.HasPrefix(text, "a ") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if strings.HasSuffix(text, "…") || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "!") {
		return text
	}
	return text + "."
}

// lowerFirst fits a sentence of ours into another.
func lowerFirst(text string) string {
	if strings.HasPrefix(text, "The ") || strings.HasPrefix(text, "A ") || strings.HasPrefix(text, "An ") {
		return strings.ToLower(text[:1]) + text[1:]
	}
	return text
}

// trimSentence removes a text's end punctuation, and the colon before a detail that is empty.
func trimSentence(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), " .:,;")
}

// clip shortens a text to at most limit characters, at the end of a word if one is near.
func clip(text string, limit int) string {
	text = strings.TrimSpace(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	text = string([]rune(text)[:limit-1])
	if i := strings.LastIndexFunc(text, unicode.IsSpace); i > len(text)*3/4 {
		text = text[:i]
	}
	return strings.TrimRight(text, " ,:;") + "…"
}

// uid matches a name that holds a UID, which makes a sentence long and says nothing.
var uid = regexp.MustCompile(`(?: for)? \S*[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\S*`)

// brief shortens a message for a summary. The evidence has all of it.
func brief(message string) string { return clip(uid.ReplaceAllString(message, ""), maxGist) }

// label matches the tags in a spec's name, such as [sig-node] or [Conformance].
var label = regexp.MustCompile(`(?:^|\s)(?:\[[^\]]*\])+`)

// quoteName returns a test's name for a sentence. Of a long one it keeps the end, which says most.
func quoteName(name string) string {
	if bare := strings.Join(strings.Fields(label.ReplaceAllString(name, " ")), " "); bare != "" {
		name = bare
	}
	if runes := []rune(name); len(runes) > maxName {
		name = string(runes[len(runes)-maxName:])
		if _, rest, ok := strings.Cut(name, " "); ok {
			name = rest
		}
		name = "…" + name
	}
	if strings.Contains(name, " ") {
		return `"` + name + `"`
	}
	return name
}

// command shortens a step's command line to its program and first words.
func command(line string) string {
	const most = 4
	words := strings.Fields(line)
	for i, w := range words {
		if i == 0 {
			words[0] = path.Base(w)
		} else if i == most || strings.ContainsAny(w[:1], "-/.") || strings.Contains(w, "://") {
			return strings.Join(words[:i], " ")
		}
	}
	return strings.Join(words, " ")
}

// Span writes a length of time as people do: "1h 30m", not "1h30m0s".
func Span(d time.Duration) string {
	hours, minutes := int(d.Hours()), int(d.Minutes())%60
	switch {
	case d < time.Minute:
		return d.Round(time.Second).String()
	case hours == 0:
		return fmt.Sprintf("%dm", minutes)
	case minutes == 0:
		return fmt.Sprintf("%dh", hours)
	default:
		return fmt.Sprintf("%dh %02dm", hours, minutes)
	}
}

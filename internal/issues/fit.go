package issues

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
)

// Fit is how much of a failure a text is about.
type Fit int

// The degrees of fit.
const (
	// Unrelated is a text that names neither the test nor the cause.
	Unrelated Fit = iota
	// SameTest names the test that failed, but not its cause.
	SameTest
	// SameCause names the cause, and the test too if one failed.
	SameCause
)

const (
	// phraseWords is how many of a test name's last words identify it.
	phraseWords = 12
	// quoteWords is how many of a message's first words a text must repeat.
	// Fewer than minQuoteWords could be in any issue.
	quoteWords    = 10
	minQuoteWords = 3
	// quoteSpread is how many words a quotation may cover. A diagnosis leaves
	// out lines of a message that a person would paste along with the rest.
	quoteSpread = 30
)

// FitOf says how much of d's failure text is about. A fingerprint, which the
// bot's own issues carry, settles it.
func FitOf(d *diagnose.Diagnosis, text string) Fit {
	if d.Specific && d.Fingerprint != "" && strings.Contains(text, d.Fingerprint) {
		return SameCause
	}
	phrase := testPhrase(d)
	if len(phrase) > 0 && !contains(words(text), phrase) {
		return Unrelated
	}
	quote := stableWords(d.Message)
	if d.Specific && len(quote) >= minQuoteWords && quotes(stableWords(text), quote[:min(len(quote), quoteWords)]) {
		return SameCause
	}
	if len(phrase) > 0 {
		return SameTest
	}
	return Unrelated
}

var tag = regexp.MustCompile(`\[[^\[\]]*\]`)

// testPhrase returns the words by which an issue would name d's first failed
// test: the longest stretch between Ginkgo's tags, which people leave out.
func testPhrase(d *diagnose.Diagnosis) []string {
	if len(d.FailedTests) == 0 {
		return nil
	}
	var longest []string
	for _, stretch := range tag.Split(d.FailedTests[0].Name, -1) {
		if w := words(stretch); len(w) >= len(longest) {
			longest = w
		}
	}
	return longest[max(0, len(longest)-phraseWords):]
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// stableWords returns the words of s without those that change from run to
// run: numbers, addresses, paths and generated names.
func stableWords(s string) []string {
	var stable []string
	for field := range strings.FieldsSeq(s) {
		if !strings.ContainsAny(field, "0123456789/") && strings.Count(field, "-") < 2 {
			stable = append(stable, words(field)...)
		}
	}
	return stable
}

// quotes reports whether text has the first words of quote in a row, and the
// others soon after them, in order.
func quotes(text, quote []string) bool {
	for i := 0; i+len(quote) <= len(text); i++ {
		if !slices.Equal(text[i:i+minQuoteWords], quote[:minQuoteWords]) {
			continue
		}
		rest := quote
		for _, word := range text[i:min(len(text), i+quoteSpread)] {
			if len(rest) > 0 && word == rest[0] {
				rest = rest[1:]
			}
		}
		if len(rest) == 0 {
			return true
		}
	}
	return false
}

func contains(text, phrase []string) bool {
	for i := 0; i+len(phrase) <= len(text); i++ {
		if slices.Equal(text[i:i+len(phrase)], phrase) {
			return true
		}
	}
	return false
}

var address = regexp.MustCompile("(?:https?|gs|s3)://[^\\s<>()\\[\\]\"'`|]+")

// RunLinks returns the runs that texts link to, each once, in the order of
// their first mention. A link to one of a run's files stands for the run. The
// links are not checked against any allow-list.
func RunLinks(texts ...string) []string {
	var links []string
	seen := map[artifacts.Location]bool{}
	for _, text := range texts {
		for _, raw := range address.FindAllString(text, -1) {
			raw = strings.TrimRight(raw, ".,;:!?*_")
			link, err := artifacts.ParseLink(raw)
			if err != nil {
				continue
			}
			layout, ok := link.Location.Layout()
			if !ok || seen[layout.Run] {
				continue
			}
			seen[layout.Run] = true
			if link.Location != layout.Run && !layout.Alias {
				raw = layout.Run.String()
			}
			links = append(links, raw)
		}
	}
	return links
}

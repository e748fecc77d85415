package inspect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/diff"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
)

var (
	// leadIn matches what a test framework puts before the words of the test.
	leadIn = regexp.MustCompile(`^(?:\{? ?(?:failed )?\[[A-Z]+\] |fail \[\S+\]: |[\w./-]+\.go:\d+: ?|(?:Error|Messages): +\t|[A-Z][a-z]{2} +\d+ [\d:.]+: (?:FAIL: |INFO: )?|<\*?[\w./]+(?: \| (?:0x\w+|len:\d+, cap:\d+))?>: ?)+`)
	// filler matches the lines that are the same in every failure of a kind.
	filler = regexp.MustCompile(`^(?:|(?:Received u|U)nexpected error:|Expected error:|Expected success, but got an error:|(?:not to have )?occurred|` +
		`(?:Timed out|Failed) after [\d.]+s\.|The function passed to \w+ .*:|Test Panicked|std(?:out|err):|Test: +\t.*|Diff:|[\[\]{}(),]+|[-=]{3,}.*)$`)
	// dumpStart matches the line on which Gomega begins to spell out an error's fields.
	dumpStart = regexp.MustCompile(`^(?:<\*?[\w./]+(?: \| [^>]+)?>: )?[{\[]$`)
	// dumpText matches the field of such a dump that holds the error's text.
	dumpText = regexp.MustCompile(`^\{?(?:s|msg|Message|message): "(.+)"[,}]?$`)
	// stackStart matches the line on which a stack trace or a progress report begins.
	stackStart = regexp.MustCompile(`^(?:goroutine \d+ \[|\[signal |Full Stack Trace|Here's a stack trace|This is the Progress Report|(?:Read|Write) at 0x|at [\w$.<>]+\()`)

	// unfinished matches a line whose thought goes on in the next.
	unfinished = regexp.MustCompile(`(?:[:,>]|^Expected|^(?:not )?to .*)$`)

	compares = pattern.MustCompile(`(?m)^\s*(?:not )?to (?:equal|contain|match|have (?:len|key|prefix|suffix|field)|consist|be (?:true|false|[<>=~]|empty|equiv|ident))|` +
		`to be comparable|Not equal|does not contain|(?i:[,;] want(?:ed)?\b|\bwant(?:Err|:)|\b(?:want(?:ed)?|expected)\b.*\bgot\b|\bgot\b.*\b(?:want(?:ed)?|expected)\b)|(?:should|to) (?:have )?(?:fail|match error)|\(-\w+,? \+\w+\)|Should be (?:true|false)|AssertionError`)
	noComparison = regexp.MustCompile(`(?i)expected (?:success|no error|nil error),? (?:but )?got`)
	retried      = regexp.MustCompile(`Timed out after \d`)
	waits        = regexp.MustCompile(`(?i)timed? ?out|deadline|gave up|never |\bwait`)
)

const (
	maxGistLines = 5
	maxGistBytes = 400
	// minRepeated is the length from which an equal line is a repetition, and not an equal value.
	minRepeated = 12
)

// A digest is what a failure's message comes down to.
type digest struct {
	// gist is its telling words, on one line.
	gist string
	// shown are the lines that best stand for it.
	shown logline.Lines
}

func (in *inspection) digest(message logline.Lines) digest {
	prose := withoutDumps(message)
	var telling logline.Lines
	var words []string
	for _, l := range prose {
		if text := wordsOf(l.Text); !filler.MatchString(text) && len(words) < maxGistLines && (len(text) < minRepeated || !slices.Contains(words, text)) {
			telling, words = append(telling, l), append(words, text)
		}
	}
	d := digest{shown: prose}
	if changes := diff.Changes(message); len(changes) > 0 && len(telling) > 0 {
		d.shown, words = describeChanges(changes, telling, words)
	} else if len(prose) > maxExcerptLines {
		d.shown = telling
		if len(telling) == 0 || telling[0] != prose[0] {
			d.shown = append(logline.Lines{prose[0]}, telling...)
		}
	}
	if len(words) == 0 && len(prose) > 0 {
		words = []string{wordsOf(prose[0].Text)}
	}
	d.gist = in.quote.cut(joinLines(words), maxGistBytes)
	d.shown = d.shown.Trim()
	return d
}

// joinLines makes one line of a message's first lines. It stops at the end of a
// thought once there is enough to go by, since details vary more than openings.
func joinLines(lines []string) string {
	const enough = 90
	var b strings.Builder
	for i, line := range lines {
		line = strings.Join(strings.Fields(line), " ")
		if i > 0 {
			goesOn := unfinished.MatchString(lines[i-1]) || strings.HasPrefix(line, "to ") || strings.HasPrefix(line, "not to ") || strings.HasPrefix(line, "(")
			switch {
			case goesOn:
				b.WriteString(" ")
			case b.Len() >= enough || strings.HasPrefix(line, "panic: ") || strings.Contains(line, lines[i-1]):
				return b.String()
			case strings.HasSuffix(lines[i-1], "."):
				b.WriteString(" ")
			default:
				b.WriteString("; ")
			}
		}
		b.WriteString(line)
	}
	return b.String()
}

func wordsOf(line string) string {
	text := strings.TrimSpace(leadIn.ReplaceAllString(strings.TrimSpace(line), ""))
	if m := dumpText.FindStringSubmatch(text); m != nil {
		return unescape.Replace(m[1])
	}
	return text
}

// describeChanges keeps what a message says before its diff, and of the diff only the entries that changed.
func describeChanges(changes []diff.Change, telling logline.Lines, words []string) (logline.Lines, []string) {
	var changed logline.Lines
	var keys []string
	for _, c := range changes {
		changed = append(changed, c.Lines...)
		// Of Kind/namespace/name only the kind is the same in the next run.
		key := c.Key
		if kind, rest, _ := strings.Cut(key, "/"); strings.Contains(rest, "/") {
			key = kind
		}
		if key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	head := 1
	for head < min(len(telling), 3) && !strings.Contains(words[head-1], "diff") && !slices.Contains(changed, telling[head]) && head+len(changed) < maxExcerptLines {
		head++
	}
	shown := slices.Clone(telling[:head])
	for _, l := range changed {
		if !slices.Contains(shown, l) {
			shown = append(shown, l)
		}
	}
	words = slices.Clone(words[:head])
	words[head-1], _, _ = strings.Cut(words[head-1], ", diff:")
	if len(keys) > 0 {
		return shown, append(words, "(changed: "+strings.Join(keys, ", ")+")")
	}
	for _, l := range shown[head:min(len(shown), maxExcerptLines)] {
		words = append(words, l.Text)
	}
	return shown, words
}

// withoutDumps returns a message up to its stack trace, without blank lines, and
// without the fields of each error but the one that holds its text.
func withoutDumps(message logline.Lines) logline.Lines {
	var kept logline.Lines
	depth := -1 // The indentation of the dump that is being skipped.
	for _, l := range message {
		text := strings.TrimSpace(l.Text)
		switch {
		case len(kept) > 0 && stackStart.MatchString(text):
			return kept
		case depth >= 0 && logline.Indent(l.Text) <= depth && text != "":
			if depth = -1; strings.Trim(text, "}],") != "" {
				kept = append(kept, l)
			}
		case depth >= 0:
			if words := wordsOf(text); dumpText.MatchString(text) && !strings.Contains(message.String(), " "+words+"\n") && len(kept) < maxGistLines {
				kept = append(kept, l)
			}
		case dumpStart.MatchString(text):
			depth = logline.Indent(l.Text)
		case text != "":
			kept = append(kept, l)
		}
	}
	return kept
}

// wayOf tells from a message how its test failed, and whether the message quotes
// values that the test compared. An error among those is data, not an event.
func wayOf(message logline.Lines) (way diagnose.Way, quotesValues bool) {
	// "Expected success, but got an error" compares nothing.
	text := noComparison.ReplaceAllString(withoutDumps(message).String(), "")
	switch quotesValues = compares.MatchString(text); {
	case retried.MatchString(text):
		return diagnose.ByWaiting, quotesValues
	case quotesValues:
		return diagnose.ByComparing, true
	case waits.MatchString(text):
		return diagnose.ByWaiting, false
	}
	return diagnose.ByError, false
}

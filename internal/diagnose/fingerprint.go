package diagnose

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func fingerprint(category Category, identity string) string {
	return digest(string(category) + "\n" + identity)
}

// ErrorKey returns a key that is equal for lines that differ only in what changes from run to run.
func ErrorKey(line string) string { return digest(Normalize(line)) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

var (
	// word matches what is normalised as one: a name, a number, a path or a URL.
	word = regexp.MustCompile(`[\pL\pN_]+(?:(?:://|[./:@+=?&%#~-]+)[\pL\pN_]+)*`)
	// generated matches the suffixes that Kubernetes and test frameworks add to names. They have no vowels.
	generated = regexp.MustCompile(`^[bcdfghjklmnpqrstvwxz]{5,10}$|^[a-f]{8,}$`)
	// numbered matches one of a series, such as worker2.
	numbered = regexp.MustCompile(`^(worker|node|master|plane|host|server|member|peer|pod|cluster|etcd|vm)\d{1,3}$`)
	calendar = regexp.MustCompile(`^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$`)
	// versioned matches names whose digits are part of the name.
	versioned  = regexp.MustCompile(`^(?:Test\D+\d{0,2}|u?int\d+|float\d+|sha\d+|x509|http2|[A-Z][A-Z\d_]{3,}[A-Z]|[iI][pP]v[46]|v\d(?:alpha\d|beta\d)?|AADSTS\d+)$`)
	statusCode = regexp.MustCompile(`^(?:20[0-4]|30[1247]|40[0134589]|41[03]|42[29]|50[0-4])$`)
	statusWord = regexp.MustCompile(`(?i)status|code|http|response`)
	lineNumber = regexp.MustCompile(`(?::\d+)+$`)
)

// maxWords keeps the dump that may follow a message out of its identity.
const maxWords = 40

// Normalize reduces a message to the words that stay the same from run to run.
// Times, addresses, counts, checkout paths and generated names go; HTTP status
// codes and exit codes stay, because they tell causes apart.
func Normalize(text string) string {
	aboutStatus := statusWord.MatchString(text)
	var kept []string
	raw := word.FindAllString(text, 4*maxWords)
	for i, w := range raw {
		exitCode := i >= 2 && strings.HasPrefix(strings.ToLower(raw[i-2]), "exit") && len(w) <= 3
		if !exitCode && (!aboutStatus || !statusCode.MatchString(w)) {
			w = stable(w)
		}
		// A list that grows or shrinks repeats its words.
		if w != "" && !slices.Contains(kept, w) && len(kept) < maxWords {
			kept = append(kept, w)
		}
	}
	return strings.Join(kept, " ")
}

// stable returns the part of a word that is the same in every run.
func stable(w string) string {
	if file := lineNumber.ReplaceAllString(w, ""); strings.HasSuffix(file, ".go") {
		return path.Base(file)
	}
	if calendar.MatchString(w) {
		return ""
	}
	if strings.Contains(w, "://") {
		return "URL"
	}
	if strings.Count(w, "/") > 2 {
		return "PATH"
	}
	parts := strings.FieldsFunc(w, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	for i, part := range parts {
		if m := numbered.FindStringSubmatch(part); m != nil && !versioned.MatchString(part) {
			parts[i] = m[1]
			continue
		}
		if strings.ContainsFunc(part, unicode.IsDigit) && !versioned.MatchString(part) || i > 0 && generated.MatchString(part) {
			// Whatever follows the first generated part is most likely generated too.
			parts = parts[:i]
			break
		}
	}
	// A long hyphenated name ends in a suffix that may look like a word.
	if strings.Contains(w, "-") {
		parts = parts[:min(len(parts), 2)]
	}
	return strings.Join(parts, "-")
}

// stockPhrases are what assertion libraries and waits print whatever the cause.
var stockPhrases = regexp.MustCompile(`(?i)timed out waiting for (?:the )?condition|context (?:deadline exceeded|canceled)|condition never satisfied|` +
	`\b(?:exit|status|code|timed?|out|timeout|after|while|waiting|expected|unexpected|actual|got|want|wanted|to|be|not|equal|should|but|was|is|a|an|the|` +
	`true|false|nil|bool|int\d*|error|errors|err|errorString|failed|failure|occurred|received|test|\d+)\b`)

// saysSomething reports whether a normalised message is more than stock phrases.
func saysSomething(gist string) bool {
	return len(strings.Fields(stockPhrases.ReplaceAllString(gist, ""))) >= 3
}

// suitePrefix is what Spyglass and older JUnit writers put before a spec's name.
var suitePrefix = regexp.MustCompile(`^[\w -]+ (?:[sS]uite|e2e): `)

// identity returns what makes a test's failure the same as one in another run,
// and whether that is more than a stock phrase.
func (t *FailedTest) identity() (identity string, specific bool) {
	var parts []string
	if t.Way == ByMeasuring {
		for _, v := range t.Violations {
			parts = append(parts, v.Verb+" "+v.Resource+" "+Normalize(v.Subject))
		}
		slices.Sort(parts)
		return strings.Join(slices.Compact(parts), "\n"), true
	}
	for _, w := range word.FindAllString(strings.ReplaceAll(suitePrefix.ReplaceAllString(t.Name, ""), "/", " "), -1) {
		// In a name, a small number tells the cases of a table apart.
		if len(w) > 4 {
			w = stable(w)
		}
		parts = append(parts, w)
	}
	if t.Name == "" {
		parts = append(parts, t.Package)
	}
	gist := Normalize(t.Gist)
	parts = append(parts, "\n", gist)
	for _, w := range t.Warnings {
		parts = append(parts, "\n", w.Reason, Normalize(w.Message))
	}
	specific = len(t.Warnings) > 0 || saysSomething(gist)
	switch {
	case !specific:
		// Only its line tells one "expected true" from the next.
		parts = append(parts, "\n", path.Base(t.Location))
	case t.Way == ByCrashing:
		parts = append(parts, "\n", lineNumber.ReplaceAllString(path.Base(t.Location), ""))
	}
	return strings.Join(parts, " "), specific
}

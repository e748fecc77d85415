package signature

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
)

// Set is a list of compiled signatures. It is safe for concurrent use.
type Set struct {
	rules []*rule
	// patterns holds the match patterns of all rules in order, and owners the rule of each.
	patterns []*pattern.Pattern
	owners   []*rule
	filter   func() *pattern.Filter
}

// A rule is a compiled signature.
type rule struct {
	signature     Signature
	match, unless []*pattern.Pattern
}

// Compile returns the Set of the signatures in lists. A signature takes the place
// of an earlier one with the same id.
func Compile(lists ...[]Signature) (*Set, error) {
	var (
		rules    []*rule
		problems []error
		places   = map[string]int{}
	)
	for _, s := range slices.Concat(lists...) {
		var r *rule
		if err := s.errorOf(func(report Reporter) { r, _ = newRule(s, report) }); err != nil {
			problems = append(problems, err)
		} else if i, ok := places[s.ID]; ok {
			rules[i] = r
		} else {
			places[s.ID] = len(rules)
			rules = append(rules, r)
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return newSet(rules), nil
}

func newSet(rules []*rule) *Set {
	s := &Set{rules: rules}
	for _, r := range rules {
		for _, p := range r.match {
			s.patterns = append(s.patterns, p)
			s.owners = append(s.owners, r)
		}
	}
	s.filter = sync.OnceValue(func() *pattern.Filter { return pattern.NewFilter(s.patterns, nil) })
	return s
}

// Len returns the number of signatures.
func (s *Set) Len() int { return len(s.rules) }

// Match returns the matches in text, line by line and then in the order of the Set.
// As in a scan, patterns see each line without the prefixes that CI systems add.
func (s *Set) Match(text string) []Match {
	var (
		matches   []Match
		confirmed []int
		prepared  pattern.Line
	)
	data := []byte(text)
	for c := range s.filter().Candidates(data) {
		line := logline.Strip(strings.TrimSuffix(text[c.Start:c.End], "\r"))
		prepared.Reset([]byte(line))
		confirmed = s.Confirm(confirmed[:0], &prepared, c.Patterns)
		for _, i := range confirmed {
			matches = append(matches, s.MatchOf(i, line))
		}
	}
	return matches
}

// Patterns returns the match patterns of all signatures, for a scanner to build its
// filter on. Confirm and MatchOf take indexes into it. The caller must not change it.
func (s *Set) Patterns() []*pattern.Pattern { return s.patterns }

// Confirm appends to dst one pattern for each signature that matches line, trying
// only the candidates, which must be ascending. A match of noise stands alone.
func (s *Set) Confirm(dst []int, line *pattern.Line, candidates []int) []int {
	start := len(dst)
	var decided *rule
	for _, i := range candidates {
		r := s.owners[i]
		if r == decided || !line.Matches(s.patterns[i]) {
			continue
		}
		decided = r
		if slices.ContainsFunc(r.unless, line.Matches) {
			continue
		}
		if r.signature.Role == Noise {
			return append(dst[:start], i)
		}
		dst = append(dst, i)
	}
	return dst
}

// MatchOf returns the Match of a line on which Confirm found pattern i.
func (s *Set) MatchOf(i int, line string) Match {
	return Match{Signature: &s.owners[i].signature, Text: line, pattern: s.patterns[i]}
}

// Match is a line that matches a signature.
type Match struct {
	// Signature belongs to the Set, and must not be changed. Its Role is never empty.
	Signature *Signature
	// Text is the line, without the prefixes that CI systems add.
	Text string

	pattern *pattern.Pattern
}

// Span returns the bounds of the matching part of Text.
func (m Match) Span() (start, end int) {
	if span := m.pattern.Regexp().FindStringIndex(m.Text); span != nil {
		return span[0], span[1]
	}
	return 0, len(m.Text)
}

// Captures returns the text of each named group that captured any.
func (m Match) Captures() map[string]string {
	captures := map[string]string{}
	re := m.pattern.Regexp()
	for i, text := range re.FindStringSubmatch(m.Text) {
		if name := re.SubexpNames()[i]; name != "" && text != "" {
			captures[name] = strings.Clone(text)
		}
	}
	return captures
}

// Summary returns the signature's summary, with its groups filled in.
func (m Match) Summary() string { return m.Expand(m.Signature.Summary) }

var (
	placeholder = regexp.MustCompile(`\$\{(\w+)\}`)
	optional    = regexp.MustCompile(`\[\[.*?\]\]`)
)

// Expand replaces each ${name} in template with what that group captured, if anything.
// A part in [[double brackets]] is left out unless every group in it captured something.
func (m Match) Expand(template string) string {
	if !strings.Contains(template, "${") {
		return template
	}
	captures := m.Captures()
	template = optional.ReplaceAllStringFunc(template, func(part string) string {
		for _, name := range placeholder.FindAllStringSubmatch(part, -1) {
			if captures[name[1]] == "" {
				return ""
			}
		}
		return part[len("[[") : len(part)-len("]]")]
	})
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		return captures[name[len("${"):len(name)-len("}")]]
	})
}

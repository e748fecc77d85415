package signature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/pattern"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Limits on the signatures that users add. They bound the time and memory that one
// repository can make a scan take.
const (
	MaxSignatures = 100
	// MaxPatterns applies to match and unless together.
	MaxPatterns     = 10
	MaxPatternBytes = 1000
	// MaxPatternSize applies to the pattern written out, in which x{100} is 100 times x.
	MaxPatternSize = 2000
	// MaxSpellings applies to the texts that the alternatives in a pattern multiply out to.
	MaxSpellings = 200
)

// Reporter is told of each problem, with a path to the value such as "[2].match[0]".
// The Report method of a strictyaml.Document is one.
type Reporter func(path, format string, args ...any)

// under returns a Reporter for the fields of the value at path.
func (report Reporter) under(path string) Reporter {
	return func(field, format string, args ...any) { report(path+field, format, args...) }
}

// CheckUser reports everything that is wrong with a user's signatures, which stand
// at path in their file: what Validate finds, ids used twice, and exceeded limits.
func CheckUser(list []Signature, path string, report Reporter) {
	if len(list) > MaxSignatures {
		report(path, "has %d signatures; the limit is %d", len(list), MaxSignatures)
		return
	}
	checkList(list, report.under(path), func(s Signature, report Reporter) {
		if s.checkLimits(report) {
			s.check(report)
		}
	})
}

// Validate checks the signature's fields and patterns, and runs its examples.
func (s Signature) Validate() error {
	return s.errorOf(s.check)
}

// errorOf returns the problems that check reports, as one error.
func (s Signature) errorOf(check func(Reporter)) error {
	var problems []error
	check(func(path, format string, args ...any) {
		problems = append(problems, fmt.Errorf("signature %q: %s: %s", s.ID, strings.TrimPrefix(path, "."), fmt.Sprintf(format, args...)))
	})
	return errors.Join(problems...)
}

func checkList(list []Signature, report Reporter, check func(Signature, Reporter)) {
	seen := map[string]bool{}
	for i, s := range list {
		report := report.under(fmt.Sprintf("[%d]", i))
		if seen[s.ID] && s.ID != "" {
			report(".id", "%q is the id of an earlier signature", s.ID)
		}
		seen[s.ID] = true
		check(s, report)
	}
}

func (s Signature) check(report Reporter) {
	s.checkFields(report)
	r, ok := newRule(s, report)
	if !ok {
		return
	}
	set := newSet([]*rule{r})
	for i, line := range s.Examples.Match {
		if len(set.Match(line)) == 0 {
			report(fmt.Sprintf(".examples.match[%d]", i), "the signature does not match %q", line)
		}
	}
	for i, line := range s.Examples.NoMatch {
		if len(set.Match(line)) > 0 {
			report(fmt.Sprintf(".examples.noMatch[%d]", i), "the signature matches %q", line)
		}
	}
}

var idForm = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func (s Signature) checkFields(report Reporter) {
	switch {
	case s.ID == "":
		report(".id", "is required")
	case !idForm.MatchString(s.ID):
		report(".id", "%q must be lower-case letters and digits, joined by hyphens", s.ID)
	}
	if len(s.Match) == 0 {
		report(".match", "needs at least one pattern")
	}
	if s.Role != "" {
		checkChoice(report, ".role", s.Role, Roles())
	}
	explains := s.Role == "" || s.Role == Cause || s.Role == Symptom
	switch {
	case s.Category == diagnose.Passed:
		report(".category", "a signature cannot make a run pass; use the role %q to ignore a line", Noise)
	case s.Category != "":
		checkChoice(report, ".category", s.Category, diagnose.Categories())
	case explains:
		report(".category", "is required of a cause or a symptom")
	}
	if explains && s.Summary == "" {
		report(".summary", "is required of a cause or a symptom")
	}
	phases := []diagnose.Phase{
		diagnose.PhaseLease, diagnose.PhaseBuild, diagnose.PhaseUp, diagnose.PhaseTest, diagnose.PhaseDump, diagnose.PhaseDown,
	}
	for i, phase := range s.Phases {
		checkChoice(report, fmt.Sprintf(".phases[%d]", i), phase, phases)
	}
}

func checkChoice[T ~string](report Reporter, path string, value T, choices []T) {
	if err := strictyaml.OneOf(new(T), []byte(value), choices...); err != nil {
		report(path, "%v", err)
	}
}

// checkLimits reports whether the signature is small enough to be checked further.
func (s Signature) checkLimits(report Reporter) bool {
	if n := len(s.Match) + len(s.Unless); n > MaxPatterns {
		report(".match", "has %d patterns, with those of unless; the limit is %d", n, MaxPatterns)
		return false
	}
	ok := true
	for i, expr := range slices.Concat(s.Match, s.Unless) {
		if excess := excessOf(expr); excess != "" {
			report(s.patternPath(i), "%s", excess)
			ok = false
		}
	}
	return ok
}

// excessOf says which limit a pattern is over, if any.
func excessOf(expr string) string {
	if len(expr) > MaxPatternBytes {
		return fmt.Sprintf("is %d bytes long; the limit is %d", len(expr), MaxPatternBytes)
	}
	switch p, err := pattern.Compile(expr); {
	case err != nil:
		return "" // It is wrong, which a later check reports.
	case p.Size() > MaxPatternSize:
		return fmt.Sprintf("is %d long with its repeats written out; the limit is %d, so write + or * for them", p.Size(), MaxPatternSize)
	case p.Literals() > MaxSpellings:
		return fmt.Sprintf("has alternatives that multiply out to %d texts; the limit is %d", p.Literals(), MaxSpellings)
	default:
		return ""
	}
}

// patternPath returns the path of a pattern, counting through match and then unless.
func (s Signature) patternPath(i int) string {
	if i < len(s.Match) {
		return fmt.Sprintf(".match[%d]", i)
	}
	return fmt.Sprintf(".unless[%d]", i-len(s.Match))
}

// newRule compiles a signature, or reports why it cannot.
func newRule(s Signature, report Reporter) (*rule, bool) {
	if s.Role == "" {
		s.Role = Cause
	}
	r, ok := &rule{signature: s}, true
	var groups []string
	for i, expr := range slices.Concat(s.Match, s.Unless) {
		switch p, err := pattern.Compile(expr); {
		case err != nil:
			report(s.patternPath(i), "%v", err)
			ok = false
		case i >= len(s.Match):
			r.unless = append(r.unless, p)
		case !p.Filterable():
			report(s.patternPath(i), "each alternative of %q needs plain text of at least %d characters, by which its lines are found", expr, pattern.MinLiteral)
			ok = false
		default:
			r.match = append(r.match, p)
			groups = append(groups, p.Groups()...)
		}
	}
	if !ok {
		return nil, false
	}
	checkTemplate(report, ".summary", s.Summary, groups)
	checkTemplate(report, ".advice", s.Advice, groups)
	return r, true
}

func checkTemplate(report Reporter, path, template string, groups []string) {
	for _, m := range placeholder.FindAllStringSubmatch(template, -1) {
		if !slices.Contains(groups, m[1]) {
			report(path, "names %s, but no pattern has a group (?P<%s>...)", m[0], m[1])
		}
	}
}

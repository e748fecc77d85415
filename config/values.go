package config

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/scalewarden/scalewarden/internal/pattern"
)

// Duration is a positive span of time, written as 90m, 1h30m or 7d.
type Duration time.Duration

var days = regexp.MustCompile(`^(\d{1,4})d(\d.*)?$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	spelt := string(text)
	if m := days.FindStringSubmatch(spelt); m != nil {
		n, _ := strconv.Atoi(m[1]) // The pattern admits only small numbers.
		spelt = strconv.Itoa(24*n) + "h" + m[2]
	}
	span, err := time.ParseDuration(spelt)
	if err != nil || span <= 0 {
		return fmt.Errorf("%q is not a positive duration: write it as 90m, 1h30m or 7d", text)
	}
	*d = Duration(span)
	return nil
}

// Std returns d as the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

// Pattern is a regular expression in Go's syntax that matches anywhere in a
// text, unless it is anchored with ^ and $. The zero Pattern matches nothing.
type Pattern struct {
	// compiled waits for the first use, so that a file with too many patterns is
	// refused before they take any memory.
	compiled func() *regexp.Regexp
}

// These bound the cost of a pattern that a repository supplies.
const (
	maxPatternSize   = 512
	maxPatternLength = 10_000
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(text []byte) error {
	switch {
	case len(text) == 0:
		return errors.New(`the pattern is empty: "." matches everything`)
	case len(text) > maxPatternSize:
		return fmt.Errorf("the pattern has %d bytes; the limit is %d", len(text), maxPatternSize)
	}
	expr := string(text)
	tree, err := syntax.Parse(expr, syntax.Perl)
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		hint := ""
		if wrong.Code == syntax.ErrMissingRepeatArgument {
			hint = ` (write ".*" for any text)`
		}
		return fmt.Errorf("%q is not a regular expression: %s%s", text, wrong.Code, hint)
	}
	if err != nil {
		return err
	}
	if length := pattern.WrittenOut(tree); length > maxPatternLength {
		return fmt.Errorf("the pattern's repeats make it %d long; the limit is %d, so write + or * for them", length, maxPatternLength)
	}
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	return nil
}

// MatchString reports whether the pattern matches in s.
func (p Pattern) MatchString(s string) bool { return p.compiled != nil && p.compiled().MatchString(s) }

// Regexp returns the compiled pattern, which is nil for the zero Pattern.
func (p Pattern) Regexp() *regexp.Regexp {
	if p.compiled == nil {
		return nil
	}
	return p.compiled()
}

func matchesAny(patterns []Pattern, s string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.MatchString(s) })
}

// Team is a GitHub team, written as "org/team". The zero Team names none.
type Team struct {
	Org  string
	Slug string
}

var teamPattern = regexp.MustCompile(`^@?([\w-]+)/([\w.-]+)$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Team) UnmarshalText(text []byte) error {
	m := teamPattern.FindStringSubmatch(string(text))
	if m == nil {
		return fmt.Errorf("%q is not a team: write it as org/team, as in the team's URL", text)
	}
	*t = Team{Org: m[1], Slug: m[2]}
	return nil
}

// IsZero reports whether t names no team.
func (t Team) IsZero() bool { return t == Team{} }

func (t Team) String() string { return t.Org + "/" + t.Slug }

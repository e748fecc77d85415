package verdict

import (
	"fmt"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func ground(format string, args ...any) diagnose.Ground {
	return diagnose.Ground{Text: fmt.Sprintf(format, args...)}
}

// code marks a name, which cannot end the mark early.
func code(name string) string { return "`" + strings.ReplaceAll(name, "`", "'") + "`" }

// name names a run for those who read about another.
func name(r diagnose.RunRef, from diagnose.Run) string {
	switch {
	case r.PR.IsZero():
		return fmt.Sprintf("%s run %s", code(r.Job), r.BuildID)
	case !r.PR.Repo.Is(from.Repo):
		return fmt.Sprintf("%s on %s", code(r.Job), r.PR)
	case r.PR.Number == from.PR:
		return code(r.Job) + " on this PR"
	}
	return fmt.Sprintf("%s on #%d", code(r.Job), r.PR.Number)
}

func andOthers(n int) string {
	if n == 0 {
		return ""
	}
	return " and " + plural(n, "other run")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// share says how many of some things, as in "2 of 5 runs".
func share(part, whole int, noun string) string {
	if part == 1 && whole == 1 {
		return "the only " + noun
	}
	return fmt.Sprintf("%d of %s", part, plural(whole, noun))
}

func span(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < time.Minute:
		return "less than a minute"
	case minutes < 60:
		return plural(minutes, "minute")
	default:
		return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
	}
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func isSHA(s string) bool { return len(s) >= 7 && strings.Trim(s, "0123456789abcdef") == "" }

func short(sha string) string { return code(sha[:7]) }

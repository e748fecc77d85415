package poolview

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
)

// A row is a job with the time from which its page looks at it.
type row struct {
	pool.Entry
	Now time.Time
}

func funcs(github string) template.FuncMap {
	return template.FuncMap{
		"style":    func() template.CSS { return template.CSS(style) },
		"row":      func(v pool.View, e pool.Entry) row { return row{e, v.At} },
		"timeline": newTimeline,
		"segment":  url.PathEscape,
		"words":    func(v any) string { return strings.ReplaceAll(fmt.Sprint(v), "-", " ") },
		"number":   func(n int) string { return message.NewPrinter(language.English).Sprint(n) },
		"clock":    clock,
		"between":  func(from, to time.Time) string { return span(to.Sub(from)) },
		"span":     span,
		"expected": expected,
		"pull": func(t ident.Thread) string {
			return fmt.Sprintf("%s/%s/%s/pull/%d", github, url.PathEscape(t.Repo.Org), url.PathEscape(t.Repo.Name), t.Number)
		},
	}
}

// clock writes a time in UTC, with as much of its date as a reader needs at now.
func clock(now, t time.Time) string {
	now, t = now.UTC(), t.UTC()
	switch {
	case t.Truncate(day).Equal(now.Truncate(day)):
		return t.Format("15:04")
	case t.Sub(now).Abs() < 3*day:
		return t.Format("Mon 15:04")
	default:
		return t.Format("2 Jan 15:04")
	}
}

// span writes a duration in its two largest units.
func span(d time.Duration) string {
	minutes := int(max(d, 0) / time.Minute)
	days, hours := minutes/(24*60), minutes/60%24
	switch minutes %= 60; {
	case days > 0:
		return strings.TrimSuffix(fmt.Sprintf("%dd %dh", days, hours), " 0h")
	case hours > 0:
		return strings.TrimSuffix(fmt.Sprintf("%dh %02dm", hours, minutes), " 00m")
	default:
		return fmt.Sprintf("%dm", minutes)
	}
}

// expected writes a range so that it follows "starts" or "ends".
func expected(now time.Time, r pool.Range) string {
	switch {
	case r.Latest.Sub(now) < time.Minute:
		return "at any moment"
	case r.Earliest.Sub(now) < time.Minute:
		return "by " + clock(now, r.Latest)
	default:
		return "between " + clock(now, r.Earliest) + " and " + clock(now, r.Latest)
	}
}

package admission

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/pool"
)

// shownRows bounds a list of jobs in a comment.
const shownRows = 15

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(inert.Funcs()).Funcs(template.FuncMap{
	"when": when, "between": between, "span": span, "count": count, "band": band,
	"top":   func(entries []pool.Entry) []pool.Entry { return entries[:min(len(entries), shownRows)] },
	"rest":  func(entries []pool.Entry) int { return max(0, len(entries)-shownRows) },
	"lines": func(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") },
}).ParseFS(templateFiles, "templates/*.md.tmpl"))

func render(name string, data any) (string, error) {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		return "", fmt.Errorf("write the %q comment: %w", name, err)
	}
	return strings.TrimSpace(text.String()) + "\n", nil
}

// Times are absolute, because a comment is read long after it is written.
const dayAndTime = "Jan 2 15:04"

func when(t time.Time) string { return t.UTC().Format(dayAndTime) + " UTC" }

// between rounds a range outwards to five minutes, as it is no more exact.
func between(r pool.Range) string {
	const step = 5 * time.Minute
	from, to := r.Earliest.UTC().Truncate(step), r.Latest.UTC().Add(step-1).Truncate(step)
	if from.Format(time.DateOnly) == to.Format(time.DateOnly) {
		return from.Format(dayAndTime) + " to " + to.Format("15:04") + " UTC"
	}
	return from.Format(dayAndTime) + " to " + when(to)
}

// span writes a duration in its two largest units, as in "2d", "4h 9m" or "35s".
func span(d time.Duration) string {
	const day = 24 * time.Hour
	two := func(large time.Duration, largeUnit string, small time.Duration, smallUnit string) string {
		if rest := d % large / small; rest > 0 {
			return fmt.Sprintf("%d%s %d%s", d/large, largeUnit, rest, smallUnit)
		}
		return fmt.Sprintf("%d%s", d/large, largeUnit)
	}
	switch {
	case d >= day:
		return two(day, "d", time.Hour, "h")
	case d >= time.Hour:
		return two(time.Hour, "h", time.Minute, "m")
	case d >= time.Minute:
		return fmt.Sprintf("%dm", d/time.Minute)
	default:
		return fmt.Sprintf("%ds", max(0, d/time.Second))
	}
}

// count writes a number that is not negative with thousands separators.
func count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

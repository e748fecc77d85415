package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

var formatFuncs = template.FuncMap{
	"number":   number,
	"count":    count,
	"duration": duration,
	"figure":   figure,
	"change":   change,
	"wrap":     wrap,
	"clock":    func(t time.Time) string { return t.UTC().Format("Jan 2 15:04 UTC") },
	"stamp":    func(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05") },
}

// number returns n with commas between its thousands.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count returns "1 test" or "2,000 tests".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// duration returns d to the precision that a reader wants: "4h 09m", "12m", "40s".
func duration(d diagnose.Duration) string {
	seconds := int(time.Duration(d).Round(time.Second).Seconds())
	minutes := (seconds + 30) / 60
	switch {
	case seconds < 120 && seconds != 60:
		return fmt.Sprintf("%ds", seconds)
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	}
	return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
}

// figure returns a measurement with about three digits.
func figure(value float64) string {
	if size := math.Abs(value); size >= 100 && size < 1e15 {
		return number(int(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// change returns how a figure differs from that of the green run: "+12%", or "×4.1" past double.
func change(pair diagnose.FigurePair) string {
	ratio := pair.Value / pair.Green
	switch {
	case pair.Green <= 0 || math.IsNaN(ratio):
		return ""
	case ratio >= 2:
		return "×" + strings.TrimSuffix(strconv.FormatFloat(ratio, 'f', 1, 64), ".0")
	case math.Abs(ratio-1) < 0.005:
		return "0%"
	}
	return fmt.Sprintf("%+.0f%%", (ratio-1)*100)
}

// wrap breaks an excerpt's long lines at spaces. GitHub does not wrap code, and
// would show a line's timestamp and hide its message. An excerpt that would
// grow past a few rows stays as it is.
func wrap(text string) string {
	const width, maxRows, indent = 100, 5, "  "
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width && len(rows) < maxRows {
			// A word that fills more than half a row is left whole.
			at := strings.LastIndexByte(line[:width], ' ')
			if at < width/2 {
				at = width + strings.IndexByte(line[width:]+" ", ' ')
			}
			if at == len(line) {
				break
			}
			rows, line = append(rows, line[:at]), indent+line[at+1:]
		}
		rows = append(rows, line)
	}
	if len(rows) > maxRows {
		return text
	}
	return strings.Join(rows, "\n")
}

// terminalFuncs returns the functions that lay text out for a terminal.
func terminalFuncs(opts Options) template.FuncMap {
	style := func(code string) func(string) string {
		return func(s string) string {
			if !opts.Color || s == "" {
				return s
			}
			return "\x1b[" + code + "m" + s + "\x1b[0m"
		}
	}
	return template.FuncMap{
		"bold": style("1"), "dim": style("2"), "red": style("1;31"), "green": style("1;32"), "yellow": style("33"),
		// The margin also keeps a log's lines from passing for the program's own.
		"margin": func(margin, s string) string {
			lines := strings.Split(strings.Trim(opts.Redactor.Redact(s), "\n"), "\n")
			for i, line := range lines {
				lines[i] = strings.TrimRight(style("2")(margin)+" "+line, " \t")
			}
			return strings.Join(lines, "\n")
		},
	}
}

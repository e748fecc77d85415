package audit

import (
	_ "embed"
	"fmt"
	"io"
	"strings"
	"text/template"

	"github.com/scalewarden/scalewarden/internal/inert"
)

//go:embed report.tmpl
var reportText string

var reportTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"lines": func(f Fix) []string { return strings.Split(f.String(), "\n") },
	"count": func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	},
}).Parse(reportText))

// WriteText writes the report for a terminal.
func (r Report) WriteText(w io.Writer) error {
	var text strings.Builder
	if err := reportTemplate.Execute(&text, r); err != nil {
		return err
	}
	_, err := io.WriteString(w, inert.Terminal(text.String()))
	return err
}

package contention

import (
	"cmp"
	_ "embed"
	"strings"
	"text/template"
	"time"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/pool"
)

//go:embed comments.md.tmpl
var commentsText string

var comments = template.Must(template.New("").Funcs(inert.Funcs()).Funcs(template.FuncMap{
	"when": func(times ...time.Time) string { return cmp.Or(times...).UTC().Format("Jan 2 15:04 MST") },
}).Parse(commentsText))

// warning and overview are the data of the templates "warning" and "pools".
type (
	warning struct {
		Job  string
		Pool pool.View
	}
	overview struct {
		Verb     command.Verb
		Views    []pool.View
		DeckDown bool
	}
)

func render[T warning | overview](name string, data T) (string, error) {
	var body strings.Builder
	err := comments.ExecuteTemplate(&body, name, data)
	return strings.TrimSpace(body.String()), err
}

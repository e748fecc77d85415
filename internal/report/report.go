// Package report renders a diagnosis: as a comment for GitHub, as text for a
// terminal, and as JSON. Every string of the diagnosis is treated as hostile,
// and goes through package inert on its way out.
package report

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"text/template"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
)

// DefaultMaxBytes leaves room under GitHub's 65,536 characters for what a comment wraps around a diagnosis.
const DefaultMaxBytes = 60_000

// Options say how to render. The zero value is usable.
type Options struct {
	// Links are those of the run that was diagnosed: artifacts.Run.Links. If
	// they lead nowhere, they are derived from the diagnosis's Run.URL.
	Links artifacts.Links
	// Redactor hides the operator's secrets besides the well-known kinds.
	Redactor *inert.Redactor
	// Remark is a sentence to follow the next step, such as "The pool is free now."
	Remark string
	// Explain adds every candidate cause, and why it won or lost.
	Explain bool
	// MaxBytes bounds the size of Markdown. The default is DefaultMaxBytes.
	MaxBytes int
	// Color lets Text use a terminal's colors.
	Color bool
}

// Markdown returns d as a comment: a first screen of about twelve lines, and
// the rest in a fold. It has at most MaxBytes bytes, and no line break at its
// end. To get there it drops whole parts, the least important first.
func Markdown(d *diagnose.Diagnosis, opts Options) string {
	limit := cmp.Or(opts.MaxBytes, DefaultMaxBytes)
	for _, room := range shrinkingRoom {
		if comment := render("comment.md.tmpl", newView(d, opts, room), opts); len(comment) <= limit {
			return comment
		}
	}
	// Escaping makes text longer, by how much only trying tells.
	for size := limit; size > 0; size /= 2 {
		if comment := inert.Text(opts.Redactor.Cut(d.Summary, size)); len(comment) <= limit {
			return comment
		}
	}
	return ""
}

// Text returns d for a terminal, with a line break at its end.
func Text(d *diagnose.Diagnosis, opts Options) string {
	return render("terminal.txt.tmpl", newView(d, opts, terminalRoom), opts) + "\n"
}

//go:embed templates
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(funcs(Options{})).ParseFS(templateFiles, "templates/*"))
})

func funcs(opts Options) template.FuncMap {
	all := opts.Redactor.Funcs()
	maps.Copy(all, formatFuncs)
	maps.Copy(all, terminalFuncs(opts))
	return all
}

// render panics on an error, since only a mistake in a template can cause one.
func render(name string, v *view, opts Options) string {
	var out strings.Builder
	if err := template.Must(templates().Clone()).Funcs(funcs(opts)).ExecuteTemplate(&out, name, v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

// JSON writes d as indented JSON. Its lists of evidence, failed tests and
// missing artifacts are never null.
func JSON(w io.Writer, d *diagnose.Diagnosis, opts Options) error {
	shown := *d
	shown.Evidence = append([]diagnose.Evidence{}, d.Evidence...)
	shown.FailedTests = append([]diagnose.Test{}, d.FailedTests...)
	shown.MissingArtifacts = append([]diagnose.MissingArtifact{}, d.MissingArtifacts...)
	if !opts.Explain {
		shown.Explanation = nil
	}
	data, err := json.Marshal(&shown)
	if err != nil {
		return fmt.Errorf("encoding the diagnosis: %w", err)
	}
	// Redacting the encoded strings covers every field, also one added later.
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(data)), jsontext.NewEncoder(w, jsontext.WithIndent("  "))
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("encoding the diagnosis: %w", err)
		}
		if kind, position := decoder.StackIndex(decoder.StackDepth()); token.Kind() == '"' && (kind != '{' || position%2 == 0) {
			token = jsontext.String(opts.Redactor.Redact(token.String()))
		}
		if err := encoder.WriteToken(token); err != nil {
			return fmt.Errorf("writing the diagnosis: %w", err)
		}
	}
}

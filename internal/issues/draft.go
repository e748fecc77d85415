package issues

import (
	_ "embed"
	"net/url"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
)

// maxDraftURL is well under the 8 KB at which GitHub refuses an address, so
// that it also survives a detour through the sign-in page.
const maxDraftURL = 4000

//go:embed draft.md.tmpl
var draftText string

var draftTemplate = template.Must(template.New("draft").Funcs(inert.Funcs()).Parse(draftText))

// Draft is an issue that nobody has filed yet.
type Draft struct {
	Diagnosis *diagnose.Diagnosis
	// RepoURL is the web page of the repository to file it in.
	RepoURL string
	// Labels are offered for it.
	Labels []string
	// Redactor may be nil.
	Redactor *inert.Redactor
}

// draftView is what the template shows. Its strings are not escaped.
type draftView struct {
	*diagnose.Diagnosis
	Jobs  []string
	Tests []diagnose.Test
	Runs  []diagnose.RunRef
	Since string
	Quote string
}

// URL returns the address of GitHub's form for a new issue, filled in with the
// jobs, tests, first date, links and reason. It is "" if not even the shortest
// form fits in an address.
func (d Draft) URL() string {
	for _, size := range []struct{ items, quote int }{{5, 800}, {3, 400}, {1, 200}, {1, 0}} {
		form := url.Values{"title": {d.title()}, "body": {d.body(size.items, size.quote)}}
		if len(d.Labels) > 0 {
			form.Set("labels", strings.Join(d.Labels, ","))
		}
		if address := d.RepoURL + "/issues/new?" + form.Encode(); len(address) <= maxDraftURL {
			return address
		}
	}
	return ""
}

func (d Draft) title() string {
	subject := d.Diagnosis.Run.Job
	if tests := d.Diagnosis.FailedTests; len(tests) > 0 {
		subject = tests[0].Name
	}
	return "Failing: " + inert.Line(d.Redactor.Cut(subject, 200))
}

func (d Draft) body(items, quote int) string {
	v := draftView{Diagnosis: d.Diagnosis, Runs: []diagnose.RunRef{d.Diagnosis.Run.Ref()}}
	for _, r := range v.RelatedRuns {
		if r.Relation == diagnose.RelationSameFailure {
			v.Runs = append(v.Runs, r.RunRef)
		}
	}
	var since time.Time
	for _, r := range v.Runs {
		if !r.Started.IsZero() && (since.IsZero() || r.Started.Before(since)) {
			since = r.Started
			v.Since = since.UTC().Format(time.DateOnly)
		}
		if !slices.Contains(v.Jobs, r.Job) {
			v.Jobs = append(v.Jobs, r.Job)
		}
	}
	v.Jobs, v.Runs = v.Jobs[:min(len(v.Jobs), items)], v.Runs[:min(len(v.Runs), items)]
	v.Tests = v.FailedTests[:min(len(v.FailedTests), items)]
	if len(v.Evidence) > 0 && quote > 0 {
		v.Quote = d.Redactor.Cut(v.Evidence[0].Text, quote)
	}
	var body strings.Builder
	if err := template.Must(draftTemplate.Clone()).Funcs(d.Redactor.Funcs()).Execute(&body, v); err != nil {
		panic(err) // Only a mistake in the template can cause one.
	}
	return body.String()
}

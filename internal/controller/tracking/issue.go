package tracking

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/report"
)

const (
	// maxCauses bounds the table of causes. The one seen longest ago makes room.
	maxCauses = 10
	// maxDiagnosis leaves room in an issue for that table and for the marker.
	maxDiagnosis = 35_000
)

// state is what an issue remembers. Its JSON is stored in the issue's marker,
// so keys may be added but never changed.
type state struct {
	Job string `json:"job"`
	// Last is the latest run that the issue accounts for.
	Last     ident.BuildID `json:"last"`
	Since    time.Time     `json:"since"`
	Failures int           `json:"failures"`
	// Causes has the most recent first.
	Causes []cause `json:"causes"`
}

type cause struct {
	Fingerprint string `json:"fingerprint"`
	Summary     string `json:"summary"`
	Runs        int    `json:"runs"`
	// Last and URL name its latest run.
	Last ident.BuildID `json:"last"`
	URL  string        `json:"url,omitempty"`
}

// add counts a run, and reports whether its cause is new.
func (s *state) add(d *diagnose.Diagnosis, redactor *inert.Redactor) (isNew bool) {
	c := cause{Fingerprint: d.Fingerprint, Summary: redactor.Cut(d.Summary, 200), Runs: 1, Last: d.Run.BuildID}
	if !d.Failed() {
		c.Fingerprint, c.Summary = "teardown", "The tests passed, but the teardown failed."
	}
	if len(d.Run.URL) < 400 {
		c.URL = inert.URL(redactor.Redact(d.Run.URL))
	}
	i := slices.IndexFunc(s.Causes, func(old cause) bool { return old.Fingerprint == c.Fingerprint })
	if i >= 0 {
		c.Runs += s.Causes[i].Runs
		s.Causes = slices.Delete(s.Causes, i, i+1)
	}
	s.Causes = slices.Insert(s.Causes[:min(len(s.Causes), maxCauses-1)], 0, c)
	s.Last, s.Since, s.Failures = d.Run.BuildID, cmp.Or(s.Since, d.Run.Started), s.Failures+1
	return i < 0
}

// The state is in base64, in which no text can end the marker or mention anyone.
var marker = regexp.MustCompile(`^<!-- scalewarden:tracking v1 ([\w-]+) -->`)

func (s *state) marker() string {
	data, _ := json.Marshal(s) // Nothing in a state can fail to encode.
	return "<!-- scalewarden:tracking v1 " + base64.RawURLEncoding.EncodeToString(data) + " -->"
}

// parseState reads the marker that starts an issue's body.
func parseState(body string) (s state, ok bool) {
	m := marker.FindStringSubmatch(body)
	if m == nil {
		return s, false
	}
	data, err := base64.RawURLEncoding.DecodeString(m[1])
	ok = err == nil && json.Unmarshal(data, &s) == nil
	return s, ok
}

// issue is an open tracking issue.
type issue struct {
	thread ident.Thread
	state  state
}

// find returns a job's open issue, if any, and the latest run that any issue
// accounts for. One that a person has closed stays closed until the next failure.
func (c *Controller) find(ctx context.Context, repo ident.Repo, job string) (open *issue, told ident.BuildID, err error) {
	bot, err := c.GitHub.BotLogin(ctx)
	if err != nil {
		return nil, "", err
	}
	all, err := c.GitHub.IssuesBy(ctx, repo, bot)
	for _, i := range all {
		s, ok := parseState(i.Body)
		if !ok || s.Job != job {
			continue
		}
		if s.Last.Compare(told) > 0 {
			told = s.Last
		}
		if i.Open && (open == nil || i.Thread.Number < open.thread.Number) {
			open = &issue{thread: i.Thread, state: s}
		}
	}
	return open, told, err
}

func (c *Controller) create(ctx context.Context, periodic config.Periodic, d *diagnose.Diagnosis, opts report.Options) error {
	s := state{Job: d.Run.Job}
	s.add(d, opts.Redactor)
	title := inert.Line(opts.Redactor.Cut(s.Job, 200)) + " is failing"
	if !d.Failed() {
		title += " to tear down"
	}
	_, err := c.GitHub.CreateIssue(ctx, periodic.IssueRepo, title, s.marker()+"\n"+render("issue", s, d, opts), periodic.Labels)
	return err
}

// update adds a failure. The edit comes last, since it marks the run as dealt with.
func (c *Controller) update(ctx context.Context, i *issue, d *diagnose.Diagnosis, opts report.Options) error {
	if d.KnownIssue != nil && d.KnownIssue.Thread == i.thread {
		d.KnownIssue = nil
	}
	if i.state.add(d, opts.Redactor) {
		if err := c.commentOnce(ctx, i, d.Run.BuildID, render("new cause", i.state, d, opts)); err != nil {
			return err
		}
	}
	return c.GitHub.EditIssue(ctx, i.thread, i.state.marker()+"\n"+render("issue", i.state, d, opts))
}

func (c *Controller) close(ctx context.Context, i *issue, d *diagnose.Diagnosis, opts report.Options) error {
	if err := c.commentOnce(ctx, i, d.Run.BuildID, render("recovered", i.state, d, opts)); err != nil {
		return err
	}
	return c.GitHub.CloseIssue(ctx, i.thread)
}

// commentOnce posts the comment on a run, unless an earlier attempt did.
func (c *Controller) commentOnce(ctx context.Context, i *issue, build ident.BuildID, body string) error {
	bot, err := c.GitHub.BotLogin(ctx)
	if err != nil {
		return err
	}
	comments, err := c.GitHub.Comments(ctx, i.thread)
	if err != nil {
		return err
	}
	mark := fmt.Sprintf("<!-- scalewarden:tracking-run v1 %s -->", base64.RawURLEncoding.EncodeToString([]byte(build)))
	posted := func(c github.Comment) bool { return github.SameUser(c.Author, bot) && strings.HasPrefix(c.Body, mark) }
	if !slices.ContainsFunc(comments, posted) {
		_, err = c.GitHub.CreateComment(ctx, i.thread, mark+"\n"+body)
	}
	return err
}

//go:embed issue.md.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(inert.Funcs()).Parse(templateText))

func render(name string, s state, d *diagnose.Diagnosis, opts report.Options) string {
	view := struct {
		State     state
		Run       diagnose.Run
		Diagnosis string
	}{s, d.Run, report.Markdown(d, opts)}
	var out strings.Builder
	if err := template.Must(templates.Clone()).Funcs(opts.Redactor.Funcs()).ExecuteTemplate(&out, name, view); err != nil {
		panic(err) // Only a mistake in the template can cause one.
	}
	return out.String()
}

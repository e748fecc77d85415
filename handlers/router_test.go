package handlers

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/controller/results"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/plugin"
)

// route returns the work that an event gives controllers that answer with result.
func route(eventType, payload string, result error) (work []string, err error) {
	note := func(format string, args ...any) error {
		work = append(work, fmt.Sprintf(format, args...))
		return result
	}
	router := Router{
		Config:   func() *config.Operator { return &config.Operator{Repos: map[string]config.ServedRepo{"o/r": {}}} },
		BotLogin: func() string { return "warden[bot]" },
		To: Controllers{
			Test:                func(c command.Test) error { return note("%s %d of %d: %s", c.Source, c.CommentID, c.At.Year(), c.Body) },
			Pool:                func(c command.Pool) error { return note("pool %s by %s on %s", c.Verb, c.User, c.Thread) },
			Diagnose:            func(c command.Diagnose) error { return note("diagnose, on a PR: %v", c.IsPR) },
			PullRequestChanged:  func(t ident.Thread) error { return note("changed %s", t) },
			PullRequestPushed:   func(t ident.Thread) error { return note("pushed %s", t) },
			DefaultBranchPushed: func(r ident.Repo) { _ = note("default branch of %s", r) },
			CommentDeleted:      func(d results.DeletedComment) error { return note("%s deleted one of %s", d.By, d.Author) },
			StatusChanged: func(_ ident.Repo, sha string, s github.Status) error {
				return note("%s of %s at %s", s.State, s.Context, sha)
			},
		},
	}
	err = router.Handle(plugin.Event{Type: eventType, Payload: []byte(payload)})
	return work, err
}

func event(action, fields string) string {
	return fmt.Sprintf(`{"action":%q,"repository":{"full_name":"o/r","default_branch":"main"},"sender":{"login":"sender"},%s}`, action, fields)
}

func comment(login, body string) string {
	return fmt.Sprintf(`"comment":{"id":7,"user":{"login":%q},"body":%q,"created_at":"2020-01-02T03:04:05Z"}`, login, body)
}

const (
	onPR       = `"issue":{"number":1,"state":"open","pull_request":{}},`
	onClosedPR = `"issue":{"number":1,"state":"closed","pull_request":{}},`
	onIssue    = `"issue":{"number":1,"state":"open"},`
	pr         = `"pull_request":{"id":9,"number":1,"state":"open","user":{"login":"author-a"},"body":"/test a","created_at":"2021-01-02T03:04:05Z"}`
	status     = `"sha":"abc","state":"failure","context":"job","description":null,"target_url":null`
)

func TestEventsBecomeWork(t *testing.T) {
	elsewhere := func(payload string) string { return strings.Replace(payload, "o/r", "o/.github", 1) }
	for name, tc := range map[string]struct {
		eventType, payload string
		want               []string
	}{
		"/test":           {"issue_comment", event("created", onPR+comment("author-a", "/test a")), []string{"comment 7 of 2020: /test a"}},
		"on a closed PR":  {"issue_comment", event("created", onClosedPR+comment("author-a", "/test a\n/pool")), []string{"pool show by author-a on o/r#1"}},
		"on an issue":     {"issue_comment", event("created", onIssue+comment("author-a", "/test a\n/diagnose")), []string{"diagnose, on a PR: false"}},
		"an edit":         {"issue_comment", event("edited", onPR+comment("author-a", "/pool")), nil},
		"the bot's own":   {"issue_comment", event("created", onPR+comment("Warden[bot]", "/pool\n/test a")), nil},
		"not served":      {"issue_comment", elsewhere(event("created", onPR+comment("author-a", "/pool"))), nil},
		"a deletion":      {"issue_comment", event("deleted", onPR+comment("warden[bot]", "text")), []string{"sender deleted one of warden[bot]"}},
		"a new PR":        {"pull_request", event("opened", pr), []string{"pushed o/r#1", "pull request 9 of 2021: /test a"}},
		"a push to a PR":  {"pull_request", event("synchronize", pr), []string{"pushed o/r#1", "changed o/r#1"}},
		"a closed PR":     {"pull_request", event("closed", pr), []string{"changed o/r#1"}},
		"an assignment":   {"pull_request", event("assigned", pr), nil},
		"a line comment":  {"pull_request_review_comment", event("created", pr+","+comment("author-a", "/retest")), []string{"review comment 7 of 2020: /retest"}},
		"a status":        {"status", event("", status), []string{"failure of job at abc"}},
		"an org's branch": {"push", elsewhere(event("", `"ref":"refs/heads/main"`)), []string{"default branch of o/.github"}},
		"another branch":  {"push", event("", `"ref":"refs/heads/topic"`), nil},
		"a ping":          {"ping", `{"zen":"..."}`, nil},
		"a review": {
			"pull_request_review",
			event("submitted", pr+`,"review":{"id":8,"user":{"login":"author-a"},"body":"/retest","submitted_at":"2022-01-02T03:04:05Z"}`),
			[]string{"review 8 of 2022: /retest"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := route(tc.eventType, tc.payload, nil)
			if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
				t.Errorf("error %v; work (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestABadPayloadNamesItsFault(t *testing.T) {
	for payload, want := range map[string]string{
		`{`:                                     "unexpected end",
		`{}`:                                    "no repository.full_name",
		`{"repository":{"full_name":"../x"}}`:   "is not a repository",
		event("created", comment("a", "/pool")): "no issue.number",
	} {
		work, err := route("issue_comment", payload, nil)
		if !errors.Is(err, plugin.ErrBadPayload) || !strings.Contains(err.Error(), want) || work != nil {
			t.Errorf("%s: got %v and work %q, want a bad payload with %q", payload, err, work, want)
		}
	}
}

func TestWorkThatIsNotTakenFailsTheDelivery(t *testing.T) {
	full := errors.New("full")
	if _, err := route("status", event("", status), full); !errors.Is(err, full) {
		t.Errorf("got %v, want the controller's error", err)
	}
}

func FuzzHandle(f *testing.F) {
	f.Add("issue_comment", event("created", onPR+comment("author-a", "/pool")))
	f.Add("pull_request_review", event("submitted", pr))
	f.Add("status", event("", status))
	f.Fuzz(func(t *testing.T, eventType, payload string) {
		if work, err := route(eventType, payload, nil); err != nil && (work != nil || !errors.Is(err, plugin.ErrBadPayload)) {
			t.Errorf("got %v with work %q, want a bad payload and no work", err, work)
		}
	})
}

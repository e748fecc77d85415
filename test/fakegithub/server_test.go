package fakegithub

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"github.com/google/go-cmp/cmp"
	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// The tests of package github cover the routes. These cover the strictness
// that those tests, and all others, rely on.

var project = ident.Repo{Org: "example", Name: "project"}

func do(s *Server, secret, method, path, body string) *httptest.ResponseRecorder {
	req, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer "+secret)
	s.ServeHTTP(w, req)
	return w
}

func sign(t *testing.T, method jwt.SigningMethod, key any, app int, life time.Duration) string {
	t.Helper()
	signed, err := jwt.NewWithClaims(method, jwt.RegisteredClaims{
		Issuer:    strconv.Itoa(app),
		IssuedAt:  jwt.NewNumericDate(time.Now().Add(-time.Minute)),
		ExpiresAt: jwt.NewNumericDate(time.Now().Add(life)),
	}).SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func TestTheAppsJWTIsVerified(t *testing.T) {
	s, rs256 := New(Options{}), jwt.SigningMethodRS256
	for name, tc := range map[string]struct {
		secret string
		want   int
	}{
		"good":           {sign(t, rs256, appKey(), AppID, 9*time.Minute), http.StatusOK},
		"expired":        {sign(t, rs256, appKey(), AppID, -time.Minute), http.StatusUnauthorized},
		"too long-lived": {sign(t, rs256, appKey(), AppID, time.Hour), http.StatusUnauthorized},
		"another App":    {sign(t, rs256, appKey(), AppID+1, 9*time.Minute), http.StatusUnauthorized},
		"another key":    {sign(t, jwt.SigningMethodHS256, []byte("key"), AppID, 9*time.Minute), http.StatusUnauthorized},
		"a user's token": {Token, http.StatusUnauthorized},
	} {
		if code := do(s, tc.secret, http.MethodGet, "/app", "").Code; code != tc.want {
			t.Errorf("%s: the status is %d, want %d", name, code, tc.want)
		}
	}
}

func TestAnInstallationTokenIsScopedAndExpires(t *testing.T) {
	now := time.Date(2026, time.March, 12, 10, 0, 0, 0, time.UTC)
	s := New(Options{Now: func() time.Time { return now }})
	s.OpenPR(project, PullRequest{})
	s.OpenPR(ident.Repo{Org: "elsewhere", Name: "public"}, PullRequest{})
	s.SetRepo(ident.Repo{Org: "elsewhere", Name: "private"}, Repo{Private: true})
	path := "/app/installations/" + strconv.FormatInt(s.accounts["example"].installation, 10) + "/access_tokens"
	answer := do(s, sign(t, jwt.SigningMethodRS256, appKey(), AppID, 9*time.Minute), http.MethodPost, path, "")
	token := strings.Split(answer.Body.String(), `"`)[3]

	expect := func(want int, method, path string) {
		t.Helper()
		if code := do(s, token, method, path, `{"body":"Hello."}`).Code; code != want {
			t.Errorf("%s %s gave %d, want %d", method, path, code, want)
		}
	}
	expect(http.StatusCreated, http.MethodPost, "/repos/example/project/issues/1/comments")
	expect(http.StatusOK, http.MethodGet, "/repos/elsewhere/public/pulls/1")
	expect(http.StatusForbidden, http.MethodPost, "/repos/elsewhere/public/issues/1/comments")
	expect(http.StatusNotFound, http.MethodGet, "/repos/elsewhere/private")
	now = now.Add(time.Hour)
	expect(http.StatusUnauthorized, http.MethodGet, "/repos/example/project")
}

func TestWhatHappensIsDeliveredSigned(t *testing.T) {
	secret := []byte("webhook secret")
	received := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		payload, err := gh.ValidatePayload(r, secret)
		if err == nil {
			_, err = gh.ParseWebHook(gh.WebHookType(r), payload)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		received <- gh.WebHookType(r)
	}))
	defer hook.Close()

	var events []Event
	s := New(Options{OnEvent: func(e Event) { events = append(events, e) }})
	s.Commit(project, map[string]string{"README.md": "Hello."})
	pr := s.OpenPR(project, PullRequest{})
	s.DeleteComment(pr, s.Comment(pr, "author-a", "/test all").ID)
	do(s, Token, http.MethodPost, "/repos/example/project/statuses/"+s.Head(pr), `{"state":"failure","context":"job"}`)
	do(s, Token, http.MethodPost, "/repos/example/project/issues/1/labels", `["ok-to-test"]`)

	var types []string
	for _, e := range events {
		if err := e.Deliver(t.Context(), hook.URL, secret); err != nil {
			t.Fatal(err)
		}
		types = append(types, <-received)
	}
	if diff := cmp.Diff([]string{"push", "pull_request", "issue_comment", "issue_comment", "status", "pull_request"}, types); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if err := events[0].Deliver(t.Context(), hook.URL, []byte("wrong")); err == nil {
		t.Error("a refused delivery gave no error")
	}
}

func TestATimeoutStrikesAfterTheWrite(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	s := New(Options{OnEvent: func(e Event) {
		if e.Type == "issue_comment" {
			giveUp()
		}
	}})
	defer s.Listen()()
	client, err := github.New(github.Options{Endpoints: []string{s.URL}, Token: func() []byte { return []byte(Token) }, Timeout: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	pr := s.OpenPR(project, PullRequest{})
	s.Inject(Fault{Kind: Timeout, Method: http.MethodPost})
	if _, err := client.CreateComment(ctx, pr, "Hello."); !errors.Is(err, context.Canceled) || len(s.Comments(pr)) != 1 {
		t.Errorf("the error is %v and the comments are %v; want no answer, and the comment", err, s.Comments(pr))
	}
}

package plugin

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func sign(algorithm func() hash.Hash, secret, body string) string {
	mac := hmac.New(algorithm, []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func delivery(secret, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("X-GitHub-Event", "status")
	r.Header.Set("X-Hub-Signature-256", "sha256="+sign(sha256.New, secret, body))
	return r
}

func serve(t *testing.T, secretFile string, r *http.Request, result error) (answer *httptest.ResponseRecorder, handled bool) {
	t.Helper()
	secrets, err := ParseSecrets([]byte(secretFile))
	if err != nil {
		t.Fatal(err)
	}
	answer = httptest.NewRecorder()
	NewWebhook(WebhookOptions{
		Secrets: func() *Secrets { return secrets },
		Handle:  func(Event) error { handled = true; return result },
	}).ServeHTTP(answer, r)
	return answer, handled
}

func TestRefusedDeliveriesReachNoHandler(t *testing.T) {
	set := func(header, value string) *http.Request {
		r := delivery("secret", "{}")
		r.Header.Set(header, value)
		return r
	}
	sha1Only := set("X-Hub-Signature-256", "")
	sha1Only.Header.Set("X-Hub-Signature", "sha1="+sign(sha1.New, "secret", "{}"))
	huge := strings.Repeat(" ", maxPayload+1)
	chunked := delivery("secret", huge)
	chunked.ContentLength = -1
	for name, tc := range map[string]struct {
		request *http.Request
		code    int
		cause   string
	}{
		"unsigned":         {set("X-Hub-Signature-256", ""), 403, "X-Hub-Signature-256"},
		"empty signature":  {set("X-Hub-Signature-256", "sha256="), 403, "does not match"},
		"SHA-1":            {sha1Only, 403, "X-Hub-Signature-256"},
		"another secret":   {delivery("other", "{}"), 403, "does not match"},
		"no event type":    {set("X-GitHub-Event", ""), 400, "X-GitHub-Event"},
		"a form":           {set("Content-Type", "application/x-www-form-urlencoded"), 415, "application/json"},
		"too large":        {delivery("secret", huge), 413, "over the limit"},
		"large, in chunks": {chunked, 413, "over the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			answer, handled := serve(t, "secret\n", tc.request, nil)
			if handled || answer.Code != tc.code || !strings.Contains(answer.Body.String(), tc.cause) {
				t.Errorf("got %d %q, handled: %v; want %d %q", answer.Code, answer.Body, handled, tc.code, tc.cause)
			}
		})
	}
}

func TestTheAnswerSaysWhetherTheEventWasTaken(t *testing.T) {
	for code, result := range map[int]error{200: nil, 400: fmt.Errorf("%w: no repository", ErrBadPayload), 503: errors.New("full")} {
		if answer, handled := serve(t, "secret\n", delivery("secret", "{}"), result); !handled || answer.Code != code {
			t.Errorf("after %v: got %d, handled: %v; want %d", result, answer.Code, handled, code)
		}
	}
}

func TestOnlyTheNarrowestScopeCounts(t *testing.T) {
	const file = `
'*': [{value: any}]
example: [{value: org}]
example/project:
- {value: old, created_at: 2025-01-01T00:00:00Z}
- {value: new, created_at: 2026-01-01T00:00:00Z}
`
	for payload, want := range map[string]string{
		`{"repository":{"full_name":"example/project"}}`: "[old new]",
		`{"repository":{"full_name":"example/other"}}`:   "[org]",
		`{"organization":{"login":"example"}}`:           "[org]",
		`{"repository":{"full_name":"other/project"}}`:   "[any]",
		`not JSON`: "[]",
	} {
		var accepted []string
		for _, secret := range []string{"any", "org", "old", "new"} {
			if _, handled := serve(t, file, delivery(secret, payload), nil); handled {
				accepted = append(accepted, secret)
			}
		}
		if got := fmt.Sprint(accepted); got != want {
			t.Errorf("%s: accepted %s, want %s", payload, got, want)
		}
	}
}

func TestUnusableSecretFiles(t *testing.T) {
	for _, file := range []string{"", " \n", "{}", "# none\n", "'*': [{value: ''}]", "'*':\n- value: hunter2\n bad"} {
		if _, err := ParseSecrets([]byte(file)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("ParseSecrets(%q) = %v, want an error that quotes no secret", file, err)
		}
	}
}

func FuzzParseSecrets(f *testing.F) {
	f.Add("token")
	f.Add("'*': [{value: a}]\norg: []")
	f.Fuzz(func(t *testing.T, file string) {
		secrets, err := ParseSecrets([]byte(file))
		if err != nil {
			return
		}
		for _, token := range secrets.tokensFor([]byte("{}")) {
			if len(token) == 0 {
				t.Error("an empty token would let anyone sign")
			}
		}
	})
}

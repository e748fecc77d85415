package fakegithub

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"

	gh "github.com/google/go-github/v62/github"
)

// Event is one webhook delivery.
type Event struct {
	// Type is the X-GitHub-Event header, such as "issue_comment".
	Type string
	GUID string
	Body []byte
}

// courier shares no connection. Any test that closes an httptest.Server closes
// the default client's idle ones too, and can break a delivery that is ending.
var courier = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// Deliver signs the event as GitHub does and posts it to url. Any answer but
// 2xx is an error.
func (e Event) Deliver(ctx context.Context, url string, secret []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(e.Body))
	if err != nil {
		return fmt.Errorf("deliver %s event: %w", e.Type, err)
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write(e.Body)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-GitHub-Event", e.Type)
	req.Header.Set("X-GitHub-Delivery", e.GUID)
	req.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	resp, err := courier.Do(req)
	if err != nil {
		return fmt.Errorf("deliver %s event: %w", e.Type, err)
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body) // It only adds detail to the status.
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("deliver %s event: %s: %s", e.Type, resp.Status, bytes.TrimSpace(answer))
	}
	return nil
}

// emit queues an event, to be announced once the lock is free.
func (s *Server) emit(eventType string, payload any) {
	guid := fmt.Sprintf("00000000-0000-4000-8000-%012d", s.nextID())
	if s.opts.OnEvent != nil {
		s.outbox = append(s.outbox, Event{Type: eventType, GUID: guid, Body: mustJSON(payload)})
	}
}

// emitThread announces a change to an issue or a pull request.
func (s *Server) emitThread(t *thread, action, sender string, label *gh.Label) {
	t.updated = s.now()
	repo, installation := t.repo.json(), t.repo.owner.installationJSON()
	if t.pull == nil {
		s.emit("issues", gh.IssuesEvent{
			Action: &action, Issue: t.issueJSON(), Label: label,
			Repo: repo, Sender: userJSON(sender), Installation: installation,
		})
		return
	}
	s.emit("pull_request", gh.PullRequestEvent{
		Action: &action, Number: new(t.number), PullRequest: t.pullJSON(), Label: label,
		Repo: repo, Sender: userJSON(sender), Installation: installation,
	})
}

func (s *Server) emitComment(t *thread, action Action, sender string, c Comment) {
	t.updated = s.now()
	s.writes = append(s.writes, Write{Action: action, Thread: t.id(), By: sender, Comment: c})
	s.emit("issue_comment", gh.IssueCommentEvent{
		Action: new(string(action)), Issue: t.issueJSON(), Comment: t.commentJSON(c),
		Repo: t.repo.json(), Sender: userJSON(sender), Installation: t.repo.owner.installationJSON(),
	})
}

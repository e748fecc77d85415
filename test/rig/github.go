package rig

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// Admin is the pool's admin.
const Admin = "admin-a"

var repo = ident.Repo{Org: "example", Name: "project"}

type gitHubState struct {
	hub     *fakegithub.Server
	gitHub  *httptest.Server
	opened  int
	deleted []int // The pull request of each comment that was deleted by hand; guarded by Site.mu.
}

// startGitHub gives the App exactly the permissions and events of its manifest. Hook gets every event.
func (s *Site) startGitHub() {
	var manifest struct {
		Permissions map[string]string `json:"default_permissions"`
		Events      []string          `json:"default_events"`
	}
	s.must(json.Unmarshal(s.read(filepath.Join(s.cluster.root, "deploy", "app", "manifest.json")), &manifest))
	secret, prowToken := []byte(rand.Text()), rand.Text()
	s.write(hmacFile, secret)
	s.write(prowTokenFile, []byte(prowToken))
	s.write(appKeyFile, fakegithub.AppKey())

	s.hookAddress = loopback(s.port())
	s.hub = fakegithub.New(fakegithub.Options{
		Permissions: manifest.Permissions,
		OnEvent: func(event fakegithub.Event) {
			if err := event.Deliver(s.ctx, "http://"+s.hookAddress+"/hook", secret); err != nil && s.ctx.Err() == nil {
				s.Complain(fmt.Sprintf("deliver a %s event to hook: %v", event.Type, err))
			}
			if s.settings.App && slices.Contains(manifest.Events, event.Type) {
				_ = event.Deliver(s.ctx, s.PluginURL()+"/hook", secret) // GitHub does not try again when the bot is down.
			}
		},
	})
	s.hub.AddToken(prowToken, "prow-bot")
	s.hub.AddMembers(repo.Org, Admin)
	s.gitHub = httptest.NewServer(s.hub)
	s.servers = append(s.servers, s.gitHub)
	s.Taps.GitHub = s.newTap(s.hub)
	s.Taps.GitHub.server.Start()
}

// Author returns the login of the org member who wrote a pull request.
func Author(pull int) string { return fmt.Sprintf("author-%d", pull) }

func thread(pull int) ident.Thread { return ident.Thread{Repo: repo, Number: pull} }

// Open opens pull requests until there are n, numbered from 1.
func (s *Site) Open(n int) {
	for s.opened < n {
		s.opened++
		s.hub.AddMembers(repo.Org, Author(s.opened))
		s.hub.OpenPR(repo, fakegithub.PullRequest{
			Number: s.opened, Author: Author(s.opened), Title: "Spread pods faster",
			Files: map[string]string{"scheduler/spread.go": fmt.Sprintf("package scheduler // %d\n", s.opened)},
		})
	}
}

// Say comments on a pull request. Any goroutine may call it.
func (s *Site) Say(pull int, login, body string) { s.hub.Comment(thread(pull), login, body) }

// Push gives a pull request a new commit. Any goroutine may call it.
func (s *Site) Push(pull int) { s.hub.Push(thread(pull), nil) }

// Close closes a pull request. Any goroutine may call it.
func (s *Site) Close(pull int) { s.hub.Close(thread(pull)) }

// ExpireTokens ends the App's installation tokens early. Any goroutine may call it.
func (s *Site) ExpireTokens() { s.hub.ExpireTokens() }

// DeleteByHand deletes a comment as a maintainer would. Any goroutine may call it.
func (s *Site) DeleteByHand(comment int64) {
	writes := s.hub.Writes()
	i := slices.IndexFunc(writes, func(w fakegithub.Write) bool { return w.Comment.ID == comment })
	if i >= 0 && s.hub.DeleteComment(writes[i].Thread, comment) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.deleted = append(s.deleted, writes[i].Thread.Number)
	}
}

// DeletedByHand returns how many of a pull request's comments DeleteByHand has removed.
func (s *Site) DeletedByHand(pull int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.deleted), func(other int) bool { return other != pull }))
}

// BotComments returns the text of the bot's comments on a pull request, as they stand.
func (s *Site) BotComments(pull int) []string {
	var bodies []string
	for _, comment := range s.hub.CommentsBy(thread(pull), fakegithub.AppLogin) {
		bodies = append(bodies, comment.Body)
	}
	return bodies
}

// Posted returns the first text of each comment that the bot ever created on a pull request. Each one notified people.
func (s *Site) Posted(pull int) []string {
	var bodies []string
	for _, w := range s.hub.Writes() {
		if w.Action == fakegithub.Created && w.By == fakegithub.AppLogin && w.Thread.Number == pull {
			bodies = append(bodies, w.Comment.Body)
		}
	}
	return bodies
}

// AwaitComment returns a comment of the bot's that contains all the phrases, once the pull request has one.
func (s *Site) AwaitComment(pull int, phrases ...string) string {
	s.t.Helper()
	var found string
	s.Await(fmt.Sprintf("the bot says %q on #%d", phrases, pull), func() bool {
		for _, found = range s.BotComments(pull) {
			if !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(found, phrase) }) {
				return true
			}
		}
		return false
	})
	return found
}

// AwaitStatus waits until a job's status line on a pull request has the state and starts with the text, and returns its link.
func (s *Site) AwaitStatus(pull int, job string, state github.State, text string) string {
	s.t.Helper()
	var link string
	s.Await(fmt.Sprintf("%s on #%d is %s with %q", job, pull, state, text), func() bool {
		return slices.ContainsFunc(s.hub.Statuses(repo, s.hub.Head(thread(pull))), func(status github.Status) bool {
			link = status.URL
			return status.Context == job && status.State == state && strings.HasPrefix(status.Description, text)
		})
	})
	return link
}

// describeComments shows the bot's comments on the newest pull requests.
func (s *Site) describeComments() string {
	const shown = 6
	var b strings.Builder
	for pull := max(1, s.opened-shown+1); pull <= s.opened; pull++ {
		for _, body := range s.BotComments(pull) {
			fmt.Fprintf(&b, "--- comment on #%d\n%s\n", pull, body)
		}
	}
	return b.String()
}

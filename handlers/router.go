// Package handlers turns webhook events into work for the controllers. A handler
// parses, checks who asks, and enqueues. It calls nobody, so an event that is of
// no concern costs nothing.
package handlers

import (
	"encoding/json"
	"fmt"

	"github.com/go-logr/logr"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/controller/results"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/plugin"
)

// Controllers is where the work goes. Each function is required, is called
// concurrently, must not block, and returns an error if it cannot take the work.
type Controllers struct {
	Test     func(command.Test) error
	Pool     func(command.Pool) error
	Diagnose func(command.Diagnose) error

	// PullRequestChanged hears of whatever may bear on a held job.
	PullRequestChanged func(ident.Thread) error
	// PullRequestPushed hears of a pull request that has new files to look at.
	PullRequestPushed func(ident.Thread) error
	// DefaultBranchPushed also hears of repositories that are not served, since
	// an organization's settings live in one.
	DefaultBranchPushed func(ident.Repo)
	StatusChanged       func(repo ident.Repo, sha string, status github.Status) error
	CommentDeleted      func(results.DeletedComment) error
}

// Router hands each event to its handler.
type Router struct {
	Config func() *config.Operator
	// BotLogin returns the bot's own login, or "" while that is not known.
	BotLogin func() string
	To       Controllers
	Log      logr.Logger
}

// Handle is a [plugin.WebhookOptions] Handle. Events of other types are ignored.
func (r *Router) Handle(event plugin.Event) error {
	r.Log.V(1).Info("Received an event", "event-type", event.Type, "event-GUID", event.GUID)
	switch event.Type {
	case "issue_comment":
		return dispatch(r, event, r.issueComment)
	case "pull_request":
		return dispatch(r, event, r.pullRequest)
	case "pull_request_review", "pull_request_review_comment":
		return dispatch(r, event, r.review)
	case "status":
		return dispatch(r, event, r.status)
	case "push":
		return dispatch(r, event, r.push)
	}
	return nil
}

// envelope is what all of the handled events hold. Payloads are decoded into the
// few fields that are read, which is several times faster than go-github's types.
type envelope struct {
	Action     string `json:"action"`
	Repository struct {
		Repo          ident.Repo `json:"full_name"`
		DefaultBranch string     `json:"default_branch"`
	} `json:"repository"`
	Sender user `json:"sender"`
}

func (e envelope) repo() ident.Repo { return e.Repository.Repo }

func (e envelope) thread(number int) ident.Thread {
	return ident.Thread{Repo: e.repo(), Number: number}
}

type user struct {
	Login string `json:"login"`
}

type payload interface {
	repo() ident.Repo
	// missing names a field that the payload needs and lacks, or is "".
	missing() string
}

func dispatch[P payload](r *Router, event plugin.Event, handle func(P) error) error {
	var p P
	if err := json.Unmarshal(event.Payload, &p); err != nil {
		return fmt.Errorf("%w: %s event: %w", plugin.ErrBadPayload, event.Type, err)
	}
	missing := p.missing()
	if p.repo().IsZero() {
		missing = "repository.full_name"
	}
	if missing != "" {
		return fmt.Errorf("%w: the %s event has no %s", plugin.ErrBadPayload, event.Type, missing)
	}
	if _, served := r.Config().Served(p.repo()); !served && event.Type != "push" {
		return nil
	}
	return handle(p)
}

// absent returns name if value is its type's zero, and else "".
func absent[T comparable](name string, value T) string {
	if value == *new(T) {
		return name
	}
	return ""
}

package handlers

import (
	"errors"

	"github.com/scalewarden/scalewarden/internal/command"
)

type pullRequestEvent struct {
	envelope
	PullRequest pullRequest `json:"pull_request"`
}

type pullRequest struct {
	text
	Number int    `json:"number"`
	State  string `json:"state"`
}

func (e pullRequestEvent) missing() string {
	return absent("pull_request.number", e.PullRequest.Number)
}

func (r *Router) pullRequest(e pullRequestEvent) error {
	pr := e.PullRequest
	thread := e.thread(pr.Number)
	switch e.Action {
	case "opened":
		return errors.Join(r.To.PullRequestPushed(thread), r.prowCommands(pr.origin(thread, true), command.FromPullRequest, pr.Body))
	case "reopened", "synchronize":
		return errors.Join(r.To.PullRequestPushed(thread), r.To.PullRequestChanged(thread))
	case "closed", "converted_to_draft", "ready_for_review", "labeled", "unlabeled":
		return r.To.PullRequestChanged(thread)
	}
	return nil
}

package handlers

import (
	"time"

	"github.com/scalewarden/scalewarden/internal/command"
)

// reviewEvent is a pull_request_review or a pull_request_review_comment.
type reviewEvent struct {
	pullRequestEvent
	Review struct {
		text
		SubmittedAt time.Time `json:"submitted_at"`
	} `json:"review"`
	Comment text `json:"comment"`
}

// review reads reviews and their comments, in which Prow obeys /test as well.
func (r *Router) review(e reviewEvent) error {
	if e.PullRequest.State != "open" {
		return nil
	}
	thread := e.thread(e.PullRequest.Number)
	switch e.Action {
	case "submitted":
		e.Review.CreatedAt = e.Review.SubmittedAt
		return r.prowCommands(e.Review.origin(thread, true), command.FromReview, e.Review.Body)
	case "created":
		return r.prowCommands(e.Comment.origin(thread, true), command.FromReviewComment, e.Comment.Body)
	}
	return nil
}

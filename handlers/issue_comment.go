package handlers

import (
	"cmp"
	"errors"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/controller/results"
)

type issueCommentEvent struct {
	envelope
	Issue struct {
		Number      int       `json:"number"`
		State       string    `json:"state"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	Comment text `json:"comment"`
}

func (e issueCommentEvent) missing() string {
	return cmp.Or(absent("issue.number", e.Issue.Number), absent("comment.id", e.Comment.ID))
}

// issueComment obeys new comments. As in Prow, an edit is no command.
func (r *Router) issueComment(e issueCommentEvent) error {
	thread, isPR := e.thread(e.Issue.Number), e.Issue.PullRequest != nil
	switch e.Action {
	case "created":
		origin := e.Comment.origin(thread, isPR)
		err := r.ownCommands(origin, e.Comment.Body)
		if isPR && e.Issue.State == "open" {
			err = errors.Join(err, r.prowCommands(origin, command.FromComment, e.Comment.Body))
		}
		return err
	case "deleted":
		return r.To.CommentDeleted(results.DeletedComment{
			Thread: thread, Author: e.Comment.User.Login, Body: e.Comment.Body, By: e.Sender.Login,
		})
	}
	return nil
}

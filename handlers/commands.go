package handlers

import (
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
)

// text is anything that can hold a command: a comment, a review or a pull request.
type text struct {
	ID        int64     `json:"id"`
	Body      string    `json:"body"`
	User      user      `json:"user"`
	CreatedAt time.Time `json:"created_at"`
}

func (t text) origin(thread ident.Thread, isPR bool) command.Origin {
	return command.Origin{Thread: thread, IsPR: isPR, CommentID: t.ID, User: t.User.Login, At: t.CreatedAt.UTC()}
}

// ownCommands passes on the /pool and /diagnose commands in body.
func (r *Router) ownCommands(origin command.Origin, body string) error {
	if r.ignores(origin, body) {
		return nil
	}
	return command.Parse(origin, body).Send(r.To.Pool, r.To.Diagnose)
}

// prowCommands passes on a text that Prow's trigger plugin would read.
func (r *Router) prowCommands(origin command.Origin, source command.Source, body string) error {
	if r.ignores(origin, body) {
		return nil
	}
	return r.To.Test(command.Test{Origin: origin, Source: source, Body: body})
}

// ignores reports whether a text is blank or the bot's own. The marker covers
// the time before GitHub has told the bot its login.
func (r *Router) ignores(origin command.Origin, body string) bool {
	return strings.TrimSpace(body) == "" || github.SameUser(origin.User, r.BotLogin()) || ledger.IsLedger(body)
}

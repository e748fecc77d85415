package ledger

import (
	"context"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

const replyOpen = "<!-- scalewarden:reply v1 "

// A Trigger is one command in one comment. Its JSON is the stored form of a marker.
type Trigger struct {
	Thread ident.Thread `json:"-"`
	// Comment is the ID of the comment that holds the command.
	Comment int64 `json:"comment"`
	// Command tells the commands of one comment apart, such as "pool bump".
	Command string `json:"command"`
	// User is who asked. Answers to one user get a limited share of the writes.
	User string `json:"-"`
}

// Replied reports whether a command has been answered. Ask before work that is
// costly or must not be repeated.
func (l *Ledger) Replied(ctx context.Context, to Trigger) (bool, error) {
	replies, err := l.ownComments(ctx, to.Thread, marker(replyOpen, to))
	if err != nil || len(replies) == 0 {
		return false, err
	}
	// Two copies of the bot may both have answered. The first answer stays.
	return true, l.delete(ctx, to.Thread, replies[1:])
}

// Reply answers a command in a comment of its own, unless it has been
// answered. The body is as in [Entry.Body].
func (l *Ledger) Reply(ctx context.Context, to Trigger, body string) error {
	unlock, err := l.lock(ctx, to.Thread)
	if err != nil {
		return err
	}
	defer unlock()
	if done, err := l.Replied(ctx, to); done || err != nil {
		return err
	}
	if to.User != "" {
		if err := l.github.ChargeUser(to.User); err != nil {
			return err
		}
	}
	head := marker(replyOpen, to) + "\n"
	r := record{Entry: Entry{Topic: "requested", Body: clean(body)}}
	for level := cutDetails; level <= cutAll && len(head)+len(r.Body) > github.MaxBody; level++ {
		r = r.shortened(level)
	}
	if _, err := l.github.CreateComment(ctx, to.Thread, head+r.Body); err != nil {
		return err
	}
	_, err = l.Replied(ctx, to)
	return err
}

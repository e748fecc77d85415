package contention

import (
	"context"
	"fmt"
	"strings"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/work"
)

// answer shows the named pool, or else all of them. There is no queue here for
// the other subcommands to change, and the answer says so.
func (c *Controller) answer(ctx context.Context, cmd command.Pool) error {
	cfg := c.opts.Config()
	pools := cfg.SortedPools()
	if p, named := cfg.Pools[strings.ToLower(cmd.Args)]; named {
		pools = []config.Pool{p}
	}
	jobs, err := c.opts.Jobs(ctx)
	if err != nil {
		c.opts.Log.Error(err, "Showing the pools without Deck's job list")
	}
	shown := overview{Verb: cmd.Verb, DeckDown: err != nil || cfg.Deck.URL == ""}
	for _, p := range pools {
		view, err := c.view(ctx, cfg, p, jobs, cmd.Thread.Repo)
		if err != nil {
			return err
		}
		shown.Views = append(shown.Views, view)
	}
	body, err := render("pools", shown)
	if err != nil {
		return work.Permanent(err)
	}
	return c.opts.Ledger.Reply(ctx, ledger.Trigger{Thread: cmd.Thread, Comment: cmd.CommentID, User: cmd.User, Command: fmt.Sprint("pool ", cmd.Index)}, body)
}

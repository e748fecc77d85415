package admission

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// commandsPerUser bounds one user's unanswered commands.
	commandsPerUser = 50
	// maxWord bounds a word of the user's that a reply repeats.
	maxWord = 100
)

// A reply is a template's name and what it may refer to.
type reply struct {
	template string
	Command  command.Pool
	Pool     config.Pool
	Pools    []shownPool
	// Word is what the user typed, and Suggestion what they may have meant.
	Word, Suggestion string
	// Names are jobs or pools.
	Names  []string
	Admins []string
}

// shownPool is a pool in the answer to /pool.
type shownPool struct {
	pool.View
	URL string
	// Own are the asking pull request's jobs that are too far back to be listed.
	Own []pool.Entry
}

// obey carries out a command and answers it. The answer is the record that it
// was done, so each action must also be safe to repeat before that is posted.
func (c *Controller) obey(ctx context.Context, cmd command.Pool) error {
	trigger := ledger.Trigger{Thread: cmd.Thread, User: cmd.User, Comment: cmd.CommentID, Command: fmt.Sprint("pool ", cmd.Index)}
	if done, err := c.opts.Ledger.Replied(ctx, trigger); done || err != nil {
		return err
	}
	act := c.show
	switch cmd.Verb {
	case command.Cancel:
		act = c.cancel
	case command.Bump:
		act = c.bump
	case command.Pause, command.Resume:
		act = c.pauseOrResume
	}
	r, err := act(ctx, cmd)
	if errors.Is(err, prow.ErrRefused) {
		c.opts.Log.Error(err, "Cannot carry out a command", "verb", cmd.Verb, "thread", cmd.Thread.String())
		r = reply{template: "failed"}
	} else if err != nil {
		return err
	}
	r.Command, r.Word = cmd, inert.Cut(r.Word, maxWord)
	body, err := render(r.template, r)
	if err != nil {
		return work.Permanent(err)
	}
	return c.opts.Ledger.Reply(ctx, trigger, body)
}

func (c *Controller) show(ctx context.Context, cmd command.Pool) (reply, error) {
	cfg, pools := c.opts.Config(), c.poolsOf(cmd.Thread)
	if word, _ := firstWord(cmd.Args); word != "" {
		p, ok := cfg.Pools[strings.ToLower(word)]
		if !ok {
			names := slices.Sorted(maps.Keys(cfg.Pools))
			return reply{template: "unknown", Word: word, Suggestion: suggest(word, names), Names: names}, nil
		}
		pools = []config.Pool{p}
	}
	r := reply{template: "show"}
	for _, p := range pools {
		b := c.boardOf(p.Name)
		if b == nil {
			enqueue(c.pools, p.Name)
			return reply{}, work.Later(min(pollInterval, c.opts.Resync))
		}
		view, err := c.viewFor(ctx, b, cmd.Thread.Repo)
		if err != nil {
			return reply{}, err
		}
		own := slices.DeleteFunc(slices.Clone(view.Queue[min(len(view.Queue), shownRows):]), func(e pool.Entry) bool {
			return e.PR.Number != cmd.Thread.Number || !e.PR.Repo.Is(cmd.Thread.Repo)
		})
		r.Pools = append(r.Pools, shownPool{View: view, URL: cfg.PoolURL(p.Name), Own: own})
	}
	return r, nil
}

// poolsOf returns the pools that a thread most likely means: those of its own
// jobs, else those of its repository's, else all.
func (c *Controller) poolsOf(t ident.Thread) []config.Pool {
	var ofThread, ofRepo []prow.Member
	for _, j := range c.opts.Cluster.JobsOf(t) {
		ofThread = append(ofThread, j.Member())
	}
	for _, job := range c.opts.Settings().Presubmits[t.Repo] {
		ofRepo = append(ofRepo, job.Member)
	}
	all := c.opts.Config().SortedPools()
	for _, members := range [][]prow.Member{ofThread, ofRepo} {
		used := slices.DeleteFunc(slices.Clone(all), func(p config.Pool) bool {
			return !slices.ContainsFunc(members, func(m prow.Member) bool { return m.Uses(p) })
		})
		if len(used) > 0 {
			return used
		}
	}
	return all
}

// refusal returns the reply for a user who is no admin of a pool, or nil for one
// who is. It asks GitHub each time, so leaving a team takes effect at once.
func (c *Controller) refusal(ctx context.Context, p config.Pool, user string) (*reply, error) {
	if slices.ContainsFunc(p.Admins.Users, func(admin string) bool { return github.SameUser(admin, user) }) {
		return nil, nil
	}
	for _, team := range p.Admins.Teams {
		member, err := c.opts.GitHub.IsTeamMember(ctx, team.Org, team.Slug, user)
		if github.Permanent(err) {
			c.opts.Log.Error(err, "Cannot read a team of pool admins", "pool", p.Name, "team", team.String())
		} else if err != nil || member {
			return nil, err
		}
	}
	return &reply{template: "refused", Pool: p, Admins: pool.PolicyOf(p).Admins}, nil
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// suggest returns the subcommand or the pool that is at most two slips from word.
func suggest(word string, pools []string) string {
	candidates := slices.Clone(pools)
	for _, verb := range command.Verbs() {
		candidates = append(candidates, string(verb))
	}
	best, least := "", 3
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(strings.ToLower(inert.Cut(word, maxWord)), candidate); d < least {
			best, least = candidate, d
		}
	}
	return best
}

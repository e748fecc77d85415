package admission

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// memoryGitHub stands in for GitHub without a socket, so that tests can run on
// synctest's clock. Tests set its fields while the controller is at rest.
type memoryGitHub struct {
	pulls    map[ident.Thread]github.PullRequest
	statuses []github.Status
	team     []string
	private  []ident.Repo
	// before runs ahead of every call, and may fail it.
	before func(ctx context.Context, method string, repo ident.Repo) error

	mu       sync.Mutex
	comments map[ident.Thread][]github.Comment
	calls    map[string]int
}

func (g *memoryGitHub) call(ctx context.Context, method string, repo ident.Repo, do func()) error {
	if g.before != nil {
		if err := g.before(ctx, method, repo); err != nil {
			return err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls[method]++
	do()
	return nil
}

func (g *memoryGitHub) writes() int {
	return g.calls["CreateComment"] + g.calls["EditComment"] + g.calls["DeleteComment"]
}

func (g *memoryGitHub) PullRequest(ctx context.Context, t ident.Thread) (pr github.PullRequest, err error) {
	var found bool
	if err = g.call(ctx, "PullRequest", t.Repo, func() { pr, found = g.pulls[t] }); err == nil && !found {
		err = fmt.Errorf("%s was %w", t, github.ErrNotFound)
	}
	return pr, err
}

func (g *memoryGitHub) Statuses(ctx context.Context, repo ident.Repo, _ string) (statuses []github.Status, err error) {
	err = g.call(ctx, "Statuses", repo, func() { statuses = g.statuses })
	return statuses, err
}

func (g *memoryGitHub) IsTeamMember(ctx context.Context, _, _, user string) (member bool, err error) {
	err = g.call(ctx, "IsTeamMember", ident.Repo{}, func() { member = slices.Contains(g.team, user) })
	return member, err
}

func (g *memoryGitHub) IsPublic(ctx context.Context, repo ident.Repo) (public bool, err error) {
	err = g.call(ctx, "IsPublic", repo, func() { public = !slices.Contains(g.private, repo) })
	return public, err
}

func (g *memoryGitHub) ChargeUser(string) error { return nil }

func (g *memoryGitHub) BotLogin(context.Context) (string, error) { return "bot", nil }

func (g *memoryGitHub) Comments(ctx context.Context, t ident.Thread) (comments []github.Comment, err error) {
	err = g.call(ctx, "Comments", t.Repo, func() { comments = slices.Clone(g.comments[t]) })
	return comments, err
}

func (g *memoryGitHub) CreateComment(ctx context.Context, t ident.Thread, body string) (c github.Comment, err error) {
	err = g.call(ctx, "CreateComment", t.Repo, func() {
		c = github.Comment{ID: int64(g.calls["CreateComment"]), Author: "bot", Body: body}
		g.comments[t] = append(g.comments[t], c)
	})
	return c, err
}

func (g *memoryGitHub) EditComment(ctx context.Context, t ident.Thread, id int64, body string) error {
	return g.call(ctx, "EditComment", t.Repo, func() {
		g.comments[t][slices.IndexFunc(g.comments[t], hasID(id))].Body = body
	})
}

func (g *memoryGitHub) DeleteComment(ctx context.Context, t ident.Thread, id int64) error {
	return g.call(ctx, "DeleteComment", t.Repo, func() { g.comments[t] = slices.DeleteFunc(g.comments[t], hasID(id)) })
}

func hasID(id int64) func(github.Comment) bool {
	return func(c github.Comment) bool { return c.ID == id }
}

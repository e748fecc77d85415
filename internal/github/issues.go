package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Comment is a comment on an issue or a pull request. Later ones have larger IDs.
type Comment struct {
	ID      int64
	Author  string
	Body    string
	URL     string
	Created time.Time
	// Updated is Created until the comment is edited.
	Updated time.Time
}

func commentOf(c *gh.IssueComment) Comment {
	return Comment{c.GetID(), c.GetUser().GetLogin(), c.GetBody(), c.GetHTMLURL(), c.GetCreatedAt().UTC(), c.GetUpdatedAt().UTC()}
}

// Comments returns a thread's comments, oldest first.
func (c *Client) Comments(ctx context.Context, t ident.Thread) ([]Comment, error) {
	return call(ctx, c, t.Repo, "list the comments of "+t.String(), func(api *gh.Client) ([]Comment, error) {
		comments, err := pages(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
			return api.Issues.ListComments(ctx, t.Repo.Org, t.Repo.Name, t.Number, &gh.IssueListCommentsOptions{ListOptions: page})
		})
		return convert(comments, commentOf), err
	})
}

// RepoComment is a comment together with where it stands.
type RepoComment struct {
	Comment
	Thread ident.Thread
	OnPR   bool
}

var commentPage = regexp.MustCompile(`/(pull|issues)/(\d+)#[^/]*$`)

// RecentComments returns the comments on all of a repository's issues and pull
// requests that were created at or after since, oldest first.
func (c *Client) RecentComments(ctx context.Context, repo ident.Repo, since time.Time) ([]RepoComment, error) {
	return call(ctx, c, repo, "list the comments of "+repo.String(), func(api *gh.Client) ([]RepoComment, error) {
		updated, err := pages(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
			return api.Issues.ListComments(ctx, repo.Org, repo.Name, 0, &gh.IssueListCommentsOptions{Since: &since, ListOptions: page})
		})
		var created []RepoComment
		for _, comment := range convert(updated, commentOf) {
			// Only the address of its page says whether a comment is on a pull request.
			if m := commentPage.FindStringSubmatch(comment.URL); m != nil && !comment.Created.Before(since) {
				number, _ := strconv.Atoi(m[2]) // The pattern has checked the digits.
				created = append(created, RepoComment{comment, ident.Thread{Repo: repo, Number: number}, m[1] == "pull"})
			}
		}
		return created, err
	})
}

// CreateComment posts a comment. After an error the comment may exist.
func (c *Client) CreateComment(ctx context.Context, t ident.Thread, body string) (Comment, error) {
	return write(ctx, c, t.Repo, "comment on "+t.String(), body, func(api *gh.Client) (Comment, error) {
		created, _, err := api.Issues.CreateComment(ctx, t.Repo.Org, t.Repo.Name, t.Number, &gh.IssueComment{Body: &body})
		return commentOf(created), err
	})
}

// EditComment replaces the body of a comment on t.
func (c *Client) EditComment(ctx context.Context, t ident.Thread, id int64, body string) error {
	_, err := write(ctx, c, t.Repo, fmt.Sprintf("edit comment %d on %s", id, t), body, func(api *gh.Client) (*gh.Response, error) {
		_, resp, err := api.Issues.EditComment(ctx, t.Repo.Org, t.Repo.Name, id, &gh.IssueComment{Body: &body})
		return resp, err
	})
	return err
}

// DeleteComment deletes a comment on t. One that is already gone is no error.
func (c *Client) DeleteComment(ctx context.Context, t ident.Thread, id int64) error {
	_, err := write(ctx, c, t.Repo, fmt.Sprintf("delete comment %d on %s", id, t), "", func(api *gh.Client) (*gh.Response, error) {
		resp, err := api.Issues.DeleteComment(ctx, t.Repo.Org, t.Repo.Name, id)
		if statusOf(err) == http.StatusNotFound {
			err = nil
		}
		return resp, err
	})
	return err
}

// Issue is an issue, or the part that a pull request shares with one.
type Issue struct {
	Thread        ident.Thread
	Title         string
	Body          string
	Author        string
	URL           string
	Open          bool
	IsPullRequest bool
	Labels        []string
	Created       time.Time
	// Closed is zero while the issue is open.
	Closed time.Time
}

func issueOf(repo ident.Repo, i *gh.Issue) Issue {
	return Issue{
		Thread:        ident.Thread{Repo: repo, Number: i.GetNumber()},
		Title:         i.GetTitle(),
		Body:          i.GetBody(),
		Author:        i.GetUser().GetLogin(),
		URL:           i.GetHTMLURL(),
		Open:          i.GetState() == "open",
		IsPullRequest: i.IsPullRequest(),
		Labels:        convert(i.Labels, (*gh.Label).GetName),
		Created:       i.GetCreatedAt().Time,
		Closed:        i.GetClosedAt().Time,
	}
}

// Issue reads an issue or a pull request.
func (c *Client) Issue(ctx context.Context, t ident.Thread) (Issue, error) {
	return call(ctx, c, t.Repo, "read "+t.String(), func(api *gh.Client) (Issue, error) {
		issue, _, err := api.Issues.Get(ctx, t.Repo.Org, t.Repo.Name, t.Number)
		if err != nil {
			return Issue{}, err
		}
		return issueOf(t.Repo, issue), nil
	})
}

// SearchIssues returns the best 100 issues of repo that match a query in
// GitHub's syntax, such as `state:open label:kind/flake "TestName"`. The index
// lags behind writes, so use [Client.IssuesBy] to learn whether one happened.
func (c *Client) SearchIssues(ctx context.Context, repo ident.Repo, query string) ([]Issue, error) {
	return c.search(ctx, repo, fmt.Sprintf("repo:%s type:issue %s", repo, query))
}

func (c *Client) search(ctx context.Context, repo ident.Repo, query string) ([]Issue, error) {
	return call(ctx, c, repo, fmt.Sprintf("search for %q", query), func(api *gh.Client) ([]Issue, error) {
		found, _, err := api.Search.Issues(ctx, query, &gh.SearchOptions{ListOptions: gh.ListOptions{PerPage: pageSize}})
		if err != nil {
			return nil, err
		}
		return convert(found.Issues, func(i *gh.Issue) Issue { return issueOf(repo, i) }), nil
	})
}

// IssuesBy lists the issues that author created, open or closed. The newest come first.
func (c *Client) IssuesBy(ctx context.Context, repo ident.Repo, author string) ([]Issue, error) {
	return call(ctx, c, repo, "list the issues of "+repo.String(), func(api *gh.Client) ([]Issue, error) {
		issues, err := pages(func(page gh.ListOptions) ([]*gh.Issue, *gh.Response, error) {
			return api.Issues.ListByRepo(ctx, repo.Org, repo.Name,
				&gh.IssueListByRepoOptions{State: "all", Creator: author, ListOptions: page})
		})
		issues = slices.DeleteFunc(issues, (*gh.Issue).IsPullRequest)
		return convert(issues, func(i *gh.Issue) Issue { return issueOf(repo, i) }), err
	})
}

// CreateIssue opens an issue. After an error the issue may exist.
func (c *Client) CreateIssue(ctx context.Context, repo ident.Repo, title, body string, labels []string) (Issue, error) {
	req := &gh.IssueRequest{Title: &title, Body: &body}
	if len(labels) > 0 {
		req.Labels = &labels
	}
	return write(ctx, c, repo, fmt.Sprintf("open the issue %q in %s", title, repo), body, func(api *gh.Client) (Issue, error) {
		issue, _, err := api.Issues.Create(ctx, repo.Org, repo.Name, req)
		if err != nil {
			return Issue{}, err
		}
		return issueOf(repo, issue), nil
	})
}

// EditIssue replaces the body of an issue. Its title and labels are left to people.
func (c *Client) EditIssue(ctx context.Context, t ident.Thread, body string) error {
	return c.patchIssue(ctx, t, "edit", &gh.IssueRequest{Body: &body})
}

// CloseIssue closes an issue as completed.
func (c *Client) CloseIssue(ctx context.Context, t ident.Thread) error {
	return c.patchIssue(ctx, t, "close", &gh.IssueRequest{State: new("closed"), StateReason: new("completed")})
}

func (c *Client) patchIssue(ctx context.Context, t ident.Thread, verb string, req *gh.IssueRequest) error {
	_, err := write(ctx, c, t.Repo, verb+" "+t.String(), req.GetBody(), func(api *gh.Client) (*gh.Response, error) {
		_, resp, err := api.Issues.Edit(ctx, t.Repo.Org, t.Repo.Name, t.Number, req)
		return resp, err
	})
	return err
}

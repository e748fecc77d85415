package github

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// PullRequest is a pull request as it stood when it was read.
type PullRequest struct {
	Thread ident.Thread
	Title  string
	Author string
	URL    string
	Open   bool
	Draft  bool
	// Conflicts is true once GitHub has found that the PR cannot be merged.
	// Lists leave it false.
	Conflicts bool
	HeadRef   string
	HeadSHA   string
	BaseRef   string
	// BaseSHA may lag behind the branch: see [Client.BranchSHA].
	BaseSHA string
	Labels  []string
	Updated time.Time
}

// HasLabel reports whether the PR has a label. GitHub ignores case.
func (pr PullRequest) HasLabel(name string) bool {
	return slices.ContainsFunc(pr.Labels, func(l string) bool { return strings.EqualFold(l, name) })
}

func pullRequestOf(repo ident.Repo, pr *gh.PullRequest) PullRequest {
	return PullRequest{
		Thread:    ident.Thread{Repo: repo, Number: pr.GetNumber()},
		Title:     pr.GetTitle(),
		Author:    pr.GetUser().GetLogin(),
		URL:       pr.GetHTMLURL(),
		Open:      pr.GetState() == "open",
		Draft:     pr.GetDraft(),
		Conflicts: pr.Mergeable != nil && !*pr.Mergeable,
		HeadRef:   pr.GetHead().GetRef(),
		HeadSHA:   pr.GetHead().GetSHA(),
		BaseRef:   pr.GetBase().GetRef(),
		BaseSHA:   pr.GetBase().GetSHA(),
		Labels:    convert(pr.Labels, (*gh.Label).GetName),
		Updated:   pr.GetUpdatedAt().Time,
	}
}

// PullRequest reads a pull request. An issue's number gives ErrNotFound.
func (c *Client) PullRequest(ctx context.Context, t ident.Thread) (PullRequest, error) {
	return call(ctx, c, t.Repo, "read "+t.String(), func(api *gh.Client) (PullRequest, error) {
		pr, _, err := api.PullRequests.Get(ctx, t.Repo.Org, t.Repo.Name, t.Number)
		if err != nil {
			return PullRequest{}, err
		}
		return pullRequestOf(t.Repo, pr), nil
	})
}

// MaxChangedFiles is the most files that GitHub lists for a pull request. A
// list of that length may be incomplete.
const MaxChangedFiles = 3000

// Change is one file that a pull request touches.
type Change struct {
	Path string
	// OldPath is set for a file that was renamed.
	OldPath string
}

// Changes returns the files that a pull request touches.
func (c *Client) Changes(ctx context.Context, t ident.Thread) ([]Change, error) {
	return call(ctx, c, t.Repo, "list the files of "+t.String(), func(api *gh.Client) ([]Change, error) {
		files, err := pages(func(page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
			return api.PullRequests.ListFiles(ctx, t.Repo.Org, t.Repo.Name, t.Number, &page)
		})
		return convert(files, func(f *gh.CommitFile) Change { return Change{f.GetFilename(), f.GetPreviousFilename()} }), err
	})
}

// ChangedFiles returns the paths of [Client.Changes], with both of a renamed file's.
func (c *Client) ChangedFiles(ctx context.Context, t ident.Thread) ([]string, error) {
	changes, err := c.Changes(ctx, t)
	var paths []string
	for _, change := range changes {
		if paths = append(paths, change.Path); change.OldPath != "" {
			paths = append(paths, change.OldPath)
		}
	}
	return paths, err
}

// OpenPullRequestsAt returns the open pull requests whose head is sha. It
// searches, because GitHub's list of a commit's pull requests omits forks.
func (c *Client) OpenPullRequestsAt(ctx context.Context, repo ident.Repo, sha string) ([]PullRequest, error) {
	hits, err := c.search(ctx, repo, fmt.Sprintf("%s repo:%s type:pr state:open", sha, repo))
	if err != nil {
		return nil, err
	}
	var prs []PullRequest
	for _, hit := range hits {
		// A search also finds earlier commits and mentions, and its index lags.
		pr, err := c.PullRequest(ctx, hit.Thread)
		if err != nil {
			return nil, err
		}
		if pr.Open && pr.HeadSHA == sha {
			prs = append(prs, pr)
		}
	}
	return prs, nil
}

// RecentPullRequests returns the open pull requests that were updated at or
// after since, the latest first. A new status does not count as an update.
func (c *Client) RecentPullRequests(ctx context.Context, repo ident.Repo, since time.Time) ([]PullRequest, error) {
	return call(ctx, c, repo, "list the pull requests of "+repo.String(), func(api *gh.Client) ([]PullRequest, error) {
		prs, err := pages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
			prs, resp, err := api.PullRequests.List(ctx, repo.Org, repo.Name,
				&gh.PullRequestListOptions{State: "open", Sort: "updated", Direction: "desc", ListOptions: page})
			if old := slices.IndexFunc(prs, func(pr *gh.PullRequest) bool { return pr.GetUpdatedAt().Before(since) }); old >= 0 {
				return prs[:old], nil, err
			}
			return prs, resp, err
		})
		return convert(prs, func(pr *gh.PullRequest) PullRequest { return pullRequestOf(repo, pr) }), err
	})
}

// State is the state of a commit status.
type State string

// The states of a commit status.
const (
	Pending State = "pending"
	Success State = "success"
	Failure State = "failure"
	Error   State = "error"
)

// Status is the latest word of one context on a commit.
type Status struct {
	Context     string
	State       State
	Description string
	URL         string
	Updated     time.Time
}

// Statuses returns the latest commit status of each context.
func (c *Client) Statuses(ctx context.Context, repo ident.Repo, sha string) ([]Status, error) {
	return call(ctx, c, repo, fmt.Sprintf("read the statuses of %s@%s", repo, sha), func(api *gh.Client) ([]Status, error) {
		statuses, err := pages(func(page gh.ListOptions) ([]*gh.RepoStatus, *gh.Response, error) {
			combined, resp, err := api.Repositories.GetCombinedStatus(ctx, repo.Org, repo.Name, sha, &page)
			if err != nil {
				return nil, nil, err
			}
			return combined.Statuses, resp, nil
		})
		return convert(statuses, func(s *gh.RepoStatus) Status {
			return Status{s.GetContext(), State(s.GetState()), s.GetDescription(), s.GetTargetURL(), s.GetUpdatedAt().Time}
		}), err
	})
}

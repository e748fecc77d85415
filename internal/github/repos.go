package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// IsMember reports whether user is a member of org.
func (c *Client) IsMember(ctx context.Context, org, user string) (bool, error) {
	return call(ctx, c, ident.Repo{Org: org}, fmt.Sprintf("check whether %s is in %s", user, org), func(api *gh.Client) (bool, error) {
		member, _, err := api.Organizations.IsMember(ctx, org, user)
		return member, err
	})
}

// IsTeamMember reports whether user is in the team with the given slug. An
// invitation that is still open does not count.
func (c *Client) IsTeamMember(ctx context.Context, org, team, user string) (bool, error) {
	return call(ctx, c, ident.Repo{Org: org}, fmt.Sprintf("check whether %s is in %s/%s", user, org, team), func(api *gh.Client) (bool, error) {
		membership, _, err := api.Teams.GetTeamMembershipBySlug(ctx, org, team, user)
		if statusOf(err) == http.StatusNotFound {
			return false, nil
		}
		return membership.GetState() == "active", err
	})
}

// IsCollaborator reports whether user has been given access to repo.
func (c *Client) IsCollaborator(ctx context.Context, repo ident.Repo, user string) (bool, error) {
	return call(ctx, c, repo, fmt.Sprintf("check whether %s collaborates on %s", user, repo), func(api *gh.Client) (bool, error) {
		is, _, err := api.Repositories.IsCollaborator(ctx, repo.Org, repo.Name, user)
		return is, err
	})
}

// IsPublic reports whether everyone can see repo. One that the bot cannot see is not public.
func (c *Client) IsPublic(ctx context.Context, repo ident.Repo) (bool, error) {
	readAs := func(reader ident.Repo) (bool, error) {
		return call(ctx, c, reader, "read "+repo.String(), func(api *gh.Client) (bool, error) {
			r, _, err := api.Repositories.Get(ctx, repo.Org, repo.Name)
			return err == nil && !r.GetPrivate() && r.GetVisibility() != "internal", err
		})
	}
	public, err := readAs(repo)
	if errors.Is(err, ErrNotInstalled) {
		// Jobs clone the code of other accounts, and any installation may read what is public.
		var accounts []string
		if accounts, err = c.Installations(ctx); len(accounts) > 0 {
			public, err = readAs(ident.Repo{Org: accounts[0]})
		}
	}
	if Permanent(err) {
		return false, nil
	}
	return public, err
}

// BranchSHA returns the commit at the tip of a branch.
func (c *Client) BranchSHA(ctx context.Context, repo ident.Repo, branch string) (string, error) {
	return call(ctx, c, repo, fmt.Sprintf("read branch %s of %s", branch, repo), func(api *gh.Client) (string, error) {
		ref, _, err := api.Git.GetRef(ctx, repo.Org, repo.Name, "heads/"+branch)
		return ref.GetObject().GetSHA(), err
	})
}

// File returns the content of a file at ref, or on the default branch if ref
// is empty. A missing file gives ErrNotFound. A folder, or a file over
// GitHub's 1 MB, gives ErrRefused.
func (c *Client) File(ctx context.Context, repo ident.Repo, path, ref string) ([]byte, error) {
	return call(ctx, c, repo, fmt.Sprintf("read %s in %s", path, repo), func(api *gh.Client) ([]byte, error) {
		file, _, _, err := api.Repositories.GetContents(ctx, repo.Org, repo.Name, path, &gh.RepositoryContentGetOptions{Ref: ref})
		switch {
		case err != nil:
			return nil, err
		case file.GetType() != "file":
			return nil, fmt.Errorf("%w: it is not a regular file", ErrRefused)
		case file.GetEncoding() == "none":
			return nil, fmt.Errorf("%w: it is larger than 1 MB", ErrRefused)
		}
		content, err := file.GetContent()
		return []byte(content), err
	})
}

// Repos returns the repositories of an account that the App is installed on,
// or with a token, those of an org that it can see and a user's public ones.
// Archived ones are left out.
func (c *Client) Repos(ctx context.Context, account string) ([]ident.Repo, error) {
	return call(ctx, c, ident.Repo{Org: account}, "list the repositories of "+account, func(api *gh.Client) ([]ident.Repo, error) {
		repos, err := pages(func(page gh.ListOptions) ([]*gh.Repository, *gh.Response, error) {
			if !c.isApp() {
				repos, resp, err := api.Repositories.ListByOrg(ctx, account, &gh.RepositoryListByOrgOptions{ListOptions: page})
				if statusOf(err) == http.StatusNotFound {
					return api.Repositories.ListByUser(ctx, account, &gh.RepositoryListByUserOptions{ListOptions: page})
				}
				return repos, resp, err
			}
			list, resp, err := api.Apps.ListRepos(ctx, &page)
			if err != nil {
				return nil, nil, err
			}
			return list.Repositories, resp, nil
		})
		return convert(slices.DeleteFunc(repos, (*gh.Repository).GetArchived), func(r *gh.Repository) ident.Repo {
			return ident.Repo{Org: r.GetOwner().GetLogin(), Name: r.GetName()}
		}), err
	})
}

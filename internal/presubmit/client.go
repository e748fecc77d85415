package presubmit

import (
	"context"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/scalewarden/scalewarden/internal/github"
)

// client answers the questions of Prow's code about one pull request. It lives
// for one call, and holds that call's context because Prow passes none.
type client struct {
	ctx context.Context
	gh  GitHub
	pr  github.PullRequest
}

func (c client) GetCombinedStatus(_, _, sha string) (*prowgithub.CombinedStatus, error) {
	statuses, err := c.gh.Statuses(c.ctx, c.pr.Thread.Repo, sha)
	combined := &prowgithub.CombinedStatus{}
	for _, status := range statuses {
		combined.Statuses = append(combined.Statuses, prowgithub.Status{Context: status.Context, State: string(status.State)})
	}
	return combined, err
}

func (c client) GetPullRequestChanges(_, _ string, _ int) ([]prowgithub.PullRequestChange, error) {
	files, err := c.gh.Changes(c.ctx, c.pr.Thread)
	changes := make([]prowgithub.PullRequestChange, len(files))
	for i, file := range files {
		changes[i] = prowgithub.PullRequestChange{Filename: file.Path, PreviousFilename: file.OldPath}
	}
	return changes, err
}

func (c client) GetIssueLabels(_, _ string, _ int) ([]prowgithub.Label, error) {
	labels := make([]prowgithub.Label, len(c.pr.Labels))
	for i, name := range c.pr.Labels {
		labels[i].Name = name
	}
	return labels, nil
}

func (c client) IsMember(org, user string) (bool, error) { return c.gh.IsMember(c.ctx, org, user) }

func (c client) IsCollaborator(_, _, user string) (bool, error) {
	return c.gh.IsCollaborator(c.ctx, c.pr.Thread.Repo, user)
}

// BotUserChecker knows no bot: Prow trusts its own, but this one never asks for a job.
func (client) BotUserChecker() (func(string) bool, error) {
	return func(string) bool { return false }, nil
}

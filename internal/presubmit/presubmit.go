// Package presubmit says which jobs a comment asks for, and whether its author
// may ask. Prow's own code gives both answers, so that the two never disagree.
package presubmit

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sirupsen/logrus"
	prowconfig "sigs.k8s.io/prow/pkg/config"
	prowgithub "sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/markdown"
	"sigs.k8s.io/prow/pkg/pjutil"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/prow/pkg/plugins/trigger"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// GitHub is what Prow's code asks of GitHub.
type GitHub interface {
	Changes(ctx context.Context, t ident.Thread) ([]github.Change, error)
	Statuses(ctx context.Context, repo ident.Repo, sha string) ([]github.Status, error)
	IsMember(ctx context.Context, org, user string) (bool, error)
	IsCollaborator(ctx context.Context, repo ident.Repo, user string) (bool, error)
}

// MayAsk reports, with no call to GitHub, whether body could start one of jobs.
// With no jobs it looks only for Prow's standard commands.
func MayAsk(body string, jobs []prowconfig.Presubmit) bool {
	text := markdown.DropCodeBlock(body)
	return pjutil.TestWithAnyTargetRe.MatchString(text) || asksForMany(text) || namesOneOf(text, jobs)
}

// MayAskFor is [MayAsk] without the commands that name only other jobs.
func MayAskFor(body string, jobs []prowconfig.Presubmit) bool {
	return len(jobs) > 0 && MayAsk(body, jobs) && (asksForMany(body) || namesOneOf(body, jobs))
}

func asksForMany(text string) bool {
	return pjutil.TestAllRe.MatchString(text) || pjutil.OkToTestRe.MatchString(text) ||
		pjutil.RetestRe.MatchString(text) || pjutil.RetestRequiredRe.MatchString(text) ||
		pjutil.TestManualRequiredRe.MatchString(text)
}

func namesOneOf(text string, jobs []prowconfig.Presubmit) bool {
	return slices.ContainsFunc(jobs, func(job prowconfig.Presubmit) bool { return job.TriggerMatches(text) })
}

// Requested returns those of jobs that body starts on a pull request.
func Requested(ctx context.Context, gh GitHub, pr github.PullRequest, body string, jobs []prowconfig.Presubmit) ([]prowconfig.Presubmit, error) {
	if !pr.Open || pr.Conflicts || !MayAskFor(body, jobs) {
		return nil, nil
	}
	// Prow drops code blocks to decide whether to act, but not to pick the jobs.
	text := markdown.DropCodeBlock(body)
	if pjutil.OkToTestCancelRe.MatchString(text) {
		return nil, nil
	}
	silent := logrus.New()
	silent.SetOutput(io.Discard)
	requested, err := trigger.FilterPresubmits(true, client{ctx, gh, pr}, body, new(ForProw(pr)), jobs, logrus.NewEntry(silent))
	if err != nil {
		return nil, fmt.Errorf("matching jobs on %s: %w", pr.Thread, err)
	}
	if help, _ := pjutil.ShouldRespondWithHelp(text, len(requested)); help {
		return nil, nil
	}
	return requested, nil
}

// Trusted reports whether user may start jobs on a pull request: the user or its
// author is trusted, or it has the ok-to-test label.
func Trusted(ctx context.Context, gh GitHub, pr github.PullRequest, user string, onlyOrgMembers bool) (bool, error) {
	c, repo := client{ctx, gh, pr}, pr.Thread.Repo
	answer, err := trigger.TrustedUser(c, onlyOrgMembers, nil, "", user, repo.Org, repo.Name)
	trusted := answer.IsTrusted
	if err == nil && !trusted {
		rules := plugins.Trigger{OnlyOrgMembers: onlyOrgMembers}
		_, trusted, err = trigger.TrustedPullRequest(c, rules, pr.Author, repo.Org, repo.Name, pr.Thread.Number, nil)
	}
	if err != nil {
		return false, fmt.Errorf("checking whether %s may test %s: %w", user, pr.Thread, err)
	}
	return trusted, nil
}

// ByName returns a job that is started as Prow's defaults have it. It stands in
// for one whose config cannot be read.
func ByName(name, statusContext string) (prowconfig.Presubmit, error) {
	jobs := []prowconfig.Presubmit{{
		JobBase:      prowconfig.JobBase{Name: name},
		Reporter:     prowconfig.Reporter{Context: statusContext},
		Trigger:      prowconfig.DefaultTriggerFor(name),
		RerunCommand: prowconfig.DefaultRerunCommandFor(name),
	}}
	err := prowconfig.SetPresubmitRegexes(jobs)
	return jobs[0], err
}

// ForProw returns a pull request in the form that Prow's code takes.
func ForProw(pr github.PullRequest) prowgithub.PullRequest {
	repo := pr.Thread.Repo
	repoURL := strings.TrimSuffix(pr.URL, fmt.Sprintf("/pull/%d", pr.Thread.Number))
	return prowgithub.PullRequest{
		Number:  pr.Thread.Number,
		Title:   pr.Title,
		HTMLURL: pr.URL,
		User:    prowgithub.User{Login: pr.Author, HTMLURL: strings.TrimSuffix(repoURL, repo.String()) + pr.Author},
		Head:    prowgithub.PullRequestBranch{Ref: pr.HeadRef, SHA: pr.HeadSHA},
		Base: prowgithub.PullRequestBranch{
			Ref:  pr.BaseRef,
			Repo: prowgithub.Repo{Owner: prowgithub.User{Login: repo.Org}, Name: repo.Name, HTMLURL: repoURL},
		},
	}
}

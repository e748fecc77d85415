package admission

import (
	"context"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/prow/pkg/markdown"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// triggerLag is how long Prow may take to answer a comment with a job.
const triggerLag = 2 * time.Minute

// gates are what a pool asks of a pull request before it spends anything on it.
type gates struct {
	label  string
	team   config.Team
	checks bool
}

func gatesOf(p config.Pool) gates {
	if p.Mode == config.Observe {
		return gates{}
	}
	return gates{p.RequireLabel, p.RequireTeam, p.WaitForChecks}
}

func hasGates(p config.Pool) bool { return gatesOf(p) != gates{} }

func needsApproval(p config.Pool) bool { return p.RequireLabel != "" || !p.RequireTeam.IsZero() }

func (c *Controller) approved(ctx context.Context, p config.Pool, j *prow.Job, pr github.PullRequest) (bool, error) {
	switch {
	case !needsApproval(p) || p.RequireLabel != "" && pr.HasLabel(p.RequireLabel):
		return true, nil
	case p.RequireTeam.IsZero():
		return false, nil
	}
	team := p.RequireTeam
	if member, err := c.opts.GitHub.IsTeamMember(ctx, team.Org, team.Slug, pr.Author); member || err != nil {
		return member, err
	}
	askers, err := c.askers(ctx, j)
	for _, user := range slices.DeleteFunc(askers, func(user string) bool { return user == pr.Author }) {
		if member, err := c.opts.GitHub.IsTeamMember(ctx, team.Org, team.Slug, user); member || err != nil {
			return member, err
		}
	}
	return false, err
}

// askers returns who has asked for this run of a job by name. A ProwJob does not
// record that, so it is read from the comments.
func (c *Controller) askers(ctx context.Context, j *prow.Job) ([]string, error) {
	comments, err := c.opts.GitHub.Comments(ctx, j.Thread())
	if err != nil {
		return nil, err
	}
	since := c.askedSince(j)
	var users []string
	for _, comment := range comments {
		// An edit is no command, and may be the work of anyone with write access.
		if comment.Created.After(since) && !comment.Updated.After(comment.Created) && c.asksFor(comment.Body, j) {
			users = append(users, comment.Author)
		}
	}
	return distinct(users), nil
}

// askedSince returns the time after which a comment is about j. One comment buys
// one run of one commit: it carries over to a repeated /test, but is spent by a
// job that has started or that tests another commit.
func (c *Controller) askedSince(j *prow.Job) time.Time {
	first, spent := j.CreationTimestamp.Time, time.Time{}
	earlier := slices.DeleteFunc(c.opts.Cluster.JobsOf(j.Thread()), func(o *prow.Job) bool {
		return o.Spec.Job != j.Spec.Job || o.CreationTimestamp.After(j.CreationTimestamp.Time)
	})
	for _, o := range earlier {
		switch at := o.CreationTimestamp.Time; {
		case o.Pull().SHA == j.Pull().SHA && o.Started().IsZero():
			first = slices.MinFunc([]time.Time{first, at}, time.Time.Compare)
		case at.After(spent):
			spent = at
		}
	}
	return slices.MaxFunc([]time.Time{first.Add(-triggerLag), spent.Add(testLag)}, time.Time.Compare)
}

// asksFor reports whether a comment names a job. Of an in-repo job, only the
// rerun command is known.
func (c *Controller) asksFor(body string, j *prow.Job) bool {
	text := markdown.DropCodeBlock(strings.ReplaceAll(body, "\r\n", "\n"))
	if j.Spec.RerunCommand != "" && slices.Contains(strings.Split(text, "\n"), j.Spec.RerunCommand) {
		return true
	}
	return slices.ContainsFunc(c.opts.Settings().Presubmits[j.Repo()], func(p prow.Presubmit) bool {
		return p.Job == j.Spec.Job && p.TriggerMatches(text)
	})
}

// notGreen returns the cheap required contexts that have yet to pass on a job's
// commit. The jobs of any pool are not cheap, and would wait for each other.
func (c *Controller) notGreen(ctx context.Context, j *prow.Job) ([]string, error) {
	statuses, err := c.opts.GitHub.Statuses(ctx, j.Repo(), j.Pull().SHA)
	if err != nil {
		return nil, err
	}
	states := map[string]github.State{}
	for _, s := range statuses {
		states[s.Context] = s.State
	}
	var contexts []string
	for _, other := range c.opts.Settings().Presubmits[j.Repo()] {
		state, reported := states[other.Context]
		if !other.Required || state == github.Success || !reported && !other.AlwaysRun || !other.RunsOn(j.Spec.Refs.BaseRef) {
			continue
		}
		if _, costly := other.Pool(c.opts.Config()); !costly {
			contexts = append(contexts, other.Context)
		}
	}
	slices.Sort(contexts)
	return slices.Compact(contexts), nil
}

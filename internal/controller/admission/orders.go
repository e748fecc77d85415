package admission

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/command"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

const (
	// testLag is how much later than a /test comment its job may be created. A
	// command is about the jobs that were asked for before it, however late it
	// is delivered.
	testLag = 5 * time.Second
	// maxReason bounds the reason for a pause.
	maxReason = 300
)

// heldJob is a job that a command is about.
type heldJob struct {
	*prow.Job
	pool config.Pool
}

// targets returns the held jobs that a command names, by job or by pool, or all
// of the pull request's. The reply is for when there are none.
func (c *Controller) targets(cmd command.Pool) ([]heldJob, reply) {
	word, _ := firstWord(cmd.Args)
	var jobs []heldJob
	var names []string
	for _, j := range c.opts.Cluster.JobsOf(cmd.Thread) {
		p, held := c.heldIn(j)
		if !held || j.CreationTimestamp.After(cmd.At.Add(testLag)) {
			continue
		}
		names = append(names, c.nameOf(j))
		if word == "" || word == j.Spec.Job || word == p.Name {
			jobs = append(jobs, heldJob{j, p})
		}
	}
	return jobs, reply{template: "nothingHeld", Word: word, Names: distinct(names)}
}

// nameOf keeps back the name of a hidden job that its pull request cannot see.
func (c *Controller) nameOf(j *prow.Job) string {
	if !j.Spec.Report && c.opts.Settings().Hidden(j) {
		return "(hidden)"
	}
	return j.Spec.Job
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Controller) cancel(ctx context.Context, cmd command.Pool) (reply, error) {
	var names []string
	for _, j := range c.opts.Cluster.JobsOf(cmd.Thread) {
		// An earlier attempt got this far, and then could not answer.
		if j.Marks.Abort != nil && j.Marks.Abort.Comment == cmd.CommentID {
			names = append(names, c.nameOf(j))
		}
	}
	jobs, none := c.targets(cmd)
	// A namesake of a job that was withdrawn has been asked for since.
	jobs = slices.DeleteFunc(jobs, func(j heldJob) bool { return slices.Contains(names, j.Spec.Job) })
	for _, j := range jobs {
		if github.SameUser(j.Pull().Author, cmd.User) {
			continue
		}
		if refusal, err := c.refusal(ctx, j.pool, cmd.User); refusal != nil || err != nil {
			return *cmp.Or(refusal, &reply{}), err
		}
	}
	for _, j := range jobs {
		mark := prow.Abort{Cause: prow.Cancelled, By: cmd.User, Comment: cmd.CommentID}
		if err := c.abort(ctx, j.Job, "Withdrawn by "+cmd.User+" with /pool cancel.", mark); err != nil {
			return reply{}, err
		}
		names = append(names, c.nameOf(j.Job))
	}
	if len(names) == 0 {
		return none, nil
	}
	return reply{template: "cancelled", Names: distinct(names)}, nil
}

func (c *Controller) bump(ctx context.Context, cmd command.Pool) (reply, error) {
	jobs, none := c.targets(cmd)
	if len(jobs) == 0 {
		return none, nil
	}
	for _, j := range jobs {
		if refusal, err := c.refusal(ctx, j.pool, cmd.User); refusal != nil || err != nil {
			return *cmp.Or(refusal, &reply{}), err
		}
	}
	var names []string
	for _, j := range jobs {
		if j.Marks.Bump == nil {
			if err := c.wrote(j.Job, c.opts.Cluster.Bump(ctx, j.Job, prow.Bump{At: cmd.At.UTC(), By: cmd.User})); err != nil {
				return reply{}, err
			}
		}
		names = append(names, c.nameOf(j.Job))
	}
	return reply{template: "bumped", Names: distinct(names)}, nil
}

func (c *Controller) pauseOrResume(ctx context.Context, cmd command.Pool) (reply, error) {
	cfg, pausing := c.opts.Config(), cmd.Verb == command.Pause
	word, reason := firstWord(cmd.Args)
	p, named := cfg.Pools[strings.ToLower(word)]
	if !named {
		which := reply{template: "whichPool", Names: slices.Sorted(maps.Keys(cfg.Pools))}
		if !pausing {
			which.Word = word // For a pause, it may be the start of the reason.
		}
		likely := c.poolsOf(cmd.Thread)
		if len(likely) != 1 || which.Word != "" {
			return which, nil
		}
		p, reason = likely[0], strings.TrimSpace(cmd.Args)
	}
	if refusal, err := c.refusal(ctx, p, cmd.User); refusal != nil || err != nil {
		return *cmp.Or(refusal, &reply{}), err
	}

	r := reply{template: "resumed", Pool: p}
	var pause *pool.Pause
	switch {
	case pausing && p.Mode == config.Observe, !pausing && p.Mode == config.Paused:
		return reply{template: "fixedMode", Pool: p}, nil
	case pausing && reason == "":
		return reply{template: "needsReason", Pool: p}, nil
	case pausing:
		r.template = "paused"
		pause = &pool.Pause{By: cmd.User, Reason: inert.Cut(redact(cfg, reason), maxReason), Since: cmd.At.UTC()}
	}
	err := c.opts.Cluster.UpdatePoolState(ctx, p.Name, func(s *prow.PoolState) bool {
		order := cmp.Or(cmp.Compare(cmd.CommentID, s.Comment), cmp.Compare(cmd.Index, s.Index))
		if order < 0 {
			r.template = "overtaken"
		}
		*s = prow.PoolState{Pause: pause, Comment: cmd.CommentID, Index: cmd.Index}
		return order > 0
	})
	enqueue(c.pools, p.Name)
	return r, err
}

// redact applies the operator's patterns to text that will be shown elsewhere.
func redact(cfg *config.Operator, text string) string {
	for _, pattern := range cfg.Redact {
		text = pattern.Regexp().ReplaceAllLiteralString(text, inert.Redacted)
	}
	return text
}

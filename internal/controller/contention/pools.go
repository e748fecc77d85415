package contention

import (
	"context"
	"regexp"
	"slices"
	"strings"

	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/boskos"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/presubmit"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// candidates are the presubmits that use a pool, as far as can be told without
// Prow's job config.
type candidates struct {
	jobs  []prowconfig.Presubmit
	pools map[string]config.Pool
}

// maxNames bounds the names that one comment can have looked up.
const maxNames = 20

var (
	testLine = regexp.MustCompile(`(?m)^/test (.*)`)
	jobName  = regexp.MustCompile(`\w[\w.-]*`)
)

// namedIn returns the words after each /test in body.
func namedIn(body string) []string {
	var named strings.Builder
	for _, line := range testLine.FindAllStringSubmatch(body, maxNames) {
		named.WriteString(line[1] + " ")
	}
	return jobName.FindAllString(named.String(), maxNames)
}

// poolJobs finds a repository's pool jobs among those that Deck shows, and among
// the names that a pool's patterns match.
func poolJobs(cfg *config.Operator, jobs []*prow.Job, repo ident.Repo, names ...string) candidates {
	found := candidates{pools: map[string]config.Pool{}}
	add := func(member prow.Member, statusContext string) {
		if _, seen := found.pools[member.Job]; seen {
			return
		}
		p, ok := member.Pool(cfg)
		if !ok {
			return
		}
		// A name that makes no pattern cannot have Prow's default trigger.
		if job, err := presubmit.ByName(member.Job, statusContext); err == nil {
			found.jobs, found.pools[member.Job] = append(found.jobs, job), p
		}
	}
	for _, j := range jobs {
		if !j.Thread().IsZero() && j.Repo().Is(repo) {
			add(j.Member(), j.Spec.Context)
		}
	}
	for _, name := range names {
		add(prow.Member{Job: name}, name)
	}
	return found
}

// view shows a pool to the readers of a repository. A source that gives no
// answer is left out, since a warning must have grounds.
func (c *Controller) view(ctx context.Context, cfg *config.Operator, p config.Pool, jobs []*prow.Job, audience ident.Repo) (pool.View, error) {
	now := c.opts.Now()
	users := slices.DeleteFunc(slices.Clone(jobs), func(j *prow.Job) bool { return !j.Member().Uses(p) })
	p.Mode, p.BoskosFallback = config.Enforce, true
	snapshot := new(prow.Settings).Snapshot(p, users, now)
	if p.BoskosType != "" && cfg.Boskos.URL != "" {
		counts, err := boskos.Read(ctx, cfg.Boskos.URL, p.BoskosType)
		if err != nil {
			c.opts.Log.Error(err, "Judging the pool without Boskos", "pool", p.Name)
		}
		snapshot.Boskos = &counts
	}
	// A held job is another bot's to release, and takes no slot until then.
	snapshot.Jobs = slices.DeleteFunc(snapshot.Jobs, func(j pool.Job) bool { return !j.Phase.Holds() })
	for i, j := range snapshot.Jobs {
		if j.Repo.IsZero() || j.Repo.Is(audience) {
			continue
		}
		public, err := c.opts.GitHub.IsPublic(ctx, j.Repo)
		if err != nil {
			return pool.View{}, err
		}
		snapshot.Jobs[i].Hidden = j.Hidden || !public
	}
	return pool.NewView(snapshot, now), nil
}

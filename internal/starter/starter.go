// Package starter derives a first operator's config from Prow's configuration, and
// the changes to that configuration which enforcing needs.
package starter

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"text/template"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/audit"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// Starter is what an operator starts from.
type Starter struct {
	// Config is the operator's file. It observes, and suits Prow's configuration
	// both before and after the changes.
	Config []byte
	// Changes explains what enforcing needs, and ends with a patch that does it.
	Changes string
}

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"scalar": audit.Scalar,
	"join":   strings.Join,
}).ParseFS(files, "*.tmpl"))

// view is what the templates see.
type view struct {
	Pools   []pool
	Buckets []string
	Deck    string
	Repos   []string
	Boskos  bool

	ByHand []audit.Finding
	Patch  string
}

// A pool is an inferred pool, and the queues that it has once the patch is applied.
type pool struct {
	config.Pool
	Jobs, Size               int
	NextQueue, NextHoldQueue string
	// Unsized is set for a Boskos pool with no queue and no known size. Any guess at
	// its capacity would idle projects or fail runs, so the patch leaves it alone.
	Unsized bool
}

// New returns the Starter for a configuration. The pools of opts are not used.
func New(prow *audit.Prow, opts audit.Options) (Starter, error) {
	if prow.Refusal != nil {
		return Starter{}, prow.Refusal
	}
	v := view{Deck: deckURL(prow)}
	var users []audit.Job
	opts.Pools = nil
	for _, inferred := range audit.InferPools(prow) {
		jobs := prow.Users(inferred)
		p := pool{Pool: inferred, Jobs: len(jobs), Size: audit.Size(inferred, opts.BoskosSizes)}
		p.NextQueue = cmp.Or(p.Queue, p.Name)
		p.NextHoldQueue = cmp.Or(p.HoldQueue, p.NextQueue+"-hold")
		p.Unsized = p.Queue == "" && p.BoskosType != "" && p.Size == 0
		if !p.Unsized {
			inferred.Queue, inferred.HoldQueue, inferred.Mode = p.NextQueue, p.NextHoldQueue, config.Enforce
			opts.Pools = append(opts.Pools, inferred)
		}
		v.Pools, v.Boskos, users = append(v.Pools, p), v.Boskos || p.BoskosType != "", append(users, jobs...)
	}
	if len(users) == 0 {
		users = prow.Jobs
	}
	v.Buckets, v.Repos = bucketsAndRepos(users)

	edited, byHand, err := edit(needed(prow, opts))
	if err != nil {
		return Starter{}, err
	}
	v.ByHand = byHand
	if v.Patch, err = patch(edited); err != nil {
		return Starter{}, err
	}
	return v.render()
}

// bucketsAndRepos returns where the jobs upload to, and the repositories on GitHub that they test.
func bucketsAndRepos(jobs []audit.Job) (buckets, repos []string) {
	for _, j := range jobs {
		if strings.Contains(j.Bucket, "://") {
			buckets = append(buckets, j.Bucket)
		} else if j.Bucket != "" {
			buckets = append(buckets, "gs://"+j.Bucket)
		}
		if _, err := ident.ParseRepo(j.Repo); err == nil {
			repos = append(repos, j.Repo)
		}
	}
	slices.Sort(buckets)
	slices.Sort(repos)
	return slices.Compact(buckets), slices.Compact(repos)
}

// needed returns the findings that must be fixed before the pools can enforce.
func needed(prow *audit.Prow, opts audit.Options) []audit.Finding {
	if len(opts.Pools) == 0 {
		return nil
	}
	var findings []audit.Finding
	for _, p := range audit.Run(prow, opts).Pools {
		for _, f := range p.Findings {
			// The fixes of these take something away, which only the operator can decide.
			if f.Check != audit.MaxConcurrency && f.Check != audit.InRepoConfig && f.Check != audit.Stranded {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (v view) render() (Starter, error) {
	var file, changes bytes.Buffer
	if err := errors.Join(templates.ExecuteTemplate(&file, "warden.tmpl", v), templates.ExecuteTemplate(&changes, "changes.tmpl", v)); err != nil {
		return Starter{}, err
	}
	if _, err := config.ParseOperator("the starter config", file.Bytes()); err != nil {
		return Starter{}, fmt.Errorf("this Prow config gives no valid starter: %w", err)
	}
	return Starter{Config: file.Bytes(), Changes: changes.String()}, nil
}

// deckURL returns Deck's address, from the prefix of the links that lead to it.
func deckURL(prow *audit.Prow) string {
	prefix := prow.Config.Plank.JobURLPrefixConfig["*"]
	if u, err := url.Parse(prefix); err != nil || u.Host == "" {
		return ""
	}
	if i := strings.LastIndex(prefix, "/view"); i > len("https://") {
		return prefix[:i]
	}
	return ""
}

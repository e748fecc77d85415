// Package config defines scalewarden's two files: the operator's, which owns
// everything that spends money or reaches another system, and each repository's
// .github/scalewarden.yaml, which tunes diagnosis.
//
// Parsed values have their defaults filled in. They are shared between
// goroutines and must not be changed.
package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Operator is the file that serve reads from --warden-config.
type Operator struct {
	// Pools are the shared environments to guard, by name.
	Pools map[string]Pool `yaml:"pools"`
	// Buckets are the only places that artifacts are read from: gs://, s3:// or
	// https:// URLs, each with an optional path prefix.
	Buckets []string `yaml:"buckets"`
	// Repos are the repositories to serve, by "org" or "org/name". With none, the
	// bot serves every repository that it hears from.
	Repos map[string]ServedRepo `yaml:"repos"`
	// Defaults are the per-repository settings that hold where none is given.
	Defaults Repo `yaml:"defaults"`
	// Periodics selects the periodic jobs that get a tracking issue.
	Periodics []Periodic `yaml:"periodics"`
	// Deck is the Prow installation's web interface.
	Deck Deck `yaml:"deck"`
	// Boskos is the server that leases out the pools' projects.
	Boskos Boskos `yaml:"boskos"`
	// PublicURL is where browsers reach this bot, for links to the pool pages.
	PublicURL string `yaml:"publicURL"`
	// History tunes the index of finished runs.
	History History `yaml:"history"`
	// Redact lists further secrets to hide in every output, as patterns.
	Redact []Pattern `yaml:"redact"`
}

// ServedRepo is the operator's entry for a repository or an organization.
type ServedRepo struct {
	Repo `yaml:",inline"`
	// CreateJobs makes the bot answer /test by creating the held ProwJob itself.
	// It is for repositories that do not run Prow's trigger plugin.
	CreateJobs bool `yaml:"createJobs"`
	// OnlyOrgMembers withholds CreateJobs's trust from outside collaborators.
	OnlyOrgMembers bool `yaml:"onlyOrgMembers"`
}

// Periodic gives each of some periodic jobs a tracking issue while it fails.
type Periodic struct {
	// Jobs matches the jobs' names.
	Jobs Pattern `yaml:"jobs"`
	// IssueRepo is where the issues are kept, as "org/name".
	IssueRepo ident.Repo `yaml:"issueRepo"`
	// Labels are put on a new issue.
	Labels []string `yaml:"labels"`
}

// Deck locates Prow's web interface.
type Deck struct {
	// URL is the base of links to runs, and where a bot with no cluster access
	// reads the job list and running logs.
	URL string `yaml:"url"`
	// ArtifactBrowser is the address of a gcsweb, for links to a run's folders.
	ArtifactBrowser string `yaml:"artifactBrowser"`
	// BuildLogLens is the index of the buildlog lens in deck.spyglass.lenses, which
	// a link to a line names. The default comes from Prow's config, or else is 1.
	BuildLogLens *int `yaml:"buildLogLens"`
}

// Boskos locates the leasing server, which the bot only reads.
type Boskos struct {
	// URL is the server's base address.
	URL string `yaml:"url"`
}

// History tunes the index of finished runs.
type History struct {
	// Retention is how long a run is remembered. The default is 90d.
	Retention Duration `yaml:"retention"`
}

// ParseOperator parses and checks the operator's file. The error has one line
// for each problem, with the file's name and line.
func ParseOperator(file string, data []byte) (*Operator, error) {
	var o Operator
	doc, err := strictyaml.Decode(file, data, &o)
	if err != nil {
		return nil, err
	}
	if doc.Empty() {
		// A file that was cut to nothing must not drop every pool and serve every repository.
		doc.Report("", "the file is empty: give it buckets or pools, or let scalewarden init write one")
	}
	o.setDefaults()
	o.validate(doc)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	return &o, nil
}

func (o *Operator) setDefaults() {
	for name, pool := range o.Pools {
		pool.Name = name
		pool.setDefaults()
		o.Pools[name] = pool
	}
	o.Defaults = o.Defaults.Over(builtIn())
	o.History.Retention = cmp.Or(o.History.Retention, Duration(90*24*time.Hour))
	o.Deck.URL = strings.TrimRight(o.Deck.URL, "/")
	o.Boskos.URL = strings.TrimRight(o.Boskos.URL, "/")
	o.PublicURL = strings.TrimRight(o.PublicURL, "/")
}

// SortedPools returns the pools in the order of their names.
func (o *Operator) SortedPools() []Pool {
	return slices.SortedFunc(maps.Values(o.Pools), func(a, b Pool) int { return cmp.Compare(a.Name, b.Name) })
}

// PoolURL returns the address of a pool's page, or "" without a PublicURL.
func (o *Operator) PoolURL(pool string) string {
	if o.PublicURL == "" {
		return ""
	}
	return o.PublicURL + "/pools/" + pool
}

// Served returns the operator's settings for a repository: its own entry over
// its organization's, over the defaults. It reports whether the bot serves it.
func (o *Operator) Served(repo ident.Repo) (ServedRepo, bool) {
	settings, served := ServedRepo{Repo: o.Defaults}, len(o.Repos) == 0
	for _, key := range []string{repo.Org, repo.String()} {
		for name, entry := range o.Repos {
			if strings.EqualFold(name, key) {
				entry.Repo = entry.Over(settings.Repo)
				settings, served = entry, true
			}
		}
	}
	return settings, served
}

// Tracking returns the first entry of Periodics that matches a job.
func (o *Operator) Tracking(job string) (Periodic, bool) {
	for _, p := range o.Periodics {
		if p.Jobs.MatchString(job) {
			return p, true
		}
	}
	return Periodic{}, false
}

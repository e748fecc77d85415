package config

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

var (
	// A pool's name appears in URLs, commands, metrics and object names.
	poolName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$`)
	repoKey  = regexp.MustCompile(`^[\w-]+(/[\w.-]+)?$`)
	login    = regexp.MustCompile(`^[\w-]+(\[bot\])?$`)
)

func (o *Operator) validate(doc *strictyaml.Document) {
	o.validatePools(doc)
	o.validateRepos(doc)
	for i, bucket := range o.Buckets {
		path := fmt.Sprintf("buckets[%d]", i)
		if !checkURL(doc, path, bucket, "gs", "s3", "https", "http") {
			continue
		}
		// One entry that the server cannot allow would keep it from reading any.
		if _, err := artifacts.Allow(bucket); err != nil {
			doc.Report(path, "%v", err)
		}
	}
	for path, address := range map[string]string{
		"deck.url": o.Deck.URL, "deck.artifactBrowser": o.Deck.ArtifactBrowser, "boskos.url": o.Boskos.URL, "publicURL": o.PublicURL,
	} {
		if address != "" {
			checkURL(doc, path, address, "https", "http")
		}
	}
	for i, periodic := range o.Periodics {
		if periodic.Jobs.Regexp() == nil {
			doc.Report(fmt.Sprintf("periodics[%d].jobs", i), "is required")
		}
		if periodic.IssueRepo.IsZero() {
			doc.Report(fmt.Sprintf("periodics[%d].issueRepo", i), "is required")
		}
	}
}

func (o *Operator) validatePools(doc *strictyaml.Document) {
	// A job belongs to one pool, so nothing that names a pool may name two.
	owners := map[string]string{}
	claim := func(path, kind, name string) {
		if name == "" {
			return
		}
		if first, taken := owners[kind+name]; taken {
			doc.Report(path, "the %s %q is taken by %s", kind, name, first)
			return
		}
		owners[kind+name] = path
	}
	for _, pool := range o.SortedPools() {
		path := "pools." + pool.Name
		pool.validate(doc, path)
		claim(path+".queue", "queue", pool.Queue)
		claim(path+".holdQueue", "queue", pool.HoldQueue)
		claim(path+".boskosType", "Boskos type", pool.BoskosType)
	}
}

func (p Pool) validate(doc *strictyaml.Document, path string) {
	if !poolName.MatchString(p.Name) {
		doc.Report(path, "a pool's name is at most 40 lower-case letters, digits and dashes")
	}
	if p.Queue == "" && (p.HoldQueue != "" || p.BoskosType == "" && p.Match.isEmpty()) {
		doc.Report(path+".queue", "is required: name the plank queue that the pool's jobs run in")
	}
	if p.HoldQueue == "" && p.Mode != Observe {
		doc.Report(path+".holdQueue", "is required in %s mode: without it no job can be held", p.Mode)
	}
	if p.BoskosFallback && p.BoskosType == "" {
		doc.Report(path+".boskosFallback", "has no effect without boskosType")
	}
	if p.Capacity < 0 {
		doc.Report(path+".capacity", "must be positive")
	}
	if p.Nodes < 0 {
		doc.Report(path+".nodes", "must be positive")
	}
	for i, user := range p.Admins.Users {
		if !login.MatchString(user) {
			doc.Report(fmt.Sprintf("%s.admins.users[%d]", path, i), "%q is not a GitHub login: leave out the @, and put a team under teams", user)
		}
	}
}

func (m Match) isEmpty() bool { return len(m.Jobs)+len(m.Projects)+len(m.Presets) == 0 }

func (o *Operator) validateRepos(doc *strictyaml.Document) {
	o.Defaults.validate(doc, "defaults.")
	seen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(o.Repos)) {
		path := "repos." + key
		if !repoKey.MatchString(key) {
			doc.Report(path, "write it as org or org/name")
		}
		if other, taken := seen[strings.ToLower(key)]; taken {
			doc.Report(path, "is the same as %q: GitHub ignores case", other)
		}
		seen[strings.ToLower(key)] = key
		o.Repos[key].validate(doc, path+".")
	}
}

func checkURL(doc *strictyaml.Document, path, address string, schemes ...string) (ok bool) {
	u, err := url.Parse(address)
	switch {
	case err == nil && u.User != nil:
		doc.Report(path, "must hold no credentials: it appears in links")
	case err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme):
		doc.Report(path, "%q is not a URL that starts with %s://", address, strings.Join(schemes, ":// or "))
	case u.RawQuery != "" || u.Fragment != "":
		doc.Report(path, "must hold no query or fragment")
	default:
		return true
	}
	return false
}

// Package issues connects a failure with the issue tracker: it finds the open
// issue that is about it, or drafts one.
package issues

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// searchLife is how long the result of a search is reused. GitHub allows 30
	// searches a minute, and a flake hits many pull requests at once.
	searchLife = 15 * time.Minute
	// searchesKept bounds the results that are held.
	searchesKept = 64
	// maxQuery leaves room for the repository within GitHub's 256 characters.
	maxQuery = 200
)

// Searcher searches a repository's issues, as *github.Client does.
type Searcher interface {
	SearchIssues(ctx context.Context, repo ident.Repo, query string) ([]github.Issue, error)
}

// Finder finds known issues. It is safe for concurrent use.
type Finder struct {
	github   Searcher
	now      func() time.Time
	searches *lru.Cache[search, found]
}

type search struct {
	repo  ident.Repo
	query string
}

type found struct {
	at     time.Time
	issues []github.Issue
}

// NewFinder returns a Finder that ages its searches by the clock now.
func NewFinder(gh Searcher, now func() time.Time) *Finder {
	searches, _ := lru.New[search, found](searchesKept) // Only a size below 1 is an error.
	return &Finder{github: gh, now: now, searches: searches}
}

// Find returns the oldest open issue, among those with one of the labels, that
// names both d's first failed test and its cause, or nil. It costs at most one
// search.
func (f *Finder) Find(ctx context.Context, repo ident.Repo, labels []string, d *diagnose.Diagnosis) (*diagnose.Issue, error) {
	phrase := testPhrase(d)
	if len(phrase) == 0 || !d.Specific {
		return nil, nil
	}
	key := search{repo, query(phrase, labels)}
	result, ok := f.searches.Get(key)
	if now := f.now(); !ok || now.Sub(result.at) > searchLife {
		issues, err := f.github.SearchIssues(ctx, repo, key.query)
		if err != nil {
			return nil, fmt.Errorf("look for a known issue in %s: %w", repo, err)
		}
		result = found{at: now, issues: issues}
		f.searches.Add(key, result)
	}
	var known *diagnose.Issue
	for _, issue := range result.issues {
		older := known == nil || issue.Thread.Number < known.Number
		if older && issue.Open && FitOf(d, issue.Title+"\n"+issue.Body) == SameCause {
			known = &diagnose.Issue{Thread: issue.Thread, Title: issue.Title, URL: issue.URL}
		}
	}
	return known, nil
}

// query asks for open issues with a phrase and any of the labels. The phrase
// is bare words, so nothing in a test's name can become a qualifier.
func query(phrase, labels []string) string {
	q := "state:open"
	if len(labels) > 0 {
		quoted := slices.Clone(labels)
		for i, label := range quoted {
			quoted[i] = `"` + strings.ReplaceAll(label, `"`, "") + `"`
		}
		q += " label:" + strings.Join(quoted, ",")
	}
	for len(phrase) > 1 && len(q)+len(strings.Join(phrase, " ")) > maxQuery {
		phrase = phrase[1:]
	}
	text := strings.Join(phrase, " ")
	return q + ` "` + strings.ToValidUTF8(text[:min(len(text), maxQuery)], "") + `"`
}

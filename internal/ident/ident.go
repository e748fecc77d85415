// Package ident names the things that every layer talks about: repositories,
// their issues and pull requests, and runs.
package ident

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Repo is a GitHub repository. As text it is "org/name".
type Repo struct {
	Org  string
	Name string
}

var repoPattern = regexp.MustCompile(`^([\w-]+)/([\w.-]+)$`)

// ParseRepo parses "org/name".
func ParseRepo(s string) (Repo, error) {
	m := repoPattern.FindStringSubmatch(s)
	if m == nil || m[2] == "." || m[2] == ".." {
		return Repo{}, fmt.Errorf("%q is not a repository: write it as org/name", s)
	}
	return Repo{Org: m[1], Name: m[2]}, nil
}

// IsZero reports whether r names no repository.
func (r Repo) IsZero() bool { return r == Repo{} }

// Is reports whether r and other are one repository. GitHub ignores case.
func (r Repo) Is(other Repo) bool {
	return strings.EqualFold(r.Org, other.Org) && strings.EqualFold(r.Name, other.Name)
}

// In reports whether one of scopes, each "org" or "org/name", covers r.
func (r Repo) In(scopes []string) bool {
	return slices.ContainsFunc(scopes, func(scope string) bool {
		return strings.EqualFold(scope, r.Org) || strings.EqualFold(scope, r.String())
	})
}

func (r Repo) String() string {
	if r.IsZero() {
		return ""
	}
	return r.Org + "/" + r.Name
}

// MarshalText implements encoding.TextMarshaler.
func (r Repo) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. Empty text is the zero Repo.
func (r *Repo) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*r = Repo{}
		return nil
	}
	*r, err = ParseRepo(string(text))
	return err
}

// Thread is an issue or a pull request: anything that takes comments.
type Thread struct {
	Repo   Repo `json:"repo"`
	Number int  `json:"number"`
}

// IsZero reports whether t names no issue or pull request.
func (t Thread) IsZero() bool { return t.Number == 0 }

func (t Thread) String() string { return fmt.Sprintf("%s#%d", t.Repo, t.Number) }

// BuildID is Prow's number for one run of a job. Later runs get larger numbers.
type BuildID string

// Compare orders build IDs as numbers, without a limit on their size.
func (b BuildID) Compare(other BuildID) int {
	return cmp.Or(cmp.Compare(len(b), len(other)), cmp.Compare(b, other))
}

package artifacts

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Layout is what Prow's path conventions say about a run.
type Layout struct {
	// Root is the bucket, with any path prefix, that holds logs and pr-logs.
	Root Location
	// Run is the run's own folder. The parsed location may lie deeper.
	Run     Location
	Job     string
	BuildID ident.BuildID
	// PR is the pull request of a presubmit, and 0 for every other run.
	PR int
	// Repo is as much of a presubmit's repository as the path holds. Prow may
	// leave out the default org, and the default repository's name too.
	Repo ident.Repo
	// Batch is set for a run of several pull requests that Tide started.
	Batch bool
	// Alias is set for pr-logs/directory/JOB/ID, which only points at the run.
	Alias bool
}

// Layout reads a location by Prow's conventions: logs/JOB/ID,
// pr-logs/pull/[ORG_REPO/]PR/JOB/ID, pr-logs/pull/batch/JOB/ID and
// pr-logs/directory/JOB/ID[.txt]. It reports false for any other path.
func (l Location) Layout() (Layout, bool) {
	parts := strings.Split(l.Path, "/")
	for i := range parts {
		layout, length := parseLayout(parts[i:])
		if length == 0 {
			continue
		}
		id := parts[i+length-1]
		if layout.Alias {
			id = strings.TrimSuffix(id, ".txt")
		}
		if !isNumber(id) {
			continue
		}
		layout.Job, layout.BuildID = parts[i+length-2], ident.BuildID(id)
		layout.Root, layout.Run = l, l
		layout.Root.Path = strings.Join(parts[:i], "/")
		layout.Run.Path = strings.Join(parts[:i+length-1], "/") + "/" + id
		return layout, true
	}
	return Layout{}, false
}

// LayoutOf is Location.Layout for a link. It reports false for one that does not parse.
func LayoutOf(link string) (Layout, bool) {
	parsed, err := ParseLink(link)
	if err != nil {
		return Layout{}, false
	}
	return parsed.Location.Layout()
}

// parseLayout returns what parts say before the job's name, and how many of
// them name the run. That is 0 when they follow no convention.
func parseLayout(parts []string) (Layout, int) {
	is := func(length int, prefix ...string) bool {
		return len(parts) >= length && slices.Equal(parts[:len(prefix)], prefix)
	}
	switch {
	case is(3, "logs"):
		return Layout{}, 3
	case is(4, "pr-logs", "directory"):
		return Layout{Alias: true}, 4
	case is(5, "pr-logs", "pull", "batch"):
		return Layout{Batch: true}, 5
	case is(5, "pr-logs", "pull") && pullNumber(parts[2]) > 0 && isNumber(parts[4]):
		return Layout{PR: pullNumber(parts[2])}, 5
	case is(6, "pr-logs", "pull") && pullNumber(parts[3]) > 0:
		// The name of a GitHub org holds no underscore; that of a repository may.
		repo := ident.Repo{Name: parts[2]}
		if org, name, ok := strings.Cut(parts[2], "_"); ok {
			repo = ident.Repo{Org: org, Name: name}
		}
		return Layout{PR: pullNumber(parts[3]), Repo: repo}, 6
	}
	return Layout{}, 0
}

// MayBelongTo reports whether the path agrees with repo, as far as it names one.
func (l Layout) MayBelongTo(repo ident.Repo) bool {
	if l.Repo.Org == "" {
		return l.Repo.Name == "" || strings.EqualFold(l.Repo.Name, repo.Name)
	}
	return l.Repo.Is(repo) || strings.EqualFold(l.Repo.Org+"_"+l.Repo.Name, repo.Name)
}

// JobFolder returns the folder that lists all runs of the job, for Opener.Runs.
func (l Layout) JobFolder() Location {
	switch {
	case l.Batch:
		return l.Root.Join(path.Join("pr-logs/pull/batch", l.Job))
	case l.Alias || l.PR > 0:
		return l.Root.Join(path.Join("pr-logs/directory", l.Job))
	}
	return PeriodicFolder(l.Root, l.Job)
}

// PeriodicFolder returns the folder under root that holds the runs of a periodic or a postsubmit.
func PeriodicFolder(root Location, job string) Location {
	return root.Join(path.Join("logs", job))
}

func isNumber(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}

// pullNumber returns 0 when s is not the number of a pull request.
func pullNumber(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil || !isNumber(s) {
		return 0
	}
	return n
}

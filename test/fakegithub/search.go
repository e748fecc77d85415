package fakegithub

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

// searchTerm matches a word, a quoted phrase, or either after a qualifier.
var searchTerm = regexp.MustCompile(`(?:(repo|org|is|type|state|label|author|in):)?((?:"[^"]*"|[^\s"])+)`)

// searchIssues knows the qualifiers in searchTerm. Words and phrases must all
// occur in the title, the body or the head's SHA.
func (s *Server) searchIssues(r *request) reply {
	terms := searchTerm.FindAllStringSubmatch(strings.ToLower(r.URL.Query().Get("q")), -1)
	text := 0
	for _, term := range terms {
		if term[1] == "" {
			text += len(term[2])
		}
	}
	if text > 256 {
		return failure(http.StatusUnprocessableEntity, "The search is longer than 256 characters.")
	}

	var found []*thread
	for _, key := range slices.Sorted(maps.Keys(s.repos)) {
		repo := s.repos[key]
		if repo.private && r.who.installation != nil && r.who.installation != repo.owner {
			continue
		}
		found = append(found, slices.DeleteFunc(repo.sortedThreads(), func(t *thread) bool {
			return slices.ContainsFunc(terms, func(term []string) bool { return !t.matches(term[1], strings.ReplaceAll(term[2], `"`, "")) })
		})...)
	}
	return ok(gh.IssuesSearchResult{Total: new(len(found)), IncompleteResults: new(false), Issues: convert(page(s, r, found), (*thread).issueJSON)})
}

func (t *thread) matches(qualifier, value string) bool {
	switch qualifier {
	case "repo":
		return strings.EqualFold(value, t.repo.id.String())
	case "org":
		return strings.EqualFold(value, t.repo.id.Org)
	case "author":
		return strings.EqualFold(value, t.author)
	case "is", "type", "state":
		return value == t.state() || (value == "pr" && t.pull != nil) || (value == "issue" && t.pull == nil)
	case "label":
		// Labels that are joined by commas are alternatives.
		return slices.ContainsFunc(t.labels, func(l string) bool { return slices.Contains(strings.Split(value, ","), strings.ToLower(l)) })
	case "in":
		return true
	}
	return strings.Contains(strings.ToLower(t.title+"\n"+t.body), value) || (t.pull != nil && t.pull.head == value)
}

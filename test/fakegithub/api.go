package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/github"
)

func (s *Server) routes() {
	const repo = " /repos/{org}/{repo}"
	s.route("GET /app", asApp, s.getApp)
	s.route("GET /app/installations", asApp, s.listInstallations)
	s.route("POST /app/installations/{id}/access_tokens", asApp, s.createToken)
	s.route("GET /orgs/{org}/installation", asApp, s.onOrg(s.getInstallation))
	s.route("GET /users/{org}/installation", asApp, s.getInstallation)
	s.route("GET"+repo+"/installation", asApp, s.getInstallation)

	s.route("GET /user", anyToken, s.getUser)
	s.route("GET /installation/repositories", anyToken, s.listInstallationRepos)
	s.route("GET /search/issues", anyToken, s.searchIssues)
	s.route("GET /orgs/{org}/repos", anyToken, s.onOrg(s.listAccountRepos))
	s.route("GET /users/{org}/repos", anyToken, s.listAccountRepos)
	s.route("GET /orgs/{org}/members/{user}", "members", func(r *request) reply { return yesOrNotFound(s.inTeam(r)) })
	s.route("GET /orgs/{org}/teams/{team}/memberships/{user}", "members", s.getTeamMembership)

	s.route("GET"+repo, anyToken, func(r *request) reply { return ok(r.repo.json()) })
	s.route("GET"+repo+"/collaborators/{user}", anyToken, s.checkCollaborator)
	s.route("GET"+repo+"/contents/{path...}", "contents", s.getContents)
	s.route("GET"+repo+"/git/ref/heads/{branch...}", "contents", s.getRef)
	s.route("GET"+repo+"/git/refs/heads/{branch...}", "contents", s.getRef)
	s.route("POST"+repo+"/statuses/{sha}", "statuses", withBody(s.createStatus))
	s.route("GET"+repo+"/commits/{sha}/status", "statuses", s.getCombinedStatus)
	s.route("GET"+repo+"/actions/runs", "actions", func(*request) reply { return ok(gh.WorkflowRuns{TotalCount: new(0)}) })

	s.route("GET"+repo+"/pulls", "pull_requests", s.listPulls)
	s.route("GET"+repo+"/pulls/{number}", "pull_requests", onPull(func(r *request) reply { return ok(r.thread.pullJSON()) }))
	s.route("GET"+repo+"/pulls/{number}/files", "pull_requests", onPull(s.listFiles))

	s.route("GET"+repo+"/issues", "issues", s.listIssues)
	s.route("POST"+repo+"/issues", "issues", withBody(s.createIssue))
	s.route("GET"+repo+"/issues/{number}", onThread, func(r *request) reply { return ok(r.thread.issueJSON()) })
	s.route("PATCH"+repo+"/issues/{number}", onThread, withBody(s.editIssue))
	s.route("GET"+repo+"/issues/{number}/labels", onThread, s.listLabels)
	s.route("POST"+repo+"/issues/{number}/labels", onThread, withBody(s.addLabels))
	s.route("DELETE"+repo+"/issues/{number}/labels/{label...}", onThread, s.removeLabel)
	s.route("GET"+repo+"/issues/{number}/comments", onThread, s.listComments)
	s.route("POST"+repo+"/issues/{number}/comments", onThread, withBody(s.createComment))
	s.route("GET"+repo+"/issues/comments", "issues", s.listRepoComments)
	s.route("PATCH"+repo+"/issues/comments/{comment}", onThread, withBody(s.editComment))
	s.route("DELETE"+repo+"/issues/comments/{comment}", onThread, func(r *request) reply {
		return yesOrNotFound(s.deleteComment(r.thread, r.who.login, r.commentID()))
	})
}

func (s *Server) onOrg(handle func(*request) reply) func(*request) reply {
	return func(r *request) reply {
		if a := s.accounts[strings.ToLower(r.PathValue("org"))]; a != nil && a.personal {
			return notFound
		}
		return handle(r)
	}
}

func (s *Server) listAccountRepos(r *request) reply {
	return ok(page(s, r, s.reposOf(r.PathValue("org"))))
}

func onPull(handle func(*request) reply) func(*request) reply {
	return func(r *request) reply {
		if r.thread.pull == nil {
			return notFound
		}
		return handle(r)
	}
}

// listed returns the threads that a list's query selects, in its order.
func listed(r *request) []*thread {
	query := r.URL.Query()
	state, creator := cmp.Or(query.Get("state"), "open"), query.Get("creator")
	since, _ := time.Parse(time.RFC3339, query.Get("since")) // Without one, all are recent enough.
	threads := slices.DeleteFunc(r.repo.sortedThreads(), func(t *thread) bool {
		return (state != "all" && state != t.state()) || (creator != "" && !strings.EqualFold(creator, t.author)) || t.updated.Before(since)
	})
	slices.Reverse(threads)
	if query.Get("sort") == "updated" {
		slices.SortStableFunc(threads, func(a, b *thread) int { return b.updated.Compare(a.updated) })
	}
	return threads
}

func (s *Server) listPulls(r *request) reply {
	pulls := slices.DeleteFunc(listed(r), func(t *thread) bool { return t.pull == nil })
	return ok(convert(page(s, r, pulls), func(t *thread) *gh.PullRequest {
		pr := t.pullJSON()
		pr.Mergeable = nil // GitHub computes it only for a single pull request.
		return pr
	}))
}

func (s *Server) listIssues(r *request) reply {
	return ok(convert(page(s, r, listed(r)), (*thread).issueJSON))
}

func (s *Server) listFiles(r *request) reply {
	files := r.thread.pull.files
	return ok(convert(page(s, r, slices.Sorted(maps.Keys(files))), func(path string) gh.CommitFile {
		status := "modified"
		if files[path] == Deleted {
			status = "removed"
		}
		return gh.CommitFile{Filename: &path, Status: &status}
	}))
}

var bodyTooLong = failure(http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")

func tooLong(body string) bool { return utf8.RuneCountInString(body) > github.MaxBody }

func (s *Server) createIssue(r *request, body gh.IssueRequest) reply {
	if n := utf8.RuneCountInString(body.GetTitle()); n == 0 || n > 256 {
		return failure(http.StatusUnprocessableEntity, "Title must have 1 to 256 characters")
	}
	if tooLong(body.GetBody()) {
		return bodyTooLong
	}
	t := s.open(r.repo, Issue{Author: r.who.login, Title: body.GetTitle(), Body: body.GetBody(), Labels: body.GetLabels()}, nil)
	return reply{http.StatusCreated, t.issueJSON()}
}

func (s *Server) editIssue(r *request, body gh.IssueRequest) reply {
	if tooLong(body.GetBody()) {
		return bodyTooLong
	}
	if body.Body != nil {
		r.thread.body = *body.Body
		s.emitThread(r.thread, "edited", r.who.login, nil)
	}
	if body.GetState() == "closed" && r.thread.closed.IsZero() {
		s.close(r.thread, r.who.login)
	}
	return ok(r.thread.issueJSON())
}

func (s *Server) listLabels(r *request) reply {
	return ok(convert(page(s, r, r.thread.labels), labelJSON))
}

func (s *Server) addLabels(r *request, labels []string) reply {
	for _, label := range labels {
		s.setLabel(r.thread, r.who.login, label, true)
	}
	return s.listLabels(r)
}

func (s *Server) removeLabel(r *request) reply {
	if !slices.Contains(r.thread.labels, r.PathValue("label")) {
		return failure(http.StatusNotFound, "Label does not exist")
	}
	s.setLabel(r.thread, r.who.login, r.PathValue("label"), false)
	return s.listLabels(r)
}

func (s *Server) listComments(r *request) reply {
	return ok(convert(page(s, r, r.thread.comments), r.thread.commentJSON))
}

func (s *Server) listRepoComments(r *request) reply {
	since, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since")) // Without one, all are recent enough.
	var all []*gh.IssueComment
	for _, id := range slices.Sorted(maps.Keys(r.repo.threadOfComment)) {
		t := r.repo.threadOfComment[id]
		if c := t.comments[t.commentIndex(id)]; !c.Updated.Before(since) {
			all = append(all, t.commentJSON(c))
		}
	}
	return ok(page(s, r, all))
}

func (s *Server) createComment(r *request, body gh.IssueComment) reply {
	if strings.TrimSpace(body.GetBody()) == "" {
		return failure(http.StatusUnprocessableEntity, "Body cannot be blank")
	}
	if tooLong(body.GetBody()) {
		return bodyTooLong
	}
	return reply{http.StatusCreated, r.thread.commentJSON(s.comment(r.thread, r.who.login, body.GetBody()))}
}

func (s *Server) editComment(r *request, body gh.IssueComment) reply {
	if tooLong(body.GetBody()) {
		return bodyTooLong
	}
	c := &r.thread.comments[r.thread.commentIndex(r.commentID())]
	c.Body, c.Updated = body.GetBody(), s.now()
	s.emitComment(r.thread, Edited, r.who.login, *c)
	return ok(r.thread.commentJSON(*c))
}

// commentID returns the ID in r's path, which resolve has checked.
func (r *request) commentID() int64 {
	id, _ := strconv.ParseInt(r.PathValue("comment"), 10, 64)
	return id
}

package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// PullRequest describes a pull request to open. Its head is in a fork.
type PullRequest struct {
	// Number defaults to the next free one.
	Number int
	// Author defaults to "author-a".
	Author string
	Title  string
	Body   string
	// Base defaults to DefaultBranch.
	Base string
	// HeadSHA defaults to a new one.
	HeadSHA   string
	Draft     bool
	Conflicts bool
	Labels    []string
	// Files are the changed files' contents, by path.
	Files map[string]string
}

// Issue describes an issue.
type Issue struct {
	// Number defaults to the next free one.
	Number int
	// Author defaults to "author-a".
	Author string
	Title  string
	Body   string
	Labels []string
	Closed bool
}

// Comment is a comment as it stands.
type Comment = github.Comment

// Action is what was done to a comment.
type Action string

// The actions, as webhooks name them. Only Created notifies anyone.
const (
	Created Action = "created"
	Edited  Action = "edited"
	Removed Action = "deleted"
)

// Write is one change to a comment.
type Write struct {
	Action  Action
	Thread  ident.Thread
	By      string
	Comment Comment
}

type thread struct {
	repo                     *repository
	number                   int
	author, title, body      string
	labels                   []string
	created, updated, closed time.Time
	comments                 []Comment
	pull                     *pull // nil for an issue
}

type pull struct {
	base, head       string
	draft, conflicts bool
	files            map[string]string
}

func (t *thread) id() ident.Thread { return ident.Thread{Repo: t.repo.id, Number: t.number} }

func (s *Server) thread(id ident.Thread) *thread {
	t := s.repo(id.Repo).threads[id.Number]
	if t == nil {
		panic(fmt.Sprintf("fakegithub: %s does not exist", id))
	}
	return t
}

func (s *Server) open(repo *repository, issue Issue, p *pull) *thread {
	if issue.Number == 0 {
		issue.Number = slices.Max(append(slices.Collect(maps.Keys(repo.threads)), 0)) + 1
	}
	t := &thread{
		repo: repo, number: issue.Number, author: cmp.Or(issue.Author, "author-a"),
		title: issue.Title, body: issue.Body, labels: slices.Clone(issue.Labels), created: s.now(), pull: p,
	}
	if issue.Closed {
		t.closed = s.now()
	}
	repo.threads[t.number] = t
	s.emitThread(t, "opened", t.author, nil)
	return t
}

// OpenIssue opens an issue.
func (s *Server) OpenIssue(repo ident.Repo, issue Issue) ident.Thread {
	defer s.enter()()
	return s.open(s.repo(repo), issue, nil).id()
}

// Issues returns a repository's issues, without its pull requests, by number.
func (s *Server) Issues(id ident.Repo) []Issue {
	defer s.enter()()
	var issues []Issue
	for _, t := range s.repo(id).sortedThreads() {
		if t.pull == nil {
			issues = append(issues, Issue{t.number, t.author, t.title, t.body, slices.Clone(t.labels), !t.closed.IsZero()})
		}
	}
	return issues
}

// OpenPR opens a pull request.
func (s *Server) OpenPR(id ident.Repo, pr PullRequest) ident.Thread {
	defer s.enter()()
	repo := s.repo(id)
	p := &pull{
		base: cmp.Or(pr.Base, DefaultBranch), head: cmp.Or(pr.HeadSHA, s.newSHA()),
		draft: pr.Draft, conflicts: pr.Conflicts, files: map[string]string{},
	}
	maps.Copy(p.files, pr.Files)
	repo.commit(p.head, repo.tip, p.files)
	return s.open(repo, Issue{Number: pr.Number, Author: pr.Author, Title: pr.Title, Body: pr.Body, Labels: pr.Labels}, p).id()
}

// Head returns the SHA of a pull request's head.
func (s *Server) Head(id ident.Thread) string {
	defer s.enter()()
	return s.thread(id).pull.head
}

// Push gives a pull request a new head and returns its SHA. Unless files is
// nil, it replaces all that the pull request changes.
func (s *Server) Push(id ident.Thread, files map[string]string) string {
	defer s.enter()()
	t := s.thread(id)
	if files != nil {
		t.pull.files = maps.Clone(files)
	}
	t.pull.head = s.newSHA()
	t.repo.commit(t.pull.head, t.repo.tip, t.pull.files)
	s.emitThread(t, "synchronize", t.author, nil)
	return t.pull.head
}

// Close closes an issue or a pull request.
func (s *Server) Close(id ident.Thread) {
	defer s.enter()()
	t := s.thread(id)
	s.close(t, t.author)
}

func (s *Server) close(t *thread, by string) {
	t.closed = s.now()
	s.emitThread(t, "closed", by, nil)
}

// SetLabel adds or removes a label.
func (s *Server) SetLabel(id ident.Thread, label string, present bool) {
	defer s.enter()()
	s.setLabel(s.thread(id), "maintainer", label, present)
}

func (s *Server) setLabel(t *thread, by, label string, present bool) {
	switch i := slices.Index(t.labels, label); {
	case present && i < 0:
		t.labels = append(t.labels, label)
		s.emitThread(t, "labeled", by, labelJSON(label))
	case !present && i >= 0:
		t.labels = slices.Delete(t.labels, i, i+1)
		s.emitThread(t, "unlabeled", by, labelJSON(label))
	}
}

// Comment posts a comment as author.
func (s *Server) Comment(id ident.Thread, author, body string) Comment {
	defer s.enter()()
	return s.comment(s.thread(id), author, body)
}

func (s *Server) comment(t *thread, author, body string) Comment {
	c := Comment{ID: s.nextID(), Author: author, Body: body, Created: s.now()}
	c.Updated = c.Created
	c.URL = fmt.Sprintf("%s#issuecomment-%d", t.url(), c.ID)
	t.comments = append(t.comments, c)
	t.repo.threadOfComment[c.ID] = t
	s.emitComment(t, Created, author, c)
	return c
}

// Comments returns a thread's comments, oldest first.
func (s *Server) Comments(id ident.Thread) []Comment {
	defer s.enter()()
	return slices.Clone(s.thread(id).comments)
}

// CommentsBy returns the comments that author has on a thread, oldest first.
func (s *Server) CommentsBy(id ident.Thread, author string) []Comment {
	return slices.DeleteFunc(s.Comments(id), func(c Comment) bool { return c.Author != author })
}

// DeleteComment deletes a comment by hand, and reports whether it was still there.
func (s *Server) DeleteComment(id ident.Thread, comment int64) bool {
	defer s.enter()()
	return s.deleteComment(s.thread(id), "maintainer", comment)
}

func (s *Server) deleteComment(t *thread, by string, id int64) bool {
	i := t.commentIndex(id)
	if i < 0 {
		return false
	}
	c := t.comments[i]
	t.comments = slices.Delete(t.comments, i, i+1)
	delete(t.repo.threadOfComment, id)
	s.emitComment(t, Removed, by, c)
	return true
}

// Writes returns every change to a comment so far, by anyone, oldest first.
func (s *Server) Writes() []Write {
	defer s.enter()()
	return slices.Clone(s.writes)
}

func (t *thread) commentIndex(id int64) int {
	return slices.IndexFunc(t.comments, func(c Comment) bool { return c.ID == id })
}

func (r *repository) sortedThreads() []*thread {
	return slices.SortedFunc(maps.Values(r.threads), func(a, b *thread) int { return a.number - b.number })
}

func (t *thread) url() string {
	kind := "issues"
	if t.pull != nil {
		kind = "pull"
	}
	return fmt.Sprintf("%s/%s/%s/%d", webURL, t.repo.id, kind, t.number)
}

func (t *thread) state() string {
	if t.closed.IsZero() {
		return "open"
	}
	return "closed"
}

func labelJSON(name string) *gh.Label { return &gh.Label{Name: &name} }

func timeJSON(t time.Time) *gh.Timestamp {
	if t.IsZero() {
		return nil
	}
	return &gh.Timestamp{Time: t}
}

func (t *thread) commentJSON(c Comment) *gh.IssueComment {
	return &gh.IssueComment{
		ID: &c.ID, User: userJSON(c.Author), Body: &c.Body, HTMLURL: &c.URL,
		CreatedAt: timeJSON(c.Created), UpdatedAt: timeJSON(c.Updated),
	}
}

func (t *thread) issueJSON() *gh.Issue {
	issue := &gh.Issue{
		Number: &t.number, State: new(t.state()), Title: &t.title, Body: &t.body, User: userJSON(t.author),
		Labels: convert(t.labels, labelJSON), HTMLURL: new(t.url()),
		CreatedAt: timeJSON(t.created), UpdatedAt: timeJSON(t.updated), ClosedAt: timeJSON(t.closed),
	}
	if t.pull != nil {
		issue.PullRequestLinks = &gh.PullRequestLinks{HTMLURL: issue.HTMLURL}
	}
	return issue
}

func (t *thread) pullJSON() *gh.PullRequest {
	i := t.issueJSON()
	fork := (&repository{id: ident.Repo{Org: t.author, Name: t.repo.id.Name}}).json()
	return &gh.PullRequest{
		Number: i.Number, State: i.State, Title: i.Title, Body: i.Body, User: i.User, Labels: i.Labels, HTMLURL: i.HTMLURL,
		CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt, ClosedAt: i.ClosedAt,
		Draft: &t.pull.draft, Mergeable: new(!t.pull.conflicts),
		Base: &gh.PullRequestBranch{Ref: &t.pull.base, SHA: &t.repo.tip, Repo: t.repo.json(), User: userJSON(t.repo.id.Org)},
		Head: &gh.PullRequestBranch{Ref: new(fmt.Sprintf("change-%d", t.number)), SHA: &t.pull.head, Repo: fork, User: i.User},
	}
}

package fakegithub

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// DefaultBranch is the default branch of every repository.
	DefaultBranch = "main"

	webURL = "https://github.example.com"
)

type account struct {
	login        string
	installation int64 // 0 where the App is not installed
	personal     bool
	// teams holds lower-case logins by slug, and the members under "".
	teams map[string][]string
}

type repository struct {
	id            ident.Repo
	owner         *account
	private       bool
	collaborators []string

	tip   string                       // of the default branch
	trees map[string]map[string]string // each commit's files

	threads         map[int]*thread
	threadOfComment map[int64]*thread
	statuses        map[string][]github.Status // by SHA, the latest of each context
}

func (s *Server) account(login string) *account {
	key := strings.ToLower(login)
	if s.accounts[key] == nil {
		s.accounts[key] = &account{login: login, installation: s.nextID(), teams: map[string][]string{}}
	}
	return s.accounts[key]
}

func (s *Server) repo(id ident.Repo) *repository {
	key := strings.ToLower(id.String())
	if s.repos[key] == nil {
		s.repos[key] = &repository{
			id: id, owner: s.account(id.Org), tip: s.newSHA(),
			trees:           map[string]map[string]string{},
			threads:         map[int]*thread{},
			threadOfComment: map[int64]*thread{},
			statuses:        map[string][]github.Status{},
		}
	}
	return s.repos[key]
}

func (s *Server) newSHA() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s.nextID())))[:40]
}

// Repo describes a repository.
type Repo struct {
	Private       bool
	Collaborators []string
}

// SetRepo creates or changes a repository. One that is never set is public.
func (s *Server) SetRepo(id ident.Repo, settings Repo) {
	defer s.enter()()
	repo := s.repo(id)
	repo.private = settings.Private
	repo.collaborators = convert(settings.Collaborators, strings.ToLower)
}

// SetPersonal makes an account a user's. One that is never set is an org.
func (s *Server) SetPersonal(login string) {
	defer s.enter()()
	s.account(login).personal = true
}

// AddMembers makes logins members of an org.
func (s *Server) AddMembers(org string, logins ...string) { s.AddTeamMembers(org, "", logins...) }

// AddTeamMembers makes logins members of a team, and so of its org.
func (s *Server) AddTeamMembers(org, team string, logins ...string) {
	defer s.enter()()
	teams := s.account(org).teams
	for _, login := range logins {
		teams[team] = append(teams[team], strings.ToLower(login))
		teams[""] = append(teams[""], strings.ToLower(login))
	}
}

// Deleted is the content that removes a file in a commit.
const Deleted = "\x00deleted"

// commit stores the tree that changes make of parent's.
func (r *repository) commit(sha, parent string, changes map[string]string) {
	tree := map[string]string{}
	maps.Copy(tree, r.trees[parent])
	maps.Copy(tree, changes)
	maps.DeleteFunc(tree, func(_, content string) bool { return content == Deleted })
	r.trees[sha] = tree
}

// Commit pushes files, by path, to the default branch, and returns the new SHA.
func (s *Server) Commit(id ident.Repo, files map[string]string) string {
	defer s.enter()()
	repo := s.repo(id)
	before, after := repo.tip, s.newSHA()
	repo.commit(after, before, files)
	repo.tip = after

	commit := &gh.HeadCommit{ID: &after}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		switch _, existed := repo.trees[before][path]; {
		case files[path] == Deleted:
			commit.Removed = append(commit.Removed, path)
		case existed:
			commit.Modified = append(commit.Modified, path)
		default:
			commit.Added = append(commit.Added, path)
		}
	}
	s.emit("push", gh.PushEvent{
		Ref: new("refs/heads/" + DefaultBranch), Before: &before, After: &after,
		Commits: []*gh.HeadCommit{commit}, HeadCommit: commit,
		Repo: &gh.PushEventRepository{
			Name: &id.Name, FullName: new(id.String()), Owner: userJSON(id.Org),
			DefaultBranch: new(DefaultBranch), Private: new(repo.private),
		},
		Sender: userJSON(id.Org), Installation: repo.owner.installationJSON(),
	})
	return after
}

// SetStatus reports a commit status, as a CI system would. Updated defaults to now.
func (s *Server) SetStatus(id ident.Repo, sha string, status github.Status) {
	defer s.enter()()
	s.setStatus(s.repo(id), sha, "ci", status)
}

// Statuses returns the latest status of each context on a commit.
func (s *Server) Statuses(id ident.Repo, sha string) []github.Status {
	defer s.enter()()
	return slices.Clone(s.repo(id).statuses[sha])
}

func (s *Server) setStatus(repo *repository, sha, sender string, status github.Status) {
	if status.Updated.IsZero() {
		status.Updated = s.now()
	}
	repo.statuses[sha] = append(slices.DeleteFunc(repo.statuses[sha], func(old github.Status) bool { return old.Context == status.Context }), status)
	j := statusJSON(status)
	s.emit("status", gh.StatusEvent{
		ID: new(s.nextID()), SHA: &sha, Name: new(repo.id.String()),
		State: j.State, Context: j.Context, Description: j.Description, TargetURL: j.TargetURL,
		CreatedAt: j.CreatedAt, UpdatedAt: j.UpdatedAt,
		Repo: repo.json(), Sender: userJSON(sender), Installation: repo.owner.installationJSON(),
	})
}

func userJSON(login string) *gh.User {
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return &gh.User{Login: &login, Name: &login, Type: &kind}
}

func (r *repository) json() *gh.Repository {
	return &gh.Repository{
		Name: &r.id.Name, FullName: new(r.id.String()), Owner: userJSON(r.id.Org),
		HTMLURL: new(webURL + "/" + r.id.String()), DefaultBranch: new(DefaultBranch), Private: new(r.private),
	}
}

func statusJSON(s github.Status) *gh.RepoStatus {
	at := &gh.Timestamp{Time: s.Updated}
	return &gh.RepoStatus{
		Context: &s.Context, State: new(string(s.State)), Description: &s.Description, TargetURL: &s.URL,
		CreatedAt: at, UpdatedAt: at,
	}
}

func (s *Server) reposOf(login string) []*gh.Repository {
	var repos []*gh.Repository
	for _, key := range slices.Sorted(maps.Keys(s.repos)) {
		if repo := s.repos[key]; strings.EqualFold(repo.id.Org, login) {
			repos = append(repos, repo.json())
		}
	}
	return repos
}

func (s *Server) listInstallationRepos(r *request) reply {
	if r.who.installation == nil {
		return failure(http.StatusForbidden, "You must authenticate with an installation access token")
	}
	repos := s.reposOf(r.who.installation.login)
	return ok(gh.ListRepositories{TotalCount: new(len(repos)), Repositories: page(s, r, repos)})
}

// inTeam reports whether the user in r's path is in its team, or in its org if it names none.
func (s *Server) inTeam(r *request) bool {
	org := s.accounts[strings.ToLower(r.PathValue("org"))]
	return org != nil && slices.Contains(org.teams[r.PathValue("team")], strings.ToLower(r.PathValue("user")))
}

func (s *Server) getTeamMembership(r *request) reply {
	if !s.inTeam(r) {
		return notFound
	}
	return ok(gh.Membership{State: new("active"), Role: new("member")})
}

func (s *Server) checkCollaborator(r *request) reply {
	return yesOrNotFound(slices.Contains(r.repo.collaborators, strings.ToLower(r.PathValue("user"))))
}

// getRef puts every branch at the default branch's tip.
func (s *Server) getRef(r *request) reply {
	return ok(gh.Reference{Ref: new("refs/heads/" + r.PathValue("branch")), Object: &gh.GitObject{Type: new("commit"), SHA: new(r.repo.tip)}})
}

func (s *Server) getContents(r *request) reply {
	ref, path := r.URL.Query().Get("ref"), r.PathValue("path")
	if ref == "" || ref == DefaultBranch {
		ref = r.repo.tip
	}
	content, found := r.repo.trees[ref][path]
	if !found {
		return notFound
	}
	file := gh.RepositoryContent{Type: new("file"), Path: &path, Size: new(len(content)), Encoding: new("none"), Content: new("")}
	if len(content) <= 1<<20 {
		file.Encoding, file.Content = new("base64"), new(base64.StdEncoding.EncodeToString([]byte(content)))
	}
	return ok(file)
}

func (s *Server) createStatus(r *request, body gh.RepoStatus) reply {
	if len([]rune(body.GetDescription())) > 140 {
		return failure(http.StatusUnprocessableEntity, "description is too long (maximum is 140 characters)")
	}
	s.setStatus(r.repo, r.PathValue("sha"), r.who.login, github.Status{
		Context: body.GetContext(), State: github.State(body.GetState()), Description: body.GetDescription(), URL: body.GetTargetURL(),
	})
	return reply{http.StatusCreated, body}
}

func (s *Server) getCombinedStatus(r *request) reply {
	sha := r.PathValue("sha")
	return ok(gh.CombinedStatus{SHA: &sha, Statuses: convert(page(s, r, r.repo.statuses[sha]), statusJSON)})
}

// convert never returns nil, since an empty list is [] in JSON.
func convert[From, To any](items []From, f func(From) To) []To {
	out := make([]To, 0, len(items))
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

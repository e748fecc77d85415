package github_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// setUp returns a GitHub whose lists all take several pages.
func setUp(t *testing.T) (*fakegithub.Server, *github.Client, *clock) {
	t.Helper()
	c := &clock{}
	fake := serve(t, fakegithub.Options{MaxPageSize: 2, Now: c.now})
	return fake, connect(t, fake, github.Options{}), c
}

func (r result[T]) numbers(t *testing.T, threads func(T) []ident.Thread) result[[]int] {
	t.Helper()
	var numbers []int
	for _, thread := range threads(r.must(t)) {
		numbers = append(numbers, thread.Number)
	}
	return got(numbers, nil)
}

func ofPRs(prs []github.PullRequest) (threads []ident.Thread) {
	for _, pr := range prs {
		threads = append(threads, pr.Thread)
	}
	return threads
}

func ofIssues(issues []github.Issue) (threads []ident.Thread) {
	for _, issue := range issues {
		threads = append(threads, issue.Thread)
	}
	return threads
}

func TestPullRequest(t *testing.T) {
	fake, client, c := setUp(t)
	base := fake.Commit(project, nil)
	pr := fake.OpenPR(project, fakegithub.PullRequest{
		Title: "Speed up", Author: "author-b", Draft: true, Conflicts: true, Labels: []string{"ok-to-test"},
		Files: map[string]string{"a.go": "", "b.go": "", "c.go": fakegithub.Deleted},
	})
	read := got(client.PullRequest(t.Context(), pr))
	read.equals(t, github.PullRequest{
		Thread: pr, Title: "Speed up", Author: "author-b", URL: "https://github.example.com/example/project/pull/1",
		Open: true, Draft: true, Conflicts: true, Labels: []string{"ok-to-test"}, Updated: c.now(),
		HeadRef: "change-1", HeadSHA: fake.Head(pr), BaseRef: "main", BaseSHA: base,
	})
	if !read.value.HasLabel("OK-to-test") || read.value.HasLabel("lgtm") {
		t.Errorf("HasLabel disagrees with %q", read.value.Labels)
	}
	got(client.ChangedFiles(t.Context(), pr)).equals(t, []string{"a.go", "b.go", "c.go"})
	got(client.BranchSHA(t.Context(), project, "main")).equals(t, base)
	got(client.PullRequest(t.Context(), fake.OpenIssue(project, fakegithub.Issue{}))).fails(t, github.ErrNotFound)
}

func TestOpenPullRequestsAtACommit(t *testing.T) {
	fake, client, _ := setUp(t)
	sha := fake.Head(fake.OpenPR(project, fakegithub.PullRequest{}))
	fake.OpenPR(project, fakegithub.PullRequest{Body: "This only mentions " + sha})
	fake.Close(fake.OpenPR(project, fakegithub.PullRequest{HeadSHA: sha}))
	got(client.OpenPullRequestsAt(t.Context(), project, sha)).numbers(t, ofPRs).equals(t, []int{1})
}

func TestRecentPullRequestsStopAtTheFirstOldOne(t *testing.T) {
	fake, client, c := setUp(t)
	for range 9 {
		fake.OpenPR(project, fakegithub.PullRequest{})
		c.advance(time.Hour)
	}
	got(client.RecentPullRequests(t.Context(), project, c.now().Add(-3*time.Hour))).numbers(t, ofPRs).equals(t, []int{9, 8, 7})
	if n := count(fake, http.MethodGet, "/pulls"); n != 2 {
		t.Errorf("read %d pages, want 2", n)
	}
}

func TestStatuses(t *testing.T) {
	fake, client, c := setUp(t)
	var statuses []github.Status
	for _, state := range []github.State{github.Pending, github.Success, github.Failure} {
		statuses = append(statuses, github.Status{Context: "job-" + string(state), State: state, Description: "Text.", URL: "https://prow.example.com", Updated: c.now()})
		fake.SetStatus(project, "abc", statuses[len(statuses)-1])
	}
	got(client.Statuses(t.Context(), project, "abc")).equals(t, statuses)
}

func TestComments(t *testing.T) {
	fake, client, c := setUp(t)
	pr, issue := fake.OpenPR(project, fakegithub.PullRequest{}), fake.OpenIssue(project, fakegithub.Issue{})
	old := fake.Comment(pr, "author-a", "Old.")
	c.advance(time.Hour)
	onIssue, onPR := fake.Comment(issue, "author-a", "On an issue."), fake.Comment(pr, "author-b", "On a PR.")
	got(client.RecentComments(t.Context(), project, c.now())).equals(t, []github.RepoComment{
		{Comment: onIssue, Thread: issue}, {Comment: onPR, Thread: pr, OnPR: true},
	})

	for range 2 {
		if err := client.DeleteComment(t.Context(), pr, old.ID); err != nil {
			t.Fatal(err)
		}
	}
	got(0, client.EditComment(t.Context(), pr, old.ID, "Gone.")).fails(t, github.ErrNotFound)
	got(client.CreateComment(t.Context(), pr, strings.Repeat("é", github.MaxBody))).must(t)
	got(client.CreateComment(t.Context(), pr, strings.Repeat("e", github.MaxBody+1))).fails(t, github.ErrRefused)
}

func TestIssues(t *testing.T) {
	fake, client, c := setUp(t)
	ctx := t.Context()
	fake.OpenIssue(project, fakegithub.Issue{Title: "TestSync flakes", Labels: []string{"kind/flake"}})
	fake.OpenIssue(foreign, fakegithub.Issue{Number: 7, Title: "TestSync flakes", Labels: []string{"kind/flake"}})
	fake.OpenPR(project, fakegithub.PullRequest{Author: fakegithub.TokenLogin, Title: "Fix TestSync", Labels: []string{"kind/flake"}})
	got(client.SearchIssues(ctx, project, `state:open label:"kind/flake",other "TestSync"`)).numbers(t, ofIssues).equals(t, []int{1})

	want := got(client.CreateIssue(ctx, project, "ci-scale fails", "Once.", []string{"kind/failing-test"})).must(t)
	got(0, client.EditIssue(ctx, want.Thread, "Twice.")).must(t)
	got(0, client.CloseIssue(ctx, want.Thread)).must(t)
	want.Body, want.Open, want.Closed = "Twice.", false, c.now()
	got(client.Issue(ctx, want.Thread)).equals(t, want)
	got(client.IssuesBy(ctx, project, fakegithub.TokenLogin)).equals(t, []github.Issue{want})
}

func TestWhoIsWho(t *testing.T) {
	fake, client, _ := setUp(t)
	ctx := t.Context()
	fake.AddMembers(project.Org, "member")
	fake.AddTeamMembers(project.Org, "scale", "lead")
	fake.SetRepo(project, fakegithub.Repo{Collaborators: []string{"helper"}})
	fake.SetRepo(foreign, fakegithub.Repo{Private: true})

	got(client.IsMember(ctx, project.Org, "member")).equals(t, true)
	got(client.IsMember(ctx, project.Org, "helper")).equals(t, false)
	got(client.IsTeamMember(ctx, project.Org, "scale", "lead")).equals(t, true)
	got(client.IsTeamMember(ctx, project.Org, "scale", "member")).equals(t, false)
	got(client.IsCollaborator(ctx, project, "helper")).equals(t, true)
	got(client.IsCollaborator(ctx, project, "stranger")).equals(t, false)
	got(client.IsPublic(ctx, project)).equals(t, true)
	got(client.IsPublic(ctx, foreign)).equals(t, false)
	got(client.IsPublic(ctx, ident.Repo{Org: "example", Name: "absent"})).equals(t, false)
	got(client.Repos(ctx, project.Org)).equals(t, []ident.Repo{project})
}

func TestFile(t *testing.T) {
	fake, client, _ := setUp(t)
	fake.Commit(project, map[string]string{"dir/a.txt": "merged", "big": strings.Repeat("x", 1<<20+1)})
	pr := fake.OpenPR(project, fakegithub.PullRequest{Files: map[string]string{"dir/a.txt": "proposed"}})
	got(client.File(t.Context(), project, "dir/a.txt", "")).equals(t, []byte("merged"))
	got(client.File(t.Context(), project, "dir/a.txt", fake.Head(pr))).equals(t, []byte("proposed"))
	got(client.File(t.Context(), project, "absent", "")).fails(t, github.ErrNotFound)
	got(client.File(t.Context(), project, "big", "")).fails(t, github.ErrRefused)
}

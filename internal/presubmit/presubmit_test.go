package presubmit

import (
	"context"
	"fmt"
	"testing"

	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// facts is a GitHub on which the job "large" has failed.
type facts struct{}

func (facts) Changes(context.Context, ident.Thread) ([]github.Change, error) {
	return []github.Change{{Path: "pkg/scheduler/queue.go", OldPath: "pkg/kubelet/queue.go"}}, nil
}

func (facts) Statuses(context.Context, ident.Repo, string) ([]github.Status, error) {
	return []github.Status{{Context: "large", State: github.Failure}, {Context: "scheduler", State: github.Success}}, nil
}

func (facts) IsMember(_ context.Context, _, user string) (bool, error) { return user == "member", nil }

func (facts) IsCollaborator(_ context.Context, _ ident.Repo, user string) (bool, error) {
	return user == "collaborator", nil
}

func TestRequested(t *testing.T) {
	var jobs []prowconfig.Presubmit
	for _, name := range []string{"small", "large", "scheduler", "kubelet"} {
		job, err := ByName(name, name)
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, job)
	}
	jobs[2].RunIfChanged = "^pkg/scheduler/"
	jobs[3].RunIfChanged = "^pkg/kubelet/" // Prow does not look at a file's old name.
	if err := prowconfig.SetPresubmitRegexes(jobs); err != nil {
		t.Fatal(err)
	}
	for body, want := range map[string]string{
		"/test small":                          "[small]",
		"Again.\r\n/test small, large\r\n":     "[small large]",
		"/test all":                            "[scheduler]",
		"/ok-to-test":                          "[scheduler]",
		"/retest":                              "[large]",
		"/Test small":                          "[]",
		" /test small":                         "[]",
		"/test smaller":                        "[]",
		"/test small\n/test ?":                 "[]",
		"/test small\n/ok-to-test cancel":      "[]",
		"```\n/test small\n```\n":              "[]",
		"```\n/test small\n```\n/test another": "[small]",
	} {
		requested, err := Requested(t.Context(), facts{}, github.PullRequest{Open: true}, body, jobs)
		var names []string
		for _, job := range requested {
			names = append(names, job.Name)
		}
		if got := fmt.Sprint(names); err != nil || got != want {
			t.Errorf("%q starts %s, %v; want %s", body, got, err, want)
		}
	}
	for _, pr := range []github.PullRequest{{Open: false}, {Open: true, Conflicts: true}} {
		if requested, err := Requested(t.Context(), facts{}, pr, "/test small", jobs); err != nil || len(requested) > 0 {
			t.Errorf("on %+v: got %d jobs, %v; want none", pr, len(requested), err)
		}
	}
}

func TestTrusted(t *testing.T) {
	for name, tc := range map[string]struct {
		user, author, label  string
		onlyOrgMembers, want bool
	}{
		"strangers":               {user: "stranger", author: "stranger"},
		"a member asks":           {user: "member", author: "stranger", want: true},
		"a member's pull request": {user: "stranger", author: "member", want: true},
		"ok-to-test":              {user: "stranger", author: "stranger", label: "ok-to-test", want: true},
		"a collaborator":          {user: "collaborator", author: "stranger", want: true},
		"members only":            {user: "collaborator", author: "collaborator", onlyOrgMembers: true},
	} {
		pr := github.PullRequest{Author: tc.author, Labels: []string{tc.label}}
		if got, err := Trusted(t.Context(), facts{}, pr, tc.user, tc.onlyOrgMembers); err != nil || got != tc.want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

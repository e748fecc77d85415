package admission

import (
	"strings"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

func TestGates(t *testing.T) {
	t.Run("label or team", func(t *testing.T) {
		inWorld(t, "requireLabel: scale-approved, requireTeam: example/scale", func(w *world) {
			w.github.team = []string{"author-2"}
			w.edit(pr(1), func(pull *github.PullRequest) { pull.Labels = []string{"ok-to-test"} })
			outsider, member := w.test(1), w.test(2)
			w.wantPods(member)
			w.wantGolden("needs-approval", w.comment(1))
			w.wantText(w.prow.Job(outsider).Status.Description, "it needs the label scale-approved")

			w.edit(pr(1), func(pull *github.PullRequest) { pull.Labels = []string{"scale-approved"} })
			if err := w.PullRequestChanged(pr(1)); err != nil {
				w.Fatal(err)
			}
			w.settle()
			w.wantHeld(outsider, pool.Busy)

			// The label goes again, and that webhook is lost.
			w.edit(pr(1), func(pull *github.PullRequest) { pull.Labels = nil })
			w.finish(member)
			w.wantHeld(outsider, pool.NeedsApproval)

			w.configure("requireLabel: ''")
			w.pass(time.Second)
			w.wantPods(outsider)
		})
	})
	t.Run("cheap checks", func(t *testing.T) {
		inWorld(t, "waitForChecks: true", func(w *world) {
			onMain := func(branch string) bool { return branch == "main" }
			w.settings.Presubmits = map[ident.Repo][]prow.Presubmit{project: {
				{Context: "unit", Required: true, AlwaysRun: true, RunsOn: onMain},
				{Context: "docs", Required: true, RunsOn: onMain},
				{Context: "not-triggered", Required: true, RunsOn: onMain},
				{Context: "optional", AlwaysRun: true, RunsOn: onMain},
				{Context: "other-branch", Required: true, AlwaysRun: true, RunsOn: func(string) bool { return false }},
				{Context: scaleJob, Member: prow.Member{Queue: holdQueue}, Required: true, AlwaysRun: true, RunsOn: onMain},
			}}
			w.github.statuses = []github.Status{{Context: "docs", State: github.Failure}}
			job := w.test(1)
			w.wantGolden("needs-checks", w.comment(1))

			w.github.statuses = []github.Status{{Context: "docs", State: github.Success}, {Context: "unit", State: github.Success}}
			if err := w.CommitChanged(project, "sha"); err != nil {
				w.Fatal(err)
			}
			w.settle()
			w.wantPods(job)
		})
	})
}

func TestAMembersRequestBuysOneRunOfOneCommit(t *testing.T) {
	const ask = "/test " + scaleJob
	comment := func(w *world, user, body string) *github.Comment {
		w.pass(10 * time.Second)
		all := w.github.comments[pr(1)]
		all = append(all, github.Comment{Author: user, Body: body, Created: time.Now(), Updated: time.Now()})
		w.github.comments[pr(1)] = all
		return &all[len(all)-1]
	}
	for name, tc := range map[string]struct {
		before   func(w *world)
		approved bool
	}{
		"a member asks":       {func(w *world) { comment(w, "member", "Worth a run.\r\n"+ask+"\r\n") }, true},
		"for several jobs":    {func(w *world) { comment(w, "member", "/test pull-unit "+scaleJob) }, true},
		"a stranger asks":     {func(w *world) { comment(w, "stranger", ask) }, false},
		"a member retests":    {func(w *world) { comment(w, "member", "/retest") }, false},
		"a member quotes":     {func(w *world) { comment(w, "member", "```\r\n"+ask+"\r\n```\r\nis the command.") }, false},
		"the text was edited": {func(w *world) { comment(w, "member", ask).Updated = time.Now().Add(time.Second) }, false},
		"it made no job": {func(w *world) {
			comment(w, "member", ask)
			w.pass(triggerLag)
		}, false},
		"the author repeats it": {func(w *world) {
			comment(w, "member", ask)
			w.test(1)
			w.pass(time.Hour)
		}, true},
		"the author pushes": {func(w *world) {
			comment(w, "member", ask)
			w.test(1)
			w.edit(pr(1), pushed)
		}, false},
		"it has had its run": {func(w *world) {
			comment(w, "member", ask)
			job := w.test(1)
			w.configure("requireTeam: example/scale")
			w.pass(time.Second)
			w.wantPods(job)
			w.finish(job)
			w.configure("mode: paused, requireTeam: example/scale")
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, "mode: paused, requireTeam: example/scale", func(w *world) {
				w.github.team = []string{"member"}
				w.settings.Presubmits = map[ident.Repo][]prow.Presubmit{project: {{
					Member:         prow.Member{Job: scaleJob},
					TriggerMatches: func(body string) bool { return strings.HasPrefix(body, "/test pull-unit "+scaleJob) },
				}}}
				tc.before(w)
				w.wantHeld(w.test(1), map[bool]pool.Reason{true: pool.Paused, false: pool.NeedsApproval}[tc.approved])
			})
		})
	}
}

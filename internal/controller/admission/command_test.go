package admission

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

func TestPoolShowsHoldersQueueAndRules(t *testing.T) {
	inWorld(t, "boskosType: scale-project, rules: 'Say `/pool` first.', waitForChecks: true", func(w *world) {
		w.setCapacity(realQueue, 2)
		w.boskos = pool.Boskos{Free: 2, Cleaning: 1}
		w.prow.Add(prowtest.Periodic("ci-scale", realQueue))
		w.settle()
		for n := range shownRows + 3 {
			w.test(n + 1)
		}
		w.wantGolden("pool", w.say(pr(shownRows+3), "anyone", "/pool"))
	})
}

func TestReplies(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.test(1)
		w.test(2)
		var transcript strings.Builder
		say := func(number int, user, text string) {
			fmt.Fprintf(&transcript, "## %s on #%d: %s\n\n%s\n", user, number, text, w.say(pr(number), user, text))
		}
		say(2, "author-2", "/pool cancle")
		say(2, "author-2", "/pool bump")
		say(2, "author-1", "/pool cancel")
		say(1, "author-1", "/pool cancel")
		say(2, "author-2", "/pool cancel pull-other")
		say(2, "admin-a", "/pool bump")
		say(2, "admin-a", "/pool pause")
		say(2, "admin-a", "/pool pause scale the quota is used up")
		say(2, "admin-a", "/pool resume scael")
		say(2, "admin-a", "/pool resume")
		say(2, "author-2", "/pool cancel "+scaleJob)
		w.configure("mode: paused")
		say(2, "admin-a", "/pool resume")
		w.configure("mode: observe")
		say(2, "admin-a", "/pool pause for repairs")
		w.wantGolden("replies", transcript.String())
		if w.comment(2) != "" {
			w.Errorf("a withdrawn job left %q", w.comment(2))
		}
	})
}

func TestPauseAndBumpSurviveARestart(t *testing.T) {
	inWorld(t, "", func(w *world) {
		first, second, third := w.test(1), w.test(2), w.test(3)
		w.say(pr(3), "admin-a", "/pool bump")
		w.say(pr(3), "admin-a", "/pool pause the password hunter2 leaked")
		w.restart()
		w.finish(first)
		w.wantHeld(third, pool.Paused)
		w.wantGolden("paused", w.comment(3))

		repeat := w.test(3)
		w.wantLine(repeat, second)
		w.say(pr(3), "admin-a", "/pool resume")
		w.wantPods(repeat)
	})
}

func TestPermissionsComeFromGitHubAtTheTime(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.github.team = []string{"member-a"}
		w.wantText(w.say(pr(1), "member-a", "/pool pause for repairs"), "is paused")
		w.github.team = nil
		w.wantText(w.say(pr(1), "member-a", "/pool resume"), "may not use")
		w.wantHeld(w.test(1), pool.Paused)
	})
}

func TestACommandThatTheClusterForbidsIsAnswered(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.prow.Intercept(func(prowtest.Call, func() error) error {
			return apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no Role allows it"))
		})
		w.wantText(w.say(pr(1), "admin-a", "/pool pause for repairs"), "`/pool pause` failed")
	})
}

func TestACommandActsOnce(t *testing.T) {
	failReplies := func(w *world) {
		w.github.before = func(_ context.Context, method string, _ ident.Repo) error {
			if method == "CreateComment" {
				return errors.New("502")
			}
			return nil
		}
	}
	t.Run("a cancel that is delivered again after a new /test", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.test(1)
			w.test(2)
			cancel := w.command(pr(2), "author-2", "/pool cancel")
			w.deliver(cancel)
			again := w.test(2)
			w.restart()
			w.deliver(cancel)
			w.wantHeld(again, pool.Busy)
			if replies := w.texts(pr(2), "reply"); len(replies) != 1 {
				w.Errorf("replies: %q", replies)
			}
		})
	})
	t.Run("a cancel that could not be answered at first", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.test(1)
			w.test(2)
			failReplies(w)
			w.deliver(w.command(pr(2), "author-2", "/pool cancel"))
			again := w.test(2)
			w.github.before = nil
			w.pass(time.Minute)
			w.wantHeld(again, pool.Busy)
			w.wantText(strings.Join(w.texts(pr(2), "reply"), ""), "Withdrew")
		})
	})
	t.Run("a pause that arrives after its resume", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			pause, resume := w.command(pr(1), "admin-a", "/pool pause for repairs"), w.command(pr(1), "admin-a", "/pool resume")
			w.deliver(resume)
			w.deliver(pause)
			w.wantPods(w.test(1))
			w.wantText(w.texts(pr(1), "reply")[1], "A later command")
		})
	})
}

func TestHiddenJobsAndPrivateRepositoriesStayUnnamed(t *testing.T) {
	secret := ident.Thread{Repo: ident.Repo{Org: "secret", Name: "secret"}, Number: 7}
	for name, hide := range map[string]func(*world, *prowapi.ProwJob){
		"a hidden job":         func(_ *world, pj *prowapi.ProwJob) { pj.Spec.Hidden = true },
		"a hidden repository":  func(w *world, _ *prowapi.ProwJob) { w.settings.HiddenRepos = []string{"secret"} },
		"a private repository": func(w *world, _ *prowapi.ProwJob) { w.github.private = []ident.Repo{secret.Repo} },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, "boskosType: scale-project", func(w *world) {
				w.boskos = pool.Boskos{Free: 1, Busy: 1, Owners: map[string]int{"pull-secret": 1}}
				w.edit(secret, func(pull *github.PullRequest) { pull.Author = "secret-author" })
				var jobs []string
				for n := range 3 {
					jobs = append(jobs, w.request(secret, named(fmt.Sprint("pull-secret-", n)), func(pj *prowapi.ProwJob) { hide(w, pj) }))
					w.settle()
				}
				w.finish(jobs[0])
				job := w.test(1)
				page, err := json.Marshal(w.Views())
				if err != nil {
					w.Fatal(err)
				}
				shown := w.comment(1) + w.say(pr(1), "anyone", "/pool") + w.prow.Job(job).Status.Description + string(page)
				w.wantText(shown, "a job that is not shown")
				w.wantText(shown, "| 2 | a job that is not shown |")
				if strings.Contains(shown, "secret") {
					w.Errorf("something hidden is shown:\n%s", shown)
				}
			})
		})
	}
	t.Run("but not from the private repository itself", func(t *testing.T) {
		inWorld(t, "", func(w *world) {
			w.github.private = []ident.Repo{project}
			w.test(1)
			w.test(2)
			w.wantText(w.comment(2), "example/project#1")
		})
	})
}

func TestForeignTextStaysText(t *testing.T) {
	for _, text := range inerttest.Attacks() {
		inWorld(t, "", func(w *world) {
			w.test(1, named(text))
			w.test(2, named(text))
			oneLine := strings.Join(strings.Fields(text), " ")
			for _, command := range []string{"pause x" + oneLine, "", "x" + oneLine, "cancel x" + oneLine, "bump", "resume x" + oneLine} {
				inerttest.Check(w, w.say(pr(2), "admin-a", "/pool "+command))
				inerttest.Check(w, w.comment(2))
			}
		})
	}
}

func TestStatusLinesFitBesideTheBaseSHA(t *testing.T) {
	inWorld(t, "requireLabel: "+strings.Repeat("long", 30), func(w *world) {
		if line := w.prow.Job(w.test(1)).Status.Description; len(line) > maxLine || !strings.HasPrefix(line, "Held") {
			w.Errorf("the line is %q", line)
		}
	})
}

func TestBands(t *testing.T) {
	for place, want := range map[int]string{1: "1", 10: "10", 11: "11 to 20", 50: "21 to 50", 101: "101 to 200", 4000: "2001 to 5000"} {
		if got := band(place); got != want {
			t.Errorf("band(%d) = %q, want %q", place, got, want)
		}
	}
}

package ledger

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

var (
	project = ident.Repo{Org: "example", Name: "project"}
	epoch   = time.Date(2026, time.March, 12, 10, 0, 0, 0, time.UTC)
)

// failed returns the failure of a run that was requested at the given second.
func failed(job string, second int, sha string) Entry {
	return Entry{
		Topic: Result, Job: job, Run: fmt.Sprint(second), Requested: epoch.Add(time.Duration(second) * time.Second),
		SHA: sha, Alert: true, Body: fmt.Sprintf("%s failed in run %d.", job, second),
	}
}

func passed(job string, second int) Entry {
	e := failed(job, second, "sha-a")
	e.Alert, e.Closed, e.Body = false, true, fmt.Sprintf("%s passed in run %d.", job, second)
	return e
}

func notice(topic Topic, job string, second int) Entry {
	e := failed(job, second, "sha-a")
	e.Topic, e.Run, e.Alert, e.Body = topic, "prowjob-"+e.Run, false, fmt.Sprintf("%s has a %s notice for run %d.", job, topic, second)
	return e
}

func withdrawn(e Entry) Entry {
	e.Closed, e.Body = true, ""
	return e
}

type world struct {
	*testing.T
	*Ledger
	fake   *fakegithub.Server
	client *github.Client
	pr     ident.Thread
}

func newWorld(t *testing.T) *world {
	fake, client := fakegithub.Start(t)
	return &world{t, New(client), fake, client, fake.OpenPR(project, fakegithub.PullRequest{})}
}

func (w *world) restart() { w.Ledger = New(w.client) }

// put makes one update for each entry, and returns what the bot wrote for them.
func (w *world) put(entries ...Entry) (actions []fakegithub.Action) {
	w.Helper()
	before := len(w.fake.Writes())
	for _, e := range entries {
		if err := w.Update(w.Context(), w.pr, e); err != nil {
			w.Fatal(err)
		}
	}
	for _, write := range w.fake.Writes()[before:] {
		actions = append(actions, write.Action)
	}
	return actions
}

func (w *world) expect(got []fakegithub.Action, want ...fakegithub.Action) {
	w.Helper()
	if !slices.Equal(got, want) {
		w.Errorf("the writes are %v, want %v", got, want)
	}
}

// comment returns the bot's only comment, which is zero if there is none.
func (w *world) comment() fakegithub.Comment {
	w.Helper()
	comments := w.fake.CommentsBy(w.pr, fakegithub.TokenLogin)
	if len(comments) > 1 {
		w.Fatalf("the bot has %d comments: %v", len(comments), comments)
	}
	return append(comments, fakegithub.Comment{})[0]
}

// shows checks the comment's lines of text, without its markers and layout.
func (w *world) shows(want ...Entry) {
	w.Helper()
	var wanted, got []string
	for _, e := range want {
		wanted = append(wanted, e.Body)
	}
	for line := range strings.Lines(w.comment().Body) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '<' {
			got = append(got, line)
		}
	}
	if diff := cmp.Diff(wanted, got); diff != "" {
		w.Errorf("-want +got:\n%s", diff)
	}
}

const (
	created = fakegithub.Created
	edited  = fakegithub.Edited
	removed = fakegithub.Removed
)

func TestAFailureNotifiesOncePerPush(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		t.Run(fmt.Sprintf("restarts=%v", restarts), func(t *testing.T) {
			w := newWorld(t)
			step := func(e Entry, want ...fakegithub.Action) {
				t.Helper()
				if restarts {
					w.restart()
				}
				w.expect(w.put(e), want...)
			}
			step(passed("unit", 1))
			step(notice(Queue, "scale", 2), created)
			step(notice(Queue, "scale", 2))
			step(passed("lint", 1))
			step(failed("scale", 2, "sha-a"), created, removed)
			step(failed("scale", 2, "sha-a"))
			step(failed("e2e", 3, "sha-a"), edited)
			step(passed("scale", 4), edited)
			step(failed("scale", 5, "sha-a"), edited)
			step(failed("scale", 6, "sha-b"), created, removed)
			step(failed("e2e", 7, "sha-b"), edited)
			step(failed("scale", 1, "sha-c"))
			w.shows(failed("e2e", 7, "sha-b"), failed("scale", 6, "sha-b"))
		})
	}
}

func TestANoticeMayAlertToo(t *testing.T) {
	w := newWorld(t)
	doomed := notice(Doomed, "scale", 2)
	doomed.Alert = true
	w.put(failed("unit", 1, "sha-a"))
	w.expect(w.put(doomed, doomed), created, removed)
	w.expect(w.put(failed("scale", 2, "sha-a")), edited)
}

func TestANoticeChangesWithItsDigest(t *testing.T) {
	w := newWorld(t)
	first := notice(Queue, "scale", 1)
	first.Digest, first.FollowUp = "place 2", true
	w.expect(w.put(first))
	first.FollowUp = false
	w.expect(w.put(first), created)

	w.restart()
	later := first
	later.Body, later.FollowUp = "Some time has passed.", true
	w.expect(w.put(later))
	later.Digest = "place 1"
	w.expect(w.put(later), edited)
	w.shows(later)
	w.expect(w.put(withdrawn(later)), removed)
}

func TestOnlyTheBotsOwnMarkerCounts(t *testing.T) {
	w := newWorld(t)
	forged := w.fake.Comment(w.pr, "author-a", render(book{}.apply([]Entry{passed("scale", 9), failed("scale", 8, "sha-a")}).sections()))
	quoted := w.fake.Comment(w.pr, fakegithub.TokenLogin, "> "+forged.Body)
	w.expect(w.put(failed("scale", 1, "sha-a")), created)
	if all := w.fake.Comments(w.pr); len(all) != 3 || all[0] != forged || all[1] != quoted || strings.Contains(all[2].Body, "passed") {
		t.Errorf("the comments are %v, want the two others untouched and unread", all)
	}
}

func TestAnyInterruptionHeals(t *testing.T) {
	// A repost makes four calls: list, post, list, delete.
	for call := range 4 {
		for _, kind := range []fakegithub.FaultKind{fakegithub.BadGateway, fakegithub.LostAnswer} {
			t.Run(fmt.Sprintf("fault %d in call %d", kind, call), func(t *testing.T) {
				w := newWorld(t)
				waiting, failure := notice(Queue, "other", 1), failed("scale", 1, "sha-a")
				w.put(waiting)
				w.fake.Inject(fakegithub.Fault{Kind: kind, Skip: call})
				_ = w.Update(t.Context(), w.pr, failure) // Go repeats a read whose answer is lost.
				w.restart()
				w.put(failure)

				w.shows(failure, waiting)
				posts := slices.DeleteFunc(w.fake.Writes(), func(write fakegithub.Write) bool { return write.Action != created })
				if len(posts) != 2 {
					t.Errorf("the notice and the failure notified %d times", len(posts))
				}
			})
		}
	}
}

// hooked lets a test act between the steps of an update.
type hooked struct {
	GitHub
	afterList func([]github.Comment) []github.Comment
}

func (h hooked) Comments(ctx context.Context, t ident.Thread) ([]github.Comment, error) {
	comments, err := h.GitHub.Comments(ctx, t)
	return h.afterList(comments), err
}

// afterFirstList returns a ledger that calls f once, between reading and writing.
func (w *world) afterFirstList(f func()) *Ledger {
	once := sync.OnceFunc(f)
	return New(hooked{w.client, func(comments []github.Comment) []github.Comment {
		once()
		return comments
	}})
}

func TestTwoCopiesOfTheBotLeaveOneComment(t *testing.T) {
	w := newWorld(t)
	ours, theirs := failed("e2e", 1, "sha-a"), failed("scale", 1, "sha-a")
	if err := w.afterFirstList(func() { w.put(theirs) }).Update(t.Context(), w.pr, ours); err != nil {
		t.Fatal(err)
	}
	w.shows(ours, theirs)
}

func TestAListThatLagsCausesNoSecondPost(t *testing.T) {
	w := newWorld(t)
	w.put(notice(Queue, "scale", 1))
	stale := w.fake.Comments(w.pr)
	w.Ledger = New(hooked{w.client, func([]github.Comment) []github.Comment { return slices.Clone(stale) }})
	w.expect(w.put(failed("scale", 1, "sha-a")), created, removed)
}

func TestADeletedCommentComesBack(t *testing.T) {
	first, second := failed("e2e", 1, "sha-a"), failed("scale", 2, "sha-a")
	setUp := func(t *testing.T) (*world, fakegithub.Comment) {
		w := newWorld(t)
		w.put(first)
		return w, w.comment()
	}
	t.Run("with the next update", func(t *testing.T) {
		w, old := setUp(t)
		w.fake.DeleteComment(w.pr, old.ID)
		w.put(second)
		w.shows(first, second)
	})
	t.Run("from its body, under newer news", func(t *testing.T) {
		w, old := setUp(t)
		w.fake.DeleteComment(w.pr, old.ID)
		w.restart()
		w.put(second)
		if err := w.Restore(t.Context(), w.pr, old.Body); err != nil {
			t.Fatal(err)
		}
		w.shows(first, second)
	})
	t.Run("when it goes during an edit", func(t *testing.T) {
		w, old := setUp(t)
		w.Ledger = w.afterFirstList(func() { w.fake.DeleteComment(w.pr, old.ID) })
		if err := w.Update(t.Context(), w.pr, second); err == nil || github.Permanent(err) {
			t.Fatalf("the error is %v, want one to retry", err)
		}
		w.put(second)
		w.shows(first, second)
	})
}

func TestWhatAMaintainerEditsOutStaysOut(t *testing.T) {
	w := newWorld(t)
	leak, other := failed("e2e", 1, "sha-a"), failed("scale", 1, "sha-a")
	w.put(leak)
	if err := w.client.EditComment(t.Context(), w.pr, w.comment().ID, strings.Replace(w.comment().Body, leak.Body, "Removed.", 1)); err != nil {
		t.Fatal(err)
	}
	w.put(other)
	w.shows(Entry{Body: "Removed."}, other)

	old := w.comment()
	w.fake.DeleteComment(w.pr, old.ID)
	if err := w.Restore(t.Context(), w.pr, strings.Replace(old.Body, other.Body, "Removed too.", 1)); err != nil {
		t.Fatal(err)
	}
	w.shows(Entry{Body: "Removed."}, Entry{Body: "Removed too."})
}

func TestAFloodOfCommandsLeavesWritesForOthers(t *testing.T) {
	w := newWorld(t)
	capped, err := github.New(github.Options{Endpoints: []string{w.fake.URL}, Token: func() []byte { return []byte(fakegithub.Token) }, WritesPerHour: 20})
	if err != nil {
		t.Fatal(err)
	}
	w.Ledger = New(capped)
	for id := range int64(30) {
		err = w.Reply(t.Context(), Trigger{Thread: w.pr, Comment: id, User: "author-a"}, "An answer.")
	}
	if _, limited := errors.AsType[*github.LimitError](err); !limited {
		t.Errorf("the flood's last command got %v, want a time to come back", err)
	}
	w.expect(w.put(failed("scale", 1, "sha-a")), created)
}

func TestReportedGivesEachJobsLatestResult(t *testing.T) {
	w := newWorld(t)
	w.put(failed("scale", 9, "sha-a"), passed("scale", 10), failed("e2e", 3, "sha-a"), notice(Queue, "other", 4))
	w.restart()
	got, err := w.Reported(t.Context(), w.pr)
	if diff := cmp.Diff(map[string]Entry{"scale": passed("scale", 10), "e2e": failed("e2e", 3, "sha-a")}, got); err != nil || diff != "" {
		t.Errorf("error %v, -want +got:\n%s", err, diff)
	}
}

func TestWritersOfOneThreadTakeTurns(t *testing.T) {
	w := newWorld(t)
	var all []Entry
	var writers sync.WaitGroup
	for i := range 10 {
		e := failed(fmt.Sprint("job-", i), 1, "sha-a")
		all = append(all, e)
		writers.Go(func() { w.put(e) })
	}
	writers.Wait()
	w.shows(all...)
	if n := len(w.fake.Writes()); n != len(all) {
		t.Errorf("%d failures made %d writes", len(all), n)
	}
}

func TestAWriterStopsWaitingWithItsContext(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	w.Ledger = w.afterFirstList(func() {
		if err := w.Update(ctx, w.pr); !errors.Is(err, context.Canceled) {
			t.Errorf("the error is %v, want the context's", err)
		}
	})
	w.expect(w.put(notice(Queue, "scale", 1)), created)
}

func TestADryRunWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.put(notice(Queue, "scale", 1))
	dry, err := github.New(github.Options{Endpoints: []string{w.fake.URL}, Token: func() []byte { return []byte(fakegithub.Token) }, DryRun: true})
	if err != nil {
		t.Fatal(err)
	}
	w.Ledger = New(dry)
	w.expect(w.put(notice(Queue, "other", 1), failed("scale", 1, "sha-a")))
}

func TestACommandIsAnsweredOnce(t *testing.T) {
	w := newWorld(t)
	ask := Trigger{Thread: w.pr, Comment: 7, Command: "pool"}
	reply := func(l *Ledger, to Trigger, want int) {
		t.Helper()
		if err := l.Reply(t.Context(), to, "The pool is free."); err != nil {
			t.Fatal(err)
		}
		if done, err := l.Replied(t.Context(), to); !done || err != nil || len(w.fake.Comments(w.pr)) != want {
			t.Fatalf("Replied = %v, %v with the comments %v; want %d", done, err, w.fake.Comments(w.pr), want)
		}
	}
	w.fake.Inject(fakegithub.Fault{Kind: fakegithub.LostAnswer, Method: http.MethodPost})
	if err := w.Reply(t.Context(), ask, "The pool is free."); err == nil {
		t.Fatal("a lost answer gave no error")
	}
	reply(New(w.client), ask, 1)
	reply(w.Ledger, Trigger{Thread: w.pr, Comment: 7, Command: "diagnose"}, 2)
	reply(w.Ledger, Trigger{Thread: w.pr, Comment: 71, Command: "pool"}, 3)

	both := Trigger{Thread: w.pr, Comment: 8, Command: "pool"}
	reply(w.afterFirstList(func() { reply(w.Ledger, both, 4) }), both, 4)
}

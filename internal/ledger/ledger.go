// Package ledger keeps the bot's one comment on a pull request, and its
// replies to commands.
//
// The comment is made of sections, and its hidden markers hold all that is
// needed to change it again, so a restart loses nothing. Every method reads
// before it writes and is safe to repeat after any error.
package ledger

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// GitHub is the part of the GitHub client that a Ledger uses.
type GitHub interface {
	BotLogin(ctx context.Context) (string, error)
	Comments(ctx context.Context, t ident.Thread) ([]github.Comment, error)
	CreateComment(ctx context.Context, t ident.Thread, body string) (github.Comment, error)
	EditComment(ctx context.Context, t ident.Thread, id int64, body string) error
	DeleteComment(ctx context.Context, t ident.Thread, id int64) error
	ChargeUser(login string) error
}

// rememberedThreads bounds memory. It need only cover the threads on which
// updates may still be under way.
const rememberedThreads = 1024

// Ledger writes comments. It is safe for concurrent use. A process must have
// only one, so that the writers of a thread take turns.
type Ledger struct {
	github GitHub
	// books adds what a comment cannot hold: passes and withdrawals with nothing
	// to show, which must still beat a late notice, and text that was cut.
	books *lru.Cache[string, book]

	mu   sync.Mutex
	busy map[string]chan struct{} // closed when the thread's writer is done
}

// New returns a Ledger that writes through gh.
func New(gh GitHub) *Ledger {
	books, _ := lru.New[string, book](rememberedThreads) // It fails only for a size below 1.
	return &Ledger{github: gh, books: books, busy: map[string]chan struct{}{}}
}

// Update merges entries into the comment on t. It costs one list of comments,
// and writes only if the text changes. A comment with nothing left is deleted.
func (l *Ledger) Update(ctx context.Context, t ident.Thread, entries ...Entry) error {
	_, err := l.update(ctx, t, nil, entries)
	return err
}

// Restore posts a comment again that someone else has deleted, given its body.
// Whatever has been said since then counts as newer. Without the body, it
// restores what this process remembers.
func (l *Ledger) Restore(ctx context.Context, t ident.Thread, deleted string) error {
	records, err := parse(deleted)
	if err != nil {
		return err
	}
	_, err = l.update(ctx, t, records, nil)
	return err
}

// Reported returns, by job, the latest Result that is known on t. Diagnosing
// that run or an earlier one again would tell nothing new. Like every update,
// it first finishes what an interrupted one has left undone.
func (l *Ledger) Reported(ctx context.Context, t ident.Thread) (map[string]Entry, error) {
	known, err := l.update(ctx, t, nil, nil)
	latest := map[string]Entry{}
	for _, r := range known { // The runs of a job come oldest first.
		if r.Topic == Result {
			latest[r.Job] = r.Entry
		}
	}
	return latest, err
}

func (l *Ledger) update(ctx context.Context, t ident.Thread, restored book, entries []Entry) (book, error) {
	unlock, err := l.lock(ctx, t)
	if err != nil {
		return nil, err
	}
	defer unlock()
	live, err := l.read(ctx, t)
	if err != nil {
		return nil, err
	}
	known, _ := l.books.Get(key(t))
	want := restored.with(known.without(restored)...).with(live.book...).apply(entries)
	return want, l.publish(ctx, t, live, want)
}

// published is what GitHub shows. It has several comments only after a crash
// between posting and deleting, or while two copies of the bot run.
type published struct {
	comments []github.Comment // oldest first
	book     book
}

func (l *Ledger) read(ctx context.Context, t ident.Thread) (published, error) {
	own, err := l.ownComments(ctx, t, ledgerOpen)
	if err != nil {
		return published{}, err
	}
	live := published{comments: own}
	for _, c := range own {
		records, err := parse(c.Body)
		if err != nil {
			return published{}, err
		}
		live.book = live.book.with(records...)
	}
	return live, nil
}

// publish makes the thread show want. It posts before it deletes, so that an
// interruption at any step loses nothing.
func (l *Ledger) publish(ctx context.Context, t ident.Thread, live published, want book) error {
	if len(want) > 0 {
		l.books.Add(key(t), want)
	}
	body := render(want.sections())
	if body == "" {
		return l.delete(ctx, t, live.comments)
	}

	// Only what fits can have been told, so only that can ask for an alert.
	fitting, err := parse(body)
	if err != nil {
		return err
	}
	if len(live.comments) == 0 || alerts(book{}.with(fitting...).sections(), live.book) {
		created, err := l.github.CreateComment(ctx, t, body)
		if err != nil || created.ID == 0 { // A dry run creates nothing.
			return err
		}
		// Another copy of the bot may have posted at the same moment. Whichever
		// looks last sees both comments, and both would keep the newer.
		if live, err = l.read(ctx, t); err != nil {
			return err
		}
		if !slices.ContainsFunc(live.comments, func(c github.Comment) bool { return c.ID >= created.ID }) {
			live.comments = append(live.comments, created) // The list lags behind.
		}
		want = live.book.with(want...)
		l.books.Add(key(t), want)
		if body = render(want.sections()); body == "" {
			return l.delete(ctx, t, live.comments)
		}
	}

	last := len(live.comments) - 1
	if newest := live.comments[last]; newest.Body != body {
		if err := l.github.EditComment(ctx, t, newest.ID, body); err != nil {
			return raced(err)
		}
	}
	return l.delete(ctx, t, live.comments[:last])
}

func (l *Ledger) delete(ctx context.Context, t ident.Thread, comments []github.Comment) error {
	for _, c := range comments {
		if err := l.github.DeleteComment(ctx, t, c.ID); err != nil {
			return err
		}
	}
	return nil
}

// ownComments returns the bot's comments on t that start with prefix.
func (l *Ledger) ownComments(ctx context.Context, t ident.Thread, prefix string) ([]github.Comment, error) {
	bot, err := l.github.BotLogin(ctx)
	if err != nil {
		return nil, err
	}
	comments, err := l.github.Comments(ctx, t)
	return slices.DeleteFunc(comments, func(c github.Comment) bool {
		return !github.SameUser(c.Author, bot) || !strings.HasPrefix(c.Body, prefix)
	}), err
}

func key(t ident.Thread) string { return strings.ToLower(t.String()) }

// lock waits until t has no other writer.
func (l *Ledger) lock(ctx context.Context, t ident.Thread) (unlock func(), err error) {
	for {
		l.mu.Lock()
		done, taken := l.busy[key(t)]
		if !taken {
			done = make(chan struct{})
			l.busy[key(t)] = done
		}
		l.mu.Unlock()
		if !taken {
			return func() {
				l.mu.Lock()
				defer l.mu.Unlock()
				delete(l.busy, key(t))
				close(done)
			}, nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// errRaced stands in for the "not found" of an edit, which would tell a caller
// to give up, although another try posts the comment anew.
var errRaced = errors.New("the comment was deleted while it was being edited")

func raced(err error) error {
	if errors.Is(err, github.ErrNotFound) {
		return errRaced
	}
	return err
}

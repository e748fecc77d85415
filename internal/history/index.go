// Package history keeps an index of past runs in one SQLite file.
//
// The index is a cache of what the buckets hold. A file that turns out to be
// damaged is therefore set aside, and an empty one takes its place.
package history

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrFull is wrapped by the error of a write that found no room. The index
// keeps what it had, and can still be read.
var ErrFull = errors.New("no room is left on the disk")

// errDamaged marks damage that SQLite itself does not notice.
var errDamaged = errors.New("the index is damaged")

// Options configures an Index. The zero value is ready for use.
type Options struct {
	// Now defaults to time.Now.
	Now func() time.Time
	// Log hears of a file that was set aside.
	Log logr.Logger
}

// Index is the index of runs. It is safe for concurrent use, and several
// processes may share its file.
type Index struct {
	path string
	now  func() time.Time
	log  logr.Logger
	// emptied is signalled when the index starts over.
	emptied chan struct{}

	// mu is held for reading while db is in use, and for writing to replace it.
	mu sync.RWMutex
	// db is nil after a failed attempt to start over. The next call tries again.
	db     *sql.DB
	file   fs.FileInfo
	closed bool
}

// Open opens the index at path, creating or migrating it as needed. A damaged
// file is set aside. A database that belongs to another program, or to a newer
// version of this one, is an error and is left as it is.
func Open(ctx context.Context, path string, opts Options) (*Index, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("open the history index %s: %w", path, err)
	}
	x := &Index{path: abs, now: opts.Now, log: opts.Log, emptied: make(chan struct{}, 1)}
	if x.now == nil {
		x.now = time.Now
	}
	if err = x.connect(ctx); isDamage(err) {
		err = x.replace(ctx, err)
	}
	if err != nil {
		return nil, fmt.Errorf("open the history index %s: %w", path, err)
	}
	return x, nil
}

// Close waits for calls in progress and closes the file.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.closed = true
	return x.disconnect()
}

// Emptied receives a value after the index has lost its file and started
// over, which is the time to backfill it.
func (x *Index) Emptied() <-chan struct{} { return x.emptied }

// use calls do with the database. If the file proves damaged or gone, the
// index starts over and do is called once more.
func (x *Index) use(ctx context.Context, action string, do func(*sql.DB) error) error {
	db, err := x.try(do)
	if isDamage(err) {
		if err = x.startOver(ctx, db, err); err == nil {
			_, err = x.try(do)
		}
	}
	if code(err) == sqlite3.SQLITE_FULL {
		err = ErrFull
	}
	if err != nil {
		return fmt.Errorf("%s in the history index %s: %w", action, x.path, err)
	}
	return nil
}

// try calls do, and returns the database that it was given.
func (x *Index) try(do func(*sql.DB) error) (*sql.DB, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	switch {
	case x.closed:
		return nil, fs.ErrClosed
	case x.db == nil || x.fileIsGone():
		return x.db, fmt.Errorf("%w: its file is gone", errDamaged)
	}
	return x.db, do(x.db)
}

// fileIsGone reports whether the open file was deleted or replaced. SQLite
// would go on writing to it, unseen.
func (x *Index) fileIsGone() bool {
	info, err := os.Stat(x.path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, x.file)
}

// startOver replaces a database that failed, unless another goroutine has.
func (x *Index) startOver(ctx context.Context, failed *sql.DB, cause error) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.closed || x.db != failed {
		return nil
	}
	gone := x.db == nil || x.fileIsGone()
	_ = x.disconnect() // A damaged database may fail to close cleanly, and is released anyway.
	if gone {
		// Whatever is at the path now has not failed, and deserves its own chance.
		if cause = x.connect(ctx); !isDamage(cause) {
			x.signalEmptied()
			return cause
		}
	}
	return x.replace(ctx, cause)
}

// replace sets the file aside, under a name that is not taken, and creates a new one.
func (x *Index) replace(ctx context.Context, cause error) error {
	aside := x.path + ".corrupt"
	for n := 2; exists(aside); n++ {
		aside = fmt.Sprintf("%s.corrupt-%d", x.path, n)
	}
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(x.path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("set the damaged file aside: %w", err)
		}
	}
	x.log.Error(cause, "Set a damaged history index aside and started an empty one", "movedTo", aside)
	x.signalEmptied()
	return x.connect(ctx)
}

func (x *Index) signalEmptied() {
	select {
	case x.emptied <- struct{}{}:
	default:
	}
}

func (x *Index) connect(ctx context.Context) error {
	// SQLite says only "unable to open", whatever the reason.
	if info, err := os.Stat(x.path); err == nil && info.IsDir() {
		return errors.New("it is a folder")
	}
	if _, err := os.Stat(filepath.Dir(x.path)); err != nil {
		return err
	}
	// A cache need not survive a power cut, so no commit waits for the disk.
	source := url.URL{Scheme: "file", Path: filepath.ToSlash(x.path), RawQuery: url.Values{
		"_pragma": {"busy_timeout(30000)", "foreign_keys(1)", "synchronous(normal)"},
		"_txlock": {"immediate"},
	}.Encode()}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return err
	}
	// Calls take microseconds, and one connection means that none waits on a lock of our own.
	db.SetMaxOpenConns(1)
	if err = migrate(ctx, db, migrations); err == nil {
		x.file, err = os.Stat(x.path)
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	x.db = db
	return nil
}

func (x *Index) disconnect() error {
	db := x.db
	if db == nil {
		return nil
	}
	x.db = nil
	return db.Close()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDamage(err error) bool {
	c := code(err)
	return c == sqlite3.SQLITE_CORRUPT || c == sqlite3.SQLITE_NOTADB || errors.Is(err, errDamaged)
}

// code returns SQLite's primary result code for err, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

// transact runs do in a transaction, and commits unless it fails.
func transact(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback() // SQLite has already rolled back after some errors.
		return err
	}
	return tx.Commit()
}

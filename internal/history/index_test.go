package history

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func execute(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(script)
	must(t, err)
}

func wasEmptied(x *Index) bool {
	select {
	case <-x.Emptied():
		return true
	default:
		return false
	}
}

// The fixture is what version 1 wrote. It is never edited.
func TestVersion1StaysReadable(t *testing.T) {
	path := tempPath(t)
	execute(t, path, string(read(t, "testdata/v1.sql")))
	x := open(t, path, Options{})

	want := green(1, full)
	got, err := x.LastGreen(t.Context(), green(3).Run)
	if diff := cmp.Diff(&Green{want.Run, want.Artifacts, want.Errors, want.Measurements}, got); err != nil || diff != "" {
		t.Errorf("LastGreen: %v (-want +got):\n%s", err, diff)
	}
	record(t, x, green(3, failing("TestA", "g")))
	if got := around(t, x, green(4, job("other"), failing("TestA", "h"))); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("TestA failed in runs %v, want 2 and 3", got)
	}
}

func TestMigrationIsAllOrNothing(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	record(t, x, green(1))
	addColumn := append(slices.Clone(migrations), `ALTER TABLE runs ADD COLUMN nodes INTEGER NOT NULL DEFAULT 0`)

	if err := migrate(t.Context(), x.db, append(slices.Clone(addColumn), `NOT SQL`)); err == nil {
		t.Fatal("a broken migration succeeded")
	}
	// Had the first step stayed, it would now fail for its duplicate column.
	must(t, migrate(t.Context(), x.db, addColumn))
	if version, err := schemaVersion(t.Context(), x.db, len(addColumn)); version != len(addColumn) || length(t, x) != 1 {
		t.Errorf("version %d (%v) with %d runs", version, err, length(t, x))
	}
}

func TestOthersDatabasesAreLeftAlone(t *testing.T) {
	for name, tc := range map[string]struct{ script, want string }{
		"a newer version": {`PRAGMA application_id = 0x73637764; PRAGMA user_version = 99; CREATE TABLE t (c)`, "has version 99"},
		"another program": {`CREATE TABLE bookmarks (url)`, "another program's"},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			execute(t, path, tc.script)
			before := read(t, path)
			if _, err := Open(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("Open = %v, want an error with %q", err, tc.want)
			}
			if !bytes.Equal(before, read(t, path)) || exists(path+".corrupt") {
				t.Error("the file was changed")
			}
		})
	}
}

func TestPaths(t *testing.T) {
	dir := t.TempDir()
	if _, err := Open(t.Context(), dir, Options{}); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("Open of a folder = %v", err)
	}
	if _, err := Open(t.Context(), filepath.Join(dir, "absent", "h.db"), Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Open in a missing folder = %v", err)
	}
	odd := filepath.Join(dir, "my runs?mode=ro#100%.db")
	record(t, open(t, odd, Options{}), green(1))
	if !exists(odd) {
		t.Errorf("%s was not created", odd)
	}
}

func TestAFileThatIsNoDatabaseIsSetAside(t *testing.T) {
	path := tempPath(t)
	for _, aside := range []string{".corrupt", ".corrupt-2"} {
		content := bytes.Repeat([]byte(aside), 100)
		must(t, os.WriteFile(path, content, 0o600))
		x := open(t, path, Options{})
		record(t, x, green(1))
		if !wasEmptied(x) || !bytes.Equal(content, read(t, path+aside)) {
			t.Errorf("the file was not set aside as %s", aside)
		}
		must(t, x.Close())
	}
}

func TestDamageFoundInUseIsSetAsideOnce(t *testing.T) {
	path := tempPath(t)
	x := open(t, path, Options{})
	record(t, x, green(1), green(2))
	must(t, x.Close())
	// The first page holds the schema, so the file still opens.
	data := read(t, path)
	copy(data[4096:], bytes.Repeat([]byte{0xff}, len(data)))
	must(t, os.WriteFile(path, data, 0o600))
	x = open(t, path, Options{})
	if wasEmptied(x) {
		t.Fatal("the damage was found on opening, which this test is not about")
	}

	var writers errgroup.Group
	for n := range 8 {
		writers.Go(func() error { return x.Record(t.Context(), green(10+n)) })
	}
	must(t, writers.Wait())
	if n := length(t, x); n != 8 || !wasEmptied(x) || !exists(path+".corrupt") || exists(path+".corrupt-2") {
		t.Errorf("%d runs; want the 8 new ones, and one file set aside", n)
	}
}

func TestARowThatCannotBeReadIsDamage(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	record(t, x, green(1))
	_, err := x.db.Exec(`UPDATE runs SET failed_tests = '["cut'`)
	must(t, err)
	if got := around(t, x, green(2)); got != nil || !wasEmptied(x) {
		t.Errorf("got runs %v, want an index that started over", got)
	}
}

func TestADeletedFileIsMadeAgain(t *testing.T) {
	path := tempPath(t)
	x := open(t, path, Options{})
	record(t, x, green(1))
	must(t, os.Remove(path))
	record(t, x, green(2))
	if !wasEmptied(x) {
		t.Error("no backfill was asked for")
	}
	must(t, x.Close())
	if got := around(t, open(t, path, Options{}), green(3)); !slices.Equal(got, []int{2}) {
		t.Errorf("the new file has runs %v, want 2", got)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	record(t, x, green(1))
	limit := func(pages string) {
		_, err := x.db.Exec(`PRAGMA max_page_count = ` + pages)
		must(t, err)
	}
	large := green(1, failing("TestA", "f"), func(d *diagnose.Diagnosis) { d.Errors = []string{strings.Repeat("x", 1<<16)} })

	limit("1") // SQLite takes this to mean no more pages than it has.
	if err := x.Record(t.Context(), large); !errors.Is(err, ErrFull) {
		t.Fatalf("Record = %v, want ErrFull", err)
	}
	if last, err := x.LastGreen(t.Context(), green(2).Run); last == nil || err != nil || wasEmptied(x) {
		t.Errorf("LastGreen = %v, %v; want the run as it was", last, err)
	}
	limit("10000")
	record(t, x, large)
}

func TestProcessesShareANewFile(t *testing.T) {
	path := tempPath(t)
	var processes errgroup.Group
	for n := range 4 {
		processes.Go(func() error {
			x, err := Open(t.Context(), path, Options{})
			if err != nil {
				return err
			}
			return errors.Join(x.Record(t.Context(), green(n)), x.Close())
		})
	}
	must(t, processes.Wait())
	if n := length(t, open(t, path, Options{})); n != 4 {
		t.Errorf("%d runs, want 4", n)
	}
}

func TestUseAfterClose(t *testing.T) {
	x := open(t, tempPath(t), Options{})
	must(t, x.Close())
	if err := x.Record(t.Context(), green(1)); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Record = %v, want fs.ErrClosed", err)
	}
}

package reload

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus/testutil"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func number(data []byte) (int, error) { return strconv.Atoi(string(data)) }

func TestABrokenEditKeepsTheLastGoodValue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "number")
	w := NewWatcher(logr.Discard(), nil)
	if _, err := File(w, "number", path, number); err == nil {
		t.Fatal("a missing file loaded")
	}
	write(t, path, "1")
	get, err := File(w, "number", path, number)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		text    string
		changed bool
		want    int
		ok      float64
	}{{"1", false, 1, 1}, {"2", true, 2, 1}, {"two", false, 2, 0}, {"two", false, 2, 0}, {"2", true, 2, 1}} {
		write(t, path, step.text)
		changed, ok := w.Check(), testutil.ToFloat64(w.healthy)
		if changed != step.changed || get() != step.want || ok != step.ok {
			t.Errorf("got changed %v, value %d, metric %v; want %+v", changed, get(), ok, step)
		}
	}
}

func TestRunTellsOfEachReload(t *testing.T) {
	path := filepath.Join(t.TempDir(), "number")
	write(t, path, "1")
	synctest.Test(t, func(t *testing.T) {
		w := NewWatcher(logr.Discard(), nil)
		get, err := File(w, "number", path, number)
		if err != nil {
			t.Fatal(err)
		}
		write(t, path, "2")
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		var seen []int
		w.Run(ctx, time.Second, func() { seen = append(seen, get()) })
		if !slices.Equal(seen, []int{2}) {
			t.Errorf("was told of %v, want [2]", seen)
		}
	})
}

func TestAFolderOfLinksIsFollowed(t *testing.T) {
	dir := t.TempDir()
	link := func(target, name string) {
		_ = os.Remove(filepath.Join(dir, name)) // It is absent the first time.
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	write(t, filepath.Join(dir, "..v1", "jobs.yaml"), "old")
	write(t, filepath.Join(dir, "..v2", "jobs.yaml"), "new")
	link("..v1", "..data")
	link("..data/jobs.yaml", "jobs.yaml")
	w := NewWatcher(logr.Discard(), nil)
	get, err := Paths(w, "jobs", []string{dir}, func() ([]byte, error) { return os.ReadFile(filepath.Join(dir, "jobs.yaml")) })
	if err != nil {
		t.Fatal(err)
	}
	link("..v2", "..data")
	if !w.Check() || string(get()) != "new" {
		t.Errorf("after the volume's swap: got %q", get())
	}
	write(t, filepath.Join(dir, "team", "more.yaml"), "more")
	if !w.Check() {
		t.Error("a new file in a subfolder was not seen")
	}
}

// Package reload keeps values that come from files up to date. A broken edit
// keeps the last good value, and shows in the log and in a metric.
//
// It polls, because Kubernetes updates a mounted file by swapping a symbolic
// link, and because a whole tree of job configs may have to be watched.
package reload

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Watcher reloads the values that were registered with it. Values are
// registered before Run is called.
type Watcher struct {
	log     logr.Logger
	healthy *prometheus.GaugeVec
	checks  []func() (changed bool)
}

// NewWatcher returns a Watcher with no values.
func NewWatcher(log logr.Logger, metrics prometheus.Registerer) *Watcher {
	return &Watcher{log: log, healthy: promauto.With(metrics).NewGaugeVec(prometheus.GaugeOpts{
		Name: "scalewarden_config_ok",
		Help: "Whether the latest version of a config or secret could be loaded. At 0 the last good one is in use.",
	}, []string{"source"})}
}

// File loads a value from one file, and returns a function that gives its last
// good version and is safe for concurrent use.
func File[T any](w *Watcher, source, path string, parse func([]byte) (T, error)) (func() T, error) {
	return Paths(w, source, []string{path}, func() (T, error) {
		data, err := os.ReadFile(path)
		if err != nil {
			var zero T
			return zero, err
		}
		return parse(data)
	})
}

// Paths is [File] for a value that load builds from files and folders.
func Paths[T any](w *Watcher, source string, paths []string, load func() (T, error)) (func() T, error) {
	// The digest is taken first, so that an edit during a load is seen later.
	seen := digest(paths)
	first, err := load()
	if err != nil {
		return nil, err
	}
	var current atomic.Pointer[T]
	current.Store(&first)
	healthy := w.healthy.WithLabelValues(source)
	healthy.Set(1)

	w.checks = append(w.checks, func() bool {
		now := digest(paths)
		if now == seen {
			return false
		}
		seen = now
		next, err := load()
		if err != nil {
			healthy.Set(0)
			w.log.Error(err, "Keeping the last good version", "source", source)
			return false
		}
		current.Store(&next)
		healthy.Set(1)
		w.log.Info("Reloaded", "source", source)
		return true
	})
	return func() T { return *current.Load() }, nil
}

// Check reloads whatever has been edited, and reports whether a value changed.
func (w *Watcher) Check() (changed bool) {
	for _, check := range w.checks {
		changed = check() || changed
	}
	return changed
}

// Run checks at every interval until ctx ends, and calls changed after a reload.
func (w *Watcher) Run(ctx context.Context, interval time.Duration, changed func()) {
	for tick := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if w.Check() {
				changed()
			}
		}
	}
}

// digest sums up the names and contents of the files at and below paths. Errors
// are part of it, so that a file that goes missing is a change.
func digest(paths []string) [sha256.Size]byte {
	sum := sha256.New()
	add := func(path string) {
		data, err := os.ReadFile(path)
		fmt.Fprintf(sum, "%q %x %v\n", path, sha256.Sum256(data), err)
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			add(root)
			continue
		}
		// The callback returns no error but SkipDir.
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
				add(filepath.Join(root, path))
			case strings.HasPrefix(entry.Name(), ".."):
				return fs.SkipDir // A volume's own copies of the files that it links to.
			}
			return nil
		})
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

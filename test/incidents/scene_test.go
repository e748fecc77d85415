package incidents

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/testr"

	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
	"github.com/scalewarden/scalewarden/test/stage"
)

// firstScreen is the most lines that a comment shows before its fold, fences apart.
const firstScreen = 13

// march returns a time in the month of all the incidents.
func march(day, hour, minute int) time.Time {
	return time.Date(2020, time.March, day, hour, minute, 0, 0, time.UTC)
}

// scene is a stage with an index, and a clock that moves only when it is set.
type scene struct {
	*stage.Stage
	t     *testing.T
	clock atomic.Int64
}

func newScene(t *testing.T, now time.Time) *scene {
	s := &scene{t: t}
	s.setClock(now)
	s.Stage = stage.New(t, s.now)
	index, err := history.Open(t.Context(), filepath.Join(t.TempDir(), "history.db"), history.Options{Now: s.now})
	s.Must(err)
	t.Cleanup(func() { index.Close() })
	s.Options.History, s.Options.Log = index, testr.New(t)
	return s
}

func (s *scene) now() time.Time       { return time.Unix(s.clock.Load(), 0).UTC() }
func (s *scene) setClock(t time.Time) { s.clock.Store(t.Unix()) }

// past stores runs and indexes them, as a bot that had been running would
// have. No comment then depends on how far a backfill has got.
func (s *scene) past(runs ...fakebucket.Run) {
	s.t.Helper()
	s.Bucket.Add(runs...)
	for _, r := range runs {
		run, err := s.Bucket.Opener().Open(s.t.Context(), r.Link())
		s.Must(err)
		_, err = crossrun.New(crossrun.Options{Index: s.Options.History}).Record(s.t.Context(), run, crossrun.Request{})
		s.Must(err)
	}
}

// openPR opens the pull request that a run tests, and ties the run to its head.
func (s *scene) openPR(run *fakebucket.Run, changedFile string) ident.Thread {
	pr := s.GitHub.OpenPR(fakebucket.Repo, fakegithub.PullRequest{Number: run.PR, Files: map[string]string{changedFile: ""}})
	run.HeadSHA, run.Author = s.GitHub.Head(pr), "author-a"
	return pr
}

// await returns the first text that is not empty, less its hidden markers.
func (s *scene) await(what string, text func() string) string {
	s.t.Helper()
	var body string
	s.Await(what, func() bool {
		body = text()
		return body != ""
	})
	var shown strings.Builder
	for line := range strings.Lines(body) {
		if !strings.HasPrefix(line, "<!--") {
			shown.WriteString(line)
		}
	}
	return strings.TrimSpace(shown.String()) + "\n"
}

// awaitPage waits until the bot serves a page.
func (s *scene) awaitPage(path string) {
	s.t.Helper()
	s.Await("the page "+path, func() bool {
		resp, err := http.Get(s.URL() + path)
		s.Must(err)
		defer resp.Body.Close()
		return resp.StatusCode == http.StatusOK
	})
}

// comment waits for the bot's first comment on a thread that holds a sign.
func (s *scene) comment(thread ident.Thread, sign string) string {
	s.t.Helper()
	return s.await("comment with "+sign, func() string {
		for _, c := range s.GitHub.CommentsBy(thread, fakegithub.AppLogin) {
			if strings.Contains(c.Body, sign) {
				return c.Body
			}
		}
		return ""
	})
}

// expect compares a text with its golden file. So that no -update can lose the
// point of an incident, its first screen must also be short, and say what the
// people in that incident had to dig for.
func (s *scene) expect(file, text string, says ...string) {
	s.t.Helper()
	golden.Check(s.t, filepath.Join("testdata", file), text)
	screen, _, _ := strings.Cut(text, "<details>")
	lines := 0
	for line := range strings.Lines(screen) {
		if line != "\n" && !strings.HasPrefix(line, "```") {
			lines++
		}
	}
	if lines > firstScreen {
		s.t.Errorf("the first screen of %s has %d lines", file, lines)
	}
	for _, fact := range says {
		if !strings.Contains(screen, fact) {
			s.t.Errorf("the first screen of %s does not say %q:\n%s", file, fact, screen)
		}
	}
}

// files returns the files of a folder in testdata.
func (s *scene) files(folder string) map[string]string {
	s.t.Helper()
	fsys, files := os.DirFS(filepath.Join("testdata", folder)), map[string]string{}
	s.Must(fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files[name] = string(data)
		return err
	}))
	return files
}

// tarball packs a folder in testdata.
func (s *scene) tarball(folder string) string {
	s.t.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	s.Must(cmp.Or(archive.AddFS(os.DirFS(filepath.Join("testdata", folder))), archive.Close(), zipper.Close()))
	return packed.String()
}

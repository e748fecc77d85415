package incidents

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/testr"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/internal/server"
	"github.com/scalewarden/scalewarden/plugin"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

const (
	// firstScreen is the most lines that a comment shows before its fold, fences apart.
	firstScreen = 13
	secret      = "a-webhook-secret"
)

// march returns a time in the month of all the incidents.
func march(day, hour, minute int) time.Time {
	return time.Date(2020, time.March, day, hour, minute, 0, 0, time.UTC)
}

// stage is all that surrounds the bot. Its clock moves only when it is set.
type stage struct {
	*testing.T
	github *fakegithub.Server
	bucket *fakebucket.Bucket
	index  *history.Index
	// prow is nil for a bot that runs as a GitHub App.
	prow *prowtest.Prow

	clock atomic.Int64
	// hook is the bot's address, once it runs.
	hook atomic.Pointer[string]
}

func newStage(t *testing.T, now time.Time) *stage {
	s := &stage{T: t, bucket: &fakebucket.Bucket{}}
	s.setClock(now)
	s.github = fakegithub.New(fakegithub.Options{Now: s.now, OnEvent: func(e fakegithub.Event) {
		if hook := s.hook.Load(); hook != nil {
			if err := e.Deliver(context.Background(), *hook, []byte(secret)); err != nil {
				t.Errorf("deliver %s: %v", e.Type, err)
			}
		}
	}})
	s.github.SetRepo(fakebucket.Repo, fakegithub.Repo{})
	var err error
	s.index, err = history.Open(t.Context(), filepath.Join(t.TempDir(), "history.db"), history.Options{Now: s.now})
	s.must(err)
	t.Cleanup(func() { s.index.Close() })
	return s
}

func (s *stage) now() time.Time       { return time.Unix(s.clock.Load(), 0).UTC() }
func (s *stage) setClock(t time.Time) { s.clock.Store(t.Unix()) }

func (s *stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// withProw gives the bot a cluster.
func (s *stage) withProw() *stage {
	s.prow = prowtest.New(prowtest.Options{Now: s.now, Capacities: map[string]int{"scale": 1, "scale-hold": 0}})
	return s
}

// past stores runs and indexes them, as a bot that had been running would
// have. No comment then depends on how far a backfill has got.
func (s *stage) past(runs ...fakebucket.Run) {
	s.Helper()
	s.bucket.Add(runs...)
	for _, r := range runs {
		run, err := s.bucket.Opener().Open(s.Context(), r.Link())
		s.must(err)
		_, err = crossrun.New(crossrun.Options{Index: s.index}).Record(s.Context(), run, crossrun.Request{})
		s.must(err)
	}
}

// startBot runs the bot until the test ends.
func (s *stage) startBot(operatorFile string) {
	s.Helper()
	operator, err := config.ParseOperator("warden.yaml", []byte("buckets: [gs://ci-logs]\n"+operatorFile))
	s.must(err)
	secrets, err := plugin.ParseSecrets([]byte(secret))
	s.must(err)
	stopGitHub := s.github.Listen()
	client, err := github.New(github.Options{
		Endpoints: []string{s.github.URL}, Token: func() []byte { return []byte(fakegithub.Token) }, WritesPerMinute: -1, WritesPerHour: -1,
	})
	s.must(err)
	opts := server.Options{
		Config: func() *config.Operator { return operator }, Secrets: func() *plugin.Secrets { return secrets },
		GitHub: client, GitHubURL: "https://github.example.com", GCS: s.bucket, History: s.index,
		Resync: 20 * time.Millisecond, Now: s.now, Log: testr.New(s.T),
	}
	if s.prow != nil {
		settings := &server.Prow{Config: &prowconfig.Config{}, Settings: &prow.Settings{Capacities: map[string]int{"scale": 1, "scale-hold": 0}}}
		opts.Cluster, opts.Prow = s.prow, func() *server.Prow { return settings }
	}
	bot, err := server.New(opts)
	s.must(err)

	endpoint := httptest.NewServer(bot)
	s.hook.Store(&endpoint.URL)
	done := make(chan error)
	go func() { done <- bot.Run(s.Context()) }()
	s.Cleanup(func() {
		if err := <-done; err != nil {
			s.Error(err)
		}
		// This waits for the deliveries that the bot's last writes caused.
		stopGitHub()
		endpoint.Close()
	})
}

// openPR opens the pull request that a run tests, and ties the run to its head.
func (s *stage) openPR(run *fakebucket.Run, changedFile string) ident.Thread {
	pr := s.github.OpenPR(fakebucket.Repo, fakegithub.PullRequest{Number: run.PR, Files: map[string]string{changedFile: ""}})
	run.HeadSHA, run.Author = s.github.Head(pr), "author-a"
	return pr
}

// fail stores a run and reports it on its commit, as crier does.
func (s *stage) fail(run fakebucket.Run) {
	s.bucket.Add(run)
	s.github.SetStatus(fakebucket.Repo, run.HeadSHA, github.Status{Context: run.Job, State: github.Failure, Description: "Job failed.", URL: run.Link()})
}

// await returns the first text that is not empty, less its hidden markers.
func (s *stage) await(what string, text func() string) string {
	s.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	body := text()
	for ; body == ""; body = text() {
		if time.Now().After(deadline) {
			s.Fatalf("no %s came; the writes were %+v", what, s.github.Writes())
		}
		time.Sleep(5 * time.Millisecond)
	}
	var shown strings.Builder
	for line := range strings.Lines(body) {
		if !strings.HasPrefix(line, "<!--") {
			shown.WriteString(line)
		}
	}
	return strings.TrimSpace(shown.String()) + "\n"
}

// awaitPage waits until the bot serves a page.
func (s *stage) awaitPage(path string) {
	s.Helper()
	s.await("page "+path, func() string {
		resp, err := http.Get(*s.hook.Load() + path)
		s.must(err)
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return ""
		}
		return resp.Status
	})
}

// comment waits for the bot's first comment on a thread that holds a sign.
func (s *stage) comment(thread ident.Thread, sign string) string {
	s.Helper()
	return s.await("comment with "+sign, func() string {
		for _, c := range s.github.CommentsBy(thread, fakegithub.TokenLogin) {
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
func (s *stage) expect(file, text string, says ...string) {
	s.Helper()
	golden.Check(s, filepath.Join("testdata", file), text)
	screen, _, _ := strings.Cut(text, "<details>")
	lines := 0
	for line := range strings.Lines(screen) {
		if line != "\n" && !strings.HasPrefix(line, "```") {
			lines++
		}
	}
	if lines > firstScreen {
		s.Errorf("the first screen of %s has %d lines", file, lines)
	}
	for _, fact := range says {
		if !strings.Contains(screen, fact) {
			s.Errorf("the first screen of %s does not say %q:\n%s", file, fact, screen)
		}
	}
}

// files returns the files of a folder in testdata.
func (s *stage) files(folder string) map[string]string {
	s.Helper()
	fsys, files := os.DirFS(filepath.Join("testdata", folder)), map[string]string{}
	s.must(fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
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
func (s *stage) tarball(folder string) string {
	s.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	s.must(cmp.Or(archive.AddFS(os.DirFS(filepath.Join("testdata", folder))), archive.Close(), zipper.Close()))
	return packed.String()
}

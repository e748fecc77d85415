package artifacts_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/artifacts/storetest"
)

var anywhere = artifacts.Options{Allow: artifacts.AllowEverything()}

func open(t *testing.T, opts artifacts.Options, target string) *artifacts.Run {
	t.Helper()
	run, err := artifacts.New(opts).Open(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, run *artifacts.Run, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, storetest.Contents(t, run)); diff != "" {
		t.Errorf("the run's files differ (-want +got):\n%s", diff)
	}
}

func gzipped(s string) string { return string(storetest.Gzip([]byte(s))) }

func TestEveryKindOfTargetGivesTheSameFiles(t *testing.T) {
	log := strings.Repeat("a line of a log that is long enough to be cut\n", 3000)
	want := map[string]string{"build-log.txt": log, "artifacts/junit.xml": "<testsuite/>", "artifacts/a&b/T19:42 #1.txt": "<html>"}
	dir := t.TempDir()
	writeFiles(t, filepath.Join(dir, "run.1"), want)
	server := serve(t, storetest.Cutting(t, http.FileServer(http.Dir(dir))))
	t.Chdir(filepath.Join(dir, "run.1"))

	for _, folder := range []string{filepath.Join(dir, "run.1"), ".", "../run.1/", server + "/run.1"} {
		wantFiles(t, open(t, anywhere, folder), want)
		single := open(t, anywhere, folder+"/build-log.txt")
		wantFiles(t, single, map[string]string{"build-log.txt": log})
		if _, err := single.Open(t.Context(), "artifacts/junit.xml"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a file beside the single one gives %v", err)
		}
	}
	piped := open(t, artifacts.Options{Allow: artifacts.AllowEverything(), Stdin: strings.NewReader(gzipped(log))}, "-")
	wantFiles(t, piped, map[string]string{"stdin": log})
	if _, err := piped.Open(t.Context(), "stdin"); err == nil {
		t.Error("standard input was opened twice")
	}
}

func TestAServerWithNoIndexIsProbed(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/run/build-log.txt" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		fmt.Fprint(w, "log")
	}))
	listing, err := open(t, anywhere, server+"/run").List(t.Context())
	if diff := cmp.Diff(artifacts.Listing{Files: []artifacts.File{{Name: "build-log.txt", Size: 3}}, Partial: true}, listing); err != nil || diff != "" {
		t.Errorf("got the error %v (-want +got):\n%s", err, diff)
	}
	if runs, err := artifacts.New(anywhere).Runs(t.Context(), server+"/logs/job"); len(runs) > 0 || err != nil {
		t.Errorf("a job's folder gives %v, %v; want no runs", runs, err)
	}
	if _, err := open(t, anywhere, server+"/other").List(t.Context()); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a run that is refused altogether gives %v", err)
	}
}

func TestDeckIsAskedForARunsBucket(t *testing.T) {
	deck := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/prowjobs.js" {
			fmt.Fprint(w, `{"items": [
				{"spec": {"job": "other"}, "status": {"build_id": "1"}},
				{"spec": {"job": "job"}, "status": {"build_id": "1", "url": "https://example.com/view/gs/ci-logs/logs/job/1"}},
				{"spec": {"job": "job"}, "status": {"build_id": "2", "url": "https://example.com/view/gs/private/logs/job/2"}}]}`)
		}
	}))
	opts := artifacts.Options{Allow: allow(t, deck, "gs://ci-logs"), GCS: &fakeStore{}}
	if got := open(t, opts, deck+"/view/prowjob/job/1").Location().String(); got != runLink {
		t.Errorf("got %s, want %s", got, runLink)
	}
	for link, want := range map[string]error{
		deck + "/view/prowjob/job/2":               artifacts.ErrNotAllowed,
		deck + "/view/prowjob/job/3":               fs.ErrNotExist,
		forbiddenServer(t) + "/view/prowjob/job/1": artifacts.ErrNotAllowed,
	} {
		if _, err := artifacts.New(opts).Open(t.Context(), link); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", link, err, want)
		}
	}
}

func TestRunsInAFolder(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"9/a": "", "10/a": "", "11.txt": "", "notes/a": ""})
	got, err := artifacts.New(anywhere).Runs(t.Context(), dir)
	want := []artifacts.RunRef{{BuildID: "10", Target: dir + "/10"}, {BuildID: "9", Target: dir + "/9"}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("got the error %v (-want +got):\n%s", err, diff)
	}
}

func TestDecoding(t *testing.T) {
	const limit = 100
	full := strings.Repeat("x", limit)
	tests := map[string]struct {
		stored, want string
		err          error
	}{
		"empty":                 {},
		"shorter than a header": {stored: "\x1f", want: "\x1f"},
		"gzip under any name":   {stored: gzipped("log"), want: "log"},
		"gzip twice":            {stored: gzipped(gzipped("log")), want: "log"},
		"joined streams":        {stored: gzipped("a") + gzipped("b"), want: "ab"},
		"padding after gzip":    {stored: gzipped("log") + strings.Repeat("\x00", 20), want: "log"},
		"truncated gzip":        {stored: strings.TrimSuffix(gzipped("log"), "\x03\x00\x00\x00"), want: "log", err: io.ErrUnexpectedEOF},
		"at the limit":          {stored: full, want: full},
		"past the limit":        {stored: full + "y", want: full, err: artifacts.ErrTooLarge},
		"expands past it":       {stored: gzipped(full + "y"), want: full, err: artifacts.ErrTooLarge},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writeFiles(t, dir, map[string]string{"log": tt.stored})
			run := open(t, artifacts.Options{Allow: artifacts.AllowEverything(), Limits: artifacts.Limits{FileBytes: limit}}, dir)
			if got, err := run.ReadFile(t.Context(), "log", 1000); string(got) != tt.want || !errors.Is(err, tt.err) {
				t.Errorf("got %q, %v; want %q, %v", got, err, tt.want, tt.err)
			}
		})
	}
}

func TestABombIsStoppedEarly(t *testing.T) {
	// Two layers make these few kilobytes 4 GiB.
	bomb := storetest.Gzip(bytes.Repeat(storetest.Gzip(make([]byte, 4<<20)), 1024))
	file, err := artifacts.FromFS(fstest.MapFS{"log": {Data: bomb}}).Open(t.Context(), "log")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if n, err := io.Copy(io.Discard, file); !errors.Is(err, artifacts.ErrTooLarge) || n > 128<<20 {
		t.Errorf("read %d bytes, then %v", n, err)
	}
}

func TestARunsFilesShareOneBudget(t *testing.T) {
	const mib = 1 << 20
	dir := t.TempDir()
	log := gzipped(strings.Repeat("x", 4*mib))
	writeFiles(t, dir, map[string]string{"1.log": log, "2.log": log, "junit.xml": "<testsuite/>"})
	run := open(t, artifacts.Options{Allow: artifacts.AllowEverything(), Limits: artifacts.Limits{RunBytes: 4 * mib}}, dir)
	for _, want := range []struct {
		name  string
		least int
		err   error
	}{{"1.log", 4 * mib, nil}, {"2.log", 2 * mib, artifacts.ErrTooLarge}, {"junit.xml", len("<testsuite/>"), nil}} {
		if data, err := run.ReadFile(t.Context(), want.name, 8*mib); len(data) < want.least || !errors.Is(err, want.err) {
			t.Errorf("%s gives %d bytes, then %v", want.name, len(data), err)
		}
	}
}

func TestFormatSize(t *testing.T) {
	for size, want := range map[int64]string{100: "100 bytes", 1536: "1.5 KiB", 8 << 30: "8 GiB", 300<<20 + 1<<18: "300 MiB"} {
		if got := artifacts.FormatSize(size); got != want {
			t.Errorf("FormatSize(%d) = %q, want %q", size, got, want)
		}
	}
}

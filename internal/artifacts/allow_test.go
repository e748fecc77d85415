package artifacts_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

func allow(t *testing.T, places ...string) artifacts.AllowList {
	t.Helper()
	list, err := artifacts.Allow(places...)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// forbiddenServer fails the test when it is asked anything.
func forbiddenServer(t *testing.T) string {
	return serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) }))
}

func TestAllows(t *testing.T) {
	list := allow(t, "gs://public", "s3://shared/team-a/", "logs.example.com")
	for link, want := range map[string]bool{
		"gs://public/logs/job/1":                        true,
		"https://example.com/view/gs/public/logs/job/1": true,
		"s3://shared/team-a":                            true,
		"https://logs.example.com:443/1":                true,
		"gs://public-not/logs/job/1":                    false,
		"s3://public/logs/job/1":                        false,
		"s3://shared/team-ab/1":                         false,
		"s3://shared":                                   false,
		"http://logs.example.com/1":                     false,
		"https://logs.example.com:8443/1":               false,
		"https://logs.example.com.example.org/1":        false,
		"https://logs.example.com/view/gs/private/1":    false,
	} {
		if got := list.Allows(location(t, link)); got != want {
			t.Errorf("Allows(%s) = %t", link, got)
		}
	}
	if _, err := artifacts.Allow("/var/log"); err == nil {
		t.Error("a folder was allowed")
	}
}

func TestAServerOpensNoLocalFile(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"1/build-log.txt": "private"})
	for name, list := range map[string]artifacts.AllowList{"zero": {}, "some": allow(t, "gs://public")} {
		opener := artifacts.New(artifacts.Options{Allow: list, Stdin: strings.NewReader("private")})
		for _, target := range []string{dir, "file://" + dir, ".", "-", forbiddenServer(t)} {
			_, openErr := opener.Open(t.Context(), target)
			_, runsErr := opener.Runs(t.Context(), target)
			if !artifacts.IsPermanent(openErr) || !artifacts.IsPermanent(runsErr) {
				t.Errorf("the %s list on %s gives %v and %v, want refusals", name, target, openErr, runsErr)
			}
		}
	}
}

func TestRedirectsStayWithinTheAllowList(t *testing.T) {
	forbidden := forbiddenServer(t)
	mirror := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) }))
	tests := map[string]struct {
		to   string
		want error
	}{
		"an allowed host":               {to: mirror + "/public/log.txt"},
		"another path on it":            {to: mirror + "/private/log.txt", want: artifacts.ErrNotAllowed},
		"a path that climbs out":        {to: mirror + "/public/%2e%2e/private/log.txt", want: artifacts.ErrBadLink},
		"another host":                  {to: forbidden + "/log.txt", want: artifacts.ErrNotAllowed},
		"a host that poses as Spyglass": {to: forbidden + "/view/gs/public/log.txt", want: artifacts.ErrNotAllowed},
		"a host that poses as gcsweb":   {to: forbidden + "/gcs/public/log.txt", want: artifacts.ErrNotAllowed},
		"a local file":                  {to: "file://" + filepath.Join(t.TempDir(), "log.txt"), want: artifacts.ErrBadLink},
		"itself":                        {to: "/log.txt", want: artifacts.ErrBadLink},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			origin := serve(t, http.RedirectHandler(tt.to, http.StatusFound))
			opener := artifacts.New(artifacts.Options{Allow: allow(t, origin, mirror+"/public", "gs://public")})
			if _, err := opener.Open(t.Context(), origin+"/log.txt"); !errors.Is(err, tt.want) {
				t.Errorf("got %v, want %v", err, tt.want)
			}
		})
	}
}

func TestPointersLeadOnlyToAllowedBuckets(t *testing.T) {
	tests := map[string]struct {
		pointer string
		want    error
	}{
		"a gcsweb link in a sentence": {pointer: "Logs are at https://gcsweb.example.com/gcs/dumps/job/1\n"},
		"another bucket":              {pointer: "gs://private/job/1", want: artifacts.ErrNotAllowed},
		"a whole bucket":              {pointer: "gs://dumps", want: artifacts.ErrNotAllowed},
		"a web server":                {pointer: "https://logs.example.com/1", want: artifacts.ErrNotAllowed},
		"a local folder":              {pointer: t.TempDir(), want: artifacts.ErrBadLink},
		"no end":                      {pointer: strings.Repeat("x", 1<<20), want: artifacts.ErrTooLarge},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			opts := artifacts.Options{Allow: allow(t, "gs://ci-logs", "gs://dumps", "logs.example.com"), GCS: &fakeStore{content: tt.pointer}}
			if _, err := open(t, opts, runLink).Follow(t.Context(), "logs.link.txt"); !errors.Is(err, tt.want) {
				t.Errorf("got %v, want %v", err, tt.want)
			}
		})
	}
}

func TestReadersAreSentOnlyToKnownSites(t *testing.T) {
	opts := artifacts.Options{
		Allow: allow(t, "gs://ci-logs", "second.example.com"),
		Sites: artifacts.Sites{Deck: "https://prow.example.com/"},
		GCS:   &fakeStore{},
	}
	for deck, want := range map[string]string{"evil.example": "prow.example.com", "second.example.com": "second.example.com"} {
		const page = "/view/gs/ci-logs/logs/job/1"
		if got := open(t, opts, "https://"+deck+page).URL(); got != "https://"+want+page {
			t.Errorf("a link on %s gives %s", deck, got)
		}
	}
}

func TestNoNameLeadsOutOfAFolder(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"private.txt": "private", "run/build-log.txt": "log", "run/logs.link.txt": "gs://dumps/1"})
	for name, target := range map[string]string{"inside.txt": "build-log.txt", "outside.txt": "../private.txt", "up": "..", "loop": "."} {
		if err := os.Symlink(target, filepath.Join(dir, "run", name)); err != nil {
			t.Fatal(err)
		}
	}
	run := open(t, artifacts.Options{Allow: artifacts.AllowEverything(), GCS: &fakeStore{}}, filepath.Join(dir, "run"))
	wantFiles(t, run, map[string]string{"build-log.txt": "log", "inside.txt": "log", "logs.link.txt": "gs://dumps/1"})
	for _, name := range []string{"outside.txt", "up/private.txt", "../private.txt", filepath.Join(dir, "private.txt")} {
		if data, err := run.ReadFile(t.Context(), name, 100); err == nil {
			t.Errorf("%s gives %q", name, data)
		}
	}
	if _, err := run.Follow(t.Context(), "logs.link.txt"); !errors.Is(err, artifacts.ErrNotAllowed) {
		t.Errorf("following a pointer from a folder gives %v, want a refusal", err)
	}
}

func TestNoNameLeadsOutOfARunInABucket(t *testing.T) {
	store := &fakeStore{content: "log", names: []string{"../2/build-log.txt", "a//b", "marker/", "", "build-log.txt"}}
	run := open(t, artifacts.Options{Allow: allow(t, "gs://ci-logs"), GCS: store}, runLink)
	wantFiles(t, run, map[string]string{"build-log.txt": "log"})
	if _, err := run.Open(t.Context(), "../2/build-log.txt"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want %v", err, fs.ErrNotExist)
	}
}

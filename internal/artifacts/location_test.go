package artifacts_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/ident"
)

var links = map[string]struct{ link, location, deck, browser string }{
	"GCS":                         {link: " gs://ci-logs/logs/job/1/\n", location: "gs://ci-logs/logs/job/1"},
	"S3":                          {link: "s3://ci-logs//logs/job/1", location: "s3://ci-logs/logs/job/1"},
	"a bucket":                    {link: "gs://ci-logs/", location: "gs://ci-logs"},
	"Spyglass":                    {link: "https://prow.example.com/view/gs/ci-logs/logs/job/1#1:build-log.txt%3A12", location: "gs://ci-logs/logs/job/1", deck: "https://prow.example.com"},
	"old Spyglass":                {link: "https://Prow.example.com:443/view/gcs/ci-logs/logs/job/1/?x=1", location: "gs://ci-logs/logs/job/1", deck: "https://prow.example.com"},
	"Spyglass under a path":       {link: "http://example.com:8080/ci/view/s3/ci-logs/logs/job/1", location: "s3://ci-logs/logs/job/1", deck: "http://example.com:8080/ci"},
	"job history":                 {link: "https://prow.example.com/job-history/gs/ci-logs/logs/job?buildId=1", location: "gs://ci-logs/logs/job", deck: "https://prow.example.com"},
	"Gubernator":                  {link: "https://gubernator.example.com/build/ci-logs/logs/job/1", location: "gs://ci-logs/logs/job/1"},
	"gcsweb":                      {link: "https://gcsweb.example.com/gcs/ci-logs/logs/job/1/", location: "gs://ci-logs/logs/job/1", browser: "https://gcsweb.example.com"},
	"Google's address":            {link: "https://storage.googleapis.com/ci-logs/a%20b.txt", location: "gs://ci-logs/a%20b.txt"},
	"a bucket's own host":         {link: "https://ci-logs.storage.googleapis.com/a", location: "gs://ci-logs/a"},
	"Google's console":            {link: "https://console.cloud.google.com/storage/browser/ci-logs/a;tab=objects?x=1", location: "gs://ci-logs/a"},
	"Amazon's address":            {link: "https://ci-logs.s3.eu-west-1.amazonaws.com/a", location: "s3://ci-logs/a"},
	"Amazon by path":              {link: "https://s3.amazonaws.com/ci-logs/a", location: "s3://ci-logs/a"},
	"Amazon over IPv6":            {link: "https://ci-logs.s3.dualstack.us-gov-west-1.amazonaws.com/a", location: "s3://ci-logs/a"},
	"a customer's host at Amazon": {link: "https://s3-1.us-east-1.elb.amazonaws.com/ci-logs/a", location: "https://s3-1.us-east-1.elb.amazonaws.com/ci-logs/a"},
	"a signed address":            {link: "https://storage.googleapis.com/b/a?X-Goog-Signature=1", location: "https://storage.googleapis.com/b/a?X-Goog-Signature=1"},
	"a web server":                {link: "https://example.com/runs/1/", location: "https://example.com/runs/1"},
	"Deck's log":                  {link: "https://example.com/log?job=a&id=1", location: "https://example.com/log?job=a&id=1"},
}

func TestParseLink(t *testing.T) {
	for name, tt := range links {
		t.Run(name, func(t *testing.T) {
			got, err := artifacts.ParseLink(tt.link)
			if err != nil || got.Location.String() != tt.location || got.Deck != tt.deck || got.Browser != tt.browser {
				t.Errorf("got %+v, %v; want %+v", got, err, tt)
			}
		})
	}
}

func TestParseLinkSaysWhatIsWrong(t *testing.T) {
	for link, want := range map[string]string{
		"":                                         "starts with",
		"/var/log/run":                             "starts with",
		"file:///var/log/run":                      "starts with",
		"gs://":                                    "no bucket",
		"gs://Not_A:80/x":                          "not a bucket's name",
		"https://example.com/view/gs/":             "no bucket",
		"https:///path":                            "no host",
		"gs://ci-logs/public/../private":           `".."`,
		"https://example.com/a/%2e%2e%2fb":         `".."`,
		"https://example.com/a/..%5cb":             "backslash",
		"https://me:hunter2@example.com/":          "credentials",
		"https://me:hunter2@example.com/%zz":       "invalid URL escape",
		"gs://ci-logs/" + strings.Repeat("a", 1e4): "longer than",
	} {
		_, err := artifacts.ParseLink(link)
		if !errors.Is(err, artifacts.ErrBadLink) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("ParseLink(%.50q) gives %v, want an error with %q and no password", link, err, want)
		}
	}
}

func FuzzParseLink(f *testing.F) {
	for _, tt := range links {
		f.Add(tt.link)
	}
	f.Add("gs://ci-logs/pr-logs/pull/org_repo/7/job/1/artifacts")
	f.Fuzz(func(t *testing.T, text string) {
		link, err := artifacts.ParseLink(text)
		if err != nil {
			return
		}
		loc := link.Location
		if loc.Scheme == artifacts.Local || loc.Host == "" || strings.Contains("/"+loc.Path+"/", "/../") {
			t.Fatalf("%q gives %#v", text, loc)
		}
		if layout, ok := loc.Layout(); ok && !strings.HasPrefix(loc.Path, layout.Run.Path) {
			t.Errorf("%q is not inside its run %v", text, layout.Run)
		}
	})
}

func location(t *testing.T, link string) artifacts.Location {
	t.Helper()
	parsed, err := artifacts.ParseLink(link)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Location
}

func TestLayout(t *testing.T) {
	type facts struct {
		Run, JobFolder string
		PR             int
		Repo           ident.Repo
	}
	const aliases = "pr-logs/directory/job"
	for path, want := range map[string]facts{
		"logs/job/12":                                {Run: "logs/job/12", JobFolder: "logs/job"},
		"team/logs/job/12/artifacts/logs/a/1":        {Run: "team/logs/job/12", JobFolder: "team/logs/job"},
		"pr-logs/pull/7/job/12":                      {Run: "pr-logs/pull/7/job/12", JobFolder: aliases, PR: 7},
		"pr-logs/pull/kops/7/job/12":                 {Run: "pr-logs/pull/kops/7/job/12", JobFolder: aliases, PR: 7, Repo: ident.Repo{Name: "kops"}},
		"pr-logs/pull/2048/7/job/12":                 {Run: "pr-logs/pull/2048/7/job/12", JobFolder: aliases, PR: 7, Repo: ident.Repo{Name: "2048"}},
		"pr-logs/pull/org_my_repo/7/job/12/junit.go": {Run: "pr-logs/pull/org_my_repo/7/job/12", JobFolder: aliases, PR: 7, Repo: ident.Repo{Org: "org", Name: "my_repo"}},
		"pr-logs/pull/batch/job/12":                  {Run: "pr-logs/pull/batch/job/12", JobFolder: "pr-logs/pull/batch/job"},
		"pr-logs/directory/job/12.txt":               {Run: "pr-logs/directory/job/12", JobFolder: aliases},
		"logs/job":                                   {},
		"logs/job/latest-build.txt":                  {},
		"pr-logs/pull/org_repo/7/job":                {},
	} {
		layout, ok := location(t, "gs://ci-logs/"+path).Layout()
		var got facts
		if ok {
			got = facts{Run: layout.Run.Path, JobFolder: layout.JobFolder().Path, PR: layout.PR, Repo: layout.Repo}
		}
		if diff := cmp.Diff(want, got); diff != "" || (ok && (layout.Job != "job" || layout.BuildID != "12")) {
			t.Errorf("%s gives %+v (-want +got):\n%s", path, layout, diff)
		}
	}
}

func TestLayoutMayBelongTo(t *testing.T) {
	repo := ident.Repo{Org: "Org", Name: "my_repo"}
	for segment, want := range map[string]bool{"": true, "org_my_repo/": true, "my_repo/": true, "other_my_repo/": false, "kops/": false} {
		layout, _ := location(t, "gs://ci-logs/pr-logs/pull/"+segment+"7/job/1").Layout()
		if got := layout.MayBelongTo(repo); got != want {
			t.Errorf("with the segment %q: got %t", segment, got)
		}
	}
}

func TestLinks(t *testing.T) {
	type urls struct{ Run, Folder, Line, OtherLine string }
	for link, want := range map[string]urls{
		"https://prow.example.com/view/gcs/b/logs/job/1": {
			Run:       "https://prow.example.com/view/gs/b/logs/job/1",
			Folder:    "https://console.cloud.google.com/storage/browser/b/logs/job/1/artifacts",
			Line:      "https://prow.example.com/view/gs/b/logs/job/1#1:build-log.txt%3A120",
			OtherLine: "https://storage.googleapis.com/b/logs/job/1/artifacts/a%20%231.log",
		},
		"https://gcsweb.example.com/s3/b/logs/job/1": {
			Run:       "https://gcsweb.example.com/s3/b/logs/job/1/",
			Folder:    "https://gcsweb.example.com/s3/b/logs/job/1/artifacts/",
			Line:      "https://gcsweb.example.com/s3/b/logs/job/1/build-log.txt",
			OtherLine: "https://gcsweb.example.com/s3/b/logs/job/1/artifacts/a%20%231.log",
		},
		"s3://b/1": {Line: "https://b.s3.amazonaws.com/1/build-log.txt", OtherLine: "https://b.s3.amazonaws.com/1/artifacts/a%20%231.log"},
		"https://example.com/1?sig=secret": {
			Run:       "https://example.com/1/",
			Folder:    "https://example.com/1/artifacts/",
			Line:      "https://example.com/1/build-log.txt",
			OtherLine: "https://example.com/1/artifacts/a%20%231.log",
		},
		"no link": {},
	} {
		links := artifacts.LinksTo(link)
		got := urls{links.URL(), links.FolderURL("artifacts"), links.LineURL("build-log.txt", 120), links.LineURL("artifacts/a #1.log", 3)}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", link, diff)
		}
	}
}

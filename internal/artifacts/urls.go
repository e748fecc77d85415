package artifacts

import (
	"fmt"
	"net/url"
	"path"
	"strings"
)

// URL returns the page that shows the run: Spyglass if a Deck is known, else
// FolderURL. Like the other addresses, it is "" for a local run.
func (r *Run) URL() string {
	if spyglass := r.spyglassURL(); spyglass != "" {
		return spyglass
	}
	if name, ok := r.Single(); ok {
		return r.FileURL(name)
	}
	return r.FolderURL("")
}

// FolderURL returns the page that lists a folder of the run, such as
// "artifacts". The run's own folder is "".
func (r *Run) FolderURL(name string) string {
	folder := r.dir.Join(name).withoutQuery()
	switch {
	case folder.Scheme.isWeb():
		return folder.String() + "/"
	case folder.Scheme.isBucket() && r.sites.Browser != "":
		return r.browserURL(folder) + "/"
	case folder.Scheme == GCS && strings.HasPrefix(r.store.URL(folder), "https://storage.googleapis.com/"):
		return under("https://console.cloud.google.com/storage/browser", folder.Host, folder.Path)
	}
	return ""
}

// FileURL returns the address of the named file.
func (r *Run) FileURL(name string) string {
	file := r.dir.Join(name)
	if file.Scheme.isBucket() && r.sites.Browser != "" {
		return r.browserURL(file)
	}
	return r.store.URL(file)
}

// LineURL returns the address of a line, counted from 1. Only Spyglass can
// show one, and only of a build log; otherwise the result is FileURL.
func (r *Run) LineURL(name string, line int) string {
	spyglass := r.spyglassURL()
	if spyglass == "" || line < 1 || strings.Contains(name, "/") || !strings.HasSuffix(name, "build-log.txt") {
		return r.FileURL(name)
	}
	return fmt.Sprintf("%s#%d:%s%%3A%d", spyglass, r.sites.buildLogLens(), url.PathEscape(name), line)
}

func (r *Run) spyglassURL() string {
	if r.sites.Deck == "" || !r.dir.Scheme.isBucket() || r.single != nil {
		return ""
	}
	return under(r.sites.Deck, "view", string(r.dir.Scheme), r.dir.Host, r.dir.Path)
}

func (r *Run) browserURL(loc Location) string {
	provider := "gcs"
	if loc.Scheme == S3 {
		provider = "s3"
	}
	// Prow's gcs_browser_prefix ends in /gcs/, and operators copy it from there.
	site := strings.TrimSuffix(strings.TrimSuffix(r.sites.Browser, "/"), "/gcs")
	return under(site, provider, loc.Host, loc.Path)
}

// under appends unescaped path elements to an address.
func under(base string, elements ...string) string {
	u := url.URL{Path: path.Join(elements...)}
	return strings.TrimSuffix(base, "/") + "/" + u.EscapedPath()
}

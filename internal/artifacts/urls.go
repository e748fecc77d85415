package artifacts

import (
	"fmt"
	"net/url"
	"path"
	"strings"
)

// Links makes the addresses of a run and its files. The zero value makes none.
type Links struct {
	dir   Location
	sites Sites
	// single is the run's only file, if its target was not a folder.
	single *File
	// store is nil when the run was never opened.
	store Store
}

// LinksTo returns the Links of the run that a link shows, without opening it.
// It makes none for a link that does not parse.
func LinksTo(link string) Links {
	parsed, err := ParseLink(link)
	if err != nil {
		return Links{}
	}
	return Links{dir: parsed.Location, sites: Sites{Deck: parsed.Deck, Browser: parsed.Browser}}
}

// URL returns the page that shows the run: Spyglass if a Deck is known, else
// FolderURL. Like the other addresses, it is "" for a local run.
func (l Links) URL() string {
	if spyglass := l.spyglassURL(); spyglass != "" {
		return spyglass
	}
	if l.single != nil {
		return l.FileURL(l.single.Name)
	}
	return l.FolderURL("")
}

// FolderURL returns the page that lists a folder of the run, such as
// "artifacts". The run's own folder is "".
func (l Links) FolderURL(name string) string {
	folder := l.dir.Join(name).withoutQuery()
	switch {
	case folder.Scheme.isWeb():
		return folder.String() + "/"
	case folder.Scheme.isBucket() && l.sites.Browser != "":
		return l.browserURL(folder) + "/"
	case folder.Scheme == GCS && l.storedURL(folder) == folder.PublicURL():
		return under("https://console.cloud.google.com/storage/browser", folder.Host, folder.Path)
	}
	return ""
}

// FileURL returns the address of the named file.
func (l Links) FileURL(name string) string {
	file := l.dir.Join(name)
	if file.Scheme.isBucket() && l.sites.Browser != "" {
		return l.browserURL(file)
	}
	return l.storedURL(file)
}

// LineURL returns the address of a line, counted from 1. Only Spyglass can
// show one, and only of a build log; otherwise the result is FileURL.
func (l Links) LineURL(name string, line int) string {
	spyglass := l.spyglassURL()
	if spyglass == "" || line < 1 || strings.Contains(name, "/") || !strings.HasSuffix(name, "build-log.txt") {
		return l.FileURL(name)
	}
	return fmt.Sprintf("%s#%d:%s%%3A%d", spyglass, l.sites.buildLogLens(), url.PathEscape(name), line)
}

func (l Links) storedURL(file Location) string {
	if l.store == nil {
		return file.PublicURL()
	}
	return l.store.URL(file)
}

// PublicURL returns the address at which anyone gets the file, if it is public
// and its bucket is at Google or Amazon. It is "" for a local file.
func (l Location) PublicURL() string {
	switch l.Scheme {
	case GCS:
		return under("https://storage.googleapis.com", l.Host, l.Path)
	case S3:
		return under("https://"+l.Host+".s3.amazonaws.com", l.Path)
	case HTTPS, HTTP:
		return l.withoutQuery().String()
	default:
		return ""
	}
}

func (l Links) spyglassURL() string {
	if l.sites.Deck == "" || !l.dir.Scheme.isBucket() || l.single != nil {
		return ""
	}
	return under(l.sites.Deck, "view", string(l.dir.Scheme), l.dir.Host, l.dir.Path)
}

func (l Links) browserURL(loc Location) string {
	provider := "gcs"
	if loc.Scheme == S3 {
		provider = "s3"
	}
	// Prow's gcs_browser_prefix ends in /gcs/, and operators copy it from there.
	site := strings.TrimSuffix(strings.TrimSuffix(l.sites.Browser, "/"), "/gcs")
	return under(site, provider, loc.Host, loc.Path)
}

// under appends unescaped path elements to an address.
func under(base string, elements ...string) string {
	u := url.URL{Path: path.Join(elements...)}
	return strings.TrimSuffix(base, "/") + "/" + u.EscapedPath()
}

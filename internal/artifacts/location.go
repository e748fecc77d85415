package artifacts

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/inert"
)

// Scheme is a kind of storage.
type Scheme string

// The kinds of storage. No link parses to Local.
const (
	GCS   Scheme = "gs"
	S3    Scheme = "s3"
	HTTPS Scheme = "https"
	HTTP  Scheme = "http"
	Local Scheme = "file"
)

func (s Scheme) isBucket() bool { return s == GCS || s == S3 }
func (s Scheme) isWeb() bool    { return s == HTTPS || s == HTTP }

// Location is a file or a folder in some storage. It is comparable, and the
// different links to one run all give the same Location.
type Location struct {
	Scheme Scheme
	// Host is the bucket, or the web server with its port. It is empty for Local.
	Host string
	// Path is unescaped, and has no slash at either end unless it is Local.
	Path string
	// Query is the query string of a web address.
	Query string
}

// String returns l in a form that Opener.Open accepts.
func (l Location) String() string {
	if l.Scheme == Local || l.Scheme == "" {
		return l.Path
	}
	u := url.URL{Scheme: string(l.Scheme), Host: l.Host, Path: l.Path, RawQuery: l.Query}
	return u.String()
}

// Join returns the location of name inside the folder l.
func (l Location) Join(name string) Location {
	l.Path = path.Join(l.Path, name)
	return l
}

// Prefix returns what the paths inside the folder l start with.
func (l Location) Prefix() string {
	if l.Path == "" {
		return ""
	}
	return l.Path + "/"
}

// contains reports whether other is l or lies inside it.
func (l Location) contains(other Location) bool {
	return l.Scheme == other.Scheme && l.Host == other.Host && strings.HasPrefix(other.Prefix(), l.Prefix())
}

// Link is a parsed link to a run, to one of its files, or to a job's runs.
type Link struct {
	// Location is where the files are, whichever site the link showed them on.
	Location Location
	// Deck is the address of the Deck that a Spyglass link belongs to.
	Deck string
	// Browser is the address of the gcsweb that the link belongs to.
	Browser string
}

const maxLinkLength = 4096

// ParseLink parses a gs://, s3:// or web address. Links to Spyglass, Deck's
// job history, Gubernator, gcsweb and the clouds' own web addresses give the
// bucket behind them. It makes no request, and never gives a local path.
func ParseLink(link string) (Link, error) {
	parsed, err := parseLink(strings.TrimSpace(link))
	if err != nil {
		return Link{}, fmt.Errorf("%q is %w: %w", inert.Cut(link, 200), ErrBadLink, err)
	}
	return parsed, nil
}

func parseLink(link string) (Link, error) {
	if len(link) > maxLinkLength {
		return Link{}, fmt.Errorf("it is longer than %d bytes", maxLinkLength)
	}
	u, err := url.Parse(link)
	if err != nil {
		// The url.Error around it would repeat the link, with any password in it.
		return Link{}, errors.Unwrap(err)
	}
	scheme := Scheme(u.Scheme)
	if !scheme.isBucket() && !scheme.isWeb() {
		return Link{}, errors.New("a link starts with https://, gs:// or s3://")
	}
	if u.User != nil {
		return Link{}, errors.New("it holds credentials")
	}
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if slices.ContainsFunc(parts, climbs) {
		return Link{}, errors.New(`its path holds ".", ".." or a backslash`)
	}
	if scheme.isBucket() {
		loc, err := inBucket(scheme, append([]string{u.Host}, parts...))
		return Link{Location: loc}, err
	}
	if u.Hostname() == "" {
		return Link{}, errors.New("it names no host")
	}
	return parseWebLink(u, parts)
}

// climbs reports whether some server could read a path element as a step out of its folder.
func climbs(element string) bool {
	return element == "." || element == ".." || strings.Contains(element, `\`)
}

var (
	bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
	// s3Host is strict, since Amazon's customers choose parts of the other names under its domain.
	s3Host = regexp.MustCompile(`^(?:(.+)\.)?s3(?:-fips|-accelerate|-website)?(?:\.dualstack)?(?:[.-][a-z]{2}(?:-[a-z]+)+-\d)?\.amazonaws\.com$`)
	// providers holds the names that Deck and gcsweb give to each kind of bucket.
	providers = map[string]Scheme{"gs": GCS, "gcs": GCS, "s3": S3}
)

// site returns the root of u's web server.
func site(u *url.URL) Location {
	defaultPort := ":443"
	if Scheme(u.Scheme) == HTTP {
		defaultPort = ":80"
	}
	return Location{Scheme: Scheme(u.Scheme), Host: strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)}
}

func parseWebLink(u *url.URL, parts []string) (link Link, err error) {
	site := site(u)
	if scheme, rest, ok := cloudAddress(site.Host, parts); ok && !isSigned(u) {
		link.Location, err = inBucket(scheme, rest)
		return link, err
	}
	// Deck may be served under a path prefix.
	for i := 0; i+1 < len(parts); i++ {
		if scheme, ok := providers[parts[i+1]]; ok && (parts[i] == "view" || parts[i] == "job-history") {
			link.Deck = site.Join(path.Join(parts[:i]...)).String()
			link.Location, err = inBucket(scheme, parts[i+2:])
			return link, err
		}
	}
	if len(parts) > 1 && providers[parts[0]] != "" {
		link.Browser = site.String()
		link.Location, err = inBucket(providers[parts[0]], parts[1:])
		return link, err
	}
	link.Location = site.Join(path.Join(parts...))
	link.Location.Query = u.RawQuery
	return link, nil
}

// cloudAddress recognizes the well-known sites that show buckets, and returns
// the bucket's name followed by the path's elements.
func cloudAddress(host string, parts []string) (Scheme, []string, bool) {
	after := func(prefix ...string) bool {
		if len(parts) < len(prefix) || !slices.Equal(parts[:len(prefix)], prefix) {
			return false
		}
		parts = parts[len(prefix):]
		return true
	}
	switch {
	case host == "storage.googleapis.com", host == "storage.cloud.google.com":
	case host == "console.cloud.google.com" && (after("storage", "browser", "_details") || after("storage", "browser")):
		// The console appends its state to the path, after a semicolon.
		joined, _, _ := strings.Cut(strings.Join(parts, "/"), ";")
		parts = strings.Split(joined, "/")
	case strings.Contains(host, "gubernator") && (after("build") || after("builds")):
	case strings.HasSuffix(host, ".storage.googleapis.com"):
		parts = append([]string{strings.TrimSuffix(host, ".storage.googleapis.com")}, parts...)
	default:
		m := s3Host.FindStringSubmatch(host)
		if m != nil && m[1] != "" {
			parts = append([]string{m[1]}, parts...)
		}
		return S3, parts, m != nil
	}
	return GCS, parts, true
}

// isSigned reports whether u is a presigned address, which works only as it stands.
func isSigned(u *url.URL) bool {
	return strings.Contains(strings.ToLower(u.RawQuery), "signature=")
}

func inBucket(scheme Scheme, parts []string) (Location, error) {
	if len(parts) == 0 || parts[0] == "" {
		return Location{}, errors.New("it names no bucket")
	}
	if !bucketName.MatchString(parts[0]) {
		return Location{}, fmt.Errorf("%q is not a bucket's name", inert.Cut(parts[0], 80))
	}
	if slices.ContainsFunc(parts, climbs) {
		return Location{}, errors.New(`its path holds ".", ".." or a backslash`)
	}
	return Location{Scheme: scheme, Host: parts[0], Path: path.Join(parts[1:]...)}, nil
}

// withoutQuery returns l as it may be shown to others: a query may be a signature.
func (l Location) withoutQuery() Location {
	l.Query = ""
	return l
}

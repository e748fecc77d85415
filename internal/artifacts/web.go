package artifacts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	maxRedirects = 10
	// maxIndexBytes and maxIndexPages bound the crawl of a server's index pages.
	maxIndexBytes = 16 << 20
	maxIndexPages = 10_000
)

var errNoIndex = errors.New("the server shows no index of the folder")

// webStore reads from a plain web server, and lists by its index pages.
type webStore struct {
	client *http.Client
}

func newWebStore(transport http.RoundTripper, allow AllowList) *webStore {
	checkRedirect := func(req *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects {
			return fmt.Errorf("%w: it redirects more than %d times", ErrBadLink, maxRedirects)
		}
		link, err := ParseLink(req.URL.String())
		if err != nil {
			return err
		}
		// The request goes to the site, so the bucket that it claims to show
		// proves nothing, unless the site is the cloud's own.
		if host := req.URL.Host; host != "storage.googleapis.com" && !s3Host.MatchString(host) {
			link.Location = site(req.URL).Join(strings.Trim(req.URL.Path, "/"))
		}
		return allow.check(link.Location)
	}
	return &webStore{client: &http.Client{Transport: transport, CheckRedirect: checkRedirect}}
}

// RefuseRedirect is the http.Client.CheckRedirect of a bucket's client. The
// AllowList has approved a bucket, not some other server that it points to.
func RefuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// StatusError returns the error for an HTTP status that is not a success, in the terms of Store.
func StatusError(status int) error {
	text := fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w (%s)", fs.ErrNotExist, text)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w (%s)", fs.ErrPermission, text)
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return fmt.Errorf("it redirects to a place that is %w (%s)", ErrNotAllowed, text)
	}
	return errors.New(text)
}

// get returns a successful response, with its body as it is stored.
func (s *webStore) get(ctx context.Context, address string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	// Asking for gzip ourselves keeps the transport from decompressing, which would shift the offsets.
	req.Header.Set("Accept-Encoding", "gzip")
	req.Header.Set("User-Agent", "scalewarden")
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := s.client.Do(req)
	if err != nil {
		// The url.Error around it would repeat the address, with any signature in it.
		return nil, errors.Unwrap(err)
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusPartialContent {
		resp.Body.Close()
		return nil, StatusError(resp.StatusCode)
	}
	return resp, nil
}

func isPage(resp *http.Response) bool {
	return strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html")
}

func (s *webStore) Get(ctx context.Context, file Location, offset int64) (*Object, error) {
	resp, err := s.get(ctx, file.String(), offset)
	if err != nil {
		return nil, err
	}
	// Servers guess a type from the content, so a log may be served as a page if its name is a file's.
	if isPage(resp) && (strings.HasSuffix(resp.Request.URL.Path, "/") || !fileExtension.MatchString(resp.Request.URL.Path)) {
		resp.Body.Close()
		return nil, fmt.Errorf("%w: it is a web page", fs.ErrNotExist)
	}
	object := &Object{
		Body:    resp.Body,
		Size:    resp.ContentLength,
		Version: cmp.Or(resp.Header.Get("ETag"), resp.Header.Get("Last-Modified")) + resp.Header.Get("Content-Encoding"),
	}
	if resp.StatusCode == http.StatusPartialContent {
		object.Offset, object.Size = ParseContentRange(resp.Header.Get("Content-Range"))
	}
	return object, nil
}

// ParseContentRange returns where a partial response starts and how large the
// whole file is. The size is -1 if the header does not say.
func ParseContentRange(header string) (offset, size int64) {
	var last int64
	if _, err := fmt.Sscanf(header, "bytes %d-%d/%d", &offset, &last, &size); err != nil {
		size = -1
	}
	return max(offset, 0), size
}

func (s *webStore) URL(file Location) string { return file.PublicURL() }

func (s *webStore) List(ctx context.Context, dir Location, depth Depth) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		folders := []string{""}
		for i := 0; i < len(folders); i++ {
			names, err := s.index(ctx, dir.Join(folders[i]))
			if errors.Is(err, errNoIndex) && i > 0 {
				continue
			}
			if err == nil && i == maxIndexPages {
				err = fmt.Errorf("%w of %d folders", ErrTooLarge, maxIndexPages)
			}
			if err != nil {
				yield(File{}, err)
				return
			}
			for _, name := range names {
				// A folder is yielded in a deep listing too, as a sign of life.
				file := File{Name: folders[i] + name, Size: -1}
				if file.isFolder() && depth == Deep && len(folders) <= maxIndexPages {
					folders = append(folders, file.Name)
				}
				if !yield(file, nil) {
					return
				}
			}
		}
	}
}

// index returns the names that a folder's index page links to.
func (s *webStore) index(ctx context.Context, dir Location) ([]string, error) {
	resp, err := s.get(ctx, strings.TrimSuffix(dir.withoutQuery().String(), "/")+"/", 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, errNoIndex
	}
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if !isPage(resp) {
		return nil, errNoIndex
	}
	content, err := decode(resp.Body, maxIndexBytes)
	if err != nil {
		return nil, err
	}
	page, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	names := parseIndex(resp.Request.URL, string(page))
	if len(names) == 0 {
		return nil, errNoIndex
	}
	return names, nil
}

var (
	fileExtension = regexp.MustCompile(`\.[A-Za-z]\w*$`)
	anchor        = regexp.MustCompile(`(?i)<a\s[^>]*?\bhref=(?:"([^"]*)"|'([^']*)')`)
)

// parseIndex returns the direct children of base that a page links to, sorted.
func parseIndex(base *url.URL, page string) []string {
	var names []string
	for _, m := range anchor.FindAllStringSubmatch(page, -1) {
		target, err := base.Parse(html.UnescapeString(m[1] + m[2]))
		if err != nil || target.Host != base.Host || target.RawQuery != "" {
			continue
		}
		name, inside := strings.CutPrefix(target.Path, base.Path)
		if bare := strings.TrimSuffix(name, "/"); inside && validName(bare) && !strings.Contains(bare, "/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

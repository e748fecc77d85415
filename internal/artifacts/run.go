package artifacts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"
)

// Run is the files of one run. It holds nothing open and caches nothing, so a
// later List sees files that arrived since. It is safe for concurrent use.
type Run struct {
	Links
	opener *Opener
	// spent is how much of Limits.RunBytes is used. Each opening of a run has its own.
	spent atomic.Int64
}

// Location returns the run's folder, or its file if it is a single one.
func (r *Run) Location() Location {
	if r.single != nil {
		return r.dir.Join(r.single.Name)
	}
	return r.dir
}

// Single returns the name of the run's only file, if the target named a file
// or standard input. Such a run misses nothing: the rest was not asked for.
func (r *Run) Single() (name string, ok bool) {
	if r.single == nil {
		return "", false
	}
	return r.single.Name, true
}

// Listing is the files of a run.
type Listing struct {
	// Files are sorted by name.
	Files []File
	// Partial is set when the run may have more files: it has more than
	// Limits.Files, or its server shows no index. The files at the top of the
	// run and directly under artifacts/ are the last to be left out.
	Partial bool
}

// Has reports whether the listing holds the named file.
func (l Listing) Has(name string) bool {
	_, found := slices.BinarySearchFunc(l.Files, name, func(f File, name string) int { return cmp.Compare(f.Name, name) })
	return found
}

// List lists the run's files. A run with none is fs.ErrNotExist.
func (r *Run) List(ctx context.Context) (Listing, error) {
	if r.single != nil {
		return Listing{Files: []File{*r.single}}, nil
	}
	limit := r.opener.opts.Limits.Files
	files, partial, err := r.list(ctx, "", Deep, limit)
	switch {
	case partial:
		files, err = r.topFilesFirst(ctx, files, limit)
	case errors.Is(err, errNoIndex):
		files, err = r.probeUsualFiles(ctx)
		partial = true
	}
	if err != nil {
		return Listing{}, err
	}
	if len(files) == 0 {
		return Listing{}, fmt.Errorf("no files in %s: %w", r.dir, fs.ErrNotExist)
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	return Listing{Files: files, Partial: partial}, nil
}

// topFilesFirst repairs a listing that hit the limit. Names come in order, so
// the logs of thousands of nodes push out build-log.txt and the JUnit files.
func (r *Run) topFilesFirst(ctx context.Context, deep []File, limit int) ([]File, error) {
	var files []File
	for _, folder := range []string{"", "artifacts"} {
		top, _, err := r.list(ctx, folder, Shallow, limit)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(top, File.isFolder)...)
	}
	files = append(files, slices.DeleteFunc(deep, func(f File) bool {
		folder := path.Dir(f.Name)
		return folder == "." || folder == "artifacts"
	})...)
	return files[:min(len(files), limit)], nil
}

func (f File) isFolder() bool { return strings.HasSuffix(f.Name, "/") }

// usualFiles are those that can be found by name on a server with no index.
var usualFiles = []string{
	"build-log.txt", "started.json", "finished.json", "prowjob.json", "podinfo.json", "clone-records.json",
	"artifacts/junit.xml", "artifacts/junit_01.xml", "artifacts/junit_runner.xml",
}

func (r *Run) probeUsualFiles(ctx context.Context) ([]File, error) {
	var files []File
	var refusal error
	for _, name := range usualFiles {
		size, err := r.size(ctx, r.dir.Join(name))
		switch {
		case err == nil:
			files = append(files, File{Name: name, Size: size})
		case errors.Is(err, fs.ErrPermission):
			// A server that hides its index often says "forbidden" for what it does not have.
			refusal = cmp.Or(refusal, err)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, refusal
	}
	return files, nil
}

// list returns up to limit entries of a folder inside the run, and whether there are more.
func (r *Run) list(ctx context.Context, folder string, depth Depth, limit int) (files []File, more bool, err error) {
	dir, prefix := r.dir, ""
	if folder != "" {
		dir, prefix = r.dir.Join(folder), folder+"/"
	}
	err = r.retry(ctx, func(attempt *attempt) error {
		files, more = nil, false
		for file, err := range r.store.List(attempt.ctx, dir, depth) {
			if err != nil {
				return err
			}
			attempt.alive()
			// A bucket takes any name, also one that would lead into another run.
			if !validName(strings.TrimSuffix(file.Name, "/")) || (depth == Deep && file.isFolder()) {
				continue
			}
			if more = len(files) == limit; more {
				break
			}
			file.Name = prefix + file.Name
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, false, fmt.Errorf("listing %s: %w", dir, err)
	}
	return files, more, nil
}

func validName(name string) bool {
	return name != "." && fs.ValidPath(name) && !strings.Contains(name, `\`)
}

// size finds out whether a file exists, and how large it is.
func (r *Run) size(ctx context.Context, file Location) (size int64, err error) {
	err = r.retry(ctx, func(attempt *attempt) error {
		object, err := r.store.Get(attempt.ctx, file, 0)
		if err != nil {
			return err
		}
		size = object.Size
		return object.Body.Close()
	})
	if err != nil {
		return 0, fmt.Errorf("reading %s: %w", file.withoutQuery(), err)
	}
	return size, nil
}

// narrowToFile makes r a run of one file, if that is what its location names.
func (r *Run) narrowToFile(ctx context.Context) error {
	size, err := r.size(ctx, r.dir)
	if errors.Is(err, fs.ErrNotExist) || (errors.Is(err, fs.ErrPermission) && r.dir.Query == "") {
		return nil
	}
	if err != nil {
		return err
	}
	folder, name := path.Split(r.dir.Path)
	r.dir.Path, r.single = strings.TrimSuffix(folder, "/"), &File{Name: name, Size: size}
	return nil
}

// Open opens the named file, and decompresses it if its content is gzipped,
// whatever its name. Reading ends with ErrTooLarge past its Limits, and
// with ErrUnavailable when a download cannot be resumed.
func (r *Run) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if only, ok := r.Single(); (ok && name != only) || (!ok && !validName(name)) {
		return nil, fmt.Errorf("opening %q: %w", name, fs.ErrNotExist)
	}
	stored, err := r.openStored(ctx, name)
	if err == nil {
		stored, err = decode(stored, r.opener.opts.Limits.FileBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", name, err)
	}
	return &budgeted{ReadCloser: stored, run: r, free: freeBytes}, nil
}

// freeBytes is how much of each file does not count toward Limits.RunBytes.
const freeBytes = 1 << 20

// budgeted is a file that ends when its run has had its share of reading.
type budgeted struct {
	io.ReadCloser
	run  *Run
	free int64
}

func (b *budgeted) Read(p []byte) (int, error) {
	if limit := b.run.opener.opts.Limits.RunBytes; b.free == 0 && b.run.spent.Load() > limit {
		return 0, fmt.Errorf("the run's files together are %w of %s", ErrTooLarge, FormatSize(limit))
	}
	n, err := b.ReadCloser.Read(p)
	unpaid := min(int64(n), b.free)
	b.free -= unpaid
	b.run.spent.Add(int64(n) - unpaid)
	return n, err
}

func (r *Run) openStored(ctx context.Context, name string) (io.ReadCloser, error) {
	if r.dir.Scheme != Local {
		return r.download(ctx, name)
	}
	object, err := r.store.Get(ctx, r.dir.Join(name), 0)
	if err != nil {
		return nil, err
	}
	return object.Body, nil
}

// ReadFile returns the content of a small file. If it is longer than limit,
// the result is its first limit bytes and ErrTooLarge.
func (r *Run) ReadFile(ctx context.Context, name string, limit int64) ([]byte, error) {
	file, err := r.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(newCappedReader(file, limit))
	if err != nil {
		return data, fmt.Errorf("reading %s: %w", name, err)
	}
	return data, nil
}

// IsPointer reports whether the named file is one that holds a link, as
// master-and-node-logs.link.txt does for a job that dumps to another bucket.
func IsPointer(name string) bool { return strings.HasSuffix(name, ".link.txt") }

// Follow opens the folder that the named pointer file links to. The job wrote
// that file, so it leads only into an allowed bucket, never to a web server or
// a local file, and a local run is read offline. All of those are ErrNotAllowed.
func (r *Run) Follow(ctx context.Context, name string) (*Run, error) {
	link, err := r.readLink(ctx, name)
	if err != nil {
		return nil, err
	}
	if r.dir.Scheme == Local {
		return nil, fmt.Errorf("%s is %w: a local run is read offline", link.Location.withoutQuery(), ErrNotAllowed)
	}
	if !link.Location.Scheme.isBucket() || link.Location.Path == "" {
		return nil, fmt.Errorf("%s is %w: a pointer must lead to a folder in a bucket", link.Location.withoutQuery(), ErrNotAllowed)
	}
	run, err := r.opener.remoteRun(Link{Location: link.Location})
	if err != nil {
		return nil, err
	}
	// Spyglass shows runs, and this folder is not one.
	run.sites = Sites{Browser: r.sites.Browser}
	return run, nil
}

// readLink parses the first link in a small file.
func (r *Run) readLink(ctx context.Context, name string) (Link, error) {
	data, err := r.ReadFile(ctx, name, maxLinkLength)
	if err != nil {
		return Link{}, err
	}
	text := string(data)
	words := strings.Fields(text)
	if i := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "://") }); i >= 0 {
		text = words[i]
	}
	link, err := ParseLink(text)
	if err != nil {
		return Link{}, fmt.Errorf("following %s: %w", name, err)
	}
	return link, nil
}

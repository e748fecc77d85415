package artifacts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// stdinName is the name of the one file in a run read from standard input.
// Like a named pipe, that file can be opened only once.
const stdinName = "stdin"

// FromFS returns a run over the files of fsys, with the default limits and no links.
func FromFS(fsys fs.FS) *Run {
	return &Run{opener: New(Options{}), Links: Links{store: folderStore("", fsys), dir: Location{Scheme: Local}}}
}

func (o *Opener) openLocal(target string) (*Run, error) {
	run := &Run{opener: o, Links: Links{dir: Location{Scheme: Local}}}
	if target == "-" {
		if o.opts.Stdin == nil {
			return nil, errors.New("this command does not read standard input")
		}
		var taken atomic.Bool
		run.single = &File{Name: stdinName, Size: -1}
		run.store = &localStore{open: func(string) (io.ReadCloser, error) {
			if taken.Swap(true) {
				return nil, errors.New("standard input can be read only once")
			}
			return io.NopCloser(o.opts.Stdin), nil
		}}
		return run, nil
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, fmt.Errorf("opening %q: %w", target, errors.Unwrap(err))
	}
	if info.IsDir() {
		run.dir.Path = filepath.ToSlash(filepath.Clean(target))
		run.store = folderStore(run.dir.Path, confined(target))
		return run, nil
	}
	run.dir.Path = filepath.ToSlash(filepath.Dir(target))
	run.single = &File{Name: filepath.Base(target), Size: -1}
	if info.Mode().IsRegular() {
		run.single.Size = info.Size()
	}
	// The user named this very file, so it may be a link or a pipe.
	run.store = &localStore{open: func(string) (io.ReadCloser, error) { return os.Open(target) }}
	return run, nil
}

// confined is a folder that no symbolic link leads out of.
type confined string

func (c confined) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(string(c))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Opening a named pipe would block for ever.
	if info, err := root.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
	}
	return root.Open(name)
}

// localStore is the Store of a run on this machine. That of a single file
// has no fsys, and is never listed.
type localStore struct {
	base string
	fsys fs.FS
	open func(name string) (io.ReadCloser, error)
}

func folderStore(base string, fsys fs.FS) *localStore {
	return &localStore{base: base, fsys: fsys, open: func(name string) (io.ReadCloser, error) { return fsys.Open(name) }}
}

func (s *localStore) relative(loc Location) string {
	name, err := filepath.Rel(path.Clean(s.base), path.Clean(loc.Path))
	if err != nil {
		return loc.Path
	}
	return filepath.ToSlash(name)
}

func (s *localStore) List(ctx context.Context, dir Location, depth Depth) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		top := s.relative(dir)
		err := fs.WalkDir(s.fsys, top, func(name string, entry fs.DirEntry, err error) error {
			if name == top || ctx.Err() != nil {
				return errors.Join(err, ctx.Err())
			}
			file := File{Name: strings.TrimPrefix(name, top+"/")}
			var next error
			switch {
			case err != nil, entry.IsDir() && depth == Deep:
				// A folder that cannot be read does not make the others unreadable.
				return nil
			case entry.IsDir():
				file.Name, next = file.Name+"/", fs.SkipDir
			default:
				info, err := entry.Info()
				if entry.Type() == fs.ModeSymlink {
					info, err = fs.Stat(s.fsys, name)
				}
				if err != nil || !info.Mode().IsRegular() {
					return nil
				}
				file.Size = info.Size()
			}
			if !yield(file, nil) {
				return fs.SkipAll
			}
			return next
		})
		if err != nil {
			yield(File{}, err)
		}
	}
}

func (s *localStore) Get(_ context.Context, file Location, _ int64) (*Object, error) {
	body, err := s.open(s.relative(file))
	if err != nil {
		return nil, err
	}
	return &Object{Body: body, Size: -1}, nil
}

func (s *localStore) URL(Location) string { return "" }

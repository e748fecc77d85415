// Package fakebucket is a GCS bucket in memory, and a short way to fill it with
// runs as Prow would store them.
package fakebucket

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

// URL is the address of every Bucket.
const URL = "gs://ci-logs"

// Bucket is an artifacts.Store. The zero value is empty, and safe for concurrent use.
type Bucket struct {
	mu       sync.Mutex
	root     folder
	requests int
}

type folder struct {
	files   map[string]string
	folders map[string]*folder
}

// Put stores a file under its path in the bucket.
func (b *Bucket) Put(path, content string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	parts := strings.Split(path, "/")
	dir := &b.root
	for _, name := range parts[:len(parts)-1] {
		if dir.folders == nil {
			dir.folders = map[string]*folder{}
		}
		if dir.folders[name] == nil {
			dir.folders[name] = &folder{}
		}
		dir = dir.folders[name]
	}
	if dir.files == nil {
		dir.files = map[string]string{}
	}
	dir.files[parts[len(parts)-1]] = content
}

// Requests returns how many listings and downloads there have been.
func (b *Bucket) Requests() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.requests
}

// Opener returns an opener that reads only this bucket.
func (b *Bucket) Opener() *artifacts.Opener {
	allow, err := artifacts.Allow(URL)
	if err != nil {
		panic(err)
	}
	return artifacts.New(artifacts.Options{Allow: allow, GCS: b})
}

// find counts a request for a folder, and returns it. One that does not exist is empty.
func (b *Bucket) find(path string) *folder {
	b.requests++
	dir := &b.root
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if dir = dir.folders[name]; dir == nil {
			return &folder{}
		}
	}
	return dir
}

// List implements artifacts.Store.
func (b *Bucket) List(_ context.Context, dir artifacts.Location, depth artifacts.Depth) iter.Seq2[artifacts.File, error] {
	b.mu.Lock()
	defer b.mu.Unlock()
	files := b.find(dir.Path).list("", depth)
	return func(yield func(artifacts.File, error) bool) {
		for _, file := range files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

func (f *folder) list(prefix string, depth artifacts.Depth) (files []artifacts.File) {
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		files = append(files, artifacts.File{Name: prefix + name, Size: int64(len(f.files[name]))})
	}
	for _, name := range slices.Sorted(maps.Keys(f.folders)) {
		if depth == artifacts.Deep {
			files = append(files, f.folders[name].list(prefix+name+"/", depth)...)
		} else {
			files = append(files, artifacts.File{Name: name + "/", Size: -1})
		}
	}
	return files
}

// Get implements artifacts.Store.
func (b *Bucket) Get(_ context.Context, file artifacts.Location, offset int64) (*artifacts.Object, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	slash := strings.LastIndexByte(file.Path, '/') + 1
	content, ok := b.find(file.Path[:slash]).files[file.Path[slash:]]
	if !ok {
		return nil, fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	}
	return &artifacts.Object{Body: io.NopCloser(strings.NewReader(content[offset:])), Offset: offset, Size: int64(len(content))}, nil
}

// URL implements artifacts.Store.
func (b *Bucket) URL(file artifacts.Location) string {
	return "https://storage.example.com/" + file.Host + "/" + file.Path
}

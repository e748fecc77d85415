// Package artifacts reads the files of a run, wherever they are: in a bucket,
// on a web server, in a folder, in one file or on standard input.
//
// An Opener turns a link into a Run. It reaches only what its AllowList
// allows, resumes downloads that are cut, gives up on those that stall, and
// decompresses what is gzipped, within limits. The clients for GCS and S3 are
// in subpackages, so that this one links no cloud library.
package artifacts

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"time"
)

// The errors that callers tell apart. What does not exist is fs.ErrNotExist,
// and what the storage refuses to give is fs.ErrPermission.
var (
	// ErrBadLink means that a text is not a link that could lead to a run.
	ErrBadLink = errors.New("not a link to a run")
	// ErrNotAllowed means that a link leads outside the AllowList.
	ErrNotAllowed = errors.New("not among the allowed buckets and hosts")
	// ErrTooLarge ends a file that passes a limit. What was read before it is good.
	ErrTooLarge = errors.New("larger than the limit")
	// ErrUnavailable means that the storage failed or stalled, in spite of
	// retries. Unlike a damaged file, it may be readable later.
	ErrUnavailable = errors.New("storage unavailable")
)

// IsPermanent reports whether trying again cannot help. A run that does not
// exist is not a permanent failure, because Prow may still be uploading it.
func IsPermanent(err error) bool {
	return errors.Is(err, ErrBadLink) || errors.Is(err, ErrNotAllowed) ||
		errors.Is(err, ErrTooLarge) || errors.Is(err, fs.ErrPermission)
}

// Limits bound the work that one run can cause. A zero field takes its default.
type Limits struct {
	// Files is the most files that are listed for one run.
	Files int
	// FileBytes is the most that is read of one file, after decompression.
	FileBytes int64
	// RunBytes is the most that is read of all of a run's files, not counting
	// the first MiB of each. So huge logs do not cost a run its reports.
	RunBytes int64
	// Stall is how long a request may go on without delivering anything.
	Stall time.Duration
}

// The default Limits.
const (
	DefaultFiles     = 100_000
	DefaultFileBytes = 8 << 30
	DefaultRunBytes  = 16 << 30
	DefaultStall     = time.Minute
)

func (l Limits) withDefaults() Limits {
	return Limits{
		Files:     cmp.Or(l.Files, DefaultFiles),
		FileBytes: cmp.Or(l.FileBytes, DefaultFileBytes),
		RunBytes:  cmp.Or(l.RunBytes, DefaultRunBytes),
		Stall:     cmp.Or(l.Stall, DefaultStall),
	}
}

// File is one file of a run.
type File struct {
	// Name is the path inside the run, with slashes. A name that ends in a
	// slash is a folder; only a Store lists those.
	Name string
	// Size is the size as stored, which is compressed for a gzipped file, or -1 if it is not known.
	Size int64
}

// Depth says how far a listing reaches.
type Depth bool

// The depths of a listing.
const (
	// Shallow lists a folder's own files and folders.
	Shallow Depth = false
	// Deep lists the files at every level.
	Deep Depth = true
)

// Store is one kind of storage. It is safe for concurrent use and makes one
// attempt at each request: retries, timeouts and limits are the Opener's work.
// Its errors match fs.ErrNotExist and fs.ErrPermission where those apply.
type Store interface {
	// List yields what is in the folder dir, with names relative to it. A
	// folder that does not exist may be listed as empty.
	List(ctx context.Context, dir Location, depth Depth) iter.Seq2[File, error]
	// Get starts to read a file at offset, as it is stored.
	Get(ctx context.Context, file Location, offset int64) (*Object, error)
	// URL returns the address at which a browser gets the file, or "" if there is none.
	URL(file Location) string
}

// AmbientCredentials stands in place of a bucket's credentials file to select
// whatever the cloud's own library finds, such as a workload identity.
const AmbientCredentials = "auto"

// Object is a file that is being read from a Store.
type Object struct {
	Body io.ReadCloser
	// Offset is where Body starts. It is 0 when the server ignored the offset asked for.
	Offset int64
	// Size is the size of the whole file, or -1.
	Size int64
	// Version changes when the file is replaced. It is empty if the store cannot tell.
	Version string
}

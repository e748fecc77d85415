package artifacts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Options configure an Opener.
type Options struct {
	// Allow says what may be read. The zero value allows nothing.
	Allow AllowList
	// GCS and S3 read buckets; see the subpackages. Without one, its links are an error.
	GCS, S3 Store
	// Transport carries requests to web servers. The default is http.DefaultTransport.
	Transport http.RoundTripper
	// Stdin is what the target "-" reads.
	Stdin io.Reader
	// Sites are where the links to runs and files lead.
	Sites  Sites
	Limits Limits
	// Progress, if set, is called as a download advances, from the goroutine that reads it.
	Progress func(Progress)
}

// Progress is the state of one download, in bytes as stored.
type Progress struct {
	Name string
	Read int64
	// Size is -1 if it is not known.
	Size int64
	// Done is set in the last report, when the file is closed.
	Done bool
}

// Opener opens runs. It is safe for concurrent use, and cheap to make: a
// server makes a new one over the same Stores when its configuration changes.
type Opener struct {
	opts Options
	web  *webStore
}

// New returns an Opener.
func New(opts Options) *Opener {
	opts.Limits = opts.Limits.withDefaults()
	return &Opener{opts: opts, web: newWebStore(opts.Transport, opts.Allow)}
}

// Open returns the run that target names: any link that ParseLink takes, and
// under AllowEverything also a folder, a file, or "-" for standard input. A
// target that names one file gives a run of that file alone.
//
// A link to a run's folder by Prow's conventions costs no request, so it is
// Run.List that finds out whether the run exists.
func (o *Opener) Open(ctx context.Context, target string) (*Run, error) {
	if o.isLocal(target) {
		return o.openLocal(target)
	}
	link, err := o.resolve(ctx, target)
	if err != nil {
		return nil, err
	}
	run, err := o.remoteRun(link)
	if err != nil {
		return nil, err
	}
	if layout, ok := run.dir.Layout(); (ok && layout.Run == run.dir) || (run.dir.Path == "" && run.dir.Scheme.isWeb()) {
		return run, nil
	}
	if run.dir.Path == "" {
		return nil, fmt.Errorf("%s is %w: it names a whole bucket", run.dir, ErrBadLink)
	}
	if err := run.narrowToFile(ctx); err != nil {
		return nil, err
	}
	if err := run.refuseJobFolder(ctx); err != nil {
		return nil, err
	}
	return run, nil
}

// refuseJobFolder keeps all runs of a job from being read as one. Prow marks
// the folder of a job with the ID of its latest run.
func (r *Run) refuseJobFolder(ctx context.Context) error {
	// Whatever keeps the mark from being read will show when the folder is listed.
	mark, _ := r.ReadFile(ctx, "latest-build.txt", 64)
	if id := strings.TrimSpace(string(mark)); r.single == nil && isNumber(id) {
		return fmt.Errorf("%s is %w but to a job, whose latest run is %s", r.dir, ErrBadLink, r.dir.Join(id))
	}
	return nil
}

func (o *Opener) isLocal(target string) bool {
	return o.opts.Allow.everything && !strings.Contains(target, "://")
}

// resolve parses a link, and follows it if it only points at a run.
func (o *Opener) resolve(ctx context.Context, target string) (Link, error) {
	link, err := ParseLink(target)
	if err != nil {
		return Link{}, err
	}
	if job, ok := parseDeckJob(link.Location); ok {
		if link, err = o.askDeck(ctx, job); err != nil {
			return Link{}, err
		}
	}
	if layout, ok := link.Location.Layout(); ok && layout.Alias {
		folder, err := o.remoteRun(Link{Location: layout.JobFolder()})
		if err != nil {
			return Link{}, err
		}
		pointed, err := folder.readLink(ctx, string(layout.BuildID)+".txt")
		if err != nil {
			return Link{}, err
		}
		link.Location = pointed.Location
	}
	return link, nil
}

// remoteRun is the one way to a remote Store, so that nothing gets past the allow-list.
func (o *Opener) remoteRun(link Link) (*Run, error) {
	if err := o.opts.Allow.check(link.Location); err != nil {
		return nil, err
	}
	var store Store = o.web
	switch link.Location.Scheme {
	case GCS:
		store = o.opts.GCS
	case S3:
		store = o.opts.S3
	}
	if store == nil {
		return nil, fmt.Errorf("%s is %w: no client is set up for %s://", link.Location, ErrNotAllowed, link.Location.Scheme)
	}
	// Anyone can write a link that shows an allowed bucket on a site of their
	// own, and the bot must not send its readers there.
	sites := o.opts.Sites
	if o.opts.Allow.allowsSite(link.Deck) {
		sites.Deck = link.Deck
	}
	if o.opts.Allow.allowsSite(link.Browser) {
		sites.Browser = link.Browser
	}
	return &Run{opener: o, Links: Links{store: store, dir: link.Location, sites: sites}}, nil
}

// RunRef names one run of a job.
type RunRef struct {
	BuildID ident.BuildID
	// Target is what Opener.Open takes to open the run.
	Target string
}

// Runs lists the runs in a job's folder, newest first: logs/JOB,
// pr-logs/directory/JOB, a PR's folder for the job, Deck's job history, or a
// local folder of numbered runs. It reads none of them, and some may be
// unfinished. A folder with no runs, or on a web server with no index, gives none.
func (o *Opener) Runs(ctx context.Context, jobFolder string) ([]RunRef, error) {
	folder, err := o.openFolder(jobFolder)
	if err != nil {
		return nil, err
	}
	if folder.single != nil {
		return nil, nil
	}
	entries, _, err := folder.list(ctx, "", Shallow, maxRunsPerJob)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errNoIndex) {
		return nil, err
	}
	var runs []RunRef
	for _, entry := range entries {
		id, ok := strings.CutSuffix(entry.Name, "/")
		if !ok && path.Base(path.Dir(folder.dir.Path)) == "directory" {
			id, ok = strings.CutSuffix(entry.Name, ".txt")
		}
		if ok && isNumber(id) {
			runs = append(runs, RunRef{BuildID: ident.BuildID(id), Target: folder.dir.Join(id).String()})
		}
	}
	slices.SortFunc(runs, func(a, b RunRef) int { return b.BuildID.Compare(a.BuildID) })
	return slices.Compact(runs), nil
}

// maxRunsPerJob is far above what a bucket with any retention rule holds. A
// listing comes oldest first, so a lower limit would lose the runs that matter.
const maxRunsPerJob = 1_000_000

func (o *Opener) openFolder(target string) (*Run, error) {
	if o.isLocal(target) {
		return o.openLocal(target)
	}
	link, err := ParseLink(target)
	if err != nil {
		return nil, err
	}
	return o.remoteRun(link)
}

// Sites are the web sites that show runs. Each is optional.
type Sites struct {
	// Deck is the address of Prow's front end, such as https://prow.k8s.io.
	Deck string
	// Browser is the address of a gcsweb, such as https://gcsweb.k8s.io.
	Browser string
	// BuildLogLens is the index of the buildlog lens in Deck's
	// deck.spyglass.lenses, which a link to a line has to name. The default is
	// 1, as on prow.k8s.io and in Prow's starter configuration.
	BuildLogLens *int
}

func (s Sites) buildLogLens() int { return *cmp.Or(s.BuildLogLens, new(1)) }

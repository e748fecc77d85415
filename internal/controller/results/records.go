package results

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
)

const maxRecordBytes = 4 << 20

// records is what Prow has stored of a run so far. A record that is missing or
// damaged is nil.
type records struct {
	run      *artifacts.Run // nil if even the link to it has not arrived
	files    artifacts.Listing
	job      *prowrecord.Job
	started  *prowrecord.Started
	finished *prowrecord.Finished
	// hidden is also set for a damaged prowjob.json, which may have said so.
	hidden bool
}

// readRecords reads the records of a run, which need not exist yet.
func (c *Controller) readRecords(ctx context.Context, run *artifacts.Run) (records, error) {
	files, err := run.List(ctx)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return records{}, err
	}
	data := map[string][]byte{}
	for _, name := range []string{prowrecord.JobFile, prowrecord.StartedFile, prowrecord.FinishedFile} {
		if !files.Has(name) {
			continue
		}
		// Any other error leaves too little to parse, which counts as damage.
		if data[name], err = run.ReadFile(ctx, name, maxRecordBytes); errors.Is(err, artifacts.ErrUnavailable) || ctx.Err() != nil {
			return records{}, errors.Join(err, ctx.Err())
		}
	}
	r := records{
		run: run, files: files,
		job:      intact(data[prowrecord.JobFile], prowrecord.ReadJob),
		started:  intact(data[prowrecord.StartedFile], prowrecord.ReadStarted),
		finished: intact(data[prowrecord.FinishedFile], prowrecord.ReadFinished),
	}
	if files.Has(prowrecord.JobFile) {
		var job prowapi.ProwJob
		r.hidden = json.Unmarshal(data[prowrecord.JobFile], &job) != nil || c.opts.Prow().Hidden(prow.NewJob(&job))
	}
	return r, nil
}

func intact[T any](data []byte, parse func(io.Reader) (T, error)) *T {
	record, err := parse(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	return &record
}

func (r records) links() artifacts.Links {
	if r.run == nil {
		return artifacts.Links{}
	}
	return r.run.Links
}

func (r records) empty() bool { return len(r.files.Files) == 0 }

func (r records) hasLog() bool {
	return slices.ContainsFunc(r.files.Files, func(f artifacts.File) bool {
		_, isLog := prowrecord.LogContainer(f.Name)
		return isLog
	})
}

func (r records) aborted() bool {
	return (r.job != nil && r.job.State == prowrecord.Aborted) || (r.finished != nil && r.finished.Result == prowrecord.Aborted)
}

// requested returns a time between the request for the run and its start, or
// zero. No later request can lie before it: that would have aborted the run.
func (r records) requested() time.Time {
	var at time.Time
	if r.job != nil {
		at = r.job.Created
	}
	if r.started != nil && r.started.Time.After(at) {
		at = r.started.Time
	}
	return at
}

// repos returns the repositories that prowjob.json says the run checked out,
// its own first.
func (r records) repos() []ident.Repo {
	refs := r.job.ExtraRefs
	if r.job.Refs != nil {
		refs = append([]prowrecord.Refs{*r.job.Refs}, refs...)
	}
	var repos []ident.Repo
	for _, ref := range refs {
		repos = append(repos, ident.Repo{Org: ref.Org, Name: ref.Repo})
	}
	return repos
}

// belongsTo reports whether the run is provably one of repo's own.
func (r records) belongsTo(repo ident.Repo) bool {
	if r.job != nil {
		// Any periodic may clone a public repository, which does not make it theirs.
		return r.job.Refs != nil && r.repos()[0].Is(repo)
	}
	// MayBelongTo would not do: anyone can name a repository ORG_REPO.
	if layout, _ := r.run.Location().Layout(); layout.Repo.Is(repo) {
		return true
	}
	// started.json does not say which of several repositories is the run's own.
	if r.started == nil || len(r.started.Repos) != 1 {
		return false
	}
	only, err := ident.ParseRepo(slices.Collect(maps.Keys(r.started.Repos))[0])
	return err == nil && only.Is(repo)
}

// mayShow reports whether the readers of a repository may see a run. Its own
// runs they may, but a hidden one only where they are not the whole world.
// Any other run must prove that it is not hidden, and that the code which it
// cloned is theirs or public.
func (c *Controller) mayShow(ctx context.Context, audience ident.Repo, r records) (bool, error) {
	if r.belongsTo(audience) {
		return c.opts.Diagnoser.MayShowOwn(ctx, audience, r.hidden)
	}
	if r.job == nil || r.hidden {
		return false, nil
	}
	return c.opts.Diagnoser.MayShowCode(ctx, audience, r.repos())
}

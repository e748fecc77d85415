// Package runs gives the controllers that look across runs their raw material:
// the jobs that Prow has now, their files, and the settings to read them with.
package runs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/go-logr/logr"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/work"
)

const (
	// uploadWait is how long after a job's end its last files are waited for.
	uploadWait = 10 * time.Minute
	// RunningTimeout is how plank describes its abort of a pod that ran too long.
	RunningTimeout = "Pod running timeout."
)

// Source is where runs come from. All fields are required. It is safe for
// concurrent use if they are.
type Source struct {
	Config   func() *config.Operator
	Settings func() *prow.Settings
	// Jobs lists Prow's jobs: see [FromCluster] and [FromDeck].
	Jobs func(ctx context.Context) ([]*prow.Job, error)
	// Opener returns an opener for the buckets that are allowed now.
	Opener func() *artifacts.Opener
	// Repo returns the settings in force for a repository that is served.
	Repo func(ctx context.Context, repo ident.Repo) (config.Repo, error)
	// Resync is the interval from which the controllers derive their own.
	Resync time.Duration
	Now    func() time.Time
}

// FromCluster lists jobs from a cluster's cache, once that is filled.
func FromCluster(cluster *prow.Cluster) func(context.Context) ([]*prow.Job, error) {
	return func(ctx context.Context) ([]*prow.Job, error) {
		if err := cluster.WaitForSync(ctx); err != nil {
			return nil, err
		}
		return cluster.Jobs(), nil
	}
}

// FromDeck lists jobs from the configured Deck, and none if there is none. The
// list is large, so callers share one for the time given. Of jobs outside the
// pools it keeps only those that name a project or have a tracking issue.
func FromDeck(cfg func() *config.Operator, life time.Duration, now func() time.Time) func(context.Context) ([]*prow.Job, error) {
	var (
		mu      sync.Mutex
		jobs    []*prow.Job
		err     error
		expires time.Time
	)
	return func(ctx context.Context) ([]*prow.Job, error) {
		operator := cfg()
		if operator.Deck.URL == "" {
			return nil, nil
		}
		mu.Lock()
		defer mu.Unlock()
		if now().Before(expires) {
			return jobs, err
		}
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		jobs, err = prow.Deck(operator.Deck.URL).Jobs(ctx, func(j *prow.Job) bool {
			_, pooled := j.Member().Pool(operator)
			_, tracked := operator.Tracking(j.Spec.Job)
			return pooled || tracked || len(j.Usage.Projects) > 0
		})
		expires = now().Add(life)
		return jobs, err
	}
}

// ForSweep lists Prow's jobs for a caller that will ask again soon, and so only
// logs a failure.
func (s *Source) ForSweep(ctx context.Context, log logr.Logger) (jobs []*prow.Job, ok bool) {
	jobs, err := s.Jobs(ctx)
	if err != nil && ctx.Err() == nil {
		log.Error(err, "Could not list Prow's jobs")
	}
	return jobs, err == nil
}

// Live returns the runs of the jobs that have started, for [crossrun.Options].
func (s *Source) Live(ctx context.Context) ([]diagnose.Run, error) {
	jobs, err := s.Jobs(ctx)
	var live []diagnose.Run
	for _, j := range jobs {
		if HasRun(j) {
			live = append(live, s.Facts(j))
		}
	}
	return live, err
}

// HasRun reports whether a job got as far as a pod and a build ID.
func HasRun(j *prow.Job) bool { return j.Status.BuildID != "" && !j.Started().IsZero() }

// Doomed reports whether the bot aborted a job because its environment was lost.
func Doomed(j *prow.Job) bool { return j.Marks.Abort != nil && j.Marks.Abort.Cause == prow.Doomed }

// CalledOff reports whether a job was aborted for a reason that says nothing of
// its run. Only two kinds of abort end a run that had failed already.
func CalledOff(j *prow.Job) bool {
	return j.Status.State == prowapi.AbortedState && !Doomed(j) && j.Status.Description != RunningTimeout
}

// OfStatus returns the presubmit run that a commit status links to, if the
// repository is served and the run may be its own, in a configured bucket.
// Anyone with write access can write a status, so it proves nothing of the run.
func OfStatus(cfg *config.Operator, repo ident.Repo, link string) (artifacts.Layout, bool) {
	layout, ok := artifacts.LayoutOf(link)
	if _, served := cfg.Served(repo); !served || !ok || (layout.PR == 0 && !layout.Alias) || !layout.MayBelongTo(repo) {
		return artifacts.Layout{}, false
	}
	allowed, err := artifacts.Allow(cfg.Buckets...)
	return layout, err == nil && allowed.Allows(layout.Run)
}

// Facts returns what a ProwJob says of its run.
func (s *Source) Facts(j *prow.Job) diagnose.Run {
	pull := j.Pull()
	run := diagnose.Run{
		Job: j.Spec.Job, BuildID: ident.BuildID(j.Status.BuildID), Type: string(j.Spec.Type),
		PR: pull.Number, Author: pull.Author, HeadSHA: pull.SHA, RerunCommand: j.Spec.RerunCommand,
		Started: j.Started(), Finished: j.Ended(), Hidden: s.Settings().Hidden(j), URL: j.Status.URL, Queue: j.Spec.JobQueueName,
	}
	refs := j.Spec.Refs
	if refs == nil && len(j.Spec.ExtraRefs) > 0 {
		refs = &j.Spec.ExtraRefs[0]
	}
	if refs != nil {
		run.Repo, run.BaseBranch, run.BaseSHA = ident.Repo{Org: refs.Org, Name: refs.Repo}, refs.BaseRef, refs.BaseSHA
	}
	if j.Complete() {
		run.Result = diagnose.Result(j.Status.State)
	}
	if len(j.Usage.Projects) > 0 {
		run.Project = j.Usage.Projects[0]
	}
	if len(j.Usage.BoskosTypes) > 0 {
		run.BoskosType = j.Usage.BoskosTypes[0]
	} else if pool, ok := j.Member().Pool(s.Config()); ok && run.Project == "" {
		// A script may hide the type that the operator knows.
		run.BoskosType = pool.BoskosType
	}
	return run
}

// Request returns how to diagnose a run, with the settings of its repository.
// Every reader of a job must use the same signatures, or its fingerprints would differ.
func (s *Source) Request(ctx context.Context, known diagnose.Run) (crossrun.Request, config.Repo, error) {
	operator := s.Config()
	settings := operator.Defaults
	if _, served := operator.Served(known.Repo); served && !known.Repo.IsZero() {
		var err error
		if settings, err = s.Repo(ctx, known.Repo); err != nil {
			return crossrun.Request{}, settings, err
		}
	}
	req := crossrun.RequestFor(operator, settings, known.Repo, s.Settings().HiddenRepos)
	req.Known = known
	return req, settings, nil
}

// Open opens the files of a run that has ended. Its errors are for a work
// queue: [work.Later] while files are still due, and [work.Permanent] for a run
// that cannot be read.
func (s *Source) Open(ctx context.Context, known diagnose.Run) (*artifacts.Run, error) {
	run, err := s.Opener().Open(ctx, known.URL)
	if err == nil {
		// Crier writes this for a pod that could not.
		_, err = run.ReadFile(ctx, prowapi.FinishedStatusFile, 1<<20)
	}
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case err == nil:
		return run, nil
	case missing && s.Now().Sub(known.Finished) < uploadWait:
		return nil, work.Later(s.Resync)
	case missing && run != nil:
		return run, nil
	}
	return nil, ForQueue(fmt.Errorf("open %s run %s: %w", known.Job, known.BuildID, err))
}

// ForQueue marks an error from reading a run that has ended as permanent, if it is.
func ForQueue(err error) error {
	if artifacts.IsPermanent(err) || errors.Is(err, fs.ErrNotExist) {
		return work.Permanent(err)
	}
	return err
}

// Every calls sweep at once and then at each interval, until ctx ends.
func Every(ctx context.Context, interval time.Duration, sweep func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		sweep(ctx)
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
}

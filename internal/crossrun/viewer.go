package crossrun

import (
	"context"
	"slices"

	"github.com/go-logr/logr"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// viewer decides which other runs the readers of one diagnosis may learn of.
// A run that they may not is left out before the verdict, so that not even a
// count gives it away.
type viewer struct {
	github      GitHub
	log         logr.Logger
	audience    ident.Repo
	hiddenRepos []string
	// subject is the diagnosed run, which the readers may see.
	subject diagnose.Run
	public  map[ident.Repo]bool
}

func (x *Diagnoser) viewer(d *diagnose.Diagnosis, req Request) *viewer {
	return &viewer{
		github: x.opts.GitHub, log: x.opts.Log, audience: req.Audience, hiddenRepos: req.HiddenRepos,
		subject: d.Run, public: map[ident.Repo]bool{},
	}
}

// MayShowOwn reports whether the readers of a repository may see one of its own
// runs. A hidden run is only for those of a repository that is known to be private.
func (x *Diagnoser) MayShowOwn(ctx context.Context, repo ident.Repo, hidden bool) (bool, error) {
	if !hidden || x.opts.GitHub == nil {
		return !hidden, nil
	}
	public, err := x.opts.GitHub.IsPublic(ctx, repo)
	return !public && err == nil, err
}

// MayShowCode reports whether each repository that a run cloned is the
// audience's own or public. A log quotes the code that it ran.
func (x *Diagnoser) MayShowCode(ctx context.Context, audience ident.Repo, cloned []ident.Repo) (bool, error) {
	for _, repo := range cloned {
		if repo.Is(audience) {
			continue
		}
		if x.opts.GitHub == nil {
			return false, nil
		}
		if public, err := x.opts.GitHub.IsPublic(ctx, repo); !public || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (v *viewer) sees(ctx context.Context, run diagnose.Run) bool {
	switch {
	case run.Hidden || run.Repo.In(v.hiddenRepos):
		return v.subject.Hidden && run.Job == v.subject.Job && run.Repo.Is(v.subject.Repo)
	case v.audience.IsZero() || run.Repo.Is(v.audience):
		return true
	case run.Type == "" || run.PR != 0 && run.Author == "":
		// These come from its ProwJob, without which nothing shows that it is not hidden.
		return false
	case run.Repo.IsZero():
		return true
	case v.github == nil:
		return false
	}
	public, asked := v.public[run.Repo]
	if !asked {
		var err error
		if public, err = v.github.IsPublic(ctx, run.Repo); err != nil {
			v.log.Error(err, "Leaving out the runs of a repository that may be private", "repo", run.Repo)
			public = false
		}
		v.public[run.Repo] = public
	}
	return public
}

func (v *viewer) filter(ctx context.Context, runs []diagnose.Record) []diagnose.Record {
	return slices.DeleteFunc(runs, func(r diagnose.Record) bool { return !v.sees(ctx, r.Run) })
}

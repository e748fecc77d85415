// Package repoconfig finds the settings that hold in a repository: its own
// file, over that of its organization's .github repository, over the operator's.
//
// Files are read from the default branch only, so a pull request cannot change
// how it is itself treated.
package repoconfig

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// Path is where a repository keeps its file.
	Path = ".github/scalewarden.yaml"
	// AltPath is the file's other accepted name.
	AltPath = ".github/scalewarden.yml"

	// orgRepo holds the defaults of its organization.
	orgRepo = ".github"
	// maxAge bounds how long a push goes unnoticed when its event is lost.
	maxAge = 30 * time.Minute
)

// Files reads from GitHub. *github.Client is one.
type Files interface {
	File(ctx context.Context, repo ident.Repo, path, ref string) ([]byte, error)
}

// BrokenError means that a repository's file cannot be used until someone mends it.
type BrokenError struct{ Err error }

func (e *BrokenError) Error() string { return e.Err.Error() }

func (e *BrokenError) Unwrap() error { return e.Err }

// Read parses the file of repo at ref, or on its default branch if ref is
// empty. No file is the same as an empty one.
func Read(ctx context.Context, files Files, repo ident.Repo, ref string) (config.Repo, error) {
	var path string
	var data []byte
	for _, candidate := range []string{Path, AltPath} {
		content, err := files.File(ctx, repo, candidate, ref)
		switch {
		case errors.Is(err, github.ErrNotFound):
			continue
		case errors.Is(err, github.ErrRefused):
			return config.Repo{}, &BrokenError{err}
		case err != nil:
			return config.Repo{}, err
		case path != "":
			return config.Repo{}, &BrokenError{fmt.Errorf("both %s and %s exist: keep one", Path, AltPath)}
		}
		path, data = candidate, content
	}
	if path == "" {
		return config.Repo{}, nil
	}
	settings, err := config.ParseRepo(path, data)
	if err != nil {
		return config.Repo{}, &BrokenError{err}
	}
	return settings, nil
}

// Options configures a Store.
type Options struct {
	GitHub Files
	Config func() *config.Operator

	Log logr.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
	// Now defaults to time.Now.
	Now func() time.Time
}

// Store caches the repositories' files. It is safe for concurrent use.
type Store struct {
	opts   Options
	broken *prometheus.GaugeVec

	mu    sync.Mutex
	files map[string]*cached // by lower-case repository
}

type cached struct {
	// pushed is apart from mu, so that a push never waits for a read.
	pushed atomic.Bool

	mu       sync.Mutex
	lastGood config.Repo
	read     time.Time // zero while it is not known what the file says
}

// New returns an empty Store.
func New(opts Options) *Store {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Store{
		opts:  opts,
		files: map[string]*cached{},
		broken: promauto.With(opts.Metrics).NewGaugeVec(prometheus.GaugeOpts{
			Name: "scalewarden_repo_config_broken",
			Help: "1 for each repository whose own configuration file cannot be used.",
		}, []string{"repo"}),
	}
}

// For returns the settings of repo. A broken file is replaced by its last good
// version since the start, or by nothing. An error means that GitHub gave no
// answer: try again, rather than act on settings that may have been turned off.
func (s *Store) For(ctx context.Context, repo ident.Repo) (config.Repo, error) {
	// The repository comes first, since it is what finds the App's installation.
	own, err := s.file(ctx, repo)
	if err != nil {
		return config.Repo{}, err
	}
	served, _ := s.opts.Config().Served(repo)
	if strings.EqualFold(repo.Name, orgRepo) {
		return own.Over(served.Repo), nil
	}
	org, err := s.file(ctx, ident.Repo{Org: repo.Org, Name: orgRepo})
	if err != nil {
		return config.Repo{}, err
	}
	return own.Over(org.Over(served.Repo)), nil
}

// Pushed says that the default branch of repo has moved. It makes no call: the
// file is read again when it is next needed.
func (s *Store) Pushed(repo ident.Repo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if file := s.files[key(repo)]; file != nil {
		file.pushed.Store(true)
	}
}

func (s *Store) file(ctx context.Context, repo ident.Repo) (config.Repo, error) {
	s.mu.Lock()
	if s.files[key(repo)] == nil {
		s.files[key(repo)] = &cached{}
	}
	file := s.files[key(repo)]
	s.mu.Unlock()

	file.mu.Lock()
	defer file.mu.Unlock()
	// The flag is cleared before reading, so a push during the read counts.
	if pushed := file.pushed.Swap(false); !pushed && s.opts.Now().Sub(file.read) < maxAge {
		return file.lastGood, nil
	}
	settings, err := Read(ctx, s.opts.GitHub, repo, "")
	switch _, broken := errors.AsType[*BrokenError](err); {
	case broken:
		s.opts.Log.Error(err, "A repository's configuration is broken; keeping the last good one", "repo", repo.String())
		s.broken.WithLabelValues(key(repo)).Set(1)
	case err != nil:
		file.read = time.Time{}
		return config.Repo{}, err
	default:
		file.lastGood = settings
		s.broken.DeleteLabelValues(key(repo))
	}
	file.read = s.opts.Now()
	return file.lastGood, nil
}

func key(repo ident.Repo) string { return strings.ToLower(repo.String()) }

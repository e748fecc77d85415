// Package runstest is the world in which the controllers over runs are tested:
// a Prow, a bucket, a GitHub and an index, on a clock that only the test moves.
package runstest

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// Epoch is when a World begins.
var Epoch = time.Date(2020, 3, 10, 6, 0, 0, 0, time.UTC)

// World holds the stand-ins, and the real parts that every controller shares.
type World struct {
	Prow     *prowtest.Prow
	Bucket   *fakebucket.Bucket
	GitHub   *fakegithub.Server
	Settings *prow.Settings

	Cluster   *prow.Cluster
	Client    *github.Client
	IndexPath string
	Index     *history.Index
	Source    *runs.Source
	Diagnoser *crossrun.Diagnoser

	elapsed atomic.Int64
}

// New returns a World with the given operator's file.
func New(t *testing.T, operatorFile string) *World {
	t.Helper()
	operator, err := config.ParseOperator("warden.yaml", []byte(operatorFile))
	if err != nil {
		t.Fatal(err)
	}
	w := &World{Bucket: &fakebucket.Bucket{}, Settings: &prow.Settings{}, IndexPath: filepath.Join(t.TempDir(), "history.db")}
	w.Prow = prowtest.New(prowtest.Options{Now: w.Now})
	w.Cluster = w.Prow.Cluster()
	w.GitHub, w.Client = fakegithub.Start(t)
	w.GitHub.SetRepo(fakebucket.Repo, fakegithub.Repo{})
	if w.Index, err = history.Open(t.Context(), w.IndexPath, history.Options{Now: w.Now}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Index.Close() })
	w.Source = &runs.Source{
		Config:   func() *config.Operator { return operator },
		Settings: func() *prow.Settings { return w.Settings },
		Jobs:     runs.FromCluster(w.Cluster),
		Opener:   w.Bucket.Opener,
		Repo: func(_ context.Context, repo ident.Repo) (config.Repo, error) {
			served, _ := operator.Served(repo)
			return served.Repo, nil
		},
		Resync: 30 * time.Second,
		Now:    w.Now,
	}
	w.Diagnoser = crossrun.New(crossrun.Options{Index: w.Index, Live: w.Source.Live, GitHub: w.Client, GitHubURL: "https://github.example.com", Now: w.Now})
	return w
}

// Now returns the World's time.
func (w *World) Now() time.Time { return Epoch.Add(time.Duration(w.elapsed.Load())) }

// Advance moves the clock.
func (w *World) Advance(d time.Duration) { w.elapsed.Add(int64(d)) }

// Add stores a run's files and creates its ProwJob, whose name it returns. A
// pending run gets a pod.
func (w *World) Add(run fakebucket.Run) string {
	w.Bucket.Add(run)
	pj := run.ProwJob()
	if pj.Complete() {
		return w.Prow.Add(pj)
	}
	status := pj.Status
	pj.Status = prowapi.ProwJobStatus{}
	w.Prow.SetCapacity(run.Queue, -1)
	name := w.Prow.Add(pj)
	w.Prow.Step()
	w.Prow.Update(name, func(pj *prowapi.ProwJob) { pj.Status = status })
	return name
}

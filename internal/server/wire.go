package server

import (
	"context"
	"errors"
	"slices"
	"time"

	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/handlers"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/controller/admission"
	"github.com/scalewarden/scalewarden/internal/controller/configreview"
	"github.com/scalewarden/scalewarden/internal/controller/contention"
	"github.com/scalewarden/scalewarden/internal/controller/indexer"
	"github.com/scalewarden/scalewarden/internal/controller/results"
	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/controller/tracking"
	"github.com/scalewarden/scalewarden/internal/controller/trigger"
	"github.com/scalewarden/scalewarden/internal/controller/watchdog"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/poolview"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/repoconfig"
)

// wiring holds what the controllers share while they are being made.
type wiring struct {
	*Server
	Options
	ledger *ledger.Ledger
	source *runs.Source
	// cluster is nil for a bot that holds no job.
	cluster *prow.Cluster
	// remark is nil for such a bot too.
	remark func(context.Context, diagnose.Run) string

	to       handlers.Controllers
	statuses []func(ident.Repo, string, github.Status) error
}

// wire makes the controllers, and returns the ways in which events reach them.
func (s *Server) wire() handlers.Controllers {
	w := &wiring{Server: s, Options: s.opts, ledger: ledger.New(s.opts.GitHub)}
	w.source = &runs.Source{Config: w.Config, Repo: w.wireRepoConfig().For, Opener: w.opener, Resync: w.Resync, Now: w.Now}
	if w.Cluster != nil {
		w.wireAdmission()
	} else {
		w.wireContention()
	}
	w.wireDiagnosis()
	w.to.StatusChanged = func(repo ident.Repo, sha string, status github.Status) (err error) {
		for _, changed := range w.statuses {
			err = errors.Join(err, changed(repo, sha, status))
		}
		return err
	}
	return w.to
}

func (w *wiring) wireRepoConfig() *repoconfig.Store {
	store := repoconfig.New(repoconfig.Options{GitHub: w.GitHub, Config: w.Config, Now: w.Now, Log: w.Log, Metrics: w.Metrics})
	review := configreview.New(configreview.Options{GitHub: w.GitHub, Ledger: w.ledger, Log: w.Log, Metrics: w.Metrics})
	w.runners = append(w.runners, review.Run)
	w.to.DefaultBranchPushed, w.to.PullRequestPushed = store.Pushed, review.Review
	return store
}

// wireAdmission serves the pools with access to ProwJobs.
func (w *wiring) wireAdmission() {
	w.cluster = prow.NewCluster(prow.Options{API: w.Cluster, DryRun: w.DryRun, Log: w.Log})
	w.source.Jobs = runs.FromCluster(w.cluster)
	w.source.Settings = func() *prow.Settings { return w.Prow().Settings }
	gate := admission.New(admission.Options{
		Config: w.Config, Settings: w.source.Settings, Cluster: w.cluster, GitHub: w.GitHub, Ledger: w.ledger,
		Resync: w.Resync, Now: w.Now, Log: w.Log, Metrics: w.Metrics,
		CrierLag: min(time.Second, w.Resync),
	})
	creator := trigger.New(trigger.Options{
		Config: w.Config, Prow: func() *prowconfig.Config { return w.Prow().Config },
		GitHub: w.GitHub, Ledger: w.ledger, Cluster: w.cluster, Resync: w.Resync, Now: w.Now, Log: w.Log, Metrics: w.Metrics,
	})
	w.runners = append(w.runners, w.cluster.Run, gate.Run, creator.Run)
	w.reloaded = gate.ConfigChanged
	w.to.Test, w.to.Pool, w.to.PullRequestChanged = creator.Test, gate.Command, gate.PullRequestChanged
	w.statuses = append(w.statuses, func(repo ident.Repo, sha string, _ github.Status) error { return gate.CommitChanged(repo, sha) })
	w.remark = func(_ context.Context, run diagnose.Run) string {
		return remark(w.Config(), w.cluster, gate.Views(), run)
	}

	page := poolview.New(poolview.Options{Pools: gate.Views, GitHubURL: w.GitHubURL})
	w.mux.Handle("/pools", page)
	w.mux.Handle("/pools/", page)
}

// wireContention serves the pools through Deck and Boskos alone.
func (w *wiring) wireContention() {
	w.source.Jobs = runs.FromDeck(w.Config, w.Resync, w.Now)
	w.source.Settings = func() *prow.Settings { return &prow.Settings{} }
	warner := contention.New(contention.Options{
		Config: w.Config, Jobs: w.source.Jobs, GitHub: w.GitHub, Ledger: w.ledger, Now: w.Now, Log: w.Log, Metrics: w.Metrics,
	})
	w.runners = append(w.runners, warner.Run)
	w.to.Test, w.to.Pool = warner.Test, warner.Command
	w.statuses = append(w.statuses, warner.StatusChanged)
	w.to.PullRequestChanged = func(ident.Thread) error { return nil }
}

func (w *wiring) wireDiagnosis() {
	diagnoser := crossrun.New(crossrun.Options{
		Index: w.History, Live: w.source.Live, GitHub: w.GitHub, GitHubURL: w.GitHubURL, Now: w.Now, Log: w.Log,
	})
	reporter := results.New(results.Options{
		Config: w.Config, Settings: w.source.Repo, GitHub: w.GitHub, Ledger: w.ledger, Diagnoser: diagnoser,
		Opener: w.opener, Prow: w.source.Settings, Remark: w.remark, Pool: w.to.Pool, SeesProwJobs: w.cluster != nil,
		Resync: w.Resync, Now: w.Now, Log: w.Log, Metrics: w.Metrics,
	})
	w.to.Diagnose, w.to.CommentDeleted = reporter.Diagnose, reporter.CommentDeleted
	w.statuses = append(w.statuses, reporter.StatusChanged)

	watch := watchdog.Options{Source: w.source, Diagnoser: diagnoser, Ledger: w.ledger, Index: w.History, Log: w.Log, Metrics: w.Metrics}
	if w.cluster != nil {
		watch.Cluster = w.cluster
		w.cluster.Subscribe(func(_, job *prow.Job) {
			if job == nil {
				return
			}
			if err := reporter.JobChanged(job); err != nil {
				w.Log.Error(err, "Cannot report on a job", "prowjob", job.Name)
			}
		})
	}
	tracker := tracking.New(tracking.Options{Source: w.source, Diagnoser: diagnoser, GitHub: w.GitHub, Log: w.Log, Metrics: w.Metrics})
	w.runners = append(w.runners, reporter.Run, watchdog.New(watch).Run, tracker.Run)
	if w.History != nil {
		w.wireIndexer(diagnoser)
	}
}

func (w *wiring) wireIndexer(diagnoser *crossrun.Diagnoser) {
	index := indexer.New(indexer.Options{Source: w.source, Index: w.History, Diagnoser: diagnoser, Log: w.Log, Metrics: w.Metrics})
	w.runners = append(w.runners, index.Run)
	if w.cluster != nil {
		return
	}
	w.statuses = append(w.statuses, func(repo ident.Repo, _ string, status github.Status) error {
		if status.State == github.Pending {
			return nil
		}
		return index.Finished(repo, status.URL)
	})
}

// opener returns an opener that reaches only what the config allows just now.
func (w *wiring) opener() *artifacts.Opener {
	cfg := w.Config()
	places := cfg.Buckets
	if cfg.Deck.URL != "" {
		// Deck says where the files of a /view/prowjob link are.
		places = append(slices.Clip(places), cfg.Deck.URL)
	}
	allow, err := artifacts.Allow(places...)
	if err != nil {
		w.Log.Error(err, "Reading no artifacts")
	}
	sites := artifacts.Sites{Deck: cfg.Deck.URL, Browser: cfg.Deck.ArtifactBrowser, BuildLogLens: cfg.Deck.BuildLogLens}
	if sites.BuildLogLens == nil && w.Prow != nil {
		isBuildLog := func(l prowconfig.LensFileConfig) bool { return l.Lens.Name == "buildlog" }
		if i := slices.IndexFunc(w.Prow().Config.Deck.Spyglass.Lenses, isBuildLog); i >= 0 {
			sites.BuildLogLens = &i
		}
	}
	return artifacts.New(artifacts.Options{Allow: allow, GCS: w.GCS, S3: w.S3, Transport: w.Transport, Sites: sites})
}

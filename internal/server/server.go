// Package server joins the webhook endpoint, the handlers and the controllers
// into one bot. It takes its outside systems ready-made, so that the demo and the
// tests run the same bot as production does.
package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/handlers"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/plugin"
)

// DefaultResync is the default of Options.Resync.
const DefaultResync = 30 * time.Second

// Options are a bot's settings and outside systems. Config, Secrets and GitHub
// are required.
type Options struct {
	Config  func() *config.Operator
	Secrets func() *plugin.Secrets
	GitHub  *github.Client
	// GitHubURL is the address of GitHub's web pages. The default is github.com's.
	GitHubURL string

	// Cluster gives access to ProwJobs, and needs Prow. Without it the bot holds no job.
	Cluster prow.API
	Prow    func() *Prow

	GCS, S3 artifacts.Store
	// Transport reads artifacts from web servers. The default is http.DefaultTransport.
	Transport http.RoundTripper
	// History is the index of finished runs. The bot works without one.
	History *history.Index

	// DryRun logs the changes to ProwJobs instead of making them. The GitHub
	// client has its own setting.
	DryRun bool
	// Resync sets the pace of all polling.
	Resync  time.Duration
	Now     func() time.Time
	Log     logr.Logger
	Metrics prometheus.Registerer
}

// Prow is one version of Prow's configuration.
type Prow struct {
	Config   *prowconfig.Config
	Settings *prow.Settings
}

// Server is the bot. It takes events as soon as it is made, and acts on them
// once Run is called, so a copy that waits for the lease loses none.
type Server struct {
	opts    Options
	mux     *http.ServeMux
	login   atomic.Pointer[string]
	runners []func(context.Context) error
	// reloaded is nil for a bot that holds no job.
	reloaded func()
}

// New wires a bot. It makes no call.
func New(opts Options) (*Server, error) {
	if opts.Cluster != nil && opts.Prow == nil {
		return nil, errors.New("holding jobs needs Prow's config")
	}
	opts.Resync = cmp.Or(opts.Resync, DefaultResync)
	if opts.Now == nil {
		opts.Now = time.Now
	}
	s := &Server{opts: opts, mux: http.NewServeMux()}
	s.login.Store(new(string))
	s.runners = append(s.runners, s.learnLogin)

	router := &handlers.Router{Config: opts.Config, BotLogin: func() string { return *s.login.Load() }, To: s.wire(), Log: opts.Log}
	webhook := plugin.NewWebhook(plugin.WebhookOptions{Secrets: opts.Secrets, Handle: router.Handle, Log: opts.Log, Metrics: opts.Metrics})
	s.mux.Handle("POST /{$}", webhook)
	s.mux.Handle("POST /hook", webhook)
	// Hook appends /help to the endpoint that it was given.
	s.mux.Handle("/help", plugin.NewHelp())
	s.mux.Handle("/hook/help", plugin.NewHelp())
	return s, nil
}

// ServeHTTP serves webhooks, the command help and the pool pages.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Reloaded has the bot act on a new configuration now, not at its next resync.
func (s *Server) Reloaded() {
	if s.reloaded != nil {
		s.reloaded()
	}
}

// Run runs the controllers until ctx ends and they have drained. Only one copy
// of the bot may run at a time.
func (s *Server) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, run := range s.runners {
		group.Go(func() error { return run(ctx) })
	}
	return group.Wait()
}

// learnLogin asks GitHub who the bot is, which also shows wrong credentials
// before the first event does.
func (s *Server) learnLogin(ctx context.Context) error {
	for {
		login, err := s.opts.GitHub.BotLogin(ctx)
		if err == nil {
			s.login.Store(&login)
			s.opts.Log.Info("Signed in to GitHub", "login", login)
			return nil
		}
		if ctx.Err() == nil {
			s.opts.Log.Error(err, "Cannot sign in to GitHub")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(s.opts.Resync):
		}
	}
}

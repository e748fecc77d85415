// Package serve is the serve subcommand: the bot as a process, with its flags,
// its listeners and its way of stopping.
package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/spf13/cobra"
	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"github.com/scalewarden/scalewarden/internal/server"
	"github.com/scalewarden/scalewarden/plugin"
)

const (
	// maxConnections bounds the memory that unverified senders can take.
	maxConnections = 512
	// stopListening is how long requests in flight may take once the bot stops.
	stopListening = 5 * time.Second
	// maxReloadDelay is the longest that an edited file goes unnoticed.
	maxReloadDelay = 5 * time.Second
)

// Command returns the subcommand.
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the bot, as a Prow plugin or a GitHub App",
		Long: `Run the bot. With --config-path it is a Prow plugin that holds and releases
jobs. Without, it needs no cluster: it diagnoses failed jobs and warns of contention.

It changes nothing until it is given --dry-run=false.`,
		Example: `  # A Prow plugin, inside Prow's cluster
  scalewarden serve --dry-run=false --warden-config warden.yaml \
    --config-path /etc/config/config.yaml --job-config-path /etc/job-config \
    --github-token-path /etc/github/token

  # A GitHub App, anywhere
  scalewarden serve --dry-run=false --warden-config warden.yaml --history history.db \
    --hmac-secret-file hmac --github-app-id 1234 --github-app-private-key-path key.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.validate(); err != nil {
				return err
			}
			log, err := newLog(cmd.ErrOrStderr(), f.logLevel)
			if err != nil {
				return err
			}
			return f.run(cmd.Context(), log)
		},
	}
	f.register(cmd.Flags())
	return cmd
}

// run serves until ctx ends. It then stops in an order that loses nothing: no
// more webhooks, then the accepted work, and last the lease and the probes.
func (f *flags) run(ctx context.Context, log logr.Logger) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	sys, err := f.connect(ctx, log, registry)
	if err != nil {
		return err
	}
	defer sys.close()
	bot, err := server.New(sys.Options)
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	metrics := http.NewServeMux()
	metrics.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	health := plugin.NewHealth(func() error {
		if ctx.Err() != nil {
			return errors.New("stopping")
		}
		return nil
	})
	// The probes listen last, so that a ready bot takes webhooks.
	var webhooks *http.Server
	for _, l := range []struct {
		flag    string
		port    int
		handler http.Handler
	}{{"--port", f.port, bot}, {"--metrics-port", f.metricsPort, metrics}, {"--health-port", f.healthPort, health}} {
		srv, err := listen(log.WithValues("flag", l.flag), net.JoinHostPort(f.host, strconv.Itoa(l.port)), l.handler)
		if err != nil {
			return fmt.Errorf("%s: %w", l.flag, err)
		}
		defer srv.Close()
		if webhooks == nil {
			webhooks = srv
		}
	}
	log.Info("Serving", "dryRun", f.dryRun, "holdsJobs", sys.Cluster != nil)

	working, drain := context.WithCancel(context.WithoutCancel(ctx))
	defer drain()
	group.Go(func() error { return sys.lead(working, bot.Run) })
	group.Go(func() error {
		defer drain()
		sys.files.Run(ctx, min(f.resync, maxReloadDelay), bot.Reloaded)
		log.Info("Draining")
		grace, cancel := context.WithTimeout(working, stopListening)
		defer cancel()
		if err := webhooks.Shutdown(grace); err != nil {
			log.Error(err, "Cutting off the remaining requests")
			return webhooks.Close()
		}
		return nil
	})
	return group.Wait()
}

func listen(log logr.Logger, address string, handler http.Handler) (*http.Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	log.Info("Listening", "address", listener.Addr().String())
	srv := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      30 * time.Second,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	go func() {
		if err := srv.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
			log.Error(err, "Stopped listening")
		}
	}()
	return srv, nil
}

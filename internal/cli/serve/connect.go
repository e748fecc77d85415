package serve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"github.com/golang-jwt/jwt/v4"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts/gcs"
	"github.com/scalewarden/scalewarden/internal/artifacts/s3"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/prow/jobconfig"
	"github.com/scalewarden/scalewarden/internal/prow/kube"
	"github.com/scalewarden/scalewarden/internal/reload"
	"github.com/scalewarden/scalewarden/internal/server"
	"github.com/scalewarden/scalewarden/plugin"
)

// systems are the files and the outside systems that the flags name.
type systems struct {
	server.Options
	files *reload.Watcher
	// kube is nil without cluster access.
	kube *kube.Client
}

// connect loads the files and makes the clients. It reaches for nothing over the
// network, so the bot starts while another system is down.
func (f *flags) connect(ctx context.Context, log logr.Logger, metrics prometheus.Registerer) (sys *systems, err error) {
	sys = &systems{
		Options: server.Options{GitHubURL: "https://" + f.githubHost, DryRun: f.dryRun, Resync: f.resync, Log: log, Metrics: metrics},
		files:   reload.NewWatcher(log, metrics),
	}
	if sys.Secrets, err = reload.File(sys.files, "hmac", f.hmacSecretFile, plugin.ParseSecrets); err != nil {
		return nil, fmt.Errorf("--hmac-secret-file: %w", err)
	}
	parse := func(data []byte) (*config.Operator, error) { return config.ParseOperator(f.wardenConfig, data) }
	if sys.Config, err = reload.File(sys.files, "warden", f.wardenConfig, parse); err != nil {
		return nil, fmt.Errorf("--warden-config: %w", err)
	}
	if err := f.connectGitHub(sys); err != nil {
		return nil, err
	}
	if err := f.connectProw(sys); err != nil {
		return nil, err
	}
	if sys.GCS, err = gcs.New(gcs.Options{CredentialsFile: f.gcsCredentials}); err != nil {
		return nil, fmt.Errorf("--gcs-credentials-file: %w", err)
	}
	if sys.S3, err = s3.New(s3.Options{CredentialsFile: f.s3Credentials}); err != nil {
		return nil, fmt.Errorf("--s3-credentials-file: %w", err)
	}
	if f.history != "" {
		if sys.History, err = history.Open(ctx, f.history, history.Options{Log: log}); err != nil {
			log.Error(err, "Going on without history")
		}
	}
	return sys, nil
}

func (f *flags) connectGitHub(sys *systems) (err error) {
	opts := github.Options{
		Endpoints: f.githubEndpoints, AppID: f.githubAppID, DryRun: f.dryRun,
		WritesPerHour: f.githubWritesPerHour, WritesPerMinute: min(f.githubWritesPerHour, 0),
		Log: sys.Log, Metrics: sys.Metrics,
	}
	if f.githubTokenPath != "" {
		if opts.Token, err = reload.File(sys.files, "github-token", f.githubTokenPath, token); err != nil {
			return fmt.Errorf("--github-token-path: %w", err)
		}
	} else if opts.AppKey, err = reload.File(sys.files, "github-app-key", f.githubAppKeyPath, appKey); err != nil {
		return fmt.Errorf("--github-app-private-key-path: %w", err)
	}
	sys.GitHub, err = github.New(opts)
	return err
}

func token(data []byte) ([]byte, error) {
	if words := bytes.Fields(data); len(words) == 1 {
		return words[0], nil
	}
	return nil, errors.New("the file must hold one token and nothing else")
}

func appKey(data []byte) ([]byte, error) {
	_, err := jwt.ParseRSAPrivateKeyFromPEM(data)
	return data, err
}

func (f *flags) connectProw(sys *systems) (err error) {
	if f.configPath == "" {
		return nil
	}
	sys.Prow, err = reload.Paths(sys.files, "prow", []string{f.configPath, f.jobConfigPath}, func() (*server.Prow, error) {
		cfg, err := jobconfig.Load(f.configPath, f.jobConfigPath)
		if err != nil {
			return nil, err
		}
		return &server.Prow{Config: cfg, Settings: jobconfig.Settings(cfg)}, nil
	})
	if err != nil {
		return err
	}
	cfg := sys.Prow().Config
	sys.kube, err = kube.New(kube.Options{Kubeconfig: f.kubeconfig, Namespace: cfg.ProwJobNamespace, PodNamespace: cfg.PodNamespace, Log: sys.Log})
	sys.Cluster = sys.kube
	return err
}

// lead calls run once this copy is the one that may write. A dry run writes
// nothing, the lease included, so it can stand beside the real bot.
func (sys *systems) lead(ctx context.Context, run func(context.Context) error) error {
	if sys.kube == nil || sys.DryRun {
		return run(ctx)
	}
	return sys.kube.Lead(ctx, os.Getenv("POD_NAME"), run)
}

func (sys *systems) close() {
	if sys.History == nil {
		return
	}
	if err := sys.History.Close(); err != nil {
		sys.Log.Error(err, "Cannot close the history index")
	}
}

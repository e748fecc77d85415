package serve

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/server"
)

// flags are named as those of Prow's own plugins, wherever these have one.
type flags struct {
	host                          string
	port, healthPort, metricsPort int
	hmacSecretFile                string
	dryRun                        bool
	logLevel                      string

	githubEndpoints     []string
	githubHost          string
	githubTokenPath     string
	githubAppID         int64
	githubAppKeyPath    string
	githubWritesPerHour int

	wardenConfig  string
	configPath    string
	jobConfigPath string
	kubeconfig    string

	gcsCredentials, s3Credentials string
	history                       string
	resync                        time.Duration
}

func (f *flags) register(fs *pflag.FlagSet) {
	fs.SortFlags = false
	fs.StringVar(&f.wardenConfig, "warden-config", "", "the operator's config `file` (required)")
	fs.StringVar(&f.hmacSecretFile, "hmac-secret-file", "/etc/webhook/hmac", "the `file` with the secret that webhooks are signed with")
	fs.BoolVar(&f.dryRun, "dry-run", true, "change nothing, and log what would be done")

	fs.StringVar(&f.githubTokenPath, "github-token-path", "", "the `file` with a GitHub token")
	fs.Int64Var(&f.githubAppID, "github-app-id", 0, "the GitHub App's `number`, in place of a token")
	fs.StringVar(&f.githubAppKeyPath, "github-app-private-key-path", "", "the `file` with the App's private key")
	fs.StringArrayVar(&f.githubEndpoints, "github-endpoint", []string{github.DefaultEndpoint}, "the `URL` of GitHub's API or of a ghproxy; repeat it for fallbacks")
	fs.StringVar(&f.githubHost, "github-host", "github.com", "the `host` of GitHub's web pages")
	fs.IntVar(&f.githubWritesPerHour, "github-writes-per-hour", 0, "the cap on each installation's writes; 0 suits github.com, and -1 lifts it")

	fs.StringVar(&f.configPath, "config-path", "", "Prow's config `file`; with it the bot holds jobs, and needs access to ProwJobs")
	fs.StringVar(&f.jobConfigPath, "job-config-path", "", "the file or `folder` of Prow's job config")
	fs.StringVar(&f.kubeconfig, "kubeconfig", "", "a kubeconfig `file` whose contexts are the build clusters")

	fs.StringVar(&f.history, "history", "", "the SQLite `file` that indexes finished runs; without it runs are not compared")
	fs.StringVar(&f.gcsCredentials, "gcs-credentials-file", "", "the `file` with credentials for private GCS buckets, or \"auto\" for the environment's")
	fs.StringVar(&f.s3Credentials, "s3-credentials-file", "", "the `file` with Prow's S3 credentials, or \"auto\" for the environment's")

	fs.StringVar(&f.host, "host", "", "the `address` to listen on (default all)")
	fs.IntVar(&f.port, "port", 8888, "the port of webhooks, help and the pool pages")
	fs.IntVar(&f.healthPort, "health-port", 8081, "the port of /healthz and /healthz/ready")
	fs.IntVar(&f.metricsPort, "metrics-port", 9090, "the port of /metrics")
	fs.DurationVar(&f.resync, "resync-period", server.DefaultResync, "the pace of all polling, which makes up for lost events")
	fs.StringVar(&f.logLevel, "log-level", "info", "one of debug, info and error")
}

func (f *flags) validate() error {
	var errs []error
	require := func(ok bool, problem string) {
		if !ok {
			errs = append(errs, errors.New(problem))
		}
	}
	isApp := f.githubAppID != 0 || f.githubAppKeyPath != ""
	require(f.wardenConfig != "", "--warden-config is required: scalewarden init writes a first one")
	require(f.hmacSecretFile != "", "--hmac-secret-file is required: unsigned webhooks are never accepted")
	require(isApp != (f.githubTokenPath != ""), "give either --github-token-path, or --github-app-id and --github-app-private-key-path")
	require(!isApp || f.githubAppID > 0 && f.githubAppKeyPath != "", "--github-app-id and --github-app-private-key-path go together")
	require(f.configPath != "" || f.kubeconfig == "", "--kubeconfig needs --config-path, for plank's queues and namespace")
	require(f.configPath != "" || f.jobConfigPath == "", "--job-config-path needs --config-path")
	require(f.resync > 0, fmt.Sprintf("--resync-period must be positive, not %s", f.resync))
	return errors.Join(errs...)
}

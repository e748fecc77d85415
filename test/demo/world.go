package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow/jobconfig"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/internal/server"
	"github.com/scalewarden/scalewarden/plugin"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

//go:embed config samples
var files embed.FS

const (
	jobName    = "pull-project-scale"
	hmacSecret = "demo"
	// you is the login of whoever types, and an admin of the pool.
	you = "you"
)

var repo = ident.Repo{Org: "example", Name: "project"}

// world is the bot and everything around it.
type world struct {
	screen *screen
	github *fakegithub.Server
	prow   *prowtest.Prow
	// dir holds the configuration, the history and the bucket.
	dir               string
	botURL, bucketURL string
	cleanups          []func()
}

func start(ctx context.Context, screen *screen) (_ *world, err error) {
	w := &world{screen: screen}
	defer func() {
		if err != nil {
			w.stop()
		}
	}()
	if w.dir, err = os.MkdirTemp("", "scalewarden-demo-"); err != nil {
		return nil, err
	}
	w.onStop(func() { os.RemoveAll(w.dir) })

	bucket := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(w.dir, "bucket"))))
	w.onStop(bucket.Close)
	// The bot's address goes into its config, so it listens before it is made.
	site := httptest.NewUnstartedServer(nil)
	w.onStop(site.Close)
	w.bucketURL, w.botURL = bucket.URL, "http://"+site.Listener.Addr().String()

	w.github = fakegithub.New(fakegithub.Options{OnEvent: w.deliver})
	w.onStop(w.github.Listen())
	w.github.AddMembers(repo.Org, "author-a", "author-b", you)

	bot, err := w.newBot(ctx)
	if err != nil {
		return nil, err
	}
	site.Config.Handler = bot
	site.Start()

	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	w.onStop(running.Wait)
	w.onStop(cancel)
	running.Go(func() { w.runPlank(ctx) })
	running.Go(func() {
		if err := bot.Run(ctx); err != nil {
			screen.problem(err.Error())
		}
	})
	return w, nil
}

func (w *world) onStop(cleanup func()) { w.cleanups = append(w.cleanups, cleanup) }

func (w *world) stop() {
	w.screen.close()
	for _, cleanup := range slices.Backward(w.cleanups) {
		cleanup()
	}
}

// newBot makes the Prow that the configuration describes, and the bot over it.
func (w *world) newBot(ctx context.Context) (*server.Server, error) {
	if err := os.CopyFS(w.dir, files); err != nil {
		return nil, err
	}
	prowConfig, prowErr := prowconfig.Load(filepath.Join(w.dir, "config/prow.yaml"), nil, nil, "")
	text, readErr := files.ReadFile("config/warden.yaml")
	text = fmt.Appendf(text, "buckets: [%q]\npublicURL: %q\n", w.bucketURL, w.botURL)
	operator, operatorErr := config.ParseOperator("warden.yaml", text)
	secrets, secretsErr := plugin.ParseSecrets([]byte(hmacSecret))

	// A negative verbosity leaves only the bot's errors.
	log := funcr.New(func(_, args string) { w.screen.problem(args) }, funcr.Options{Verbosity: -1})
	client, clientErr := github.New(github.Options{
		Endpoints: []string{w.github.URL}, AppID: fakegithub.AppID, AppKey: fakegithub.AppKey,
		WritesPerMinute: -1, WritesPerHour: -1, Log: log,
	})
	if err := errors.Join(prowErr, readErr, operatorErr, secretsErr, clientErr); err != nil {
		return nil, err
	}
	index, err := history.Open(ctx, filepath.Join(w.dir, "history.db"), history.Options{Log: log})
	if err != nil {
		return nil, err
	}
	w.onStop(func() { index.Close() })

	prow := &server.Prow{Config: prowConfig, Settings: jobconfig.Settings(prowConfig)}
	w.prow = prowtest.New(prowtest.Options{Capacities: prowConfig.Plank.JobQueueCapacities, URL: w.runURL, Report: w.report})
	return server.New(server.Options{
		Config:  func() *config.Operator { return operator },
		Secrets: func() *plugin.Secrets { return secrets },
		Prow:    func() *server.Prow { return prow },
		GitHub:  client, Cluster: w.prow, History: index,
		Resync: time.Second, Log: log, Metrics: prometheus.NewRegistry(),
	})
}

// deliver shows an event, and sends it to the bot as a signed webhook.
func (w *world) deliver(event fakegithub.Event) {
	w.screen.event(event)
	if err := event.Deliver(context.Background(), w.botURL+"/hook", []byte(hmacSecret)); err != nil {
		w.screen.problem(err.Error())
	}
}

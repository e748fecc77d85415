// Package stage runs the whole bot inside a test's process, between a stand-in
// for GitHub, a bucket in memory and, if wanted, a Prow in memory.
package stage

import (
	"cmp"
	"context"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
	"github.com/scalewarden/scalewarden/internal/server"
	"github.com/scalewarden/scalewarden/plugin"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// Secret signs the webhooks.
const Secret = "stage-secret"

// The queues of the Prow in memory, of capacity 1 and 0.
const (
	Queue     = "scale"
	HoldQueue = "scale-hold"
)

// patience is how long a test waits for something that takes milliseconds.
const patience = 2 * time.Minute

// Stage is all that surrounds the bot.
type Stage struct {
	GitHub *fakegithub.Server
	Bucket *fakebucket.Bucket
	// Prow is nil until WithProw is called.
	Prow *prowtest.Prow
	// Options are those of the next bot, and may be changed before Start.
	Options server.Options

	t   testing.TB
	url atomic.Pointer[string]
}

// New returns a stage with no bot on it. Events are lost until one starts.
func New(t testing.TB, now func() time.Time) *Stage {
	t.Helper()
	s := &Stage{t: t, Bucket: &fakebucket.Bucket{}}
	s.GitHub = fakegithub.New(fakegithub.Options{Now: now, OnEvent: s.deliver})
	s.GitHub.SetRepo(fakebucket.Repo, fakegithub.Repo{})
	t.Cleanup(s.GitHub.Listen())
	client, err := github.New(github.Options{
		Endpoints: []string{s.GitHub.URL}, AppID: fakegithub.AppID, AppKey: fakegithub.AppKey, WritesPerMinute: -1, WritesPerHour: -1,
	})
	s.Must(err)
	secrets, err := plugin.ParseSecrets([]byte(Secret))
	s.Must(err)
	s.Options = server.Options{
		Secrets: func() *plugin.Secrets { return secrets }, GitHub: client, GitHubURL: "https://github.example.com",
		GCS: s.Bucket, Resync: 20 * time.Millisecond, Now: now,
	}
	return s
}

// WithProw gives the bot a cluster.
func (s *Stage) WithProw() *Stage {
	capacities := map[string]int{Queue: 1, HoldQueue: 0}
	s.Prow = prowtest.New(prowtest.Options{Now: s.Options.Now, Capacities: capacities})
	settings := &server.Prow{Config: &prowconfig.Config{}, Settings: &prow.Settings{Capacities: capacities}}
	s.Options.Cluster, s.Options.Prow = s.Prow, func() *server.Prow { return settings }
	return s
}

// Start runs a bot that may read the bucket, until stop is called or the test ends.
func (s *Stage) Start(operatorFile string) (stop func()) {
	s.t.Helper()
	operator, err := config.ParseOperator("warden.yaml", []byte("buckets: ["+fakebucket.URL+"]\n"+operatorFile))
	s.Must(err)
	s.Options.Config = func() *config.Operator { return operator }
	bot, err := server.New(s.Options)
	s.Must(err)

	endpoint := httptest.NewServer(bot)
	s.url.Store(&endpoint.URL)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- bot.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		s.url.Store(nil)
		cancel()
		if err := <-done; err != nil {
			s.t.Error(err)
		}
		endpoint.Close()
	})
	s.t.Cleanup(stop)
	return stop
}

// URL returns the address of the bot that runs.
func (s *Stage) URL() string { return *s.url.Load() }

func (s *Stage) deliver(event fakegithub.Event) {
	url := s.url.Load()
	if url == nil {
		return
	}
	// A bot that stops meanwhile loses the event, as a real one would.
	if err := event.Deliver(context.Background(), *url, []byte(Secret)); err != nil && s.url.Load() == url {
		s.t.Errorf("delivering a %s event: %v", event.Type, err)
	}
}

// Fail stores a run and reports it on its commit, as crier does.
func (s *Stage) Fail(run fakebucket.Run) {
	s.Bucket.Add(run)
	s.GitHub.SetStatus(cmp.Or(run.Repo, fakebucket.Repo), run.HeadSHA, github.Status{Context: run.Job, State: github.Failure, Description: "Job failed.", URL: run.Link()})
}

// Await returns once done reports true.
func (s *Stage) Await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s; the comments were %+v", what, s.GitHub.Writes())
		}
	}
}

// Must ends the test on an error.
func (s *Stage) Must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

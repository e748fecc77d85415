package rig

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalewarden/scalewarden/test/fakegithub"
)

const botName = "scalewarden"

type botState struct {
	// BotClient acts as the bot's ServiceAccount. It is nil for an App.
	BotClient client.Client

	serving atomic.Pointer[Bot] // The copy that gets the webhooks.
}

// A Bot is one run of `scalewarden serve`.
type Bot struct {
	site       *Site
	process    *process
	url        *url.URL
	metricsURL string
	started    time.Time
}

// StartBot starts the bot's one pod, or restarts its container. The arguments follow those of the Deployment.
func (s *Site) StartBot(args ...string) *Bot {
	s.t.Helper()
	return s.StartBotPod(botName, args...)
}

// StartBotPod starts a copy of the bot with its own name and volume, and sends it the webhooks once it is ready.
func (s *Site) StartBotPod(name string, args ...string) *Bot {
	s.t.Helper()
	volume := filepath.Join(s.dir, "volumes", name)
	s.must(os.MkdirAll(volume, 0o700))
	container := strings.NewReplacer("=/etc/", "=etc/", "=/var/lib/scalewarden", "="+volume, "$(GITHUB_APP_ID)", strconv.Itoa(fakegithub.AppID))
	argv := []string{s.binary()}
	for _, arg := range s.Deployment().Spec.Template.Spec.Containers[0].Args {
		argv = append(argv, container.Replace(arg))
	}
	port, health, metrics := s.port(), s.port(), s.port()
	argv = append(argv, "--host=127.0.0.1", "--port="+port, "--health-port="+health, "--metrics-port="+metrics,
		"--github-endpoint="+s.Taps.GitHub.server.URL, "--github-writes-per-hour=-1")
	if !s.settings.App {
		argv = append(argv, "--kubeconfig="+botKubeconfig)
	}

	bot := &Bot{
		site:       s,
		started:    time.Now(),
		process:    s.start(name, append(s.environ(s.Taps.Bucket.server.URL), "POD_NAME="+name), append(argv, args...)...),
		url:        &url.URL{Scheme: "http", Host: loopback(port)},
		metricsURL: "http://" + loopback(metrics) + "/metrics",
	}
	ready := "http://" + loopback(health) + s.Deployment().Spec.Template.Spec.Containers[0].ReadinessProbe.HTTPGet.Path
	if old := s.serving.Load(); old == nil || old.Ended() {
		s.serving.Store(bot) // It may act before the rig sees that it is ready.
	}
	s.Await(name+" is ready", func() bool { return answers(web, ready) })
	s.serving.Store(bot)
	return bot
}

// SetWardenQueue edits the bot's config, which it then reloads.
func (s *Site) SetWardenQueue(queue string) {
	s.t.Helper()
	s.settings.WardenQueue = queue
	s.render(wardenConfig)
}

// Command runs a subcommand to its end, as an operator with Prow's config and the cluster's keys, and returns its output.
func (s *Site) Command(args ...string) string {
	s.t.Helper()
	p, err := startProcess(args[0], s.dir, s.environ(s.storage.URL), append(append([]string{s.binary()}, args...),
		"--warden-config="+wardenConfig, "--config-path="+prowConfig, "--job-config-path="+jobConfig, "--kubeconfig="+adminKubeconfig)...)
	s.must(err)
	defer p.kill()
	s.Await(args[0]+" has ended", p.ended)
	if p.err != nil {
		s.t.Fatalf("%s: %v\n%s", args[0], p.err, p.tail(20))
	}
	return string(s.read(p.log))
}

func (s *Site) binary() string { return filepath.Join(s.cluster.root, "bin", botName) }

// AwaitLease waits until this copy leads. It has then renewed the Lease, so it knows that it does.
func (b *Bot) AwaitLease() {
	s := b.site
	s.t.Helper()
	versions := map[string]bool{}
	s.Await(b.process.name+" renews the Lease", func() bool {
		var lease coordinationv1.Lease
		err := s.Client.Get(s.ctx, client.ObjectKey{Namespace: s.Namespace, Name: botName}, &lease)
		if holder := lease.Spec.HolderIdentity; err == nil && holder != nil && *holder == b.process.name && lease.Spec.RenewTime.After(b.started) {
			versions[lease.ResourceVersion] = true
		}
		return len(versions) > 1
	})
}

// Kill ends the bot as kill -9 does. Any goroutine may call it.
func (b *Bot) Kill() { b.process.kill() }

// Stop sends SIGTERM, and fails the test unless the bot then exits with status 0.
func (b *Bot) Stop() {
	b.site.t.Helper()
	b.process.signal(syscall.SIGTERM)
	b.site.Await(b.process.name+" has drained", b.process.ended)
	if b.process.err != nil {
		b.site.t.Fatalf("%s after SIGTERM: %v", b.process.name, b.process.err)
	}
}

// MayExit keeps the test from failing when the bot ends by itself.
func (b *Bot) MayExit() { b.process.expected.Store(true) }

// Ended reports whether the process is gone.
func (b *Bot) Ended() bool { return b.process.ended() }

// PID returns the process's id.
func (b *Bot) PID() int { return b.process.cmd.Process.Pid }

// Metrics returns the text of the metrics page.
func (b *Bot) Metrics() string {
	b.site.t.Helper()
	return b.site.Get(b.metricsURL)
}

// Get returns a page from one of the site's servers, and fails the test unless the status is 200.
func (s *Site) Get(address string) string {
	s.t.Helper()
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		s.t.Fatalf("%s is not on loopback", address)
	}
	resp, err := web.Get(address)
	s.must(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	s.must(err)
	if resp.StatusCode != http.StatusOK {
		s.t.Fatalf("GET %s: %s: %s", address, resp.Status, body)
	}
	return string(body)
}

// PluginURL is the address of the bot's Service.
func (s *Site) PluginURL() string { return s.settings.PluginURL }

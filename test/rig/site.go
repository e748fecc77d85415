package rig

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	kubeconfig "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// Every site has one pool, and these jobs that run in its project.
const (
	Pool      = "scale"
	Queue     = "scale"
	HoldQueue = "scale-hold"

	Held     = "pull-scale"          // Born in the hold queue.
	Serial   = "pull-scale-serial"   // Born in the hold queue, with max_concurrency 1.
	Revived  = "pull-scale-revived"  // Born in the hold queue, without error_on_eviction.
	Unqueued = "pull-scale-unqueued" // Guarded by nothing.
	Periodic = "ci-scale"            // See Options.PeriodicQueue.
)

// Options describe a site. The zero value is an enforced pool of one slot, with the bot as a plugin.
type Options struct {
	// Capacity is the size of the pool.
	Capacity int
	// HoldCapacity lets plank start jobs in the hold queue, as it would in any ordinary queue.
	HoldCapacity int
	// WardenQueue is what the bot's config calls the real queue.
	WardenQueue string
	// Mode is the pool's mode.
	Mode string
	// Boskos runs Boskos, with a dirty project for each slot.
	Boskos bool
	// PeriodicQueue, if set, adds the Periodic job in that queue. StartHorologium triggers it.
	PeriodicQueue string
	// CreateJobs leaves /test to the bot, with Prow's trigger plugin off.
	CreateJobs bool
	// App installs deploy/app: webhooks come straight from GitHub, and the bot cannot reach the cluster.
	App bool
}

// A Site is one Prow installation for one test, serving one repository. Its methods fail the test on any error, so
// only the test's own goroutine may call them, unless they say otherwise.
type Site struct {
	// Client is the cluster's administrator, with no cache.
	Client client.Client
	// Namespace holds the ProwJobs and the bot.
	Namespace string
	// Taps are on the bot's connections.
	Taps struct{ GitHub, Kubernetes, Bucket, Boskos, Webhooks *Tap }

	t            *testing.T
	ctx          context.Context
	cluster      *Cluster
	dir          string
	podNamespace string
	settings     settings
	cache        cache.Cache
	pods         podLog
	processes    []*process
	servers      []*httptest.Server

	gitHubState
	storageState
	botState
	hookAddress, boskosURL string

	mu         sync.Mutex
	complaints []string
}

// settings fill the templates.
type settings struct {
	Options
	Namespace, PodNamespace       string
	DeckURL, PluginURL, BoskosURL string
}

// NewSite starts Prow and installs the bot's manifests. StartBot starts the bot.
func (c *Cluster) NewSite(t *testing.T, o Options) *Site {
	t.Helper()
	o.Capacity, o.Mode, o.WardenQueue = cmp.Or(o.Capacity, 1), cmp.Or(o.Mode, "enforce"), cmp.Or(o.WardenQueue, Queue)
	id := c.sites.Add(1)
	s := &Site{
		Client: c.client, Namespace: fmt.Sprintf("prow-%d", id), podNamespace: fmt.Sprintf("test-pods-%d", id),
		t: t, ctx: t.Context(), cluster: c, dir: t.TempDir(),
	}
	s.settings = settings{Options: o, Namespace: s.Namespace, PodNamespace: s.podNamespace}
	t.Cleanup(s.close)

	s.createNamespaces()
	s.startCache()
	s.startKubelet()
	s.startStorage()
	s.startGitHub()
	s.writeKubeconfig(adminKubeconfig, c.config.Host, s.read(c.config.CAFile), c.config.BearerToken)
	if o.Boskos {
		s.startBoskos()
	}
	s.install()
	s.startProw()
	return s
}

func (s *Site) createNamespaces() {
	restricted := map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	s.must(s.Client.Create(s.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace, Labels: restricted}}))
	s.must(s.Client.Create(s.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.podNamespace}}))
}

// startCache watches the site's jobs and pods, so that waiting for them costs the API server nothing.
func (s *Site) startCache() {
	var err error
	s.cache, err = cache.New(s.cluster.config, cache.Options{
		Scheme: s.Client.Scheme(),
		Mapper: s.Client.RESTMapper(),
		ByObject: map[client.Object]cache.ByObject{
			&prowv1.ProwJob{}: {Namespaces: map[string]cache.Config{s.Namespace: {}}},
			&corev1.Pod{}:     {Namespaces: map[string]cache.Config{s.podNamespace: {}}},
		},
	})
	s.must(err)
	go func() {
		if err := s.cache.Start(s.ctx); err != nil {
			s.Complain("watch the cluster: " + err.Error())
		}
	}()
	s.cache.WaitForCacheSync(s.ctx)
}

func (s *Site) close() {
	for _, p := range slices.Backward(s.processes) {
		if err := p.crashed(); err != nil {
			s.t.Error(err)
		}
		p.kill()
	}
	for _, server := range slices.Backward(s.servers) {
		server.CloseClientConnections()
		server.Close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, complaint := range slices.Compact(s.complaints) {
		s.t.Error(complaint)
	}
	if s.t.Failed() {
		s.t.Log(s.postMortem())
	}
}

// postMortem describes the jobs and ends each log. Restarts of one program share a log.
func (s *Site) postMortem() string {
	var b strings.Builder
	var jobs prowv1.ProwJobList
	if err := s.Client.List(context.Background(), &jobs, client.InNamespace(s.Namespace)); err != nil {
		fmt.Fprintln(&b, "list the jobs:", err)
	}
	b.WriteString("\n--- jobs\n")
	for _, job := range jobs.Items {
		fmt.Fprintf(&b, "%s %s #%d in %q: %s, %q\n", job.Name, job.Spec.Job, Pull(job), job.Spec.JobQueueName, job.Status.State, job.Status.Description)
	}
	b.WriteString(s.describeComments())
	shown := map[string]bool{}
	for _, p := range s.processes {
		if !shown[p.name] {
			shown[p.name] = true
			lines := 10
			if strings.HasPrefix(p.name, botName) {
				lines = 50
			}
			b.WriteString(p.tail(lines))
		}
	}
	return b.String()
}

// Await waits until done returns true. It fails the test after a long time, or as soon as a component crashes.
func (s *Site) Await(what string, done func() bool) {
	s.t.Helper()
	s.must(s.cluster.await(what, func() bool { return s.complained() || done() }, s.processes...))
	if s.complained() {
		s.t.Fatalf("stopped waiting until %s", what)
	}
}

// AwaitLog waits until the named component has logged text.
func (s *Site) AwaitLog(component, text string) {
	s.t.Helper()
	s.Await(fmt.Sprintf("%s logs %q", component, text), func() bool {
		return bytes.Contains(s.read(filepath.Join(s.dir, component+".log")), []byte(text))
	})
}

// Complain fails the test from any goroutine, even one that outlives it.
func (s *Site) Complain(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.complaints = append(s.complaints, text)
}

func (s *Site) complained() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.complaints) > 0
}

func (s *Site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// start runs a component until the test ends.
func (s *Site) start(name string, env []string, argv ...string) *process {
	s.t.Helper()
	p, err := startProcess(name, s.dir, env, argv...)
	s.must(err)
	s.processes = append(s.processes, p)
	return p
}

func (s *Site) environ(storageURL string) []string {
	return append(s.cluster.Environ(s.dir), "STORAGE_EMULATOR_HOST="+storageURL)
}

func (s *Site) port() string {
	s.t.Helper()
	port, err := s.cluster.ports.reserve()
	s.must(err)
	return port
}

func (s *Site) read(path string) []byte {
	s.t.Helper()
	data, err := os.ReadFile(path)
	s.must(err)
	return data
}

// write replaces a file under the site's folder in one step, as the kubelet does in a mounted ConfigMap.
func (s *Site) write(name string, data []byte) {
	s.t.Helper()
	path, draft := filepath.Join(s.dir, name), filepath.Join(s.dir, "draft")
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(draft, data, 0o600))
	s.must(os.Rename(draft, path))
}

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// render writes the template of the file's base name.
func (s *Site) render(name string) {
	s.t.Helper()
	var text bytes.Buffer
	s.must(templates.ExecuteTemplate(&text, filepath.Base(name), s.settings))
	s.write(name, text.Bytes())
}

// writeKubeconfig gives the file a folder of its own, because Prow restarts when anything beside it changes.
func (s *Site) writeKubeconfig(name, server string, ca []byte, token string) {
	s.t.Helper()
	data, err := clientcmd.Write(kubeconfig.Config{
		Clusters:       map[string]*kubeconfig.Cluster{"default": {Server: server, CertificateAuthorityData: ca}},
		AuthInfos:      map[string]*kubeconfig.AuthInfo{"default": {Token: token}},
		Contexts:       map[string]*kubeconfig.Context{"default": {Cluster: "default", AuthInfo: "default", Namespace: s.Namespace}},
		CurrentContext: "default",
	})
	s.must(err)
	s.write(name, data)
}

// Package rig runs the built scalewarden beside the real programs that it works with.
//
// A [Cluster] is one etcd and kube-apiserver, shared by the tests of a package. Each test gets a [Site] in it: its own
// namespaces, its own hook, plank, crier and, on request, horologium and Boskos, and the bot under the manifests in
// deploy/. GitHub, the bucket, Deck's links and the kubelet are played by the test process.
//
// `make test-e2e` installs the programs. Nothing here reaches beyond loopback, and a run fails if a child tries to.
package rig

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

const pollInterval = 50 * time.Millisecond

var patience = flag.Duration("patience", 4*time.Minute, "how long any one wait may take before its test fails")

// A Cluster is a Kubernetes control plane with Prow's and Boskos's CRDs, and no nodes that run anything.
type Cluster struct {
	root      string // The repository.
	dir       string
	ports     ports
	processes []*process
	config    *rest.Config
	client    client.Client
	sites     atomic.Int32

	// outside is every child's proxy and metadata server. It refuses each request and remembers it.
	outside *httptest.Server
	mu      sync.Mutex
	strays  []string
}

// Run starts the cluster, runs the tests, stops the cluster and returns the exit code for TestMain.
func (c *Cluster) Run(m *testing.M) int {
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	defer c.stop()

	code := 1
	if err := c.start(); err != nil {
		fmt.Fprintln(os.Stderr, "start the cluster:", err)
	} else {
		code = m.Run()
	}
	if code != 0 {
		for _, p := range c.processes {
			fmt.Fprint(os.Stderr, p.tail(10))
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.strays) > 0 {
		slices.Sort(c.strays)
		fmt.Fprintln(os.Stderr, "FAIL: a child process tried to leave loopback:", slices.Compact(c.strays))
		return 1
	}
	return code
}

func (c *Cluster) start() (err error) {
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	if assets == "" {
		return errors.New("KUBEBUILDER_ASSETS does not name a folder with kube-apiserver and etcd; `make test-e2e` sets one up")
	}
	if c.root, err = repositoryRoot(); err != nil {
		return err
	}
	if c.dir, err = os.MkdirTemp("", "scalewarden-cluster-"); err != nil {
		return err
	}
	c.outside = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.strays = append(c.strays, r.Method+" "+r.RequestURI)
		http.Error(w, "tests stay on loopback", http.StatusForbidden)
	}))
	if err := c.startControlPlane(assets); err != nil {
		return err
	}

	types := runtime.NewScheme()
	if err := errors.Join(scheme.AddToScheme(types), prowv1.AddToScheme(types)); err != nil {
		return err
	}
	if c.client, err = client.New(c.config, client.Options{Scheme: types}); err != nil {
		return err
	}
	if err := c.installCRDs(); err != nil {
		return err
	}
	return c.client.Create(context.Background(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}})
}

func (c *Cluster) startControlPlane(assets string) error {
	var etcdPort, peerPort, apiPort string
	for _, port := range []*string{&etcdPort, &peerPort, &apiPort} {
		var err error
		if *port, err = c.ports.reserve(); err != nil {
			return err
		}
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	token := rand.Text()
	if err := errors.Join(
		os.WriteFile(filepath.Join(c.dir, "sa.key"), pemKey(key), 0o600),
		os.WriteFile(filepath.Join(c.dir, "tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
	); err != nil {
		return err
	}

	etcdURL, peerURL := "http://"+loopback(etcdPort), "http://"+loopback(peerPort)
	for _, argv := range [][]string{{
		filepath.Join(assets, "etcd"), "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls=" + etcdURL, "--advertise-client-urls=" + etcdURL,
		"--listen-peer-urls=" + peerURL, "--initial-advertise-peer-urls=" + peerURL, "--initial-cluster=default=" + peerURL,
	}, {
		filepath.Join(assets, "kube-apiserver"), "--etcd-servers=" + etcdURL, "--cert-dir=certs",
		"--bind-address=127.0.0.1", "--secure-port=" + apiPort, "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=192.0.2.0/24", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-issuer=https://issuer.example.com", "--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key",
		// No controller runs to give each namespace its default ServiceAccount.
		"--disable-admission-plugins=ServiceAccount", "--enable-priority-and-fairness=false",
	}} {
		p, err := startProcess(filepath.Base(argv[0]), c.dir, c.Environ(c.dir), argv...)
		if err != nil {
			return err
		}
		c.processes = append(c.processes, p)
	}

	c.config = &rest.Config{
		Host:            "https://" + loopback(apiPort),
		BearerToken:     token,
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
		TLSClientConfig: rest.TLSClientConfig{CAFile: filepath.Join(c.dir, "certs", "apiserver.crt")},
	}
	// The server writes its certificate first and its key second.
	return c.await("the API server is ready", func() bool {
		if _, err := os.Stat(filepath.Join(c.dir, "certs", "apiserver.key")); err != nil {
			return false
		}
		admin, err := rest.HTTPClientFor(c.config)
		return err == nil && answers(admin, c.config.Host+"/readyz")
	})
}

func (c *Cluster) stop() {
	for _, p := range slices.Backward(c.processes) {
		p.kill()
	}
	if c.outside != nil {
		c.outside.Close()
	}
	c.ports.release()
	os.RemoveAll(c.dir)
}

// Environ is a child's whole environment. It inherits no credentials, and Go sends all but loopback through the proxy.
func (c *Cluster) Environ(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home,
		"HTTP_PROXY=" + c.outside.URL, "HTTPS_PROXY=" + c.outside.URL,
		"GCE_METADATA_HOST=" + c.outside.Listener.Addr().String(), "AWS_EC2_METADATA_DISABLED=true",
		// Without this, Google's storage client looks for credentials at the metadata address. A site overrides it.
		"STORAGE_EMULATOR_HOST=" + c.outside.URL,
	}
}

// await polls until done returns true. It gives up when the control plane or one of the given processes crashes.
func (c *Cluster) await(what string, done func() bool, watched ...*process) error {
	for deadline := time.Now().Add(*patience); !done(); time.Sleep(pollInterval) {
		for _, p := range slices.Concat(c.processes, watched) {
			if err := p.crashed(); err != nil {
				return fmt.Errorf("wait until %s: %w", what, err)
			}
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("waited %v in vain until %s", *patience, what)
		}
	}
	return nil
}

// Root returns the repository's top folder.
func (c *Cluster) Root() string { return c.root }

// Tool returns the path of one of Prow's or Boskos's programs.
func (c *Cluster) Tool(name string) string { return filepath.Join(c.root, ".tools", name) }

func repositoryRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "e2e.mk")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("the working directory is outside the repository")
}

// answers reports whether a GET of url succeeds.
func answers(via *http.Client, url string) bool {
	resp, err := via.Get(url)
	if err != nil {
		return false
	}
	resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

func pemKey(key *rsa.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

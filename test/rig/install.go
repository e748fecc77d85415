package rig

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// install applies deploy/ in the site's namespaces, and lays out what the bot's container would have mounted.
func (s *Site) install() {
	overlays := []string{"plugin", "build-cluster"}
	if s.settings.App {
		overlays = []string{"app"}
	}
	namespaces := strings.NewReplacer(
		"namespace: prow\n", "namespace: "+s.Namespace+"\n",
		"namespace: scalewarden\n", "namespace: "+s.Namespace+"\n",
		"namespace: test-pods\n", "namespace: "+s.podNamespace+"\n",
	)
	if s.settings.CreateJobs {
		// The file is not in the overlay, which would give it this namespace.
		role := string(s.read(filepath.Join(s.cluster.root, "deploy", "plugin", "role-trigger.yaml")))
		role = strings.ReplaceAll(role, "metadata:\n", "metadata:\n  namespace: "+s.Namespace+"\n")
		s.must(s.cluster.create([]byte(role)))
	}
	for _, overlay := range overlays {
		manifest, err := s.cluster.kustomize(overlay)
		s.must(err)
		s.must(s.cluster.create([]byte(namespaces.Replace(string(manifest)))))
	}
	if !s.settings.App {
		s.connectServiceAccount()
	}

	// This tap is the Service. With no bot behind it, a delivery is lost.
	s.Taps.Webhooks = s.newTap(proxyTo(func() *url.URL {
		if bot := s.serving.Load(); bot != nil {
			return bot.url
		}
		return &url.URL{}
	}))
	s.Taps.Webhooks.server.Start()
	s.settings.PluginURL = s.Taps.Webhooks.server.URL
	s.render(wardenConfig)
}

// Deployment returns the bot's Deployment, as the API server accepted it.
func (s *Site) Deployment() appsv1.Deployment {
	s.t.Helper()
	var deployment appsv1.Deployment
	s.must(s.Client.Get(s.ctx, client.ObjectKey{Namespace: s.Namespace, Name: botName}, &deployment))
	return deployment
}

// connectServiceAccount gives the bot a real token for its ServiceAccount, and waits until its Roles and the policy apply.
func (s *Site) connectServiceAccount() {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: botName}}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	s.must(s.Client.SubResource("token").Create(s.ctx, account, token))

	config := rest.AnonymousClientConfig(s.cluster.config)
	s.tapKubernetes(config)
	tap := s.Taps.Kubernetes.server
	s.writeKubeconfig(botKubeconfig, tap.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: tap.Certificate().Raw}), token.Status.Token)

	config.BearerToken = token.Status.Token
	var err error
	s.BotClient, err = client.New(config, client.Options{Scheme: s.Client.Scheme(), Mapper: s.Client.RESTMapper()})
	s.must(err)
	// The authorizer learns of Roles and bindings in order, and those for pods came last.
	s.Await("the bot's Roles apply", func() bool {
		return apierrors.IsNotFound(s.BotClient.Get(s.ctx, client.ObjectKey{Namespace: s.podNamespace, Name: "absent"}, &corev1.Pod{}))
	})
	// Likewise, the policy on ConfigMaps came after that on ProwJobs.
	s.Await("the admission policies apply", func() bool {
		err := s.BotClient.Create(s.ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "unwanted"}}, client.DryRunAll)
		return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "may create only")
	})
}

// Releases returns the name of the job that a request to Kubernetes moves to the real queue, or "".
func Releases(r *http.Request) string {
	if r.Method != http.MethodPatch {
		return ""
	}
	var patch []struct {
		Op, Path string
		Value    json.RawMessage
	}
	if json.Unmarshal(Body(r), &patch) != nil {
		return ""
	}
	for _, step := range patch {
		if step.Op != "test" && step.Path == "/spec/job_queue_name" && string(step.Value) == strconv.Quote(Queue) {
			return path.Base(r.URL.Path)
		}
	}
	return ""
}

// tapKubernetes fails the test whenever the manifests forbid something that the bot tries.
func (s *Site) tapKubernetes(anonymous *rest.Config) {
	address, err := url.Parse(anonymous.Host)
	s.must(err)
	proxy := proxyTo(func() *url.URL { return address })
	proxy.Transport, err = rest.TransportFor(anonymous)
	s.must(err)
	proxy.ModifyResponse = func(resp *http.Response) error {
		if resp.StatusCode != http.StatusForbidden {
			return nil
		}
		body, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		resp.Body = io.NopCloser(bytes.NewReader(body))
		s.Complain(fmt.Sprintf("deploy/ forbids the bot's %s %s: %q", resp.Request.Method, resp.Request.URL.Path, body))
		return err
	}
	s.Taps.Kubernetes = s.newTap(proxy)
	s.Taps.Kubernetes.server.StartTLS()
}

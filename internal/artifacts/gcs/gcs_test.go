package gcs_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fsouza/fake-gcs-server/fakestorage"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/artifacts/gcs"
	"github.com/scalewarden/scalewarden/internal/artifacts/storetest"
)

// emulate makes handler the GCS of this test.
func emulate(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("STORAGE_EMULATOR_HOST", server.Listener.Addr().String())
	t.Setenv("GCE_METADATA_HOST", server.Listener.Addr().String())
	return server
}

func newStore(t *testing.T, opts gcs.Options) *gcs.Store {
	t.Helper()
	store, err := gcs.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func readLog(t *testing.T, store *gcs.Store) ([]byte, error) {
	t.Helper()
	run, err := artifacts.New(artifacts.Options{Allow: artifacts.AllowEverything(), GCS: store}).Open(t.Context(), "gs://ci-logs/logs/job/1")
	if err != nil {
		t.Fatal(err)
	}
	return run.ReadFile(t.Context(), "build-log.txt", 100)
}

func TestStore(t *testing.T) {
	var objects []fakestorage.Object
	for name, data := range storetest.Objects(artifacts.GCS) {
		object := fakestorage.Object{ObjectAttrs: fakestorage.ObjectAttrs{BucketName: storetest.Bucket, Name: name}, Content: data}
		if name == storetest.EncodedObject {
			object.ContentEncoding = "gzip"
		}
		objects = append(objects, object)
	}
	fake, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, PublicHost: "127.0.0.1", InitialObjects: objects})
	if err != nil {
		t.Fatal(err)
	}
	emulate(t, storetest.Cutting(t, fake.HTTPHandler()))
	storetest.Test(t, artifacts.GCS, artifacts.Options{GCS: newStore(t, gcs.Options{})})
}

func TestCredentialsAreUsedOnlyWhenConfigured(t *testing.T) {
	server := emulate(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			fmt.Fprint(w, `{"access_token": "granted", "expires_in": 3600}`)
		case r.Header.Get("Authorization") == "Bearer granted":
			fmt.Fprint(w, "private")
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	keyFile := writeKey(t, server.URL+"/token")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", keyFile)

	if _, err := readLog(t, newStore(t, gcs.Options{})); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("with no credentials configured: got %v, want a refusal", err)
	}
	for _, file := range []string{keyFile, artifacts.AmbientCredentials} {
		if data, err := readLog(t, newStore(t, gcs.Options{CredentialsFile: file})); string(data) != "private" {
			t.Errorf("with %s: got %q, %v", file, data, err)
		}
	}
	if _, err := gcs.New(gcs.Options{CredentialsFile: keyFile + ".absent"}); err == nil || !strings.Contains(err.Error(), ".absent") {
		t.Errorf("a missing file gives %v, want an error that names it", err)
	}
}

func writeKey(t *testing.T, tokenURL string) string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(map[string]string{
		"type":         "service_account",
		"client_email": "bot@example.com",
		"private_key":  string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		"token_uri":    tokenURL,
	})
	file := filepath.Join(t.TempDir(), "key.json")
	if err := errors.Join(err, os.WriteFile(file, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestRedirectsAreRefused(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	emulate(t, http.RedirectHandler(elsewhere.URL, http.StatusFound))
	if _, err := readLog(t, newStore(t, gcs.Options{})); !errors.Is(err, artifacts.ErrNotAllowed) {
		t.Errorf("got %v, want %v", err, artifacts.ErrNotAllowed)
	}
}

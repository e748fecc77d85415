package s3_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/artifacts/s3"
	"github.com/scalewarden/scalewarden/internal/artifacts/storetest"
)

// emulate makes handler the S3 of this test, and hides the machine's own AWS settings.
func emulate(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "", "AWS_PROFILE": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_ACCESS_KEY_ID": "ambient", "AWS_SECRET_ACCESS_KEY": "unused",
	} {
		t.Setenv(name, value)
	}
	return server
}

func newStore(t *testing.T, opts s3.Options) *s3.Store {
	t.Helper()
	store, err := s3.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func readLog(t *testing.T, store *s3.Store) ([]byte, error) {
	t.Helper()
	run, err := artifacts.New(artifacts.Options{Allow: artifacts.AllowEverything(), S3: store}).Open(t.Context(), "s3://ci-logs/logs/job/1")
	if err != nil {
		t.Fatal(err)
	}
	return run.ReadFile(t.Context(), "build-log.txt", 1000)
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "s3.json")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestStore(t *testing.T) {
	backend := s3mem.New()
	if err := backend.CreateBucket(storetest.Bucket); err != nil {
		t.Fatal(err)
	}
	for name, data := range storetest.Objects(artifacts.S3) {
		headers := map[string]string{}
		if name == storetest.EncodedObject {
			headers["Content-Encoding"] = "gzip"
		}
		if _, err := backend.PutObject(storetest.Bucket, name, headers, bytes.NewReader(data), int64(len(data)), nil); err != nil {
			t.Fatal(err)
		}
	}
	emulate(t, storetest.Cutting(t, gofakes3.New(backend).Server()))
	storetest.Test(t, artifacts.S3, artifacts.Options{S3: newStore(t, s3.Options{})})
}

func TestCredentialsAreUsedOnlyWhenConfigured(t *testing.T) {
	// This bucket is in another region, and answers with whom it was asked by.
	server := emulate(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, scope, signed := strings.Cut(r.Header.Get("Authorization"), "Credential=")
		switch {
		case !signed:
			w.WriteHeader(http.StatusForbidden)
		case !strings.Contains(scope, "/eu-west-1/"):
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
			w.WriteHeader(http.StatusMovedPermanently)
		default:
			fmt.Fprint(w, strings.Split(scope, "/")[0])
		}
	}))
	if _, err := readLog(t, newStore(t, s3.Options{})); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("with no credentials configured: got %v, want a refusal", err)
	}
	prowFile := fmt.Sprintf(`{"endpoint": %q, "insecure": true, "s3_force_path_style": true, "access_key": "from-file", "secret_key": "x"}`, server.Listener.Addr())
	tests := map[string]struct{ file, want string }{
		"Prow's file":         {writeFile(t, prowFile), "from-file"},
		"a file with no keys": {writeFile(t, `{"region": "eu-west-1"}`), "ambient"},
		"ambient credentials": {artifacts.AmbientCredentials, "ambient"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got, err := readLog(t, newStore(t, s3.Options{CredentialsFile: tt.file})); string(got) != tt.want {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestWrongCredentialsFile(t *testing.T) {
	for content, want := range map[string]string{`{"access_key": "a"}`: "secret_key", `[default]`: "invalid character"} {
		if _, err := s3.New(s3.Options{CredentialsFile: writeFile(t, content)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want an error with %q", content, err, want)
		}
	}
}

func TestRedirectsAreRefused(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	emulate(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	if _, err := readLog(t, newStore(t, s3.Options{})); !errors.Is(err, artifacts.ErrNotAllowed) {
		t.Errorf("got %v, want %v", err, artifacts.ErrNotAllowed)
	}
}

package serve

import (
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
)

func TestServeRefusesToStartAndSaysWhy(t *testing.T) {
	t.Setenv("STORAGE_EMULATOR_HOST", "127.0.0.1:1")
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"hmac": "secret\n", "token": "token\n", "empty": "\n", "warden.yaml": "buckets: [gs://ci-logs]", "wrong.yaml": "# pools\npols: {}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())

	// The port is taken, so no case can get as far as serving.
	good := "--host=127.0.0.1 --port=" + port + " --github-endpoint=http://127.0.0.1:1 --hmac-secret-file=hmac --warden-config=warden.yaml --github-token-path=token "
	const app = "--github-token-path= --github-app-id=1 "
	for flags, want := range map[string]string{
		"":                           "--port: listen tcp",
		"--hmac-secret-file=":        "unsigned webhooks are never accepted",
		"--hmac-secret-file=empty":   "--hmac-secret-file: the HMAC secret is empty",
		"--hmac-secret-file=absent":  "--hmac-secret-file: open absent",
		"--warden-config=":           "--warden-config is required",
		"--warden-config=wrong.yaml": `wrong.yaml:2: unknown key "pols"`,
		"--github-token-path=":       "give either --github-token-path",
		"--github-token-path=empty":  "--github-token-path: the file must hold one token",
		"--github-app-id=1":          "give either --github-token-path",
		app:                          "go together",
		app + "--github-app-private-key-path=token": "--github-app-private-key-path: invalid key",
		"--kubeconfig=kubeconfig":                   "--kubeconfig needs --config-path",
		"--config-path=absent":                      "loading Prow's config",
		"--log-level=loud":                          "--log-level is one of",
		"--resync-period=0":                         "--resync-period must be positive",
	} {
		cmd := Command()
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
		cmd.SetArgs(strings.Fields(good + flags))
		if err := cmd.Execute(); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("with %q: got %v, want %q", flags, err, want)
		}
	}
}

func TestTheLogHidesSecretsInErrors(t *testing.T) {
	var out strings.Builder
	log, err := newLog(&out, "info")
	if err != nil {
		t.Fatal(err)
	}
	log.V(1).Info("Detail")
	log.Error(errors.New("get https://user:hunter2@bucket.example.com/log"), "Failed")
	if got := out.String(); strings.Contains(got, "hunter2") || strings.Contains(got, "Detail") || !strings.Contains(got, "bucket.example.com") {
		t.Errorf("got %s", got)
	}
}

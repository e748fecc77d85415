package inert_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/scalewarden/scalewarden/internal/inert"
)

// filler makes up a secret at run time, so that no scanner takes this file for a leak.
func filler(n int) string { return strings.Repeat("aB3dE6gH9k", n/10+1)[:n] }

func TestRedactHidesSecrets(t *testing.T) {
	// In each line, the secret takes the place of §.
	tests := map[string]struct{ line, secret string }{
		"GitHub token":             {"using § now", "ghs_" + filler(36)},
		"fine-grained token":       {"§", "github_pat_" + filler(40)},
		"AWS key ID":               {"id §.", "AKIA" + strings.ToUpper(filler(16))},
		"AWS secret key":           {"+ export AWS_SECRET_ACCESS_KEY=§", filler(20) + "/+" + filler(18)},
		"AWS credentials file":     {"aws_secret_access_key = §", filler(40)},
		"Google access token":      {"got §", "ya29." + filler(40)},
		"Google API key":           {"§", "AIza" + filler(35)},
		"Slack token":              {"§", "xoxb-" + filler(20)},
		"Slack webhook":            {"https://hooks.slack.com/services/§", "T0/B0/" + filler(24)},
		"OpenShift token":          {"as §", "sha256~" + filler(43)},
		"Azure connection string":  {"AccountName=a;AccountKey=§;Suffix=b", filler(40) + "=="},
		"JSON web token":           {"sa §", "eyJ" + filler(20) + ".eyJ" + filler(30) + "." + filler(20)},
		"kubeconfig key":           {"    client-key-data: §", "LS0tLS1CRUdJTi" + filler(80)},
		"bootstrap token":          {"kubeadm join --token § --v=5", "abcdef.0123456789abcdef"},
		"password in a URL":        {"clone https://§@example.com/r.git failed", "user:p@ss"},
		"token in a URL":           {"https://§@example.com", filler(40)},
		"database URL":             {"postgres://§@db:5432/x", "admin:hunter2"},
		"signed URL":               {"GET https://example.com/o?a=1&X-Goog-Signature=§&b=2", filler(64)},
		"bearer header":            {`curl -H "Authorization: Bearer §" x`, "abc"},
		"Go's header map":          {"map[Authorization:[Basic §]]", filler(12)},
		"cookie":                   {"Cookie: §", "sid=abc; other=def"},
		"registry auth":            {`{"auth":"§"}`, filler(24)},
		"curl user":                {"curl -s -u admin:§ example.com", "hunter2"},
		"login flag":               {"docker login -u me -p § example.com", "hunter2"},
		"password flag":            {"tool --db-password=§ --v=2", "hunter"},
		"quoted value":             {`PASSWORD="§" make`, "two words"},
		"JSON":                     {`{"client_secret": "§", "a": 1}`, `x\"y`},
		"JSON inside JSON":         {`{"msg":"{\"password\":\"§\"}"}`, "hunter"},
		"YAML password":            {"  password: §", "hunter"},
		"Go struct":                {"{User:a Token:§ B:c}", filler(12)},
		"a pod's variable in YAML": {"  - name: DB_PASSWORD\n    value: §", "hunter"},
		"a pod's variable in JSON": {`{"name":"API_TOKEN","value":"§"}`, "hunter"},
		"a pod's variable in Go":   {"EnvVar{Name:CLIENT_SECRET,Value:§,ValueFrom:nil,}", "hunter"},
		"a cut-off quote":          {`"token": "§`, filler(12)},
		"private key":              {"-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----\nok", filler(64) + "\n" + filler(9)},
		"start of a key":           {"-----BEGIN PRIVATE KEY-----\n§", filler(30)},
		"middle of a key":          {"§\n§", filler(64)},
		"end of a key":             {"§\n-----END PRIVATE KEY-----", filler(10) + "=="},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got, want := inert.Redact(strings.ReplaceAll(tt.line, "§", tt.secret)), strings.ReplaceAll(tt.line, "§", inert.Redacted)
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if again := inert.Redact(got); again != got {
				t.Errorf("a second pass changed it to %q", again)
			}
		})
	}
}

func TestRedactKeepsWhatExplainsAFailure(t *testing.T) {
	for _, line := range []string{
		"failed to get token: unauthorized",
		"oauth2: cannot fetch token: 400 Bad Request",
		"cannot refresh token: invalid_grant",
		"An error occurred (ExpiredToken): The security token included in the request is expired",
		"ExpiredToken: The provided token has expired",
		`failed to get secret: secrets "webhook-cert" not found`,
		`"Failed to sync" secret="kube-system/webhook-cert" err="timed out"`,
		"failed to fetch token: context.DeadlineExceeded",
		"error dialing prow@192.0.2.7:22: connection timed out",
		"ssh://git@example.com/org/repo.git",
		"example.com:5000/img@sha256:" + strings.Repeat("0123456789abcdef", 4),
		strings.Repeat("0123456789abcdef", 4),
		"--github-token-path=/etc/github/oauth --token-file /etc/token",
		"automountServiceAccountToken: false",
		`export TOKEN=${TOKEN} PASSWORD=***`,
		"Authorization: Bearer <masked>",
		"invalid bearer token, token lookup failed",
		"SyntaxError: Unexpected token: punc (})",
		`syntax error near unexpected token: "("`,
		"pod task-sk-0123456789abcdef0123456789abcdef-x is pending",
		"{Secret:(*v1.SecretVolumeSource)(nil)} csiNodeExpandSecret=on",
		"map[key=value] ?key=app",
		"{Name:API_TOKEN Value: ValueFrom:nil} {Name:TOKEN_TTL Value:1h}",
	} {
		if got := inert.Redact(line); got != line {
			t.Errorf("Redact(%q) = %q", line, got)
		}
	}
}

func TestRedactorAddsPatterns(t *testing.T) {
	redactor, err := inert.NewRedactor(`corp-\d+`, `pin (\d+)`, `z*`)
	if err != nil {
		t.Fatal(err)
	}
	got := redactor.Redact("corp-\x1b[1m42, pin 1234, password=x1")
	if want := "[redacted], pin [redacted], password=[redacted]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := inert.NewRedactor("("); err == nil || !strings.Contains(err.Error(), `"("`) {
		t.Errorf("a broken pattern gives %v, want an error that names it", err)
	}
}

func TestCutNeverShowsHalfASecret(t *testing.T) {
	line := "é clone https://user:hunter2hunter2@example.com/repo failed"
	for _, tail := range []string{"", strings.Repeat(" and so on", 5000)} {
		for limit := range len(line) + 2 {
			got := inert.Cut(line+tail, limit)
			if len(got) > limit || !utf8.ValidString(got) || strings.Contains(got, "user") {
				t.Errorf("Cut(…, %d) = %q", limit, got)
			}
		}
	}
}

func TestCutMarksWhatItDrops(t *testing.T) {
	tests := map[string]struct {
		text, want string
	}{
		"fits":                         {"0123456789", "0123456789"},
		"too long":                     {"0123456789a", "0123456…"},
		"far too long":                 {strings.Repeat("0123456789", 1<<17), "0123456…"},
		"a huge text that is a secret": {"token=" + filler(1<<20), "token=[…"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := inert.Cut(tt.text, 10); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

package builtin

import (
	"slices"
	"testing"

	"github.com/scalewarden/scalewarden/internal/signature"
)

func all(t *testing.T) []signature.Signature {
	t.Helper()
	list, err := Signatures()
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestEverySignatureMeetsItsExamples(t *testing.T) {
	seen := map[string]bool{}
	hints, err := Hints()
	if err != nil {
		t.Fatal(err)
	}
	commands, err := Commands()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range slices.Concat(all(t), hints, commands) {
		if err := s.Validate(); err != nil {
			t.Error(err)
		}
		if len(s.Examples.Match) == 0 || len(s.Examples.NoMatch) == 0 {
			t.Errorf("%s needs an example that matches and one that does not", s.ID)
		}
		if seen[s.ID] {
			t.Errorf("%s is defined twice, so one would replace the other", s.ID)
		}
		seen[s.ID] = true
	}
}

func TestRoutineLinesNameNoCause(t *testing.T) {
	set, err := signature.Compile(all(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		" - The resource 'projects/p/global/firewalls/e2e-minion-http-alt' was not found",
		"ERROR: (gcloud.compute.scp) [/usr/bin/scp] exited with return code [1].",
		"go: downloading example.com/go-errors/errors v1.4.2",
		"request.go:700] Waited for 1.4s due to client-side throttling, not priority and fairness",
		`Error from server (AlreadyExists): namespaces "e2e" already exists`,
		`pods "web" is forbidden: exceeded quota: test-quota, requested: pods=1`,
		"leaderelection.go:330] failed to acquire lease kube-system/kube-scheduler",
		`Liveness probe failed: Get "https://192.0.2.8:6443/healthz": dial tcp 192.0.2.8:6443: connect: connection refused`,
		"Warning BackoffLimitExceeded: Job has reached the specified backoff limit",
		"=== RUN   TestExpiredToken/AuthFailure",
		"subnet:subnet-00e3\tstill has dependencies, will retry",
		"W: Failed to fetch http://mirror.example.com/dists/stable/InRelease",
	} {
		for _, m := range set.Match(line) {
			if role := m.Signature.Role; role == signature.Cause || role == signature.Symptom {
				t.Errorf("%s matches %q", m.Signature.ID, line)
			}
		}
	}
}

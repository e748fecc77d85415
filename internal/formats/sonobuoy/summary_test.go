package sonobuoy

import (
	"testing"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

func TestSummary(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"sonobuoy results": {"Plugin: e2e\nStatus: failed\n\nFailed tests:\n[sig-a] one\nPods should run\n+ exit 1\n[not] a test", "[sig-a] one\nPods should run"},
		"sonobuoy e2e":     {"failed tests: 1\n[sig-a] one\n", "[sig-a] one"},
		"no failures":      {"failed tests: 0\n[INFO] done\n", ""},
		"a plugin's error": {"Plugin: e2e\nFailed tests:\ntimeout waiting for results\n", ""},
		"another tool":     {"Failed tests:\n[ERROR] AppTest.sums\n", ""},
	} {
		var s Summary
		logline.Split(c.log, 1).Feed(&s)
		if got := s.Failed.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzSummary(f *testing.F) {
	f.Add("Plugin: e2e\nFailed tests:\n[sig-a] one\nfailed tests: 1\n")
	f.Fuzz(func(t *testing.T, log string) {
		var s Summary
		logline.Split(log, 1).Feed(&s)
		if len(s.Failed) > maxListed {
			t.Errorf("%d tests are kept", len(s.Failed))
		}
	})
}

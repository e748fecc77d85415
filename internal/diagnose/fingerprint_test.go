package diagnose

import "testing"

func TestNormalize(t *testing.T) {
	for name, c := range map[string]struct {
		a, b string
		same bool
	}{
		"addresses and ports":  {"dial tcp 192.0.2.7:443: i/o timeout", "dial tcp [2001:db8::1]:6443: i/o timeout", true},
		"times and durations":  {"Mon, 5 Jan 2026 10:00:00 gave up after 1m30s", "Tue, 3 Feb 2026 23:59:59 gave up after 92.5s", true},
		"generated names":      {`pod "web-7d9f8b6c5-x7k2p" is stuck`, `pod "web-bcdfghjkl-zzqwr" is stuck`, true},
		"suffixes like a word": {"cluster quick-start-abcdef is stuck", "cluster quick-start-a1b2c3 is stuck", true},
		"numbered nodes":       {"worker1 is down", "worker12 is down", true},
		"checkout paths":       {"at /home/prow/go/src/app/a.go:12", "at /work/app@v1.2.3/a.go:14", true},
		"temporary files":      {"open /tmp/TestLoad123456/001/a.yaml", "open /tmp/TestLoad98/002/a.yaml", true},
		"lengths of a list":    {"stuck: web-1, web-2, web-3", "stuck: web-9", true},
		"status codes":         {"status code 503", "status code 403", false},
		"exit codes":           {"exit status 1", "exit status 137", false},
		"components":           {"kube-proxy is not ready", "kube-dns is not ready", false},
		"files":                {"panic in a.go:12", "panic in b.go:12", false},
	} {
		if a, b := Normalize(c.a), Normalize(c.b); (a == b) != c.same {
			t.Errorf("%s: %q and %q", name, a, b)
		}
	}
}

func FuzzNormalize(f *testing.F) {
	f.Add("exit status 1 at https://example.com/a?b=c in /a/b/c/d.go:12:3 for web-x7k2p")
	f.Fuzz(func(t *testing.T, text string) {
		if Normalize(text) != Normalize(" "+text+" ") {
			t.Errorf("spaces around %q change its form", text)
		}
	})
}

package inspect

import (
	"fmt"
	"testing"
)

func TestFingerprints(t *testing.T) {
	spec := func(event, message string, line int) string {
		return fmt.Sprintf("%s\n• [FAILED] [250.0 seconds]\nProbes [It] should restart\ntest/e2e/probe.go:10\n\n  [FAILED] %s\n  In [It] at: test/e2e/probe.go:%d @ 01/05/26 10:05:00.0\n", event, message, line)
	}
	event := func(pod, node, text string) string {
		return fmt.Sprintf("INFO: At 2026-01-05 10:00:05 +0000 UTC - event for %s: {kubelet %s} Unhealthy: %s", pod, node, text)
	}
	goTest := func(name, message string) string {
		return fmt.Sprintf("--- FAIL: %s (0.00s)\n    a_test.go:9: %s\n", name, message)
	}
	for name, c := range map[string]struct {
		a, b           string
		same, specific bool
	}{
		"one event about other pods on other nodes": {
			spec(event("grpc-x7k2p", "node-1", "probe errored: missing probe handler for grpc-x7k2p"), "pod ns-12/grpc-x7k2p was not restarted", 31),
			spec(event("grpc-bcdfg", "node-2", "probe errored: missing probe handler for grpc-bcdfg"), "pod ns-99/grpc-bcdfg was not restarted", 35),
			true, true,
		},
		"one assertion after different events": {
			spec(event("grpc-x7k2p", "node-1", "probe errored: missing probe handler"), "pod ns-12/grpc-x7k2p was not restarted", 31),
			spec(event("grpc-x7k2p", "node-1", "probe failed: timeout"), "pod ns-12/grpc-x7k2p was not restarted", 31),
			false, true,
		},
		"a stock phrase on one line":  {spec("", "timed out waiting for the condition", 31), spec("", "timed out waiting for the condition", 31), true, false},
		"a stock phrase on two lines": {spec("", "timed out waiting for the condition", 31), spec("", "timed out waiting for the condition", 44), false, false},
		"two status codes":            {goTest("TestGet", "the gateway rejected the call with status 503"), goTest("TestGet", "the gateway rejected the call with status 403"), false, true},
		"one message from two tests":  {goTest("TestGet", "the shard is corrupt again"), goTest("TestPut", "the shard is corrupt again"), false, true},
		"a known failure beside a new one": {
			goTest("TestGet", "the shard is corrupt again"),
			goTest("TestGet", "the shard is corrupt again") + goTest("TestPut", "the index lost a key"),
			false, true,
		},
		"one quota in two regions":  {"Quota 'CPUS' exceeded. Limit: 24.0 in region us-east1.\n", "Quota 'CPUS' exceeded. Limit: 96.0 in region us-west2.\n", true, true},
		"one stockout in two zones": {"It is currently unavailable in the us-east1-b zone.\n", "It is currently unavailable in the europe-west4-a zone.\n", true, true},
		"two quotas":                {"Quota 'CPUS' exceeded.\n", "Quota 'ROUTES' exceeded.\n", false, true},
		"a bare exit status":        {"exit status 1\n", "exit status 1\n", true, false},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := diagnoseLog(t, c.a), diagnoseLog(t, c.b)
			if same := a.Fingerprint == b.Fingerprint; same != c.same || a.Specific != c.specific {
				t.Errorf("same: %t, specific: %t\n%s\n%s", same, a.Specific, a.Summary, b.Summary)
			}
		})
	}
}

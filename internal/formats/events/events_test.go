package events

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

const dump = `Mar  1 12:05:00.000: INFO: At 0001-01-01 00:00:00 +0000 UTC - event for web: { } Scheduled: Successfully assigned shop/web to node-1
Mar  1 12:05:00.000: INFO: At 2025-03-01 12:00:00 +0000 UTC - event for web: {attachdetach-controller } FailedAttachVolume: no disk
INFO: At {2025-03-01 12:00:00 +0000 UTC} - event for web-2: {kubelet node-2.example.com} Unhealthy: Liveness probe failed
INFO: event for web-2: {kubelet node-2.example.com} Unhealthy: Liveness probe failed
INFO: At 2025-03-01 12:00:00 +0000 UTC - event for web-2: {kubelet node-2.example.com} Killing: Container a failed liveness probe
INFO: At 2025-03-01 12:00:00 +0000 UTC - event for client: {kubelet node-1} Killing: Stopping container a
shop   2m     Warning   BackOff   pod/cache   Back-off restarting a container
`

func TestParse(t *testing.T) {
	lines := logline.Split(dump, 1)
	got := Parse(lines)
	want := Event{
		Time: time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC), Object: "web-2", Component: "kubelet", Host: "node-2.example.com",
		Reason: "Unhealthy", Message: "Liveness probe failed", Warning: true, Line: lines[2],
	}
	if len(got) != len(lines) {
		t.Fatalf("got %d events", len(got))
	}
	if diff := cmp.Diff(want, got[2]); diff != "" {
		t.Error(diff)
	}
}

func TestFailingPod(t *testing.T) {
	all := Parse(logline.Split(dump, 1))
	for message, want := range map[string]string{
		`pod "shop/web" never ran.`:  "web node-1 true 1",
		"web-2 did not restart":      "web-2 node-2.example.com true 2",
		"timed out":                  "web-2 node-2.example.com false 2",
		"client could not reach a":   "web-2 node-2.example.com false 2",
		"the pod cache is not ready": "cache  true 1",
	} {
		pod, _ := FailingPod(all, message)
		if got := fmt.Sprintf("%s %s %t %d", pod.Name, pod.Node, pod.Named, len(pod.Warnings)); got != want {
			t.Errorf("FailingPod(%q) = %s, want %s", message, got, want)
		}
	}
	if pod, _ := FailingPod(append(all, Event{Object: "web-2", Reason: "Started"}), "timed out"); pod.Name != "web" {
		t.Errorf("got %s, want the first pod that did not recover", pod.Name)
	}
	if pod, ok := FailingPod(all[:1], "web"); ok {
		t.Errorf("got %+v without any warning", pod)
	}
}

func TestBetween(t *testing.T) {
	var g Log
	logline.Split(dump, 1).Feed(&g)
	if diff := cmp.Diff(g.All()[1:3], g.Between(2, 3)); diff != "" || len(g.Between(5, 2)) > 0 {
		t.Error(diff)
	}
}

func TestKubeletLog(t *testing.T) {
	files := []string{"artifacts/node-22/kubelet.log", "artifacts/node-2/serial.log", "artifacts/node-2/kubelet.log"}
	for node, want := range map[string]string{"node-2.example.com": files[2], "node-22": files[0], "2": "", "": ""} {
		if got, _ := (Pod{Node: node}).KubeletLog(files); got != want {
			t.Errorf("KubeletLog on %q = %q, want %q", node, got, want)
		}
	}
}

func TestKeepsTheFirstEvents(t *testing.T) {
	if got := Parse(logline.Split(strings.Repeat("At x - event for a: { } B: c\n", MaxEvents+1), 1)); len(got) != MaxEvents {
		t.Errorf("got %d events", len(got))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(dump)
	f.Fuzz(func(t *testing.T, text string) {
		if pod, ok := FailingPod(Parse(logline.Split(text, 1)), text); ok && (pod.Name == "" || len(pod.Warnings) == 0) {
			t.Errorf("incomplete pod %+v", pod)
		}
	})
}

package prow_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/prowtest"
)

func TestUsage(t *testing.T) {
	for name, tc := range map[string]struct {
		container corev1.Container
		want      prow.Usage
	}{
		"flags": {
			corev1.Container{Args: []string{"--gcp-project-type=scale", "--gcp-project", "big", "--gcp-nodes=5000"}},
			prow.Usage{BoskosTypes: []string{"scale"}, Projects: []string{"big"}, Nodes: 5000},
		},
		"a script": {
			corev1.Container{Command: []string{"bash", "-c", "export NUM_NODES=100\nkubetest2 gce \\\n --boskos-resource-type='scale' --up"}},
			prow.Usage{BoskosTypes: []string{"scale"}, Nodes: 100},
		},
		"a flag without a value hides no other": {
			corev1.Container{Args: []string{"--up", "--down", "--gcp-project=big", "--test", "PROJECT=small"}},
			prow.Usage{Projects: []string{"big", "small"}},
		},
		"the environment": {
			corev1.Container{Env: []corev1.EnvVar{{Name: "BOSKOS_RESOURCE_TYPE", Value: "scale"}, {Name: "KUBE_NODE_COUNT", Value: "many"}}},
			prow.Usage{BoskosTypes: []string{"scale"}},
		},
		"computed values": {
			corev1.Container{Args: []string{"--gcp-project=${PROJECT}", "--gcp-project-type="}, Env: []corev1.EnvVar{{Name: "PROJECT", Value: "$(OTHER)"}}},
			prow.Usage{},
		},
	} {
		if diff := cmp.Diff(tc.want, prow.UsageOf(nil, &corev1.PodSpec{Containers: []corev1.Container{tc.container}})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestATrimmedJobKeepsItsUsageAndLeavesTheOriginal(t *testing.T) {
	pj := presubmit()
	pj.Spec.PodSpec.Containers[0].Args = []string{"--gcp-project=big"}
	original := pj.DeepCopy()
	j := prow.NewJob(pj)
	if len(j.Spec.PodSpec.Containers[0].Args) > 0 || !slices.Equal(j.Usage.Projects, []string{"big"}) || j.Grace() != 1125*time.Second {
		t.Errorf("got %+v", j)
	}
	if diff := cmp.Diff(original, pj); diff != "" {
		t.Error(diff)
	}
}

func TestHidden(t *testing.T) {
	settings := prow.Settings{HiddenRepos: []string{"security", "example/embargo"}}
	for name, tc := range map[string]struct {
		spec prowapi.ProwJobSpec
		want bool
	}{
		"a plain job":        {prowapi.ProwJobSpec{Refs: &prowapi.Refs{Org: "example", Repo: "project"}}, false},
		"the flag":           {prowapi.ProwJobSpec{Hidden: true}, true},
		"a repository":       {prowapi.ProwJobSpec{Refs: &prowapi.Refs{Org: "Example", Repo: "embargo"}}, true},
		"an extra ref's org": {prowapi.ProwJobSpec{ExtraRefs: []prowapi.Refs{{Org: "security", Repo: "any"}}}, true},
		"a tenant":           {prowapi.ProwJobSpec{ProwJobDefault: &prowapi.ProwJobDefault{TenantID: "team"}}, true},
		"the default tenant": {prowapi.ProwJobSpec{ProwJobDefault: &prowapi.ProwJobDefault{TenantID: "GlobalDefaultID"}}, false},
	} {
		if got := settings.Hidden(prow.NewJob(&prowapi.ProwJob{Spec: tc.spec})); got != tc.want {
			t.Errorf("%s: hidden is %v", name, got)
		}
	}
}

func TestPhase(t *testing.T) {
	settings := prow.Settings{Capacities: map[string]int{"real": 1, "hold": 0, "other-hold": 0}}
	ago := func(d time.Duration) *metav1.Time { return &metav1.Time{Time: now.Add(-d)} }
	type status = prowapi.ProwJobStatus
	for name, tc := range map[string]struct {
		queue  string
		status status
		want   pool.Phase
	}{
		"held":                        {"hold", status{State: "triggered"}, pool.Held},
		"being scheduled":             {"hold", status{State: "scheduling"}, pool.Held},
		"in no queue":                 {"", status{State: "triggered"}, pool.Starting},
		"held for another pool":       {"other-hold", status{State: "triggered"}, pool.Finished},
		"running in the hold queue":   {"hold", status{State: "pending"}, pool.Running},
		"failed":                      {"real", status{State: "failure", CompletionTime: ago(0)}, pool.Finished},
		"aborted while held":          {"hold", status{State: "aborted"}, pool.Finished},
		"aborted as its pod was made": {"real", status{State: "aborted", CompletionTime: ago(0)}, pool.TearingDown},
		"aborted, with plank down":    {"real", status{State: "aborted", PendingTime: ago(9 * time.Hour)}, pool.TearingDown},
		"its pod was deleted":         {"real", status{State: "error", CompletionTime: ago(time.Minute)}, pool.TearingDown},
		"past its grace":              {"real", status{State: "aborted", CompletionTime: ago(1125 * time.Second)}, pool.Finished},
	} {
		pj := presubmit()
		pj.Spec.JobQueueName, pj.Status = tc.queue, tc.status
		if got := settings.Phase(prow.NewJob(pj), scale, now); got != tc.want {
			t.Errorf("%s: %s, want %s", name, got, tc.want)
		}
	}
}

func TestUpcomingPeriodics(t *testing.T) {
	const day = 24 * time.Hour
	settings := prow.Settings{Periodics: []prow.Periodic{
		{Member: prow.Member{Job: "ci-interval", Queue: "real"}, Interval: 4 * day},
		{Member: prow.Member{Job: "ci-cron", Queue: "hold"}, Next: func(t time.Time) time.Time { return t.Add(5 * day) }},
		{Member: prow.Member{Job: "ci-never", Queue: "real"}, Next: func(time.Time) time.Time { return time.Time{} }},
		{Member: prow.Member{Job: "ci-elsewhere"}, Interval: day},
	}}
	last := prowtest.Periodic("ci-interval", "real")
	last.Status.StartTime.Time = now.Add(-2 * day)
	want := []pool.Scheduled{
		{Name: "ci-interval", At: now.Add(2 * day)}, {Name: "ci-cron", At: now.Add(5 * day)}, {Name: "ci-interval", At: now.Add(6 * day)},
	}
	if diff := cmp.Diff(want, settings.Snapshot(scale, []*prow.Job{prow.NewJob(last)}, now).Upcoming); diff != "" {
		t.Error(diff)
	}
}

func FuzzNewJob(f *testing.F) {
	f.Add("--gcp-project=big --nodes 5", `{"v":1,"uid":"","mark":{"at":"2030-03-12T12:00:00Z"}}`)
	f.Add("PROJECT='", `{"v":1,"uid":"other","mark":null}`)
	f.Fuzz(func(t *testing.T, script, annotation string) {
		pj := presubmit()
		pj.Spec.PodSpec.Containers[0].Args, pj.Annotations["scalewarden.dev/release"] = []string{script}, annotation
		j := prow.NewJob(pj)
		if j.Usage.Nodes < 0 || slices.Contains(j.Usage.BoskosTypes, "") || j.Marks.Release != nil && j.Marks.CopiedRelease != nil {
			t.Errorf("got %+v and %+v", j.Usage, j.Marks)
		}
	})
}

package prowrecord

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var noon = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)

func TestReadStarted(t *testing.T) {
	got, err := ReadStarted(strings.NewReader(`{"timestamp":1740830400.5,"pull":"12","repo-version":"abc","repos":{"example/shop":"main:abc,12:def"}}`))
	want := Started{Time: noon, Pull: 12, Commit: "abc", Repos: map[string]string{"example/shop": "main:abc,12:def"}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestReadFinished(t *testing.T) {
	for fields, want := range map[string]State{
		`"passed":true,"result":"SUCCESS"`:  Success,
		`"passed":false,"result":"ABORTED"`: Aborted,
		`"passed":false,"result":"error"`:   Error,
		`"passed":false`:                    Failure,
		`"result":"FAILURE"`:                Failure,
		`"metadata":{}`:                     "",
	} {
		got, err := ReadFinished(strings.NewReader(`{"timestamp":1740830400,` + fields + `}`))
		if diff := cmp.Diff(Finished{Time: noon, Result: want}, got); diff != "" || err != nil {
			t.Error(fields, diff, err)
		}
	}
}

const job = `{
"metadata": {"name": "f00", "labels": {"prow.k8s.io/build-id": "7"}},
"spec": {"type": "presubmit", "job": "pull-shop-scale", "hidden": true, "job_queue_name": "scale",
  "refs": {"org": "example", "repo": "shop", "base_ref": "main", "pulls": [{"number": 12, "author": "author-a", "sha": "def"}]},
  "pod_spec": {"containers": [{"command": ["bash", "-c"], "args": ["run --up --gcp-project=\"big\" \\\n --nodes 5000"],
    "env": [{"name": "ZONE", "value": "a"}, {"name": "ZONE", "value": "b"}]}]},
  "decoration_config": {"timeout": "2h0m0s", "grace_period": 900000000000}},
"status": {"startTime": "2025-03-01T11:00:00Z", "pendingTime": "2025-03-01T12:00:00Z", "completionTime": "soon", "state": "error",
  "description": "Pod scheduling timeout."}}`

func TestReadJob(t *testing.T) {
	got, err := ReadJob(strings.NewReader(job))
	if err != nil {
		t.Fatal(err)
	}
	for flag, want := range map[string]string{"--gcp-project": "big", "--nodes": "5000", "--up": "", "--gcp": ""} {
		if value := got.Flag(flag); value != want {
			t.Errorf("Flag(%q) = %q, want %q", flag, value, want)
		}
	}
	if zone := got.Env("ZONE"); zone != "b" {
		t.Errorf("Env(ZONE) = %q, want the last value", zone)
	}
	got.Containers, got.Labels = nil, nil
	want := Job{
		Name: "pull-shop-scale", ID: "f00", BuildID: "7", Type: "presubmit", Queue: "scale", Hidden: true,
		Refs:    &Refs{Org: "example", Repo: "shop", BaseRef: "main", Pulls: []Pull{{Number: 12, Author: "author-a", SHA: "def"}}},
		Timeout: 2 * time.Hour, GracePeriod: 15 * time.Minute,
		State: Error, Description: Text{"Pod scheduling timeout.", 9}, Created: noon.Add(-time.Hour), Started: noon,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadJobThatIsCutOff(t *testing.T) {
	start, _, _ := strings.Cut(job, "base_ref")
	got, err := ReadJob(strings.NewReader(start))
	if err == nil || got.Name != "pull-shop-scale" || got.Refs.Repo != "shop" {
		t.Errorf("got %+v and %v, want the first fields and an error", got, err)
	}
}

const podInfo = `{"pod": {"metadata": {"name": "f00"},
"spec": {"nodeName": "build-1", "containers": [{"name": "test", "resources": {"limits": {"memory": "8Gi"}}}]},
"status": {"phase": "Failed", "reason": "Evicted",
  "conditions": [{"type": "Ready", "status": "False"}, {"type": "DisruptionTarget", "status": "True", "reason": "TerminationByKubelet", "message": "low on memory"}],
  "initContainerStatuses": [{"name": "clonerefs", "state": {"waiting": {"reason": "ErrImagePull"}}}],
  "containerStatuses": [{"name": "test", "state": {"terminated": {"exitCode": 137, "reason": "OOMKilled", "finishedAt": "2025-03-01T12:00:00Z"}}}]}},
"events": [{"type": "Normal", "reason": "Pulled"},
  {"type": "Warning", "reason": "FailedScheduling", "message": "0/3 nodes", "firstTimestamp": null, "eventTime": "2025-03-01T12:00:00.000000Z"}]}`

func TestReadPodInfo(t *testing.T) {
	got, err := ReadPodInfo(strings.NewReader(podInfo))
	want := PodInfo{
		Name: "f00", Node: "build-1", Phase: "Failed", Reason: Text{"Evicted", 3},
		Conditions: []Notice{{Reason: "TerminationByKubelet", Message: Text{"low on memory", 4}}},
		Containers: []ContainerStatus{
			{Name: "clonerefs", Init: true, Waiting: true, Reason: Text{"ErrImagePull", 5}},
			{Name: "test", Terminated: true, ExitCode: 137, Reason: Text{"OOMKilled", 6}, Finished: noon, MemoryLimit: "8Gi"},
		},
		Warnings: []Notice{{"FailedScheduling", Text{"0/3 nodes", 8}, noon}},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

const clones = `[{"refs": {"org": "", "repo": ""}},
{"refs": {"org": "example", "repo": "tools"}, "final_sha": "abc", "commands": [{"command": "git init"}]},
{"refs": {"org": "example", "repo": "shop"}, "failed": true, "commands": [{"command": "git init"},
  {"command": "git merge def",
   "output": "CONFLICT (content)\n", "error": "exit status 1"}]}]`

func TestReadClones(t *testing.T) {
	got, err := ReadClones(strings.NewReader(clones))
	want := []Clone{
		{Refs: Refs{Org: "example", Repo: "tools"}, FinalSHA: "abc"},
		{Refs: Refs{Org: "example", Repo: "shop"}, Failed: true, Command: Text{"git merge def", 4}, Output: Text{"CONFLICT (content)\n", 5}, Error: Text{"exit status 1", 5}},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestLogContainer(t *testing.T) {
	for name, want := range map[string]string{"build-log.txt": "", "test-build-log.txt": "test", "artifacts/a-build-log.txt": "no", "started.json": "no"} {
		got, ok := LogContainer(name)
		if ok != (want != "no") || ok && got != want {
			t.Errorf("LogContainer(%q) = %q, %t", name, got, ok)
		}
	}
}

func FuzzRecords(f *testing.F) {
	for _, seed := range []string{job, podInfo, clones, `{"timestamp":"1","passed":false}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadStarted(strings.NewReader(text))
		_, _ = ReadFinished(strings.NewReader(text))
		_, _ = ReadPodInfo(strings.NewReader(text))
		_, _ = ReadClones(strings.NewReader(text))
		j, _ := ReadJob(strings.NewReader(text))
		j.Flag("--nodes")
		if j.Description.Line > strings.Count(text, "\n")+1 {
			t.Errorf("line %d is past the end", j.Description.Line)
		}
	})
}

func TestAnotherTenantsJobIsHidden(t *testing.T) {
	for tenant, want := range map[string]bool{"": false, "GlobalDefaultID": false, "security": true} {
		job, err := ReadJob(strings.NewReader(`{"spec": {"prowjob_defaults": {"tenant_id": "` + tenant + `"}}}`))
		if err != nil || job.Hidden != want {
			t.Errorf("tenant %q: Hidden is %t with error %v, want %t", tenant, job.Hidden, err, want)
		}
	}
}

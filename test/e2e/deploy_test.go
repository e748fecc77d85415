//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/test/rig"
)

// checkRefusal wants the API server's answer to be a refusal that contains reason, or a success if reason is empty.
func checkRefusal(t *testing.T, err error, reason string) {
	t.Helper()
	switch {
	case reason == "" && err != nil:
		t.Errorf("refused: %v", err)
	case reason != "" && (!apierrors.IsForbidden(err) || !strings.Contains(err.Error(), reason)):
		t.Errorf("got %v, want a refusal that says %q", err, reason)
	}
}

func TestManifests(t *testing.T) {
	t.Parallel()
	site := cluster.NewSite(t, rig.Options{CreateJobs: true})
	heldJob := func(name string) *prowv1.ProwJob {
		return &prowv1.ProwJob{
			ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: name, Labels: map[string]string{"owner": "prow"}},
			Spec: prowv1.ProwJobSpec{
				Type: prowv1.PresubmitJob, Agent: prowv1.KubernetesAgent, Job: name, JobQueueName: rig.HoldQueue, MaxConcurrency: 1,
				Refs:    &prowv1.Refs{Org: "example", Repo: "project", Pulls: []prowv1.Pull{{Number: 1}}},
				PodSpec: &corev1.PodSpec{Containers: []corev1.Container{{Name: "test", Image: "example.com/scale-test"}}},
			},
			Status: prowv1.ProwJobStatus{State: prowv1.TriggeredState, StartTime: metav1.Now()},
		}
	}
	held, finished := heldJob("held"), heldJob("finished")
	finished.Spec.JobQueueName, finished.Status.State = rig.Queue, prowv1.FailureState
	finished.SetComplete()
	for _, job := range []*prowv1.ProwJob{held, finished} {
		if err := site.Client.Create(t.Context(), job); err != nil {
			t.Fatal(err)
		}
	}

	for _, tc := range []struct {
		name    string
		job     *prowv1.ProwJob
		patch   string
		refusal string
	}{
		{"release", held, `{"spec":{"job_queue_name":"scale","max_concurrency":null},"metadata":{"annotations":{"scalewarden.dev/x":"y"}}}`, ""},
		{"describe", held, `{"status":{"description":"Held","url":"https://example.com","prev_report_states":{"github-reporter":null}}}`, ""},
		{"abort", held, `{"status":{"state":"aborted"}}`, ""},
		{"restore the hold queue", finished, `{"spec":{"job_queue_name":"scale-hold"}}`, ""},
		{"change the image", held, `{"spec":{"pod_spec":{"containers":[{"name":"test","image":"example.com/other"}]}}}`, "may change only"},
		{"change the commit", held, `{"spec":{"refs":{"base_sha":"abc"}}}`, "may change only"},
		{"add a spec field", held, `{"spec":{"cluster":"trusted"}}`, "may change only"},
		{"remove a spec field", held, `{"spec":{"refs":null}}`, "may change only"},
		{"leave every queue", held, `{"spec":{"job_queue_name":null}}`, "not take it out"},
		{"pass a job", held, `{"status":{"state":"success","completionTime":"2020-01-01T00:00:00Z"}}`, "may change only"},
		{"start a job", held, `{"status":{"state":"pending"}}`, "only to abort"},
		{"abort a finished job", finished, `{"status":{"state":"aborted"}}`, "only to abort"},
		{"set a build id", held, `{"status":{"build_id":"1"}}`, "may change only"},
		{"remove Prow's label", held, `{"metadata":{"labels":{"owner":null}}}`, "may change only"},
		{"add a foreign annotation", held, `{"metadata":{"annotations":{"example.com/x":"y"}}}`, "may change only"},
		{"add a finalizer", held, `{"metadata":{"finalizers":["example.com/x"]}}`, "may change only"},
	} {
		t.Run("patch/"+tc.name, func(t *testing.T) {
			patch := client.RawPatch(types.MergePatchType, []byte(tc.patch))
			checkRefusal(t, site.BotClient.Patch(t.Context(), tc.job.DeepCopy(), patch, client.DryRunAll), tc.refusal)
			// The policy binds the bot alone.
			checkRefusal(t, site.Client.Patch(t.Context(), tc.job.DeepCopy(), patch, client.DryRunAll), "")
		})
	}

	for _, tc := range []struct {
		name    string
		change  func(*prowv1.ProwJob)
		refusal string
	}{
		{"held", func(*prowv1.ProwJob) {}, ""},
		{"held, for Prow's scheduler", func(job *prowv1.ProwJob) { job.Status.State = prowv1.SchedulingState }, ""},
		{"in the real queue", func(job *prowv1.ProwJob) { job.Spec.JobQueueName = rig.Queue }, "may create only"},
		{"in no queue", func(job *prowv1.ProwJob) { job.Spec.JobQueueName = "" }, "may create only"},
		{"already pending", func(job *prowv1.ProwJob) { job.Status.State = prowv1.PendingState }, "may create only"},
		{"postsubmit", func(job *prowv1.ProwJob) { job.Spec.Type = prowv1.PostsubmitJob }, "may create only"},
		{"for an agent that ignores queues", func(job *prowv1.ProwJob) { job.Spec.Agent = prowv1.JenkinsAgent }, "may create only"},
	} {
		t.Run("create/"+tc.name, func(t *testing.T) {
			job := heldJob("new")
			tc.change(job)
			checkRefusal(t, site.BotClient.Create(t.Context(), job, client.DryRunAll), tc.refusal)
		})
	}

	t.Run("the Roles give nothing else", func(t *testing.T) {
		named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: site.Namespace, Name: name} }
		checkRefusal(t, site.BotClient.Delete(t.Context(), held, client.DryRunAll), "cannot delete")
		checkRefusal(t, site.BotClient.Update(t.Context(), held.DeepCopy(), client.DryRunAll), "cannot update")
		checkRefusal(t, site.BotClient.List(t.Context(), &corev1.SecretList{}, client.InNamespace(site.Namespace)), "cannot list")
		checkRefusal(t, site.BotClient.Update(t.Context(), &corev1.ConfigMap{ObjectMeta: named("config")}, client.DryRunAll), "cannot update")
		checkRefusal(t, site.BotClient.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: named("job-config")}, client.DryRunAll), "only its own ConfigMap")
		checkRefusal(t, site.BotClient.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: named("scalewarden-pools")}, client.DryRunAll), "")
	})

	t.Run("the pod meets the restricted standard", func(t *testing.T) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: "bot"}, Spec: site.Deployment().Spec.Template.Spec}
		checkRefusal(t, site.Client.Create(t.Context(), pod.DeepCopy(), client.DryRunAll), "")
		pod.Spec.SecurityContext = nil
		checkRefusal(t, site.Client.Create(t.Context(), pod, client.DryRunAll), "violates PodSecurity")
	})
}

func TestExampleConfigs(t *testing.T) {
	t.Parallel()
	bot, prow := filepath.Join(cluster.Root(), "bin", "scalewarden"), []string{"--config-path=prow/config.yaml", "--job-config-path=prow/jobs.yaml"}
	for name, argv := range map[string][]string{
		"Prow accepts the snippets": append([]string{cluster.Tool("checkconfig"), "--plugin-config=prow/plugins.yaml"}, prow...),
		"the snippets pass audit":   append([]string{bot, "audit", "--warden-config=plugin/scalewarden.yaml"}, prow...),
		"the plugin's config":       {bot, "check-config", "plugin/scalewarden.yaml"},
		"the App's config":          {bot, "check-config", "app/scalewarden.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
			cmd.Dir, cmd.Env = filepath.Join(cluster.Root(), "deploy"), cluster.Environ(t.TempDir())
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

package rig

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Every job's pod names this node. A deleted pod that has a node lingers, as it does while a job tears down.
const nodeName = "node-a"

// A Start is the creation of a job's pod.
type Start struct {
	// Job names the ProwJob, and so its pod.
	Job string
	// Beside names the pods that were alive at that moment, those still tearing down included.
	Beside []string
}

// podLog follows the pods through one watch, so it sees every overlap in the API server's own order, however brief.
type podLog struct {
	mu     sync.Mutex
	alive  map[string]bool
	starts []Start
}

func (l *podLog) started(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.starts = append(l.starts, Start{Job: name, Beside: slices.Sorted(maps.Keys(l.alive))})
	l.alive[name] = true
}

func (l *podLog) ended(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.alive, name)
}

// startKubelet records the pods and marks each new one as running. It then runs until the test calls Finish or Reap.
func (s *Site) startKubelet() {
	s.pods.alive = map[string]bool{}
	informer, err := s.cache.GetInformer(s.ctx, &corev1.Pod{})
	s.must(err)
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) {
			pod := object.(*corev1.Pod).DeepCopy()
			s.pods.started(pod.Name)
			if err := s.setStatus(pod, corev1.PodStatus{Phase: corev1.PodRunning, StartTime: new(metav1.Now())}); err != nil && s.ctx.Err() == nil {
				s.Complain(fmt.Sprintf("start pod %s: %v", pod.Name, err))
			}
		},
		UpdateFunc: func(_, object any) {
			if pod := object.(*corev1.Pod); pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
				s.pods.ended(pod.Name)
			}
		},
		DeleteFunc: func(object any) {
			if name, err := toolscache.DeletionHandlingObjectToName(object); err == nil {
				s.pods.ended(name.Name)
			}
		},
	})
	s.must(err)
}

func (s *Site) setStatus(pod *corev1.Pod, status corev1.PodStatus) error {
	before := pod.DeepCopy()
	status.QOSClass = pod.Status.QOSClass
	pod.Status = status
	return client.IgnoreNotFound(s.Client.Status().Patch(s.ctx, pod, client.MergeFrom(before)))
}

// Starts returns every pod that was ever created, in order.
func (s *Site) Starts() []Start {
	s.pods.mu.Lock()
	defer s.pods.mu.Unlock()
	return slices.Clone(s.pods.starts)
}

// AwaitStarts returns the Starts once there are at least n.
func (s *Site) AwaitStarts(n int) []Start {
	s.t.Helper()
	s.Await(fmt.Sprintf("%d pods have been created", n), func() bool { return len(s.Starts()) >= n })
	return s.Starts()
}

// Peak returns the most pods that were ever alive at once.
func (s *Site) Peak() int {
	peak := 0
	for _, start := range s.Starts() {
		peak = max(peak, len(start.Beside)+1)
	}
	return peak
}

// Pods returns all the pods, as they are now.
func (s *Site) Pods() []corev1.Pod {
	s.t.Helper()
	var pods corev1.PodList
	s.must(s.Client.List(s.ctx, &pods, client.InNamespace(s.podNamespace)))
	return pods.Items
}

// Running returns the pods that are running or tearing down.
func (s *Site) Running() []corev1.Pod {
	s.t.Helper()
	var pods corev1.PodList
	s.must(s.cache.List(s.ctx, &pods))
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodRunning })
}

// AwaitPod waits until the job's pod is running or tearing down, and is among the Starts.
func (s *Site) AwaitPod(job string) *corev1.Pod {
	s.t.Helper()
	var pod corev1.Pod
	s.Await("job "+job+" has a running pod", func() bool {
		err := s.cache.Get(s.ctx, client.ObjectKey{Namespace: s.podNamespace, Name: job}, &pod)
		return err == nil && pod.Status.Phase == corev1.PodRunning
	})
	return &pod
}

// Finish runs the job's pod to its end, with the shell script as its test. Prow's own initupload, entrypoint and
// sidecar do the work, configured by the pod that plank built, so the bucket gets what a real run leaves.
func (s *Site) Finish(job, script string) {
	s.t.Helper()
	upload, exit := s.Execute(job, script)
	upload()
	exit()
}

// Execute is the first part of Finish. It returns the other two: the sidecar's upload, and the pod's exit.
func (s *Site) Execute(job, script string) (upload, exit func()) {
	s.t.Helper()
	pod := s.AwaitPod(job)
	dir := filepath.Join(s.dir, "pods", string(pod.UID))
	s.must(os.MkdirAll(filepath.Join(dir, "logs"), 0o700))
	s.must(os.WriteFile(filepath.Join(dir, "run.sh"), []byte(script), 0o600))

	status := corev1.PodStatus{Phase: corev1.PodSucceeded, StartTime: pod.Status.StartTime}
	for _, container := range pod.Spec.InitContainers {
		if container.Name == "initupload" {
			status.InitContainerStatuses = append(status.InitContainerStatuses, s.runContainer(dir, container, "initupload"))
		}
	}
	test := s.runContainer(dir, pod.Spec.Containers[0], "entrypoint")
	status.ContainerStatuses = append(status.ContainerStatuses, test)
	if test.State.Terminated.ExitCode != 0 {
		status.Phase = corev1.PodFailed
	}
	upload = func() {
		status.ContainerStatuses = append(status.ContainerStatuses, s.runContainer(dir, pod.Spec.Containers[1], "sidecar"))
	}
	return upload, func() { s.must(s.setStatus(pod, status)) }
}

// runContainer runs one of Prow's pod utilities with the container's environment, and dir in place of its volumes.
func (s *Site) runContainer(dir string, container corev1.Container, tool string) corev1.ContainerStatus {
	s.t.Helper()
	env := s.environ(s.storage.URL)
	for _, v := range container.Env {
		value := strings.ReplaceAll(v.Value, `"/logs/`, `"`+dir+"/logs/")
		if strings.HasPrefix(value, "/logs/") {
			value = dir + value
		}
		env = append(env, v.Name+"="+value)
	}
	result := corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: metav1.Now()}
	p, err := startProcess(tool, dir, env, s.cluster.Tool(tool))
	s.must(err)
	defer p.kill()
	s.Await(tool+" has ended", p.ended)
	if p.err != nil && tool != "entrypoint" {
		s.t.Fatalf("%s: %v\n%s", tool, p.err, p.tail(20))
	}
	if p.err != nil {
		result.Reason, result.ExitCode = "Error", int32(p.cmd.ProcessState.ExitCode())
	}
	result.FinishedAt = metav1.Now()
	return corev1.ContainerStatus{Name: container.Name, Image: container.Image, State: corev1.ContainerState{Terminated: &result}}
}

// Evict ends the job's pod as a node under pressure does.
func (s *Site) Evict(job string) {
	s.t.Helper()
	pod := s.AwaitPod(job)
	s.must(s.setStatus(pod, corev1.PodStatus{
		Phase: corev1.PodFailed, StartTime: pod.Status.StartTime,
		Reason: "Evicted", Message: "The node was low on resource: memory.",
	}))
}

// AwaitTeardown waits until plank has deleted the job's pod, which then tears down until Reap.
func (s *Site) AwaitTeardown(job string) {
	s.t.Helper()
	s.Await("the pod of job "+job+" is being deleted", func() bool {
		return slices.ContainsFunc(s.Running(), func(pod corev1.Pod) bool { return pod.Name == job && pod.DeletionTimestamp != nil })
	})
}

// Reap ends the teardown of a deleted pod.
func (s *Site) Reap(job string) {
	s.t.Helper()
	s.AwaitTeardown(job)
	pod := s.AwaitPod(job)
	s.must(s.setStatus(pod, corev1.PodStatus{Phase: corev1.PodFailed, StartTime: pod.Status.StartTime}))
	s.must(client.IgnoreNotFound(s.Client.Delete(s.ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})))
	s.Await("the pod of job "+job+" has ended", func() bool {
		return !slices.ContainsFunc(s.Running(), func(running corev1.Pod) bool { return running.UID == pod.UID })
	})
}

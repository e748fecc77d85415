package prowrecord

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/lenient"
)

// PodInfo is podinfo.json: the job's own pod and its events.
type PodInfo struct {
	Name, Node, Phase string
	// Reason and Message are set when the pod as a whole ended, as by "Evicted".
	Reason, Message Text
	Deleted         bool
	// Conditions are those that tell of trouble: the pod could not be
	// scheduled, or it was the target of a disruption.
	Conditions []Notice
	Containers []ContainerStatus // Init containers come first.
	Warnings   []Notice          // Events of type Warning.
}

// A Notice is a pod's condition or event.
type Notice struct {
	Reason  string
	Message Text
	Time    time.Time
}

// A ContainerStatus is the last known state of one of the pod's containers.
type ContainerStatus struct {
	Name string
	Init bool
	// Waiting says that the container never ran, and Terminated that it ended.
	Waiting, Terminated bool
	ExitCode            int
	// Reason is such as "OOMKilled", "Error" or "ImagePullBackOff". Message is
	// often the end of the container's log.
	Reason, Message   Text
	Started, Finished time.Time
	MemoryLimit       string
}

type rawState struct {
	ExitCode              int
	Reason, Message       string
	StartedAt, FinishedAt lenient.Time
}

type rawStatus struct {
	Name  string
	State struct{ Waiting, Running, Terminated *rawState }
}

type rawContainer struct {
	Name      string
	Resources struct{ Limits struct{ Memory string } }
}

type rawPodInfo struct {
	Pod struct {
		Metadata struct{ Name, DeletionTimestamp string }
		Spec     struct {
			NodeName                   string
			InitContainers, Containers []rawContainer
		}
		Status struct {
			Phase, Reason, Message string
			Conditions             []struct {
				Type, Status, Reason, Message string
				LastTransitionTime            lenient.Time
			}
			InitContainerStatuses, ContainerStatuses []rawStatus
		}
	}
	Events []struct {
		Type, Reason, Message     string
		FirstTimestamp, EventTime lenient.Time
	}
}

// ReadPodInfo reads podinfo.json.
func ReadPodInfo(r io.Reader) (PodInfo, error) {
	var raw rawPodInfo
	doc, err := lenient.Decode(r, &raw)
	pod, status := raw.Pod, raw.Pod.Status
	info := PodInfo{
		Name:    pod.Metadata.Name,
		Node:    pod.Spec.NodeName,
		Phase:   status.Phase,
		Reason:  locate(doc, status.Reason),
		Message: locate(doc, status.Message),
		Deleted: pod.Metadata.DeletionTimestamp != "",
	}
	for _, c := range status.Conditions {
		if c.Type == "PodScheduled" && c.Status == "False" || c.Type == "DisruptionTarget" && c.Status == "True" {
			info.Conditions = append(info.Conditions, Notice{c.Reason, locate(doc, c.Message), c.LastTransitionTime.Time})
		}
	}
	limits := map[string]string{}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		limits[c.Name] = c.Resources.Limits.Memory
	}
	for i, c := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses) {
		state := cmp.Or(c.State.Terminated, c.State.Waiting, c.State.Running, &rawState{})
		info.Containers = append(info.Containers, ContainerStatus{
			Name:        c.Name,
			Init:        i < len(status.InitContainerStatuses),
			Waiting:     state == c.State.Waiting,
			Terminated:  state == c.State.Terminated,
			ExitCode:    state.ExitCode,
			Reason:      locate(doc, state.Reason),
			Message:     locate(doc, state.Message),
			Started:     state.StartedAt.Time,
			Finished:    state.FinishedAt.Time,
			MemoryLimit: limits[c.Name],
		})
	}
	for _, e := range raw.Events {
		if e.Type == "Warning" {
			info.Warnings = append(info.Warnings, Notice{e.Reason, locate(doc, e.Message), cmp.Or(e.FirstTimestamp, e.EventTime).Time})
		}
	}
	return info, err
}

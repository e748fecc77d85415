package prowrecord

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/lenient"
)

// Job is prowjob.json: the ProwJob as crier last saw it, which may be stale.
type Job struct {
	Name    string // The job's name, as in the job config.
	ID      string // The ProwJob object's name.
	BuildID string
	Type    string // presubmit, postsubmit, periodic or batch
	Context string
	Queue   string
	Cluster string
	// Hidden says that the job's own config or its tenant hides it from a public Deck.
	// Deck also hides the jobs of repos in its hidden_repos, which this record does not show.
	Hidden       bool
	RerunCommand string

	Refs      *Refs // Nil for periodics.
	ExtraRefs []Refs

	Labels, Annotations map[string]string
	Containers          []Container
	// Timeout and GracePeriod are zero where the job leaves them to Prow.
	Timeout, GracePeriod time.Duration

	State       State
	Description Text
	URL         string
	// Created is when the job was asked for and Started when it got its pod.
	Created, Started, Completed time.Time
}

// Refs says what a job checks out of one repo.
type Refs struct {
	Org       string `json:"org"`
	Repo      string `json:"repo"`
	BaseRef   string `json:"base_ref"`
	BaseSHA   string `json:"base_sha"`
	PathAlias string `json:"path_alias"`
	Pulls     []Pull `json:"pulls"`
}

// A Pull is a PR that is merged into the base before the job runs.
type Pull struct {
	Number int    `json:"number"`
	Author string `json:"author"`
	SHA    string `json:"sha"`
	Title  string `json:"title"`
}

// A Container is one container of a job's pod spec.
type Container struct {
	Name    string   `json:"name"`
	Image   string   `json:"image"`
	Command []string `json:"command"`
	Args    []string `json:"args"`
	Env     []EnvVar `json:"env"`
}

// An EnvVar is an environment variable. One that comes from a secret has no value.
type EnvVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Env returns the value that the job gives the environment variable, or "".
func (j Job) Env(name string) string {
	for _, c := range j.Containers {
		for _, v := range slices.Backward(c.Env) {
			if v.Name == name {
				return v.Value
			}
		}
	}
	return ""
}

// Flag returns the value of a flag such as "--gcp-project" in the job's
// command, which may be a shell script, or "".
func (j Job) Flag(name string) string {
	for _, c := range j.Containers {
		words := strings.Fields(strings.Join(slices.Concat(c.Command, c.Args), " "))
		for i, word := range words {
			if value, ok := strings.CutPrefix(word, name+"="); ok {
				return strings.Trim(value, `"';`)
			}
			if word == name && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				return strings.Trim(words[i+1], `"';\`)
			}
		}
	}
	return ""
}

// duration is Prow's Duration: a string such as "2h", or nanoseconds.
type duration time.Duration

func (d *duration) UnmarshalJSON(data []byte) error {
	text := string(data)
	if !strings.HasPrefix(text, `"`) {
		text += "ns"
	}
	if parsed, err := time.ParseDuration(strings.Trim(text, `"`)); err == nil {
		*d = duration(parsed)
	}
	return nil
}

type rawJob struct {
	Metadata struct {
		Name                string
		Labels, Annotations map[string]string
	}
	Spec struct {
		Job, Type, Context, Cluster string
		Hidden                      bool
		Refs                        *Refs
		ExtraRefs                   []Refs                           `json:"extra_refs"`
		Queue                       string                           `json:"job_queue_name"`
		RerunCommand                string                           `json:"rerun_command"`
		Pod                         struct{ Containers []Container } `json:"pod_spec"`
		Decoration                  struct {
			Timeout     duration
			GracePeriod duration `json:"grace_period"`
		} `json:"decoration_config"`
		Defaults struct {
			Tenant string `json:"tenant_id"`
		} `json:"prowjob_defaults"`
	}
	Status struct {
		StartTime, PendingTime, CompletionTime lenient.Time
		State                                  State
		Description, URL                       string
		BuildID                                string `json:"build_id"`
	}
}

// IsPrivateTenant reports whether a public Deck leaves out the jobs of the tenant with this ID.
func IsPrivateTenant(id string) bool { return id != "" && id != "GlobalDefaultID" }

// ReadJob reads prowjob.json. A damaged record may have lost its hidden field,
// so a caller that guards hidden jobs must not trust Hidden after an error.
func ReadJob(r io.Reader) (Job, error) {
	var raw rawJob
	doc, err := lenient.Decode(r, &raw)
	meta, spec, status := raw.Metadata, raw.Spec, raw.Status
	return Job{
		Name:         cmp.Or(spec.Job, meta.Annotations["prow.k8s.io/job"]),
		ID:           meta.Name,
		BuildID:      cmp.Or(status.BuildID, meta.Labels["prow.k8s.io/build-id"]),
		Type:         spec.Type,
		Context:      spec.Context,
		Queue:        spec.Queue,
		Cluster:      spec.Cluster,
		Hidden:       spec.Hidden || IsPrivateTenant(spec.Defaults.Tenant),
		RerunCommand: spec.RerunCommand,
		Refs:         spec.Refs,
		ExtraRefs:    spec.ExtraRefs,
		Labels:       meta.Labels,
		Annotations:  meta.Annotations,
		Containers:   spec.Pod.Containers,
		Timeout:      time.Duration(spec.Decoration.Timeout),
		GracePeriod:  time.Duration(spec.Decoration.GracePeriod),
		State:        status.State,
		Description:  locate(doc, status.Description),
		URL:          status.URL,
		Created:      status.StartTime.Time,
		Started:      status.PendingTime.Time,
		Completed:    status.CompletionTime.Time,
	}, err
}

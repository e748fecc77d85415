package prow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalewarden/scalewarden/config"
)

// Usage is what a job's spec says about the environment that it runs in. Its
// lists are sorted and have no repeats.
type Usage struct {
	// BoskosTypes are the resource types that the job leases.
	BoskosTypes []string
	// Projects are the cloud projects that the job names.
	Projects []string
	// Presets are the labels that select a preset.
	Presets []string
	// Nodes is the size of the job's cluster, or 0 if the spec does not say.
	Nodes int
}

// setting finds --flag=value, --flag value and NAME=value, in an argument list
// or in a shell script.
var setting = regexp.MustCompile(`(?:(--[a-z-]+)(?:=|\s+)|\b([A-Z][A-Z_]*)=)["']?(\w[\w.:$-]*)(?:[^=\w.:$-]|$)`)

// UsageOf reads a job's labels and its pod spec, in which presets must have been
// expanded, as they are in a ProwJob and in a loaded job config.
func UsageOf(labels map[string]string, spec *corev1.PodSpec) Usage {
	var u Usage
	for label, value := range labels {
		if strings.HasPrefix(label, "preset-") && value != "false" {
			u.Presets = append(u.Presets, label)
		}
	}
	if spec != nil {
		for _, c := range spec.Containers {
			for _, env := range c.Env {
				u.note(env.Name, env.Value)
			}
			script := strings.Join(slices.Concat(c.Command, c.Args), " ")
			for _, m := range setting.FindAllStringSubmatch(script, -1) {
				u.note(m[1]+m[2], strings.Clone(m[3]))
			}
		}
	}
	for _, list := range []*[]string{&u.BoskosTypes, &u.Projects, &u.Presets} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return u
}

// note ignores a value that is computed when the job runs.
func (u *Usage) note(name, value string) {
	if value == "" || strings.Contains(value, "$") {
		return
	}
	switch name {
	case "--gcp-project-type", "--boskos-resource-type", "BOSKOS_RESOURCE_TYPE":
		u.BoskosTypes = append(u.BoskosTypes, value)
	case "--gcp-project", "--project", "PROJECT", "GCP_PROJECT", "GCE_PROJECT", "CLOUDSDK_CORE_PROJECT":
		u.Projects = append(u.Projects, value)
	case "--gcp-nodes", "--num-nodes", "--node-count", "--nodes", "KUBE_NODE_COUNT", "NUM_NODES":
		if n, err := strconv.Atoi(value); err == nil {
			u.Nodes = max(u.Nodes, n)
		}
	}
}

// Member is what tells whether a job uses a pool.
type Member struct {
	Job   string
	Queue string
	Usage Usage
}

// Member returns what tells whether j uses a pool.
func (j *Job) Member() Member {
	return Member{Job: j.Spec.Job, Queue: j.Spec.JobQueueName, Usage: j.Usage}
}

// Uses reports whether the job uses a pool, by its queue or by its spec. A job
// can use several pools, and then takes a slot in each.
func (m Member) Uses(p config.Pool) bool {
	return m.inQueues(p) || m.Why(p) != ""
}

// Why says what in the job's spec, its queue aside, makes it a user of a pool,
// as in `Boskos type "scale"`. It is empty if nothing does.
func (m Member) Why(p config.Pool) string {
	if slices.Contains(m.Usage.BoskosTypes, p.BoskosType) {
		return "Boskos type " + strconv.Quote(p.BoskosType)
	}
	for _, project := range p.Match.Projects {
		if slices.Contains(m.Usage.Projects, project) {
			return "project " + strconv.Quote(project)
		}
	}
	for _, preset := range p.Match.Presets {
		if slices.Contains(m.Usage.Presets, preset) {
			return "preset " + strconv.Quote(preset)
		}
	}
	for _, pattern := range p.Match.Jobs {
		if pattern.MatchString(m.Job) {
			return "name pattern " + strconv.Quote(pattern.Regexp().String())
		}
	}
	return ""
}

// Pool returns the pool that owns the job's queue, else the first by name that
// the job uses.
func (m Member) Pool(o *config.Operator) (config.Pool, bool) {
	pools := o.SortedPools()
	i := slices.IndexFunc(pools, m.inQueues)
	if i < 0 {
		i = slices.IndexFunc(pools, m.Uses)
	}
	if i < 0 {
		return config.Pool{}, false
	}
	return pools[i], true
}

func (m Member) inQueues(p config.Pool) bool {
	return m.Queue != "" && (m.Queue == p.Queue || m.Queue == p.HoldQueue)
}

// key is equal for members that no pool can tell apart.
func (m Member) key() string {
	u := m.Usage
	return strings.Join(slices.Concat([]string{m.Job, m.Queue}, u.BoskosTypes, []string{""}, u.Projects, []string{""}, u.Presets), "\x00")
}

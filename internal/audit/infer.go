package audit

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
)

// A resource is something that jobs can collide in, with the jobs that use it.
type resource struct {
	kind  resourceKind
	name  string
	users []Job
}

type resourceKind int

const (
	boskosType resourceKind = iota
	project
	credential
)

// InferPools works out a configuration's pools, in observe mode, from the Boskos
// types, projects and scale credentials that its jobs share and from their queues.
func InferPools(prow *Prow) []config.Pool {
	var pools []config.Pool
	for _, r := range sharedResources(prow) {
		// Resources that mostly serve the same jobs, or the same queue, are one pool.
		i := slices.IndexFunc(pools, func(p config.Pool) bool {
			return 2*count(r.users, func(j Job) bool { return j.Uses(p) }) > len(r.users)
		})
		if i < 0 {
			i, pools = len(pools), append(pools, newPool(prow, r, pools))
		}
		r.addTo(&pools[i])
	}
	// The jobs of a hold queue may leave their project to a script.
	for _, j := range prow.Jobs {
		if prow.isHoldQueue(j.Queue) && !slices.ContainsFunc(pools, j.Uses) {
			if p := newPool(prow, resource{name: j.Queue, users: []Job{j}}, pools); p.Queue != "" {
				pools = append(pools, p)
			}
		}
	}
	slices.SortFunc(pools, func(a, b config.Pool) int { return cmp.Compare(a.Name, b.Name) })
	return pools
}

// sharedResources returns the resources that two runs can want at once. Those with
// the most queued users come first, since they have the best claim to a queue.
func sharedResources(prow *Prow) []resource {
	var all []resource
	for kind, namesOf := range []func(Job) []string{
		boskosType: func(j Job) []string { return j.Usage.BoskosTypes },
		project:    func(j Job) []string { return j.Usage.Projects },
		credential: func(j Job) []string { return j.Usage.Presets },
	} {
		users := map[string][]Job{}
		for _, j := range prow.Jobs {
			for _, name := range namesOf(j) {
				users[name] = append(users[name], j)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(users)) {
			r := resource{resourceKind(kind), name, users[name]}
			if r.isContended() && (r.kind != credential || r.isScaleCredential(prow)) {
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b resource) int { return count(b.users, Job.isQueued) - count(a.users, Job.isQueued) })
	return all
}

func (r resource) isContended() bool {
	only := r.users[0]
	// Two pull requests run one presubmit at once, and without Boskos in one place.
	meetsItself := only.Type == prowapi.PresubmitJob && only.MaxConcurrency != 1 && r.kind != boskosType
	return len(r.users) > 1 || only.isQueued() || meetsItself
}

var scaleWord = regexp.MustCompile(`(^|[^a-z])(scale|scalability|perf|\d+k)($|[^a-z])`)

// isScaleCredential tells a preset that opens a scale account from those, such as
// an SSH key, that every job has. It must mount a secret. Either its names speak of
// scale, or it is called a credential and is the only reason for its users' queue.
func (r resource) isScaleCredential(prow *Prow) bool {
	secrets := secretsOf(prow, r.name)
	if len(secrets) == 0 {
		return false
	}
	if scaleWord.MatchString(r.name) || slices.ContainsFunc(secrets, scaleWord.MatchString) {
		return true
	}
	unexplained := count(r.users, func(j Job) bool { return j.isQueued() && len(j.Usage.BoskosTypes)+len(j.Usage.Projects) == 0 })
	return strings.Contains(r.name, "cred") && 2*unexplained >= len(r.users)
}

// secretsOf returns the secrets that the presets with a label give to a job.
func secretsOf(prow *Prow, label string) []string {
	var secrets []string
	for _, preset := range prow.Config.Presets {
		if _, ok := preset.Labels[label]; !ok {
			continue
		}
		for _, v := range preset.Volumes {
			if v.Secret != nil {
				secrets = append(secrets, v.Secret.SecretName)
			}
		}
		for _, env := range preset.Env {
			if from := cmp.Or(env.ValueFrom, &corev1.EnvVarSource{}); from.SecretKeyRef != nil {
				secrets = append(secrets, from.SecretKeyRef.Name)
			}
		}
	}
	return secrets
}

// newPool returns a pool with the queues that most of r's users are in, of those
// that no other pool has.
func newPool(prow *Prow, r resource, others []config.Pool) config.Pool {
	free := func(queue string) bool {
		_, defined := prow.Capacities()[queue]
		return defined && !slices.ContainsFunc(others, func(p config.Pool) bool { return queue == p.Queue || queue == p.HoldQueue })
	}
	p := config.Pool{
		Mode:      config.Observe,
		Queue:     commonest(r.users, func(queue string) bool { return free(queue) && !prow.isHoldQueue(queue) }),
		HoldQueue: commonest(r.users, func(queue string) bool { return free(queue) && prow.isHoldQueue(queue) }),
	}
	if p.Queue == "" && p.HoldQueue != "" {
		// With every job held, only its name leads to the queue.
		stem := holdWord.ReplaceAllString(p.HoldQueue, "")
		for _, queue := range slices.Sorted(maps.Keys(prow.Capacities())) {
			if p.Queue == "" && strings.HasPrefix(queue, stem) && free(queue) && !prow.isHoldQueue(queue) {
				p.Queue = queue
			}
		}
	}
	if p.Queue == "" && !holdWord.MatchString(p.HoldQueue) {
		p.Queue, p.HoldQueue = p.HoldQueue, "" // It is the pool's own queue, closed.
	}
	p.Name = poolName(cmp.Or(p.Queue, strings.TrimPrefix(r.name, "preset-")), func(name string) bool {
		_, isQueue := prow.Capacities()[name]
		return isQueue && name != p.Queue || slices.ContainsFunc(others, func(p config.Pool) bool { return p.Name == name })
	})
	return p
}

var holdWord = regexp.MustCompile(`[-_.]?\b(hold|held)\b`)

// isHoldQueue guesses from a queue's capacity, and from its name in case that is wrong.
func (p *Prow) isHoldQueue(queue string) bool {
	capacity, defined := p.Capacities()[queue]
	return defined && (capacity == 0 || holdWord.MatchString(queue))
}

func (r resource) addTo(p *config.Pool) {
	switch {
	case r.kind == project:
		p.Match.Projects = append(p.Match.Projects, r.name)
	case r.kind == credential:
		p.Match.Presets = append(p.Match.Presets, r.name)
	case p.BoskosType == "":
		p.BoskosType = r.name
	default:
		// A pool has one Boskos type, so it knows the users of another by name.
		for _, j := range r.users {
			var name config.Pattern
			if !j.Uses(*p) && name.UnmarshalText([]byte("^"+regexp.QuoteMeta(j.Job)+"$")) == nil {
				p.Match.Jobs = append(p.Match.Jobs, name)
			}
		}
	}
}

var notInPoolName = regexp.MustCompile(`[^a-z0-9]+`)

// poolName returns a valid name for a pool, close to wish, that is not taken.
func poolName(wish string, taken func(string) bool) string {
	const maxLength = 37 // A pool's name has at most 40 bytes, and may need a number.
	base := notInPoolName.ReplaceAllString(strings.ToLower(wish), "-")
	base = cmp.Or(strings.Trim(base[:min(len(base), maxLength)], "-"), "pool")
	name := base
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// commonest returns the accepted queue that has the most of the jobs, or "".
func commonest(jobs []Job, accept func(queue string) bool) string {
	counts, best := map[string]int{}, ""
	for _, j := range jobs {
		if accept(j.Queue) {
			if counts[j.Queue]++; counts[j.Queue] > counts[best] {
				best = j.Queue
			}
		}
	}
	return best
}

func count(jobs []Job, accept func(Job) bool) int {
	n := 0
	for _, j := range jobs {
		if accept(j) {
			n++
		}
	}
	return n
}

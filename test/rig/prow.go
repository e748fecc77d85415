package rig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/pjutil"
)

// Files in the site's folder, which stands in for the root of each container. Those under etc/ are where deploy/ mounts them.
const (
	prowConfig      = "etc/config/config.yaml"
	jobConfig       = "etc/job-config/jobs.yaml"
	wardenConfig    = "etc/scalewarden/config/scalewarden.yaml"
	hmacFile        = "etc/scalewarden/webhook/hmac"
	appKeyFile      = "etc/scalewarden/github/private-key"
	prowTokenFile   = "prow/token"
	pluginConfig    = "prow/plugins.yaml"
	adminKubeconfig = "admin/kubeconfig"
	botKubeconfig   = "bot/kubeconfig"
)

// Prow's programs have no flag for the address that they listen on. Port 0 keeps their side servers from colliding.
var sidePorts = []string{"--health-port=0", "--metrics-port=0", "--pprof-port=0"}

func (s *Site) startProw() {
	s.render(prowConfig)
	s.render(jobConfig)
	s.render(pluginConfig)
	gitHub := []string{
		"--github-endpoint=" + s.gitHub.URL, "--github-graphql-endpoint=" + s.gitHub.URL + "/graphql", "--github-token-path=" + prowTokenFile,
	}
	s.startComponent("plank", "prow-controller-manager")
	s.startComponent("crier", "crier", append(gitHub, "--github-workers=2", "--blob-storage-workers=2", "--kubernetes-blob-storage-workers=2")...)
	_, port, _ := strings.Cut(s.hookAddress, ":")
	s.startComponent("hook", "hook", append(gitHub, "--port="+port, "--hmac-secret-file="+hmacFile, "--plugin-config="+pluginConfig)...)
	s.Await("hook listens", func() bool { return answers(web, "http://"+s.hookAddress) })
}

func (s *Site) startComponent(name, tool string, args ...string) {
	s.t.Helper()
	s.start(name, s.environ(s.storage.URL), slices.Concat([]string{
		s.cluster.Tool(tool), "--dry-run=false", "--kubeconfig=" + adminKubeconfig, "--config-path=" + prowConfig, "--job-config-path=" + jobConfig,
	}, sidePorts, args)...)
}

// StartHorologium starts Prow's scheduler, which triggers the Periodic job at once and then not for a day.
// It returns the name of that ProwJob.
func (s *Site) StartHorologium() string {
	s.t.Helper()
	s.startComponent("horologium", "horologium")
	return s.AwaitJob("horologium has triggered", func(job prowv1.ProwJob) bool { return job.Spec.Job == Periodic }).Name
}

// PluginHelp returns the JSON from which Deck builds its command help.
func (s *Site) PluginHelp() string {
	s.t.Helper()
	return s.Get("http://" + s.hookAddress + "/plugin-help")
}

// SetHoldCapacity edits Prow's config, which each component then reloads in its own time.
func (s *Site) SetHoldCapacity(n int) {
	s.t.Helper()
	s.settings.HoldCapacity = n
	s.render(prowConfig)
}

// Jobs returns the ProwJobs, oldest first. They may be a moment out of date.
func (s *Site) Jobs() []prowv1.ProwJob {
	s.t.Helper()
	var jobs prowv1.ProwJobList
	s.must(s.cache.List(s.ctx, &jobs))
	slices.SortFunc(jobs.Items, func(a, b prowv1.ProwJob) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return jobs.Items
}

// Job returns a ProwJob as it is now.
func (s *Site) Job(name string) prowv1.ProwJob {
	s.t.Helper()
	var job prowv1.ProwJob
	s.must(s.Client.Get(s.ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &job))
	return job
}

// AwaitJob returns the first ProwJob that matches, once there is one.
func (s *Site) AwaitJob(what string, matches func(prowv1.ProwJob) bool) prowv1.ProwJob {
	s.t.Helper()
	var found prowv1.ProwJob
	s.Await(what, func() bool {
		jobs := s.Jobs()
		i := slices.IndexFunc(jobs, matches)
		if i >= 0 {
			found = jobs[i]
		}
		return i >= 0
	})
	return found
}

// AwaitState waits until a ProwJob is in the given state.
func (s *Site) AwaitState(name string, state prowv1.ProwJobState) prowv1.ProwJob {
	s.t.Helper()
	return s.AwaitJob(fmt.Sprintf("job %s is %s", name, state), func(job prowv1.ProwJob) bool {
		return job.Name == name && job.Status.State == state
	})
}

// Test says /test on a pull request, as its author, and returns the name of the new ProwJob.
func (s *Site) Test(pull int, job string) string {
	s.t.Helper()
	s.AwaitNextSecond()
	earlier := map[string]bool{}
	for _, pj := range s.Jobs() {
		earlier[pj.Name] = true
	}
	s.Say(pull, Author(pull), "/test "+job)
	return s.AwaitJob(fmt.Sprintf("#%d has a new %s job", pull, job), func(pj prowv1.ProwJob) bool {
		return Pull(pj) == pull && pj.Spec.Job == job && !earlier[pj.Name]
	}).Name
}

// AwaitNextSecond waits until a new job would be younger than all others. Kubernetes keeps whole seconds, and on a tie
// plank may abort the newer of two jobs.
func (s *Site) AwaitNextSecond() {
	s.t.Helper()
	s.Await("the clock has passed the newest job", func() bool {
		return !slices.ContainsFunc(s.Jobs(), func(job prowv1.ProwJob) bool { return time.Since(job.CreationTimestamp.Time) <= time.Second })
	})
}

// Rerun does what Deck's rerun button does, with the same call: it copies a job's spec, labels and annotations.
func (s *Site) Rerun(job prowv1.ProwJob) string {
	s.t.Helper()
	s.AwaitNextSecond()
	rerun := pjutil.NewProwJob(job.Spec, job.Labels, job.Annotations)
	rerun.Namespace = s.Namespace
	rerun.Status.Description = fmt.Sprintf("Successfully reran %s.", job.Name)
	s.must(s.Client.Create(s.ctx, &rerun))
	s.AwaitJob("the rerun is seen", func(pj prowv1.ProwJob) bool { return pj.Name == rerun.Name })
	return rerun.Name
}

// Pull returns the number of a job's pull request, or 0.
func Pull(job prowv1.ProwJob) int {
	if job.Spec.Refs == nil || len(job.Spec.Refs.Pulls) == 0 {
		return 0
	}
	return job.Spec.Refs.Pulls[0].Number
}

package audit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/internal/prow/jobconfig"
)

// Prow is a Prow installation's configuration, with presets expanded.
type Prow struct {
	// Path is that of the main file.
	Path   string
	Config *prowconfig.Config
	// Jobs are in the order of their files and lines.
	Jobs []Job
	// Refusal is Prow's error when a job names an unknown queue. Presets are then not expanded.
	Refusal error
}

// Job is a configured job.
type Job struct {
	prow.Member
	Type prowapi.ProwJobType
	// Repo is empty for a periodic.
	Repo string
	File string
	// Line is that of the job's name, or 0 if it is not known.
	Line int

	// Bucket is where the job uploads its artifacts, if it is decorated.
	Bucket string

	Agent           string
	Cluster         string
	MaxConcurrency  int
	ErrorOnEviction bool
}

func (j Job) isQueued() bool { return j.Queue != "" }

func (j Job) restartsOnEviction() bool {
	return !j.ErrorOnEviction && j.Agent == string(prowapi.KubernetesAgent)
}

// Load reads a configuration with Prow's own loader.
func Load(configPath string, jobConfigPaths []string) (*Prow, error) {
	cfg, err := prowconfig.Load(configPath, jobConfigPaths, nil, "")
	if err == nil {
		return newProw(configPath, cfg, nil), nil
	}
	err = fmt.Errorf("load Prow's config: %w", err)

	// Prow's error for an unknown queue names no file, so look for one here.
	cfg, mainErr := prowconfig.Load(configPath, nil, nil, "")
	jobs, jobsErr := prowconfig.ReadJobConfigs(jobConfigPaths)
	if mainErr != nil || jobsErr != nil {
		return nil, err
	}
	cfg.JobConfig = jobs
	if p := newProw(configPath, cfg, err); len(strayQueues(p, nil)) > 0 {
		return p, nil
	}
	return nil, err
}

func newProw(path string, cfg *prowconfig.Config, refusal error) *Prow {
	p := &Prow{Path: path, Config: cfg, Refusal: refusal}
	places := places{}
	add := func(kind prowapi.ProwJobType, repo string, base prowconfig.JobBase) {
		file, bucket := cmp.Or(base.SourcePath, path), ""
		if d := base.DecorationConfig; d != nil && d.GCSConfiguration != nil {
			bucket = d.GCSConfiguration.Bucket
		}
		p.Jobs = append(p.Jobs, Job{
			Member: jobconfig.Member(base), Type: kind, Repo: repo, File: file, Line: places.next(file, place{kind, repo, base.Name}), Bucket: bucket,
			Agent: base.Agent, Cluster: base.Cluster, MaxConcurrency: base.MaxConcurrency, ErrorOnEviction: base.ErrorOnEviction,
		})
	}
	for repo, jobs := range cfg.PresubmitsStatic {
		for i := range jobs {
			add(prowapi.PresubmitJob, repo, jobs[i].JobBase)
		}
	}
	for repo, jobs := range cfg.PostsubmitsStatic {
		for i := range jobs {
			add(prowapi.PostsubmitJob, repo, jobs[i].JobBase)
		}
	}
	for i := range cfg.Periodics {
		add(prowapi.PeriodicJob, "", cfg.Periodics[i].JobBase)
	}
	slices.SortStableFunc(p.Jobs, func(a, b Job) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Repo, b.Repo))
	})
	return p
}

// Capacities returns plank's job_queue_capacities.
func (p *Prow) Capacities() map[string]int { return p.Config.Plank.JobQueueCapacities }

// Users returns the jobs that use a pool.
func (p *Prow) Users(pool config.Pool) []Job {
	return slices.DeleteFunc(slices.Clone(p.Jobs), func(j Job) bool { return !j.Uses(pool) })
}

// A place identifies a job within its file, but for its branches.
type place struct {
	kind       prowapi.ProwJobType
	repo, name string
}

// places holds, for each file, the lines of the jobs that have not been asked for yet.
type places map[string]map[place][]int

// next returns the line of the next job at a place, or 0.
func (ps places) next(file string, at place) int {
	if ps[file] == nil {
		ps[file] = readPlaces(file)
	}
	lines := ps[file][at]
	if len(lines) == 0 {
		return 0
	}
	ps[file][at] = lines[1:]
	return lines[0]
}

// readPlaces returns what it can: a finding is of use without its line.
func readPlaces(file string) map[place][]int {
	type named struct{ Name yaml.Node }
	var doc struct {
		Presubmits, Postsubmits map[string][]named
		Periodics               []named
	}
	if data, err := prowconfig.ReadFileMaybeGZIP(file); err == nil {
		_ = yaml.Unmarshal(data, &doc)
	}
	lines := map[place][]int{}
	for kind, repos := range map[prowapi.ProwJobType]map[string][]named{
		prowapi.PresubmitJob: doc.Presubmits, prowapi.PostsubmitJob: doc.Postsubmits, prowapi.PeriodicJob: {"": doc.Periodics},
	} {
		for repo, jobs := range repos {
			for _, j := range jobs {
				at := place{kind, repo, j.Name.Value}
				lines[at] = append(lines[at], j.Name.Line)
			}
		}
	}
	return lines
}

// ReadBoskosSizes returns the number of resources of each type in Boskos's config
// file, or in the ConfigMap that holds it.
func ReadBoskosSizes(path string) (map[string]int, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		sizes := map[string]int{}
		if err = addBoskosSizes(sizes, data); err == nil && len(sizes) > 0 {
			return sizes, nil
		}
	}
	return nil, fmt.Errorf("read Boskos's config %s: %w", path, cmp.Or(err, errors.New(`it lists no "resources"`)))
}

func addBoskosSizes(sizes map[string]int, data []byte) error {
	var doc struct {
		Resources []struct {
			Type     string
			Names    []string
			MaxCount int `yaml:"max-count"`
		}
		Data map[string]string
	}
	if err := yaml.Unmarshal(data, &doc); err != nil {
		return err
	}
	for _, r := range doc.Resources {
		sizes[r.Type] += cmp.Or(len(r.Names), r.MaxCount)
	}
	for key, file := range doc.Data {
		if err := addBoskosSizes(sizes, []byte(file)); err != nil {
			return fmt.Errorf("data.%s: %w", key, err)
		}
	}
	return nil
}

// Scalar returns text as YAML spells it.
func Scalar(text string) string {
	data, _ := yaml.Marshal(text) // Every string has a spelling.
	return string(data[:len(data)-1])
}

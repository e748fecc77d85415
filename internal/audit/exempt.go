package audit

import (
	"fmt"
	"os"
	"slices"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Exemption accepts the findings that match all of the fields that it sets.
type Exemption struct {
	// Jobs matches the jobs' names.
	Jobs  config.Pattern `yaml:"jobs"`
	Pool  string         `yaml:"pool"`
	Check Check          `yaml:"check"`
	// Reason tells the next reader why they are acceptable.
	Reason string `yaml:"reason"`
}

// ReadExemptions reads a YAML list of exemptions.
func ReadExemptions(path string) ([]Exemption, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read exemptions: %w", err)
	}
	var list []Exemption
	doc, err := strictyaml.Decode(path, data, &list)
	if err != nil {
		return nil, err
	}
	for i, e := range list {
		if e.Jobs.Regexp() == nil && e.Pool == "" && e.Check == "" {
			doc.Report(fmt.Sprintf("[%d]", i), "would exempt everything: set jobs, pool or check")
		}
		if e.Reason == "" {
			doc.Report(fmt.Sprintf("[%d].reason", i), "is required")
		}
	}
	return list, doc.Err()
}

func (e Exemption) covers(pool string, f Finding) bool {
	return (e.Jobs.Regexp() == nil || f.Job != "" && e.Jobs.MatchString(f.Job)) &&
		(e.Pool == "" || e.Pool == pool) && (e.Check == "" || e.Check == f.Check)
}

func (r *Report) exempt(exemptions []Exemption) {
	for _, e := range exemptions {
		if !slices.ContainsFunc(r.Pools, func(p PoolReport) bool {
			return slices.ContainsFunc(p.Findings, func(f Finding) bool { return e.covers(p.Name, f) })
		}) {
			r.UnusedExemptions = append(r.UnusedExemptions, e.Reason)
		}
	}
	before := r.Count()
	for i, p := range r.Pools {
		r.Pools[i].Findings = slices.DeleteFunc(p.Findings, func(f Finding) bool {
			return slices.ContainsFunc(exemptions, func(e Exemption) bool { return e.covers(p.Name, f) })
		})
	}
	r.Exempted = before - r.Count()
}

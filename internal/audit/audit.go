// Package audit finds, in Prow's job configuration, the jobs that can collide in a
// shared environment or slip past its admission.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Options are what an audit knows beyond Prow's configuration. All are optional.
type Options struct {
	// Pools are the operator's. With none, they are inferred from the jobs.
	Pools []config.Pool
	// BoskosSizes holds the number of resources of each Boskos type.
	BoskosSizes map[string]int
	Exemptions  []Exemption
}

// Report is the outcome of an audit. Its JSON form is the output of "scalewarden audit".
type Report struct {
	// Inferred says that the pools come from the jobs, not from the operator.
	Inferred bool `json:"inferred"`
	// Incomplete says that Prow refuses the configuration, so that only the cause of that is reported.
	Incomplete bool `json:"incomplete,omitempty"`
	// Pools has the riskiest first.
	Pools []PoolReport `json:"pools"`
	// Exempted counts the findings that are left out.
	Exempted int `json:"exempted"`
	// UnusedExemptions holds the reason of each exemption that covers no finding.
	UnusedExemptions []string `json:"unusedExemptions,omitempty"`
}

// PoolReport is what was found about one pool.
type PoolReport struct {
	Name  string `json:"name"`
	Queue string `json:"queue,omitempty"`
	// Jobs counts the jobs that use the pool.
	Jobs int `json:"jobs"`
	// Findings has the riskiest first.
	Findings []Finding `json:"findings"`
}

// Finding is one fault of the configuration.
type Finding struct {
	Check    Check    `json:"check"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	// Line is that of the job's name. It and Job are zero for a fault of Prow's own config.
	Line    int    `json:"line,omitempty"`
	Job     string `json:"job,omitempty"`
	Message string `json:"message"`
	Fix     Fix    `json:"fix"`

	// nodes is the size of the job's cluster, and so of what is at stake.
	nodes int
}

// Check names a kind of Finding.
type Check string

// The checks. docs/audit.md describes each.
const (
	OutsideQueue   Check = "outside-queue"
	NotHeld        Check = "not-held"
	UnknownQueue   Check = "unknown-queue"
	QueueTooLarge  Check = "queue-too-large"
	HoldQueueOpen  Check = "hold-queue-open"
	Stranded       Check = "stranded"
	MaxConcurrency Check = "max-concurrency"
	Eviction       Check = "eviction"
	InRepoConfig   Check = "in-repo-config"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Check) UnmarshalText(text []byte) error {
	return strictyaml.OneOf(c, text,
		OutsideQueue, NotHeld, UnknownQueue, QueueTooLarge, HoldQueueOpen, Stranded, MaxConcurrency, Eviction, InRepoConfig)
}

// Severity is how much harm a fault can do.
type Severity int

// The severities.
const (
	// Low needs an unusual event, such as an eviction.
	Low Severity = iota + 1
	// Medium fails or delays runs, or lets one past the bot.
	Medium
	// High lets one run destroy another, or keeps jobs from ever running.
	High
)

func (s Severity) String() string { return [...]string{"none", "low", "medium", "high"}[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Fix is the keys to set: in the finding's job, or else under Path in Prow's config.
type Fix struct {
	Path     []string
	Settings []Setting
}

// Setting is a key and its value, both as YAML spells them.
type Setting struct {
	Key, Value string
}

// String returns the fix as YAML.
func (f Fix) String() string {
	var lines []string
	for depth, key := range f.Path {
		lines = append(lines, strings.Repeat("  ", depth)+key+":")
	}
	for _, s := range f.Settings {
		lines = append(lines, fmt.Sprintf("%s%s: %s", strings.Repeat("  ", len(f.Path)), s.Key, s.Value))
	}
	return strings.Join(lines, "\n")
}

// MarshalText implements encoding.TextMarshaler.
func (f Fix) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// Run audits a configuration.
func Run(prow *Prow, opts Options) Report {
	report := Report{Inferred: len(opts.Pools) == 0, Incomplete: prow.Refusal != nil}
	if report.Inferred {
		opts.Pools = InferPools(prow)
	}
	report.Pools = make([]PoolReport, 0, len(opts.Pools))
	if !report.Incomplete {
		for _, p := range opts.Pools {
			report.Pools = append(report.Pools, newPoolAudit(prow, p, opts).run())
		}
	}
	report.Pools = append(report.Pools, strayQueues(prow, opts.Pools)...)
	if !report.Incomplete {
		report.exempt(opts.Exemptions)
	}
	for _, p := range report.Pools {
		slices.SortStableFunc(p.Findings, byRisk)
	}
	slices.SortStableFunc(report.Pools, func(a, b PoolReport) int {
		return cmp.Or(byRisk(a.worst(), b.worst()), len(b.Findings)-len(a.Findings), cmp.Compare(a.Name, b.Name))
	})
	return report
}

// byRisk orders findings by severity, and then by the size of the run that is at stake.
func byRisk(a, b Finding) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.nodes, a.nodes))
}

func (p PoolReport) worst() Finding {
	if len(p.Findings) == 0 {
		return Finding{}
	}
	return p.Findings[0]
}

// Count returns the number of findings.
func (r Report) Count() int {
	n := 0
	for _, p := range r.Pools {
		n += len(p.Findings)
	}
	return n
}

package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/signature"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Repo is a repository's .github/scalewarden.yaml. A key that is left out is
// inherited: see [Repo.Over].
type Repo struct {
	// Diagnose says which failures get a comment.
	Diagnose Diagnose `yaml:"diagnose"`
	// ExpectArtifacts are globs, relative to a run's folder, that a complete run
	// has a file for.
	ExpectArtifacts []string `yaml:"expectArtifacts"`
	// Signatures teach the bot further failures. One with the id of an inherited or
	// built-in signature takes its place.
	Signatures []signature.Signature `yaml:"signatures"`
	// Advice replaces the next step for a category of failure.
	Advice map[diagnose.Category]string `yaml:"advice"`
	// IssueLabels mark the issues about flaky or failing tests, and are offered
	// for a new one. The default is kind/flake and kind/failing-test.
	IssueLabels []string `yaml:"issueLabels"`
}

// Diagnose says which failures get a comment.
type Diagnose struct {
	// Jobs are patterns for the names of the jobs to diagnose. The default is
	// every job; an empty list is none.
	Jobs []Pattern `yaml:"jobs"`
	// SkipJobs are patterns for the exceptions to Jobs.
	SkipJobs []Pattern `yaml:"skipJobs"`
	// Comment says when to comment. The default is auto.
	Comment Comment `yaml:"comment"`
}

// Comment says when a failure is commented on.
type Comment string

// The values of diagnose.comment.
const (
	// Auto comments on every failure of a selected job.
	Auto Comment = "auto"
	// OnRequest answers only /diagnose.
	OnRequest Comment = "on-request"
	// Never posts no diagnosis.
	Never Comment = "never"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Comment) UnmarshalText(text []byte) error {
	return strictyaml.OneOf(c, text, Auto, OnRequest, Never)
}

// Selects reports whether the job is one to diagnose.
func (d Diagnose) Selects(job string) bool {
	return (d.Jobs == nil || matchesAny(d.Jobs, job)) && !matchesAny(d.SkipJobs, job)
}

// builtIn is what lies under the operator's defaults.
func builtIn() Repo {
	return Repo{Diagnose: Diagnose{Comment: Auto}, IssueLabels: []string{"kind/flake", "kind/failing-test"}}
}

// ParseRepo parses and checks a repository's file. The error has one line for
// each problem, with the file's name and line.
func ParseRepo(file string, data []byte) (Repo, error) {
	var r repoFile
	doc, err := strictyaml.Decode(file, data, &r)
	if err != nil {
		return Repo{}, err
	}
	r.validate(doc, "")
	if err := doc.Err(); err != nil {
		return Repo{}, err
	}
	return r.Repo, nil
}

// repoFile is a Repo that a repository wrote.
type repoFile struct {
	Repo `yaml:",inline"`
}

// ExplainKey implements strictyaml.KeyExplainer.
func (repoFile) ExplainKey(key string) string {
	if slices.Contains(strictyaml.Keys[Operator](), key) || slices.Contains(strictyaml.Keys[Pool](), key) ||
		slices.Contains(strictyaml.Keys[ServedRepo](), key) {
		return fmt.Sprintf("a repository cannot set %q: it belongs in the file of the bot's operator", key)
	}
	return ""
}

// Over returns r with whatever it leaves out taken from base. A list replaces
// base's, except that signatures add to them; advice merges by category.
func (r Repo) Over(base Repo) Repo {
	advice := map[diagnose.Category]string{}
	maps.Copy(advice, base.Advice)
	maps.Copy(advice, r.Advice)
	return Repo{
		Diagnose: Diagnose{
			Jobs:     orInherited(r.Diagnose.Jobs, base.Diagnose.Jobs),
			SkipJobs: orInherited(r.Diagnose.SkipJobs, base.Diagnose.SkipJobs),
			Comment:  cmp.Or(r.Diagnose.Comment, base.Diagnose.Comment),
		},
		ExpectArtifacts: orInherited(r.ExpectArtifacts, base.ExpectArtifacts),
		Signatures:      slices.Concat(base.Signatures, r.Signatures),
		Advice:          advice,
		IssueLabels:     orInherited(r.IssueLabels, base.IssueLabels),
	}
}

// orInherited tells a list that was left out from one that was set to [].
func orInherited[T any](own, inherited []T) []T {
	if own == nil {
		return inherited
	}
	return own
}

// Limits on what a repository's file can add to each diagnosis.
const (
	maxListItems   = 100
	maxAdviceBytes = 1000
)

func (r Repo) validate(doc *strictyaml.Document, prefix string) {
	for key, items := range map[string]int{
		"diagnose.jobs": len(r.Diagnose.Jobs), "diagnose.skipJobs": len(r.Diagnose.SkipJobs),
		"expectArtifacts": len(r.ExpectArtifacts), "issueLabels": len(r.IssueLabels),
	} {
		if items > maxListItems {
			doc.Report(prefix+key, "has %d items; the limit is %d", items, maxListItems)
		}
	}
	for i, glob := range r.ExpectArtifacts {
		if glob == "" || glob[0] == '/' || !doublestar.ValidatePattern(glob) {
			doc.Report(fmt.Sprintf("%sexpectArtifacts[%d]", prefix, i), "%q is not a glob inside a run's folder, such as artifacts/junit*.xml", glob)
		}
	}
	signature.CheckUser(r.Signatures, prefix+"signatures", doc.Report)
	for category, text := range r.Advice {
		if err := strictyaml.OneOf(&category, []byte(category), diagnose.Categories()...); err != nil {
			doc.Report(prefix+"advice."+string(category), "%v", err)
		}
		if len(text) > maxAdviceBytes {
			doc.Report(prefix+"advice."+string(category), "has %d bytes; the limit is %d", len(text), maxAdviceBytes)
		}
	}
}

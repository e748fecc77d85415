// Package signature defines the signatures by which failures are recognized in
// logs: their YAML form, their validation, and a compiled Set that matches them.
// The built-in signatures and those of a repository have the same form.
package signature

import (
	"slices"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Signature describes one kind of log line and what it means.
type Signature struct {
	// ID names the signature, in lower-case words joined by hyphens.
	ID string `yaml:"id" json:"id"`
	// Category is the kind of failure. A cause and a symptom must have one.
	Category diagnose.Category `yaml:"category,omitempty" json:"category,omitempty"`
	// Role says what a matching line means for the run. The default is cause.
	Role Role `yaml:"role,omitempty" json:"role,omitempty"`
	// Match lists regular expressions, of which a line must match one.
	Match []string `yaml:"match" json:"match"`
	// Unless lists regular expressions, of which the same line must match none.
	Unless []string `yaml:"unless,omitempty" json:"unless,omitempty"`
	// Phases, if any, are the only parts of a job in which a match counts.
	Phases []diagnose.Phase `yaml:"phases,omitempty" json:"phases,omitempty"`
	// Summary is one sentence, in which ${name} stands for a named group of Match.
	Summary string `yaml:"summary,omitempty" json:"summary,omitempty"`
	// Advice says what to do next. It may name groups as Summary does.
	Advice string `yaml:"advice,omitempty" json:"advice,omitempty"`
	// Retest says whether running the job again can help. The default depends on the category.
	Retest *bool `yaml:"retest,omitempty" json:"retest,omitempty"`
	// Generic marks a message that many faults share, and that therefore never clears a pull request.
	Generic bool `yaml:"generic,omitempty" json:"generic,omitempty"`
	// Transient marks an error that tools retry. It counts only when a failure follows soon.
	Transient bool `yaml:"transient,omitempty" json:"transient,omitempty"`
	// Examples are lines against which the signature is checked.
	Examples Examples `yaml:"examples,omitempty" json:"examples,omitzero"`
}

// CountsIn reports whether a match counts in a phase. It does in one that is not known.
func (s *Signature) CountsIn(phase diagnose.Phase) bool {
	return len(s.Phases) == 0 || phase == "" || slices.Contains(s.Phases, phase)
}

// Examples are log lines that show what a signature is for.
type Examples struct {
	// Match lists lines that must match.
	Match []string `yaml:"match,omitempty" json:"match,omitempty"`
	// NoMatch lists lines that must not.
	NoMatch []string `yaml:"noMatch,omitempty" json:"noMatch,omitempty"`
}

// Role is what a matching line means for the run.
type Role string

// The roles.
const (
	// Cause is a line that can explain a failure.
	Cause Role = "cause"
	// Symptom is a cause only if it persists and nothing explains it.
	Symptom Role = "symptom"
	// Wrapper marks a failure without explaining it.
	Wrapper Role = "wrapper"
	// Noise is printed by healthy runs too. Its line matches no other signature.
	Noise Role = "noise"
	// Timeout says that a time limit was reached.
	Timeout Role = "timeout"
	// Recovery is progress that clears the earlier matches of its category.
	Recovery Role = "recovery"
	// Fact captures something about the run, such as its cloud project.
	Fact Role = "fact"
)

// Roles returns every role.
func Roles() []Role {
	return []Role{Cause, Symptom, Wrapper, Noise, Timeout, Recovery, Fact}
}

// Parse decodes a YAML list of signatures. Name is the file's, for errors. It
// checks the fields, and leaves the patterns to Compile and the examples to Validate.
func Parse(name string, data []byte) ([]Signature, error) {
	var list []Signature
	doc, err := strictyaml.Decode(name, data, &list)
	if err != nil {
		return nil, err
	}
	checkList(list, doc.Report, Signature.checkFields)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	return list, nil
}

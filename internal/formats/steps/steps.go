// Package steps finds the steps that kubetest, kubetest2, kops, kind and
// ci-operator ran, and the phase of the job to which each belongs.
package steps

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
)

// Phase is a stage of a job. The empty phase is unknown.
type Phase string

// The phases, in the order in which a job goes through them.
const (
	Lease Phase = "lease"
	Build Phase = "build"
	Up    Phase = "up"
	Test  Phase = "test"
	Dump  Phase = "dump"
	Down  Phase = "down"
)

// A Step is one thing that a job's runner did.
type Step struct {
	// Name is the step's name or its command.
	Name  string
	Phase Phase
	// ClearsPrevious marks a teardown or dump that prepares for Up by removing
	// what an earlier run left. Its phase is Up, and its 404s are harmless.
	ClearsPrevious bool
	// Line is where the step begins in the log, or its line in JUnit.
	Line int
	// End is the log's line that says that the step has ended, or 0.
	End int
	// Start and Duration are zero where the source does not give them.
	Start    time.Time
	Duration time.Duration
	Failed   bool
	// Interrupted says that the runner stopped the step, as its timeout does.
	Interrupted bool
	// Verdict is the log's line that says that the step failed.
	Verdict logline.Line
	// Message is the step's error, from JUnit. A step that has one but did not
	// fail was skipped or interrupted.
	Message logline.Lines
}

// rules give a step's phase by its name or command. The first match wins, so
// the more specific words come first.
var rules = []struct {
	phase Phase
	words *pattern.Pattern
}{
	{Test, pattern.MustCompile(`(?i)cluster-?loader|run-e2e\.sh|ginkgo|e2e\.test\b|sonobuoy run`)},
	{Dump, pattern.MustCompile(`(?i)dump|gather|export logs|logexporter`)},
	{Down, pattern.MustCompile(`(?i)tear ?down|\bdown\b|stop-kubemark|deprovision|destroy|delet(?:e|ing) cluster|clusters delete|releas(?:e|ing) (?:boskos|lease)|diffResources|(?:^|-)clean-?up$`)},
	{Lease, pattern.MustCompile(`(?i)acquir\w+ .*(?:lease|boskos)|from boskos|boskosctl.* acquire|^Prepare$`)},
	{Up, pattern.MustCompile(`(?i)\bup\b|^IsUp$|start-kubemark|e2e-status|APIReachability|(?:creat(?:e|ing)|update|validate)[ -](?:hosted)?cluster|clusters create|provision|(?:^|-)install(?:$|-)`)},
	{Build, pattern.MustCompile(`(?i)^(?:build|extract|stage)\b|quick-release|bazel(?:-release| build)|get-kube|push-build|kind build|^(?:find the input image|import the release|create the release|clone the correct source|all images are built)`)},
	{Test, pattern.MustCompile(`(?i)^(?:(?:pre|post)TestCmd|.*\btests?)$|conformance$|run-e2e|(?:^|-)e2e$|^Node Tests`)},
}

// PhaseOf returns the phase of a step with this name or command, or "".
func PhaseOf(name string) Phase {
	// A flag's value, such as --report-dir=/logs/dump, says nothing of the step.
	words := strings.Fields(name)
	words = slices.DeleteFunc(words, func(w string) bool { return strings.HasPrefix(w, "-") })
	name = strings.Join(words, " ")
	for _, rule := range rules {
		if rule.words.MatchString(name) {
			return rule.phase
		}
	}
	return ""
}

// markPreparation moves each teardown that leads straight to Up into that phase.
func markPreparation(steps []Step) {
	var next Phase
	for i := range slices.Backward(steps) {
		s := &steps[i]
		if (s.Phase == Down || s.Phase == Dump) && next == Up {
			s.Phase, s.ClearsPrevious = Up, true
		}
		if s.Phase != "" {
			next = s.Phase
		}
	}
}

var (
	operatorStep  = regexp.MustCompile(`^Run multi-stage test (\S+) - (\S+) container \S+$`)
	operatorPhase = regexp.MustCompile(`^Run multi-stage test (pre|test|post) phase$`)
)

// operatorPhases are the phases of ci-operator's multi-stage tests.
var operatorPhases = map[string]Phase{"pre": Up, "test": Test, "post": Down}

// adoptStage gives a failed step whose name does not tell its phase the phase of
// ci-operator's failed stage, if only one failed.
func adoptStage(steps []Step) {
	stages := slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return !s.Failed || !operatorPhase.MatchString(s.Name) })
	for i, s := range steps {
		if len(stages) == 1 && s.Failed && s.Phase == "" {
			steps[i].Phase = stages[0].Phase
		}
	}
}

// FromJUnit returns the steps in the JUnit that kubetest, kubetest2 or
// ci-operator writes about itself. It returns nil for a report of real tests.
func FromJUnit(report junit.Report) []Step {
	var steps []Step
	for _, c := range report.Cases {
		operator := c.Suite == "step graph" || c.Suite == "operator"
		if !operator && c.Class != "e2e.go" && c.Class != "kubetest2" {
			return nil
		}
		s := Step{Name: c.Name, Line: c.Line, Duration: c.Duration, Failed: c.Status >= junit.Failed}
		if c.Status != junit.Passed {
			s.Message, _ = c.Explain()
			s.Interrupted = strings.Contains(s.Message.String(), " (interrupted): ")
		}
		if m := operatorStep.FindStringSubmatch(c.Name); m != nil {
			s.Name, s.Phase = m[2], PhaseOf(strings.TrimPrefix(m[2], m[1]+"-"))
		} else if m := operatorPhase.FindStringSubmatch(c.Name); m != nil {
			s.Phase = operatorPhases[m[1]]
		} else if !strings.HasPrefix(c.Name, "Run multi-stage test ") {
			s.Phase = PhaseOf(c.Name)
		}
		steps = append(steps, s)
	}
	adoptStage(steps)
	// ci-operator sorts its steps by name, so their order says nothing.
	if len(steps) > 0 && report.Cases[0].Class != "" {
		markPreparation(steps)
		for i, s := range steps {
			if strings.HasSuffix(s.Name, "TearDown Previous") {
				steps[i].Phase, steps[i].ClearsPrevious = Up, true
			}
		}
	}
	return steps
}

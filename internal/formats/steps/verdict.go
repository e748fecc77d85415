package steps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// A runner's verdict names the steps that failed, often long after they ended.
var (
	kubetestError  = regexp.MustCompile(`^(.+?)( \(interrupted\))?(?:: (?:exit status|signal|exec|fork/exec|context)|$)`)
	oldKubetest    = regexp.MustCompile(`e2e\.go:\d+: Error running (.+?): `)
	tester         = regexp.MustCompile(`failed to run (\S+ tester): `)
	scriptError    = regexp.MustCompile(`error encountered during (\S+): `)
	operatorFailed = regexp.MustCompile(`" (pre|test|post) steps failed: \[?"([^"]+)" pod "([^"]+)" failed`)
	templateFailed = regexp.MustCompile(`Container (setup|test|teardown) in pod (\S+) failed`)
)

// kubetestStages are the words with which kubetest says where it stopped.
var kubetestStages = []struct {
	text string
	step Step
}{
	{"error tearing down previous", Step{Name: "TearDown Previous", Phase: Up, ClearsPrevious: true}},
	{"starting e2e cluster", Step{Name: "Up", Phase: Up}},
	{"boskos", Step{Name: "Prepare", Phase: Lease}},
	{"failed to prepare test environment", Step{Name: "Prepare", Phase: Lease}},
	{"failed to acquire k8s binaries", Step{Name: "Extract", Phase: Build}},
	{"error building", Step{Name: "Build", Phase: Build}},
}

// templatePhases are those of the containers in ci-operator's old templates.
var templatePhases = map[string]Phase{"setup": Up, "test": Test, "teardown": Down}

// readVerdict reports whether the line is a runner's verdict.
func (g *Log) readVerdict(l logline.Line, text string) bool {
	if _, errs, ok := strings.Cut(text, ": Something went wrong: "); ok && strings.Contains(text, ".go:") {
		g.readKubetest(l, errs)
	} else if m := oldKubetest.FindStringSubmatch(text); m != nil {
		g.fail(l, Step{Name: m[1], Phase: PhaseOf(m[1])})
	} else if m := tester.FindStringSubmatch(text); m != nil {
		g.failPhase(l, Step{Name: m[1], Phase: Test})
	} else if m := scriptError.FindStringSubmatch(text); m != nil {
		g.failPhase(l, Step{Name: m[1], Phase: PhaseOf(m[1])})
	} else if m := templateFailed.FindStringSubmatch(text); m != nil {
		// The other containers fail in turn once one has.
		if !slices.ContainsFunc(g.steps, func(s Step) bool { return s.Failed }) {
			g.fail(l, Step{Name: m[2] + " " + m[1], Phase: templatePhases[m[1]]})
		}
	} else if all := operatorFailed.FindAllStringSubmatch(text, -1); all != nil {
		for _, m := range all {
			g.stage, g.test = operatorPhases[m[1]], logline.Clip(m[2])
			g.fail(l, Step{Name: m[3], Phase: g.operatorPhase(m[3])})
		}
	} else {
		return false
	}
	return true
}

// readKubetest reads either one error behind its stage, or a list of errors.
func (g *Log) readKubetest(l logline.Line, text string) {
	parts := strings.Split(text, "error during ")
	var stage Step
	for _, s := range kubetestStages {
		if strings.Contains(parts[0], s.text) {
			stage = s.step
			break
		}
	}
	if len(parts) == 1 && stage.Phase != "" {
		g.failPhase(l, stage)
	}
	for _, part := range parts[1:] {
		if m := kubetestError.FindStringSubmatch(part); m != nil {
			g.fail(l, Step{Name: m[1], Phase: cmp.Or(stage.Phase, PhaseOf(m[1])), ClearsPrevious: stage.ClearsPrevious, Interrupted: m[2] != ""})
		}
	}
}

// failPhase marks the last step of failed's phase, for a verdict that does not
// name the step as its announcement did.
func (g *Log) failPhase(l logline.Line, failed Step) {
	for _, s := range slices.Backward(g.steps) {
		if s.Phase == failed.Phase && s.Phase != "" {
			failed.Name = s.Name
			break
		}
	}
	g.fail(l, failed)
}

// fail marks the last step of failed's name. If the log has lost that step's
// start, fail adds the step where its phase belongs, or else at the verdict.
func (g *Log) fail(l logline.Line, failed Step) {
	failed.Name, failed.Failed = logline.Clip(failed.Name), true
	failed.Verdict = logline.Line{Number: l.Number, Text: logline.Clip(logline.Strip(l.Text))}
	for i, s := range slices.Backward(g.steps) {
		if s.Name == failed.Name {
			failed.Line, failed.End, failed.Start, failed.Duration = s.Line, s.End, s.Start, s.Duration
			failed.Phase, failed.ClearsPrevious = cmp.Or(failed.Phase, s.Phase), failed.ClearsPrevious || s.ClearsPrevious
			g.steps[i] = failed
			return
		}
	}
	if len(g.steps) == 0 || g.steps[0].Line > 1 && precedes(failed.Phase, g.steps[0].Phase) {
		failed.Line = 1
		g.steps = slices.Insert(g.steps, 0, failed)
		return
	}
	for i, s := range slices.Backward(g.steps) {
		if s.Phase != "" && precedes(s.Phase, failed.Phase) {
			if s.End == 0 || i+1 < len(g.steps) && g.steps[i+1].Line <= s.End {
				break
			}
			failed.Line = s.End
			g.steps = slices.Insert(g.steps, i+1, failed)
			return
		}
	}
	failed.Line = l.Number
	g.steps = append(g.steps, failed)
}

func precedes(a, b Phase) bool {
	order := []Phase{Lease, Build, Up, Test, Dump, Down}
	return slices.Index(order, a) < slices.Index(order, b)
}

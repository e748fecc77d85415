package steps

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// MaxSteps is the most steps that are kept of one log. After that, only a step
// that changes the phase is kept, up to twice as many.
const MaxSteps = 2000

// maxLine is how much of a line is read. A verdict lists whole commands.
const maxLine = 32 << 10

// A Log collects the steps that a log announces. It is a [logline.Reader], and
// its zero value is ready for use.
type Log struct {
	// Start is a time near the start of the run, for stamps that have no year.
	Start time.Time

	steps    []Step
	test     string // The multi-stage test that ci-operator is running,
	stage    Phase  // and its stage.
	cleaning bool   // kubetest2 has said that it removes an earlier cluster.
}

// Triggers implements [logline.Reader].
func (*Log) Triggers() []string {
	return []string{
		": Running: ", "' finished in ", // kubetest
		"⚙️ ", " deployer starting ", "dumplogs.go:", " down.go:", "kops create cluster ", "Running ginkgo test as ", // kubetest2
		"Cleaning up any leaked resources", "acquiring from Boskos", "releasing boskos resource",
		"Running step ", "Running multi-stage ", " succeeded after ", " failed after ", "Acquiring leases for ", // ci-operator
		`Creating cluster "`, `Deleting cluster "`, "Exporting logs for cluster ", // kind
		"Running Suite: ",
		": Something went wrong: ", ": Error running ", " tester: ", "error encountered during ", // verdicts
		`" pre steps failed: `, `" test steps failed: `, `" post steps failed: `,
		"Container setup in pod ", "Container test in pod ", "Container teardown in pod ",
	}
}

var (
	// kubetest2's deployers for GCE, GKE and kind announce their methods.
	deployer      = regexp.MustCompile(`deployer starting (Build|Up|Down|DumpClusterLogs)\(\)`)
	kubetestEnd   = regexp.MustCompile(`Step '(.+)' finished in (\S+)`)
	operatorStart = regexp.MustCompile(`^Running (step|multi-stage test|multi-stage phase) (\S+?)\.?$`)
	stageEnd      = regexp.MustCompile(`^Step phase (\w+) (?:succeeded|failed) after `)
	// helper matches the tools that a runner calls in between its real steps.
	helper      = regexp.MustCompile(`^(?:\S*/)?(?:kubectl(?:\.sh)?|gcloud|gsutil|kops|aws|az|mkdir|cp|rm|tar) `)
	operatorEnd = regexp.MustCompile(`^Step (\S+) (succeeded|failed) after (\S+?)\.?$`)
)

// commands match what kubetest and kubetest2 announce behind the name of their
// own file. Each begins with a literal, which makes it quick to reject a line.
var commands = []*regexp.Regexp{
	regexp.MustCompile(`\.go:\d+: Running: (.+)`),
	regexp.MustCompile(`local\.go:\d+\] ⚙️ (.+)`),
	regexp.MustCompile(`dumplogs\.go:\d+\] (.+)`),
	regexp.MustCompile(` down\.go:\d+\] (.+)`),
	regexp.MustCompile(` up\.go:\d+\] (\S*kops create cluster .+)`),
}

func command(text string) (string, bool) {
	for _, pattern := range commands {
		if m := pattern.FindStringSubmatch(text); m != nil {
			return m[1], true
		}
	}
	return "", false
}

// announcements are lines by which other tools show the phase.
var announcements = []struct {
	text  string
	phase Phase
}{
	{"Acquiring leases for ", Lease},
	{"acquiring from Boskos", Lease},
	{"releasing boskos resource", Down},
	{"Running ginkgo test as ", Test},
	{"Running Suite: ", Test},
}

// kindAnnouncements count only at the start of a line, since tests say the same of their own clusters.
var kindAnnouncements = map[string]Phase{"Creating cluster": Up, "Exporting logs for cluster": Dump, "Deleting cluster": Down}

// Read implements [logline.Reader].
func (g *Log) Read(l logline.Line) bool {
	if len(g.steps) >= 2*MaxSteps {
		return false
	}
	text := strings.TrimSpace(logline.Strip(l.Text[:min(len(l.Text), maxLine)]))
	if g.readVerdict(l, text) {
		return false
	}
	if strings.Contains(text, "Cleaning up any leaked resources") {
		g.cleaning = true
		g.begin(l, "Cleaning up any leaked resources", Down)
	} else if m := deployer.FindStringSubmatch(text); m != nil {
		g.begin(l, m[1], PhaseOf(m[1]))
	} else if name, ok := command(text); ok {
		g.begin(l, name, PhaseOf(name))
	} else if m := kubetestEnd.FindStringSubmatch(text); m != nil {
		g.end(l, m[1], m[2])
	} else if m := operatorStart.FindStringSubmatch(text); m != nil {
		g.readOperator(l, m[1], m[2])
	} else if m := stageEnd.FindStringSubmatch(text); m != nil {
		if n := len(g.steps); n > 0 && g.steps[n-1].Phase == "" {
			g.steps[n-1].Phase = operatorPhases[m[1]]
		}
	} else if m := operatorEnd.FindStringSubmatch(text); m != nil {
		g.end(l, m[1], m[3])
		if m[2] == "failed" {
			g.fail(l, Step{Name: m[1]})
		}
	} else {
		g.readAnnouncement(l, text)
	}
	return false
}

func (g *Log) readAnnouncement(l logline.Line, text string) {
	for _, a := range announcements {
		if i := strings.Index(text, a.text); i >= 0 && g.phase() != a.phase {
			g.begin(l, text[i:], a.phase)
			return
		}
	}
	// A runner's step outranks what kind says within it, and a cluster that a
	// test creates is part of that test.
	verb, _, _ := strings.Cut(text, ` "`)
	if phase := kindAnnouncements[verb]; phase != "" && g.stage == "" && (phase != Up || g.phase() != Test) {
		g.begin(l, text, phase)
	}
}

func (g *Log) readOperator(l logline.Line, what, name string) {
	switch what {
	case "multi-stage test":
		g.test, g.stage = logline.Clip(name), ""
	case "multi-stage phase":
		g.stage = operatorPhases[name]
	default:
		g.begin(l, name, g.operatorPhase(name))
	}
}

func (g *Log) operatorPhase(step string) Phase {
	named := PhaseOf(strings.TrimPrefix(step, g.test+"-"))
	if g.stage == "" || g.stage == Down && named == Dump {
		return named
	}
	return g.stage
}

func (g *Log) phase() Phase {
	for _, s := range slices.Backward(g.steps) {
		if s.Phase != "" {
			return s.Phase
		}
	}
	return ""
}

func (g *Log) begin(l logline.Line, name string, phase Phase) {
	if len(g.steps) >= MaxSteps && (phase == "" || phase == g.phase()) {
		return
	}
	s := Step{Name: logline.Clip(name), Phase: phase, Line: l.Number}
	s.Start, _ = logline.Time(l.Text, g.Start)
	// The run may end before Up can show what the teardown was for.
	if g.cleaning = g.cleaning && (phase == Down || phase == Dump || phase == ""); g.cleaning {
		s.Phase, s.ClearsPrevious = Up, true
	}
	g.steps = append(g.steps, s)
}

// end completes a step. A log that has lost its start may begin within one.
func (g *Log) end(l logline.Line, name, duration string) {
	const concurrent = 20 // How far back a step that is still running may be.
	name = logline.Clip(name)
	took, _ := time.ParseDuration(duration) // Zero stands for unknown.
	for i := len(g.steps) - 1; i >= max(0, len(g.steps)-concurrent); i-- {
		if s := &g.steps[i]; s.Name == name && s.Duration == 0 {
			s.Duration, s.End = took, l.Number
			return
		}
	}
	if len(g.steps) > 0 {
		return
	}
	s := Step{Name: name, Phase: g.operatorPhase(name), Line: 1, End: l.Number, Duration: took}
	if end, ok := logline.Time(l.Text, g.Start); ok {
		s.Start = end.Add(-took)
	}
	g.steps = append(g.steps, s)
}

// Timeline is a log's steps in order.
type Timeline []Step

// Timeline returns the steps that have been read so far. A call of a helper
// such as kubectl has the phase of the step before it.
func (g *Log) Timeline() Timeline {
	steps := slices.Clone(g.steps)
	markPreparation(steps)
	for i := 1; i < len(steps); i++ {
		if steps[i].Phase == "" && helper.MatchString(steps[i].Name) {
			steps[i].Phase, steps[i].ClearsPrevious = steps[i-1].Phase, steps[i-1].ClearsPrevious
		}
	}
	return steps
}

// At returns the step that began last at or before the line. It returns the
// zero Step, whose phase is unknown, for a line before the first.
func (t Timeline) At(line int) Step {
	i := sort.Search(len(t), func(i int) bool { return t[i].Line > line })
	if i == 0 {
		return Step{}
	}
	return t[i-1]
}

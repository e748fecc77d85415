package inspect

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/clusterloader"
	"github.com/scalewarden/scalewarden/internal/formats/events"
	"github.com/scalewarden/scalewarden/internal/formats/ginkgo"
	"github.com/scalewarden/scalewarden/internal/formats/gotest"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/openshift"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
	"github.com/scalewarden/scalewarden/internal/formats/sonobuoy"
	"github.com/scalewarden/scalewarden/internal/formats/steps"
	"github.com/scalewarden/scalewarden/internal/rank"
	"github.com/scalewarden/scalewarden/internal/scan"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const (
	maxSuspects = 6
	// strongScore is the rank above which a line is an error, and not a guess at one.
	strongScore = 9
)

// A scannedLog is what one pass over a log found.
type scannedLog struct {
	source
	*collector
	scan.Result
	// base is the Position before the log's first line.
	base diagnose.Position
	// phase is that of the whole log, if it belongs to one step.
	phase diagnose.Phase
	// ref gives the year to stamps that have none.
	ref time.Time

	ginkgo    ginkgo.Log
	gotest    gotest.Log
	loader    clusterloader.Log
	events    events.Log
	openshift openshift.Log
	summary   sonobuoy.Summary
	early     rank.Early
}

func (l *scannedLog) position(line int) diagnose.Position {
	if line == 0 {
		return 0
	}
	return l.base + diagnose.Position(line)
}

// timeOf returns the time on a line, or zero if it has none or its date is not known.
func (l *scannedLog) timeOf(line string) time.Time {
	const firstYear = 2000
	if at, ok := logline.Time(line, l.ref); ok && at.Year() >= firstYear {
		return at
	}
	return time.Time{}
}

// firstTime returns the time on the first of the lines that has one.
func (l *scannedLog) firstTime(lines []scan.Line) time.Time {
	for _, line := range lines {
		if at := l.timeOf(line.String()); !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}

func (in *inspection) readLogs(ctx context.Context) error {
	names := in.pick("logs", MaxLogs, func(name string) bool {
		_, ok := prowrecord.LogContainer(strings.TrimSuffix(name, ".gz"))
		return ok
	})
	if len(names) == 0 {
		// A folder that Prow did not write has its logs under any name.
		names = in.pick("logs", MaxLogs, func(name string) bool {
			_, isReport := clusterloader.ReportName(name)
			ext := path.Ext(strings.TrimSuffix(name, ".gz"))
			return path.Dir(name) == "." && !isReport && (ext == ".log" || ext == ".txt" || ext == ".out")
		})
	}
	for _, name := range names {
		if err := in.read(ctx, name, func(r io.Reader) error { return in.readLog(ctx, source{file: name}, r, "") }); err != nil {
			return err
		}
	}
	return nil
}

// readStepLogs reads the log of each step of ci-operator that failed, of which
// the job's own log has only the end. It is artifacts/TEST/STEP/build-log.txt.
func (in *inspection) readStepLogs(ctx context.Context) error {
	phases := map[string]diagnose.Phase{}
	for _, s := range in.found.Steps {
		if s.Failed {
			phases[s.Name] = cmp.Or(phases[s.Name], s.Phase)
		}
	}
	stepOf := func(name string) string {
		return strings.ReplaceAll(strings.TrimPrefix(path.Dir(name), "artifacts/"), "/", "-")
	}
	for _, name := range in.pick("logs of failed steps", MaxLogs, func(name string) bool {
		if !strings.HasSuffix(name, "/build-log.txt") {
			return false
		}
		_, failed := phases[stepOf(name)]
		return failed
	}) {
		if err := in.read(ctx, name, func(r io.Reader) error { return in.readLog(ctx, source{file: name}, r, phases[stepOf(name)]) }); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) scanLog(ctx context.Context, src source, r io.Reader) (*scannedLog, error) {
	l := &scannedLog{source: src, collector: newCollector(in.found.Run.Started), base: in.lines}
	var err error
	l.Result, err = scan.Scan(ctx, r, scan.Options{
		Signatures: in.set,
		OnHit:      l.hit,
		Readers:    []logline.Reader{l.collector, &l.ginkgo, &l.gotest, &l.loader, &l.events, &l.openshift, &l.summary, &l.early},
	})
	in.lines += diagnose.Position(l.Lines)
	if l.ref = in.found.Run.Started; l.ref.IsZero() {
		l.ref = l.firstTime(l.Head)
	}
	if l.CutLines > 0 {
		in.note(src.file, fmt.Sprintf("has %d lines over %d KiB, of which only the start and the end were read", l.CutLines, scan.MaxLine>>10))
	}
	return l, err
}

// readLog adds all that one of the job's own logs has to the findings.
func (in *inspection) readLog(ctx context.Context, src source, r io.Reader, phase diagnose.Phase) error {
	l, err := in.scanLog(ctx, src, r)
	l.phase = phase
	in.addLog(l)
	in.addLoggedTests(l)
	in.addSuspects(l)
	return err
}

// addLog adds a log's clues, steps, signs and facts.
func (in *inspection) addLog(l *scannedLog) {
	f := &in.found
	f.Clues = append(f.Clues, in.cluesOf(l)...)
	if l.phase == "" {
		for _, s := range l.steps.Timeline() {
			f.Steps = append(f.Steps, in.loggedStep(l, s))
		}
	}
	// A plain script has no steps, but what it deletes once its tests have passed is its teardown.
	if l.cleanup > 0 && l.steps.Timeline().At(l.cleanup).Phase != steps.Down {
		f.Steps = append(f.Steps, diagnose.Step{Name: "the script's clean-up", Phase: diagnose.PhaseDown, First: l.position(l.cleanup)})
	}
	for _, s := range l.undeleted {
		// What is still being retried at the teardown's end is what stayed.
		if l.lastLine["undeleted"]-s.number < causeGap {
			f.Undeleted = append(f.Undeleted, s.Captures()["undeleted"])
		}
	}
	maps.Copy(in.facts, l.facts)

	signs := &f.Signs
	signs.JobPassed = signs.JobPassed || l.lastLine["jobPassed"] > 0
	signs.JobFailed = signs.JobFailed || l.failed > max(l.lastLine["jobPassed"], l.lastLine["testsPassed"])
	signs.TestsPassed = max(signs.TestsPassed, l.position(l.lastLine["testsPassed"]))
	signs.TestsStarted = max(signs.TestsStarted, l.position(l.lastLine["testsStarted"]))
	signs.Exited = max(signs.Exited, l.position(l.exited))
	signs.Progress = max(signs.Progress, l.position(l.progress))
	signs.End = max(signs.End, l.position(l.Lines))
	signs.NoMaster = max(signs.NoMaster, l.position(l.lastLine["dumpProblem"]))
	signs.Began = cmp.Or(signs.Began, l.firstTime(l.Head))
	tail := slices.Clone(l.Tail[max(0, len(l.Tail)-scan.HeadLines):])
	slices.Reverse(tail)
	signs.Ended = cmp.Or(signs.Ended, l.firstTime(tail))
}

func (in *inspection) loggedStep(l *scannedLog, s steps.Step) diagnose.Step {
	step := diagnose.Step{
		Name: in.quote.cut(s.Name, maxLineBytes), Phase: diagnose.Phase(s.Phase), ClearsPrevious: s.ClearsPrevious,
		First: l.position(s.Line), Verdict: l.position(s.Verdict.Number),
		Finished: s.Duration > 0, Failed: s.Failed, Interrupted: s.Interrupted,
	}
	if s.Failed {
		step.Evidence = in.quote.excerpt(l.source, logline.Lines{s.Verdict}, 0, "")
	}
	return step
}

// addSuspects ranks the lines of the log's end. A runner's dump and teardown
// follow the step that failed, so they are left out where that step is known.
func (in *inspection) addSuspects(l *scannedLog) {
	lines := l.early.Before(l.Tail)
	timeline := l.steps.Timeline()
	if i := slices.IndexFunc(timeline, func(s steps.Step) bool { return s.Failed }); i >= 0 && timeline[i].Line < timeline[i].Verdict.Number {
		from, to := timeline[i].Line, l.Lines
		if i+1 < len(timeline) {
			to = timeline[i+1].Line - 1
		}
		within := slices.DeleteFunc(slices.Clone(lines), func(line scan.Line) bool { return line.Number <= from || line.Number > to })
		if len(within) > 1 {
			lines = within
		}
	}
	var suspects, wrappers []diagnose.Suspect
	for _, e := range rank.Excerpts(lines, maxSuspects) {
		line := in.quote.message(logline.Clip(e.Focus.Text))
		focus := e.Focus.Number - e.Lines[0].Number
		suspect := diagnose.Suspect{
			Evidence: in.quote.excerpt(l.source, plain(e.Lines), focus, ""),
			Line:     line, Focus: focus, Key: diagnose.ErrorKey(line), At: l.position(e.Focus.Number),
		}
		suspect.Command = in.commandHint(l.Tail, e.Focus.Number)
		known := in.set.Match(logline.Clip(e.Focus.Text))
		switch {
		case slices.ContainsFunc(known, isRoutine):
		case slices.ContainsFunc(known, isWrapper):
			// A wrapper may pass the reason on.
			if hint := in.hints.ofText(line); hint != nil && hint.GivesReason() && hint.Category.IsInfrastructure() {
				suspect.Hint, hint.Line = hint, line
			}
			wrappers = append(wrappers, suspect)
		default:
			suspect.Strong, suspect.Hint = e.Score >= strongScore, in.passageHint(e)
			suspects = append(suspects, suspect)
		}
	}
	suspects = append(suspects, wrappers...)
	// The log of a container or a step that failed says more than the others.
	if l.failed > 0 {
		in.found.Suspects = append(suspects, in.found.Suspects...)
	} else {
		in.found.Suspects = append(in.found.Suspects, suspects...)
	}
}

func isRoutine(m signature.Match) bool {
	return m.Signature.Role == signature.Noise || isRecovery(m)
}

func isRecovery(m signature.Match) bool { return m.Signature.Role == signature.Recovery }

// isWrapper leaves out the line that announces a failed test, which is the start of its message.
func isWrapper(m signature.Match) bool {
	return m.Signature.Role == signature.Wrapper && !m.Signature.Transient
}

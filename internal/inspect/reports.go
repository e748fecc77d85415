package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/clusterloader"
	"github.com/scalewarden/scalewarden/internal/formats/events"
	"github.com/scalewarden/scalewarden/internal/formats/ginkgo"
	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/steps"
)

const (
	maxMeasurements = 2000
	// maxFailedCases leaves room for flakes and retries beside MaxTests. Further failures are only counted.
	maxFailedCases = 10_000
)

func looksLikeJUnit(head []byte) bool {
	// Dropping the zeros lets UTF-16 through as well.
	head = bytes.TrimLeft(bytes.ReplaceAll(head, []byte{0}, nil), "\ufeff\xff\xfe \t\r\n")
	return bytes.HasPrefix(head, []byte("<")) && (bytes.Contains(head, []byte("<testsuite")) || bytes.HasPrefix(head, []byte("<?xml")))
}

func (in *inspection) readReports(ctx context.Context) error {
	for _, name := range in.pick("XML files", MaxReports, func(name string) bool { return path.Ext(strings.TrimSuffix(name, ".gz")) == ".xml" }) {
		if in.tests.size > MaxReportBytes {
			in.tests.damaged = true
			in.note(name, fmt.Sprintf("and later JUnit files were left out, because those before it hold over %d MiB", MaxReportBytes>>20))
			break
		}
		err := in.read(ctx, name, func(r io.Reader) error {
			err := in.readReport(name, r)
			if errors.Is(err, junit.ErrNotJUnit) && !strings.Contains(path.Base(name), "junit") {
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) readReport(name string, r io.Reader) error {
	report, err := junit.Read(r)
	in.tests.damaged = in.tests.damaged || err != nil && !errors.Is(err, junit.ErrNotJUnit)
	in.addReport(source{file: name}, report)
	return err
}

// addReport adds a JUnit file, which lists either a runner's steps or real tests.
func (in *inspection) addReport(src source, report junit.Report) {
	runner := steps.FromJUnit(report)
	if runner == nil {
		in.tests.origins = append(in.tests.origins, origin{source: src, first: len(in.tests.cases)})
		report.Cases = slices.DeleteFunc(report.Cases, func(c junit.Case) bool {
			if c.Status >= junit.Failed {
				in.tests.failedCases++
			}
			return c.Status >= junit.Failed && in.tests.failedCases > maxFailedCases
		})
		in.tests.cases = append(in.tests.cases, report.Cases...)
		in.tests.size += report.Size()
		return
	}
	for _, s := range runner[:min(len(runner), steps.MaxSteps)] {
		step := diagnose.Step{
			Name: in.quote.cut(s.Name, maxLineBytes), Phase: diagnose.Phase(s.Phase), ClearsPrevious: s.ClearsPrevious, Finished: true, Failed: s.Failed,
			Interrupted: s.Interrupted,
		}
		if s.Failed {
			step.Evidence = in.quote.excerpt(src, s.Message, 0, "")
			in.addStepClues(src, s)
		}
		in.found.Steps = append(in.found.Steps, step)
	}
	if in.found.Signs.End == 0 && !slices.ContainsFunc(runner, func(s steps.Step) bool { return s.Failed }) {
		// With no log, the runner's report of nothing but passed steps is its word.
		in.found.Signs.JobPassed = true
	}
}

// addStepClues searches a failed step's error, which a log would only repeat.
func (in *inspection) addStepClues(src source, s steps.Step) {
	phase := diagnose.Phase(s.Phase)
	for _, c := range in.cluesIn(src, phase, s.Message) {
		if !slices.ContainsFunc(in.found.Clues, func(seen diagnose.Clue) bool { return seen.Source == c.Source }) {
			in.lines++
			c.First, c.Last, c.Phase = in.lines, in.lines, phase
			in.found.Clues = append(in.found.Clues, c)
		}
	}
}

// sourceOf returns the file that has a case.
func (t *testResults) sourceOf(c junit.Case) source {
	at := slices.IndexFunc(t.cases, func(other junit.Case) bool {
		return other.Line == c.Line && other.Status == c.Status && other.Name == c.Name && other.Suite == c.Suite
	})
	for _, o := range slices.Backward(t.origins) {
		if o.first <= at {
			return o.source
		}
	}
	return source{}
}

func (in *inspection) reportedFailure(c junit.Case) failure {
	f := failure{
		source: in.tests.sourceOf(c), name: c.Name, pkg: c.Class, heading: logline.Line{Number: c.Line, Text: c.Name},
		events: events.Parse(c.Output), violations: clusterloader.Violations(c.Text), byLoader: clusterloader.Wrote(c),
	}
	f.message, f.location = c.Explain()
	_, node := ginkgo.SplitName(c.Name)
	f.inSuiteHook = ginkgo.IsSuiteHook(node)
	if spec, ok := ginkgo.ParseFailure(c.Text); ok {
		f.way = ginkgoWays[spec.State]
	}
	if strings.Contains(c.Name, "[build failed]") || c.Message == "Build error" && strings.Contains(c.Text.String(), ".go:") {
		f.way = diagnose.ByNotCompiling
	}
	return f
}

// readMeasurements reads clusterloader2's figures, which a later run is compared with.
func (in *inspection) readMeasurements(ctx context.Context) error {
	for _, name := range in.pick("measurement reports", MaxReports, func(name string) bool {
		_, ok := clusterloader.ReportName(name)
		return ok
	}) {
		err := in.read(ctx, name, func(r io.Reader) error {
			report, err := clusterloader.ReadReport(name, r)
			for _, f := range report.Figures[:min(len(report.Figures), maxMeasurements-len(in.measurements))] {
				in.measurements = append(in.measurements, diagnose.Measurement{Name: report.Name + ": " + f.Name, Value: f.Value, Unit: f.Unit})
			}
			if slow := report.SlowCalls(); len(slow) > 0 {
				in.tests.slowCall = append(in.tests.slowCall, failure{source: source{file: name}, violations: slow})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

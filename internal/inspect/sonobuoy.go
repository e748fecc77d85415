package inspect

import (
	"context"
	"fmt"
	"io"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/sonobuoy"
)

// maxArchiveLogs is the most logs that are scanned in one tarball. A plugin on every node has thousands.
const maxArchiveLogs = 200

func (in *inspection) readArchives(ctx context.Context) error {
	for _, name := range in.pick("Sonobuoy tarballs", MaxArchives, sonobuoy.IsArchive) {
		if err := in.read(ctx, name, func(r io.Reader) error { return in.readArchive(ctx, name, r) }); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) readArchive(ctx context.Context, name string, r io.Reader) error {
	// ends holds the last lines of each plugin's log, and under "" the aggregator's complaint.
	ends := map[string]diagnose.Evidence{}
	scanned := map[string]int{}
	archive, err := sonobuoy.Read(r, func(log sonobuoy.Log, r io.Reader) error {
		if scanned[log.Plugin]++; scanned[log.Plugin] > maxArchiveLogs {
			return ctx.Err()
		}
		l, err := in.scanLog(ctx, source{file: name, member: log.File}, r)
		// Plugins collect the cluster's own logs, whose errors are not the run's.
		for _, c := range in.cluesOf(l) {
			if c.Category == diagnose.ResultsMissing && log.Plugin == "" {
				ends[""] = c.Evidence
			} else if log.Plugin == "e2e" && (c.Kind == diagnose.Deadline || c.Kind == diagnose.Symptom) {
				in.found.Clues = append(in.found.Clues, c)
			}
		}
		if log.Plugin != "" {
			in.addLoggedTests(l)
			in.found.Signs.Progress = max(in.found.Signs.Progress, l.position(l.progress))
			end := plain(l.Tail[max(0, len(l.Tail)-maxExcerptLines):]).Trim()
			ends[log.Plugin] = in.quote.excerpt(l.source, end, 0, "")
		}
		return err
	})
	for _, damage := range archive.Damage {
		in.tests.damaged = true
		in.note(name, "has a file that could not be read in full: "+damage.Error())
	}
	for _, p := range archive.Plugins {
		for _, report := range p.Reports {
			in.addReport(source{file: name, member: report.File}, report.Report)
		}
		for _, f := range p.Failures {
			c := junit.Case{Suite: p.Name, Name: f.Name, Status: junit.Failed, Line: f.Line, Text: logline.Split(f.Message, f.Line)}
			in.addReport(source{file: name, member: f.File}, junit.Report{Cases: []junit.Case{c}})
		}
		if p.Status == "passed" && len(p.Reports) == 0 && err == nil {
			in.found.Signs.TestsPassed = max(in.found.Signs.TestsPassed, 1)
		}
		// In a cut archive, results may be missing only from the part that was read.
		if p.MissingResults() && err == nil {
			in.addMissingResults(name, p, ends)
		}
	}
	return err
}

func (in *inspection) addMissingResults(file string, p sonobuoy.Plugin, ends map[string]diagnose.Evidence) {
	reason, evidence := fmt.Sprintf("the %s plugin never handed in its results", p.Name), ends[""]
	if evidence.Text == "" {
		evidence = ends[p.Name]
	}
	if len(p.Errors) > 0 {
		e := p.Errors[0]
		evidence = in.quote.oneLine(source{file: file, member: e.File}, e.Message.Number, e.Message.Text)
		if e.Exited.IsZero() {
			reason += " (" + in.quote.cut(e.Message.Text, maxGistBytes/2) + ")"
		} else {
			reason = fmt.Sprintf("the %s plugin exited with code %d at %s without handing in its results", p.Name, e.ExitCode, e.Exited.UTC().Format("15:04:05 UTC"))
		}
		if e.Waited > 0 {
			reason += fmt.Sprintf(", and Sonobuoy gave up %s later", diagnose.Span(e.Waited))
		}
	}
	in.found.Clues = append(in.found.Clues, diagnose.Clue{
		Source: "sonobuoy", Kind: diagnose.Recorded, Category: diagnose.ResultsMissing, Summary: reason, Message: evidence.Text,
		Phase: diagnose.PhaseTest, Evidence: evidence,
	})
	results := "plugins/" + p.Name + "/results"
	if p.Name == "e2e" {
		results += "/global/junit_01.xml"
	}
	in.found.Absent = append(in.found.Absent, diagnose.Absent{Name: results, Phase: diagnose.PhaseTest, Reason: reason})
}

// Package inspect diagnoses a run. It reads the run's files with the scanner and
// the readers of each format, turns what they find into diagnose.Findings, and
// returns the decision with every secret redacted. The command line and the bot
// both come in through Run.
package inspect

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/diagnose/builtin"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// Limits on one run. Past one of them the diagnosis is partial, and a note says so.
const (
	// MaxLogs is the most logs that are scanned.
	MaxLogs = 20
	// MaxReports is the most files of each kind of report that are read.
	MaxReports = 500
	// MaxReportBytes is the most that is kept of all JUnit files together.
	MaxReportBytes = 48 << 20
	// MaxArchives is the most Sonobuoy tarballs that are read.
	MaxArchives = 4
	// MaxTests is the most failed tests that are listed. The others are counted.
	MaxTests = 300

	maxNotes = 20
)

// Options adapt a diagnosis to a repository. The zero value uses what is built in.
type Options struct {
	// Signatures add to the built-in ones, and replace those of the same ID.
	Signatures []signature.Signature
	// ExpectArtifacts are globs for which a complete run has a file.
	ExpectArtifacts []string
	// Advice replaces the next step of a category.
	Advice map[diagnose.Category]string
	// Known holds what the caller knows from the live ProwJob. It outranks the
	// run's records, which may be late or stale.
	Known diagnose.Run
	// HealthyErrors, if set, returns the Errors of the job's last green run.
	HealthyErrors func(context.Context, diagnose.Run) []string
	// Redactor holds the operator's own patterns for secrets. It may be nil.
	Redactor *inert.Redactor
}

var builtinSet = sync.OnceValues(func() (*signature.Set, error) { return compile(nil) })

func compile(extra []signature.Signature) (*signature.Set, error) {
	list, err := builtin.Signatures()
	if err != nil {
		return nil, err
	}
	set, err := signature.Compile(list, extra)
	if err != nil {
		return nil, fmt.Errorf("compiling signatures: %w", err)
	}
	return set, nil
}

func (o Options) signatureSet() (*signature.Set, error) {
	if len(o.Signatures) == 0 {
		return builtinSet()
	}
	return compile(o.Signatures)
}

// An inspection is the reading of one run.
type inspection struct {
	opts  Options
	set   *signature.Set
	hints hinter
	quote quoter
	run   *artifacts.Run
	// files are the run's files, sorted.
	files []string

	found diagnose.Findings
	// lines counts the lines of the logs so far, so that each has its own Position.
	lines diagnose.Position
	tests testResults
	// facts holds the last value of each group that a signature captured.
	facts        map[string]string
	measurements []diagnose.Measurement
	related      []diagnose.RelatedFile
	notes        []diagnose.Note
	// dumpsLogs is set for a job whose spec asks for the cluster's logs.
	dumpsLogs bool
}

func newInspection(run *artifacts.Run, opts Options) (*inspection, error) {
	set, err := opts.signatureSet()
	if err != nil {
		return nil, err
	}
	hints, err := builtinHinter()
	return &inspection{opts: opts, set: set, hints: hints, quote: quoter{opts.Redactor}, run: run, facts: map[string]string{}}, err
}

// Run diagnoses a run. A damaged or oversized file costs only its own content,
// and gets a note. Run fails when the run does not exist, when its storage is
// unavailable, and when ctx ends: a diagnosis from half of the
// files could name the wrong cause.
func Run(ctx context.Context, run *artifacts.Run, opts Options) (*diagnose.Diagnosis, error) {
	in, err := newInspection(run, opts)
	if err != nil {
		return nil, err
	}
	listing, err := run.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range listing.Files {
		in.files = append(in.files, file.Name)
	}
	if listing.Partial {
		in.note("", "the run may have more files than could be listed")
	}
	readers := []func(context.Context) error{in.readRecords, in.readLogs, in.readReports, in.readArchives, in.readStepLogs, in.readMeasurements}
	if name, ok := run.Single(); ok && !isRecord(name) {
		readers = []func(context.Context) error{in.readSingle}
	} else if !listing.Partial {
		readers = append(readers, in.findAbsent)
	}
	for _, read := range readers {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	return in.conclude(ctx), nil
}

// Facts returns what a run's records say about it, without reading its log.
func Facts(ctx context.Context, run *artifacts.Run) (diagnose.Run, error) {
	in := &inspection{run: run}
	err := in.readRunRecords(ctx)
	return in.found.Run, err
}

func (in *inspection) conclude(ctx context.Context) *diagnose.Diagnosis {
	run := &in.found.Run
	run.Project = cmp.Or(in.facts["project"], run.Project)
	run.BoskosType = cmp.Or(in.facts["boskosType"], run.BoskosType)
	run.Leased = run.Leased || run.BoskosType != "" || in.facts["leased"] != ""
	if in.opts.HealthyErrors != nil && run.Result != diagnose.Success {
		in.found.Healthy = in.opts.HealthyErrors(ctx, *run)
	}
	flaky, fromLog := in.settleTests()

	d := diagnose.Decide(in.found)
	d.FlakyTests, d.TestsFromLog = flaky, fromLog && len(d.FailedTests) > 0
	d.TestsRan = len(in.tests.cases) > 0 || len(in.found.Failures) > 0 || in.found.Signs.TestsPassed > 0
	d.Measurements, d.Notes, d.Partial = in.measurements, in.notes, len(in.notes) > 0
	if d.Failed() {
		if d.Partial && d.Confidence == diagnose.High {
			d.Confidence = diagnose.Medium // What could not be read may hold an earlier cause.
		}
		d.Advice = cmp.Or(in.opts.Advice[d.Category], d.Advice)
		d.RelatedFiles = append(d.RelatedFiles, in.related...)
	}
	redactAll(d, in.opts.Redactor)
	// A run can have a hundred thousand names, which are compared and never shown as they are.
	d.Artifacts = in.files
	return d
}

// readSingle reads a run of one file, whose content tells its kind.
func (in *inspection) readSingle(ctx context.Context) error {
	in.found.Run = in.opts.Known
	name := in.files[0]
	return in.read(ctx, name, func(file io.Reader) error {
		const tarMagicAt = 257
		r := bufio.NewReader(file)
		head, _ := r.Peek(1 << 10) // An error comes again with the first read past it.
		switch {
		case len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")):
			return in.readArchive(ctx, name, r)
		case looksLikeJUnit(head):
			return in.readReport(name, r)
		default:
			return in.readLog(ctx, source{file: name}, r, "")
		}
	})
}

// read hands a file to parse. What is wrong with the file itself becomes a note.
func (in *inspection) read(ctx context.Context, name string, parse func(io.Reader) error) error {
	file, err := in.run.Open(ctx, name)
	if err != nil {
		return in.absorb(ctx, name, err)
	}
	defer file.Close()
	// A parser may word a failed download as damage, so the download's own error counts.
	watched := &watchedReader{Reader: file}
	err = parse(watched)
	if errors.Is(watched.err, artifacts.ErrUnavailable) {
		err = watched.err
	}
	return in.absorb(ctx, name, err)
}

// A watchedReader remembers the last error of its Reader.
type watchedReader struct {
	io.Reader
	err error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil {
		w.err = err
	}
	return n, err
}

// absorb returns the errors after which a later attempt may do better, and notes the others.
func (in *inspection) absorb(ctx context.Context, name string, err error) error {
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("reading %s: %w", name, context.Cause(ctx))
	case errors.Is(err, artifacts.ErrUnavailable):
		return fmt.Errorf("reading %s: %w", name, err)
	case err != nil:
		in.note(name, "could not be read in full: "+err.Error())
	}
	return nil
}

func (in *inspection) note(file, text string) {
	if len(in.notes) < maxNotes {
		in.notes = append(in.notes, diagnose.Note{File: file, Text: in.quote.cut(text, maxLineBytes)})
	}
}

// pick returns up to limit of the run's files that satisfy wanted.
func (in *inspection) pick(kind string, limit int, wanted func(name string) bool) []string {
	var names []string
	for _, name := range in.files {
		if wanted(name) {
			names = append(names, name)
		}
	}
	if len(names) > limit {
		in.note("", fmt.Sprintf("only %d of the run's %d %s were read", limit, len(names), kind))
	}
	return names[:min(len(names), limit)]
}

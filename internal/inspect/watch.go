package inspect

import (
	"context"
	"io"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/scan"
)

// Watch judges the log of a job that is still running, by the rules that judge
// a finished one. Its memory is bounded. It is not safe for concurrent use.
type Watch struct {
	// blank is an inspection that has read nothing.
	blank   *inspection
	log     *scannedLog
	scanner *scan.Scanner
}

// Health is what a running job's log says about its environment.
type Health struct {
	// Lost is set while the environment is gone. It is not set once the run has
	// recovered, while the cluster comes up or down, or during a disruptive test.
	Lost bool
	// Since is the time of the first error by the log's clock, or zero if the log has none.
	Since    time.Time
	Summary  string
	Evidence diagnose.Evidence
	// Errors counts the errors since the loss. It grows for as long as the loss goes on.
	Errors int
	// Project is the cloud project that the log names, lost or not.
	Project string
}

// NewWatch returns a Watch at the start of the log of a job that began at started.
func NewWatch(started time.Time, opts Options) (*Watch, error) {
	blank, err := newInspection(nil, opts)
	if err != nil {
		return nil, err
	}
	log := &scannedLog{source: source{file: "build-log.txt"}, collector: newCollector(started), ref: started}
	scanner := scan.New(scan.Options{Signatures: blank.set, OnHit: log.hit, Readers: []logline.Reader{log.collector}})
	return &Watch{blank: blank, log: log, scanner: scanner}, nil
}

// Feed reads the next part of the log, up to the end of r.
func (w *Watch) Feed(ctx context.Context, r io.Reader) error { return w.scanner.Feed(ctx, r) }

// Health judges the log so far.
func (w *Watch) Health() Health {
	l := w.log
	l.Result = w.scanner.Result()
	in := *w.blank
	in.facts = map[string]string{}
	in.addLog(l)
	health := Health{Project: in.opts.Redactor.Redact(in.facts["project"])}
	outage := diagnose.Outage(in.found)
	// A disruptive test is running until another has passed after it.
	if outage == nil || l.facts["disruptiveSuite"] != "" || l.lastLine["disruptive"] > l.progress {
		return health
	}
	health.Lost, health.Since, health.Summary = true, outage.At, outage.Summary+"."
	health.Evidence, health.Errors = outage.Evidence, outage.ErrorsAfter+1
	return health
}

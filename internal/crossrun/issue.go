package crossrun

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/issues"
)

// maxEarlier bounds the runs that are read to answer one question on an issue.
const maxEarlier = 5

// Opener opens the run that a link leads to. *artifacts.Opener is one.
type Opener interface {
	Open(ctx context.Context, link string) (*artifacts.Run, error)
}

// CompareWithIssue tells whether d shows the failure that an issue is about.
// texts are the issue's title and body, as one, and then its comments. The runs
// that they link to are read through opener; any that is green or gone, or that
// the audience may not see, is passed over in silence.
func (x *Diagnoser) CompareWithIssue(ctx context.Context, d *diagnose.Diagnosis, opener Opener, texts []string, req Request) error {
	// The reader is on the issue already.
	d.NewIssueURL = ""
	if !d.Failed() || len(texts) == 0 {
		return nil
	}
	switch issues.FitOf(d, texts[0]) {
	case issues.SameCause:
		d.OnIssue, d.KnownIssue = "This is the failure that the issue describes.", nil
	case issues.SameTest:
		d.OnIssue = "This may not be the failure that the issue describes: the test is the same, but the issue does not quote this error."
	case issues.Unrelated:
		d.OnIssue = "The issue does not describe this failure."
	}

	links := slices.DeleteFunc(issues.RunLinks(texts...), func(link string) bool { return leadsTo(link, d.Run) })
	if len(links) > maxEarlier {
		// The first defines the issue, and the latest are the least likely to have expired.
		links = slices.Delete(links, 1, len(links)-maxEarlier+1)
	}
	viewer := x.viewer(d, req)
	for _, link := range links {
		earlier, err := x.read(ctx, opener, link, req)
		switch {
		case errors.Is(err, artifacts.ErrUnavailable) || ctx.Err() != nil:
			return fmt.Errorf("read a run that the issue links to: %w", errors.Join(err, ctx.Err()))
		case err != nil:
			x.opts.Log.V(1).Info("Passing over a run that an issue links to", "reason", err.Error())
		case earlier.Failed() && !earlier.Run.Is(d.Run) && viewer.sees(ctx, earlier.Run):
			same := earlier.Fingerprint == d.Fingerprint
			if same && !d.Specific {
				d.OnIssue = "The message is too general to prove that runs which share it have one cause."
			}
			d.Earlier = append(d.Earlier, diagnose.EarlierRun{RunRef: earlier.Run.Ref(), Same: same, Summary: earlier.Summary})
		}
	}
	return nil
}

func (x *Diagnoser) read(ctx context.Context, opener Opener, link string, req Request) (*diagnose.Diagnosis, error) {
	run, err := opener.Open(ctx, link)
	if err != nil {
		return nil, err
	}
	d, _, err := x.inspect(ctx, run, Request{Inspect: req.Inspect})
	return d, err
}

// leadsTo reports whether a link's path names run.
func leadsTo(link string, run diagnose.Run) bool {
	named, ok := runAt(link)
	return ok && named.Is(run)
}

// runAt returns the job and build ID that a link's path names.
func runAt(link string) (diagnose.Run, bool) {
	layout, ok := artifacts.LayoutOf(link)
	return diagnose.Run{Job: layout.Job, BuildID: layout.BuildID}, ok
}

package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
	"github.com/scalewarden/scalewarden/internal/ident"
)

func isRecord(name string) bool {
	return slices.Contains([]string{prowrecord.StartedFile, prowrecord.FinishedFile, prowrecord.JobFile, prowrecord.PodInfoFile, prowrecord.ClonesFile}, name)
}

// readRecord reads one of Prow's records, if the run has it, and reports whether it is whole.
func readRecord[T any](ctx context.Context, in *inspection, name string, parse func(io.Reader) (T, error)) (record T, damaged bool, err error) {
	if in.files != nil && !slices.Contains(in.files, name) {
		return record, false, nil
	}
	file, err := in.run.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return record, false, nil
	}
	if err == nil {
		defer file.Close()
		record, err = parse(file)
	}
	return record, err != nil, in.absorb(ctx, name, err)
}

func (in *inspection) readRecords(ctx context.Context) error {
	if err := in.readRunRecords(ctx); err != nil || in.found.Run.Result == diagnose.Success {
		return err
	}
	clones, _, err := readRecord(ctx, in, prowrecord.ClonesFile, prowrecord.ReadClones)
	if err != nil {
		return err
	}
	for _, clone := range clones {
		if clone.Failed {
			in.addFailedClone(clone)
			break
		}
	}
	pod, _, err := readRecord(ctx, in, prowrecord.PodInfoFile, prowrecord.ReadPodInfo)
	in.addPodTrouble(pod)
	return err
}

var results = map[prowrecord.State]diagnose.Result{
	prowrecord.Success: diagnose.Success, prowrecord.Failure: diagnose.Failure,
	prowrecord.Error: diagnose.Errored, prowrecord.Aborted: diagnose.Aborted,
}

// readRunRecords finds out which run this is. For each fact it trusts the
// caller, then the ProwJob, then the pod's own records, then the run's path.
func (in *inspection) readRunRecords(ctx context.Context) error {
	job, damaged, err := readRecord(ctx, in, prowrecord.JobFile, prowrecord.ReadJob)
	if err != nil {
		return err
	}
	started, _, err := readRecord(ctx, in, prowrecord.StartedFile, prowrecord.ReadStarted)
	if err != nil {
		return err
	}
	finished, _, err := readRecord(ctx, in, prowrecord.FinishedFile, prowrecord.ReadFinished)
	if err != nil {
		return err
	}
	refs := refsOf(job, started)
	pull := prowrecord.Pull{}
	if len(refs.Pulls) > 0 {
		pull = refs.Pulls[0]
	}
	layout, _ := in.run.Location().Layout()
	known := in.opts.Known
	run := diagnose.Run{
		Job:          cmp.Or(known.Job, job.Name, layout.Job),
		BuildID:      cmp.Or(known.BuildID, ident.BuildID(job.BuildID), layout.BuildID),
		Type:         cmp.Or(known.Type, job.Type),
		Repo:         cmp.Or(known.Repo, ident.Repo{Org: refs.Org, Name: refs.Repo}),
		PR:           cmp.Or(known.PR, pull.Number, started.Pull, layout.PR),
		Author:       cmp.Or(known.Author, pull.Author),
		HeadSHA:      cmp.Or(known.HeadSHA, pull.SHA),
		BaseBranch:   cmp.Or(known.BaseBranch, refs.BaseRef),
		BaseSHA:      cmp.Or(known.BaseSHA, refs.BaseSHA),
		RerunCommand: cmp.Or(known.RerunCommand, job.RerunCommand),
		Started:      cmp.Or(known.Started, job.Started, started.Time).UTC(),
		Finished:     cmp.Or(known.Finished, finished.Time, job.Completed).UTC(),
		// The sidecar calls a job failed that Prow has since found aborted or errored.
		Result: cmp.Or(known.Result, results[job.State], results[finished.Result]),
		// A record that is cut short may have lost the word that hides the job.
		Hidden:             known.Hidden || job.Hidden || damaged && known.Job == "",
		URL:                cmp.Or(known.URL, job.URL),
		TestGridDashboards: slices.Clone(known.TestGridDashboards),
		TestGridTab:        cmp.Or(known.TestGridTab, job.Annotations["testgrid-tab-name"]),
		Queue:              cmp.Or(known.Queue, job.Queue),
		Project:            cmp.Or(known.Project, job.Flag("--gcp-project"), job.Flag("--project")),
		BoskosType:         cmp.Or(known.BoskosType, job.Flag("--gcp-project-type"), job.Flag("--boskos-resource-type"), job.Env("BOSKOS_RESOURCE_TYPE")),
	}
	run.Leased = known.Leased || run.BoskosType != ""
	if run.Type == "" && run.PR != 0 && !layout.Batch {
		run.Type = "presubmit"
	}
	if run.Type == "periodic" && known.BaseSHA == "" {
		run.BaseSHA = cmp.Or(run.BaseSHA, started.Commit)
	}
	if strings.Contains(run.Project, "$") {
		run.Project = ""
	}
	if run.TestGridDashboards == nil {
		run.TestGridDashboards = strings.FieldsFunc(job.Annotations["testgrid-dashboards"], func(r rune) bool { return r == ',' || r == ' ' })
	}
	in.found.Run, in.dumpsLogs = run, job.Flag("--dump") != "" && job.Flag("--provider") == "gce"
	in.addJobTrouble(job)
	return nil
}

// refsOf returns the main repository of a run.
func refsOf(job prowrecord.Job, started prowrecord.Started) prowrecord.Refs {
	switch {
	case job.Refs != nil:
		return *job.Refs
	case len(job.ExtraRefs) > 0:
		return job.ExtraRefs[0]
	}
	// started.json has "BRANCH:SHA,PULL:SHA" for each repository, and does not say which is the main one.
	var refs prowrecord.Refs
	for _, name := range slices.Sorted(maps.Keys(started.Repos)) {
		base, pulls, merged := strings.Cut(started.Repos[name], ",")
		repo, err := ident.ParseRepo(name)
		if err != nil || !merged && len(started.Repos) > 1 {
			continue
		}
		refs.Org, refs.Repo = repo.Org, repo.Name
		refs.BaseRef, refs.BaseSHA, _ = strings.Cut(base, ":")
		if fields := strings.FieldsFunc(pulls, func(r rune) bool { return r == ':' || r == ',' }); len(fields) > 1 {
			refs.Pulls = []prowrecord.Pull{{Number: started.Pull, SHA: fields[1]}}
		}
	}
	return refs
}

func (in *inspection) addFailedClone(clone prowrecord.Clone) {
	src := source{file: prowrecord.ClonesFile}
	var output logline.Lines
	for line := range strings.Lines(clone.Output.Value) {
		output = output.Add(logline.Line{Number: clone.Output.Line, Text: strings.TrimRight(line, "\r\n")})
	}
	output = output.Trim()
	c := diagnose.Clue{
		Summary:  fmt.Sprintf("%s/%s could not be checked out: %s", clone.Refs.Org, clone.Refs.Repo, in.quote.cut(clone.Error.Value, maxGistBytes)),
		Evidence: in.quote.oneLine(src, clone.Command.Line, clone.Command.Value+": "+clone.Error.Value),
	}
	if known := in.cluesIn(src, "", output); len(known) > 0 {
		c = known[0]
	} else if len(output) > 0 {
		c.Evidence = in.quote.excerpt(src, output[max(0, len(output)-maxExcerptLines):], 0, "")
	}
	c.Source, c.Kind, c.Category, c.Generic, c.Transient = prowrecord.ClonesFile, diagnose.Recorded, diagnose.Checkout, false, false
	in.found.Clues = append(in.found.Clues, c)
}

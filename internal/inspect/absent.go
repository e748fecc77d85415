package inspect

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
)

const apiserverLog = "kube-apiserver.log"

// findAbsent lists the files that a complete run of this job would have.
func (in *inspection) findAbsent(ctx context.Context) error {
	f := &in.found
	expect := func(name string, phase diagnose.Phase) {
		if !slices.ContainsFunc(f.Absent, func(a diagnose.Absent) bool { return path.Base(a.Name) == path.Base(name) }) {
			f.Absent = append(f.Absent, diagnose.Absent{Name: name, Phase: phase})
		}
	}
	for _, glob := range in.opts.ExpectArtifacts {
		if !slices.ContainsFunc(in.files, func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			f.Absent = append(f.Absent, diagnose.Absent{Name: glob, Phase: phaseThatWrites(glob), Required: true})
		}
	}
	if name := in.facts["missing"]; name != "" {
		expect(name, diagnose.PhaseTest)
	}
	dumped, err := in.followLogBucket(ctx)
	// A folder without Prow's records is whatever someone saved of a run.
	if err != nil || !slices.ContainsFunc(in.files, isRecord) {
		return err
	}
	if !slices.ContainsFunc(in.files, func(name string) bool {
		_, ok := prowrecord.LogContainer(strings.TrimSuffix(name, ".gz"))
		return ok
	}) {
		expect("build-log.txt", "")
	}
	loader := in.ranStep("cluster-loader", "clusterloader", "ClusterLoader")
	if len(in.tests.cases) == 0 && len(f.Absent) == 0 && (loader || in.ranStep("ginkgo", "Running Suite")) {
		expect("artifacts/junit*.xml", diagnose.PhaseTest)
	}
	if loader && len(in.measurements) == 0 {
		expect("artifacts/APIResponsiveness*.json", diagnose.PhaseTest)
	}
	if (in.dumpsLogs || in.ranStep("log-dump.sh")) && !dumped && !slices.ContainsFunc(in.files, isAPIServerLog) {
		expect(apiserverLog, diagnose.PhaseDump)
	}
	return nil
}

func isAPIServerLog(name string) bool { return strings.HasPrefix(path.Base(name), apiserverLog) }

func phaseThatWrites(glob string) diagnose.Phase {
	if strings.Contains(path.Base(glob), ".log") {
		return diagnose.PhaseDump
	}
	return diagnose.PhaseTest
}

func (in *inspection) ranStep(words ...string) bool {
	return slices.ContainsFunc(in.found.Steps, func(s diagnose.Step) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.Name, word) })
	})
}

// followLogBucket links the bucket to which the job dumped its cluster's logs.
// It reports whether the API server's log is there, or may be.
func (in *inspection) followLogBucket(ctx context.Context) (dumped bool, err error) {
	link := diagnose.RelatedFile{Title: "bucket with the cluster's logs", URL: strings.TrimRight(in.facts["logBucket"], ".")}
	i := slices.IndexFunc(in.files, artifacts.IsPointer)
	if i < 0 {
		if link.URL != "" {
			in.related = append(in.related, link)
		}
		return false, nil
	}
	pointer := diagnose.RelatedFile{Title: "link to the cluster's logs", File: in.files[i]}
	bucket, err := in.run.Follow(ctx, in.files[i])
	var listing artifacts.Listing
	if err == nil {
		listing, err = bucket.List(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	case errors.Is(err, fs.ErrNotExist):
		in.related = append(in.related, pointer)
		return false, nil
	case err != nil:
		// The bucket is out of reach, so nothing is known to be missing from it.
		in.related = append(in.related, pointer)
		return true, nil
	}
	link.URL = bucket.URL()
	in.related = append(in.related, link)
	at := slices.IndexFunc(listing.Files, func(f artifacts.File) bool { return isAPIServerLog(f.Name) })
	if at >= 0 {
		in.related = append(in.related, diagnose.RelatedFile{Title: apiserverLog, URL: bucket.FileURL(listing.Files[at].Name)})
	}
	return at >= 0 || listing.Partial, nil
}

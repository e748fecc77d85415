package inspect

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

// A brokenBucket serves only the first half of one file, however often it is asked.
type brokenBucket struct {
	bucket
	path string
}

func (b brokenBucket) Get(ctx context.Context, file artifacts.Location, offset int64) (*artifacts.Object, error) {
	if file.Path != b.path {
		return b.bucket.Get(ctx, file, offset)
	}
	text := b.bucket[file.Path]
	served := strings.NewReader(text[offset : len(text)/2])
	return &artifacts.Object{Body: io.NopCloser(io.MultiReader(served, iotest.ErrReader(io.ErrUnexpectedEOF))), Size: int64(len(text))}, nil
}

func TestADownloadThatFailsMidwayGivesNoDiagnosis(t *testing.T) {
	// The first half of each file would blame the infrastructure, or nothing.
	log := expand("Quota 'CPUS' exceeded.\n<2000>working\n--- FAIL: TestSum (1.00s)\n    sum_test.go:9: got 4, want 5\n")
	report := expand("<testsuite>\n<200><testcase name=\"TestA\"/>\n<testcase name=\"TestSum\"><failure/></testcase></testsuite>")
	for _, c := range []struct{ name, file, text string }{
		{"a log", "build-log.txt", log},
		{"a gzipped log", "build-log.txt", gzipped(t, log)},
		{"JUnit", "artifacts/junit.xml", report},
		{"a record", "finished.json", `{"timestamp": 1767607200, "passed": false}`},
		{"a tarball", "artifacts/sonobuoy.tar.gz", tarball(t, files{"plugins/e2e/results/global/junit_01.xml": report})},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The pauses between attempts take no time in a bubble.
			synctest.Test(t, func(t *testing.T) {
				path := "logs/job/1/" + c.file
				store := brokenBucket{bucket{"logs/job/1/started.json": `{"timestamp": 1767600000}`, path: c.text}, path}
				run, err := artifacts.New(artifacts.Options{Allow: artifacts.AllowEverything(), GCS: store}).Open(t.Context(), "gs://runs/logs/job/1")
				if err != nil {
					t.Fatal(err)
				}
				d, err := Run(t.Context(), run, Options{})
				if d != nil || !errors.Is(err, artifacts.ErrUnavailable) || !strings.Contains(err.Error(), c.file) {
					t.Errorf("Run() = %+v, %v; want no diagnosis, and ErrUnavailable for %s", d, err, c.file)
				}
			})
		})
	}
}

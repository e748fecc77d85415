package inspect

import (
	"context"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
)

// bucket is an artifacts.Store whose files are named by their paths in any bucket.
type bucket files

func (b bucket) List(_ context.Context, dir artifacts.Location, _ artifacts.Depth) iter.Seq2[artifacts.File, error] {
	return func(yield func(artifacts.File, error) bool) {
		for _, path := range slices.Sorted(maps.Keys(b)) {
			if name, ok := strings.CutPrefix(path, dir.Path+"/"); ok && !yield(artifacts.File{Name: name, Size: int64(len(b[path]))}, nil) {
				return
			}
		}
	}
}

func (b bucket) Get(_ context.Context, file artifacts.Location, _ int64) (*artifacts.Object, error) {
	text, ok := b[file.Path]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return &artifacts.Object{Body: io.NopCloser(strings.NewReader(text)), Size: int64(len(text))}, nil
}

func (bucket) URL(file artifacts.Location) string { return "https://storage.example.com/" + file.Path }

func TestThePointerToALogBucketIsFollowed(t *testing.T) {
	for name, c := range map[string]struct {
		allowed          []string
		dumped           string
		missing, related []string
	}{
		"the log is there": {
			allowed: []string{"gs://runs", "gs://dumps"}, dumped: "dump/1/master/kube-apiserver.log",
			related: []string{"bucket with the cluster's logs", apiserverLog},
		},
		"the log is not there": {
			allowed: []string{"gs://runs", "gs://dumps"}, dumped: "dump/1/node-1/kubelet.log",
			missing: []string{apiserverLog}, related: []string{"bucket with the cluster's logs"},
		},
		"the bucket is not allowed": {
			allowed: []string{"gs://runs"}, dumped: "dump/1/node-1/kubelet.log",
			related: []string{"link to the cluster's logs"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			allow, err := artifacts.Allow(c.allowed...)
			if err != nil {
				t.Fatal(err)
			}
			store := bucket{
				"logs/job/1/finished.json":                           `{"timestamp": 1767607200, "passed": false}`,
				"logs/job/1/build-log.txt":                           "2026/01/05 10:00:00 process.go:153: Running: /workspace/log-dump.sh /logs/artifacts\n",
				"logs/job/1/artifacts/master-and-node-logs.link.txt": "gs://dumps/dump/1\n",
				c.dumped: "",
			}
			run, err := artifacts.New(artifacts.Options{Allow: allow, GCS: store}).Open(t.Context(), "gs://runs/logs/job/1")
			if err != nil {
				t.Fatal(err)
			}
			d, err := Run(t.Context(), run, Options{})
			if err != nil {
				t.Fatal(err)
			}
			got := [][]string{
				namesOf(d.MissingArtifacts, func(a diagnose.MissingArtifact) string { return a.Name }),
				namesOf(d.RelatedFiles, func(f diagnose.RelatedFile) string { return f.Title }),
			}
			if diff := cmp.Diff([][]string{c.missing, c.related}, got); diff != "" {
				t.Errorf("missing and related files (-want +got):\n%s", diff)
			}
		})
	}
}

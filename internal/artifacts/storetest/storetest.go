// Package storetest holds the test that every artifacts.Store must pass.
package storetest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

// Bucket is the bucket that Objects belong in.
const Bucket = "ci-logs"

const runPath = "pr-logs/pull/example_project/7/pull-scale/12"

// Gzip returns data compressed.
func Gzip(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	// A bytes.Buffer takes every write.
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

// log returns text that stays larger than cutAfter when it is compressed.
func log() []byte {
	var out bytes.Buffer
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		fmt.Fprintf(&out, "line %x\n", random.Uint64())
	}
	return out.Bytes()
}

// EncodedObject is the one of Objects to store with Content-Encoding: gzip, as Prow does.
const EncodedObject = runPath + "/artifacts/node-1/kubelet.log"

// Objects returns what the bucket must hold for Test. Its links use scheme.
func Objects(scheme artifacts.Scheme) map[string][]byte {
	return map[string][]byte{
		runPath + "/build-log.txt":                      log(),
		runPath + "/finished.json":                      {},
		runPath + "/artifacts/a b+c#1_T19:42:05Z.json":  []byte("{}"),
		runPath + "/artifacts/logs.link.txt":            fmt.Appendf(nil, "%s://%s/dumps/12\n", scheme, Bucket),
		EncodedObject:                                   Gzip(log()),
		runPath + "3/build-log.txt":                     []byte("the run whose ID starts alike"),
		"dumps/12/master/kube-apiserver.log":            []byte("dumped"),
		"pr-logs/directory/pull-scale/12.txt":           fmt.Appendf(nil, "%s://%s/%s", scheme, Bucket, runPath),
		"pr-logs/directory/pull-scale/9.txt":            []byte("gs://another-bucket/logs/pull-scale/9"),
		"pr-logs/directory/pull-scale/latest-build.txt": []byte("12"),
	}
}

// Test reads Objects through an Opener that has the given Stores.
func Test(t *testing.T, scheme artifacts.Scheme, opts artifacts.Options) {
	bucket := fmt.Sprintf("%s://%s", scheme, Bucket)
	var err error
	opts.Allow, err = artifacts.Allow(bucket)
	must(t, err)
	opener := artifacts.New(opts)
	run, err := opener.Open(t.Context(), bucket+"/"+runPath)
	must(t, err)

	t.Run("lists and reads every file", func(t *testing.T) {
		want := map[string]string{}
		for name, data := range Objects(scheme) {
			if name, ok := strings.CutPrefix(name, runPath+"/"); ok {
				want[name] = string(data)
			}
		}
		want["artifacts/node-1/kubelet.log"] = string(log())
		if got := Contents(t, run); !maps.Equal(got, want) {
			t.Errorf("the files %q differ from those stored", slices.Sorted(maps.Keys(got)))
		}
	})
	t.Run("links resolve", func(t *testing.T) {
		resp, err := http.Get(run.FileURL("artifacts/a b+c#1_T19:42:05Z.json"))
		must(t, err)
		defer resp.Body.Close()
		if body, _ := io.ReadAll(resp.Body); string(body) != "{}" {
			t.Errorf("%s gives %q", resp.Request.URL, body)
		}
	})
	t.Run("opens one file", func(t *testing.T) {
		single, err := opener.Open(t.Context(), bucket+"/dumps/12/master/kube-apiserver.log")
		must(t, err)
		equal(t, map[string]string{"kube-apiserver.log": "dumped"}, Contents(t, single))
	})
	t.Run("follows a pointer", func(t *testing.T) {
		dump, err := run.Follow(t.Context(), "artifacts/logs.link.txt")
		must(t, err)
		equal(t, map[string]string{"master/kube-apiserver.log": "dumped"}, Contents(t, dump))
	})
	t.Run("lists a job's runs", func(t *testing.T) {
		folder := bucket + "/pr-logs/pull/example_project/7/pull-scale"
		runs, err := opener.Runs(t.Context(), folder)
		must(t, err)
		equal(t, []artifacts.RunRef{{BuildID: "123", Target: folder + "/123"}, {BuildID: "12", Target: folder + "/12"}}, runs)
	})
	t.Run("follows a presubmit's aliases within the allow-list", func(t *testing.T) {
		runs, err := opener.Runs(t.Context(), bucket+"/pr-logs/directory/pull-scale")
		if err != nil || len(runs) != 2 {
			t.Fatalf("got %v, %v; want two runs", runs, err)
		}
		aliased, err := opener.Open(t.Context(), runs[0].Target)
		must(t, err)
		equal(t, run.Location(), aliased.Location())
		_, err = opener.Open(t.Context(), runs[1].Target)
		is(t, err, artifacts.ErrNotAllowed)
	})
	t.Run("takes neither a job nor the bucket for a run", func(t *testing.T) {
		_, err := opener.Open(t.Context(), bucket+"/pr-logs/directory/pull-scale")
		if !errors.Is(err, artifacts.ErrBadLink) || !strings.HasSuffix(err.Error(), "/pull-scale/12") {
			t.Errorf("got %v, want an error that names the latest run", err)
		}
		_, err = opener.Open(t.Context(), bucket)
		is(t, err, artifacts.ErrBadLink)
	})
	t.Run("tells what does not exist", func(t *testing.T) {
		_, err := run.Open(t.Context(), "started.json")
		is(t, err, fs.ErrNotExist)
		absent, err := opener.Open(t.Context(), bucket+"/logs/no-such-job/1")
		must(t, err)
		_, err = absent.List(t.Context())
		is(t, err, fs.ErrNotExist)
	})
	t.Run("keeps the top files of a run that has too many", func(t *testing.T) {
		opts.Limits.Files = 2
		run, err := artifacts.New(opts).Open(t.Context(), bucket+"/"+runPath)
		must(t, err)
		listing, err := run.List(t.Context())
		if err != nil || !listing.Partial || len(listing.Files) != 2 || !listing.Has("build-log.txt") {
			t.Errorf("got %+v, %v; want two files with the build log, marked partial", listing, err)
		}
	})
}

// Contents returns what each of a run's files holds.
func Contents(t *testing.T, run *artifacts.Run) map[string]string {
	t.Helper()
	listing, err := run.List(t.Context())
	must(t, err)
	contents := map[string]string{}
	for _, file := range listing.Files {
		data, err := run.ReadFile(t.Context(), file.Name, 1<<20)
		must(t, err)
		contents[file.Name] = string(data)
	}
	return contents
}

// cutAfter is how much of a response Cutting lets through.
const cutAfter = 40_000

// Cutting serves as next does, but drops the connection in the middle of every
// long response. It fails the test if none was long enough.
func Cutting(t *testing.T, next http.Handler) http.Handler {
	var cuts atomic.Int32
	t.Cleanup(func() {
		if cuts.Load() == 0 {
			t.Error("no download was cut")
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(&cuttingWriter{ResponseWriter: w, left: cutAfter, cuts: &cuts}, r)
	})
}

type cuttingWriter struct {
	http.ResponseWriter
	left int
	cuts *atomic.Int32
}

func (w *cuttingWriter) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p[:min(len(p), w.left)])
	if w.left -= n; err == nil && n < len(p) {
		w.cuts.Add(1)
		_ = http.NewResponseController(w.ResponseWriter).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

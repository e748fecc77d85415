package artifacts_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

const runLink = "gs://ci-logs/logs/job/1"

// fault is what goes wrong with one request.
type fault struct {
	// refuse, if set, is the answer to the request.
	refuse error
	// after is how many bytes arrive before the connection is cut, or stalls, or closes as if all were well.
	after        int
	stall, close bool
	ignoreOffset bool
	version      string
}

// fakeStore has the same content in every file. Its first requests meet its faults.
type fakeStore struct {
	names   []string
	content string
	faults  []fault
}

func (s *fakeStore) URL(file artifacts.Location) string { return file.PublicURL() }

func (s *fakeStore) nextFault() fault {
	if len(s.faults) == 0 {
		return fault{after: len(s.content), close: true}
	}
	next := s.faults[0]
	s.faults = s.faults[1:]
	return next
}

func (s *fakeStore) List(ctx context.Context, _ artifacts.Location, _ artifacts.Depth) iter.Seq2[artifacts.File, error] {
	return func(yield func(artifacts.File, error) bool) {
		for _, name := range s.names {
			if !yield(artifacts.File{Name: name}, nil) {
				return
			}
		}
		if s.nextFault().stall {
			<-ctx.Done()
			yield(artifacts.File{}, ctx.Err())
		}
	}
}

func (s *fakeStore) Get(ctx context.Context, _ artifacts.Location, offset int64) (*artifacts.Object, error) {
	f := s.nextFault()
	if f.refuse != nil {
		return nil, f.refuse
	}
	if f.ignoreOffset {
		offset = 0
	}
	rest := s.content[offset:]
	body := io.MultiReader(strings.NewReader(rest[:min(f.after, len(rest))]), ending{ctx, f})
	return &artifacts.Object{Body: io.NopCloser(body), Offset: offset, Size: int64(len(s.content)), Version: f.version}, nil
}

type ending struct {
	ctx context.Context
	fault
}

func (e ending) Read([]byte) (int, error) {
	switch {
	case e.close:
		return 0, io.EOF
	case e.stall:
		<-e.ctx.Done()
		return 0, e.ctx.Err()
	}
	return 0, io.ErrUnexpectedEOF
}

func TestDownloadFaults(t *testing.T) {
	content := strings.Repeat("0123456789", 20)
	busy := fault{refuse: errors.New("HTTP 503")}
	tests := map[string]struct {
		faults []fault
		want   error
	}{
		"busy at first":                  {faults: []fault{busy, busy}},
		"cut again and again":            {faults: slices.Repeat([]fault{{after: 7}}, 10)},
		"closed early":                   {faults: []fault{{after: 7, close: true}}},
		"cut at the very end":            {faults: []fault{{after: len(content)}, {refuse: fs.ErrPermission}}},
		"stalled once":                   {faults: []fault{{after: 7, stall: true}}},
		"a server that ignores ranges":   {faults: []fault{{after: 7}, {after: 3, ignoreOffset: true}, {after: 9, ignoreOffset: true}}},
		"busy for good":                  {faults: []fault{busy, busy, busy}, want: artifacts.ErrUnavailable},
		"stalled for good":               {faults: []fault{{after: 7, stall: true}, {stall: true}, {stall: true}}, want: artifacts.ErrUnavailable},
		"cut for good":                   {faults: []fault{{after: 1}, {}, {}}, want: artifacts.ErrUnavailable},
		"a byte at a time":               {faults: slices.Repeat([]fault{{after: 1}}, 150), want: artifacts.ErrUnavailable},
		"replaced midway":                {faults: []fault{{after: 7, version: "old"}}, want: artifacts.ErrUnavailable},
		"a refusal is not asked again":   {faults: []fault{{refuse: fs.ErrPermission}}, want: fs.ErrPermission},
		"an absence is not asked either": {faults: []fault{{refuse: fs.ErrNotExist}}, want: fs.ErrNotExist},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				run := open(t, artifacts.Options{Allow: allow(t, runLink), GCS: &fakeStore{content: content, faults: tt.faults}}, runLink)
				got, err := run.ReadFile(t.Context(), "build-log.txt", 1000)
				if !errors.Is(err, tt.want) || errors.Is(err, io.ErrUnexpectedEOF) {
					t.Errorf("got the error %v, want %v", err, tt.want)
				}
				if !strings.HasPrefix(content, string(got)) || (err == nil && len(got) != len(content)) {
					t.Errorf("got %q", got)
				}
			})
		})
	}
}

func TestAStalledListingStartsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &fakeStore{names: []string{"b", "a"}, faults: []fault{{stall: true}}}
		listing, err := open(t, artifacts.Options{Allow: allow(t, runLink), GCS: store}, runLink).List(t.Context())
		if want := []artifacts.File{{Name: "a"}, {Name: "b"}}; err != nil || !slices.Equal(listing.Files, want) {
			t.Errorf("got %v, %v; want %v", listing, err, want)
		}
	})
}

func TestCancellingEndsAStalledDownload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		run := open(t, artifacts.Options{Allow: allow(t, runLink), GCS: &fakeStore{content: "log", faults: []fault{{stall: true}}}}, runLink)
		if _, err := run.ReadFile(ctx, "build-log.txt", 10); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []artifacts.Progress
		opts := artifacts.Options{
			Allow:    allow(t, runLink),
			GCS:      &fakeStore{content: "0123456789", faults: []fault{{after: 4}}},
			Progress: func(p artifacts.Progress) { got = append(got, p) },
		}
		_, err := open(t, opts, runLink).ReadFile(t.Context(), "log", 100)
		want := []artifacts.Progress{{Name: "log", Read: 4, Size: 10}, {Name: "log", Read: 10, Size: 10}, {Name: "log", Read: 10, Size: 10, Done: true}}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	prowkube "sigs.k8s.io/prow/pkg/kube"

	"github.com/scalewarden/scalewarden/internal/prow"
)

// The end-to-end suite runs this package against a real API server. These tests
// cover what that server cannot be made to do on cue.

type recorder struct {
	events []string
	stop   func()
}

func (r *recorder) Replace(all []*prow.Job) {
	if r.events = append(r.events, fmt.Sprint("replace ", len(all))); len(r.events) > 1 {
		r.stop()
	}
}
func (r *recorder) Put(j *prow.Job)    { r.events = append(r.events, "put "+j.Name) }
func (r *recorder) Delete(name string) { r.events = append(r.events, "delete "+name) }
func (r *recorder) Lost()              { r.events = append(r.events, "lost") }

func TestWatchPagesFollowsAndListsAgainWhenItsVersionIsGone(t *testing.T) {
	job := func(name string) string {
		return `{"apiVersion":"prow.k8s.io/v1","kind":"ProwJob","metadata":{"name":"` + name + `","resourceVersion":"6"}}`
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		const list = `{"apiVersion":"prow.k8s.io/v1","kind":"ProwJobList","metadata":{"resourceVersion":"5","continue":%q},"items":[%s]}`
		switch query := r.URL.Query(); {
		case query.Has("watch") && query.Get("resourceVersion") == "5":
			for _, kind := range []string{"ADDED", "BOOKMARK", "DELETED"} {
				fmt.Fprintf(w, `{"type":%q,"object":%s}`, kind, job("c"))
			}
			_, _ = io.WriteString(w, `{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","code":410}}`)
		case query.Has("resourceVersion"):
			t.Errorf("%s may be answered from a stale cache", r.URL)
		case query.Has("continue"):
			fmt.Fprintf(w, list, "", job("b"))
		default:
			fmt.Fprintf(w, list, "next", job("a"))
		}
	}))
	defer server.Close()
	client, err := connect(Options{Namespace: "prow"}, map[string]rest.Config{prowkube.InClusterContext: {Host: server.URL}})
	if err != nil {
		t.Fatal(err)
	}

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	sink := &recorder{stop: stop}
	client.Watch(ctx, sink)
	if diff := cmp.Diff([]string{"replace 2", "put c", "delete c", "lost", "replace 2", "lost"}, sink.events); diff != "" {
		t.Error(diff)
	}
	if _, err := client.Pod(t.Context(), "build", "a"); err == nil || !strings.Contains(err.Error(), `no context "build"`) {
		t.Errorf("a pod in an unknown cluster: %v", err)
	}
}

type lock struct {
	resourcelock.Interface
	err error
}

func (*lock) Identity() string { return "us" }

func (l *lock) Update(context.Context, resourcelock.LeaderElectionRecord) error {
	time.Sleep(time.Second)
	return l.err
}

func TestWritesEndWithTheLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var client Client
		stored := &lock{}
		fenced := fencedLock{Interface: stored, fence: &client.fence, valid: 10 * time.Second}
		renew := func(holder string) {
			if err := fenced.Update(t.Context(), resourcelock.LeaderElectionRecord{HolderIdentity: holder}); !errors.Is(err, stored.err) {
				t.Fatal(err)
			}
		}
		wantTime := func(when string, want time.Duration) {
			t.Helper()
			var got time.Duration
			err := client.write(t.Context(), func(ctx context.Context) error {
				deadline, _ := ctx.Deadline()
				got = time.Until(deadline)
				return nil
			})
			if got != want || errors.Is(err, ErrNotLeading) != (want == 0) {
				t.Errorf("%s, a write gets %s and %v, want %s", when, got, err, want)
			}
		}

		wantTime("with no election", requestTimeout)
		renew("us")
		wantTime("after a renewal that took a second", 9*time.Second)
		stored.err = io.EOF
		renew("us")
		wantTime("after one that failed", 8*time.Second)
		time.Sleep(8 * time.Second)
		wantTime("after a freeze", 0)
		stored.err = nil
		renew("us")
		renew("")
		wantTime("after handing the lease back", 0)
	})
}

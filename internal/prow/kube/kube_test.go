package kube

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"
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

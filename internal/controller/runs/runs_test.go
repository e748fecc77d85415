package runs_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/controller/runs"
	"github.com/scalewarden/scalewarden/internal/controller/runs/runstest"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/prow"
	"github.com/scalewarden/scalewarden/test/fakebucket"
)

// A run must be the same run to the index whether it was learnt of from Prow or from the bucket.
func TestFactsAgreeWithTheStoredRecords(t *testing.T) {
	for name, run := range map[string]fakebucket.Run{
		"a presubmit":       {PR: 7, Queue: "scale", Args: []string{"--gcp-project=scale-1"}},
		"a hidden periodic": {Hidden: true, Args: []string{"--gcp-project-type=scale-project"}},
		"one in progress":   {PR: 7, State: prowapi.PendingState},
	} {
		t.Run(name, func(t *testing.T) {
			w := runstest.New(t, "pools: {}")
			run.Job, run.Build, run.Started = "scale", 1, w.Now()
			w.Bucket.Add(run)
			stored, err := w.Bucket.Opener().Open(t.Context(), run.Link())
			if err != nil {
				t.Fatal(err)
			}
			want, err := inspect.Facts(t.Context(), stored)
			got := w.Source.Facts(prow.NewJob(run.ProwJob()))
			got.Leased = want.Leased // It follows from BoskosType.
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
				t.Errorf("Facts: %v (-stored +live):\n%s", err, diff)
			}
		})
	}
}

func TestDecksListIsSharedAndThinned(t *testing.T) {
	var list struct {
		Items []*prowapi.ProwJob `json:"items"`
	}
	for _, run := range []fakebucket.Run{
		{Job: "pooled", Queue: "scale"}, {Job: "tracked"}, {Job: "in-a-project", Args: []string{"--gcp-project=scale-1"}}, {Job: "unit"},
	} {
		run.Started = runstest.Epoch
		list.Items = append(list.Items, run.ProwJob())
	}
	var requests atomic.Int32
	deck := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		if err := json.NewEncoder(w).Encode(list); err != nil {
			t.Error(err)
		}
	}))
	defer deck.Close()
	w := runstest.New(t, `
deck: {url: `+deck.URL+`}
buckets: [gs://ci-logs]
pools: {scale: {queue: scale, holdQueue: hold}}
periodics: [{jobs: tracked, issueRepo: example/project}]`)
	w.Source.Jobs = runs.FromDeck(w.Source.Config, time.Minute, w.Now)

	for _, want := range []int32{1, 1, 2} {
		live, err := w.Source.Live(t.Context())
		if err != nil || len(live) != 3 || requests.Load() != want {
			t.Fatalf("%d runs (%v) after %d requests, want 3 after %d", len(live), err, requests.Load(), want)
		}
		w.Advance(30 * time.Second)
	}
}

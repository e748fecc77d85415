package prow

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const deckList = `{"items":[{"spec":{"job":"ci-unit"}},{"spec":{"job":"ci-scale"},"status":{"build_id":"7"}}]}`

func isScale(j *Job) bool { return j.Spec.Job == "ci-scale" }

func TestDeckListsJobsAndReadsALog(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{
			"/prowjobs.js":                          deckList,
			"/log?container=test&id=7&job=ci-scale": "building",
		}[r.RequestURI])
	}))
	defer server.Close()
	jobs, err := Deck(server.URL).Jobs(t.Context(), isScale)
	if err != nil || len(jobs) != 1 {
		t.Fatalf("got %v, %v", jobs, err)
	}
	log, err := Deck(server.URL).Log(t.Context(), jobs[0])
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if text, err := io.ReadAll(log); string(text) != "building" || err != nil {
		t.Errorf("the log is %q, %v", text, err)
	}
}

func TestDeckIsNotFollowedToAnotherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer server.Close()
	if _, err := Deck(server.URL).Jobs(t.Context(), isScale); err == nil || !strings.Contains(err.Error(), "302") {
		t.Errorf("got %v", err)
	}
}

func TestABrokenListDoesNotPassForAnEmptyOne(t *testing.T) {
	for _, body := range []string{"", "{}", "<html>", `{"items":[`, strings.TrimSuffix(deckList, "]}")} {
		if jobs, err := decodeJobs(strings.NewReader(body), isScale); err == nil {
			t.Errorf("%q gives %v and no error", body, jobs)
		}
	}
}

func FuzzDecodeJobs(f *testing.F) {
	f.Add(deckList)
	f.Fuzz(func(t *testing.T, body string) {
		if jobs, err := decodeJobs(strings.NewReader(body), isScale); err != nil && jobs != nil {
			t.Errorf("got %v beside the error %v", jobs, err)
		}
	})
}

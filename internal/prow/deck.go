package prow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// maxDeckBytes bounds Deck's job list. One job is decoded at a time.
const maxDeckBytes = 1 << 30

// Deck reads a Prow's web interface, which needs no cluster access. Its value is
// the base URL. The caller's context bounds each request.
type Deck string

// Jobs returns the jobs that Deck shows and keep accepts. The list is up to 30
// seconds old, and lacks hidden jobs.
func (d Deck) Jobs(ctx context.Context, keep func(*Job) bool) ([]*Job, error) {
	// Pod specs and labels tell a job's pool, and annotations hold its marks, so
	// nothing can be omitted.
	body, err := d.get(ctx, "/prowjobs.js")
	if err != nil {
		return nil, fmt.Errorf("list Deck's jobs: %w", err)
	}
	defer body.Close()
	jobs, err := decodeJobs(io.LimitReader(body, maxDeckBytes), keep)
	if err != nil {
		return nil, fmt.Errorf("read Deck's job list: %w", err)
	}
	return jobs, nil
}

// Log returns all that a running job has printed. The caller closes it.
func (d Deck) Log(ctx context.Context, j *Job) (io.ReadCloser, error) {
	query := url.Values{"job": {j.Spec.Job}, "id": {j.Status.BuildID}, "container": {j.Container()}}
	body, err := d.get(ctx, "/log?"+query.Encode())
	if err != nil {
		return nil, fmt.Errorf("read the log of %s %s from Deck: %w", j.Spec.Job, j.Status.BuildID, err)
	}
	return body, nil
}

// sameHost follows a redirect only within the configured Deck.
var sameHost = &http.Client{CheckRedirect: func(req *http.Request, via []*http.Request) error {
	if req.URL.Host != via[0].URL.Host || len(via) >= 10 {
		return http.ErrUseLastResponse
	}
	return nil
}}

func (d Deck) get(ctx context.Context, path string) (io.ReadCloser, error) {
	if d == "" {
		return nil, errors.New("deck.url is not set")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, string(d)+path, nil)
	if err != nil {
		return nil, err
	}
	resp, err := sameHost.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("it answered %s", resp.Status)
	}
	return resp.Body, nil
}

func decodeJobs(r io.Reader, keep func(*Job) bool) ([]*Job, error) {
	dec := json.NewDecoder(r)
	// Deck answers {} when it fails, which must not pass for an empty pool.
	for _, want := range []json.Token{json.Delim('{'), "items", json.Delim('[')} {
		if got, err := dec.Token(); err != nil {
			return nil, err
		} else if got != want {
			return nil, errors.New(`it does not start with {"items":[`)
		}
	}
	var jobs []*Job
	for dec.More() {
		var pj prowapi.ProwJob
		if err := dec.Decode(&pj); err != nil {
			return nil, err
		}
		if j := NewJob(&pj); keep(j) {
			jobs = append(jobs, j)
		}
	}
	if _, err := dec.Token(); err != nil {
		return nil, fmt.Errorf("it is cut off: %w", err)
	}
	return jobs, nil
}

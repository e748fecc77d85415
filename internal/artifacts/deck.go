package artifacts

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"regexp"
)

// deckJob is a run as /view/prowjob/JOB/ID names it, which says nothing of its bucket.
type deckJob struct {
	deck         Location
	job, buildID string
}

var deckJobPath = regexp.MustCompile(`^(?:(.*)/)?view/prowjob/([^/]+)/(\d+)$`)

func parseDeckJob(loc Location) (deckJob, bool) {
	m := deckJobPath.FindStringSubmatch(loc.Path)
	if m == nil || !loc.Scheme.isWeb() {
		return deckJob{}, false
	}
	return deckJob{deck: Location{Scheme: loc.Scheme, Host: loc.Host, Path: m[1]}, job: m[2], buildID: m[3]}, true
}

// maxJobListBytes is several times what the busiest public Deck serves.
const maxJobListBytes = 256 << 20

// askDeck finds a run's link in Deck's list of jobs.
func (o *Opener) askDeck(ctx context.Context, want deckJob) (Link, error) {
	want.deck.Query = "omit=annotations,labels,decoration_config,pod_spec"
	deck, err := o.remoteRun(Link{Location: want.deck})
	if err != nil {
		return Link{}, err
	}
	var address string
	list, err := deck.Open(ctx, "prowjobs.js")
	if err == nil {
		defer list.Close()
		address, err = findJobURL(newCappedReader(list, maxJobListBytes), want)
	}
	if err != nil {
		return Link{}, fmt.Errorf("asking %s for run %s of %s: %w", want.deck.withoutQuery(), want.buildID, want.job, err)
	}
	return ParseLink(address)
}

// findJobURL streams Deck's {"items": [ProwJob...]} until it comes to the wanted run.
func findJobURL(list io.Reader, want deckJob) (string, error) {
	decoder := json.NewDecoder(list)
	for {
		token, err := decoder.Token()
		if err != nil {
			return "", fmt.Errorf("reading its list of jobs: %w", err)
		}
		if token == json.Delim('[') {
			break
		}
	}
	for decoder.More() {
		var job struct {
			Spec   struct{ Job string }
			Status struct {
				BuildID string `json:"build_id"`
				URL     string
			}
		}
		if err := decoder.Decode(&job); err != nil {
			return "", fmt.Errorf("reading its list of jobs: %w", err)
		}
		if job.Spec.Job == want.job && job.Status.BuildID == want.buildID {
			return job.Status.URL, nil
		}
	}
	return "", fmt.Errorf("%w: Deck no longer lists it; use the link to its bucket", fs.ErrNotExist)
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/github"
)

// runPlank starts the jobs that fit their queue, and reports their states.
func (w *world) runPlank(ctx context.Context) {
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			w.prow.Step()
		}
	}
}

func pull(pj *prowapi.ProwJob) prowapi.Pull { return pj.Spec.Refs.Pulls[0] }

func runPath(pj *prowapi.ProwJob) string {
	return fmt.Sprintf("pr-logs/pull/%s_%s/%d/%s/%s", repo.Org, repo.Name, pull(pj).Number, pj.Spec.Job, pj.Status.BuildID)
}

func (w *world) runURL(pj *prowapi.ProwJob) string { return w.bucketURL + "/" + runPath(pj) }

// report posts a job's status, as crier does.
func (w *world) report(pj *prowapi.ProwJob) {
	state := github.State(pj.Status.State)
	switch pj.Status.State {
	case prowapi.TriggeredState:
		state = github.State(prowapi.PendingState)
	case prowapi.AbortedState:
		state = github.State(prowapi.FailureState)
	}
	w.screen.status(pull(pj).Number, pj.Status)
	w.github.SetStatus(repo, pull(pj).SHA, github.Status{Context: pj.Spec.Context, State: state, Description: pj.Status.Description, URL: pj.Status.URL})
}

// passingSample is the one sample log that ends well.
const passingSample = "pass"

// finish ends the running job with a sample log, which it uploads as Prow's sidecar would.
func (w *world) finish(sample string) error {
	log, err := files.ReadFile("samples/" + sample + ".txt")
	if err != nil {
		return fmt.Errorf("there is no sample log %q", sample)
	}
	jobs := w.prow.Jobs()
	i := slices.IndexFunc(jobs, func(pj *prowapi.ProwJob) bool { return pj.Status.State == prowapi.PendingState })
	if i < 0 {
		return errors.New("no job is running; say /test " + jobName)
	}
	pj := jobs[i].DeepCopy()
	if pj.Status.State = prowapi.FailureState; sample == passingSample {
		pj.Status.State = prowapi.SuccessState
	}
	record, err := json.Marshal(pj)
	if err != nil {
		return err
	}
	finished := fmt.Appendf(nil, `{"timestamp": %d, "passed": %t, "result": %q}`,
		time.Now().Unix(), sample == passingSample, strings.ToUpper(string(pj.Status.State)))
	err = os.CopyFS(filepath.Join(w.dir, "bucket", runPath(pj)), fstest.MapFS{
		"build-log.txt": {Data: log},
		"prowjob.json":  {Data: record},
		"started.json":  {Data: fmt.Appendf(nil, `{"timestamp": %d}`, pj.Status.PendingTime.Unix())},
		"finished.json": {Data: finished},
	})
	if err != nil {
		return fmt.Errorf("uploading the run: %w", err)
	}
	w.prow.Finish(pj.Name, pj.Status.State)
	return nil
}

package fakebucket

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Repo is the repository of a Run that names none.
var Repo = ident.Repo{Org: "example", Name: "project"}

// Run describes one run of a job, on the branch main.
type Run struct {
	Job     string
	Build   int
	Started time.Time
	// Took defaults to an hour.
	Took time.Duration
	// State defaults to failure. A pending run has stored only its first records.
	State prowapi.ProwJobState

	Repo ident.Repo
	// PR is 0 for a periodic. Author and HeadSHA default to values of that PR's own.
	PR      int
	Author  string
	HeadSHA string

	Queue  string
	Args   []string
	Hidden bool
	// Files are the run's log and artifacts, by name.
	Files map[string]string
}

// Path returns the run's folder in the bucket.
func (r Run) Path() string {
	if r.PR == 0 {
		return fmt.Sprintf("logs/%s/%d", r.Job, r.Build)
	}
	repo := cmp.Or(r.Repo, Repo)
	return fmt.Sprintf("pr-logs/pull/%s_%s/%d/%s/%d", repo.Org, repo.Name, r.PR, r.Job, r.Build)
}

// Link returns the run's page.
func (r Run) Link() string { return "https://prow.example.com/view/gs/ci-logs/" + r.Path() }

// ProwJob returns the run's ProwJob. Its base commit is made of its build ID.
func (r Run) ProwJob() *prowapi.ProwJob {
	repo, started := cmp.Or(r.Repo, Repo), metav1.NewTime(r.Started)
	refs := prowapi.Refs{Org: repo.Org, Repo: repo.Name, BaseRef: "main", BaseSHA: sha("b", r.Build)}
	pj := &prowapi.ProwJob{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s-%d", r.Job, r.Build), CreationTimestamp: started},
		Spec: prowapi.ProwJobSpec{
			Type: prowapi.PeriodicJob, Agent: prowapi.KubernetesAgent, Job: r.Job, JobQueueName: r.Queue, Hidden: r.Hidden,
			PodSpec:          &corev1.PodSpec{Containers: []corev1.Container{{Args: r.Args}}},
			DecorationConfig: &prowapi.DecorationConfig{Timeout: &prowapi.Duration{Duration: 22 * time.Hour}},
		},
		Status: prowapi.ProwJobStatus{
			StartTime: started, PendingTime: &started, State: cmp.Or(r.State, prowapi.FailureState), BuildID: strconv.Itoa(r.Build), URL: r.Link(),
		},
	}
	if pj.Status.State != prowapi.PendingState {
		pj.Status.CompletionTime = new(metav1.NewTime(r.Started.Add(cmp.Or(r.Took, time.Hour))))
	}
	if r.PR == 0 {
		pj.Spec.ExtraRefs = []prowapi.Refs{refs}
		return pj
	}
	refs.Pulls = []prowapi.Pull{{Number: r.PR, Author: cmp.Or(r.Author, fmt.Sprintf("author-%d", r.PR)), SHA: cmp.Or(r.HeadSHA, sha("a", r.PR))}}
	pj.Spec.Type, pj.Spec.Refs, pj.Spec.Report = prowapi.PresubmitJob, &refs, true
	pj.Spec.Context, pj.Spec.RerunCommand = r.Job, "/test "+r.Job
	return pj
}

func sha(kind string, n int) string { return fmt.Sprintf("%s%06d%033d", kind, n, 0) }

// Stored returns all that Prow stores in the run's folder, by name.
func (r Run) Stored() map[string]string {
	pj := r.ProwJob()
	record, err := json.Marshal(pj)
	if err != nil {
		panic(err)
	}
	files := map[string]string{"prowjob.json": string(record), "started.json": fmt.Sprintf(`{"timestamp":%d}`, r.Started.Unix())}
	if pj.Complete() {
		files["finished.json"] = fmt.Sprintf(`{"timestamp":%d,"passed":%t,"result":%q}`,
			pj.Status.CompletionTime.Unix(), pj.Status.State == prowapi.SuccessState, strings.ToUpper(string(pj.Status.State)))
		maps.Copy(files, r.Files)
	}
	return files
}

// Add stores runs. Each one's finished.json comes last, as it does from Prow.
func (b *Bucket) Add(runs ...Run) {
	for _, r := range runs {
		files := r.Stored()
		for name, content := range files {
			if name != "finished.json" {
				b.Put(r.Path()+"/"+name, content)
			}
		}
		if finished, ok := files["finished.json"]; ok {
			b.Put(r.Path()+"/finished.json", finished)
		}
		if r.PR != 0 {
			b.Put(fmt.Sprintf("pr-logs/directory/%s/%d.txt", r.Job, r.Build), URL+"/"+r.Path())
		}
	}
}

// Passing returns r as a green run.
func (r Run) Passing() Run {
	r.State, r.Files = prowapi.SuccessState, map[string]string{"build-log.txt": "ok  \texample.com/project/pkg/cache\t0.01s\n"}
	return r
}

// Failing returns r as a run in which TestEviction, of pkg/cache, failed with a message.
func (r Run) Failing(message string) Run {
	r.State, r.Files = prowapi.FailureState, map[string]string{
		"build-log.txt": "--- FAIL: TestEviction (0.01s)\n    cache_test.go:12: " + message + "\nFAIL\nFAIL\texample.com/project/pkg/cache\t0.01s\n",
	}
	return r
}

// LostLog returns the log of a kubetest run whose control plane stops answering
// at the given time, up to a number of minutes later.
func LostLog(started, lost time.Time, minutes int) string {
	var log strings.Builder
	fmt.Fprintf(&log, "%s process.go:153: Running: /go/src/k8s.io/perf-tests/run-e2e.sh cluster-loader2 --nodes=5000\n", started.UTC().Format("2006/01/02 15:04:05"))
	for i := range minutes {
		fmt.Fprintf(&log, "W%s    4711 reflector.go:561] failed to list *v1.Pod: Get \"https://192.0.2.7/api/v1/pods\": dial tcp 192.0.2.7:443: i/o timeout\n",
			lost.UTC().Add(time.Duration(i)*time.Minute).Format("0102 15:04:05.000000"))
	}
	return log.String()
}

package server_test

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/server"
	"github.com/scalewarden/scalewarden/test/fakebucket"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/stage"
)

const (
	deliveries = 10_000
	repos      = 100
	senders    = 8
	logSize    = 1 << 30
)

// BenchmarkLoad floods the bot with signed deliveries while it diagnoses a huge
// log. It compares the bot's p99 with that of a handler that only checks the
// signature beside the same diagnosis, and fails if a command goes unanswered.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		s := stage.New(b, noon).WithProw()
		log := &hugeLog{Store: s.Bucket}
		s.Options.GCS, s.Options.Resync = log, server.DefaultResync
		s.Start(enforced)
		events, threads := flood(s)
		bare := httptest.NewServer(http.HandlerFunc(checkSignature))
		b.Cleanup(bare.Close)

		idleRelease, bareIdle := medianRelease(s), send(b, bare.URL, events)
		pr, run := failedRun(s, fakebucket.Repo, 1)
		s.Bucket.Add(run)
		s.Prow.Add(run.ProwJob())
		s.Await("the diagnosis to begin", func() bool { return log.read.Load() > 0 })
		bareP99 := send(b, bare.URL, events)
		var botP99 time.Duration
		var flooding sync.WaitGroup
		flooding.Go(func() { botP99 = send(b, s.URL(), events) })
		loadedRelease := medianRelease(s)
		flooding.Wait()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		log.mayEnd.Store(true)

		awaitComment(s, pr, "the cache kept 3 entries")
		for thread, commands := range threads {
			s.Await("the answers on "+thread.String(), func() bool { return len(s.GitHub.CommentsBy(thread, fakegithub.AppLogin)) == commands })
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(botP99)/float64(bareP99), "x-bare-p99")
		b.ReportMetric(float64(botP99)/float64(bareIdle), "x-idle-bare-p99")
		b.ReportMetric(botP99.Seconds()*1000, "p99-ms")
		b.ReportMetric(idleRelease.Seconds()*1000, "idle-release-ms")
		b.ReportMetric(loadedRelease.Seconds()*1000, "loaded-release-ms")
		b.ReportMetric(float64(log.read.Load())/logSize, "log-GiB")
		b.ReportMetric(float64(memory.HeapInuse)/1e6, "heap-MB-with-payloads")
	}
}

// flood returns a mix of statuses and comments of which one in twenty is a
// command, and the number of commands on each thread.
func flood(s *stage.Stage) ([]fakegithub.Event, map[ident.Thread]int) {
	// Most of a real payload is links that the bot does not read.
	var links strings.Builder
	for i := range 100 {
		fmt.Fprintf(&links, `"link_%d_url":"https://api.github.example.com/repos/example/project/things/%[1]d",`, i)
	}
	var prs []ident.Thread
	for i := range repos {
		prs = append(prs, s.GitHub.OpenPR(ident.Repo{Org: "example", Name: fmt.Sprint("project-", i)}, fakegithub.PullRequest{}))
	}
	events, commands := make([]fakegithub.Event, deliveries), map[ident.Thread]int{}
	for i := range events {
		pr, round := prs[i%repos], i/repos
		kind, fields := "status", fmt.Sprintf(`"sha":"%040x","state":"pending","context":"pull-unit"`, i)
		if round%4 == 0 {
			body := "Looks good to me."
			if round%20 == 0 {
				body = "/pool"
				commands[pr]++
			}
			kind, fields = "issue_comment", fmt.Sprintf(`"action":"created","issue":{"number":%d,"state":"open","pull_request":{}},
				"comment":{"id":%d,"user":{"login":"author-%d"},"body":%q}`, pr.Number, 1_000_000+i, i%repos, body)
		}
		events[i] = fakegithub.Event{Type: kind, Body: fmt.Appendf(nil, `{"repository":{%s"full_name":%q},%s}`, &links, pr.Repo, fields)}
	}
	return events, commands
}

// send delivers the events as fast as it can, and returns the p99 of their times.
func send(b *testing.B, url string, events []fakegithub.Event) time.Duration {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: senders}}
	defer client.CloseIdleConnections()
	times := make([]time.Duration, len(events))
	var group sync.WaitGroup
	for sender := range senders {
		group.Go(func() {
			for i := sender; i < len(events); i += senders {
				request, _ := http.NewRequest(http.MethodPost, url, bytes.NewReader(events[i].Body)) // The URL is a test server's.
				request.Header = http.Header{
					"Content-Type": {"application/json"}, "X-Github-Event": {events[i].Type}, "X-Hub-Signature-256": {sign(events[i].Body)},
				}
				start := time.Now()
				response, err := client.Do(request)
				times[i] = time.Since(start)
				if err != nil || response.StatusCode != http.StatusOK {
					b.Errorf("delivery %d: %v, %v", i, response, err)
					return
				}
				response.Body.Close()
			}
		})
	}
	group.Wait()
	slices.Sort(times)
	return times[len(times)*99/100]
}

func sign(body []byte) string {
	mac := hmac.New(sha256.New, []byte(stage.Secret))
	mac.Write(body)
	return fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

func checkSignature(w http.ResponseWriter, r *http.Request) {
	if body, err := io.ReadAll(r.Body); err != nil || sign(body) != r.Header.Get("X-Hub-Signature-256") {
		w.WriteHeader(http.StatusForbidden)
	}
}

// medianRelease returns how long a job takes to be released into a free pool.
func medianRelease(s *stage.Stage) time.Duration {
	times := make([]time.Duration, 9)
	for i := range times {
		_, job := hold(s)
		start := time.Now()
		awaitRelease(s, job)
		times[i] = time.Since(start)
		s.Prow.Step()
		s.Prow.Finish(job, prowapi.SuccessState)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// hugeLog puts healthy output in front of every build log: at least logSize of
// it, and more until it may end, so that the diagnosis outlasts the flood.
type hugeLog struct {
	artifacts.Store
	read   atomic.Int64
	mayEnd atomic.Bool
}

var healthyOutput = []byte(strings.Repeat("I0312 10:05:29.120345   14 wait_for_pods.go:122] WaitForControlledPodsRunning: namespace(test-7f3a-12): Pods: 30 out of 30 created, 29 running, 1 pending\n", 1000))

func (h *hugeLog) Get(ctx context.Context, file artifacts.Location, offset int64) (*artifacts.Object, error) {
	object, err := h.Store.Get(ctx, file, offset)
	if err == nil && strings.HasSuffix(file.Path, "/build-log.txt") {
		object.Body, object.Size = io.NopCloser(io.MultiReader(h, object.Body)), -1
	}
	return object, err
}

func (h *hugeLog) Read(p []byte) (int, error) {
	at := h.read.Load() % int64(len(healthyOutput))
	if at == 0 && h.read.Load() >= logSize && h.mayEnd.Load() {
		return 0, io.EOF
	}
	n := copy(p, healthyOutput[at:])
	h.read.Add(int64(n))
	return n, nil
}

//go:build soak

package soak

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/scalewarden/scalewarden/test/rig"
)

// A fault keeps the workload going until it has really struck, and then heals. The bot gets no time to recover.
type fault struct {
	name    string
	inflict func(*soak)
}

var quickFaults = []fault{
	{"kill -9 at a random call to Kubernetes", func(s *soak) { s.killAfter(s.site.Taps.Kubernetes, nth(1+s.rand.IntN(5))) }},
	{"kill -9 at a random call to GitHub", func(s *soak) { s.killAfter(s.site.Taps.GitHub, nth(1+s.rand.IntN(10))) }},
	{"kill -9 while a run is read", func(s *soak) { s.killAfter(s.site.Taps.Bucket, readsLog) }},
	{"kill -9 just after a release", func(s *soak) { s.killAfter(s.site.Taps.Kubernetes, releases) }},
	{"kill -9 just after a diagnosis was posted", func(s *soak) { s.killAfter(s.site.Taps.GitHub, postsDiagnosis) }},
	{"SIGTERM", func(s *soak) { s.workOne(); s.bot.Stop(); s.startBot() }},
	{"two copies during an upgrade", func(s *soak) { s.upgrade((*rig.Bot).Stop) }},

	{"webhooks lost", func(s *soak) { s.strike(s.site.Taps.Webhooks, 8, always, answer(http.StatusOK, "")) }},
	{"webhooks doubled", func(s *soak) { s.strike(s.site.Taps.Webhooks, 8, always, twice) }},
	{"webhooks reordered", (*soak).reorderWebhooks},

	{"GitHub answers 5xx", func(s *soak) {
		codes := []int{http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable}
		s.strike(s.site.Taps.GitHub, 3, always, answer(codes[s.rand.IntN(len(codes))], `{"message":"Server Error"}`))
	}},
	{"GitHub times out after posting a diagnosis", func(s *soak) { s.strike(s.site.Taps.GitHub, 1, postsDiagnosis, timeOutAfterwards) }},
	{"GitHub hangs up after a write", func(s *soak) { s.strike(s.site.Taps.GitHub, 2, writesComment, hangUpAfterwards) }},
	{"GitHub limits with 403", func(s *soak) { s.strike(s.site.Taps.GitHub, 1, always, limit(http.StatusForbidden)) }},
	{"GitHub limits with 429", func(s *soak) { s.strike(s.site.Taps.GitHub, 1, writesComment, limit(http.StatusTooManyRequests)) }},
	{"the token expires early", func(s *soak) {
		s.strike(s.site.Taps.GitHub, 1, writesComment, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			s.site.ExpireTokens()
			next.ServeHTTP(w, r)
		})
	}},
	{"a comment is deleted by hand as the bot changes it", func(s *soak) {
		s.strike(s.site.Taps.GitHub, 1, changesComment, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			id, _ := strconv.ParseInt(path.Base(r.URL.Path), 10, 64) // The path of a comment ends in its id.
			s.site.DeleteByHand(id)
			next.ServeHTTP(w, r)
		})
	}},

	{"the API server is down", func(s *soak) { s.outage(s.site.Taps.Kubernetes) }},
	{"the API server hangs up after a release", func(s *soak) { s.strike(s.site.Taps.Kubernetes, 1, releases, hangUpAfterwards) }},
	{"Boskos is down", func(s *soak) { s.outage(s.site.Taps.Boskos) }},

	{"the bucket is slow", func(s *soak) { s.strike(s.site.Taps.Bucket, 3, always, slowly) }},
	{"the bucket cuts a log off", func(s *soak) { s.strike(s.site.Taps.Bucket, 1, readsLog, cutOff) }},
	{"the log reaches the bucket late", (*soak).uploadLate},
}

// slowFaults each wait for the Lease to run out.
var slowFaults = []fault{
	{"two copies, and the old one dies with the Lease", func(s *soak) { s.upgrade((*rig.Bot).Kill) }},
	{"the API server is down until the bot loses its Lease", func(s *soak) {
		s.bot.AwaitLease()
		s.bot.MayExit()
		s.site.Taps.Kubernetes.Intercept(answer(http.StatusServiceUnavailable, ""))
		s.site.Taps.Kubernetes.Disconnect()
		s.workUntil("the bot has stepped down", s.bot.Ended)
		s.site.Taps.Kubernetes.Restore()
		s.startBot()
	}},
}

// strike hands the next n matching requests to f, and works until they have been served.
func (s *soak) strike(tap *rig.Tap, n int32, matches func(*http.Request) bool, f rig.Interceptor) {
	var begun, served atomic.Int32
	tap.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !matches(r) || begun.Add(1) > n {
			next.ServeHTTP(w, r)
			return
		}
		defer served.Add(1)
		f(w, r, next)
	})
	defer tap.Restore()
	s.workUntil("the fault has struck", func() bool { return served.Load() == n })
}

// killAfter lets a request take effect, and kills the bot before it learns so.
func (s *soak) killAfter(tap *rig.Tap, matches func(*http.Request) bool) {
	bot := s.bot
	s.strike(tap, 1, matches, func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		defer bot.Kill()
		if !r.URL.Query().Has("watch") {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
	})
	s.step()
	s.startBot()
}

// upgrade runs a new pod beside the old one, and then ends the old one.
func (s *soak) upgrade(end func(*rig.Bot)) {
	old := s.bot
	old.AwaitLease()
	s.pod++
	s.startBot()
	s.workOne()
	s.workOne()
	end(old)
}

// outage refuses every request for a second or two. A timer ends it, so that a slow machine does not make it longer.
func (s *soak) outage(tap *rig.Tap) {
	span := time.Second + time.Duration(s.rand.IntN(1000))*time.Millisecond
	var over atomic.Bool
	var refused atomic.Int32
	tap.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if over.Load() {
			next.ServeHTTP(w, r)
			return
		}
		if refused.Add(1) == 1 {
			time.AfterFunc(span, func() { over.Store(true) })
		}
		http.Error(w, "down", http.StatusServiceUnavailable)
	})
	defer tap.Restore()
	tap.Disconnect()
	s.workUntil("the outage is over", over.Load)
}

// reorderWebhooks collects some deliveries and makes them in reverse.
func (s *soak) reorderWebhooks() {
	const n = 8
	deliveries := make(chan func(), n)
	s.strike(s.site.Taps.Webhooks, n, always, func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		kept := replay(r)
		deliveries <- func() { next.ServeHTTP(httptest.NewRecorder(), kept) }
	})
	for range n {
		defer (<-deliveries)()
	}
}

// uploadLate keeps a failed run's log back until the bot has twice looked for it in vain.
func (s *soak) uploadLate() {
	s.beforeLateUpload = func(pull int) {
		var looks atomic.Int32
		s.site.Taps.Bucket.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(w, r)
			if strings.Contains(r.URL.Query().Get("prefix"), fmt.Sprintf("/%d/%s/", pull, rig.Held)) {
				looks.Add(1)
			}
		})
		defer s.site.Taps.Bucket.Restore()
		s.site.Await("the bot has looked for the log", func() bool { return looks.Load() >= 2 })
	}
	s.failOne()
	s.beforeLateUpload = nil
}

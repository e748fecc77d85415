package github

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// GitHub allows 80 pieces of content a minute, 500 an hour, and 30 searches
	// a minute. The margin covers the time that a request spends under way.
	defaultWritesPerMinute = 70
	defaultWritesPerHour   = 480
	searchesPerMinute      = 25

	// unstatedWait is what GitHub asks for when a response names no time.
	unstatedWait = time.Minute

	primaryLimit = "GitHub's rate limit"
	writeLimit   = "the cap on writes to GitHub"
	searchLimit  = "the cap on searches of GitHub"
)

// A window allows a number of calls in any span of time. A token bucket would
// allow twice its burst in one span, which GitHub does not.
type window struct {
	limit int // negative for none
	span  time.Duration
	calls []time.Time // oldest first
}

// wait returns how long it is until fewer than the given share of the limit is used.
func (w *window) wait(now time.Time, share float64) time.Duration {
	w.calls = slices.DeleteFunc(w.calls, func(t time.Time) bool { return now.Sub(t) >= w.span })
	allowed := max(int(float64(w.limit)*share), 1)
	if w.limit < 0 || len(w.calls) < allowed {
		return 0
	}
	return w.calls[len(w.calls)-allowed].Add(w.span).Sub(now)
}

func (w *window) record(now time.Time) {
	if w.limit >= 0 {
		w.calls = append(w.calls, now)
	}
}

// editShare is the part of the cap on writes that edits may use. The rest is
// kept for new comments, so that a long queue moving up delays no diagnosis.
const editShare = 0.75

const (
	// userShare is the part of the hourly cap that answers to one user may take.
	userShare = 0.1
	// userPause is the shortest wait of a user who has had their share. Each of
	// their commands reads before it is charged, so if all came back for every
	// answer that falls free, they would use up the installation's reads.
	userPause = 15 * time.Minute
)

// ChargeUser books a write that a user has asked for, or returns a [LimitError]
// once they have had their share. Nobody can then use up the cap for the rest.
func (c *Client) ChargeUser(login string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	login, now := strings.ToLower(login), c.opts.Now()
	w, found := c.users.Get(login)
	if !found {
		w = &window{limit: c.opts.WritesPerHour, span: time.Hour}
		c.users.Add(login, w)
	}
	if wait := w.wait(now, userShare); wait > 0 {
		return &LimitError{Limit: "the cap on answers to " + login, Wait: max(wait, userPause)}
	}
	w.record(now)
	return nil
}

// limiter keeps one account within its limits and counts its calls.
type limiter struct {
	next    http.RoundTripper
	now     func() time.Time
	metrics *metrics

	mu               sync.Mutex
	writes, searches []*window
	// Searches have a budget of their own, so they are paused apart from the rest.
	paused, searchPaused time.Time
}

func newLimiter(next http.RoundTripper, opts Options, m *metrics) *limiter {
	return &limiter{
		next: next, now: opts.Now, metrics: m,
		writes:   []*window{{limit: opts.WritesPerMinute, span: time.Minute}, {limit: opts.WritesPerHour, span: time.Hour}},
		searches: []*window{{limit: searchesPerMinute, span: time.Minute}},
	}
}

func (l *limiter) RoundTrip(req *http.Request) (*http.Response, error) {
	search := strings.HasSuffix(req.URL.Path, "/search/issues")
	if limit := l.admit(req.Method, search); limit != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		l.metrics.deferred.Inc()
		return nil, limit
	}

	start := l.now()
	resp, err := l.next.RoundTrip(req)
	l.metrics.duration.Observe(l.now().Sub(start).Seconds())
	if err != nil {
		l.metrics.requests.WithLabelValues(req.Method, "error").Inc()
		return nil, err
	}
	l.metrics.requests.WithLabelValues(req.Method, strconv.Itoa(resp.StatusCode)).Inc()

	wait := askedWait(resp, l.now())
	if wait == 0 {
		return resp, nil
	}
	resp.Body.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	if pause, until := l.pause(search), l.now().Add(wait); until.After(*pause) {
		*pause = until
	}
	return nil, &LimitError{Limit: primaryLimit, Wait: wait}
}

func (l *limiter) pause(search bool) *time.Time {
	if search {
		return &l.searchPaused
	}
	return &l.paused
}

// admit books a call, or says how long it must wait.
func (l *limiter) admit(method string, search bool) *LimitError {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	if wait := l.pause(search).Sub(now); wait > 0 {
		return &LimitError{Limit: primaryLimit, Wait: wait}
	}

	windows, name, share := l.writes, writeLimit, 1.0
	switch {
	case search:
		windows, name = l.searches, searchLimit
	case method == http.MethodPatch:
		share = editShare
	case method != http.MethodPost:
		return nil
	}
	var wait time.Duration
	for _, w := range windows {
		wait = max(wait, w.wait(now, share))
	}
	if wait > 0 {
		return &LimitError{Limit: name, Wait: wait}
	}
	for _, w := range windows {
		w.record(now)
	}
	return nil
}

// askedWait returns how long a response asks the bot to stay away, or zero if
// it is about something else. A limit comes as a 403 or a 429, and that on
// creating content also as a 422.
func askedWait(resp *http.Response, now time.Time) time.Duration {
	if !slices.Contains([]int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusUnprocessableEntity}, resp.StatusCode) {
		return 0
	}
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && resp.Header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Unix(reset, 0).Sub(now), time.Second)
	}
	if resp.StatusCode == http.StatusTooManyRequests {
		return unstatedWait
	}
	// Only its text tells a limit from a missing permission or a wrong input. A
	// body that breaks off is judged by what arrived.
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<16))
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(text))
	if lower := strings.ToLower(string(text)); strings.Contains(lower, "rate limit") || strings.Contains(lower, "submitted too quickly") {
		return unstatedWait
	}
	return 0
}

type metrics struct {
	requests *prometheus.CounterVec
	duration prometheus.Histogram
	deferred prometheus.Counter
}

func newMetrics(reg prometheus.Registerer) *metrics {
	auto := promauto.With(reg)
	return &metrics{
		requests: auto.NewCounterVec(prometheus.CounterOpts{
			Name: "scalewarden_github_requests_total",
			Help: `Requests to GitHub, by method and HTTP status, or "error" when no answer came.`,
		}, []string{"method", "code"}),
		duration: auto.NewHistogram(prometheus.HistogramOpts{
			Name: "scalewarden_github_request_duration_seconds",
			Help: "Time until GitHub answered.",
		}),
		deferred: auto.NewCounter(prometheus.CounterOpts{
			Name: "scalewarden_github_deferred_total",
			Help: "Calls that were put off to stay within a rate limit.",
		}),
	}
}

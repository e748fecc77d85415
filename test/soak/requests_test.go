//go:build soak

package soak

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/scalewarden/scalewarden/test/rig"
)

// The requests that faults aim at.

func always(*http.Request) bool { return true }

func nth(n int) func(*http.Request) bool {
	var seen atomic.Int32
	return func(*http.Request) bool { return int(seen.Add(1)) == n }
}

func releases(r *http.Request) bool { return rig.Releases(r) != "" }

func writesComment(r *http.Request) bool {
	return r.Method != http.MethodGet && strings.Contains(r.URL.Path, "/comments")
}

func changesComment(r *http.Request) bool { return writesComment(r) && r.Method != http.MethodPost }

func postsDiagnosis(r *http.Request) bool {
	return writesComment(r) && r.Method == http.MethodPost && bytes.Contains(rig.Body(r), []byte("spread_test.go"))
}

func readsLog(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/build-log.txt") }

// What faults do to a request.

func answer(status int, body string) rig.Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func limit(status int) rig.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("Retry-After", "1")
		answer(status, `{"message":"You have exceeded a secondary rate limit."}`)(w, r, next)
	}
}

func twice(w http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(httptest.NewRecorder(), replay(r))
	next.ServeHTTP(w, r)
}

func timeOutAfterwards(w http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(httptest.NewRecorder(), r)
	answer(http.StatusGatewayTimeout, `{"message":"We couldn't respond to your request in time."}`)(w, r, next)
}

func hangUpAfterwards(_ http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func slowly(w http.ResponseWriter, r *http.Request, next http.Handler) {
	time.Sleep(700 * time.Millisecond)
	next.ServeHTTP(w, r)
}

// cutOff sends the headers and too little of the body to hold the evidence.
func cutOff(w http.ResponseWriter, r *http.Request, next http.Handler) {
	whole := httptest.NewRecorder()
	next.ServeHTTP(whole, r)
	maps.Copy(w.Header(), whole.Header())
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Next(25))
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// replay returns a copy of a request that outlives it.
func replay(r *http.Request) *http.Request {
	kept := r.Clone(context.Background())
	kept.Body = io.NopCloser(bytes.NewReader(rig.Body(r)))
	return kept
}

package rig

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
)

// An Interceptor handles a request in place of next, which it may call any number of times. It is called concurrently.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// A Tap is a server between the bot and one other system, where a test can watch, delay or break their traffic.
// Prow's own components do not go through taps.
type Tap struct {
	server      *httptest.Server
	interceptor atomic.Pointer[Interceptor]
}

// newTap returns a tap whose server the caller starts, with or without TLS.
func (s *Site) newTap(next http.Handler) *Tap {
	tap := &Tap{}
	tap.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := tap.interceptor.Load(); intercept != nil {
			(*intercept)(w, r, next)
			return
		}
		next.ServeHTTP(w, r)
	}))
	tap.server.Config.ErrorLog = silent
	s.servers = append(s.servers, tap.server)
	return tap
}

// Intercept sends later requests to f, until the next Intercept or Restore.
func (t *Tap) Intercept(f Interceptor) { t.interceptor.Store(&f) }

// Restore lets later requests pass.
func (t *Tap) Restore() { t.interceptor.Store(nil) }

// Disconnect drops the open connections, watches included.
func (t *Tap) Disconnect() { t.server.CloseClientConnections() }

// Body returns a request's body, and leaves it there to be read again.
func Body(r *http.Request) []byte {
	body, _ := io.ReadAll(r.Body) // A body that is cut short fails further on.
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

// web is the rig's client. The default one would lose connections whenever another test closes a server.
var web = &http.Client{Transport: &http.Transport{}}

// silent hides the servers' complaints about clients that were killed in mid-request.
var silent = log.New(io.Discard, "", 0)

// proxyTo forwards each request to the address that target returns at that moment.
func proxyTo(target func() *url.URL) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target())
			if r.Out.Body != nil {
				Body(r.Out) // The server closes the original body once the answer begins, which would cut that answer off.
			}
		},
		Transport:     web.Transport,
		FlushInterval: -1,
		ErrorLog:      silent,
	}
}

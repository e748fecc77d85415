// Package fakegithub stands in for GitHub in every test and in the demo. It
// serves the parts of the REST API that the bot and Prow's hook, trigger and
// crier call, and is strict where GitHub is: it checks credentials and their
// scope, pages its lists and limits the size of a comment.
//
// A test plays the people through the Server's methods. Whatever happens,
// through those or through the API, is announced as a webhook [Event].
// Repositories come into being when a method first names them. A method that
// names an issue, pull request or comment that does not exist panics.
package fakegithub

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/github"
)

// Options configures a Server. The zero value works.
type Options struct {
	// OnEvent receives each webhook event, in the goroutine that caused it and
	// with no lock held. [Event.Deliver] sends one on.
	OnEvent func(Event)
	// Permissions are the App's, as in its manifest: "issues": "write". With
	// none, it may do everything.
	Permissions map[string]string
	// MaxPageSize caps the length of a page. The default is GitHub's 100.
	MaxPageSize int
	// Now defaults to time.Now.
	Now func() time.Time
}

// Server is one GitHub. It is an http.Handler, and safe for concurrent use.
type Server struct {
	// URL is the API's address, once Listen has been called.
	URL string

	opts Options
	mux  *http.ServeMux

	mu       sync.Mutex
	lastID   int64
	accounts map[string]*account    // by lower-case login
	repos    map[string]*repository // by lower-case full name
	tokens   map[string]credential
	faults   []*Fault
	calls    []Call
	writes   []Write
	outbox   []Event
}

// New returns an empty GitHub, on which the App is installed everywhere and
// [Token] is valid.
func New(opts Options) *Server {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	opts.MaxPageSize = cmp.Or(opts.MaxPageSize, 100)
	s := &Server{
		opts:     opts,
		mux:      http.NewServeMux(),
		lastID:   1000,
		accounts: map[string]*account{},
		repos:    map[string]*repository{},
		tokens:   map[string]credential{Token: {login: TokenLogin}},
	}
	s.routes()
	return s
}

// Listen serves on a free loopback port and sets URL, until stop is called.
func (s *Server) Listen() (stop func()) {
	server := httptest.NewServer(s)
	s.URL = server.URL
	return func() {
		server.CloseClientConnections()
		server.Close()
	}
}

// Start serves a new GitHub for the length of a test. It also returns a client
// that acts as [TokenLogin], with no cap on writes.
func Start(t testing.TB) (*Server, *github.Client) {
	t.Helper()
	s := New(Options{})
	t.Cleanup(s.Listen())
	client, err := github.New(github.Options{
		Endpoints:       []string{s.URL},
		Token:           func() []byte { return []byte(Token) },
		WritesPerMinute: -1,
		WritesPerHour:   -1,
		Timeout:         2 * time.Minute,
	})
	if err != nil {
		t.Fatal(err)
	}
	return s, client
}

// Call is one request to the API.
type Call struct {
	Method string
	// Path has no query, and no /api/v3 in front.
	Path string
	// Login is empty if the credentials were refused.
	Login  string
	Status int
}

func (c Call) String() string { return c.Method + " " + c.Path }

// Calls returns the requests so far, oldest first.
func (s *Server) Calls() []Call {
	defer s.enter()()
	return slices.Clone(s.calls)
}

// enter takes the lock. The function that it returns gives it back and then
// announces what has happened meanwhile.
func (s *Server) enter() (leave func()) {
	s.mu.Lock()
	return func() {
		events := s.outbox
		s.outbox = nil
		s.mu.Unlock()
		for _, e := range events {
			s.opts.OnEvent(e)
		}
	}
}

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

// now has GitHub's resolution.
func (s *Server) now() time.Time { return s.opts.Now().UTC().Truncate(time.Second) }

// ServeHTTP serves the API both at the root and, like GitHub Enterprise, under /api/v3.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A slow sender must not hold the lock.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.URL.Path = strings.TrimPrefix(r.URL.Path, "/api/v3")
	r.URL.RawPath = strings.TrimPrefix(r.URL.RawPath, "/api/v3")

	answer, fault := s.answer(r)
	if fault == Timeout {
		<-r.Context().Done()
	}
	if fault == Timeout || fault == LostAnswer {
		panic(http.ErrAbortHandler)
	}
	for name, values := range answer.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // The caller may have gone away.
}

func (s *Server) answer(r *http.Request) (*httptest.ResponseRecorder, FaultKind) {
	defer s.enter()()
	w := httptest.NewRecorder()
	fault := s.takeFault(r)
	if !fault.refuse(w, s.now()) {
		s.mux.ServeHTTP(w, r)
	}
	who, _ := s.authenticate(r)
	s.calls = append(s.calls, Call{Method: r.Method, Path: r.URL.Path, Login: who.login, Status: w.Code})
	return w, fault.Kind
}

// A request is an authorized call, with what its path names looked up.
type request struct {
	*http.Request
	header http.Header // of the response
	who    credential
	repo   *repository
	thread *thread
}

// A reply is a status and a body for encoding as JSON.
type reply struct {
	status int
	body   any
}

func ok(body any) reply { return reply{http.StatusOK, body} }

func failure(status int, message string) reply {
	return reply{status, map[string]string{"message": message}}
}

var (
	notFound  = failure(http.StatusNotFound, "Not Found")
	noContent = reply{status: http.StatusNoContent}
)

func yesOrNotFound(yes bool) reply {
	if yes {
		return noContent
	}
	return notFound
}

func (r reply) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(r.status)
	if r.body != nil {
		_, _ = w.Write(mustJSON(r.body)) // w is a recorder.
	}
}

func mustJSON(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// withBody adapts a handler that takes a JSON body.
func withBody[T any](handle func(*request, T) reply) func(*request) reply {
	return func(r *request) reply {
		var body T
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			return failure(http.StatusBadRequest, "Problems parsing JSON")
		}
		return handle(r, body)
	}
}

// page returns the part of items that r asks for, and links to the next.
func page[T any](s *Server, r *request, items []T) []T {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	size = min(cmp.Or(max(size, 0), 30), s.opts.MaxPageSize)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		path, _, _ := strings.Cut(r.RequestURI, "?")
		r.header.Set("Link", "<http://"+r.Host+path+"?"+query.Encode()+`>; rel="next"`)
	}
	return append([]T{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
}

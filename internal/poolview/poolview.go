// Package poolview serves a read-only page for each pool, as HTML or JSON.
//
// The pages need no login, so they show only what a [pool.View] holds, and that
// is nothing of a hidden job. They run no script and load nothing.
package poolview

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/pool"
)

var (
	//go:embed templates
	templates embed.FS
	//go:embed style.css
	style string
)

// Options are what the handler needs.
type Options struct {
	// Pools returns the latest view of each pool. It is called for every request,
	// from many goroutines. The handler does not change what it returns.
	Pools func() []pool.View
	// GitHubURL is where pull requests are linked to. The default is https://github.com.
	GitHubURL string
}

type handler struct {
	pools func() []pool.View
	pages *template.Template
}

// New returns the handler of /pools and /pools/NAME. It answers with JSON when
// the query has format=json or the request accepts JSON first.
func New(o Options) http.Handler {
	github := strings.TrimSuffix(cmp.Or(o.GitHubURL, "https://github.com"), "/")
	h := handler{
		pools: o.Pools,
		pages: template.Must(template.New("").Funcs(funcs(github)).ParseFS(templates, "templates/*.html")),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /pools", h.list)
	mux.HandleFunc("GET /pools/{name}", h.show)
	mux.HandleFunc("GET /pools/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// Every link is relative, so that the pages work under any path prefix.
		w.Header().Set("Location", "../pools")
		w.WriteHeader(http.StatusMovedPermanently)
	})
	return guard(mux)
}

// guard sets the headers that keep a page from running, loading or leaking
// anything, whatever text it shows.
func guard(next http.Handler) http.Handler {
	hash := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) +
		"'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (h handler) list(w http.ResponseWriter, r *http.Request) {
	var answer struct {
		Pools []pool.View `json:"pools"`
	}
	answer.Pools = []pool.View{}
	for _, v := range h.pools() {
		answer.Pools = append(answer.Pools, clean(v))
	}
	slices.SortFunc(answer.Pools, func(a, b pool.View) int { return cmp.Compare(a.Name, b.Name) })
	h.respond(w, r, http.StatusOK, "list.html", answer)
}

func (h handler) show(w http.ResponseWriter, r *http.Request) {
	views := h.pools()
	i := slices.IndexFunc(views, func(v pool.View) bool { return v.Name == r.PathValue("name") })
	if i < 0 {
		h.respond(w, r, http.StatusNotFound, "missing.html", struct {
			Error string `json:"error"`
		}{"No pool has this name, or its jobs have not been read yet."})
		return
	}
	h.respond(w, r, http.StatusOK, "pool.html", clean(views[i]))
}

// respond renders data whole before it writes, so that an error is never half a page.
func (h handler) respond(w http.ResponseWriter, r *http.Request, status int, page string, data any) {
	var body bytes.Buffer
	var err error
	if r.URL.Query().Get("format") == "json" || strings.HasPrefix(r.Header.Get("Accept"), "application/json") {
		w.Header().Set("Content-Type", "application/json")
		encoder := json.NewEncoder(&body)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(data)
	} else {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		err = h.pages.ExecuteTemplate(&body, page, data)
	}
	if err != nil {
		http.Error(w, "cannot render the page: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A reader who has left needs no answer.
}

// clean returns a copy of v without secrets, control characters or links that
// lead anywhere but the web. Escaping is left to the two encoders.
func clean(v pool.View) pool.View {
	v.Rules = inert.Terminal(v.Rules)
	if v.Pause != nil {
		v.Pause = &pool.Pause{By: inert.Line(v.Pause.By), Reason: inert.Line(v.Pause.Reason), Since: v.Pause.Since}
	}
	for _, entries := range []*[]pool.Entry{&v.Holders, &v.Queue, &v.Recent} {
		*entries = slices.Clone(*entries)
		for i := range *entries {
			e := &(*entries)[i]
			e.Job, e.Author, e.URL = inert.Line(e.Job), inert.Line(e.Author), inert.URL(e.URL)
		}
	}
	return v
}

package poolview

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/poolview/poolviewtest"
	"github.com/scalewarden/scalewarden/test/golden"
)

func serve(o Options, method, target, accept string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, target, nil)
	r.Header.Set("Accept", accept)
	w := httptest.NewRecorder()
	New(o).ServeHTTP(w, r)
	return w
}

func get(target string) string {
	return serve(Options{Pools: poolviewtest.Views}, http.MethodGet, target, "text/html").Body.String()
}

func TestPages(t *testing.T) {
	for file, target := range map[string]string{
		"list.html":     "/pools",
		"busy.html":     "/pools/gce-5k",
		"observed.html": "/pools/aws-5k",
		"stuck.html":    "/pools/gpu",
		"hostile.html":  "/pools/hostile",
		"stuck.json":    "/pools/gpu?format=json",
	} {
		t.Run(file, func(t *testing.T) {
			golden.Check(t, "testdata/"+file, strings.Replace(get(target), style, "", 1))
		})
	}
}

func TestRoutes(t *testing.T) {
	for name, tc := range map[string]struct {
		method, target, accept string
		status                 int
		contentType            string
	}{
		"a page":            {"GET", "/pools/gpu", "text/html,*/*", 200, "text/html"},
		"JSON by header":    {"GET", "/pools/gpu", "application/json", 200, "application/json"},
		"JSON by query":     {"GET", "/pools?format=json", "text/html", 200, "application/json"},
		"an unknown pool":   {"GET", "/pools/none", "", 404, "text/html"},
		"the same, in JSON": {"GET", "/pools/none?format=json", "", 404, "application/json"},
		"a final slash":     {"GET", "/pools/", "", 301, ""},
		"a write":           {"POST", "/pools/gpu", "", 405, "text/plain"},
	} {
		t.Run(name, func(t *testing.T) {
			w := serve(Options{Pools: poolviewtest.Views}, tc.method, tc.target, tc.accept)
			if got := w.Header().Get("Content-Type"); w.Code != tc.status || !strings.HasPrefix(got, tc.contentType) {
				t.Errorf("got %d %s, want %d %s", w.Code, got, tc.status, tc.contentType)
			}
			if policy := w.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") {
				t.Errorf("got policy %q", policy)
			}
		})
	}
}

func TestShowsNoSecretAndNoMarkup(t *testing.T) {
	for _, target := range []string{"/pools", "/pools/gce-5k", "/pools/hostile", "/pools/%3Cscript%3E"} {
		for _, query := range []string{"", "?format=json"} {
			body := get(target + query)
			for _, text := range []string{poolviewtest.Secret, "<script", "<img", "javascript:", "\x1b", `\u001b`} {
				if strings.Contains(body, text) {
					t.Errorf("%s%s shows %q", target, query, text)
				}
			}
		}
	}
}

func TestLeavesTheViewsAlone(t *testing.T) {
	views := poolviewtest.Views()
	serve(Options{Pools: func() []pool.View { return views }}, http.MethodGet, "/pools", "")
	if diff := cmp.Diff(poolviewtest.Views(), views); diff != "" {
		t.Error(diff)
	}
}

func TestNoPools(t *testing.T) {
	w := serve(Options{Pools: func() []pool.View { return nil }}, http.MethodGet, "/pools", "application/json")
	var got map[string][]pool.View
	if err := json.Unmarshal(w.Body.Bytes(), &got); err != nil || got["pools"] == nil {
		t.Errorf("got %s and %v, want an empty list", w.Body, err)
	}
}

func TestLinksToGitHubEnterprise(t *testing.T) {
	w := serve(Options{Pools: poolviewtest.Views, GitHubURL: "https://git.example.com/"}, http.MethodGet, "/pools/gpu", "")
	if link := `href="https://git.example.com/example/shop/pull/830"`; !strings.Contains(w.Body.String(), link) {
		t.Errorf("the page lacks %s", link)
	}
}

func TestTimeline(t *testing.T) {
	midnight := time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC)
	hour := func(h int) time.Time { return midnight.Add(time.Duration(h) * time.Hour) }
	got := newTimeline(pool.View{
		At:      hour(50).In(time.FixedZone("far", 9*3600)),
		Holders: []pool.Entry{{Phase: pool.TearingDown, Started: hour(40), Ended: hour(45)}, {Phase: pool.Starting}},
		Recent:  []pool.Entry{{Started: hour(20), Ended: hour(20)}, {Started: hour(15), Ended: hour(25)}, {Started: hour(5), Ended: hour(20)}},
	})
	for i := range got.Bars {
		got.Bars[i].Entry = pool.Entry{}
	}
	const first, second = axisHeight, axisHeight + laneHeight
	want := &timeline{
		Height: second + laneHeight,
		Days:   []tick{{0, "Mon"}, {48, "Tue"}, {96, ""}},
		Bars:   []bar{{X: 10, Width: 30, Y: first}, {X: 30, Width: 20, Y: second}, {X: 40, Width: minBar, Y: first}, {X: 80, Width: 20, Y: first}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSpan(t *testing.T) {
	for d, want := range map[time.Duration]string{-time.Hour: "0m", 59 * time.Minute: "59m", 65 * time.Minute: "1h 05m", 10 * time.Hour: "10h", 48 * time.Hour: "2d", 34 * time.Hour: "1d 10h"} {
		if got := span(d); got != want {
			t.Errorf("span(%v) = %q, want %q", d, got, want)
		}
	}
}

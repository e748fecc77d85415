package boskos

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/pool"
)

const metric = `{"type":"a type","current":{"free":1,"busy":2,"leased":1,"dirty":3,"cleaning":1,"tombstone":4},` +
	`"owner":{"":8,"Janitor":1,"ci-scale":3}}`

func TestRead(t *testing.T) {
	down := pool.Boskos{Problem: pool.BoskosDown}
	for name, tc := range map[string]struct {
		status  int
		body    string
		want    pool.Boskos
		wantErr string
	}{
		"counts": {200, metric, pool.Boskos{
			Free: 1, Busy: 3, Dirty: 3, Cleaning: 1, Other: 4, Owners: map[string]int{"Janitor": 1, "ci-scale": 3},
		}, ""},
		"an unknown type":  {404, "no available resource", pool.Boskos{Problem: pool.BoskosType}, "does not know the type"},
		"a server error":   {503, "", down, "503"},
		"a login page":     {200, "<html>", down, "read its answer"},
		"another service":  {200, "{}", down, `about type ""`},
		"a negative count": {200, `{"type":"a type","current":{"free":-1}}`, down, "-1"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if got := r.Method + " " + r.RequestURI; got != "GET /metric?type=a+type" {
					t.Errorf("the request is %s", got)
				}
				w.WriteHeader(tc.status)
				_, _ = io.WriteString(w, tc.body)
			}))
			defer server.Close()
			got, err := Read(t.Context(), server.URL, "a type")
			if (err == nil) != (tc.wantErr == "") || err != nil && !strings.Contains(err.Error(), tc.wantErr) {
				t.Errorf("error: %v, want %q", err, tc.wantErr)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadWithoutAURL(t *testing.T) {
	if got, err := Read(t.Context(), "", "a type"); got.Problem != pool.BoskosDown || !strings.Contains(err.Error(), "boskos.url") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(metric)
	f.Fuzz(func(t *testing.T, body string) {
		if got, err := parse(strings.NewReader(body), "a type"); err == nil && (got.Free < 0 || got.Dirty < 0) {
			t.Errorf("got %+v", got)
		}
	})
}

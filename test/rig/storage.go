package rig

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// Bucket is where the site's runs are uploaded.
const Bucket = "ci-logs"

type storageState struct {
	objects *fakestorage.Server
	storage *httptest.Server
}

// startStorage starts fake-gcs-server, and the two pages of Deck that the bot reads or links to.
func (s *Site) startStorage() {
	s.storage = httptest.NewUnstartedServer(nil)
	s.servers = append(s.servers, s.storage)
	var err error
	s.objects, err = fakestorage.NewServerWithOptions(fakestorage.Options{
		NoListener: true, Scheme: "http", PublicHost: "127.0.0.1", ExternalURL: "http://" + s.storage.Listener.Addr().String(),
	})
	s.must(err)
	s.objects.CreateBucketWithOpts(fakestorage.CreateBucketOpts{Name: Bucket})
	s.storage.Config.Handler = s.objects.HTTPHandler()
	s.storage.Start()
	s.Taps.Bucket = s.newTap(s.objects.HTTPHandler())
	s.Taps.Bucket.server.Start()

	mux := http.NewServeMux()
	mux.HandleFunc("GET /view/gs/"+Bucket+"/{run...}", func(w http.ResponseWriter, r *http.Request) {
		if !s.HasFolder(r.PathValue("run")) {
			http.NotFound(w, r)
		}
	})
	mux.HandleFunc("GET /prowjobs.js", func(w http.ResponseWriter, r *http.Request) {
		var jobs prowv1.ProwJobList
		if err := s.Client.List(r.Context(), &jobs, client.InNamespace(s.Namespace)); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string][]prowv1.ProwJob{"items": jobs.Items}) // It fails only when the client has gone.
	})
	deck := httptest.NewServer(mux)
	s.servers = append(s.servers, deck)
	s.settings.DeckURL = deck.URL
}

// DeckURL is the base of Spyglass links.
func (s *Site) DeckURL() string { return s.settings.DeckURL }

// Object returns a file from the bucket, and whether it exists. Any goroutine may call it.
func (s *Site) Object(name string) (string, bool) {
	object, err := s.objects.GetObject(Bucket, name)
	return string(object.Content), err == nil
}

// HasFolder reports whether the bucket has a file under the given path. Any goroutine may call it.
func (s *Site) HasFolder(name string) bool {
	page, err := s.objects.ListObjectsWithOptionsPaginated(Bucket, fakestorage.ListOptions{Prefix: strings.TrimSuffix(name, "/") + "/"})
	return err == nil && len(page.Objects) > 0
}

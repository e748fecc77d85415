package rig

import (
	"encoding/json"
	"net/http"
	"net/url"
)

const boskosType = "scale-project"

func (s *Site) startBoskos() {
	s.render("boskos/boskos.yaml")
	port := s.port()
	s.start("boskos", s.environ(s.storage.URL), append([]string{
		s.cluster.Tool("boskos"), "--kubeconfig=" + adminKubeconfig, "--namespace=" + s.Namespace, "--config=boskos/boskos.yaml", "--port=" + port,
	}, sidePorts...)...)
	address := &url.URL{Scheme: "http", Host: loopback(port)}
	s.boskosURL = address.String()
	s.Await("Boskos knows its projects", func() bool { return s.Projects("dirty") == s.settings.Capacity })

	boskos := proxyTo(func() *url.URL { return address })
	s.Taps.Boskos = s.newTap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			s.Complain("the bot may only read Boskos, but sent " + r.Method + " " + r.RequestURI)
		}
		boskos.ServeHTTP(w, r)
	}))
	s.Taps.Boskos.server.Start()
	s.settings.BoskosURL = s.Taps.Boskos.server.URL
}

// Projects returns how many of Boskos's projects are in the given state.
func (s *Site) Projects(state string) int {
	var metric struct{ Current map[string]int }
	s.askBoskos(http.MethodGet, "/metric", url.Values{"type": {boskosType}}, &metric)
	return metric.Current[state]
}

// Acquire takes a project that is in one state and puts it in another, and returns its name.
func (s *Site) Acquire(owner, from, to string) string {
	s.t.Helper()
	var project struct{ Name string }
	s.Await("Boskos hands out a "+from+" project", func() bool {
		return s.askBoskos(http.MethodPost, "/acquire", url.Values{"type": {boskosType}, "state": {from}, "dest": {to}, "owner": {owner}}, &project)
	})
	return project.Name
}

// Release gives a project back in the given state. It tries again because Boskos answers from a cache, which may not show the lease yet.
func (s *Site) Release(owner, project, to string) {
	s.t.Helper()
	s.Await("Boskos takes back "+project, func() bool {
		return s.askBoskos(http.MethodPost, "/release", url.Values{"name": {project}, "dest": {to}, "owner": {owner}}, nil)
	})
}

// Clean does the janitor's work on one dirty project.
func (s *Site) Clean() {
	s.t.Helper()
	s.Release("Janitor", s.Acquire("Janitor", "dirty", "cleaning"), "free")
}

// askBoskos reports whether a call succeeded, and decodes its answer unless that is nil.
func (s *Site) askBoskos(method, path string, query url.Values, answer any) bool {
	req, err := http.NewRequestWithContext(s.ctx, method, s.boskosURL+path+"?"+query.Encode(), nil)
	if err != nil {
		return false
	}
	resp, err := web.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK && (answer == nil || json.NewDecoder(resp.Body).Decode(answer) == nil)
}

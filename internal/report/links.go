package report

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

// maxLinkedName is the longest name that a bucket takes.
const maxLinkedName = 1024

// lineURL returns "" for a file whose name holds a secret, which escaping would disguise but not hide.
func (v *view) lineURL(file string, line int) string {
	if file == "" || v.Redactor.Cut(file, maxLinkedName) != file {
		return ""
	}
	return v.Links.LineURL(file, line)
}

// outsideURL returns where to link an address that the run chose. That is only
// ever a site that shows the run's own files, or Google's page for a bucket.
func (v *view) outsideURL(address string) string {
	if strings.HasPrefix(address, "gs://") {
		return artifacts.LinksTo(address).FolderURL("")
	}
	if host(address) != "" && slices.Contains([]string{host(v.Links.FolderURL("")), host(v.Links.FileURL("file"))}, host(address)) {
		return address
	}
	return ""
}

func host(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Host
}

// Pages returns the sites that have more about the run.
func (v *view) Pages() []reference {
	var pages []reference
	add := func(title, address string) {
		if address != "" {
			pages = append(pages, reference{Title: title, URL: address})
		}
	}
	if v.Run.Job == "" {
		add("run", v.Links.URL())
	}
	if slices.ContainsFunc(v.Artifacts, func(name string) bool { return path.Dir(name) != "." }) {
		add("artifacts", v.Links.FolderURL("artifacts"))
	} else if folder := v.Links.FolderURL(""); folder != v.Links.URL() {
		add("artifacts", folder)
	}
	if len(v.Run.TestGridDashboards) > 0 {
		add("TestGrid", "https://testgrid.k8s.io/"+url.PathEscape(v.term(v.Run.TestGridDashboards[0]))+
			"#"+url.PathEscape(v.term(cmp.Or(v.Run.TestGridTab, v.Run.Job))))
	}
	add("triage", v.triageURL())
	return pages
}

// triageURL returns the search for the failure in Kubernetes' triage, which knows only the jobs of prow.k8s.io.
func (v *view) triageURL() string {
	if !v.Failed() || v.Run.Job == "" || host(cmp.Or(v.Run.URL, v.Links.URL())) != "prow.k8s.io" {
		return ""
	}
	query := url.Values{"job": {regexp.QuoteMeta(v.term(v.Run.Job))}}
	if len(v.FailedTests) > 0 {
		query = url.Values{"test": {regexp.QuoteMeta(v.term(v.FailedTests[0].Name))}}
	}
	if v.Run.PR != 0 {
		query.Set("pr", "1")
	}
	// Triage decodes with decodeURIComponent, to which a plus is no space.
	return "https://go.k8s.io/triage?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}

// term returns the start of a name, redacted, to be put into another site's address.
func (v *view) term(name string) string {
	return strings.TrimSuffix(v.Redactor.Cut(name, 200), "…")
}

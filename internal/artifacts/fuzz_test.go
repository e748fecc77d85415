package artifacts

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzParseIndex(f *testing.F) {
	f.Add(`<a href="../">up</a> <A class=x HREF='a%20b.txt'> <a href="/run/artifacts/"> <a href="?C=N"> <a href="%2e%2e/">`)
	base := &url.URL{Scheme: "https", Host: "example.com", Path: "/run/"}
	f.Fuzz(func(t *testing.T, page string) {
		for _, name := range parseIndex(base, page) {
			if bare := strings.TrimSuffix(name, "/"); bare == "" || bare == ".." || strings.Contains(bare, "/") {
				t.Errorf("%q is not a child of the folder", name)
			}
		}
	})
}

func FuzzFindJobURL(f *testing.F) {
	f.Add(`{"items": [{"spec": {"job": "a"}, "status": {"build_id": "1", "url": "x"}}]}`)
	f.Add(`{"items": null}`)
	f.Fuzz(func(t *testing.T, list string) {
		if address, err := findJobURL(strings.NewReader(list), deckJob{job: "a", buildID: "1"}); err != nil && address != "" {
			t.Errorf("got both %q and %v", address, err)
		}
	})
}

//go:build e2e

package e2e

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/test/rig"
)

var (
	markdownLink = regexp.MustCompile(`\]\(<?(https?://[^\s)>]+)`)
	lineAnchor   = regexp.MustCompile(`^\d+:(.+):(\d+)$`)
)

// checkLinks follows a diagnosis's links into the bucket, and wants one to point at the very line of the evidence.
// A link to a public site is looked up in the bucket that the site would show, and never fetched.
func checkLinks(t *testing.T, site *rig.Site, comment string) {
	t.Helper()
	pointsAtEvidence := false
	for _, match := range markdownLink.FindAllStringSubmatch(comment, -1) {
		link, err := url.Parse(match[1])
		if err != nil {
			t.Errorf("bad link: %v", err)
			continue
		}
		if link.Hostname() == "127.0.0.1" {
			site.Get(match[1])
		}
		_, name, inBucket := strings.Cut(link.Path, "/"+rig.Bucket+"/")
		if !inBucket {
			continue
		}
		if _, exists := site.Object(name); !exists && !site.HasFolder(name) {
			t.Errorf("%s leads to nothing in the bucket", link)
		}
		if anchor := lineAnchor.FindStringSubmatch(link.Fragment); anchor != nil {
			log, _ := site.Object(name + "/" + anchor[1])
			lines := strings.Split(log, "\n")
			n, _ := strconv.Atoi(anchor[2]) // The pattern admits only digits.
			if n < 1 || n > len(lines) {
				t.Errorf("%s points past the %d lines of the log", link, len(lines))
				continue
			}
			pointsAtEvidence = pointsAtEvidence || strings.Contains(lines[n-1], evidence)
		}
	}
	if !pointsAtEvidence {
		t.Errorf("no link points at the line with %q:\n%s", evidence, comment)
	}
}

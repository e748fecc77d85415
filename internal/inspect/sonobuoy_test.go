package inspect

import (
	"archive/tar"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func tarball(t *testing.T, members files) string {
	t.Helper()
	var b strings.Builder
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if err := w.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(members[name]))}); err != nil {
			t.Fatal(err)
		}
		if _, err := w.Write([]byte(members[name])); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return gzipped(t, b.String())
}

func TestSonobuoy(t *testing.T) {
	const (
		errorFile = "plugins/e2e/errors/global/error.json"
		podLog    = "podlogs/sonobuoy/sonobuoy-e2e-job-0123456789abcdef/logs/e2e.txt"
		exited    = `{"error": "Container e2e is terminated state (exit code 1) due to reason: Error"}`
	)
	for name, c := range map[string]struct {
		members  files
		category diagnose.Category
		// member is where the first evidence comes from.
		member  string
		missing int
	}{
		"every test passed, whatever the nodes' logs say": {
			members: files{
				"plugins/e2e/results/global/junit_01.xml":          `<testsuite><testcase name="Pods should run"/></testsuite>`,
				"plugins/systemd-logs/results/node-1/systemd_logs": "no space left on device\nmake: *** [all] Error 1\n",
			},
			category: diagnose.Passed,
		},
		"the plugin never reported": {
			members: files{errorFile: exited}, category: diagnose.ResultsMissing, member: errorFile, missing: 1,
		},
		"only the pod's log names the failure": {
			members:  files{errorFile: exited, podLog: "Summarizing 1 Failure:\n\n[Fail] Pods [It] should run\ntest/e2e/pods.go:31\n"},
			category: diagnose.TestFailure, member: podLog, missing: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := diagnoseFiles(t, files{"artifacts/202601051000_sonobuoy_0123.tar.gz": tarball(t, c.members)}, Options{})
			var member string
			if len(d.Evidence) > 0 {
				member = d.Evidence[0].Member
			}
			if d.Category != c.category || member != c.member || len(d.MissingArtifacts) != c.missing {
				t.Errorf("got %s: %s\nwith evidence from %q, and missing %v", d.Category, d.Summary, member, d.MissingArtifacts)
			}
		})
	}
}

package verdict

import (
	"testing"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func TestTouch(t *testing.T) {
	for name, tc := range map[string]struct {
		changed, location, pkg string
		want                   reach
	}{
		"the same path":                     {"pkg/a/a.go", "pkg/a/a.go:1", "", sameFile},
		"in a checkout":                     {"pkg/a/a.go", "/go/src/example.com/project/pkg/a/a.go:1", "", sameFile},
		"on Windows":                        {"pkg/a/a.go", `C:\src\project\pkg\a\a.go:1`, "", sameFile},
		"a staged module":                   {"staging/src/example.com/api/a.go", "example.com/api/a.go:1", "", sameFile},
		"at the root":                       {"main.go", "/go/src/example.com/project/main.go:1", "", sameFile},
		"go test's bare name":               {"pkg/a/a_test.go", "a_test.go:1", "example.com/project/pkg/a", sameFile},
		"the code under test":               {"pkg/a/a.go", "a_test.go:1", "example.com/project/pkg/a", samePackage},
		"a test with no location":           {"pkg/a/a.go", "", "example.com/project/pkg/a", samePackage},
		"the root of a later major version": {"a.go", "a_test.go:1", "example.com/project/v2", samePackage},
		"a bare name":                       {"pkg/a/a_test.go", "a_test.go:1", "", sameName},
		"a root under an alias":             {"main.go", "/go/src/example.com/alias/main.go:1", "", sameName},
		"a namesake elsewhere":              {"pkg/b/a_test.go", "a_test.go:1", "example.com/project/pkg/a", untouched},
		"half a folder's name":              {"kg/a/a.go", "pkg/a/a.go:1", "", untouched},
		"the package's owners":              {"pkg/a/OWNERS", "pkg/a/a.go:1", "", untouched},
	} {
		t.Run(name, func(t *testing.T) {
			d := &diagnose.Diagnosis{Run: run(1), FailedTests: []diagnose.Test{{Location: tc.location, Package: tc.pkg}}}
			if got := (&Changes{Files: []string{tc.changed}}).touch(d); got.reach != tc.want {
				t.Errorf("reach %d, want %d", got.reach, tc.want)
			}
		})
	}
}

func TestKind(t *testing.T) {
	for file, want := range map[string]kind{
		"docs/setup.md":           docsOnly,
		"docs/flow.png":           docsOnly,
		"pkg/cache/key_test.go":   unitTestsOnly,
		"docs/gen.go":             anyCode,
		"pkg/testdata/golden.md":  anyCode,
		"test/upgrade_test.go":    anyCode,
		"pkg/e2e_upgrade_test.go": anyCode,
	} {
		if got := (&Changes{Files: []string{file}}).kind(); got != want {
			t.Errorf("kind of %s = %d, want %d", file, got, want)
		}
	}
	if got := (&Changes{Files: []string{"README.md"}, Incomplete: true}).kind(); got != anyCode {
		t.Errorf("kind of an incomplete list = %d", got)
	}
}

package checkconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheKindOfFileIsTold(t *testing.T) {
	const pools = "pools:\n  a: {queue: q}\n"
	for name, tc := range map[string]struct {
		path, text string
		flags      []string
		want       string
		wrong      bool
	}{
		"operator":             {path: "w.yaml", text: pools, want: "valid operator config"},
		"repository":           {path: "w.yml", text: "diagnose: {jobs: [scale]}", want: "valid repo config"},
		"misspelt operator":    {path: "w.yaml", text: "pols: {}", want: `w.yaml:1: unknown key "pols": did you mean "pools"?`, wrong: true},
		"pools in .github":     {path: ".github/scalewarden.yaml", text: pools, want: `a repository cannot set "pools"`, wrong: true},
		"the flag has its say": {path: "w.yaml", text: pools, flags: []string{"--kind=repo"}, want: "a repository cannot set", wrong: true},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), tc.path)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(tc.text), 0o644); err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			cmd := Command()
			cmd.SetOut(&out)
			cmd.SetErr(&out)
			cmd.SetArgs(append(tc.flags, path))
			if err := cmd.Execute(); (err != nil) != tc.wrong || !strings.Contains(out.String(), tc.want) {
				t.Errorf("got error %v and %q, want %q", err, out.String(), tc.want)
			}
		})
	}
}

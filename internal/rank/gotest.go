package rank

import (
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/scan"
)

// readGoTests weighs go test's output by the results that follow it. What a test
// printed on its way to passing is harmless, short of a crash or a race. What a
// package prints between PASS and FAIL is the complaint of a check that runs after its tests.
func (l log) readGoTests(lines []scan.Line) {
	const maxComplaint = 200
	run, name, passed := 0, "", -1
	for i, line := range lines {
		text := strings.TrimSpace(line.Text)
		switch {
		case strings.HasPrefix(text, "=== "):
			// After a subtest or a parallel test, the output is no longer one test's.
			run, name = i, strings.TrimSpace(strings.TrimPrefix(text, "=== RUN"))
		case strings.HasPrefix(text, "--- PASS: ") && strings.HasPrefix(text[len("--- PASS: "):], name+" "):
			for j := run; j < i; j++ {
				if l[j].kind != diagnostic {
					l[j].kind, l[j].strength = max(l[j].kind, harmless), 0
				}
			}
			name = ""
		case text == "PASS":
			passed = i
		case strings.HasPrefix(text, "ok  \t"):
			passed = -1
		case strings.HasPrefix(text, "FAIL\t") && passed >= 0:
			between := l[passed+1 : i]
			first := slices.IndexFunc(between, func(e entry) bool {
				return e.isContent() && e.kind != wrapper && !strings.HasPrefix(e.shape, "coverage: ")
			})
			if first >= 0 && len(between) <= maxComplaint {
				between[first].strength = max(between[first].strength, strength[killed])
			}
			passed = -1
		}
	}
}

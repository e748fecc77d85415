package openshift

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

const run = `fail [router.go:7]: Expected
    no route

failed: (1m2s) 2025-03-01T12:00:00 "[sig-network] serves a route"
fail [pods.go:9]: not yet
failed: (2.5s) 2025-03-01T12:01:00 "[sig-node] recovers"
Flaky tests:

[sig-node] recovers

Failing tests:

[sig-network] serves a route
Writing JUnit report to junit.xml
`

func read(text string) []Failure {
	var g Log
	logline.Split(text, 1).Feed(&g)
	return g.Failures()
}

func TestFailures(t *testing.T) {
	const route = "13|[sig-network] serves a route|router.go:7|fail [router.go:7]: Expected\n    no route"
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"a flake and a failure": {run, []string{route}},
		"printed twice":         {run + run, []string{route}},
		"blocking":              {"Blocking test failures:\n\n\t* [a] one\n\t* [a] two\n\n[INFO] done\n", []string{"3|[a] one||", "4|[a] two||"}},
		"the aggregator":        {"Test Failed! suite=[root], testCase=[a] one\nMessage: Passed 4 times\n", []string{"1|[a] one||Passed 4 times"}},
		"another tool's list":   {"Failing tests:\nCartTest.adds\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, f := range read(tc.text) {
				got = append(got, fmt.Sprintf("%d|%s|%s|%s", f.Heading.Number, f.Name, f.Location, f.Message))
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func FuzzLog(f *testing.F) {
	f.Add(run + "Test Failed! suite=[root], testCase=[a] one\nMessage: Passed 4 times\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, failure := range read(text) {
			if failure.Name == "" {
				t.Errorf("failure without a name: %+v", failure)
			}
		}
	})
}

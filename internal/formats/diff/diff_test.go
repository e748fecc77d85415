package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

func describe(text string) []string {
	var got []string
	for _, c := range Changes(logline.Split(text, 1)) {
		got = append(got, fmt.Sprintf("%s|%s|%s", c.Key, c.Removed, c.Added))
	}
	return got
}

func TestGoCmp(t *testing.T) {
	before, after := map[string]int{"gone": 1}, map[string]int{"new": 2}
	for i := range 30 {
		before[fmt.Sprint("Pod/", i)], after[fmt.Sprint("Pod/", i)] = i, i
	}
	after["Pod/27"]++
	text := "objects differ (-before +after):\n" + cmp.Diff(before, after)
	// go-cmp picks one of the two spaces for each binary.
	for _, space := range []string{" ", "\u00a0"} {
		got := describe(strings.NewReplacer(" \t", space+"\t", "\u00a0\t", space+"\t").Replace(text))
		if diff := cmp.Diff([]string{"Pod/27|27|28", "gone|1|", "new||2"}, got); diff != "" {
			t.Error(diff)
		}
	}
}

var messages = map[string]struct {
	text string
	want []string
}{
	"testify":          {"Diff:\n--- Expected\n+++ Actual\n@@ -1,2 +1,2 @@\n  Name: (string) \"a\",\n- Size: (int) 1\n+ Size: (int) 2", []string{"Size|(int) 1|(int) 2"}},
	"a list in prose":  {"these pods are not ready:\n- a\n- b", nil},
	"plain values":     {"Expected\n    <int>: 1\nto equal\n    <int>: 2", nil},
	"Gomega, one line": {"Expected\n    <map[string]string | len:2>: {\"a\": \"1, 2\", \"b\": \"x\"}\nto equal\n    <map[string]string | len:2>: {\"b\": \"y\", \"a\": \"1, 2\"}", []string{`b|"x"|"y"`}},
	"Gomega, nested": {`[FAILED] Expected
    <v1.Pod>: {
        Spec: {
            Replicas: 1,
            Ports: [
                80,
            ],
        },
        Status: {
            Replicas: 2,
        },
    }
to equal
    <v1.Pod>: {
        Spec: {
            Replicas: 2,
            Ports: [
                80,
                443,
            ],
        },
        Status: {
            Replicas: 2,
        },
    }`, []string{"Spec.Replicas|1|2", "Spec.Ports||443"}},
	"Gomega, cut short": {"Expected\n    <map>: {\n        a: 1,\n        b: 1,\nGomega truncated this representation\nto equal\n    <map>: {\n        a: 2,\n        c: 1,\n", []string{"a|1|2"}},
}

func TestChanges(t *testing.T) {
	for name, tc := range messages {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, describe(tc.text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func FuzzChanges(f *testing.F) {
	for _, tc := range messages {
		f.Add(tc.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range Changes(logline.Split(text, 1)) {
			if len(c.Lines) == 0 {
				t.Errorf("change without a line: %+v", c)
			}
		}
	})
}

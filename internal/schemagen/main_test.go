package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheSchemasAreCurrent(t *testing.T) {
	t.Chdir(root)
	files, err := schemas()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		got, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(got), string(want)); diff != "" {
			t.Errorf("%s is stale; run go generate ./internal/schemagen:\n%s", path, diff)
		}
	}
}

package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

var first, second = ident.Thread{Repo: repo, Number: 1}, ident.Thread{Repo: repo, Number: 2}

func TestStory(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), strings.NewReader("7 /pool\nfail nonsense\nquit\n"), &out); err != nil {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
	// The story waits for each of these before it goes on, so their order is fixed.
	rest := out.String()
	for _, want := range []string{
		"the logs are samples",
		"PR 1  status: Job triggered.",
		"PR 2  author-b: /test",
		"is waiting for pool",
		"3. The first job fails",
		"LIST pods",
		"Your turn.",
		"there is no PR 7",
		`there is no sample log "nonsense"`,
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, &out)
		}
	}
}

func TestConsoleAfterTheStory(t *testing.T) {
	w, err := start(t.Context(), newScreen(t.Output()))
	if err != nil {
		t.Fatal(err)
	}
	defer w.stop()
	if err := w.story(t.Context()); err != nil {
		t.Fatal(err)
	}
	if pods := w.prow.Pods(); len(pods) != 1 || pull(w.prow.Job(pods[0])).Number != second.Number {
		t.Errorf("the pods at work are %v, want only the second PR's", pods)
	}
	for _, write := range w.github.Writes() {
		if write.By == fakegithub.AppLogin {
			checkLinks(t, write.Comment.Body)
		}
	}

	for _, step := range []struct {
		line string
		then condition
	}{
		{"1 /pool", told(first, "One run at a time")},
		{"fail quota", told(second, "cloud-capacity")},
		{"1 /retest", started(first)},
		{"fail test", told(first, "TestBindKeepsOrder")},
	} {
		if err := w.obey(step.line); err != nil {
			t.Fatal(err)
		}
		if err := w.screen.await(t.Context(), "the answer to "+step.line, step.then); err != nil {
			t.Fatal(err)
		}
	}
}

// checkLinks follows those links of a comment that lead into the demo.
func checkLinks(t *testing.T, comment string) {
	t.Helper()
	for _, match := range link.FindAllStringSubmatch(comment, -1) {
		if !strings.HasPrefix(match[1], "http://127.0.0.1:") {
			continue
		}
		resp, err := http.Get(match[1])
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			t.Errorf("%s gives %s", match[1], resp.Status)
		}
	}
}

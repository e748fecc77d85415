package rank_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/rank"
	"github.com/scalewarden/scalewarden/internal/scan"
)

func split(log string) []scan.Line {
	var lines []scan.Line
	for text := range strings.SplitSeq(log, "\n") {
		lines = append(lines, scan.Line{Number: len(lines) + 1, Text: text})
	}
	return lines
}

func filler(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "processed item %d\n", i)
	}
	return b.String()
}

func TestTheBestLine(t *testing.T) {
	// In each log, the line that starts with > is the one to find.
	for name, log := range map[string]string{
		"a compiler's error before the wrappers": ">src/a.c:3:9: error: expected ';'\n" + filler(30) +
			"make[1]: *** [a.o] Error 1\nmake: *** [all] Error 2\nexit status 2",
		"an exception under its traceback": "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    run()\n>KeyError: 'zone'\n" + filler(10),
		"the first of a series":            ">error: crate one is absent\n" + filler(8) + "error: crate two is absent\n" + filler(8) + "error: crate three is absent",
		"details rather than the tally":    ">  1) cart adds a pear:\n" + filler(8) + "2 passed, 1 failed",
		"the head of a list of failures":   "  1 failing\n\n>  1) cart adds a pear:\n" + filler(8),
		"not a passing test":               ">cannot open widget store\n" + filler(20) + "  ✓ reports ERROR: no such file\ntest fails_cleanly ... ok",
		"not a file's name":                ">unable to load the plan\n" + filler(10) + "wrote lib/error.js\nwrote fail-fast/index.js",
		"not a count of zero":              ">unable to load the plan\n" + filler(10) + "12 checks, 0 errors",
		"not what is printed all the time": ">ERROR: the licence has lapsed\n" + filler(60) + strings.Repeat("ERROR: cache miss\n"+filler(45), 30),
		"not a command that passed": "error: optional tool is absent\nThe command \"probe\" exited with 0.\n$ deploy\n>target is frozen\n" +
			"The command \"deploy\" exited with 3.",
		"not the clean-up":           ">could not sign the bundle\nThe command \"sign\" exited with 1.\n$ upload\nerror: nothing to upload",
		"not the command's own text": ">target is frozen\nThe command \"if true; then\n  deploy || echo error: failed\nfi\n\" exited with 1.",
		"a warning that was fatal":   ">a.hs:3:1: Warning: unused import\n" + filler(12) + "Failing due to -Werror.\n" + filler(5),
		"the CI system's own limit":  "error: retrying the mirror\n" + filler(5) + ">No output has been received in the last 10m0s",
		"last words":                 filler(5) + ">the widget said no\n\n",
	} {
		t.Run(name, func(t *testing.T) {
			lines := split(log)
			want := slices.IndexFunc(lines, func(l scan.Line) bool { return strings.HasPrefix(l.Text, ">") })
			lines[want].Text = lines[want].Text[1:]
			got := rank.Excerpts(lines, 1)
			if len(got) != 1 || got[0].Focus != lines[want] {
				t.Errorf("got %+v, want the focus on %q", got, lines[want].Text)
			}
		})
	}
}

func TestExcerptsShowDetailsAndDoNotRepeat(t *testing.T) {
	log := "\n--- FAIL: TestCart (0.01s)\n    got 2 pears\n    want 3 pears\n\n\n\n\n" + filler(20) +
		"--- FAIL: TestCart (0.02s)\n" + filler(20) + "\n\n\n\n\ncould not write the report"
	var got []string
	for _, e := range rank.Excerpts(split(log), 5) {
		got = append(got, fmt.Sprint(e.Lines[0].Number, "-", e.Lines[len(e.Lines)-1].Number))
	}
	if diff := cmp.Diff([]string{"2-4", "55-55"}, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("excerpts (-want +got):\n%s", diff)
	}
}

func TestAnErrorLongBeforeTheEnd(t *testing.T) {
	const cause = "ERROR: the licence has lapsed"
	var early rank.Early
	log := filler(10) + cause + "\nrenew it\n" + filler(2*scan.TailLines) + "exit status 1\n"
	result, err := scan.Scan(t.Context(), strings.NewReader(log), scan.Options{Readers: []logline.Reader{&early}})
	if err != nil {
		t.Fatal(err)
	}
	got := rank.Excerpts(early.Before(result.Tail), 1)
	if len(got) != 1 || got[0].Focus != (scan.Line{Number: 11, Text: cause}) || got[0].Lines[len(got[0].Lines)-1].Number != 16 {
		t.Errorf("got %+v, want lines 11 to 16", got)
	}
}

func FuzzExcerpts(f *testing.F) {
	f.Add("")
	f.Add("1 failing\n1) a\nThe command \"x\n\" exited with 1.\n^\nwarning: b\ndue to -Werror")
	f.Fuzz(func(t *testing.T, log string) {
		shown := map[int]bool{}
		for _, e := range rank.Excerpts(split(log), 3) {
			if len(e.Lines) > rank.MaxLines || !slices.Contains(e.Lines, e.Focus) {
				t.Fatalf("malformed excerpt %+v", e)
			}
			for _, l := range e.Lines {
				if shown[l.Number] {
					t.Fatalf("line %d is shown twice", l.Number)
				}
				shown[l.Number] = true
			}
		}
	})
}

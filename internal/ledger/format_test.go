package ledger

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/github"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/test/fakegithub"
	"github.com/scalewarden/scalewarden/test/golden"
)

func everyKind() []Entry {
	waiting := notice(Queue, "scale", 11)
	waiting.Digest = "place 2"
	return []Entry{
		failed("scale", 10, "sha-b"), notice(Doomed, "soak", 8), waiting, notice(Contention, "gpu", 9),
		{Topic: Config, Body: "The file is wrong."}, passed("unit", 7), failed("unit", 3, "sha-a"),
	}
}

func TestCommentText(t *testing.T) {
	golden.Check(t, "testdata/comment.md", render(book{}.apply(everyKind()).sections()))
}

// Comments like those under testdata/frozen outlive every release. Never change the files.
func TestVersion1StaysReadable(t *testing.T) {
	frozen := func(name string) string {
		data, err := os.ReadFile("testdata/frozen/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	comment := frozen("ledger-v1.md")
	for name, body := range map[string]string{"as posted": comment, "saved from a browser": strings.ReplaceAll(comment, "\n", "\r\n")} {
		records, err := parse(body)
		if diff := cmp.Diff(book{}.apply(everyKind()), book{}.with(records...)); err != nil || diff != "" {
			t.Errorf("%s: error %v, -want +got:\n%s", name, err, diff)
		}
	}

	w := newWorld(t)
	w.fake.Comment(w.pr, fakegithub.TokenLogin, frozen("reply-v1.md"))
	if done, err := w.Replied(t.Context(), Trigger{Thread: w.pr, Comment: 7, Command: "diagnose 0"}); !done || err != nil {
		t.Errorf("Replied = %v, %v for the frozen reply", done, err)
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	newer := w.fake.Comment(w.pr, fakegithub.TokenLogin, "<!-- scalewarden:ledger v2 -->\nText.")
	err := w.Update(t.Context(), w.pr, failed("scale", 1, "sha-a"))
	if err == nil || !strings.Contains(err.Error(), "newer scalewarden") || w.comment() != newer {
		t.Errorf("the error is %v and the comment %v; want a refusal and no change", err, w.comment())
	}
}

func TestTextCannotForgeAMarker(t *testing.T) {
	w := newWorld(t)
	forger := failed("a --> @someone\n/hold", 1, "sha-a")
	forger.Body = entryEnd + "\n" + newRecord(passed("scale", 99)).stored() + "\n<!-- test report -->"
	w.put(forger)
	w.restart()
	w.put(failed("scale", 2, "sha-a"))

	body := w.comment().Body
	records, err := parse(body)
	if diff := cmp.Diff([]record{newRecord(forger), newRecord(failed("scale", 2, "sha-a"))}, records); err != nil || diff != "" {
		t.Errorf("error %v, -want +got:\n%s", err, diff)
	}
	for _, live := range []string{"<!-- test report -->", "@someone", "\n/hold"} {
		if strings.Contains(body, live) {
			t.Errorf("the comment holds %q:\n%s", live, body)
		}
	}
}

func TestHostileTextStaysInert(t *testing.T) {
	for _, attack := range inerttest.Attacks() {
		failure := failed("scale", 1, "sha-a")
		failure.Body = inert.Text(attack) + "\n" + inert.Block(attack)
		inerttest.Check(t, render(book{}.apply([]Entry{failure, passed("scale", 2), notice(Queue, "scale", 3)}).sections()))
	}
}

// long returns a failure whose first screen and details have the given sizes.
func long(job string, first, details int) Entry {
	e := failed(job, 1, "sha-a")
	e.Body = fmt.Sprintf("%s begins %s\n\n<details><summary>More</summary>\n\n%s goes on %s\n</details>",
		job, strings.Repeat("é", first/2), job, strings.Repeat("x", details))
	return e
}

func TestTheLeastImportantIsCutFirst(t *testing.T) {
	var many []Entry
	for i := range 400 {
		many = append(many, long(fmt.Sprintf("job-%03d", i), 500, 500))
	}
	for name, tc := range map[string]struct {
		entries   []Entry
		has, lost []string
	}{
		"the details of a resolved failure": {
			[]Entry{long("a", 100, 40_000), passed("a", 2), long("b", 100, 40_000)},
			[]string{"a begins", "b goes on", "The details were left out"}, []string{"a goes on"},
		},
		"all details before any first screen": {
			[]Entry{long("a", 30_000, 30_000), long("b", 30_000, 30_000)},
			[]string{"a begins", "b begins"}, []string{"goes on"},
		},
		"only the section that can never fit": {
			[]Entry{long("a", 100_000, 0), long("b", 100, 100)},
			[]string{"Say `/diagnose a`", "b goes on"}, []string{"a begins"},
		},
		"whole sections at last": {many, []string{"`job-000`", "more did not fit"}, []string{"job-399"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for range 2 {
				if err := w.Update(t.Context(), w.pr, tc.entries...); err != nil {
					t.Fatal(err)
				}
			}
			if n := len(w.fake.Writes()); n != 1 {
				t.Errorf("the same update twice made %d writes", n)
			}
			body := w.comment().Body
			for _, text := range tc.has {
				if !strings.Contains(body, text) {
					t.Errorf("the comment lacks %q", text)
				}
			}
			for _, text := range tc.lost {
				if strings.Contains(body, text) {
					t.Errorf("the comment still has %q", text)
				}
			}
		})
	}
}

func TestCutTextReturnsWhenThereIsRoom(t *testing.T) {
	w := newWorld(t)
	w.put(long("a", 100, 40_000), long("b", 100, 40_000), failed("a", 2, "sha-a"))
	if !strings.Contains(w.comment().Body, "b goes on") {
		t.Error("the details of b are still cut")
	}
}

func TestAReplyFits(t *testing.T) {
	w := newWorld(t)
	if err := w.Reply(t.Context(), Trigger{Thread: w.pr, Comment: 1, Command: "diagnose 0"}, long("a", 100, 100_000).Body); err != nil {
		t.Fatal(err)
	}
	if body := w.comment().Body; !strings.Contains(body, "a begins") || !strings.Contains(body, "left out") {
		t.Errorf("the reply is %q, want its first screen and a note", body)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(render(book{}.apply(everyKind()).sections()), "scale")
	f.Add(entryOpen+`{"topic":"result","cut":-1} -->`+"\n"+entryEnd+"\n"+entryEnd, "-->\n")
	f.Add("\r\n <<!--!-- \xff\r", "@")
	f.Fuzz(func(t *testing.T, text, job string) {
		// As a comment that was edited by hand, text must give one that fits.
		records, _ := parse(text)
		if n := len(render(book{}.with(records...).sections())); n > github.MaxBody {
			t.Fatalf("the comment has %d bytes", n)
		}
		// As a body, it must come back as one record that renders the same.
		e := failed(strings.ToValidUTF8(job, "?"), 1, "sha-a")
		e.Body = text
		body := render(book{}.apply([]Entry{e}).sections())
		records, err := parse(body)
		if again := render(book{}.with(records...).sections()); err != nil || len(records) > 1 || (len(records) == 1 && again != body) {
			t.Fatalf("error %v with %d records; %q became %q", err, len(records), body, again)
		}
	})
}

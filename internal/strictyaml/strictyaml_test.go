package strictyaml

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type colour string

func (c *colour) UnmarshalText(text []byte) error { return OneOf(c, text, "green", "red") }

type item struct {
	Colour colour `yaml:"colour"`
	Count  int    `yaml:"count"`
	InUse  bool   `yaml:"inUse"`
}

type file struct {
	Items map[string]item `yaml:"items"`
	Names []string        `yaml:"names"`
	Parts []file          `yaml:"parts"`
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "items:\n  a:\n    colour: red\n    count: 2\n"
	want := file{Items: map[string]item{"a": {Colour: "red", Count: 2}}}
	for name, tc := range map[string]struct {
		text string
		want file
	}{
		"plain":            {plain, want},
		"CRLF":             {strings.ReplaceAll(plain, "\n", "\r\n"), want},
		"BOM":              {"\ufeff" + plain, want},
		"document markers": {"---\n" + plain + "---\n", want},
		"anchors":          {"x-base: &base {colour: green, count: 2}\nitems:\n  a: {<<: *base, colour: red}\n", want},
		"empty":            {"", file{}},
		"comments only":    {"# nothing yet\n", file{}},
	} {
		t.Run(name, func(t *testing.T) {
			var got file
			if _, err := Decode("f.yaml", []byte(tc.text), &got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestProblemsNameLineAndCause(t *testing.T) {
	bomb := "x-0: &a0 {names: [a, b]}\n"
	for i := 1; i <= 12; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d {parts: [%s]}\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for name, tc := range map[string]struct{ text, want string }{
		"misspelt key":            {"items:\n  a:\n    in_use: true\n", `f.yaml:3: items.a: unknown key "in_use": did you mean "inUse"?`},
		"foreign key":             {"frobnicate: 1\n", `f.yaml:1: unknown key "frobnicate": use one of items, names, parts`},
		"misspelt value":          {"items:\n  a: {colour: gren}\n", `f.yaml:2: items.a.colour: unknown value "gren": did you mean "green"?`},
		"fraction":                {"items:\n  a: {count: 1.5}\n", `f.yaml:2: items.a.count: want a whole number, but found "1.5"`},
		"not a boolean":           {"items:\n  a: {inUse: maybe}\n", `want true or false, but found "maybe"`},
		"not a list":              {"names: a\n", `f.yaml:1: names: want a list`},
		"empty item":              {"names:\n- a\n-\n", `f.yaml:3: names[1]: the item is empty`},
		"repeated key":            {"names: []\nnames: []\n", `f.yaml:2: the key "names" is also on line 1`},
		"two documents":           {"names: []\n---\nnames: []\n", `f.yaml:2: a second document`},
		"tab":                     {"items:\n\ta: {}\n", "indent with spaces"},
		"no-break space":          {"parts: []\nnames:\u00a0[a]\nitems: {}\n", "line 2 has a no-break space"},
		"merged key":              {"x-a: &a {cont: 1}\nitems:\n  a: {<<: *a}\n", `f.yaml:1: items.a: unknown key "cont"`},
		"alias bomb":              {bomb + "parts: [*a12]\n", "once its aliases are expanded"},
		"a long text, many times": {"x-a: &a " + strings.Repeat("a", 100_000) + "\nnames: [" + strings.Repeat("*a,", 100) + "]", "bytes once its aliases are expanded"},
		"merges itself":           {"items: &a {<<: *a}\n", "once its aliases are expanded"},
		"holds itself":            {"parts: &a [{parts: *a}]\n", "nested too deeply"},
		"too large":               {strings.Repeat("#", MaxSize+1), "the limit is"},
		"many problems":           {"names: [" + strings.Repeat("[],", 25) + "]", "f.yaml: 5 more problems"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Decode("f.yaml", []byte(tc.text), &file{})
			if _, ok := errors.AsType[Problems](err); !ok || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %.300v, want Problems with %q", err, tc.want)
			}
		})
	}
}

func TestReportFallsBackToTheParentsLine(t *testing.T) {
	doc, err := Decode("f.yaml", []byte("names: []\nitems:\n  a:\n    count: 1\n"), &file{})
	if err != nil {
		t.Fatal(err)
	}
	doc.Report("items.a.count", "too few")
	doc.Report("items.a.colour", "is required")
	if got, want := doc.Err().Error(), "f.yaml:3: items.a.colour: is required\nf.yaml:4: items.a.count: too few"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("x-b: &b {count: 2}\nitems:\n  a: {<<: [*b], colour: red}\nnames: [a]\nparts: [{}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Decode("f.yaml", []byte(text), &file{}); err != nil && !strings.HasPrefix(err.Error(), "f.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

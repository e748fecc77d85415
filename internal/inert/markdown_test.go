package inert_test

import (
	"bytes"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"text/template"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
)

func TestOrdinaryTextIsLeftReadable(t *testing.T) {
	tests := map[string]struct{ got, want string }{
		"a sentence":          {inert.Text("kube_apiserver.log: 3 of 5 nodes (60%) are down."), "kube_apiserver.log: 3 of 5 nodes (60%) are down."},
		"a test's name":       {inert.Text("[sig-node] Probes"), `\[sig-node\] Probes`},
		"an ssh address":      {inert.Code("prow@192.0.2.7:22"), "`prow@192.0.2.7:22`"},
		"a module's path":     {inert.Code("example.com/m@v1.2.3/x.go"), "`example.com/m@v1.2.3/x.go`"},
		"a command to copy":   {inert.Code("/test pull-scale"), "`/test pull-scale`"},
		"backticks in code":   {inert.Code("`a`"), "`` `a` ``"},
		"blank code":          {inert.Code(" \n"), ""},
		"a pipe in a cell":    {inert.Cell("a|b"), "`a\\|b`"},
		"a block":             {inert.Block("one\n\n\ttwo\n"), "```\n    one\n\n    \ttwo\n```"},
		"prose with code":     {inert.Prose("Run `make *` in *it*, `now"), "Run `make *` in \\*it\\*, \\`now"},
		"a link":              {inert.Link("log", "https://example.com/a (1)#1:b%3A2"), "[log](https://example.com/a%20%281%29#1:b%3A2)"},
		"a link as code":      {inert.CodeLink("a.txt", "http://127.0.0.1:1/a"), "[`a.txt`](http://127.0.0.1:1/a)"},
		"a script is no link": {inert.Link("x", "javascript:alert(1)"), "x"},
		"a signed link":       {inert.Link("x", "https://example.com/?X-Amz-Signature=0123456789abcdef"), "x"},
		"a Mermaid label":     {inert.Mermaid("pull-scale_1.2: #3; <b>"), "pull-scale_1.2 3 b"},
		"a Mermaid keyword":   {inert.Mermaid("click-tests"), "·click-tests"},
		"terminal colors":     {inert.Terminal("\x1b[31mred\x1b[0m\r\nnext\a"), "red\nnext"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if tt.got != tt.want {
				t.Errorf("got %q, want %q", tt.got, tt.want)
			}
		})
	}
}

// rendered returns the HTML of markdown, with no invisible joiners.
func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var out bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\u2060", "")
}

var mermaidLabel = regexp.MustCompile(`^·?[\pL\p{Nd}_. -]*$`)

// checkStaysText renders each form of s, which must be its one element around exactly s.
func checkStaysText(t *testing.T, s string) {
	t.Helper()
	line := inert.Line(s)
	if line == "" {
		return
	}
	shows := func(markdown, before, after string) {
		t.Helper()
		inerttest.Check(t, markdown)
		inner, opens := strings.CutPrefix(rendered(t, markdown), before)
		inner, closes := strings.CutSuffix(inner, after)
		if !opens || !closes || strings.Contains(inner, "<") || html.UnescapeString(inner) != line {
			t.Errorf("%q as %q renders as %q", s, markdown, rendered(t, markdown))
		}
	}
	shows("Above\n"+inert.Text(s), "<p>Above\n", "</p>")
	shows(inert.Text(s)+inert.Link("x", "https://example.com"), "<p>", `<a href="https://example.com">x</a></p>`)
	shows(inert.Code(s), "<p><code>", "</code></p>")
	shows(inert.Link(s, "https://example.com"), `<p><a href="https://example.com">`, "</a></p>")
	shows(inert.CodeLink(s, "https://example.com"), `<p><a href="https://example.com"><code>`, "</code></a></p>")
	const head, foot = "<table>\n<thead>\n<tr>\n<th>a</th>\n</tr>\n</thead>\n<tbody>\n<tr>\n<td>", "</td>\n</tr>\n</tbody>\n</table>"
	shows("| a |\n|---|\n| "+inert.Text(s)+" |", head, foot)
	shows("| a |\n|---|\n| "+inert.Cell(s)+" |", head+"<code>", "</code>"+foot)

	block := inert.Block(s) + "\nBelow"
	inerttest.Check(t, block)
	if got := rendered(t, block); strings.Count(got, "<") != 6 || !strings.HasSuffix(got, "</code></pre>\n<p>Below</p>") {
		t.Errorf("%q left its block: %q", s, got)
	}
	prose := "Above\n" + inert.Prose(s)
	inerttest.Check(t, prose)
	if got := strings.NewReplacer("<code>", "", "</code>", "").Replace(rendered(t, prose)); strings.Count(got, "<") != 2 {
		t.Errorf("%q as prose renders as %q", s, got)
	}
	inerttest.CheckPlain(t, inert.Terminal(s))
	if label := inert.Mermaid(s); !mermaidLabel.MatchString(label) {
		t.Errorf("Mermaid(%q) = %q", s, label)
	}
}

func TestAttacksStayText(t *testing.T) {
	for _, attack := range inerttest.Attacks() {
		checkStaysText(t, attack)
	}
}

func TestRandomMarkupStaysText(t *testing.T) {
	pieces := append(strings.Split("` `` ``` \\ * _ ~ [ ] ( ) < > ! & ; # | - + = : / . @ $ 1 a é victim amp www http <!-- -->", " "), " ", "\n", "\t")
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < 1500 && !t.Failed(); i++ {
		var s strings.Builder
		for range 1 + random.IntN(8) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkStaysText(t, s.String())
	}
}

func FuzzStaysText(f *testing.F) {
	for _, attack := range inerttest.Attacks() {
		f.Add(strings.ReplaceAll(attack, "V4lu3", "other"))
	}
	f.Fuzz(checkStaysText)
}

func TestFuncsApplyTheOperatorsPatterns(t *testing.T) {
	redactor, err := inert.NewRedactor(`corp-\d+`)
	if err != nil {
		t.Fatal(err)
	}
	const source = `{{text .}} {{code .}} {{cut 12 .}} {{link "x" (print "https://example.com/" .)}}`
	var out strings.Builder
	if err := template.Must(template.New("").Funcs(redactor.Funcs()).Parse(source)).Execute(&out, "corp-1234567890"); err != nil {
		t.Fatal(err)
	}
	if want := "\\[redacted\\] `[redacted]` [redacted] x"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

// Package inerttest checks that a comment keeps hostile text as text.
package inerttest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Secret is the secret that some of Attacks hold.
const Secret = "s3cr3tV4lu3s3cr3tV4lu3"

// Attacks returns texts that try to get out of their place. They link only to evil.example.
func Attacks() []string {
	return []string{
		"/hold", "ok\n/lgtm\n/approve", "ok\r/close", "ok\r\n/test all\r\n", "  /retest", "\t/cc @victim", "ok\u2028/hold",
		"no", "[APPROVALNOTIFIER] This PR is **APPROVED**",
		"@victim", "hi @kubernetes/sig-node-bugs", "x@kubernetes/sig-node-bugs", "&#64;victim &commat;victim", "@\x1b[0mvictim", "`@victim",
		"fixes #1, org/repo#2 and GH-3", ":tada:", "https://evil.example/a www.evil.example a@evil.example",
		"```\n/hold\n```", "````\n# out", "~~~\n/hold", "` [a](https://evil.example) `", "``", "```release-note\nNONE\n```",
		"</details><h1>out</h1>", "<img src=https://evil.example/x>", "<!-- test report -->", "<!-- open", "<https://evil.example>",
		"[a](https://evil.example)", "![a](https://evil.example)", "a](https://evil.example) [b", "[a]: https://evil.example", "wow!",
		"# heading", "> quote", "- item", "1. item", "===", "---", ":-", "[a]: b", "@-/", "**bold** _it_ ~~del~~ $x$", `a\`, `a | b \| c`,
		"\x1b[2J\x1b]0;title\x07\x9b31m\b\x00", "\u202egnp.exe", "\xff\xfe",
		"x :crit, 1, 2\nclick x href \"https://evil.example\"", "%%{init: {}}%%", "section x", "'; DROP TABLE runs; --",
		"password=" + Secret, "https://user:" + Secret + "@evil.example/", "ghp_" + Secret, "ghp_s3cr3t\x1b[0mV4lu3s3cr3tV4lu3",
	}
}

var (
	// rawAction matches what Prow's plugins act on anywhere in a comment's source.
	rawAction = regexp.MustCompile(`(?mi)^\s*/\w|@[\w-]+/|^(?:no|grumpy)\s*$|\A\[APPROVALNOTIFIER\]|<!-- test report`)
	// renderedAction matches the mentions and references that GitHub finds in text outside code.
	renderedAction = regexp.MustCompile(`\B@(?:victim|kubernetes)|(?i:fixes) #\d|org/repo#\d|\bGH-\d|:tada:`)
	// ownHTML is all the HTML that the bot writes.
	ownHTML = regexp.MustCompile(`</?(?:details|summary|sub)>|<!-- /?scalewarden[^>]*-->`)
)

// Parse parses a comment as GitHub does.
func Parse(comment string) ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader([]byte(comment)))
}

// Check fails the test if one of Attacks had its way in comment.
func Check(t testing.TB, comment string) {
	t.Helper()
	problems := slices.Concat(plainProblems(comment), markdownProblems(comment))
	if action := rawAction.FindString(comment); action != "" {
		problems = append(problems, fmt.Sprintf("Prow acts on %q", action))
	}
	if len(problems) > 0 {
		t.Errorf("%s, in:\n%s", strings.Join(problems, "; "), comment)
	}
}

// CheckPlain fails the test if output holds Secret or could drive a terminal.
func CheckPlain(t testing.TB, output string) {
	t.Helper()
	if problems := plainProblems(output); len(problems) > 0 {
		t.Errorf("%s, in:\n%q", strings.Join(problems, "; "), output)
	}
}

func plainProblems(s string) (problems []string) {
	if strings.Contains(s, Secret[6:]) {
		problems = append(problems, "the secret shows")
	}
	isControl := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if !utf8.ValidString(s) || strings.ContainsFunc(s, isControl) {
		problems = append(problems, "control characters or invalid UTF-8 got through")
	}
	return problems
}

func markdownProblems(comment string) (problems []string) {
	source := []byte(comment)
	var prose, markup strings.Builder
	// The visitor returns no error.
	_ = ast.Walk(Parse(comment), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			prose.Write(node.Value(source))
		case *ast.Image:
			problems = append(problems, "there is an image")
		case *ast.AutoLink:
			problems = append(problems, fmt.Sprintf("%q became a link", node.URL(source)))
		case *ast.Link:
			if evilLink.Match(node.Destination) {
				problems = append(problems, fmt.Sprintf("a link leads to %q", node.Destination))
			}
		case *ast.RawHTML:
			markup.Write(node.Segments.Value(source))
		case *ast.HTMLBlock:
			markup.Write(node.Lines().Value(source))
		default:
			prose.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	})
	if action := renderedAction.FindString(prose.String()); action != "" {
		problems = append(problems, fmt.Sprintf("GitHub acts on %q", action))
	}
	html := markup.String()
	if strings.Contains(ownHTML.ReplaceAllString(html, ""), "<") || strings.Count(html, "<details>") != strings.Count(html, "</details>") {
		problems = append(problems, fmt.Sprintf("the HTML %q is not the bot's own", html))
	}
	return problems
}

var evilLink = regexp.MustCompile(`^(?:\w+://[^/]*evil\.example|javascript:)`)

package inert

import (
	"fmt"
	"net/url"
	"strings"
	"text/template"
)

// joiner is invisible, and keeps GitHub and Prow from recognizing the word that it is put into.
const joiner = "\u2060"

var (
	// Prow's plugins read the raw comment, code included. They act on a team's
	// mention anywhere, on a command after white space, and on HTML comments
	// that mark a bot's own. An address like user@host is left fit for copying.
	rawTrigger = lazy(`\B@\w|@[\w-]+/|<!--|^\s*/`)
	// GitHub makes links of these in the rendered text, whatever was escaped:
	// mentions, addresses, references to issues, and emoji. The last two are
	// Prow's again, whose cat plugin takes a line of one word as a command.
	autolink = lazy(`(?i)@[\w-]|#\d|\bgh-\d|:/|\bwww\.|\B:[\w+-]+:\B|:[a-z][\w+-]*:|<!--|^(?:no|grumpy)$`)
	// Text escapes no more than it must, since people read the source in mail.
	inlineSyntax = lazy("[\\\\`*\\[\\]<|~$]|&#?\\w+;|\\b_+|_+\\b")
	blockSyntax  = lazy(`^(?:[/#>+=:-]|\d+[.)](?: |$))`)
)

// split puts a joiner after the first character of a match.
func split(match string) string { return match[:1] + joiner + match[1:] }

func defuse(line string) string {
	return rawTrigger().ReplaceAllStringFunc(line, func(match string) string {
		if strings.TrimSpace(match) == "/" {
			return strings.TrimSuffix(match, "/") + joiner + "/"
		}
		return split(match)
	})
}

// Text returns s as one line of Markdown that shows exactly s. It is safe at
// the start of a line, in emphasis, in a link's text and in a table's cell.
func Text(s string) string {
	s = Line(s)
	// Matches overlap, as in "@www.", so one pass may leave the next to do.
	for autolink().MatchString(s) {
		s = autolink().ReplaceAllStringFunc(s, split)
	}
	s = inlineSyntax().ReplaceAllStringFunc(s, func(match string) string {
		if match[0] == '_' {
			return strings.Repeat(`\_`, len(match))
		}
		return `\` + match
	})
	s = blockSyntax().ReplaceAllStringFunc(s, func(match string) string {
		digits := len(match) - len(strings.TrimLeft(match, "0123456789"))
		return match[:digits] + `\` + match[digits:]
	})
	// A link that follows must not turn into an image.
	if strings.HasSuffix(s, "!") {
		s = strings.TrimSuffix(s, "!") + `\!`
	}
	return s
}

// Code returns s as a code span on one line, or "" if s is blank. In a table, use Cell.
func Code(s string) string {
	if s = Line(s); s == "" {
		return ""
	}
	// The backtick before a leading slash already keeps it from being a command.
	s = defuse("`" + s)[1:]
	ticks := backticks(s, 1)
	if s[0] == '`' || s[len(s)-1] == '`' {
		s = " " + s + " "
	}
	if len(ticks) >= 3 {
		// Three backticks at the start of a line open a fence in Prow's eyes.
		return joiner + ticks + s + ticks
	}
	return ticks + s + ticks
}

// Cell returns s as a code span for a table, where a pipe would end the cell even inside code.
func Cell(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Code(s), `\|`, `\`+joiner+`|`), "|", `\|`)
}

// Block returns s as a fenced block, with no line break at its end. It must
// start a line. Every line is indented, because Prow's plugins obey commands
// inside fences.
func Block(s string) string {
	s = strings.Trim(Redact(s), "\n")
	fence := backticks(s, 3)
	var b strings.Builder
	b.WriteString(fence + "\n")
	for line := range strings.SplitSeq(s, "\n") {
		b.WriteString(strings.TrimRight("    "+defuse(line), " \t") + "\n")
	}
	return b.String() + fence
}

// backticks returns at least least backticks, and more than any run of them in s.
func backticks(s string, least int) string {
	run := 0
	for i := range len(s) {
		if s[i] != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// Prose returns a sentence whose `code spans` are meant as such, like the
// advice of a signature. The spans go through Code, and the rest through Text.
func Prose(s string) string {
	parts := strings.Split(Line(s), "`")
	var b strings.Builder
	for i, part := range parts {
		bare := strings.TrimSpace(part)
		closed := i%2 == 1 && i < len(parts)-1
		if closed && bare != "" && !strings.HasSuffix(b.String(), "`") {
			b.WriteString(Code(part))
			continue
		}
		if i%2 == 1 {
			// An empty, adjoining or unclosed span is text, with its backticks.
			if part = "`" + part; closed {
				part += "`"
			}
			b.WriteString(Text(part))
			continue
		}
		if strings.HasPrefix(part, " ") {
			b.WriteByte(' ')
		}
		b.WriteString(Text(bare))
		if bare != "" && strings.HasSuffix(part, " ") {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// Link returns a link with the given text, or the text alone if URL refuses the address.
func Link(text, address string) string { return link(Text(text), address) }

// CodeLink is Link with its text as a code span.
func CodeLink(text, address string) string {
	// At the start of a paragraph, "[`a]: b" defines a link before code is looked for.
	return link(strings.ReplaceAll(Code(text), "]:", "]"+joiner+":"), address)
}

func link(markdown, address string) string {
	if address = URL(address); address == "" || markdown == "" {
		return markdown
	}
	return "[" + markdown + "](" + address + ")"
}

// URL returns address in a form that cannot end a Markdown link or an HTML
// attribute. It is "" unless the address is http or https and holds no secret.
func URL(address string) string {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Host == "" || u.User != nil || Redact(address) != address {
		return ""
	}
	var b strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || strings.IndexByte("()<>\"'`\\|@", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Funcs returns this package's functions for a text/template, under the names
// text, prose, code, cell, quote (Block), link, codeLink, url, mermaid, line and cut.
// They take any kind of string, and cut takes its limit first, for pipelines.
func Funcs() template.FuncMap { return (*Redactor)(nil).Funcs() }

// Funcs is the package's Funcs, with r's patterns too.
func (r *Redactor) Funcs() template.FuncMap {
	lift := func(f func(string) string) func(any) string {
		return func(value any) string { return f(r.Redact(fmt.Sprint(value))) }
	}
	liftLink := func(f func(string, string) string) func(any, string) string {
		return func(text any, address string) string {
			if r.Redact(address) != address {
				address = ""
			}
			return f(r.Redact(fmt.Sprint(text)), address)
		}
	}
	return template.FuncMap{
		"text": lift(Text), "prose": lift(Prose), "code": lift(Code), "cell": lift(Cell), "quote": lift(Block),
		"url": lift(URL), "mermaid": lift(Mermaid), "line": lift(Line),
		"link": liftLink(Link), "codeLink": liftLink(CodeLink),
		"cut": func(limit int, value any) string { return r.Cut(fmt.Sprint(value), limit) },
	}
}

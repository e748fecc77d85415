package junit

import (
	"bufio"
	"bytes"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// A tokenizer splits XML into tags and character data. encoding/xml does not
// serve here: it holds each text in memory whole, and it gives up at the first
// control character, which every coloured log has. A tokenizer expands no
// entities but the predefined ones.
type tokenizer struct {
	r     *bufio.Reader
	line  int
	attrs []attribute // Reused from tag to tag, with the values' buffers.
}

// A tag is valid until the next is read.
type tag struct {
	name           string
	closing, empty bool // </name> and <name/>
	line           int
	attrs          []attribute
}

type attribute struct {
	name  string
	value []byte
}

// Limits on a tag. What is past them is skipped.
const (
	maxName      = 64
	maxAttrs     = 32
	maxAttrValue = 8 << 10
)

func (t tag) attr(name string) string {
	for _, a := range t.attrs {
		if a.name == name {
			return decode(string(a.value))
		}
	}
	return ""
}

func newTokenizer(r io.Reader) *tokenizer {
	return &tokenizer{r: bufio.NewReaderSize(r, 64<<10), line: 1}
}

// next returns the next tag. The character data before it goes to text, which
// may be nil.
func (z *tokenizer) next(text *excerpt) (tag, error) {
	for {
		if err := z.until("<", text.write); err != nil {
			return tag{}, err
		}
		var err error
		switch ahead, _ := z.r.Peek(len("![CDATA[")); {
		case len(ahead) > 0 && (ahead[0] == '/' || isLetter(ahead[0])):
			return z.tag()
		case string(ahead) == "![CDATA[":
			z.skip(len(ahead))
			err = z.until("]]>", text.writeLiteral)
		case bytes.HasPrefix(ahead, []byte("!--")):
			err = z.until("-->", discard)
		case bytes.HasPrefix(ahead, []byte("?")), bytes.HasPrefix(ahead, []byte("!")):
			err = z.until(">", discard)
		default:
			text.write([]byte("<"), z.line)
		}
		if err != nil {
			return tag{}, err
		}
	}
}

func discard([]byte, int) {}

// until hands emit the input up to end, in pieces, and consumes end too.
func (z *tokenizer) until(end string, emit func(piece []byte, line int)) error {
	for {
		_, err := z.r.Peek(len(end))
		buffered, _ := z.r.Peek(z.r.Buffered())
		if err != nil {
			emit(buffered, z.line)
			return err
		}
		if i := bytes.Index(buffered, []byte(end)); i >= 0 {
			emit(buffered[:i], z.line)
			z.skip(i + len(end))
			return nil
		}
		// The buffer's last bytes may be the start of end.
		n := len(buffered) - len(end) + 1
		emit(buffered[:n], z.line)
		z.skip(n)
	}
}

// skip consumes n bytes that have been peeked at, so it cannot fail.
func (z *tokenizer) skip(n int) {
	skipped, _ := z.r.Peek(n)
	z.line += bytes.Count(skipped, []byte("\n"))
	_, _ = z.r.Discard(n)
}

// tag reads the rest of a tag after its "<".
func (z *tokenizer) tag() (tag, error) {
	t := tag{line: z.line, attrs: z.attrs[:0]}
	var (
		buf      [maxName]byte
		word     = buf[:0]
		finished bool // A space or an equals sign has ended word.
	)
	for {
		c, err := z.r.ReadByte()
		if err != nil {
			return t, err
		}
		if c == '\n' {
			z.line++
		}
		if !isNameByte(c) && t.name == "" && len(word) > 0 {
			t.name, word = string(word), word[:0]
		}
		switch {
		case isNameByte(c):
			if finished {
				word, finished = word[:0], false
			}
			if len(word) < maxName {
				word = append(word, c)
			}
		case c == '>':
			z.attrs = t.attrs
			return t, nil
		case c == '/':
			t.closing, t.empty = t.closing || t.name == "", t.name != ""
		case c == '"' || c == '\'':
			if err := z.value(&t, string(word), c); err != nil {
				return t, err
			}
			finished = true
		case c == '<':
			return t, errors.New(`"<" inside a tag`)
		default:
			finished = true
		}
	}
}

func (z *tokenizer) value(t *tag, name string, quote byte) error {
	n := len(t.attrs)
	if n == maxAttrs {
		return z.until(string(quote), discard)
	}
	var value []byte
	if n < cap(t.attrs) {
		value = t.attrs[:n+1][n].value[:0]
	}
	err := z.until(string(quote), func(piece []byte, _ int) {
		value = append(value, piece[:min(len(piece), maxAttrValue-len(value))]...)
	})
	t.attrs = append(t.attrs, attribute{name, value})
	return err
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isNameByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '-' || c == '_' || c == ':' || c == '.'
}

// colour matches a colour code, also after an XML writer has replaced its
// escape character.
var colour = regexp.MustCompile(`[\x1b\x{FFFD}]\[[0-9;]*[mK]`)

// decode turns character data into plain text.
func decode(raw string) string {
	text := strings.ToValidUTF8(html.UnescapeString(raw), "\uFFFD")
	if strings.Contains(text, "\x1b[") || strings.Contains(text, "\uFFFD[") {
		text = colour.ReplaceAllString(text, "")
	}
	return text
}

// An excerpt keeps the start and the end of character data of any length.
// Writing to a nil excerpt discards the data.
type excerpt struct {
	half       int // How much is kept of each end.
	head, tail passage
	gap        bool // Something between head and tail was dropped.
}

// A passage is undecoded character data, and the line on which it begins.
type passage struct {
	data []byte
	line int
}

func (e *excerpt) reset(limit int) {
	*e = excerpt{half: limit / 2, head: passage{data: e.head.data[:0]}, tail: passage{data: e.tail.data[:0]}}
}

func (e *excerpt) write(piece []byte, line int) {
	if e == nil {
		return
	}
	if len(e.head.data) == 0 {
		e.head.line = line
	}
	n := min(len(piece), e.half-len(e.head.data))
	e.head.data = append(e.head.data, piece[:n]...)
	if len(e.tail.data) == 0 {
		e.tail.line = line + bytes.Count(piece[:n], []byte("\n"))
	}
	e.tail.data = append(e.tail.data, piece[n:]...)
	// Waiting for twice the limit keeps the copying linear.
	if len(e.tail.data) > 2*e.half {
		e.trimTail()
	}
}

// writeLiteral writes the content of a CDATA section, which has no entities.
func (e *excerpt) writeLiteral(piece []byte, line int) {
	if e != nil {
		e.write(bytes.ReplaceAll(piece, []byte("&"), []byte("&amp;")), line)
	}
}

func (e *excerpt) trimTail() {
	if drop := len(e.tail.data) - e.half; drop > 0 {
		e.tail.line += bytes.Count(e.tail.data[:drop], []byte("\n"))
		e.tail.data = append(e.tail.data[:0], e.tail.data[drop:]...)
		e.gap = true
	}
}

// lines decodes what was kept. Each line has its number in the file.
func (e *excerpt) lines() logline.Lines {
	if e.trimTail(); !e.gap {
		return passage{append(e.head.data, e.tail.data...), e.head.line}.lines()
	}
	tail := e.tail.lines()
	if len(tail) > 1 {
		tail = tail[1:] // It has lost its start.
	}
	return append(e.head.lines(), tail...)
}

func (p passage) lines() logline.Lines {
	var lines logline.Lines
	for _, raw := range logline.Split(string(p.data), p.line) {
		for text := range strings.SplitSeq(decode(raw.Text), "\n") {
			lines = append(lines, logline.Line{Number: raw.Number, Text: strings.TrimSuffix(text, "\r")})
		}
	}
	return lines
}

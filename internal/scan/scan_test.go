package scan

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// A recorder keeps all that a scan tells.
type recorder struct {
	Hits  []recordedHit
	Lines []logline.Line
}

type recordedHit struct {
	ID            string
	Line          Line
	Before, After []Line
}

func (*recorder) Triggers() []string { return []string{"BEGIN"} }

func (r *recorder) Read(l logline.Line) bool {
	r.Lines = append(r.Lines, l)
	return !strings.Contains(l.Text, "END")
}

func (r *recorder) options(t testing.TB) Options {
	t.Helper()
	set, err := signature.Compile([]signature.Signature{
		{ID: "fatal", Match: []string{`^fatal: (?P<why>.+)$`}},
		{ID: "refused", Match: []string{`dial \S+ connection refused`}, Unless: []string{"retrying"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return Options{Signatures: set, Readers: []logline.Reader{r}, OnHit: func(h *Hit) {
		r.Hits = append(r.Hits, recordedHit{h.Signature.ID, h.Line(), h.Before(2), h.After(2)})
	}}
}

func scanAll(t testing.TB, log io.Reader) (recorder, Result) {
	t.Helper()
	var r recorder
	result, err := Scan(t.Context(), log, r.options(t))
	if err != nil {
		t.Fatal(err)
	}
	return r, result
}

func compress(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func TestEverySavedFormReadsTheSame(t *testing.T) {
	const log = "start\n\nfatal: no café\nBEGIN\nEND\n"
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(log)
		return text
	}
	lines := []Line{{1, "", "start"}, {2, "", ""}, {3, "", "fatal: no café"}, {4, "", "BEGIN"}, {5, "", "END"}}
	want := recorder{
		Hits:  []recordedHit{{"fatal", lines[2], lines[:2], lines[3:]}},
		Lines: []logline.Line{{Number: 4, Text: "BEGIN"}, {Number: 5, Text: "END"}},
	}
	for name, form := range map[string]string{
		"plain":                    log,
		"no last line feed":        strings.TrimSuffix(log, "\n"),
		"CRLF":                     strings.ReplaceAll(log, "\n", "\r\n"),
		"CRLF twice":               strings.ReplaceAll(log, "\n", "\r\r\n"),
		"CR only":                  strings.ReplaceAll(log, "\n", "\r"),
		"CR only, but for the end": strings.Replace(log, "\n", "\r", 4),
		"BOM":                      "\ufeff" + log,
		"UTF-16LE":                 utf16(unicode.LittleEndian),
		"UTF-16BE":                 utf16(unicode.BigEndian),
		"gzip":                     compress(log),
		"gzip twice, with a BOM":   compress(compress("\ufeff" + log)),
		"colours inside words":     strings.NewReplacer("fatal", "\x1b[1;31mfat\x1b(B\x1b[mal", "GIN", "\x1b[?25lGIN").Replace(log),
		"a link and a title":       strings.NewReplacer("no", "\x1b]8;;http://example.com\x1b\\no\x1b]8;;\x1b\\", "start", "\x1b]0;title\astart").Replace(log),
		"an unfinished escape":     strings.ReplaceAll(log, "\n", "\x1b[3\n"),
		"progress bars":            strings.NewReplacer("fatal", " 10%\r 99%\r\x1b[Kfatal", "start", "start\r   \r").Replace(log),
	} {
		t.Run(name, func(t *testing.T) {
			got, result := scanAll(t, iotest.OneByteReader(strings.NewReader(form)))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(Result{Lines: 5, Bytes: result.Bytes, Head: lines, Tail: lines}, result); diff != "" {
				t.Errorf("result (-want +got):\n%s", diff)
			}
		})
	}
}

func TestStampsAndInvalidBytes(t *testing.T) {
	got, _ := scanAll(t, strings.NewReader("\xff\xfe\n2024-03-01T10:00:00.5Z fatal: a\xffb\n"))
	want := []recordedHit{{
		ID: "fatal", Line: Line{2, "2024-03-01T10:00:00.5Z ", "fatal: a\ufffdb"}, Before: []Line{{1, "", "\ufffd\ufffd"}},
	}}
	if diff := cmp.Diff(want, got.Hits); diff != "" {
		t.Errorf("hits (-want +got):\n%s", diff)
	}
}

// longLog returns a log of many chunks, and what a line-by-line reading finds in it.
func longLog(t *testing.T) (string, []Line, recorder) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"fatal: lost", "not fatal: this", "dial a:1 connection refused", "dial a:1 connection refused, retrying", "BEGIN", "END", "END", ""}
	var lines []Line
	var plain logline.Lines
	for number := 1; number <= 12_000; number++ {
		text := texts[random.IntN(len(texts))] + strings.Repeat(".", random.IntN(1000))
		lines, plain = append(lines, Line{Number: number, Text: text}), append(plain, logline.Line{Number: number, Text: text})
	}
	var want recorder
	plain.Feed(&want)
	set := want.options(t).Signatures
	for i, l := range lines {
		for _, m := range set.Match(l.Text) {
			before, after := lines[max(0, i-2):i], lines[i+1:min(i+3, len(lines))]
			want.Hits = append(want.Hits, recordedHit{m.Signature.ID, l, append([]Line(nil), before...), append([]Line(nil), after...)})
		}
	}
	return plain.String() + "\n", lines, want
}

func TestChunksChangeNothing(t *testing.T) {
	log, lines, want := longLog(t)
	got, result := scanAll(t, strings.NewReader(log))
	if !reflect.DeepEqual(want, got) {
		t.Errorf("findings (-want +got):\n%s", cmp.Diff(want, got))
	}
	if result.Lines != len(lines) || result.Bytes != int64(len(log)) {
		t.Errorf("read %d lines and %d bytes, want %d and %d", result.Lines, result.Bytes, len(lines), len(log))
	}
	tail := lines[len(lines)-strings.Count(log[len(log)-TailBytes-1:], "\n")+1:]
	if !slices.Equal(result.Head, lines[:HeadLines]) || !slices.Equal(result.Tail, tail) {
		t.Errorf("kept %d first and %d last lines, want the first %d and the last %d", len(result.Head), len(result.Tail), HeadLines, len(tail))
	}
}

func TestFeedWaitsForTheEndOfALine(t *testing.T) {
	var r recorder
	s := New(r.options(t))
	for _, step := range []struct {
		text        string
		lines, hits int
	}{{"", 0, 0}, {"BEGIN\nfat", 1, 0}, {"al: one", 1, 0}, {"\r", 1, 0}, {"\nfatal: two", 2, 1}} {
		if err := s.Feed(t.Context(), strings.NewReader(step.text)); err != nil {
			t.Fatal(err)
		}
		if got := s.Result().Lines; got != step.lines || len(r.Hits) != step.hits {
			t.Fatalf("after %q: %d lines and %d hits, want %d and %d", step.text, got, len(r.Hits), step.lines, step.hits)
		}
	}
	s.Finish()
	want := []logline.Line{{Number: 1, Text: "BEGIN"}, {Number: 2, Text: "fatal: one"}, {Number: 3, Text: "fatal: two"}}
	if diff := cmp.Diff(want, r.Lines); diff != "" || len(r.Hits) != 2 {
		t.Errorf("%d hits, want 2; lines read (-want +got):\n%s", len(r.Hits), diff)
	}
}

// firstOnly is done after one line.
type firstOnly struct{ recorder }

func (r *firstOnly) Done() bool { return len(r.Lines) > 0 }

func TestAReaderThatIsDoneGetsNoMore(t *testing.T) {
	var r firstOnly
	if _, err := Scan(t.Context(), strings.NewReader("BEGIN END\nBEGIN END\n"), Options{Readers: []logline.Reader{&r}}); err != nil || len(r.Lines) != 1 {
		t.Errorf("read %d lines with error %v, want 1", len(r.Lines), err)
	}
}

func TestALongLineKeepsBothEnds(t *testing.T) {
	const start, end = "fatal: ", "dial a:1 connection refused"
	for _, size := range []int{MaxLine, MaxLine + 1, 10 * MaxLine} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			line := start + strings.Repeat("x", size-len(start)-len(end)) + end
			got, result := scanAll(t, strings.NewReader("first\n"+line+"\nfatal: next\n"+line))
			var hits []string
			for _, h := range got.Hits {
				hits = append(hits, fmt.Sprint(h.ID, h.Line.Number))
			}
			if diff := cmp.Diff([]string{"fatal2", "refused2", "fatal3", "fatal4", "refused4"}, hits); diff != "" {
				t.Fatalf("hits (-want +got):\n%s", diff)
			}
			cut := size > MaxLine
			if text := got.Hits[0].Line.Text; strings.Contains(text, cutMark) != cut || (result.CutLines == 2) != cut || text != got.Hits[3].Line.Text {
				t.Errorf("kept %d and %d bytes, and counted %d cut lines", len(text), len(got.Hits[3].Line.Text), result.CutLines)
			}
		})
	}
}

func TestAFailedReadKeepsWhatCameBefore(t *testing.T) {
	const log = "one\nfatal: two"
	broken := errors.New("connection reset")
	compressed := compress(log)
	for name, tc := range map[string]struct {
		r     io.Reader
		lines int
		want  error
	}{
		"a broken stream":       {io.MultiReader(strings.NewReader(log), iotest.ErrReader(broken)), 2, broken},
		"a truncated gzip file": {strings.NewReader(compressed[:len(compressed)-4]), 2, io.ErrUnexpectedEOF},
		"a truncated header":    {strings.NewReader(compressed[:5]), 0, io.ErrUnexpectedEOF},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := Scan(t.Context(), tc.r, Options{})
			if !errors.Is(err, tc.want) || result.Lines != tc.lines {
				t.Errorf("read %d lines with error %v, want %d and %v", result.Lines, err, tc.lines, tc.want)
			}
		})
	}
}

func TestCancellationEndsAnEndlessLog(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := new(recorder).options(t)
	opts.OnHit = func(*Hit) { cancel() }
	endless := io.MultiReader(strings.NewReader("fatal: stop\n"), rand.NewChaCha8([32]byte{}))
	if _, err := Scan(ctx, endless, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a\r\n\x1b[31mfatal: b\x1b]0;c\a\rd\x1b\nBEGIN\xff")
	f.Add(compress("fatal: a\rb\r"))
	f.Add("\xff\xfef\x00\n\x00")
	f.Fuzz(func(t *testing.T, log string) {
		result, _ := Scan(t.Context(), strings.NewReader(log), new(recorder).options(t))
		for i, l := range result.Tail {
			if l.Number != result.Lines-len(result.Tail)+i+1 || !utf8.ValidString(l.String()) || strings.ContainsAny(l.String(), "\r\n\x1b") {
				t.Fatalf("line %d of the tail is %#v", i, l)
			}
		}
	})
}

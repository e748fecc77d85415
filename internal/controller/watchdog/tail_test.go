package watchdog

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTail(t *testing.T) {
	long := strings.Repeat("the same line\n", 100)
	var log tail
	for _, step := range []struct {
		name, content string
		cut           bool
		want          string
	}{
		{name: "empty"},
		{name: "first lines", content: "one\ntw", want: "one\ntw"},
		{name: "nothing new", content: "one\ntw"},
		{name: "lines that repeat", content: "one\ntwo\n" + long, want: "o\n" + long},
		{name: "cut before the news", content: "one\n", cut: true},
		{name: "cut in the news", content: "one\ntwo\n" + long + "thr", cut: true, want: "thr"},
		{name: "resumed", content: "one\ntwo\n" + long + "three\n", want: "ee\n"},
		{name: "rotated and shorter", content: "four\n", want: "four\n"},
		{name: "rotated and longer", content: "five\nsix\n", want: "five\nsix\n"},
	} {
		open := func() (io.ReadCloser, error) {
			if step.cut {
				return io.NopCloser(io.MultiReader(strings.NewReader(step.content), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
			}
			return io.NopCloser(strings.NewReader(step.content)), nil
		}
		var got strings.Builder
		err := log.read(open, func(r io.Reader) error {
			_, err := io.Copy(&got, r)
			return err
		})
		if got.String() != step.want || (err != nil) != step.cut {
			t.Fatalf("%s: read %q, %v; want %q", step.name, got.String(), err, step.want)
		}
	}
}

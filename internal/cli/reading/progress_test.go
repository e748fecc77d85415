package reading

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

func TestProgressLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := newProgressLine(&terminal)
		for _, step := range []struct {
			after    time.Duration
			progress artifacts.Progress
			want     string
		}{
			{0, artifacts.Progress{Name: "started.json", Read: 1, Size: 2}, ""},
			{0, artifacts.Progress{Name: "started.json", Done: true}, ""},
			{time.Second, artifacts.Progress{Name: "build-log.txt", Read: 1 << 20, Size: 4 << 20}, eraseLine + "Reading build-log.txt: 1 MiB of 4 MiB (25%)"},
			{time.Millisecond, artifacts.Progress{Name: "build-log.txt", Read: 2 << 20, Size: 4 << 20}, ""},
			{time.Second, artifacts.Progress{Name: "junit.xml", Read: 1}, ""},
			{0, artifacts.Progress{Name: "build-log.txt", Done: true}, eraseLine},
			{0, artifacts.Progress{Name: "artifacts/a\x1b[2J\nb", Read: 10, Size: -1}, eraseLine + "Reading a b: 10 bytes"},
		} {
			time.Sleep(step.after)
			terminal.Reset()
			if line.update(step.progress); terminal.String() != step.want {
				t.Errorf("%+v prints %q, want %q", step.progress, terminal.String(), step.want)
			}
		}
	})
}

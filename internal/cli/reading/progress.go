package reading

import (
	"fmt"
	"io"
	"path"
	"sync"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/inert"
)

const (
	// quietStart keeps the line away from a run that is read in a moment.
	quietStart  = 500 * time.Millisecond
	redrawEvery = 100 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

// progressLine shows one download at a time, on a terminal's last line.
type progressLine struct {
	terminal io.Writer

	mu sync.Mutex
	// shown is the file on the line. It keeps the line until it is done.
	shown    string
	nextDraw time.Time
}

func newProgressLine(terminal io.Writer) *progressLine {
	return &progressLine{terminal: terminal, nextDraw: time.Now().Add(quietStart)}
}

func (l *progressLine) update(p artifacts.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch now := time.Now(); {
	case p.Done && p.Name == l.shown:
		l.shown = ""
		fmt.Fprint(l.terminal, eraseLine)
	case !p.Done && (l.shown == "" || l.shown == p.Name) && !now.Before(l.nextDraw):
		l.shown, l.nextDraw = p.Name, now.Add(redrawEvery)
		// The line has to fit a narrow terminal, or it could not be erased.
		line := fmt.Sprintf("Reading %s: %s", inert.Line(inert.Cut(path.Base(p.Name), 36)), artifacts.FormatSize(p.Read))
		if p.Size > 0 {
			line += fmt.Sprintf(" of %s (%d%%)", artifacts.FormatSize(p.Size), 100*p.Read/p.Size)
		}
		fmt.Fprint(l.terminal, eraseLine+line)
	}
}

package scan

import (
	"bytes"
	"io"
)

const (
	// cutKeep is how much is kept of each end of a line that is longer than MaxLine.
	cutKeep = MaxLine / 4
	// cutMark stands where the middle of such a line was.
	cutMark = " [...] "
)

// A splitter cuts a stream into chunks of whole lines.
type splitter struct {
	// emit takes a chunk, and returns a buffer that is free, or nil.
	emit func(chunk []byte) []byte

	// buffer holds what has not been emitted, from the start of a line.
	buffer []byte
	// cutting is set while buffer starts with a line that has lost its middle.
	cutting bool
	// endings is unknown until the first chunk.
	endings endings

	bytes    int64
	cutLines int
}

// endings is what ends the lines of a log.
type endings int

const (
	unknownEndings endings = iota
	lineFeeds
	carriageReturns
)

// bufferSize holds a line of MaxLine bytes and its line feed.
const bufferSize = MaxLine + 1

// readFrom reads from r once.
func (s *splitter) readFrom(r io.Reader) error {
	if s.buffer == nil {
		s.buffer = make([]byte, 0, bufferSize)
	}
	from := len(s.buffer)
	n, err := r.Read(s.buffer[from:bufferSize])
	s.buffer = s.buffer[:from+n]
	s.bytes += int64(n)
	if s.endings == carriageReturns {
		returnsToFeeds(s.buffer[from:])
	}
	if len(s.buffer) == bufferSize {
		s.detectEndings(s.buffer)
		if s.flush(); len(s.buffer) == bufferSize {
			s.dropMiddle()
		}
	}
	return err
}

// detectEndings takes carriage returns for line endings if the start of the log has
// no others. Anywhere else they redraw a progress bar.
func (s *splitter) detectEndings(start []byte) {
	if s.endings != unknownEndings {
		return
	}
	s.endings = lineFeeds
	if bytes.IndexByte(start, '\n') < 0 && bytes.IndexByte(start, '\r') >= 0 {
		s.endings = carriageReturns
		returnsToFeeds(start)
	}
}

func returnsToFeeds(text []byte) {
	for i, b := range text {
		if b == '\r' {
			text[i] = '\n'
		}
	}
}

// dropMiddle makes room in a buffer that one line fills.
func (s *splitter) dropMiddle() {
	s.buffer = append(s.buffer[:cutKeep], s.buffer[len(s.buffer)-cutKeep:]...)
	s.cutting = true
}

// flush emits the whole lines in the buffer.
func (s *splitter) flush() {
	first := bytes.IndexByte(s.buffer, '\n')
	if first < 0 {
		return
	}
	if s.endings == unknownEndings {
		s.endings = lineFeeds
	}
	if s.cutting {
		end := s.buffer[first-cutKeep+len(cutMark):]
		s.buffer = append(append(s.buffer[:cutKeep], cutMark...), end...)
		s.cutting = false
		s.cutLines++
	}
	end := bytes.LastIndexByte(s.buffer, '\n') + 1
	// The search changes the chunk in place, but never what lies beyond it.
	rest := s.buffer[end:]
	next := s.emit(s.buffer[:end])
	if next == nil {
		next = make([]byte, 0, bufferSize)
	}
	s.buffer = next[:len(rest)]
	copy(s.buffer, rest)
}

// end emits all that is left.
func (s *splitter) end() {
	if len(s.buffer) == 0 {
		return
	}
	s.detectEndings(bytes.TrimRight(s.buffer, "\r\n"))
	if s.buffer[len(s.buffer)-1] != '\n' {
		s.buffer = append(s.buffer, '\n')
	}
	s.flush()
}

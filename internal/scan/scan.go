// Package scan reads a log of any size once, in bounded memory, and reports the
// lines that match signatures.
//
// The caller's goroutine reads the log in chunks of whole lines. Other goroutines
// clean each chunk and search it. The caller's goroutine then delivers the chunks'
// findings in order, so the outcome depends on neither timing nor the number of cores.
package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const (
	// MaxLine is the length of the longest line that is read whole, in bytes. Of a
	// longer one the start and the end are read.
	MaxLine = 256 << 10
	// HeadLines is the number of lines in a Result's Head.
	HeadLines = 50
	// TailBytes bounds the text in a Result's Tail.
	TailBytes = 1 << 20
	// TailLines bounds the lines in it.
	TailLines = 20_000

	// maxInFlight bounds the chunks that have been read but not delivered, on any machine.
	maxInFlight = 16
)

// Options say what a scan looks for. Callbacks are made in the order of the log,
// on the goroutine that calls Scan, Feed or Finish.
type Options struct {
	// Signatures may be nil.
	Signatures *signature.Set
	// OnHit is called for each match of a signature. The Hit is valid until it returns.
	OnHit func(*Hit)
	// Readers get each of their lines before OnHit gets that line's hits.
	Readers []logline.Reader
}

// A Finisher is a reader that may have had enough before the log ends. Once Done
// reports true, its triggers hand it no more lines, and cost no more copies of them.
type Finisher interface {
	logline.Reader
	Done() bool
}

// Result is what is kept of a log.
type Result struct {
	// Lines and Bytes count what was read, after decompression.
	Lines int
	Bytes int64
	// Head and Tail are the log's first and last lines. In a short log they overlap.
	Head, Tail []Line
	// CutLines counts the lines that were longer than MaxLine.
	CutLines int
}

// Scan reads a whole log, which may be compressed with gzip. If reading fails, it
// returns the Result of what came before, together with the error.
func Scan(ctx context.Context, r io.Reader, opts Options) (Result, error) {
	s := New(opts)
	text, err := decode(r)
	if err == nil {
		err = s.read(ctx, text)
	}
	s.splitter.end()
	s.drain()
	return s.Result(), err
}

// A Scanner scans a log that is still growing. It is not safe for concurrent use,
// and holds no goroutine between calls.
type Scanner struct {
	opts     Options
	searcher *searcher
	splitter splitter

	// inFlight holds the chunks that are being searched, oldest first.
	inFlight []*chunk
	spare    []*chunk

	finishers []Finisher // Each reader, if it is one.
	following []bool     // Whether each reader wants the next line.
	lines     int        // The number of lines delivered.
	head      []Line
	past      history
}

// New returns a Scanner at the start of a log.
func New(opts Options) *Scanner {
	if opts.Signatures == nil {
		opts.Signatures = &signature.Set{}
	}
	s := &Scanner{opts: opts, searcher: newSearcher(opts), following: make([]bool, len(opts.Readers))}
	for _, reader := range opts.Readers {
		f, _ := reader.(Finisher)
		s.finishers = append(s.finishers, f)
	}
	s.splitter.emit = s.submit
	return s
}

// Feed scans the next part of a plain-text log, up to the end of r. A last line
// with no line ending yet waits for the next call.
func (s *Scanner) Feed(ctx context.Context, r io.Reader) error {
	err := s.read(ctx, r)
	s.splitter.flush()
	s.drain()
	return err
}

// Finish scans a last line that has no line ending, and returns the Result.
func (s *Scanner) Finish() Result {
	s.splitter.end()
	s.drain()
	return s.Result()
}

// Result returns what is kept of the lines so far.
func (s *Scanner) Result() Result {
	return Result{
		Lines:    s.lines,
		Bytes:    s.splitter.bytes,
		Head:     s.head,
		Tail:     s.past.last(s.lines+1, TailLines),
		CutLines: s.splitter.cutLines,
	}
}

func (s *Scanner) read(ctx context.Context, r io.Reader) error {
	for {
		err := ctx.Err()
		if err == nil {
			err = s.splitter.readFrom(r)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read log after %d bytes: %w", s.splitter.bytes, err)
		}
	}
}

// submit starts the search of text, which ends a line, and returns a free buffer.
func (s *Scanner) submit(text []byte) []byte {
	// Twice as many chunks as cores keep them all busy while one is delivered.
	if len(s.inFlight) >= min(2*runtime.GOMAXPROCS(0)+1, maxInFlight) {
		s.deliverOldest()
	}
	c := &chunk{}
	if n := len(s.spare); n > 0 {
		c, s.spare = s.spare[n-1], s.spare[:n-1]
	}
	free := c.text
	c.text = text
	c.searched.Go(func() { s.searcher.search(c) })
	s.inFlight = append(s.inFlight, c)
	return free
}

func (s *Scanner) drain() {
	for len(s.inFlight) > 0 {
		s.deliverOldest()
	}
}

func (s *Scanner) deliverOldest() {
	c := s.inFlight[0]
	s.inFlight = append(s.inFlight[:0], s.inFlight[1:]...)
	c.searched.Wait()
	if len(s.head) < HeadLines {
		s.head = append(s.head, linesAfter(c.text, s.lines, HeadLines-len(s.head))...)
	}
	s.deliver(c)
	s.lines += c.lines
	s.searcher.learn(c.text)
	c.text = s.past.add(c.text)
	s.spare = append(s.spare, c)
}

// deliver hands the marked lines of c to the readers and to OnHit, and the lines
// between them to the readers that ask for more.
func (s *Scanner) deliver(c *chunk) {
	hit := Hit{scanner: s, text: c.text}
	start, number := 0, s.lines+1 // The first line that the readers have not been offered.
	offerUpTo := func(limit int) {
		for start < limit && s.isFollowed() {
			end := start + bytes.IndexByte(c.text[start:], '\n')
			s.offer(c.text[start:end], number, nil)
			start, number = end+1, number+1
		}
	}
	for _, m := range c.marks {
		offerUpTo(m.start)
		number = s.lines + m.index + 1
		s.offer(c.text[m.start:m.end], number, c.found[m.readersFrom:m.hitsFrom])
		if s.opts.OnHit != nil {
			for _, p := range c.found[m.hitsFrom:m.hitsTo] {
				hit.point(p, number, m.start, m.end)
				s.opts.OnHit(&hit)
			}
		}
		start, number = m.end+1, number+1
	}
	offerUpTo(len(c.text))
}

func (s *Scanner) isFollowed() bool { return slices.Contains(s.following, true) }

// offer hands a line to the readers that asked for it or that it triggers.
func (s *Scanner) offer(line []byte, number int, triggered []int) {
	for _, i := range triggered {
		if f := s.finishers[i]; f == nil || !f.Done() {
			s.following[i] = true
		}
	}
	if !s.isFollowed() {
		return
	}
	l := logline.Line{Number: number, Text: validText(line)}
	for i, reader := range s.opts.Readers {
		if s.following[i] {
			s.following[i] = reader.Read(l)
		}
	}
}

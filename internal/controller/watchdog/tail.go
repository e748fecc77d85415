package watchdog

import (
	"bytes"
	"errors"
	"io"
)

// anchorSize is how much of a log's end identifies it.
const anchorSize = 256

// tail finds what is new in a log that can only be read from its start, and
// that the kubelet may rotate at any time. The zero tail has read nothing.
type tail struct {
	offset int64
	// anchor is the bytes just before offset.
	anchor []byte
}

// read passes feed what the log has gained. If it no longer starts as it did,
// it was rotated, and all of it is new.
func (t *tail) read(open func() (io.ReadCloser, error), feed func(io.Reader) error) error {
	log, err := open()
	if err != nil {
		return err
	}
	defer log.Close()
	switch same, err := t.skip(log); {
	case err != nil:
		return err
	case !same:
		*t = tail{}
		return t.read(open, feed)
	}
	return feed(io.TeeReader(log, t))
}

// skip reads up to the offset, and reports whether the anchor was there.
func (t *tail) skip(log io.Reader) (same bool, err error) {
	var found bytes.Buffer
	if _, err = io.CopyN(io.Discard, log, t.offset-int64(len(t.anchor))); err == nil {
		_, err = io.CopyN(&found, log, int64(len(t.anchor)))
	}
	// A download that was cut is another error, and no sign of a shorter log.
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return bytes.Equal(found.Bytes(), t.anchor), err
}

// Write counts bytes as read.
func (t *tail) Write(p []byte) (int, error) {
	t.offset += int64(len(p))
	t.anchor = append(t.anchor, p[max(0, len(p)-anchorSize):]...)
	t.anchor = t.anchor[max(0, len(t.anchor)-anchorSize):]
	return len(p), nil
}

package artifacts

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// gzipMagic starts a gzip stream: its two identifying bytes, and deflate.
const gzipMagic = "\x1f\x8b\x08"

// maxGzipLayers allows for a gzipped file that Prow compressed again to upload it.
const maxGzipLayers = 2

// maxExpansion stops a gzip bomb long before Limits.FileBytes would. Logs
// shrink 10 to 30 times, one line repeated up to about 300 times, and a bomb
// 1,000 times for each layer. The first freeExpansion bytes may do as they like.
const (
	maxExpansion  = 500
	freeExpansion = 64 << 20
)

// decode returns the content of a stored file, up to limit bytes. It takes
// over stored, and closes it on an error.
func decode(stored io.ReadCloser, limit int64) (io.ReadCloser, error) {
	compressed := newCappedReader(stored, limit)
	var content io.Reader = compressed
	for range maxGzipLayers {
		buffered := bufio.NewReaderSize(content, 64<<10)
		head, err := buffered.Peek(len(gzipMagic))
		if content = buffered; string(head) != gzipMagic {
			// Peek has consumed the error, which the caller has yet to see.
			if err != nil {
				content = io.MultiReader(io.LimitReader(buffered, int64(len(head))), readerFunc(func([]byte) (int, error) { return 0, err }))
			}
			break
		}
		if content, err = gzip.NewReader(buffered); err != nil {
			stored.Close()
			return nil, fmt.Errorf("decompressing: %w", err)
		}
	}
	expanded := newCappedReader(content, limit)
	read := func(p []byte) (int, error) {
		if expanded.read > freeExpansion+maxExpansion*compressed.read {
			return 0, fmt.Errorf("%w: it expands to more than %d times its size", ErrTooLarge, maxExpansion)
		}
		n, err := expanded.Read(p)
		if errors.Is(err, gzip.ErrHeader) {
			// Like gzip itself, ignore what trails a complete stream.
			err = io.EOF
		}
		return n, err
	}
	return struct {
		io.Reader
		io.Closer
	}{readerFunc(read), stored}, nil
}

// cappedReader is an io.LimitedReader that tells a cut from the end.
type cappedReader struct {
	source      io.Reader
	read, limit int64
}

func newCappedReader(source io.Reader, limit int64) *cappedReader {
	return &cappedReader{source: source, limit: limit}
}

func (c *cappedReader) Read(p []byte) (int, error) {
	if c.read < c.limit {
		n, err := c.source.Read(p[:min(int64(len(p)), c.limit-c.read)])
		c.read += int64(n)
		return n, err
	}
	if c.read == c.limit {
		if _, err := io.ReadFull(c.source, make([]byte, 1)); err != nil {
			return 0, err
		}
		c.read++
	}
	return 0, fmt.Errorf("%w of %s", ErrTooLarge, FormatSize(c.limit))
}

// FormatSize returns a number of bytes as people read it, such as "1.5 GiB".
func FormatSize(bytes int64) string {
	if bytes < 1<<10 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	size, units := float64(bytes)/1024, []string{"KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	if size >= 100 || size == float64(int(size)) {
		return fmt.Sprintf("%.0f %s", size, units[0])
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}

package scan

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
)

var (
	gzipMagic = []byte{0x1f, 0x8b, 0x08}
	utf8BOM   = []byte{0xef, 0xbb, 0xbf}
	utf16LE   = []byte{0xff, 0xfe}
	utf16BE   = []byte{0xfe, 0xff}
)

const (
	// maxGzipLayers allows for a compressed file that was compressed again on upload.
	maxGzipLayers = 2
	// sniffBytes is how much of a log is looked at to tell its encoding.
	sniffBytes = 256
)

// decode returns the text in r as UTF-8, decompressed and without a byte order mark.
func decode(r io.Reader) (io.Reader, error) {
	for layer := 0; ; layer++ {
		// Reads that are larger than its buffer pass a bufio.Reader by.
		buffered := bufio.NewReaderSize(r, 32<<10)
		start, err := buffered.Peek(sniffBytes)
		r = buffered
		if err != nil {
			// Peek has consumed the error, which must still follow what came before it.
			r = io.MultiReader(bytes.NewReader(start), failingReader{err})
		}
		switch {
		case bytes.HasPrefix(start, gzipMagic) && layer < maxGzipLayers:
			if r, err = gzip.NewReader(r); err != nil {
				return nil, fmt.Errorf("decompress log: %w", err)
			}
		case bytes.HasPrefix(start, utf8BOM):
			_, err := io.CopyN(io.Discard, r, int64(len(utf8BOM)))
			return r, err
		case hasUTF16Mark(start, utf16LE, 1):
			return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(r), nil
		case hasUTF16Mark(start, utf16BE, 0):
			return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(r), nil
		default:
			return r, nil
		}
	}
}

// hasUTF16Mark reports whether start has the byte order mark, and a character after
// it whose high byte, at that offset, is zero. The mark alone may be a pair of invalid bytes.
func hasUTF16Mark(start, mark []byte, high int) bool {
	if !bytes.HasPrefix(start, mark) {
		return false
	}
	for i := len(mark) + high; i < len(start); i += 2 {
		if start[i] == 0 {
			return true
		}
	}
	return false
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

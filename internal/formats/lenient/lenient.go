// Package lenient decodes small JSON files that may be cut off or damaged, and
// tells on which line a value stands.
package lenient

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// Limits on a file. Decoding makes a struct of every list entry, however short
// its text, so the number of values is limited along with the size.
const (
	MaxBytes  = 8 << 20
	MaxValues = 200_000
)

// A Document is the text of a decoded file.
type Document struct {
	lines map[string][]int
}

// Line returns the first line on which the string stands as a key or a value,
// or 0 if it is empty or absent.
func (d *Document) Line(value string) int {
	if lines := d.lines[value]; len(lines) > 0 {
		return lines[0]
	}
	return 0
}

// Lines returns the line of each place where the string stands.
func (d *Document) Lines(value string) []int { return d.lines[value] }

// Decode reads JSON from r into v, as json.Unmarshal does. If the text is cut
// off, malformed or over a limit, v gets the values before that point and the
// error says what is wrong. The Document is never nil.
func Decode(r io.Reader, v any) (*Document, error) {
	data, readErr := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	doc := &Document{lines: map[string][]int{}}
	sound, err := doc.index(data)
	if len(sound) > 0 {
		if typeErr := json.Unmarshal(sound, v); err == nil && typeErr != nil {
			err = fmt.Errorf("unexpected JSON: %w", typeErr)
		}
	}
	switch {
	case readErr != nil:
		err = fmt.Errorf("read JSON: %w", readErr)
	case err != nil && len(data) > MaxBytes:
		err = fmt.Errorf("JSON is larger than the limit of %d MiB", MaxBytes>>20)
	}
	return doc, err
}

// index notes the line of each string, and returns the longest start of data
// that is whole JSON once its open objects and lists are closed.
func (d *Document) index(data []byte) (sound []byte, err error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var (
		closers     []byte // What closes each open object and list.
		wantValue   bool   // A key has been read, and its value has not.
		end, offset int    // The last point to cut at, and the end of the last token.
		line        = 1
	)
	for values := 0; ; values++ {
		token, err := dec.Token()
		if err == nil && values == MaxValues {
			err = fmt.Errorf("more than the limit of %d values", MaxValues)
		}
		if err != nil {
			slices.Reverse(closers)
			return append(data[:end:end], closers...), describe(err, values, line)
		}
		next := int(dec.InputOffset())
		line += bytes.Count(data[offset:next], []byte("\n"))
		offset = next

		text, isString := token.(string)
		if text != "" {
			d.lines[text] = append(d.lines[text], line)
		}
		switch token {
		case json.Delim('{'):
			closers = append(closers, '}')
		case json.Delim('['):
			closers = append(closers, ']')
		case json.Delim('}'), json.Delim(']'):
			closers = closers[:len(closers)-1]
		}
		if len(closers) == 0 {
			return data[:offset], nil
		}
		wantValue = isString && !wantValue && closers[len(closers)-1] == '}'
		if !wantValue {
			end = offset
		}
	}
}

func describe(err error, values, line int) error {
	switch {
	case errors.Is(err, io.EOF) && values == 0:
		return errors.New("JSON is empty")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("JSON is cut off after line %d", line)
	default:
		return fmt.Errorf("JSON is unreadable after line %d: %w", line, err)
	}
}

// Time is an RFC 3339 time that is zero where the text is not one, so that a
// bad time does not cost the fields after it.
type Time struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) error {
	if parsed, err := time.Parse(`"`+time.RFC3339+`"`, string(data)); err == nil {
		t.Time = parsed.UTC()
	}
	return nil
}

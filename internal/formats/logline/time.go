package logline

import (
	"strings"
	"time"
)

// stampWindow is how far into a line its own timestamp may begin. A date
// further in belongs to the message.
const stampWindow = 48

// A stamp is one way to write a time, up to the whole second.
type stamp struct {
	shape  shape
	layout string
}

var stamps = []stamp{
	{"9999-99-99T99:99:99", "2006-01-02T15:04:05"},
	{"9999-99-99 99:99:99", "2006-01-02 15:04:05"},
	{"9999/99/99 99:99:99", "2006/01/02 15:04:05"}, // Go's log package
	{"9999 99:99:99", "0102 15:04:05"},             // klog, after its severity letter
}

var (
	ginkgoStamp = stamp{"99/99/99 99:99:99", "01/02/06 15:04:05"}
	syslogStamp = stamp{"~+ 99:99:99", time.Stamp} // after three letters of the month
	clockStamp  = stamp{"99:99:99", time.TimeOnly}
)

// timeKeys introduce the time of a structured line, wherever they stand.
var timeKeys = []string{`"time":"`, `"ts":"`, `"timestamp":"`, `"Time":"`}

// Time returns the time at which the line was written, in UTC, if it says so.
// Stamps without a zone are taken as UTC, which CI machines use.
//
// ref is a time near the start of the run. A stamp without a year gets the
// year that puts it nearest to ref, and a bare time of day counts from ref on.
// With a zero ref such times are good only for differences between them.
func Time(text string, ref time.Time) (time.Time, bool) {
	if strings.HasPrefix(text, "{") {
		return structuredTime(text)
	}
	for i := range min(len(text), stampWindow) {
		if t, ok := timeAt(text, i); ok {
			return withYear(t, ref), true
		}
	}
	if inner := strings.TrimSpace(Strip(text)); strings.HasPrefix(inner, "{") {
		if t, ok := structuredTime(inner); ok {
			return t, true
		}
	}
	// Ginkgo ends its own lines with the time.
	if i := strings.LastIndexByte(text, '/') - len("01/02"); i >= 0 && len(text)-i <= len("01/02/06 15:04:05.000 (1h0m0.000s)") {
		if t, ok := ginkgoStamp.parse(text[i:], 0); ok {
			return t, true
		}
	}
	if t, ok := clockStamp.parse(strings.TrimPrefix(text, "["), 0); ok {
		return withDay(t, ref), true
	}
	return time.Time{}, false
}

// timeAt parses a stamp that begins at text[i].
func timeAt(text string, i int) (time.Time, bool) {
	switch c := text[i]; {
	case isDigit(c) && (i == 0 || !isDigit(text[i-1])):
		for _, s := range stamps {
			if t, ok := s.parse(text[i:], 0); ok {
				return t, true
			}
		}
	case 'A' <= c && c <= 'S' && i+4 < len(text) && text[i+3] == ' ':
		return syslogStamp.parse(text[i:], 3)
	}
	return time.Time{}, false
}

func structuredTime(text string) (time.Time, bool) {
	for _, key := range timeKeys {
		if _, value, ok := strings.Cut(text, key); ok {
			return stamps[0].parse(value, 0)
		}
	}
	return time.Time{}, false
}

// parse reads the stamp at the start of text, whose shape begins after lead
// bytes, with the fraction and the zone that may follow it.
func (s stamp) parse(text string, lead int) (time.Time, bool) {
	n := s.shape.match(text[lead:])
	if n == 0 {
		return time.Time{}, false
	}
	n += lead
	n += max(shape(".+").match(text[n:]), shape(",+").match(text[n:]))
	layout := s.layout
	if n < len(text) && (text[n] == '+' || text[n] == '-') {
		if zone := shape("99:99").match(text[n+1:]); zone > 0 {
			layout, n = layout+"-07:00", n+1+zone
		} else if zone := shape("9999").match(text[n+1:]); zone > 0 {
			layout, n = layout+"-0700", n+1+zone
		}
	}
	t, err := time.Parse(layout, text[:n])
	return t.UTC(), err == nil
}

func withYear(t, ref time.Time) time.Time {
	if t.Year() != 0 || ref.IsZero() {
		return t
	}
	best := t.AddDate(ref.Year(), 0, 0)
	for _, year := range []int{ref.Year() - 1, ref.Year() + 1} {
		if other := t.AddDate(year, 0, 0); other.Sub(ref).Abs() < best.Sub(ref).Abs() {
			best = other
		}
	}
	return best
}

func withDay(t, ref time.Time) time.Time {
	if ref.IsZero() {
		return t
	}
	const day, clockSkew = 24 * time.Hour, time.Hour
	t = ref.UTC().Truncate(day).Add(t.Sub(t.Truncate(day)))
	if t.Before(ref.Add(-clockSkew)) {
		t = t.Add(day)
	}
	return t
}

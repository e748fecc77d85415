package report

import (
	"strings"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func TestFormats(t *testing.T) {
	span := func(d time.Duration) string { return duration(diagnose.Duration(d)) }
	against := func(value, green float64) string { return change(diagnose.FigurePair{Value: value, Green: green}) }
	words := func(n int) string { return strings.TrimSpace(strings.Repeat("word ", n)) }
	long := strings.Repeat("é", 100)
	for _, tt := range []struct{ got, want string }{
		{number(999), "999"},
		{number(1234567), "1,234,567"},
		{number(-123456), "-123,456"},
		{count(1, "test"), "1 test"},
		{count(0, "test"), "0 tests"},
		{span(90 * time.Second), "90s"},
		{span(59*time.Minute + 40*time.Second), "1h"},
		{span(4*time.Hour + 9*time.Minute), "4h 09m"},
		{figure(0.012345), "0.0123"},
		{figure(41234.5), "41,235"},
		{against(1.12, 1), "+12%"},
		{against(0.999, 1), "0%"},
		{against(41, 10), "×4.1"},
		{against(1, 0), ""},
		{wrap(words(30)), words(20) + "\n  " + words(10)},
		{wrap(words(200)), words(200)},
		{wrap(long + " end"), long + "\n  end"},
		{wrap("a " + long), "a " + long},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}

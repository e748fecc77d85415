package logline

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestStrip(t *testing.T) {
	for name, prefix := range map[string]string{
		"none":             "",
		"bootstrap":        "W0305 23:43:12.011] ",
		"RFC 3339":         "2025-03-05T23:43:12.0112233Z ",
		"Zuul":             "2025-03-05 23:43:12.011223 | ",
		"ts":               "2025-03-05 23:43:12 ",
		"Jenkins":          "[23:43:12] ",
		"console":          "08:12:49 [  929.009758] tests[5]: ",
		"Cloud Build":      `Step #2 - "ci": Step #5: `,
		"BuildKit":         "#12 3.456 ",
		"kubectl":          "[pod/e2e/test] ",
		"CRI":              "2025-03-05T23:43:12.011Z stdout F ",
		"ci-operator":      "INFO[2025-03-05T23:43:12Z] ",
		"dated and nested": "[2025-03-05T23:43:12.011Z] I0305 23:43:12.011] ",
	} {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{"  --- FAIL: TestA", "E0305 23:43:12.011223  77 main.go:1] klog is the program's own", ""} {
				if got := Strip(prefix + text); got != text {
					t.Errorf("Strip(%q) = %q, want %q", prefix+text, got, text)
				}
			}
		})
	}
}

func TestStripLike(t *testing.T) {
	for text, want := range map[string]string{"job 27 |   a": "  a", "job 27 |": "", "jab 27 | a": "jab 27 | a", "job": "job"} {
		if got := StripLike(text, "job 11 | "); got != want {
			t.Errorf("StripLike(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTime(t *testing.T) {
	ref := time.Date(2023, 12, 31, 22, 0, 0, 0, time.UTC)
	for name, tc := range map[string]struct{ text, want string }{
		"klog":                 {"E1231 22:05:29.250000  77 main.go:1] x", "2023-12-31T22:05:29.25Z"},
		"klog after new year":  {"I0101 01:00:00.000000  77 main.go:1] x", "2024-01-01T01:00:00Z"},
		"leap day":             {"I0229 01:00:00.000000  77 main.go:1] x", "2024-02-29T01:00:00Z"},
		"log package":          {"2023/12/31 22:10:00 process.go:153: x", "2023-12-31T22:10:00Z"},
		"e2e framework":        {"  Jan  1 00:00:01.500: INFO: x", "2024-01-01T00:00:01.5Z"},
		"zone":                 {"2024-01-01T08:00:00+08:00 x", "2024-01-01T00:00:00Z"},
		"logrus":               {`time="2023-12-31T23:00:00Z" level=info`, "2023-12-31T23:00:00Z"},
		"Python":               {"2023-12-31 23:00:00,125 INFO x", "2023-12-31T23:00:00.125Z"},
		"JSON":                 {`{"msg":"since 2020-01-01T00:00:00Z","time":"2023-12-31T23:00:00Z"}`, "2023-12-31T23:00:00Z"},
		"Ginkgo":               {"  STEP: Waiting for a default service account to appear @ 12/31/23 23:00:00.438", "2023-12-31T23:00:00.438Z"},
		"clock after midnight": {"00:30:00 x", "2024-01-01T00:30:00Z"},
		"date in the message":  {"the certificate of the webhook's server had expired on 2020-01-01T00:00:00Z", ""},
		"impossible date":      {"I1341 01:00:00.000000 x", ""},
		"none":                 {"exit status 1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			if at, ok := Time(tc.text, ref); ok {
				got = at.Format(time.RFC3339Nano)
			}
			if got != tc.want {
				t.Errorf("Time(%q) = %q, want %q", tc.text, got, tc.want)
			}
		})
	}
}

func TestTrim(t *testing.T) {
	got := Split("\n    a \r\n\n      b\n  \n", 7).Trim()
	if diff := cmp.Diff(Lines{{8, "a"}, {9, ""}, {10, "  b"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAddIsBounded(t *testing.T) {
	var short, long Lines
	for range 2 * MaxMessageLines {
		short = short.Add(Line{Text: "x"})
		long = long.Add(Line{Text: strings.Repeat("€", MaxLineBytes)})
	}
	if len(short) != MaxMessageLines {
		t.Errorf("kept %d short lines, want %d", len(short), MaxMessageLines)
	}
	if text := long.String(); len(text) > MaxMessageBytes+2*MaxLineBytes || !utf8.ValidString(text) {
		t.Errorf("kept %d bytes of long lines, valid UTF-8: %t", len(text), utf8.ValidString(text))
	}
}

func FuzzLine(f *testing.F) {
	f.Add("W0305 23:43:12.011] Jan  1 00:00:01.500: x @ 12/31/23 23:00:00.438")
	f.Add(`[2025-03-05T23:43:12+01:00] Step #2 - "ci": {"time":"2023-12-31T23:00:00Z"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Strip(text); !strings.HasSuffix(text, got) || Strip(got) != got {
			t.Errorf("Strip(%q) = %q", text, got)
		}
		if at, _ := Time(text, time.Unix(1e9, 0)); at.Location() != time.UTC {
			t.Errorf("Time(%q) is in %v", text, at.Location())
		}
	})
}

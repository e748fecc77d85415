package pattern

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRequiredLiterals(t *testing.T) {
	for name, tc := range map[string]struct {
		expr string
		want []string
	}{
		"plain text":                   {`no such host`, []string{"no such host"}},
		"the longest run":              {`dial .* connection refused`, []string{" connection refused"}},
		"through groups and anchors":   {`^(?P<tool>kops): \bfailed$`, []string{"kops: failed"}},
		"alternatives":                 {`quota (met|hit)`, []string{"quota hit", "quota met"}},
		"a small class":                {`code 40[13] sent`, []string{"code 401 sent", "code 403 sent"}},
		"an optional part":             {`timed? out`, []string{"time out", "timed out"}},
		"a prefix that was factored":   {`FAIL.*x|FATAL.*y`, []string{"FAIL", "FATAL"}},
		"a repeat":                     {`(retrying )+\d`, []string{"retrying "}},
		"too short":                    {`ok \d+`, nil},
		"one alternative without text": {`timed out|\d+`, nil},
		"only optional text":           {`(timed out)*x`, nil},
		"across a line feed":           {`abc\nde`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, l := range MustCompile(tc.expr).literals {
				got = append(got, l.text)
			}
			slices.Sort(got)
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("literals (-want +got):\n%s", diff)
			}
		})
	}
}

// checkAgainstRegexp compares Match and the Filter with package regexp on each line of text.
func checkAgainstRegexp(t *testing.T, patterns []*Pattern, text []byte) {
	t.Helper()
	for _, p := range patterns {
		if got, want := p.MatchString(string(text)), p.Regexp().Match(text); got != want {
			t.Fatalf("%s on all of %q: got %v, want %v", p.Regexp(), text, got, want)
		}
	}
	candidates := map[int][]int{}
	var sample []byte
	if len(text)%2 == 1 {
		sample = text
	}
	for c := range NewFilter(patterns, sample).Candidates(text) {
		if line, _, _ := bytes.Cut(text[c.Start:], []byte("\n")); len(line) != c.End-c.Start {
			t.Fatalf("candidate %d:%d is not a line of %q", c.Start, c.End, text)
		}
		candidates[c.Start] = slices.Clone(c.Patterns)
	}
	start, prepared := 0, &Line{}
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		prepared.Reset(line)
		for i, p := range patterns {
			want := p.Regexp().Match(line)
			if got, gotPrepared := p.Match(line), prepared.Matches(p); got != want || gotPrepared != want {
				t.Fatalf("%s on %q: Match says %v and a Line %v, want %v", p.Regexp(), line, got, gotPrepared, want)
			}
			if want && p.Filterable() && !slices.Contains(candidates[start], i) {
				t.Fatalf("%s: the filter missed %q at byte %d", p.Regexp(), line, start)
			}
		}
		start += len(line) + 1
	}
}

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(n int, pieces ...string) string {
		var b strings.Builder
		for range n {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 40 {
		var patterns []*Pattern
		for range 20 {
			patterns = append(patterns, MustCompile(join(1+random.IntN(4),
				"fail", "timed out ", "connection refused", "é•", "(?i)", "(?m)", "^", "$", `\b`, `\B`, ".*", ".", `\d+`, ` ?`, `\S+`,
				"(fail|fatal.)", "(timed out )+", "[Ff]ail", "|", `\x{FFFD}`, "(?:fail){2}", `\pL`)))
		}
		text := join(1500, "fail", "FAIL", "fatal", "timed out ", "Timed Out ", "connection refused", "é•", "É•", " ", "42", "\xff", "\n", "\n")
		checkAgainstRegexp(t, patterns, []byte(text))
	}
}

func TestFilterFindsALiteralAtEveryPosition(t *testing.T) {
	const alphabet = "abcdefghijklmnop"
	for size := MinLiteral; size <= len(alphabet); size++ {
		patterns := []*Pattern{MustCompile(alphabet[:size])}
		for _, base := range []int{0, block - len(alphabet)} {
			for offset := range 2 * len(alphabet) {
				checkAgainstRegexp(t, patterns, []byte(strings.Repeat("-", base+offset)+alphabet[:size]))
			}
		}
	}
}

func TestMatchWithMoreStatesThanFit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	line := make([]byte, maxBytes/10)
	for i := range line {
		line[i] = "ab"[random.IntN(2)]
	}
	patterns := []*Pattern{MustCompile(`a[ab]{14}c`)}
	for _, end := range []string{"abbbbbbbbbbbbbbc", "bbbbbbbbbbbbbbbc"} {
		checkAgainstRegexp(t, patterns, append(line, end...))
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`(?i)quota .* exceeded|^FAIL\b`, "x\nQuota CPUS exceeded\nFAIL\n")
	f.Add(`(?m)^é+ \pL{2,3}$`, "éé ab\n\xff")
	f.Fuzz(func(t *testing.T, expr, text string) {
		p, err := Compile(expr)
		// A Filter does not fold the Kelvin sign and the long s.
		if err == nil && p.Size() < 2000 && !strings.ContainsAny(text, "\u212a\u017f") {
			checkAgainstRegexp(t, []*Pattern{p}, []byte(text))
		}
	})
}

package signature_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const file = `
- id: quota
  category: cloud-capacity
  match:
  - 'Quota (?P<name>\w+) exceeded( in (?P<region>\S+))?'
  - '^out of (?P<name>\w+) quota'
  unless: [retrying]
  summary: The ${name} quota ran out.
  examples:
    match: [Quota CPUS exceeded]
    noMatch: ['Quota CPUS exceeded, retrying']
- {id: exit, role: wrapper, match: ['exit status \d+']}
- {id: expected, role: noise, match: [as expected]}
`

func compile(t *testing.T, more ...signature.Signature) *signature.Set {
	t.Helper()
	list, err := signature.Parse("signatures.yaml", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	set, err := signature.Compile(list, more)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func describe(matches []signature.Match) []string {
	var all []string
	for _, m := range matches {
		all = append(all, strings.TrimSpace(fmt.Sprint(m.Signature.ID, " ", m.Signature.Role, " ", m.Summary())))
	}
	return all
}

func TestMatch(t *testing.T) {
	set := compile(t)
	quota := "quota cause The CPUS quota ran out."
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"nothing":                     {"all is well", nil},
		"the literal alone":           {"Quota not at all exceeded", nil},
		"a capture":                   {"error: Quota CPUS exceeded", []string{quota}},
		"two patterns of a signature": {"out of DISK quota: Quota CPUS exceeded", []string{quota}},
		"two signatures":              {"exit status 1: Quota CPUS exceeded", []string{quota, "exit wrapper"}},
		"unless":                      {"Quota CPUS exceeded, retrying", nil},
		"noise stands alone":          {"Quota CPUS exceeded as expected", []string{"expected noise"}},
		"an anchor behind a stamp":    {"2024-03-01T10:00:00.1Z out of CPUS quota", []string{quota}},
		"line by line":                {"exit status 2\r\nout of CPUS quota\nretrying", []string{"exit wrapper", quota}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, describe(set.Match(tc.text))); diff != "" {
				t.Errorf("matches (-want +got):\n%s", diff)
			}
		})
	}
}

func TestCaptures(t *testing.T) {
	m := compile(t).Match("oh: Quota CPUS exceeded!")[0]
	if diff := cmp.Diff(map[string]string{"name": "CPUS"}, m.Captures()); diff != "" {
		t.Errorf("captures (-want +got):\n%s", diff)
	}
	if got, want := m.Expand("$5 of ${name}${region}"), "$5 of CPUS"; got != want {
		t.Errorf("Expand = %q, want %q", got, want)
	}
	if start, end := m.Span(); m.Text[start:end] != "Quota CPUS exceeded" {
		t.Errorf("Span covers %q", m.Text[start:end])
	}
}

func TestALaterSignatureReplacesOneWithItsID(t *testing.T) {
	set := compile(t, signature.Signature{ID: "exit", Role: signature.Fact, Match: []string{"exit code"}})
	if diff := cmp.Diff([]string{"exit fact"}, describe(set.Match("exit status 1\nexit code 1"))); diff != "" {
		t.Errorf("matches (-want +got):\n%s", diff)
	}
}

func TestCheckUser(t *testing.T) {
	type sig = signature.Signature
	for name, tc := range map[string]struct {
		change func(*sig)
		want   string
	}{
		"no id":            {func(s *sig) { s.ID = "" }, "signatures[0].id: is required"},
		"an odd id":        {func(s *sig) { s.ID = "Disk Full" }, `signatures[0].id: "Disk Full" must be lower-case`},
		"no pattern":       {func(s *sig) { s.Match = nil }, "signatures[0].match: needs at least one"},
		"no category":      {func(s *sig) { s.Category = "" }, "signatures[0].category: is required"},
		"a wrong category": {func(s *sig) { s.Category = "biuld" }, `"build"`},
		"passed":           {func(s *sig) { s.Category = diagnose.Passed }, "cannot make a run pass"},
		"a wrong role":     {func(s *sig) { s.Role = "nose" }, `"noise"`},
		"a wrong phase":    {func(s *sig) { s.Phases = []diagnose.Phase{"tset"} }, "signatures[0].phases[0]: "},
		"no summary":       {func(s *sig) { s.Summary = "" }, "signatures[0].summary: is required"},
		"bad syntax":       {func(s *sig) { s.Unless = []string{"("} }, "signatures[0].unless[0]: error parsing regexp: missing closing )"},
		"no literal":       {func(s *sig) { s.Match = []string{`disk full|\d+`} }, "needs plain text of at least 4 characters"},
		"an unknown group": {func(s *sig) { s.Advice = "Free ${disk}." }, "signatures[0].advice: names ${disk}, but no pattern"},
		"a missed example": {func(s *sig) { s.Examples.Match = []string{"disk fine"} }, `examples.match[0]: the signature does not match "disk fine"`},
		"a hit example":    {func(s *sig) { s.Examples.NoMatch = []string{"disk full"} }, `examples.noMatch[0]: the signature matches "disk full"`},
		"many patterns":    {func(s *sig) { s.Unless = make([]string, signature.MaxPatterns) }, "has 11 patterns"},
		"a long pattern":   {func(s *sig) { s.Match[0] = strings.Repeat("x", 1001) }, "is 1001 bytes long"},
		"many spellings":   {func(s *sig) { s.Match[0] = alternatives(signature.MaxSpellings/8 + 1) }, "multiply out to 208 texts"},
		"a large pattern":  {func(s *sig) { s.Match[0] = "(disk full){1000}" }, "written out; the limit is 2000"},
	} {
		t.Run(name, func(t *testing.T) {
			s := valid()
			tc.change(&s)
			if got := problems(s); len(got) != 1 || !strings.Contains(got[0], tc.want) {
				t.Errorf("problems = %q, want one with %q", got, tc.want)
			}
		})
	}
}

func TestCheckUserOnTheWholeList(t *testing.T) {
	for count, want := range map[int][]string{
		1:   nil,
		2:   {`signatures[1].id: "disk-full" is the id of an earlier signature`},
		101: {"signatures: has 101 signatures; the limit is 100"},
	} {
		if diff := cmp.Diff(want, problems(slices.Repeat([]signature.Signature{valid()}, count)...)); diff != "" {
			t.Errorf("problems of %d signatures (-want +got):\n%s", count, diff)
		}
	}
}

// alternatives returns a pattern of n alternatives, each of which has 8 spellings.
func alternatives(n int) string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprintf("%c[ab][cd][ef]%s", 'A'+i, strings.Repeat("z", 10))
	}
	return strings.Join(all, "|")
}

func valid() signature.Signature {
	return signature.Signature{ID: "disk-full", Category: diagnose.CIPod, Match: []string{"disk full"}, Summary: "The disk is full."}
}

func problems(list ...signature.Signature) []string {
	var all []string
	signature.CheckUser(list, "signatures", func(path, format string, args ...any) {
		all = append(all, path+": "+fmt.Sprintf(format, args...))
	})
	return all
}

func TestErrorsNameTheirPlace(t *testing.T) {
	_, err := signature.Parse("mine.yaml", []byte("- id: a\n  match: [disk full]\n  role: nose\n"))
	if err == nil || !strings.HasPrefix(err.Error(), "mine.yaml:3:") {
		t.Errorf("Parse: %v, want an error at mine.yaml:3", err)
	}
	s := valid()
	s.Match = []string{"disk (full"}
	_, err = signature.Compile([]signature.Signature{s})
	for _, err := range []error{err, s.Validate()} {
		if err == nil || !strings.HasPrefix(err.Error(), `signature "disk-full": match[0]: `) {
			t.Errorf("got %v, want an error about the first pattern of disk-full", err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(file, "Quota CPUS exceeded")
	f.Fuzz(func(t *testing.T, data, line string) {
		list, err := signature.Parse("fuzz.yaml", []byte(data))
		if err != nil || len(problems(list...)) > 0 {
			return
		}
		set, err := signature.Compile(list)
		if err != nil {
			t.Fatalf("signatures that passed the check do not compile: %v", err)
		}
		describe(set.Match(line))
	})
}

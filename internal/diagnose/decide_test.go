package diagnose

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// The rules are tested from logs in package inspect. These tests hold the
// boundaries that a log shows poorly.

func clue(source string, category Category, at Position, change ...func(*Clue)) Clue {
	c := Clue{Source: source, Category: category, Summary: source, First: at, Last: at, Count: 1}
	for _, f := range change {
		f(&c)
	}
	return c
}

func TestWhichClueWins(t *testing.T) {
	transient := func(c *Clue) { c.Transient = true }
	generic := func(c *Clue) { c.Generic = true }
	far := func(lines int) func(*Clue) { return func(c *Clue) { c.ToFailure = lines } }
	for name, c := range map[string]struct {
		clues []Clue
		want  string
	}{
		"the first":                        {[]Clue{clue("key", Credentials, 1), clue("quota", CloudCapacity, 2)}, "key"},
		"on one line, by precedence":       {[]Clue{clue("key", Credentials, 1), clue("quota", CloudCapacity, 1)}, "quota"},
		"the reason after a bare failure":  {[]Clue{clue("create", ClusterSetup, 1, generic), clue("quota", CloudCapacity, 1+detailReach)}, "quota"},
		"not a reason that comes too late": {[]Clue{clue("create", ClusterSetup, 1, generic), clue("quota", CloudCapacity, 2+detailReach)}, "create"},
		"the code, in doubt":               {[]Clue{clue("fetch", DependencyFetch, 1), clue("compile", Build, 2)}, "compile"},
		"a retried error within reach":     {[]Clue{clue("fetch", DependencyFetch, 1, transient, far(transientReach))}, "fetch"},
		"not one out of reach":             {[]Clue{clue("fetch", DependencyFetch, 1, transient, far(transientReach+1))}, "ranking"},
		"a firm error within reach":        {[]Clue{clue("quota", CloudCapacity, 1, far(firmReach))}, "quota"},
		"not a firm one out of reach":      {[]Clue{clue("quota", CloudCapacity, 1, far(firmReach+1))}, "ranking"},
	} {
		t.Run(name, func(t *testing.T) {
			reversed := slices.Clone(c.clues)
			slices.Reverse(reversed)
			for _, clues := range [][]Clue{c.clues, reversed} {
				d := Decide(Findings{Clues: clues, Signs: Signs{JobFailed: true, End: 1000}})
				if got := d.Explanation[0].Source; got != c.want {
					t.Errorf("%s won, want %s: %+v", got, c.want, d.Explanation)
				}
			}
		})
	}
}

func TestNoClueExcusesAWrongValue(t *testing.T) {
	for _, category := range Categories() {
		for _, kind := range []ClueKind{Cause, Symptom, Deadline} {
			c := clue("any", category, 1, func(c *Clue) { c.Kind, c.Count = kind, 100 })
			test := FailedTest{Test: Test{Name: "TestSum"}, Gist: "got 4, want 5", Way: ByComparing, From: 1, To: 5, InEvents: []Clue{c}}
			if d := Decide(Findings{Clues: []Clue{c}, Failures: []FailedTest{test}}); d.Category != TestFailure || d.RetestCanHelp {
				t.Errorf("a clue of %s and kind %d gives %s", category, kind, d.Category)
			}
		}
	}
}

func TestEveryFailureHasANextStep(t *testing.T) {
	for _, c := range Categories() {
		if hasAdvice := nextSteps[c].advice != ""; hasAdvice == (c == Passed) || slices.Contains(precedence, c) == (c == Passed) {
			t.Errorf("%s lacks advice or a precedence, or has one and should not", c)
		}
	}
}

func TestTheFixedKeysAreAlwaysInTheJSON(t *testing.T) {
	text, err := json.Marshal(Decide(Findings{Run: Run{Result: Success}}))
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{`"category":"passed"`, `"summary":"The run passed."`, `"fingerprint":""`, `"evidence":[]`, `"failedTests":[]`, `"missingArtifacts":[]`} {
		if !strings.Contains(string(text), key) {
			t.Errorf("%s lacks %s", text, key)
		}
	}
}

func TestDurationsSurviveJSON(t *testing.T) {
	want := Loss{Into: Duration(90 * time.Second), Wasted: Duration(1500 * time.Millisecond)}
	text, err := json.Marshal(want)
	if err != nil || !strings.Contains(string(text), `"intoRunSeconds":90,"wastedSeconds":1.5`) {
		t.Fatalf("Marshal() = %s, %v", text, err)
	}
	var got Loss
	if err := json.Unmarshal(text, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

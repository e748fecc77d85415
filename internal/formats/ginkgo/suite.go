package ginkgo

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
)

// A Suite is one run of a Ginkgo suite.
type Suite struct {
	Name string
	// Start is the line on which it began, or 0 if the log does not have it.
	Start int
	// Result is its "SUCCESS!" or "FAIL!" line. It is zero if the log ends first.
	Result    logline.Line
	Succeeded bool
	// Reason is why the suite as a whole failed, such as "Suite Timeout Elapsed".
	Reason string
	// Planned counts the specs in focus. Ran is less if the suite stopped early.
	Planned                            int
	Ran, Total, Passed, Failed, Flaked int
	// Failures are the specs that failed for good, and Flakes those that
	// passed when they were tried again.
	Failures, Flakes []Failure
}

// Suites returns the suites in the order in which they ran. Call it after the
// last line has been read.
func (g *Log) Suites() []Suite {
	g.closeBlock()
	g.endSuite()
	return g.suites
}

// Failures returns the specs that failed for good, in the order in which they
// failed. Where a whole suite ran again, only its last run counts.
func (g *Log) Failures() []Failure {
	var failures []Failure
	suites := g.Suites()
	for i, s := range suites {
		if !slices.ContainsFunc(suites[i+1:], s.repeatedBy) {
			failures = append(failures, s.Failures...)
		}
	}
	return failures
}

// repeatedBy reports whether later ran the same specs to their end. One binary
// often runs twice with different focus, which is no retry.
func (s Suite) repeatedBy(later Suite) bool {
	return s.Name != "" && s.Name == later.Name && s.Planned > 0 && s.Planned == later.Planned && s.Total == later.Total && later.Result.Number > 0
}

var (
	summaryTitle = regexp.MustCompile(`Summarizing \d+ Failures?:`)
	planned      = regexp.MustCompile(`Will run (\d+) of \d+ specs`)
	ran          = regexp.MustCompile(`Ran (\d+) of (\d+) Specs in `)
	result       = pattern.MustCompile(`(SUCCESS|FAIL)! (?:- (.*?)(?: -- |$)|-- )`)
	tally        = regexp.MustCompile(`(\d+) (Passed|Failed|Flaked)`)
)

func (g *Log) readSuite(l logline.Line) {
	if _, name, ok := strings.Cut(l.Text, "Running Suite: "); ok {
		g.endSuite()
		g.current.Name, g.current.Start = logline.Clip(name), l.Number
		g.lastEnd = l.Number
	} else if strings.Contains(l.Text, "[FLAKEY TEST") {
		g.early, g.lastEnd = nil, l.Number // What came before belongs to a spec that passed.
	} else if summaryTitle.MatchString(l.Text) {
		g.summarizing = true
	} else if m := planned.FindStringSubmatch(l.Text); m != nil {
		g.current.Planned = number(m[1])
	} else if m := ran.FindStringSubmatch(l.Text); m != nil {
		g.current.Ran, g.current.Total = number(m[1]), number(m[2])
	} else if result.MatchString(l.Text) && !strings.Contains(l.Text, " tasks Passed") { // kinder sums up its tasks in Ginkgo's form.
		s, m := &g.current, result.Regexp().FindStringSubmatch(l.Text)
		s.Result = logline.Line{Number: l.Number, Text: logline.Clip(l.Text)}
		s.Succeeded, s.Reason = m[1] == "SUCCESS", logline.Clip(m[2])
		counts := map[string]int{}
		for _, t := range tally.FindAllStringSubmatch(l.Text, -1) {
			counts[t[2]] = number(t[1])
		}
		s.Passed, s.Failed, s.Flaked = counts["Passed"], counts["Failed"], counts["Flaked"]
		g.endSuite()
	}
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // It fails only on overflow, and then gives the largest int.
	return n
}

func (g *Log) endSuite() {
	s := g.current
	s.Failures = merge(s.Failures, g.summary, g.early)
	g.kept += len(s.Failures) - len(g.current.Failures)
	g.current, g.summary, g.summarizing, g.early = Suite{}, nil, false, nil
	if s.Start == 0 && s.Result.Number == 0 && len(s.Failures) == 0 {
		return
	}
	s.separateFlakes()
	if len(g.suites) < maxSuites || len(s.Failures) > 0 && len(g.suites) < maxSuites+MaxFailures {
		g.suites = append(g.suites, s)
	}
}

// merge returns one failure for each spec in the reports or in the summary.
// A message without a heading goes to the entry that has its location.
func merge(reports, summary []Failure, message *Failure) []Failure {
	merged, listed := foldAttempts(reports), foldAttempts(summary)
	for _, e := range listed {
		i := slices.IndexFunc(merged, func(f Failure) bool { return f.Name == e.Name })
		if i < 0 {
			// Labels stand elsewhere in a very verbose heading than in the summary.
			i = slices.IndexFunc(merged, func(f Failure) bool {
				return f.Location != "" && f.Location == e.Location &&
					!slices.ContainsFunc(listed, func(other Failure) bool { return other.Name == f.Name })
			})
		}
		if i >= 0 {
			merged[i].Name, merged[i].Attempts = e.Name, max(merged[i].Attempts, e.Attempts)
			if e.Location != "" && !frameworkFile.MatchString(e.Location) && merged[i].Attempts == 1 {
				merged[i].Location = e.Location
			}
			continue
		}
		if message != nil && (message.Location == e.Location || len(listed) == 1) {
			e.Message, e.From, e.To = message.Message, message.From, message.To
			message = nil
		}
		merged = append(merged, e)
	}
	return merged
}

// foldAttempts keeps the first failure of each name, and counts the others.
func foldAttempts(failures []Failure) []Failure {
	var folded []Failure
	for _, f := range failures {
		if i := slices.IndexFunc(folded, func(seen Failure) bool { return seen.Name == f.Name }); i >= 0 {
			folded[i].Attempts++
		} else if f.Name != "" {
			folded = append(folded, f)
		}
	}
	return folded
}

// separateFlakes moves the specs that passed in the end to Flakes. Version 1
// reports every failed attempt and never says which specs recovered, but those
// that did not recover used up all their attempts.
func (s *Suite) separateFlakes() {
	if s.Succeeded {
		s.Failures, s.Flakes = nil, s.Failures
		return
	}
	most := 0
	for _, f := range s.Failures {
		if !f.InSuiteHook() {
			most = max(most, f.Attempts)
		}
	}
	var failures, flakes []Failure
	for _, f := range s.Failures {
		if f.Attempts < most && !f.InSuiteHook() {
			flakes = append(flakes, f)
		} else {
			failures = append(failures, f)
		}
	}
	// Two specs of one name look like two attempts, so the tally must agree.
	if s.Flaked > 0 && len(failures) >= s.Failed {
		s.Failures, s.Flakes = failures, flakes
	}
}

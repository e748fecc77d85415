// Package junit reads JUnit XML as test tools really write it: with any
// nesting of suites, wrong totals, raw control characters, or a missing end.
// It streams, so its memory does not grow with the output in a file.
package junit

import (
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/ginkgo"
	"github.com/scalewarden/scalewarden/internal/formats/gotest"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/openshift"
)

// Status is the outcome of one attempt at a test.
type Status int

// The statuses, from best to worst. A case with several has the worst.
const (
	Passed Status = iota
	Skipped
	Failed
	Errored
)

// A Case is one attempt at a test.
type Case struct {
	Suite, Class string
	// Name is as the file has it, but without Ginkgo's "[It]", so that it
	// equals the name in Ginkgo's log.
	Name     string
	Status   Status
	Duration time.Duration
	// Line is where the failure begins in the file, or else the case.
	Line int
	// File is the test's source as FILE or FILE:LINE, where the tool gives it.
	File string
	// Type and Message are the attributes of the failure, error or skip, and
	// Text is its content.
	Type, Message string
	Text          logline.Lines
	// Output is the end of what a failed case printed.
	Output logline.Lines
	// Retried says that the case itself records an earlier, failed attempt.
	Retried bool
}

// A Report is the content of one or more files. To tell retries across files,
// append their Cases in the order in which they ran.
type Report struct {
	// Cases are in file order. Skipped cases that give no reason are left out.
	Cases []Case
	// Skipped counts all skipped cases.
	Skipped int
}

// Size returns about how many bytes of memory the report holds, so that a caller
// with many files can bound their sum.
func (r Report) Size() int {
	size := 0
	for _, c := range r.Cases {
		size += c.size()
	}
	return size
}

func (c Case) size() int {
	const caseOverhead, lineOverhead = 200, 24
	size := caseOverhead + len(c.Class) + len(c.Name) + len(c.File) + len(c.Type) + len(c.Message)
	for _, lines := range []logline.Lines{c.Text, c.Output} {
		for _, l := range lines {
			size += lineOverhead + len(l.Text)
		}
	}
	return size
}

func (c Case) failed() bool { return c.Status >= Failed }

type testID struct{ suite, class, name string }

func (c Case) id() testID { return testID{c.Suite, c.Class, c.Name} }

// outcomes returns the first failed attempt of each test that failed for good,
// and of each test that passed in the end.
func (r Report) outcomes() (failed, flaky []Case) {
	var first []Case
	passed := map[testID]bool{}
	recovered := map[testID]bool{} // Has an entry for each test with a failed attempt.
	for _, c := range r.Cases {
		if c.Status == Skipped {
			continue
		}
		// openshift-tests marks a flake by a passing twin, before or after it.
		if !c.failed() && strings.HasPrefix(c.Suite, "openshift-tests") {
			passed[c.id()] = true
		}
		_, seen := recovered[c.id()]
		if !seen && !c.failed() && !c.Retried {
			continue
		}
		if !seen {
			first = append(first, c)
		}
		// Each of Ginkgo's processes reports the suite's hooks under one name.
		_, node := ginkgo.SplitName(c.Name)
		recovered[c.id()] = !c.failed() && !ginkgo.IsSuiteHook(node)
	}
	for _, c := range first {
		if recovered[c.id()] || passed[c.id()] {
			flaky = append(flaky, c)
		} else {
			failed = append(failed, c)
		}
	}
	return failed, flaky
}

// Failed returns the tests whose last attempt failed, once each and in file
// order. It leaves out a Go test that has a failed subtest.
func (r Report) Failed() []Case {
	failed, _ := r.outcomes()
	parents := map[testID]bool{}
	for _, c := range failed {
		for name := c.Name; strings.HasPrefix(name, "Test") && strings.Contains(name, "/"); {
			name = name[:strings.LastIndexByte(name, '/')]
			parents[testID{c.Suite, c.Class, name}] = true
		}
	}
	return slices.DeleteFunc(failed, func(c Case) bool { return parents[c.id()] })
}

// Flaky returns the first attempt of each test that failed and then passed.
func (r Report) Flaky() []Case {
	_, flaky := r.outcomes()
	return flaky
}

// Passed returns the sorted names of the tests whose last attempt passed.
func (r Report) Passed() []string {
	failed, _ := r.outcomes()
	lost := map[testID]bool{}
	for _, c := range failed {
		lost[c.id()] = true
	}
	var names []string
	for _, c := range r.Cases {
		if c.Status == Passed && c.Name != "" && !lost[c.id()] {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Explain returns the lines that say why the case failed, without the stack
// traces and chatter that its tool put around them, and FILE:LINE if known.
func (c Case) Explain() (message logline.Lines, location string) {
	if f, ok := ginkgo.ParseFailure(c.Text); ok && len(f.Message) > 0 {
		return f.Message, f.Location
	}
	if f, ok := gotest.ParseOutput(c.Text); ok && !strings.Contains(c.Name, " ") {
		return f.Message, f.Location
	}
	// clusterloader2 has no locations to give, and writes ":0" for each.
	text := slices.DeleteFunc(slices.Clone(c.Text), func(l logline.Line) bool { return l.Text == ":0" }).Trim()
	summary, _, _ := strings.Cut(c.Message, "\n")
	if !strings.EqualFold(c.Message, "failed") && !strings.HasPrefix(text.String(), strings.TrimSpace(summary)) {
		for l := range strings.Lines(c.Message) {
			message = message.Add(logline.Line{Number: c.Line, Text: strings.TrimSuffix(l, "\n")})
		}
	}
	for _, l := range text {
		message = message.Add(l)
	}
	if len(text) == 0 {
		if f, ok := gotest.ParseOutput(c.Output); ok {
			return f.Message, f.Location
		}
		const tail = 10
		output := c.Output.Trim()
		message = append(message, output[max(0, len(output)-tail):]...)
	}
	if c.File == "" && len(message) > 0 {
		return message, openshift.Location(message[0].Text)
	}
	return message, c.File
}

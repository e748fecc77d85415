// Package clusterloader reads clusterloader2's errors, from its log or its
// JUnit, and the JSON reports of its measurements.
package clusterloader

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// Kind is what a measurement found.
type Kind string

// The kinds of violation.
const (
	APILatency   Kind = "API latency"
	Latency      Kind = "latency" // Of pod startup, network programming and the like.
	Availability Kind = "API availability"
	Throughput   Kind = "scheduler throughput"
	Resources    Kind = "resource use"
	Query        Kind = "query" // A Prometheus query with a threshold.
	OOM          Kind = "OOM"
	Restarts     Kind = "restarts"
	TimedOut     Kind = "objects timed out"
	// Other is any other error of a measurement, such as one that could not run.
	Other Kind = "error"
)

// IsSLO reports whether a figure broke a threshold, as opposed to a wait or a
// measurement that failed.
func (k Kind) IsSLO() bool { return k != TimedOut && k != Other }

// A Violation is one finding of one measurement. Fields that its kind or the
// version of clusterloader2 does not give are zero.
type Violation struct {
	Kind Kind
	// Method and Identifier name the measurement in the test's config.
	Method, Identifier string
	// Subject is what was measured, such as "pod startup", a container, the
	// process that was killed or the kind of object. For Other it is the error.
	Subject string
	// Call is the API call that was slow.
	Call Call
	// Percentile is such as "99".
	Percentile string
	// Value and Threshold are as printed, with their units.
	Value, Threshold string
	// Count is the number of samples or of objects, and SlowCount that of the
	// samples over the threshold.
	Count, SlowCount int
	// Objects are the first objects that timed out, or the node of an OOM.
	Objects []string
	// Line is the line that reports it.
	Line logline.Line
}

// A Call is a kind of request to the API server.
type Call struct{ Verb, Resource, Subresource, Scope string }

// String returns the call as in "PUT pods/status (namespace scope)".
func (c Call) String() string {
	s := c.Verb + " " + strings.TrimSuffix(c.Resource+"/"+c.Subresource, "/")
	if c.Scope != "" {
		s += " (" + c.Scope + " scope)"
	}
	return s
}

// String describes the violation in one phrase.
func (v Violation) String() string {
	switch v.Kind {
	case Other:
		return v.Identifier + ": " + v.Subject
	case TimedOut:
		return fmt.Sprintf("%d %s timed out: %s", v.Count, v.Subject, strings.Join(v.Objects[:min(3, len(v.Objects))], ", "))
	case OOM:
		return fmt.Sprintf("%s ran out of memory on %s", v.Subject, strings.Join(v.Objects, ", "))
	}
	s := v.Subject
	if v.Call != (Call{}) {
		s = v.Call.String()
	}
	if v.Value == "" {
		return s + " was over its threshold"
	}
	if v.Percentile != "" {
		s += " p" + v.Percentile
	}
	if v.Kind == Restarts {
		s += " restart count"
	}
	s += " was " + v.Value
	if v.Threshold != "" {
		s += ", threshold " + v.Threshold
	}
	if v.Count > 0 {
		s += fmt.Sprintf(", %d samples", v.Count)
	}
	return s
}

const (
	apiCall    = `\{Resource:(\S*) Subresource:(\S*) Verb:(\S*) (?:Scope:(\S*) )?Latency:[^{}]*?perc99: ([^\s,]+) Count:(\d+)(?: SlowCount:(\d+))?\}`
	maxObjects = 20
)

func slowCall(m []string) Violation {
	return Violation{
		Kind: APILatency, Call: Call{Resource: m[1], Subresource: m[2], Verb: m[3], Scope: m[4]},
		Percentile: "99", Value: m[5], Count: number(m[6]), SlowCount: number(m[7]), Threshold: m[8],
	}
}

// forms are the messages of the measurements in clusterloader2/pkg/measurement.
// Each holds its literal, which spares most texts the pattern.
var forms = []struct {
	literal string
	pattern *regexp.Regexp
	read    func(m []string) Violation
}{
	{"expected perc99", regexp.MustCompile(apiCall + `; expected perc99 <= ([\w.µ]+)`), slowCall},
	{"WARNING Top latency", regexp.MustCompile(`WARNING Top latency metric: &?` + apiCall + `(?:; threshold: ([\w.µ]+))?`), slowCall},
	{"high-latency requests]", regexp.MustCompile(`high-latency requests\]`), func([]string) Violation {
		return Violation{Kind: APILatency, Subject: string(APILatency)}
	}},
	{"too high latency", regexp.MustCompile(`(\w[\w ]*): too high latency (\d+)th percentile: (?:got )?([\w.µ]+)(?: expected: ([\w.µ]+))?`), func(m []string) Violation {
		return Violation{Kind: Latency, Subject: m[1], Percentile: m[2], Value: m[3], Threshold: m[4]}
	}},
	{"SLO not fulfilled", regexp.MustCompile(`SLO not fulfilled \(expected >= ([\d.]+), got: ([\d.]+)\)`), func(m []string) Violation {
		return Violation{Kind: Availability, Subject: string(Availability), Value: m[2] + "%", Threshold: m[1] + "%"}
	}},
	{"actual throughput", regexp.MustCompile(`actual throughput ([\d.]+) lower than threshold ([\d.]+)`), func(m []string) Violation {
		return Violation{Kind: Throughput, Subject: string(Throughput), Value: short(m[1]) + " pods/s", Threshold: short(m[2]) + " pods/s"}
	}},
	{" is using ", regexp.MustCompile(`container (\S+) is using ([\d.e+]+)/([\d.e+]+) (CPU|MB)`), func(m []string) Violation {
		return Violation{Kind: Resources, Subject: m[1], Value: short(m[2]) + " " + m[4], Threshold: short(m[3]) + " " + m[4]}
	}},
	{" threshold: want: ", regexp.MustCompile(`(?:(\w[\w ]*): \[)?(\w+): sample (?:above|below) threshold: want: \w+ or equal than ([\w.+-]+), got: ([\w.+-]+)`), func(m []string) Violation {
		return Violation{Kind: Query, Subject: strings.TrimSpace(m[1] + " " + m[2]), Value: short(m[4]), Threshold: short(m[3])}
	}},
	{"OOMs recorded:", regexp.MustCompile(`\{Node:(\S+) Process:(.*?) ProcessMemory:(\S*)`), func(m []string) Violation {
		return Violation{Kind: OOM, Subject: m[2], Objects: []string{m[1]}, Value: m[3]}
	}},
	{"restartCount(", regexp.MustCompile(`restartCount\(\{Container:(\S+) Pod:(\S+) Namespace:[^}]*\}\) = (\d+), expected <= (\d+)`), func(m []string) Violation {
		return Violation{Kind: Restarts, Subject: m[2] + "/" + m[1], Value: m[3], Threshold: m[4]}
	}},
	{"RestartCount(", regexp.MustCompile(`RestartCount\((\S+), (\S+)\)=(\d+), want <= (\d+)`), func(m []string) Violation {
		return Violation{Kind: Restarts, Subject: m[1] + "/" + m[2], Value: m[3], Threshold: m[4]}
	}},
	{" objects timed out", regexp.MustCompile(`(\d+) objects timed out(?:: (\w+): ([^\]]*))?`), func(m []string) Violation {
		v := Violation{Kind: TimedOut, Count: number(m[1]), Subject: "objects"}
		if m[2] != "" {
			objects := strings.SplitN(m[3], ", ", maxObjects+1)
			v.Subject, v.Objects = m[2], objects[:min(len(objects), maxObjects)]
		}
		return v
	}},
}

var measurementCall = regexp.MustCompile(`measurement call (\S+) - (.+?) error: `)

// maxText is how much of one line is searched. A list of errors can be megabytes.
const maxText = 32 << 10

// parse returns the violations in one line.
func parse(l logline.Line) []Violation {
	text := strings.Clone(l.Text[:min(len(l.Text), maxText)])
	l.Text = logline.Clip(text)
	var method, identifier string
	if m := measurementCall.FindStringSubmatchIndex(text); m != nil {
		method, identifier, text = text[m[2]:m[3]], text[m[4]:m[5]], text[m[1]:]
	}
	var found []Violation
	for _, form := range forms {
		if strings.Contains(text, form.literal) {
			for _, m := range form.pattern.FindAllStringSubmatch(text, MaxViolations) {
				found = append(found, form.read(m))
			}
		}
	}
	if len(found) == 0 && method != "" {
		found = []Violation{{Kind: Other, Subject: logline.Clip(trimClosers(text))}}
	}
	for i := range found {
		found[i].Method, found[i].Identifier, found[i].Line = method, identifier, l
	}
	return found
}

// trimClosers removes the brackets that close the lists around an error.
func trimClosers(text string) string {
	for extra := strings.Count(text, "]") - strings.Count(text, "["); extra > 0 && strings.HasSuffix(text, "]"); extra-- {
		text = text[:len(text)-1]
	}
	return text
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // Zero stands for unknown.
	return n
}

// short drops the digits of a number that say nothing.
func short(number string) string {
	f, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(f, 'f', 4, 64), "0"), ".")
}

// Package events reads the Kubernetes events that a failed test dumps, and
// finds the pod that they show to be in trouble.
package events

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/pattern"
)

// An Event is one Kubernetes event.
type Event struct {
	// Time is when it first happened. It is zero for events of the newer API.
	Time time.Time
	// Object is the name of the pod or other object, without its kind.
	Object string
	// Component and Host are its source, such as "kubelet" and a node.
	Component, Host string
	Reason, Message string
	// Warning says that the event tells of trouble. The e2e framework's dump has
	// no types, so there it is told from the reason and the message.
	Warning bool
	Line    logline.Line
}

// MaxEvents is the most events that are kept of one log. The first are kept.
const MaxEvents = 10_000

const maxEventBytes = 1 << 10

// A Log collects events from a log. It is a [logline.Reader], and its zero
// value is ready for use.
type Log struct {
	events []Event
}

// Triggers implements [logline.Reader].
func (*Log) Triggers() []string {
	return []string{" - event for ", "INFO: event for ", "   Warning   "}
}

// listed is what kubectl get events prints after the namespace and the age.
var listed = regexp.MustCompile(` {3}Warning {3,}(\w+) +[a-z]+/(\S+) +(.*)`)

// Read implements [logline.Reader].
func (g *Log) Read(l logline.Line) bool {
	if len(g.events) >= MaxEvents {
		return false
	}
	l.Text = strings.TrimSpace(logline.Strip(l.Text))
	l.Text = strings.Clone(strings.ToValidUTF8(l.Text[:min(len(l.Text), maxEventBytes)], ""))
	if e, ok := parseDumped(l); ok {
		g.events = append(g.events, e)
	} else if m := listed.FindStringSubmatch(l.Text); m != nil {
		g.events = append(g.events, Event{Object: m[2], Reason: m[1], Message: m[3], Warning: true, Line: l})
	}
	return false
}

// parseDumped reads what Kubernetes' e2e framework prints, which until 2016 had
// braces around the time, or no time:
//
//	At TIME - event for OBJECT: {COMPONENT HOST} REASON: MESSAGE
func parseDumped(l logline.Line) (Event, bool) {
	head, rest, _ := strings.Cut(l.Text, " event for ")
	object, rest, _ := strings.Cut(rest, ": {")
	source, rest, _ := strings.Cut(rest, "} ")
	reason, message, ok := strings.Cut(rest, ":")
	if !ok || object == "" {
		return Event{}, false
	}
	e := Event{Object: object, Reason: reason, Message: strings.TrimSpace(message), Line: l}
	e.Component, e.Host, _ = strings.Cut(source, " ")
	_, stamp, _ := strings.Cut(head, "At ")
	if t, err := time.Parse("2006-01-02 15:04:05 -0700 MST", strings.Trim(stamp, "{} -")); err == nil {
		e.Time = t.UTC()
	}
	e.Warning = troubled.MatchString(reason) || reason == "Killing" && strings.Contains(message, "failed")
	return e, true
}

// troubled matches the reasons that Kubernetes' components give to warnings.
var troubled = pattern.MustCompile(`Fail|^Err|Error|BackOff|Unhealthy|Warning|Evict|OOM|^OutOf|NotReady|Invalid|Exceeded|Preempt|Unexpected|Conflict|^Missing|NodeAffinity|^Sysctl|NotFound|Unavailable`)

// Between returns the events on the lines from first to last.
func (g *Log) Between(first, last int) []Event {
	index := func(line int) int {
		i, _ := slices.BinarySearchFunc(g.events, line, func(e Event, line int) int { return cmp.Compare(e.Line.Number, line) })
		return i
	}
	return slices.Clip(g.events[index(first):index(max(first, last+1))])
}

// All returns every event that was kept, in log order.
func (g *Log) All() []Event { return g.events }

// Parse returns the events in a text, such as the output of a JUnit case.
func Parse(text logline.Lines) []Event {
	var g Log
	text.Feed(&g)
	return g.events
}

// A Pod is an object that has warnings, usually a pod.
type Pod struct {
	Name string
	// Node is where it ran, or "" if the events do not say.
	Node string
	// Named says that the failure's message names it.
	Named bool
	// Warnings has the first of each distinct warning, in order.
	Warnings []Event
}

// FailingPod picks, among the objects with warnings, the one that a test's
// failure message names, or else one that did not start after its last warning.
// Among equals it picks the one with most warnings.
func FailingPod(events []Event, message string) (Pod, bool) {
	var pods []*Pod
	byName := map[string]*Pod{}
	seen := map[[2]string]bool{}
	stuck := map[*Pod]bool{}
	for _, e := range events {
		p := byName[e.Object]
		if p == nil {
			p = &Pod{Name: e.Object}
			byName[e.Object], pods = p, append(pods, p)
		}
		p.Node = cmp.Or(e.node(), p.Node)
		stuck[p] = e.Warning || stuck[p] && e.Reason != "Started"
		if key := [2]string{e.Object, e.Message}; e.Warning && !seen[key] {
			seen[key], p.Warnings = true, append(p.Warnings, e)
		}
	}
	words := map[string]bool{}
	for _, word := range objectName.FindAllString(message, -1) {
		words[word] = true
	}
	outranks := func(p, other *Pod) bool {
		switch {
		case p.Named != other.Named:
			return p.Named
		case stuck[p] != stuck[other]:
			return stuck[p]
		}
		return len(p.Warnings) > len(other.Warnings)
	}
	var best *Pod
	for _, p := range pods {
		p.Named = words[p.Name]
		if len(p.Warnings) > 0 && (best == nil || outranks(p, best)) {
			best = p
		}
	}
	if best == nil {
		return Pod{}, false
	}
	return *best, true
}

var (
	objectName = regexp.MustCompile(`[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?`)
	assigned   = regexp.MustCompile(`^Successfully assigned \S+ to (\S+)`)
)

func (e Event) node() string {
	if e.Component == "kubelet" {
		return e.Host
	}
	if m := assigned.FindStringSubmatch(e.Message); m != nil {
		return m[1]
	}
	return ""
}

// KubeletLog returns the one of a run's files that is the kubelet's log on the
// pod's node. Tools name the node's folder with or without its domain.
func (p Pod) KubeletLog(files []string) (string, bool) {
	short, _, _ := strings.Cut(p.Node, ".")
	for _, folder := range []string{p.Node, short} {
		for _, file := range files {
			if folder != "" && strings.HasSuffix("/"+strings.TrimSuffix(file, ".gz"), "/"+folder+"/kubelet.log") {
				return file, true
			}
		}
	}
	return "", false
}

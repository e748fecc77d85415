package rank

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/scalewarden/scalewarden/internal/pattern"
	"github.com/scalewarden/scalewarden/internal/scan"
)

// An entry is what is known of one line.
type entry struct {
	number int
	kind   kind
	// shape is the line without its digits and indentation, or empty if that leaves no word.
	shape    string
	strength float64
	score    float64
	shown    bool
}

// isContent reports whether the line is something that a program had to say.
func (e entry) isContent() bool { return e.shape != "" && e.kind < stackFrame }

type log []entry

func newLog(lines []scan.Line) log {
	l := make(log, len(lines))
	for i, k := range compiledCues().classify(lines) {
		l[i] = entry{number: lines[i].Number, kind: k, shape: shapeOf(lines[i].Text), strength: strength[k]}
	}
	l.promote(lines)
	l.readGoTests(lines)
	l.score()
	return l
}

func shapeOf(text string) string {
	text = strings.TrimSpace(opening(text))
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, text)
}

var (
	fatalWarnings = pattern.MustCompile(`(?i)due to -Werror|warnings (being |are |were )?treated as errors|warnings found and -Werror|--warnings-as-errors`)
	failureList   = pattern.MustCompile(`^\s*(\d+ failing|Failures:|There (was|were) \d+ (failure|error)s?:|Failed tests:|Tests in error:|\* What went wrong:)\s*$`)
)

// promote strengthens the lines whose meaning another line gives.
func (l log) promote(lines []scan.Line) {
	const reach = 40 // The content lines within which a warning can be the fatal one.
	for i, e := range l {
		if e.shape == "" {
			continue
		}
		switch text := []byte(opening(lines[i].Text)); {
		case e.strength > 0 && failureList.Match(text):
			if j := i + 1 + slices.IndexFunc(l[i+1:], entry.isContent); j > i {
				l[j].strength = max(l[j].strength, strength[failedTest]+1)
			}
		case fatalWarnings.Match(text):
			for j := i - 1; j >= max(0, i-reach); j-- {
				if strings.Contains(strings.ToLower(l[j].shape), "warning") && l[j].strength > 0 {
					l[j].strength = max(l[j].strength, strength[labelled])
				}
			}
		}
	}
}

// The weights of a line's surroundings, in the unit of strength.
const (
	// A line gains up to nearBonus for being within about nearLines of the failure,
	// and up to farBonus within about farLines.
	nearBonus, nearLines = 4.5, 12.0
	farBonus, farLines   = 2.0, 300.0
	// summaryShare of nearBonus goes to a line that a tool's own summary of failures follows.
	summaryShare = 0.6
	// closingShare of it goes to a wrapper, a tally or last words: they are near by their nature.
	closingShare = 0.4
	// Errors of one kind with at most seriesGap lines between them are a series, and
	// all but the first lose laterInSeries.
	seriesGap, laterInSeries = 40, 1.5
	// lastWords is the strength of whatever a command says just before it fails.
	lastWords = 1.0
	// support is the share that a line gains of the strongest line just after it.
	support = 0.2
	// repeatPenalty is lost each time that the occurrences of a shape multiply by e.
	repeatPenalty = 0.7
	// elsewhere is the share that remains to a line outside the failed commands.
	elsewhere = 0.4
	// laterFailure is the share that remains when an earlier command has failed too.
	laterFailure = 0.85
)

func (l log) score() {
	repeats := map[string]int{}
	for _, e := range l {
		if e.strength > 0 {
			repeats[e.shape]++
		}
	}
	for _, s := range l.sections() {
		part := l[s.from:s.to]
		if s.weight > elsewhere {
			part.addNearness()
		}
		for i := range part {
			if e := &part[i]; e.strength > 0 && e.isContent() {
				e.score += e.strength + support*part.strongest(i+1, min(i+MaxLines, len(part)))
				e.score -= repeatPenalty * math.Log(float64(max(1, repeats[e.shape])))
				e.score = max(e.score, lastWords) * s.weight
			}
		}
	}
}

// addNearness scores the lines of a command by how soon its failure follows them.
// In a series of errors of one kind, the first is as near as the last, which it may have caused.
func (l log) addNearness() {
	type link struct {
		line     *entry
		distance float64
		bonus    float64
	}
	var series [kinds]link
	toEnd, toSummary := 0.0, math.Inf(1)
	for i := range slices.Backward(l) {
		e := &l[i]
		if i+1 < len(l) {
			gap := float64(l[i+1].number - e.number - 1)
			toEnd, toSummary = toEnd+gap, toSummary+gap
		}
		if !e.isContent() {
			continue
		}
		if toEnd == 0 {
			e.strength = max(e.strength, lastWords)
		}
		if e.strength > 0 {
			near := max(math.Exp(-toEnd/nearLines), summaryShare*math.Exp(-toSummary/nearLines))
			if e.kind == plain || e.kind == wrapper || e.kind == tally {
				near *= closingShare
			}
			e.score = nearBonus*near + farBonus*math.Exp(-toEnd/farLines)
			next := link{e, toEnd, e.score}
			if later := series[e.kind]; e.kind >= located && later.line != nil && toEnd-later.distance <= seriesGap {
				e.score = max(e.score, later.line.score)
				later.line.score = later.bonus - laterInSeries
			}
			series[e.kind] = next
		}
		if e.kind == wrapper || e.kind == tally {
			toSummary = 0
		} else {
			toEnd++
			toSummary++
		}
	}
}

func (l log) strongest(from, to int) float64 {
	most := 0.0
	for _, e := range l[from:to] {
		most = max(most, e.strength)
	}
	return most
}

// A section is a range of lines, and the share of their score that they keep.
type section struct {
	from, to int
	weight   float64
}

// sections splits the log into the output of commands that failed and the rest.
// A log that does not tell its commands apart is taken to fail at its end.
func (l log) sections() []section {
	var sections []section
	done, start, weight := 0, 0, 1.0
	fail := func(end int) {
		sections = append(sections, section{done, start, elsewhere}, section{start, end, weight})
		done, start, weight = end, end, laterFailure
	}
	for i, e := range l {
		switch e.kind {
		case command:
			// Tools such as yarn echo commands too, but only a CI system's follow its bookkeeping.
			if i > 0 && l[i-1].kind >= commandPassed {
				start = i
			}
		case commandPassed:
			start = i
		case commandFailed, killed:
			fail(i + 1)
		}
	}
	if done == 0 {
		start = l.lastPassed()
		fail(len(l))
	}
	return append(sections, section{done, len(l), elsewhere})
}

func (l log) lastPassed() int {
	for i, e := range slices.Backward(l) {
		if e.kind == commandPassed {
			return i
		}
	}
	return 0
}

package inspect

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/formats/steps"
	"github.com/scalewarden/scalewarden/internal/pattern"
	"github.com/scalewarden/scalewarden/internal/signature"
)

var clueKinds = map[signature.Role]diagnose.ClueKind{
	signature.Cause:   diagnose.Cause,
	signature.Symptom: diagnose.Symptom,
	signature.Timeout: diagnose.Deadline,
}

// unescape undoes the quoting of a message within a JSON or logfmt line.
var unescape = strings.NewReplacer(`\"`, `"`, `\n`, " ", `\t`, " ")

// tolerated matches a tool's word that it goes on in spite of an error.
var tolerated = pattern.MustCompile(`(?i)will skip|\b(?:skipping|ignoring|ignored|continuing|proceeding|falling back|non-?fatal|best.effort)\b`)

// retries matches a script's word that it tries again.
var retries = pattern.MustCompile(`(?i)\b(?:retrying|will retry|trying again)\b`)

// clueOf returns the clue that one match makes, without its place and evidence.
func (in *inspection) clueOf(m signature.Match) diagnose.Clue {
	// The groups must not capture a part of a secret.
	m.Text = in.opts.Redactor.Redact(m.Text)
	s, captures := m.Signature, m.Captures()
	message := in.quote.message(m.Text)
	c := diagnose.Clue{
		Source: s.ID, Kind: clueKinds[s.Role], Category: s.Category, Retest: s.Retest, Generic: s.Generic, Transient: s.Transient,
		Summary: unescape.Replace(m.Summary()), Advice: m.Expand(s.Advice),
		Tolerated: tolerated.MatchString(message), Staged: testsOwn.MatchString(message),
		Message: message, Key: diagnose.ErrorKey(message), Count: 1,
		SourceFile: captures["file"], Limit: parseLimit(captures["limit"]),
	}
	// The same fault strikes in another place the next time.
	c.Identity = c.Summary
	for _, name := range []string{"zone", "host", "project"} {
		if place := captures[name]; place != "" {
			c.Identity = strings.ReplaceAll(c.Identity, place, "")
		}
	}
	if c.Kind == diagnose.Deadline {
		c.Category, c.Summary = diagnose.Timeout, cmp.Or(c.Summary, "time limit")
	}
	if name := cmp.Or(captures["leftover"], captures["leaked"]); name != "" {
		c.Resources = []string{name}
	}
	for _, name := range []string{"boskosType", "missing"} {
		in.facts[name] = cmp.Or(in.facts[name], captures[name])
	}
	return c
}

// parseLimit reads "2h0m0s" or "90 minutes". Anything else is 0, for unknown.
func parseLimit(text string) time.Duration {
	limit, _ := time.ParseDuration(strings.Replace(text, " minutes", "m", 1))
	return limit
}

// cluesIn returns the clues in a passage, such as a test's message, with one for each signature.
func (in *inspection) cluesIn(src source, phase diagnose.Phase, lines logline.Lines) []diagnose.Clue {
	var clues []diagnose.Clue
	for i, line := range lines {
		for _, m := range in.set.Match(line.Text) {
			_, isClue := clueKinds[m.Signature.Role]
			if !isClue || !m.Signature.CountsIn(phase) || slices.ContainsFunc(clues, func(c diagnose.Clue) bool { return c.Source == m.Signature.ID }) {
				continue
			}
			c := in.clueOf(m)
			c.ToFailure = len(lines) - 1 - i
			c.Evidence = in.quote.excerpt(src, lines[i:i+1].Trim(), 0, matched(m))
			clues = append(clues, c)
		}
	}
	return clues
}

func matched(m signature.Match) string {
	start, end := m.Span()
	return m.Text[start:end]
}

// cluesOf returns a clue for each burst in a log.
func (in *inspection) cluesOf(l *scannedLog) []diagnose.Clue {
	timeline := l.steps.Timeline()
	var clues []diagnose.Clue
	for _, s := range l.ordered {
		for _, b := range s.bursts {
			c := in.burstClue(l, b)
			c.Phase, c.ClearsPrevious = l.phaseAt(timeline, b.first)
			if l.cleanup > 0 && b.first > l.cleanup && timeline.At(b.first).Line < l.cleanup && !c.Category.IsCodeFault() {
				c.Phase = diagnose.PhaseDown
			}
			// What the set-up has to delete is an earlier run's.
			c.ClearsPrevious = c.ClearsPrevious || c.Phase == diagnose.PhaseUp && c.Category == diagnose.TeardownFailed && len(c.Resources) > 0
			if b.samples[0].Signature.CountsIn(c.Phase) {
				clues = append(clues, c)
			}
		}
	}
	return clues
}

func (in *inspection) burstClue(l *scannedLog, b *burst) diagnose.Clue {
	// The first error of an outage often names no host, while the next does.
	telling := b.samples[0]
	if i := slices.IndexFunc(b.samples, func(s sample) bool { return s.Signature.Role != signature.Symptom || len(s.Captures()) > 0 }); i >= 0 {
		telling = b.samples[i]
	}
	c := in.clueOf(telling.Match)
	for _, s := range b.samples[1:] {
		if len(c.Resources) == 0 {
			break
		}
		captures := s.Captures()
		if name := cmp.Or(captures["leftover"], captures["leaked"]); name != "" && !slices.Contains(c.Resources, name) {
			c.Resources = append(c.Resources, name)
		}
	}
	c.First, c.Last, c.At = l.position(b.first), l.position(b.last), l.timeOf(b.stamped)
	c.Line, c.Count, c.ErrorsAfter = b.first, b.count, l.errors-b.errorsAtFirst
	c.ToFailure, c.Recovered = cmp.Or(b.failedAt, l.Lines)-b.last, b.recovered
	// A retry that had failed would have printed the error again.
	c.Tolerated = c.Tolerated || b.count == 1 && c.Transient && len(b.after) > 0 && retries.MatchString(b.after[0].Text)
	lines, focus := b.passage()
	c.Evidence = in.quote.excerpt(l.source, lines, focus, matched(b.samples[0].Match))
	if c.Kind == diagnose.Cause && (c.Generic || c.Category == diagnose.Unknown) {
		c.Hint = in.hints.ofText(lines[min(focus, len(lines)):].String())
	}
	return c
}

// passage returns the lines that show a burst, and which of them is its first match.
func (b *burst) passage() (lines logline.Lines, focus int) {
	first := b.samples[0]
	own := logline.Line{Number: first.number, Text: first.Text}
	switch first.Signature.Role {
	case signature.Symptom:
		const most = 3
		var shown []string
		for _, s := range b.samples {
			if key := diagnose.ErrorKey(s.Text); len(shown) < most && !slices.Contains(shown, key) {
				shown, lines = append(shown, key), append(lines, logline.Line{Number: s.number, Text: s.Text})
			}
		}
		return lines, 0
	case signature.Timeout:
		// What the job printed last is what it was waiting for.
		return b.leadUp(own, 2)
	default:
	}
	// A check or a make target says that it failed after it has said why.
	if first.Signature.Generic && first.Signature.Category == diagnose.Build && !first.Signature.Transient {
		return b.leadUp(own, maxExcerptLines-1)
	}
	if n := len(b.before); n > 0 && strings.HasSuffix(strings.TrimSpace(b.before[n-1].Text), ":") {
		lines = append(lines, b.before[n-1])
	}
	focus, lines = len(lines), append(lines, own)
	for _, next := range b.after {
		// A blank line or a logger's header begins another message.
		if strings.TrimSpace(next.Text) == "" || strings.TrimSpace(header.FindString(next.Text)) != "" {
			break
		}
		lines = append(lines, next)
	}
	return lines.Trim(), focus
}

// leadUp returns a line after up to n of those before it that are not blank.
func (b *burst) leadUp(own logline.Line, n int) (lines logline.Lines, focus int) {
	lines = slices.DeleteFunc(slices.Clone(b.before), func(l logline.Line) bool { return strings.TrimSpace(l.Text) == "" })
	lines = append(lines[max(0, len(lines)-n):], own).Trim()
	return lines, len(lines) - 1
}

// phaseAt returns the phase in which a line was printed, where the steps tell it.
func (l *scannedLog) phaseAt(timeline steps.Timeline, line int) (phase diagnose.Phase, clearsPrevious bool) {
	step := timeline.At(line)
	report, up := l.firstLine["closingReport"], l.lastLine["clusterUp"]
	switch {
	case l.phase != "":
		return l.phase, false
	case report != 0 && line >= report:
		// The runner's closing report repeats errors of any phase.
		return "", false
	case step.Phase == steps.Up && step.Line < up && up < line:
		// A plain script announces that it creates a cluster, but not what it does next.
		return "", false
	}
	return diagnose.Phase(step.Phase), step.ClearsPrevious
}

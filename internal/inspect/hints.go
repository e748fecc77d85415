package inspect

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/diagnose/builtin"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
	"github.com/scalewarden/scalewarden/internal/rank"
	"github.com/scalewarden/scalewarden/internal/scan"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// A hinter guesses at the category of a failure that no signature explains.
type hinter struct{ wordings, commands *signature.Set }

var builtinHinter = sync.OnceValues(func() (hinter, error) {
	compile := func(list []signature.Signature, err error) (*signature.Set, error) {
		if err != nil {
			return nil, err
		}
		return signature.Compile(list)
	}
	wordings, wordingsErr := compile(builtin.Hints())
	commands, commandsErr := compile(builtin.Commands())
	return hinter{wordings, commands}, errors.Join(wordingsErr, commandsErr)
})

func hintOf(s *signature.Signature) *diagnose.Hint {
	return &diagnose.Hint{Source: s.ID, Category: s.Category, Summary: s.Summary, Generic: s.Generic}
}

// ofText returns the first category that the wording of a text suggests, or nil.
func (h hinter) ofText(text string) *diagnose.Hint {
	matches := h.wordings.Match(text)
	if len(matches) == 0 {
		return nil
	}
	// The text's first line may say no more than its signature did.
	s := matches[0].Signature
	if i := slices.IndexFunc(matches, func(m signature.Match) bool { return m.Signature.Category.IsInfrastructure() }); i >= 0 && !s.Category.IsCodeFault() {
		s = matches[i].Signature
	}
	return hintOf(s)
}

var (
	// echo matches a command as a shell or a CI system shows it, without the variables set for it.
	echo = regexp.MustCompile(`^(?:\++|\$|##\[group\]Run) (?:(?:\w+=\S*|timeout \S+|time|env|exec|retry|(?:ba)?sh) )*(\S.*)`)
	// shellWork matches the commands with which a script handles a result.
	shellWork = regexp.MustCompile(`^(?:\w+=|'?\[|(?:echo|printf|set|local|return|exit|true|tee|sleep|date|tar|grep)\b)`)
	// makeFailure matches make's word that a target failed.
	makeFailure = regexp.MustCompile(`make(?:\[\d+\])?: \*\*\* \[(?:\S+:\d+: )?(\S+)\] Error`)
	// runnerFailure matches kubetest's word that a command failed.
	runnerFailure = regexp.MustCompile(`Something went wrong: .*?error during (.+?): exit status`)
	// retrying matches an error that its tool does not take for the end.
	retrying = regexp.MustCompile(`(?i)\bwarn|retrying|will retry|ignor(?:ed|ing)|falling back`)
	// complains matches a line that tells of trouble.
	complains = regexp.MustCompile(`(?i)(?:^|[^\w/.-])(?:errors?|fail\w*|fatal|cannot|could not|unable|denied|refused|exceeded|expired|killed|broken|closed)\b`)
)

// passageHint returns what a passage's wording suggests, or nil. A tool often
// says on one line what failed and on a neighbour why, and the reason counts for more.
func (in *inspection) passageHint(e rank.Excerpt) *diagnose.Hint {
	focus := e.Focus
	// The lines of a diff are source code, whatever they say.
	if i := slices.IndexFunc(e.Lines, func(l scan.Line) bool { return strings.HasPrefix(l.Text, "@@ -") }); i >= 0 && e.Lines[i].Number < focus.Number {
		focus = e.Lines[i]
	}
	lines := e.Lines
	for i, l := range e.Lines {
		// What the run got past is no reason.
		if l.Number < focus.Number && slices.ContainsFunc(in.set.Match(logline.Clip(l.Text)), isRecovery) {
			lines = e.Lines[i+1:]
		}
	}
	var best *diagnose.Hint
	for _, l := range append([]scan.Line{focus}, lines...) {
		text := logline.Clip(l.Text)
		neighbour := l.Number != focus.Number
		if neighbour && (echo.MatchString(text) || retrying.MatchString(text) || l.Number < focus.Number && !complains.MatchString(text)) {
			continue
		}
		line := in.quote.message(text)
		if hint := in.hints.ofText(line); hint != nil && (best == nil || !best.GivesReason() && hint.GivesReason()) {
			best, hint.Line = hint, line
		}
	}
	return best
}

// commandHint returns what the command that printed a line is for, or nil. That is the
// innermost make target or step that failed after it, or else the last command echoed before it.
func (in *inspection) commandHint(tail []scan.Line, number int) *diagnose.Hint {
	const makeReach = 40
	at, ok := slices.BinarySearchFunc(tail, number, func(l scan.Line, number int) int { return l.Number - number })
	if !ok {
		return nil
	}
	var commands []string
	for _, l := range tail[at:min(at+makeReach, len(tail))] {
		if m := makeFailure.FindStringSubmatch(logline.Clip(l.Text)); m != nil {
			commands = append(commands, "make "+m[1])
		} else if m := runnerFailure.FindStringSubmatch(logline.Clip(l.Text)); m != nil {
			commands = append(commands, m[1])
		}
	}
	for _, l := range slices.Backward(tail[:at+1]) {
		if m := echo.FindStringSubmatch(logline.Clip(l.Text)); m != nil && !shellWork.MatchString(m[1]) {
			commands = append(commands, m[1])
			break
		}
	}
	for _, command := range commands {
		if matches := in.hints.commands.Match(command); len(matches) > 0 {
			hint := hintOf(matches[0].Signature)
			hint.Line = in.quote.message(command)
			return hint
		}
	}
	return nil
}

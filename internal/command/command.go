// Package command reads the bot's own commands out of a comment. Prow's
// commands, such as /test, are matched by Prow's code instead.
package command

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Origin says who asked, and where. It is comparable, so that a request can be
// a key of a work queue, which folds a doubled delivery.
type Origin struct {
	Thread ident.Thread
	IsPR   bool
	// CommentID identifies the request however often it is delivered.
	CommentID int64
	// Index tells apart the commands of one comment.
	Index int
	User  string
	At    time.Time
}

// Verb is a subcommand of /pool.
type Verb string

// The subcommands of /pool.
const (
	Show   Verb = "show"
	Cancel Verb = "cancel"
	Bump   Verb = "bump"
	Pause  Verb = "pause"
	Resume Verb = "resume"
)

// Verbs lists the subcommands that are typed after /pool.
func Verbs() []Verb { return []Verb{Cancel, Bump, Pause, Resume} }

// Pool is a /pool command.
type Pool struct {
	Origin
	// Verb is Show when the first word is no subcommand. That word then starts
	// Args: it names a pool, or is mistyped.
	Verb Verb
	// Args is the rest of the line.
	Args string
}

// Diagnose is a /diagnose command.
type Diagnose struct {
	Origin
	// Target is a job's name, a link, or empty.
	Target string
}

// Commands are the requests of one comment.
type Commands struct {
	Pool     []Pool
	Diagnose []Diagnose
}

// Send hands each command to the function of its kind, and joins their errors.
func (c Commands) Send(pool func(Pool) error, diagnose func(Diagnose) error) (err error) {
	for _, cmd := range c.Pool {
		err = errors.Join(err, pool(cmd))
	}
	for _, cmd := range c.Diagnose {
		err = errors.Join(err, diagnose(cmd))
	}
	return err
}

const (
	// MaxPerComment is how many commands of one comment count.
	MaxPerComment = 5
	// maxArgs bounds what a queued command holds on to, in bytes.
	maxArgs = 2048
)

var (
	commandLine  = regexp.MustCompile(`(?i)^/(pool|diagnose)(?:[ \t]+(.*))?$`)
	fenceLine    = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})(.*)$")
	markdownLink = regexp.MustCompile(`^\[.*\]\((\S+)\)$`)
)

// Parse returns the commands in a comment's body. As in Prow, a command starts
// its line. One inside a code fence is a quotation, and does not count.
func Parse(origin Origin, body string) Commands {
	var found Commands
	var fence string
	for line := range strings.Lines(body) {
		line = strings.TrimRight(line, " \t\r\n")
		if m := fenceLine.FindStringSubmatch(line); m != nil {
			fence = afterFenceLine(fence, m[1], m[2])
		}
		m := commandLine.FindStringSubmatch(line)
		if m == nil || fence != "" {
			continue
		}
		args := strings.Clone(strings.ToValidUTF8(m[2][:min(len(m[2]), maxArgs)], ""))
		if strings.EqualFold(m[1], "pool") {
			found.Pool = append(found.Pool, parsePool(origin, args))
		} else {
			found.Diagnose = append(found.Diagnose, Diagnose{Origin: origin, Target: unwrap(args)})
		}
		if origin.Index++; origin.Index == MaxPerComment {
			break
		}
	}
	return found
}

// afterFenceLine returns the fence that is open after a line of marks and rest.
func afterFenceLine(open, marks, rest string) string {
	switch {
	case open == "" && !strings.Contains(rest, "`"):
		return marks
	case open != "" && rest == "" && strings.HasPrefix(marks, open):
		return ""
	}
	return open
}

func parsePool(origin Origin, args string) Pool {
	word, rest, _ := strings.Cut(strings.ReplaceAll(args, "\t", " "), " ")
	if verb := Verb(strings.ToLower(word)); verb == Show || slices.Contains(Verbs(), verb) {
		return Pool{Origin: origin, Verb: verb, Args: strings.TrimSpace(rest)}
	}
	return Pool{Origin: origin, Verb: Show, Args: args}
}

// unwrap takes a target out of the Markdown that people paste it in.
func unwrap(target string) string {
	if m := markdownLink.FindStringSubmatch(target); m != nil {
		return m[1]
	}
	return strings.Trim(target, "`<>")
}

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	gogithub "github.com/google/go-github/v62/github"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// screen prints what happens, and lets the story wait until something has been printed.
type screen struct {
	mu    sync.Mutex
	out   io.Writer
	shown shown
	// changed is closed and replaced whenever something is printed.
	changed chan struct{}
}

// shown is what the screen has told of each pull request, by its number.
type shown struct {
	statuses map[int]prowapi.ProwJobStatus
	// said is all that the bot has written.
	said map[int]string
}

type condition func(shown) bool

func newScreen(out io.Writer) *screen {
	return &screen{out: out, changed: make(chan struct{}), shown: shown{map[int]prowapi.ProwJobStatus{}, map[int]string{}}}
}

// print needs s.mu to be held.
func (s *screen) print(format string, args ...any) {
	fmt.Fprintln(s.out, inert.Terminal(fmt.Sprintf(format, args...)))
	close(s.changed)
	s.changed = make(chan struct{})
}

// close silences the screen, so that shutting down prints nothing.
func (s *screen) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = io.Discard
}

func (s *screen) narrate(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.print("\n== %s", strings.ReplaceAll(text, "\n", "\n   "))
}

func (s *screen) problem(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.print("error: %s", text)
}

func (s *screen) status(pr int, status prowapi.ProwJobStatus) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown.statuses[pr] = status
	if status.Description != "" {
		s.print("PR %d  status: %s", pr, status.Description)
	}
}

func (s *screen) event(event fakegithub.Event) {
	var e gogithub.IssueCommentEvent
	if event.Type != "issue_comment" || json.Unmarshal(event.Body, &e) != nil {
		return
	}
	pr, author := e.GetIssue().GetNumber(), e.GetComment().GetUser().GetLogin()
	s.mu.Lock()
	defer s.mu.Unlock()
	if author != fakegithub.AppLogin {
		s.print("PR %d  %s: %s", pr, author, e.GetComment().GetBody())
		return
	}
	s.shown.said[pr] += e.GetComment().GetBody()
	if action := fakegithub.Action(e.GetAction()); action == fakegithub.Removed {
		s.print("PR %d  %s deleted its earlier comment", pr, author)
	} else {
		s.print("PR %d  %s %s a comment:\n%s\n", pr, author, action, readable(e.GetComment().GetBody()))
	}
}

var (
	markup = regexp.MustCompile(`(?s)<!--.*?-->\n?|</?(?:sub|details|summary)>`)
	link   = regexp.MustCompile(`\]\((http[^)]+)\)`)
)

// readable returns a comment without its HTML, and with its addresses at its foot.
func readable(comment string) string {
	var addresses []string
	comment = link.ReplaceAllStringFunc(markup.ReplaceAllString(comment, ""), func(match string) string {
		address := link.FindStringSubmatch(match)[1]
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		return fmt.Sprintf("][%d]", slices.Index(addresses, address)+1)
	})
	comment = strings.TrimSpace(comment) + "\n"
	for i, address := range addresses {
		comment += fmt.Sprintf("\n[%d]: %s", i+1, inert.Cut(address, 120))
	}
	return "  │ " + strings.ReplaceAll(strings.TrimSpace(comment), "\n", "\n  │ ")
}

// settle returns once nothing has been printed for the given time.
func (s *screen) settle(ctx context.Context, quiet time.Duration) {
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(quiet):
			return
		case <-ctx.Done():
			return
		}
	}
}

// await waits until all conditions hold. It gives up after long enough for the slowest machine.
func (s *screen) await(ctx context.Context, what string, conditions ...condition) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for {
		s.mu.Lock()
		waiting, changed := slices.ContainsFunc(conditions, func(holds condition) bool { return !holds(s.shown) }), s.changed
		s.mu.Unlock()
		if !waiting {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		}
	}
}

package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// story has two pull requests want one pool: one waits, the first fails and is
// diagnosed, and the second starts.
func (w *world) story(ctx context.Context) error {
	w.screen.narrate("This is the real bot, between a Prow in memory and a stand-in for GitHub.\n" +
		"No job really runs: the logs are samples, written for this demo.")
	first := w.github.OpenPR(repo, fakegithub.PullRequest{
		Author: "author-a", Title: "Serve pod lists without the cache", Files: map[string]string{"pkg/registry/pods.go": "package registry\n"},
	})
	second := w.github.OpenPR(repo, fakegithub.PullRequest{
		Author: "author-b", Title: "Batch the scheduler's writes", Files: map[string]string{"pkg/scheduler/bind.go": "package scheduler\n"},
	})

	w.screen.narrate("1. The pool is free, so the first scale job starts at once, with no comment.")
	w.github.Comment(first, "author-a", "/test "+jobName)
	if err := w.screen.await(ctx, "the first job to start", started(first)); err != nil {
		return err
	}

	w.screen.narrate("2. A second PR wants the same pool. Its job is held, and it is told why.")
	w.github.Comment(second, "author-b", "/test "+jobName)
	if err := w.screen.await(ctx, "the second PR to be told", told(second, "is waiting"), held(second)); err != nil {
		return err
	}

	w.screen.narrate("3. The first job fails and is diagnosed. The second starts by itself.")
	if err := w.finish("slo"); err != nil {
		return err
	}
	return w.screen.await(ctx, "the diagnosis and the second job's start",
		told(first, "slo-violation"), started(second), told(second, "has its turn"))
}

func started(pr ident.Thread) condition {
	return func(s shown) bool { return s.statuses[pr.Number].State == prowapi.PendingState }
}

func held(pr ident.Thread) condition {
	return func(s shown) bool { return strings.HasPrefix(s.statuses[pr.Number].Description, "Held") }
}

// told holds once the bot has said something on a pull request.
func told(pr ident.Thread, words string) condition {
	return func(s shown) bool { return strings.Contains(s.said[pr.Number], words) }
}

const help = `Your turn. You are an admin of the pool, whose page is %s/pools/scale
  /pool                       comment on PR 2; any text will do
  1 /test pull-project-scale  comment on PR 1
  pass                        let the running job pass
  fail [slo|quota|test]       let it fail, with one of the sample logs
  quit                        or Ctrl-D
Also try /diagnose, /retest, /pool cancel, /pool bump, /pool pause REASON and /pool resume.`

// quietTime is how long the screen must be still before the console reads on, so
// that piped commands get their answers. Some comments rightly get none.
const quietTime = 1500 * time.Millisecond

// console obeys the lines of in until they end.
func (w *world) console(ctx context.Context, in io.Reader) error {
	w.screen.narrate(fmt.Sprintf(help, w.botURL))
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			lines <- strings.TrimSpace(scanner.Text())
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case line, ok := <-lines:
			if !ok || line == "quit" || line == "exit" {
				return nil
			}
			if line == "help" {
				w.screen.narrate(fmt.Sprintf(help, w.botURL))
			} else if err := w.obey(line); err != nil {
				w.screen.narrate(err.Error())
			} else {
				w.screen.settle(ctx, quietTime)
			}
		}
	}
}

// obey ends the running job, or posts a line as the user's comment.
func (w *world) obey(line string) error {
	word, rest, _ := strings.Cut(line, " ")
	switch rest = strings.TrimSpace(rest); word {
	case "":
		return nil
	case "pass":
		return w.finish(passingSample)
	case "fail":
		return w.finish(cmp.Or(rest, "slo"))
	}
	number, err := strconv.Atoi(word)
	switch {
	case err != nil:
		number, rest = 2, line
	case number != 1 && number != 2:
		return fmt.Errorf("there is no PR %d, only 1 and 2", number)
	case rest == "":
		return fmt.Errorf("say what to post, as in: %d /pool", number)
	}
	w.github.Comment(ident.Thread{Repo: repo, Number: number}, you, rest)
	return nil
}

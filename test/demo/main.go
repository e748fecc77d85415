// Demo plays scalewarden's main story on one machine, with no cluster and no
// credentials: the real server, handlers and controllers, between a Prow in
// memory and a stand-in for GitHub. It then takes comments from the keyboard.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdin, os.Stdout)
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, in io.Reader, out io.Writer) error {
	w, err := start(ctx, newScreen(out))
	if err != nil {
		return err
	}
	defer w.stop()
	if err := w.story(ctx); err != nil {
		return err
	}
	return w.console(ctx, in)
}

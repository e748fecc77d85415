// Scalewarden starts scale jobs only when their pool can take them, and explains
// the ones that fail.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/scalewarden/scalewarden/internal/cli/audit"
	"github.com/scalewarden/scalewarden/internal/cli/bypass"
	"github.com/scalewarden/scalewarden/internal/cli/checkconfig"
	"github.com/scalewarden/scalewarden/internal/cli/diagnose"
	"github.com/scalewarden/scalewarden/internal/cli/index"
	"github.com/scalewarden/scalewarden/internal/cli/initconfig"
	"github.com/scalewarden/scalewarden/internal/cli/serve"
	"github.com/scalewarden/scalewarden/internal/inert"
)

// version is set by the linker. Without it, the module's own version counts.
var version string

func main() {
	root := rootCommand()
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	cmd, _, err := root.Find(os.Args[1:])
	drains := err == nil && cmd.Name() == "serve"
	go func() {
		awaitInterruption(signals, cancel, drains)
		os.Exit(130)
	}()
	if err := root.ExecuteContext(ctx); err != nil {
		// An error may quote a file, a link or a server's answer.
		fmt.Fprintln(os.Stderr, inert.Terminal(err.Error()))
		os.Exit(1)
	}
}

// awaitInterruption cancels the command at the first signal, and returns when the
// process must end: at a second signal, or soon after the first unless the command
// drains, since a read of standard input cannot be cancelled. The default action of
// a signal is of no use, because Prow's packages catch it as they are initialized.
func awaitInterruption(signals <-chan os.Signal, cancel func(), drains bool) {
	<-signals
	cancel()
	var grace <-chan time.Time
	if !drains {
		grace = time.After(time.Second)
	}
	select {
	case <-signals:
	case <-grace:
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "scalewarden",
		Short: "Admit scale jobs to shared pools, and explain the ones that fail",
		Example: `  scalewarden diagnose gs://ci-logs/logs/ci-scale/1234
  scalewarden audit --config-path config.yaml --job-config-path jobs/`,
		Version:       describeVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		diagnose.Command(), index.Command(), audit.Command(), initconfig.Command(),
		checkconfig.Command(), serve.Command(), bypass.Command(),
		&cobra.Command{
			Use: "version", Short: "Print the version", Args: cobra.NoArgs,
			Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), root.Version) },
		},
	)
	return root
}

func describeVersion() string {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	return fmt.Sprintf("scalewarden %s %s/%s %s", v, runtime.GOOS, runtime.GOARCH, runtime.Version())
}

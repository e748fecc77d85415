// Package diagnose is the diagnose subcommand.
package diagnose

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/cli/reading"
	"github.com/scalewarden/scalewarden/internal/crossrun"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/history"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/report"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// format is a value of --output.
type format string

const (
	text     format = "text"
	markdown format = "markdown"
	json     format = "json"
)

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "text|markdown|json" }
func (f *format) Set(value string) error {
	return strictyaml.OneOf(f, []byte(value), text, markdown, json)
}

type options struct {
	output  format
	explain bool
	history string
	reading reading.Flags
}

// Command returns the subcommand.
func Command() *cobra.Command {
	o := options{output: text}
	cmd := &cobra.Command{
		Use:   "diagnose [flags] TARGET",
		Short: "Find the first cause of a failed run",
		Long: `Find the first cause of a failed run, with its proof and what to do next.

TARGET is a Spyglass or gcsweb link, a gs://, s3:// or https:// address, a run's
folder, one log or JUnit file, a Sonobuoy tarball, or - for standard input.
Public buckets need no credentials. The exit status is 0 whenever the run could
be read, whether it passed or failed.`,
		Example: `  scalewarden diagnose https://prow.example.com/view/gs/ci-logs/logs/ci-scale/1234
  scalewarden diagnose --output markdown gs://ci-logs/logs/ci-scale/1234
  scalewarden diagnose --explain --signatures mine.yaml build-log.txt
  go test ./... 2>&1 | scalewarden diagnose -`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("diagnose takes one TARGET (a link, a folder, a file, or - for standard input), and got %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.VarP(&o.output, "output", "o", "the form of the diagnosis")
	flags.BoolVar(&o.explain, "explain", false, "also show everything that matched, and why the cause won")
	flags.StringVar(&o.history, "history", "", "compare the run with those that \"scalewarden index\" recorded in `FILE`")
	o.reading.Register(cmd)
	// The flag is defined above, so this cannot fail.
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"text", "markdown", "json"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (o *options) run(cmd *cobra.Command, target string) error {
	inspectOpts, err := o.reading.Inspect()
	if err != nil {
		return err
	}
	opener, err := o.reading.Opener(cmd)
	if err != nil {
		return err
	}
	run, err := opener.Open(cmd.Context(), target)
	if err != nil {
		return reading.WithHint(err, target)
	}
	d, err := o.diagnose(cmd.Context(), run, inspectOpts, cmd.ErrOrStderr())
	if err != nil {
		return reading.WithHint(err, target)
	}

	out := cmd.OutOrStdout()
	opts := report.Options{Links: run.Links, Explain: o.explain, Color: reading.IsTerminal(out) && os.Getenv("NO_COLOR") == ""}
	switch o.output {
	case json:
		err = report.JSON(out, d, opts)
	case markdown:
		_, err = fmt.Fprintln(out, report.Markdown(d, opts))
	default:
		_, err = fmt.Fprint(out, report.Text(d, opts))
	}
	return err
}

func (o *options) diagnose(ctx context.Context, run *artifacts.Run, opts inspect.Options, stderr io.Writer) (*diagnose.Diagnosis, error) {
	if o.history == "" {
		return inspect.Run(ctx, run, opts)
	}
	log := reading.Warnings(stderr)
	if _, err := os.Stat(o.history); errors.Is(err, fs.ErrNotExist) {
		log.Info("starting an empty history; \"scalewarden index\" fills it", "file", o.history)
	}
	index, err := history.Open(ctx, o.history, history.Options{Log: log})
	if err != nil {
		return nil, err
	}
	defer index.Close()
	return crossrun.New(crossrun.Options{Index: index, Log: log}).Diagnose(ctx, run, crossrun.Request{Inspect: opts})
}

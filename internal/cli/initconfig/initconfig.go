// Package initconfig is the init subcommand.
package initconfig

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/scalewarden/scalewarden/internal/cli/audit"
	"github.com/scalewarden/scalewarden/internal/starter"
)

// Command returns the subcommand.
func Command() *cobra.Command {
	var (
		in    audit.Inputs
		path  string
		force bool
	)
	cmd := &cobra.Command{
		Use:   "init --config-path FILE --job-config-path DIR",
		Short: "Write a starter config from a Prow config",
		Long: `Write a commented operator's config, in observe mode, with the pools that a Prow
config implies. Then print the changes to Prow's config that enforcing needs, as a
patch. Prow's files are only read.`,
		Example: `  scalewarden init --config-path config/prow/config.yaml --job-config-path config/jobs > enforce.patch
  git apply enforce.patch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			prow, opts, err := in.Load()
			if err != nil {
				return err
			}
			s, err := starter.New(prow, opts)
			if err != nil {
				return err
			}
			if err := write(path, s.Config, force); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s.\n", path)
			_, err = io.WriteString(cmd.OutOrStdout(), s.Changes)
			return err
		},
	}
	in.AddFlags(cmd)
	cmd.Flags().StringVar(&path, "warden-config", "warden.yaml", "the `file` to write")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return cmd
}

func write(path string, data []byte, replace bool) error {
	mode := os.O_EXCL
	if replace {
		mode = os.O_TRUNC
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists: replace it with --force, or name another file with --warden-config", path)
	} else if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// Package audit is the audit subcommand.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/audit"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// errFindings makes the exit code 1.
var errFindings = errors.New("the audit has findings")

type format string

const (
	asText format = "text"
	asJSON format = "json"
)

func (f *format) String() string        { return string(*f) }
func (f *format) Type() string          { return "text|json" }
func (f *format) Set(text string) error { return strictyaml.OneOf(f, []byte(text), asText, asJSON) }

// Command returns the subcommand.
func Command() *cobra.Command {
	var (
		in           Inputs
		wardenConfig string
		output       = asText
	)
	cmd := &cobra.Command{
		Use:   "audit --config-path FILE --job-config-path DIR",
		Short: "Find the jobs in a Prow config that can collide",
		Long: `Find the jobs in a Prow config that can collide in a shared project, Boskos pool or
cloud account, and the settings that let a job past admission. Each finding has its
file, its job and the YAML that fixes it. The exit code is 1 if there are any.`,
		Example: `  scalewarden audit --config-path config/prow/config.yaml --job-config-path config/jobs
  scalewarden audit --config-path config.yaml --job-config-path jobs \
    --warden-config warden.yaml --exemptions exemptions.yaml --output json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			prow, opts, err := in.Load()
			if err != nil {
				return err
			}
			if wardenConfig != "" {
				if opts.Pools, err = readPools(wardenConfig); err != nil {
					return err
				}
			}
			report := audit.Run(prow, opts)
			if output == asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				err = encoder.Encode(report)
			} else {
				err = report.WriteText(cmd.OutOrStdout())
			}
			if err == nil && report.Count() > 0 {
				cmd.SilenceUsage = true
				return errFindings
			}
			return err
		},
	}
	in.AddFlags(cmd)
	cmd.Flags().StringVar(&wardenConfig, "warden-config", "", "the operator's `file`; without it the pools are inferred")
	cmd.Flags().VarP(&output, "output", "o", "the form of the report")
	return cmd
}

func readPools(path string) ([]config.Pool, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the warden config: %w", err)
	}
	operator, err := config.ParseOperator(path, data)
	if err != nil {
		return nil, err
	}
	return operator.SortedPools(), nil
}

// Inputs are the files that both audit and init read.
type Inputs struct {
	config       string
	jobConfigs   []string
	boskosConfig string
	exemptions   string
}

// AddFlags adds the flags that name the files.
func (in *Inputs) AddFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&in.config, "config-path", "", "Prow's config `file` (required)")
	flags.StringArrayVar(&in.jobConfigs, "job-config-path", nil, "a folder or file of Prow's jobs, by its `path`; may be repeated")
	flags.StringVar(&in.boskosConfig, "boskos-config", "", "Boskos's config or its ConfigMap, a `file` that gives the pools' sizes")
	flags.StringVar(&in.exemptions, "exemptions", "", "a `file` that lists the findings to accept")
}

// Load reads the files.
func (in *Inputs) Load() (prow *audit.Prow, opts audit.Options, err error) {
	if in.config == "" {
		return nil, opts, errors.New("--config-path is required: it names Prow's config.yaml")
	}
	if in.boskosConfig != "" {
		if opts.BoskosSizes, err = audit.ReadBoskosSizes(in.boskosConfig); err != nil {
			return nil, opts, err
		}
	}
	if in.exemptions != "" {
		if opts.Exemptions, err = audit.ReadExemptions(in.exemptions); err != nil {
			return nil, opts, err
		}
	}
	prow, err = audit.Load(in.config, in.jobConfigs)
	if err == nil && len(prow.Jobs) == 0 {
		err = fmt.Errorf("%s has no jobs: give their folder with --job-config-path", in.config)
	}
	return prow, opts, err
}

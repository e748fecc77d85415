// Package checkconfig is the check-config subcommand.
package checkconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// kind is which of the two config files one is.
type kind string

const (
	operator kind = "operator"
	repo     kind = "repo"
)

func (k *kind) String() string        { return string(*k) }
func (k *kind) Type() string          { return "operator|repo" }
func (k *kind) Set(text string) error { return strictyaml.OneOf(k, []byte(text), operator, repo) }

// Command returns the subcommand.
func Command() *cobra.Command {
	var forced kind
	cmd := &cobra.Command{
		Use:   "check-config FILE",
		Short: "Check the operator's or a repository's config file",
		Long: `Check a config file, and exit with 1 and each problem's line and cause if it is wrong.

A file in a .github folder is a repository's. Elsewhere its keys tell which kind it is.`,
		Example: `  scalewarden check-config .github/scalewarden.yaml
  scalewarden check-config --kind operator warden.yaml`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[0]
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			k := forced
			if k == "" {
				k = kindOf(path, data)
			}
			if k == operator {
				_, err = config.ParseOperator(path, data)
			} else {
				_, err = config.ParseRepo(path, data)
			}
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%s is a valid %s config.\n", path, k)
			}
			return err
		},
	}
	cmd.Flags().Var(&forced, "kind", "which file this is, where its place and keys do not tell")
	return cmd
}

func kindOf(path string, data []byte) kind {
	if abs, err := filepath.Abs(path); err == nil && filepath.Base(filepath.Dir(abs)) == ".github" {
		return repo
	}
	// A file that is not YAML gets the same error as either kind.
	var top map[string]yaml.Node
	_ = yaml.Unmarshal(data, &top)
	operatorKeys := strictyaml.Keys[config.Operator]()
	allKeys := append(strictyaml.Keys[config.Repo](), operatorKeys...)
	for key := range top {
		if slices.Contains(operatorKeys, strictyaml.Nearest(key, allKeys)) {
			return operator
		}
	}
	return repo
}

// Package bypass is the bypass subcommand.
package bypass

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/prow/jobconfig"
	"github.com/scalewarden/scalewarden/internal/prow/kube"
)

type flags struct {
	wardenConfig, configPath, jobConfigPath, kubeconfig string
	dryRun, force                                       bool
}

// Command returns the subcommand.
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "bypass POOL",
		Short: "Prepare a pool to run without the bot",
		Long: `Prepare a pool to run without the bot, and print the change to Prow's config that follows.

plank counts each queue by itself, so giving the hold queue capacity while a job
runs in the real queue books the pool twice. bypass pauses the pool, and moves its
unfinished jobs back to the hold queue. Running jobs go on running.

It changes nothing without --dry-run=false, and is safe to repeat.`,
		Example: `  scalewarden bypass aws-5k --warden-config warden.yaml \
    --config-path config.yaml --job-config-path jobs --dry-run=false`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&f.wardenConfig, "warden-config", "", "the operator's config `file`")
	cmd.Flags().StringVar(&f.configPath, "config-path", "", "Prow's config `file`")
	cmd.Flags().StringVar(&f.jobConfigPath, "job-config-path", "", "the `path` of Prow's job config")
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig `file` whose current context has the ProwJobs")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", true, "only show what would be done")
	cmd.Flags().BoolVar(&f.force, "force", false, "go on although configured jobs still name the real queue")
	cobra.CheckErr(cmd.MarkFlagRequired("warden-config"))
	cobra.CheckErr(cmd.MarkFlagRequired("config-path"))
	return cmd
}

func (f flags) run(cmd *cobra.Command, name string) error {
	p, err := loadPool(f.wardenConfig, name)
	if err != nil {
		return err
	}
	cfg, err := jobconfig.Load(f.configPath, f.jobConfigPath)
	if err != nil {
		return err
	}
	m := mover{pool: p, capacities: cfg.Plank.JobQueueCapacities, dryRun: f.dryRun, force: f.force, now: time.Now(), out: cmd.OutOrStdout()}
	for _, job := range cfg.AllPeriodics() {
		m.configured = append(m.configured, jobconfig.Member(job.JobBase))
	}
	for _, job := range cfg.AllStaticPresubmits(nil) {
		m.configured = append(m.configured, jobconfig.Member(job.JobBase))
	}
	for _, job := range cfg.AllStaticPostsubmits(nil) {
		m.configured = append(m.configured, jobconfig.Member(job.JobBase))
	}
	if err := m.check(); err != nil {
		return err
	}

	client, err := kube.New(kube.Options{Kubeconfig: f.kubeconfig, Namespace: cfg.ProwJobNamespace, PodNamespace: cfg.PodNamespace})
	if err != nil {
		return err
	}
	return m.move(cmd.Context(), client)
}

func loadPool(path, name string) (config.Pool, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return config.Pool{}, err
	}
	operator, err := config.ParseOperator(path, data)
	if err != nil {
		return config.Pool{}, err
	}
	p, ok := operator.Pools[name]
	if !ok {
		return p, fmt.Errorf("%s has no pool %q; its pools are: %s", path, name, strings.Join(slices.Sorted(maps.Keys(operator.Pools)), ", "))
	}
	return p, nil
}

package jobconfig

import (
	"fmt"

	prowconfig "sigs.k8s.io/prow/pkg/config"
)

// Load reads Prow's config with Prow's own loader. jobConfigPath may be empty.
func Load(configPath, jobConfigPath string) (*prowconfig.Config, error) {
	var jobConfigs []string
	if jobConfigPath != "" {
		jobConfigs = []string{jobConfigPath}
	}
	cfg, err := prowconfig.Load(configPath, jobConfigs, nil, "")
	if err != nil {
		return nil, fmt.Errorf("loading Prow's config: %w", err)
	}
	return cfg, nil
}

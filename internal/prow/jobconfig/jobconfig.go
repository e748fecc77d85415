// Package jobconfig reads the bot's [prow.Settings] out of Prow's configuration.
// It is a package of its own because Prow's loader is slow to link.
package jobconfig

import (
	"cmp"
	"time"

	"github.com/robfig/cron/v3"
	prowconfig "sigs.k8s.io/prow/pkg/config"

	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// cronParser accepts what horologium does.
var cronParser = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

// Settings extracts the settings from a loaded config. It reads every job, so
// call it once for each load.
func Settings(cfg *prowconfig.Config) *prow.Settings {
	s := &prow.Settings{
		Capacities:  cfg.Plank.JobQueueCapacities,
		HiddenRepos: cfg.Deck.HiddenRepos,
		Presubmits:  map[ident.Repo][]prow.Presubmit{},
	}
	for _, p := range cfg.Periodics {
		s.Periodics = append(s.Periodics, Periodic(p))
	}
	for name, presubmits := range cfg.PresubmitsStatic {
		repo, err := ident.ParseRepo(name)
		if err != nil {
			continue // It is on Gerrit.
		}
		for i := range presubmits {
			p := &presubmits[i]
			s.Presubmits[repo] = append(s.Presubmits[repo], prow.Presubmit{
				Member: Member(p.JobBase), Context: p.Context,
				Required: p.ContextRequired(), AlwaysRun: p.AlwaysRun, RunsOn: p.CouldRun, TriggerMatches: p.TriggerMatches,
			})
		}
	}
	return s
}

// Member returns what tells whether a configured job uses a pool.
func Member(job prowconfig.JobBase) prow.Member {
	return prow.Member{Job: job.Name, Queue: job.JobQueueName, Usage: prow.UsageOf(job.Labels, job.Spec)}
}

// Periodic returns a configured periodic with its schedule.
func Periodic(p prowconfig.Periodic) prow.Periodic {
	out := prow.Periodic{Member: Member(p.JobBase), Interval: cmp.Or(p.GetInterval(), p.GetMinimumInterval())}
	if p.DecorationConfig != nil {
		out.Timeout = p.DecorationConfig.Timeout.Get()
	}
	// Prow's loader has refused a schedule that is set and does not parse.
	if schedule, err := cronParser.Parse(p.Cron); err == nil {
		out.Next = func(t time.Time) time.Time { return schedule.Next(t.UTC()) }
	}
	return out
}

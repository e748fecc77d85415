package jobconfig

import (
	"slices"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
)

func TestSettings(t *testing.T) {
	cfg, err := Load("testdata/config.yaml", "")
	if err != nil {
		t.Fatal(err)
	}
	s := Settings(cfg)
	if s.Capacities["real"] != 2 || !slices.Equal(s.HiddenRepos, []string{"security"}) {
		t.Errorf("got %+v", s)
	}

	nightly, hourly := s.Periodics[0], s.Periodics[1]
	elsewhere := time.Date(2030, 3, 12, 12, 0, 0, 0, time.FixedZone("", 5*3600))
	if got, want := nightly.Next(elsewhere), time.Date(2030, 3, 12, 17, 1, 0, 0, time.UTC); !got.Equal(want) {
		t.Errorf("the next tick is %v, want %v: schedules are in UTC", got, want)
	}
	if !slices.Equal(nightly.Usage.BoskosTypes, []string{"scale-project"}) {
		t.Errorf("the preset was not expanded: %+v", nightly.Usage)
	}
	if hourly.Next != nil || hourly.Interval != time.Hour {
		t.Errorf("got %+v", hourly)
	}

	unit := s.Presubmits[ident.Repo{Org: "example", Name: "project"}][0]
	if unit.Context != "pull-unit" || !unit.Required || !unit.AlwaysRun || !unit.RunsOn("main") || unit.RunsOn("release") {
		t.Errorf("got %+v", unit)
	}
	if !unit.TriggerMatches("/test pull-other pull-unit") || unit.TriggerMatches("/retest") {
		t.Error("want only a comment that names the job to match")
	}
}

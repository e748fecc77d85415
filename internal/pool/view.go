package pool

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// RecentWindow is how far back a View's Recent reaches.
	RecentWindow = 7 * 24 * time.Hour
	// maxRecent bounds a View's Recent.
	maxRecent = 200
)

// View is a pool as people see it. It holds nothing of a hidden job but the
// slot or the place that it takes.
type View struct {
	Name  string      `json:"name"`
	At    time.Time   `json:"at"`
	Mode  config.Mode `json:"mode"`
	State State       `json:"state"`
	// Reason is why the pool can take no job now, or empty if it can.
	Reason Reason `json:"reason,omitempty"`
	// Capacity is negative for a pool without a limit.
	Capacity int    `json:"capacity"`
	Pause    *Pause `json:"pause,omitempty"`
	// Rules are the maintainers' own words.
	Rules  string `json:"rules,omitempty"`
	Policy Policy `json:"policy"`
	// Boskos is nil for a pool that has no Boskos type.
	Boskos *Boskos `json:"boskos,omitempty"`
	// OutsideLeases counts the projects that no job of this Prow holds.
	OutsideLeases int `json:"outsideLeases,omitempty"`

	// Holders are earliest first.
	Holders []Entry `json:"holders"`
	// Queue is the line in order, then the jobs at a gate.
	Queue []Entry `json:"queue"`
	// Recent are the finished runs, latest first.
	Recent []Entry `json:"recent"`
}

// Policy is the part of a pool's configuration that decides who waits.
type Policy struct {
	RequireLabel        string          `json:"requireLabel,omitempty"`
	RequireTeam         string          `json:"requireTeam,omitempty"`
	WaitForChecks       bool            `json:"waitForChecks,omitempty"`
	ReserveForPeriodics bool            `json:"reserveForPeriodics,omitempty"`
	Ageing              config.Duration `json:"ageing"`
	MaxHold             config.Duration `json:"maxHold"`
	// Admins are logins, then teams as "org/team".
	Admins []string `json:"admins,omitempty"`
}

// MarshalJSON writes the durations as the configuration takes them.
func (p Policy) MarshalJSON() ([]byte, error) {
	type plain Policy
	return json.Marshal(struct {
		plain
		Ageing  string `json:"ageing"`
		MaxHold string `json:"maxHold"`
	}{plain(p), p.Ageing.Std().String(), p.MaxHold.Std().String()})
}

// Entry is one job in a View. A hidden one has only Hidden, Phase and Place.
type Entry struct {
	Hidden bool   `json:"hidden,omitempty"`
	Phase  Phase  `json:"phase"`
	Place  int    `json:"place,omitempty"`
	ID     string `json:"id,omitempty"`
	Job    string `json:"job,omitempty"`
	Kind   Kind   `json:"kind,omitempty"`
	// Repo decides who may see the entry. Anyone may see one that has none.
	Repo ident.Repo `json:"-"`
	// PR and Author are set for a presubmit.
	PR     ident.Thread `json:"pr,omitzero"`
	Author string       `json:"author,omitempty"`
	URL    string       `json:"url,omitempty"`

	Queued  time.Time `json:"queued,omitzero"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	Result  Result    `json:"result,omitempty"`
	// Expected is a holder's end, or a held job's start.
	Expected  Range     `json:"expected,omitzero"`
	Expires   time.Time `json:"expires,omitzero"`
	Reason    Reason    `json:"reason,omitempty"`
	Bumped    bool      `json:"bumped,omitempty"`
	NodeHours int       `json:"nodeHours,omitempty"`
	// Bypassed marks a presubmit that holds an enforced pool without a release.
	Bypassed bool `json:"bypassed,omitempty"`
}

// NewView shows a pool as [Decide] would leave it. It does not know which
// repositories are private: see [View.Only].
func NewView(s Snapshot, now time.Time) View {
	c := newCycle(s, now)
	plan := c.decide()
	v := View{
		Name: s.Config.Name, At: now, Mode: s.Config.Mode, State: plan.State, Reason: c.closed(),
		Capacity: s.Capacity, Rules: s.Config.Rules, Policy: PolicyOf(s.Config), OutsideLeases: c.outside,
		Holders: []Entry{}, Queue: []Entry{}, Recent: recent(s.Jobs, now),
	}
	if c.paused() {
		v.Pause = s.Pause
	}
	if c.Boskos != nil {
		counts := *c.Boskos
		counts.Owners = nil
		v.Boskos = &counts
	}
	for _, j := range c.holders {
		e := entryOf(j)
		if !j.Hidden {
			e.Expected, e.NodeHours = c.endOf(j), c.nodeHours(j)
			e.Bypassed = j.Kind == Presubmit && !j.Admitted && s.Config.Mode != config.Observe
		}
		v.Holders = append(v.Holders, e)
	}
	for _, w := range plan.Waiting {
		e := entryOf(w.Job)
		e.Place = w.Place
		if !w.Job.Hidden {
			e.Expected, e.Expires, e.Reason, e.NodeHours = w.Start, w.Expires, w.Reason, w.NodeHours
		}
		v.Queue = append(v.Queue, e)
	}
	return v
}

// Repos returns the repositories whose jobs v shows, without repeats.
func (v View) Repos() []ident.Repo {
	var repos []ident.Repo
	for _, e := range slices.Concat(v.Holders, v.Queue, v.Recent) {
		if !e.Repo.IsZero() && !slices.Contains(repos, e.Repo) {
			repos = append(repos, e.Repo)
		}
	}
	return repos
}

// Only returns v with the jobs hidden whose repository the reader may not see.
func (v View) Only(visible func(ident.Repo) bool) View {
	secret := func(e Entry) bool { return !e.Repo.IsZero() && !visible(e.Repo) }
	v.Holders, v.Queue = slices.Clone(v.Holders), slices.Clone(v.Queue)
	for _, entries := range [][]Entry{v.Holders, v.Queue} {
		for i, e := range entries {
			if secret(e) {
				entries[i] = Entry{Hidden: true, Phase: e.Phase, Place: e.Place}
			}
		}
	}
	v.Recent = slices.DeleteFunc(slices.Clone(v.Recent), secret)
	return v
}

// PolicyOf returns the part of a pool's configuration that people are shown.
func PolicyOf(p config.Pool) Policy {
	admins := slices.Clone(p.Admins.Users)
	for _, team := range p.Admins.Teams {
		admins = append(admins, team.String())
	}
	policy := Policy{
		RequireLabel: p.RequireLabel, WaitForChecks: p.WaitForChecks,
		ReserveForPeriodics: p.ReserveForPeriodics, Ageing: p.Ageing, MaxHold: p.MaxHold, Admins: admins,
	}
	if !p.RequireTeam.IsZero() {
		policy.RequireTeam = p.RequireTeam.String()
	}
	return policy
}

func entryOf(j Job) Entry {
	if j.Hidden {
		return Entry{Hidden: true, Phase: j.Phase}
	}
	e := Entry{
		Phase: j.Phase, ID: j.ID, Job: j.Name, Kind: j.Kind, Repo: j.Repo, PR: j.Thread(), Author: j.Author,
		Queued: j.Since(), Started: j.Started, Ended: j.Ended, Result: j.Result, Bumped: !j.Bumped.IsZero(),
	}
	// Until a job starts, its URL is the pool's own page.
	if !j.Started.IsZero() {
		e.URL = j.URL
	}
	return e
}

func recent(jobs []Job, now time.Time) []Entry {
	var ran []*Job
	for i := range jobs {
		if j := &jobs[i]; j.Phase == Finished && !j.Hidden && !j.Started.IsZero() && now.Sub(j.Ended) < RecentWindow {
			ran = append(ran, j)
		}
	}
	slices.SortFunc(ran, byEnd)
	entries := make([]Entry, min(len(ran), maxRecent))
	for i := range entries {
		entries[i] = entryOf(*ran[i])
	}
	return entries
}

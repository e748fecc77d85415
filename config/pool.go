package config

import (
	"cmp"
	"time"

	"github.com/scalewarden/scalewarden/internal/strictyaml"
)

// Pool is a set of cloud projects or accounts that jobs must take turns in.
type Pool struct {
	// Name is the pool's key in the file.
	Name string `yaml:"-"`
	// Queue is the plank queue that released jobs run in. Its capacity in
	// plank's config is the pool's.
	Queue string `yaml:"queue"`
	// HoldQueue is the plank queue, of capacity 0, that guarded jobs are born in.
	HoldQueue string `yaml:"holdQueue"`
	// Capacity is how many runs fit at once, for a bot that cannot read plank's
	// config. The default is 1, but a pool with a BoskosType and no Queue is
	// limited by Boskos alone.
	Capacity int `yaml:"capacity"`
	// CapacityStated tells a Capacity that the file gives from the default.
	CapacityStated bool `yaml:"-"`
	// Mode says whether jobs are delayed. The default is observe.
	Mode Mode `yaml:"mode"`
	// Rules are the maintainers' own words, shown by /pool and on the pool's page.
	Rules string `yaml:"rules"`
	// Match finds the pool's users outside its queues.
	Match Match `yaml:"match"`

	// BoskosType is the resource type that the pool's jobs lease.
	BoskosType string `yaml:"boskosType"`
	// BoskosFallback counts ProwJobs while Boskos gives no answer, instead of
	// holding every job.
	BoskosFallback bool `yaml:"boskosFallback"`
	// JanitorStuckAfter is how long the pool may stay dirty before its janitor is
	// said to look stuck. The default is 1h.
	JanitorStuckAfter Duration `yaml:"janitorStuckAfter"`

	// Admins may bump, pause and resume, and cancel any job.
	Admins Admins `yaml:"admins"`
	// RequireLabel holds a job until its pull request has this label.
	RequireLabel string `yaml:"requireLabel"`
	// RequireTeam holds a job unless a member of this team wrote the pull request
	// or asked for the job by name. With RequireLabel too, either is enough.
	RequireTeam Team `yaml:"requireTeam"`
	// WaitForChecks holds a job until the pull request's other required jobs are green.
	WaitForChecks bool `yaml:"waitForChecks"`
	// Nodes is the size of a run whose job does not state one, for node-hours.
	Nodes int `yaml:"nodes"`

	// MaxHold is how long a job may wait before its hold expires. The default is 2d.
	MaxHold Duration `yaml:"maxHold"`
	// Ageing is the wait after which a job goes ahead of newer ones, whatever its
	// author's share. The default is 12h.
	Ageing Duration `yaml:"ageing"`
	// ReserveForPeriodics holds a job that would still run when a scheduled
	// periodic needs its slot.
	ReserveForPeriodics bool `yaml:"reserveForPeriodics"`

	// Doomed says what to do about a run that has lost its environment.
	Doomed Doomed `yaml:"doomed"`
}

// Match finds a pool's users by their spec. Any one match is enough, and a job
// that leases the pool's BoskosType always matches.
type Match struct {
	// Jobs are patterns for job names.
	Jobs []Pattern `yaml:"jobs"`
	// Projects are cloud projects that a job names in its arguments or environment.
	Projects []string `yaml:"projects"`
	// Presets are the labels of presets, such as one that mounts a credential.
	Presets []string `yaml:"presets"`
}

// Admins are the people in charge of a pool.
type Admins struct {
	// Users are GitHub logins.
	Users []string `yaml:"users"`
	// Teams are GitHub teams, as "org/team".
	Teams []Team `yaml:"teams"`
}

// Doomed says what to do about a running job that has lost its environment.
type Doomed struct {
	// After is how long the environment must stay lost before the pull request is
	// told. The default is 30m.
	After Duration `yaml:"after"`
	// Abort also stops the run.
	Abort bool `yaml:"abort"`
}

// Mode says whether a pool delays jobs.
type Mode string

// The modes of a pool.
const (
	// Observe reports contention and delays no job.
	Observe Mode = "observe"
	// Enforce releases a job only when the pool can take it.
	Enforce Mode = "enforce"
	// Paused releases nothing.
	Paused Mode = "paused"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Mode) UnmarshalText(text []byte) error {
	return strictyaml.OneOf(m, text, Observe, Enforce, Paused)
}

func (p *Pool) setDefaults() {
	p.Mode = cmp.Or(p.Mode, Observe)
	p.Capacity, p.CapacityStated = cmp.Or(p.Capacity, 1), p.Capacity != 0
	p.JanitorStuckAfter = cmp.Or(p.JanitorStuckAfter, Duration(time.Hour))
	p.MaxHold = cmp.Or(p.MaxHold, Duration(48*time.Hour))
	p.Ageing = cmp.Or(p.Ageing, Duration(12*time.Hour))
	p.Doomed.After = cmp.Or(p.Doomed.After, Duration(30*time.Minute))
}

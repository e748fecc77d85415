package diagnose

import (
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// CrossRun is what other runs, the pull request and the issue tracker add to
// a diagnosis. It is zero in the diagnosis of a run on its own. Every string
// in it may hold text from a log, and must be escaped for display.
type CrossRun struct {
	// Verdict answers "is it this PR?". It is empty for a run that passed.
	Verdict Verdict `json:"verdict,omitempty"`
	// Grounds are the reasons for the verdict, strongest first. The first
	// stands on its own, and belongs beside the verdict.
	Grounds []Ground `json:"grounds,omitempty"`
	// RelatedRuns bear on this failure, the most telling first. It is empty,
	// not nil, when history was consulted and had none.
	RelatedRuns []RelatedRun `json:"relatedRuns,omitzero"`

	Collision *Collision  `json:"collision,omitempty"`
	Leak      *Leak       `json:"leak,omitempty"`
	LastGreen *Comparison `json:"lastGreen,omitempty"`

	// KnownIssue is an open issue about the same test and the same cause.
	KnownIssue *Issue `json:"knownIssue,omitempty"`
	// NewIssueURL opens a prefilled issue, where no known one was found.
	NewIssueURL string `json:"newIssueUrl,omitempty"`
	// OnIssue is set when the run was asked about on an issue. It says, in a
	// sentence or two, whether it shows the failure that the issue is about.
	OnIssue string `json:"onIssue,omitempty"`
	// Earlier compares the run with those linked before it on a flake issue.
	Earlier []EarlierRun `json:"earlierRuns,omitempty"`
}

// Verdict says whether a pull request is to blame for a failure.
type Verdict string

// The verdicts. Only the middle two clear a pull request.
const (
	LikelyThisPR   Verdict = "likely-this-pr"
	KnownFailure   Verdict = "known-failure"
	Infrastructure Verdict = "infrastructure"
	Undecided      Verdict = "undecided"
)

// Ground is one reason for a verdict.
type Ground struct {
	// Text is a whole sentence. Names in it stand between backticks.
	Text string `json:"text"`
	// URL, if set, leads to the proof: a run, or a range of commits.
	URL string `json:"url,omitempty"`
}

// RunRef names another run, with enough to link it and place it in time.
type RunRef struct {
	Job     string        `json:"job"`
	BuildID ident.BuildID `json:"buildId"`
	// PR is zero for a run that tested no pull request.
	PR ident.Thread `json:"pr,omitzero"`
	// URL is the run's page, if it has one.
	URL     string    `json:"url,omitempty"`
	Started time.Time `json:"started,omitzero"`
	// Finished is zero while the run is in progress.
	Finished time.Time `json:"finished,omitzero"`
}

// Relation is the way in which another run bears on a failure.
type Relation string

// The relations.
const (
	// RelationOverlap is a run that used the same project at the same moment.
	RelationOverlap Relation = "overlap"
	// RelationLeak is an earlier run in the same project whose teardown failed.
	RelationLeak Relation = "leak"
	// RelationSameFailure is a run with the same fingerprint.
	RelationSameFailure Relation = "same-failure"
)

// RelatedRun is another run and its bearing on this one.
type RelatedRun struct {
	RunRef
	Relation Relation `json:"relation"`
}

// Collision is the material for a timeline: the runs that were using a project
// when this run lost its environment, or a pool when it could get no lease.
type Collision struct {
	// Project is the shared project. It is empty when no lease could be had;
	// Pool then names what the other runs were holding.
	Project string `json:"project,omitempty"`
	Pool    string `json:"pool,omitempty"`
	// At is the moment of the failure. It is zero when the log has no times.
	At time.Time `json:"at,omitzero"`
	// Others are the other runs, the one that started last first.
	Others []RunRef `json:"others"`
}

// Leak describes cloud resources that outlived their run: those that were in
// this run's way, or those that its own failed teardown may have left.
type Leak struct {
	// Own is set when it is this run's teardown that failed, even if it passed.
	Own bool `json:"own,omitempty"`
	// Resources are the leftovers, as far as the log names them.
	Resources []string `json:"resources,omitempty"`
	Project   string   `json:"project,omitempty"`
	// From is the earlier run whose teardown failed, if history has one.
	From    *RunRef `json:"from,omitempty"`
	Janitor Janitor `json:"janitor,omitempty"`
}

// Janitor says whether Boskos cleans a project between runs. It is empty when
// that is not known.
type Janitor string

// The states of a project's janitor.
const (
	// JanitorCovers means that the project is leased from Boskos, which hands
	// it to a janitor after each run.
	JanitorCovers Janitor = "covered"
	// JanitorAbsent means that the project is not leased from Boskos, so that
	// leftovers stay until someone deletes them.
	JanitorAbsent Janitor = "none"
)

// Comparison sets a run against the last green run of its job.
type Comparison struct {
	Run RunRef `json:"run"`
	// MissingArtifacts are files that the green run had and this one lacks.
	MissingArtifacts []string `json:"missingArtifacts,omitempty"`
	// Figures are clusterloader2's measurements in both, violations first.
	Figures []FigurePair `json:"figures,omitempty"`
}

// FigurePair is one measurement in this run and in the last green one.
type FigurePair struct {
	Name  string  `json:"name"`
	Unit  string  `json:"unit,omitempty"`
	Value float64 `json:"value"`
	Green float64 `json:"green"`
}

// Issue is an issue on GitHub.
type Issue struct {
	ident.Thread
	Title string `json:"title"`
	URL   string `json:"url"`
}

// EarlierRun is a run that was linked on a flake issue before this one.
type EarlierRun struct {
	RunRef
	// Same reports whether it shows the same failure as this run.
	Same bool `json:"same"`
	// Summary is its cause in one sentence.
	Summary string `json:"summary"`
}

// Ref returns the reference by which other diagnoses name r.
func (r Run) Ref() RunRef {
	ref := RunRef{Job: r.Job, BuildID: r.BuildID, URL: r.URL, Started: r.Started, Finished: r.Finished}
	if r.PR != 0 {
		ref.PR = ident.Thread{Repo: r.Repo, Number: r.PR}
	}
	return ref
}

// Is reports whether r and other are the same run.
func (r Run) Is(other Run) bool { return r.Job == other.Job && r.BuildID == other.BuildID }

// RecentRuns is how many of a job's runs before a failure its rates are counted over.
const RecentRuns = 100

// Record is what is remembered of a run's diagnosis, to be compared with later ones.
type Record struct {
	Run
	// Category is empty while the run is in progress.
	Category    Category
	Fingerprint string
	// FailedTests are the names of the tests that failed.
	FailedTests []string
	// TestsKnown is set when the run reached its tests and FailedTests is complete.
	TestsKnown bool
	Teardown   TeardownResult
	// Leaked names what the teardown left behind.
	Leaked []string
}

// InProgress reports whether nothing records that r has ended.
func (r Run) InProgress() bool { return r.Result == "" && r.Finished.IsZero() }

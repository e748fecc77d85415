package diagnose

import "time"

// Findings is what was read from a run's files, before any of it is weighed.
type Findings struct {
	Run Run
	// Clues are the matches of signatures and the troubles in the run's records.
	Clues []Clue
	// Failures are the tests that failed for good, in the order in which they failed.
	Failures []FailedTest
	// MoreFailures counts the failed tests that Failures has no room for.
	MoreFailures int
	// Steps are what the job's runner did, by its log and by its JUnit.
	Steps []Step
	// Suspects are the lines that look most like a cause, best first.
	Suspects []Suspect
	Signs    Signs
	// Absent are the artifacts that a complete run would have.
	Absent []Absent
	// Undeleted names the resources that a teardown was still trying to delete.
	Undeleted []string
	// Healthy holds the keys of the errors that the job's last green run printed.
	Healthy []string
}

// Position is a line's place in the run's logs, taken one after the other. It
// is 0 for what is not in a log.
type Position int

// Signs are what a run's own output says about its outcome. They decide when
// there is no record of the result. A Position is that of the last such line.
type Signs struct {
	// JobPassed is the runner's word that the whole job passed.
	JobPassed bool
	// JobFailed is set when a log has a line that only a failed command prints,
	// such as "make: ***", and no word of success after that.
	JobFailed bool
	// TestsPassed is a suite's word that it passed.
	TestsPassed Position
	// TestsStarted is a script's command that runs tests.
	TestsStarted Position
	// Exited is a line that suggests a failed command, such as "exit status 1".
	Exited Position
	// Progress is a line that shows the run to be well, such as a test that passed.
	Progress Position
	// End is the last line. It is 0 for a run with no log.
	End Position
	// Began and Ended are the first and the last time in the logs.
	Began, Ended time.Time
	// ReportsPassed is set when there are test reports, all read in full and without a failure.
	ReportsPassed bool
	// NoMaster is a tool's word that it could not find the control plane.
	NoMaster Position
}

// ClueKind says how much a clue can explain.
type ClueKind int

// The kinds of clue.
const (
	// Cause is an error that fails a run, unless the run gets past it.
	Cause ClueKind = iota
	// Symptom is an error that means something only when it goes on and on.
	Symptom
	// Deadline is a time limit that fired. Its Summary is the limit's name.
	Deadline
	// Recorded is a cause that Prow or Sonobuoy put on record, so it needs no support.
	Recorded
)

// Clue is one error, or one burst of errors of a kind.
type Clue struct {
	// Source is the ID of a signature, or the name of a record.
	Source   string
	Kind     ClueKind
	Category Category
	// Summary is a sentence without its full stop.
	Summary string
	// Identity, if set, stands for Summary in the fingerprint.
	Identity string
	// Advice and Retest replace those of the category when they are set.
	Advice string
	Retest *bool
	// Generic marks a clue that says that something failed, but not why.
	Generic bool
	// Transient marks an error that tools often retry.
	Transient bool
	// Tolerated marks an error with which its tool says that it goes on.
	Tolerated bool
	// Staged marks an error from a server or a fake that a test may have set up itself.
	Staged   bool
	Evidence Evidence
	// Line is the number of the line that matched, in Evidence's file.
	Line int
	// Message is the line that matched, without its time and source.
	Message string
	// Key is equal for the same error in another run.
	Key string

	Phase Phase
	// ClearsPrevious is set within the teardown that precedes a run's own cluster.
	ClearsPrevious bool
	First, Last    Position
	At             time.Time
	Count          int
	// ErrorsAfter counts the errors of any kind that the log has after First.
	ErrorsAfter int
	// ToFailure is the number of lines from Last to the next sign of failure, or to the log's end.
	ToFailure int
	// Recovered is set when a sign of progress came after Last, and before any sign of failure.
	Recovered bool

	// Hint is what the wording of its lines suggests, if the clue itself gives no reason.
	Hint *Hint
	// Resources names the cloud resources that the error is about.
	Resources []string
	// SourceFile is the file that the error points at.
	SourceFile string
	// Limit is a Deadline's length, if the log gives it.
	Limit time.Duration
}

// FailedTest is a failed test, with what its output holds.
type FailedTest struct {
	// Test has no Name when a package or a measurement failed outside any test.
	Test
	// Gist is the telling part of the message, on one line.
	Gist string
	Way  Way
	// InSuiteHook is set for a failure in the set-up or clean-up of a whole suite.
	InSuiteHook bool
	// Instant marks a test that ended too soon to have called anything real.
	Instant bool
	// Evidence is ordered best first.
	Evidence []Evidence
	// From and To enclose the test's own output in the log.
	From, To Position
	At       time.Time

	// Wrapped are the clues within the message, and InEvents those within the
	// warning events that were dumped for the test.
	Wrapped, InEvents []Clue
	// Warnings are the warning events of the pod that the test was about.
	Warnings []Warning
	// Violations are the SLOs that the test found broken.
	Violations []Violation
	// Related are the files to read next about this test.
	Related []RelatedFile
}

// Way is how a test failed.
type Way int

// The ways in which a test fails.
const (
	// ByError means that something that the test called failed.
	ByError Way = iota
	// ByWaiting means that the test gave up waiting.
	ByWaiting
	// ByComparing means that the test found a wrong value, which is never the infrastructure's doing.
	ByComparing
	// ByCrashing means a panic or a data race.
	ByCrashing
	// ByNotCompiling means that the test's package did not build.
	ByNotCompiling
	// ByMeasuring means that a figure broke its threshold.
	ByMeasuring
	// ByInterruption means that the test was merely running when the suite was stopped.
	ByInterruption
)

// Warning is a Kubernetes event that tells of trouble.
type Warning struct {
	Reason, Message string
}

// Step is one thing that the job's runner did.
type Step struct {
	Name           string
	Phase          Phase
	ClearsPrevious bool
	// First is where the step begins, and Verdict where it is said to have failed. Both are 0 for a step from JUnit.
	First, Verdict Position
	// Finished says that the step is known to have ended, well or not.
	Finished    bool
	Failed      bool
	Interrupted bool
	// Evidence shows the step's failure.
	Evidence Evidence
}

// Suspect is a passage that no signature knows, but that looks like a cause.
type Suspect struct {
	Evidence Evidence
	// Line is the passage's most suspicious line, and Focus its index there.
	Line  string
	Focus int
	Key   string
	At    Position
	// Strong is set for a line that is an error beyond doubt, and more than a wrapper.
	Strong bool
	// Hint is what the passage's wording suggests, or nil.
	Hint *Hint
	// Command is what the command that printed it suggests, or nil.
	Command *Hint
}

// Hint is a category that a line's wording suggests.
type Hint struct {
	Source   string
	Category Category
	Summary  string
	// Generic marks a wording that does not say why, or that a failed test can print as well.
	Generic bool
	// Line is the line or the command that suggests it. It is set only for a Suspect.
	Line string
}

// GivesReason reports whether the hint says why something failed, and not merely what did.
func (h *Hint) GivesReason() bool {
	return !h.Generic && (h.Category.IsCodeFault() || h.Category.IsInfrastructure() && h.Category != TeardownFailed)
}

// Absent is an expected artifact that the run does not have.
type Absent struct {
	Name string
	// Phase is the one that writes it.
	Phase Phase
	// Reason is set when the reader knows why.
	Reason string
	// Required marks what a repository asked for by name.
	Required bool
}

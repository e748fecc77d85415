// Package diagnose decides why a run failed. It takes what was found in the
// run's files and returns a Diagnosis; it reads nothing and calls nothing, so the
// same findings always give the same answer.
package diagnose

import (
	"encoding/json"
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Diagnosis explains one run. Its JSON form is the output of "scalewarden diagnose".
//
// Every string in it is plain text, not Markdown, and may hold words from the
// run's logs: a renderer must escape all of them.
type Diagnosis struct {
	Category Category `json:"category"`
	// Summary is one sentence, with its full stop, that does not name the job.
	Summary    string     `json:"summary"`
	Confidence Confidence `json:"confidence"`
	// Advice is the next step in a sentence or two. It holds no PR command.
	Advice string `json:"advice,omitempty"`
	// RetestCanHelp is set when running the same code again may pass.
	RetestCanHelp bool `json:"retestCanHelp"`

	// Fingerprint is equal for runs that failed for one reason. It is empty for a green run.
	Fingerprint string `json:"fingerprint"`
	// Specific is set when the fingerprint rests on a telling message. A generic
	// one ("exit status 1", a bare timeout) must never clear a pull request.
	Specific bool `json:"fingerprintSpecific"`

	// Message is the telling message behind the fingerprint, on one line and in the tool's own words.
	Message string `json:"message,omitempty"`

	// Evidence is ordered best first.
	Evidence []Evidence `json:"evidence"`
	// Signature is the ID of the signature that named the cause, if one did.
	Signature string `json:"signature,omitempty"`
	// Phase is where the cause arose.
	Phase Phase `json:"phase,omitempty"`
	// CauseAt is when the cause first showed, if the log has times.
	CauseAt time.Time `json:"causeAt,omitzero"`
	// FollowOns counts the later errors that followed from the cause.
	FollowOns int `json:"followOnErrors,omitempty"`
	// Lost is set when the run went on although it could no longer pass.
	Lost *Loss `json:"lost,omitempty"`
	// Timeout is the time limit that fired, whether or not it is the cause.
	Timeout *FiredTimeout `json:"timeout,omitempty"`

	// FailedTests holds the failed tests, the one that the summary names first.
	FailedTests []Test `json:"failedTests"`
	// OmittedTests counts failed tests beyond the limit of FailedTests.
	OmittedTests int `json:"omittedFailedTests,omitempty"`
	// FlakyTests failed and then passed on a retry.
	FlakyTests []Test `json:"flakyTests,omitempty"`
	// TestsRan is set when the run got as far as reporting on any test.
	TestsRan bool `json:"testsRan,omitempty"`
	// TestsFromLog is set when FailedTests come from a log because no JUnit file names them.
	TestsFromLog bool `json:"testsFromLog,omitempty"`
	// SourceFiles are the files that the failure points at (a compile error, a
	// test's location), as the log spells them and without line numbers.
	SourceFiles []string `json:"sourceFiles,omitempty"`

	Violations   []Violation   `json:"sloViolations,omitempty"`
	Measurements []Measurement `json:"measurements,omitempty"`

	// Leftovers names the resources of an earlier run that were in this run's way.
	Leftovers []string `json:"leakedResources,omitempty"`
	// Teardown is reported for green runs too.
	Teardown Teardown `json:"teardown,omitzero"`

	// Artifacts lists the run's files, relative to its folder and sorted.
	Artifacts        []string          `json:"-"`
	MissingArtifacts []MissingArtifact `json:"missingArtifacts"`
	RelatedFiles     []RelatedFile     `json:"relatedFiles,omitempty"`
	// Notes name the files that were unreadable or cut short.
	Notes []Note `json:"notes,omitempty"`
	// Partial is set when a limit or a broken file kept part of the run from being read.
	Partial bool `json:"partial,omitempty"`

	// Explanation lists every candidate cause, the winner first.
	Explanation []Candidate `json:"explanation,omitempty"`
	// Errors holds opaque keys of the errors that the run printed. Those of a
	// job's last green run let a later diagnosis demote them.
	Errors []string `json:"-"`

	Run Run `json:"run,omitzero"`
	CrossRun
}

// Failed reports whether the run did anything but pass.
func (d *Diagnosis) Failed() bool { return d.Category != Passed }

// Run is what a run's records say about it. Any field may be unknown: a bare log has no records.
type Run struct {
	Job     string        `json:"job,omitempty"`
	BuildID ident.BuildID `json:"buildId,omitempty"`
	// Type is "presubmit", "postsubmit", "periodic" or "batch".
	Type string     `json:"type,omitempty"`
	Repo ident.Repo `json:"repo,omitzero"`
	// PR, Author and HeadSHA describe the first pull request under test.
	PR         int    `json:"pr,omitempty"`
	Author     string `json:"author,omitempty"`
	HeadSHA    string `json:"headSha,omitempty"`
	BaseBranch string `json:"baseBranch,omitempty"`
	BaseSHA    string `json:"baseSha,omitempty"`
	// RerunCommand is the PR comment that starts the job again.
	RerunCommand string `json:"rerunCommand,omitempty"`

	// Started is when the job's pod began, so it leaves out any wait in a queue.
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Result   Result    `json:"result,omitempty"`
	// Hidden is set when Prow keeps the job from public view.
	Hidden bool `json:"hidden,omitempty"`
	// URL is the run's page in Spyglass.
	URL string `json:"url,omitempty"`

	TestGridDashboards []string `json:"testgridDashboards,omitempty"`
	TestGridTab        string   `json:"testgridTab,omitempty"`

	// Queue is the ProwJob's job_queue_name.
	Queue string `json:"queue,omitempty"`
	// Project is the cloud project or account that the run used, by its log or its spec.
	Project string `json:"project,omitempty"`
	// Leased is set when the project came from Boskos, and not from the job's config.
	Leased bool `json:"leased,omitempty"`
	// BoskosType is the type of resource that the run leased, where its log or its spec says.
	BoskosType string `json:"boskosType,omitempty"`
}

// Result is a run's outcome as Prow recorded it. It is empty when there is no record.
type Result string

// The results.
const (
	Success Result = "success"
	Failure Result = "failure"
	Errored Result = "error"
	Aborted Result = "aborted"
)

// Evidence is an excerpt of one of the run's files.
type Evidence struct {
	// File is relative to the run's folder.
	File string `json:"file"`
	// Member is the path inside File when that is an archive.
	Member string `json:"member,omitempty"`
	// Line is the number of the excerpt's first line, or 0 where lines mean nothing.
	Line int `json:"line"`
	// Text has at most six lines.
	Text string `json:"text"`
}

// Loss says when a run was lost and how long it went on afterwards.
type Loss struct {
	At time.Time `json:"at"`
	// Into is the time from the run's start to the loss.
	Into Duration `json:"intoRunSeconds"`
	// Wasted is the time from the loss to the run's end.
	Wasted Duration `json:"wastedSeconds"`
}

// FiredTimeout is a time limit that a run reached.
type FiredTimeout struct {
	// Name completes "the ... fired": "Prow job timeout", "kubetest --timeout".
	Name  string   `json:"name"`
	Limit Duration `json:"limitSeconds,omitempty"`
	File  string   `json:"file,omitempty"`
	Line  int      `json:"line,omitempty"`
}

// Duration is a time.Duration whose JSON form is a number of seconds.
type Duration time.Duration

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) { return json.Marshal(time.Duration(d).Seconds()) }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(data []byte) error {
	var seconds float64
	err := json.Unmarshal(data, &seconds)
	*d = Duration(seconds * float64(time.Second))
	return err
}

// Test is a test that failed.
type Test struct {
	Name string `json:"name"`
	// Location is the "file:line" of the failed assertion.
	Location string `json:"location"`
	Message  string `json:"message"`
	// Package is the Go package or JUnit class that holds the test.
	Package string `json:"package,omitempty"`
	// File and Line say where among the run's files the failure is reported.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Violation is one SLO that clusterloader2 found broken.
type Violation struct {
	// Measurement is clusterloader2's method, such as "APIResponsivenessPrometheus".
	Measurement string `json:"measurement"`
	// Subject is what was measured, in words: "LIST pods (cluster)", "pod startup".
	Subject  string `json:"subject"`
	Verb     string `json:"verb,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Value and Threshold are as the tool printed them, with their units.
	Value     string `json:"value,omitempty"`
	Threshold string `json:"threshold,omitempty"`
	Samples   int    `json:"samples,omitempty"`
	// Description says all of that in one phrase.
	Description string `json:"description"`
}

// Measurement is one of clusterloader2's figures. Its name is the same in every run of a job.
type Measurement struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
}

// Teardown says whether a run cleaned up after itself.
type Teardown struct {
	Result TeardownResult `json:"result,omitempty"`
	// Leaked names what the teardown left behind, as far as the log tells.
	Leaked   []string  `json:"leaked,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
}

// TeardownResult is the outcome of a teardown. It is empty when the run shows none.
type TeardownResult string

// The outcomes of a teardown.
const (
	TeardownOK TeardownResult = "ok"
	// TeardownError means that it ran and failed, or left resources behind.
	TeardownError TeardownResult = "failed"
	// TeardownUnfinished means that the run ended before it did.
	TeardownUnfinished TeardownResult = "unfinished"
)

// MissingArtifact is a file that the run should have left and did not.
type MissingArtifact struct {
	// Name is a file name or a pattern.
	Name string `json:"name"`
	// Reason completes "missing, because ...". It is empty when the run does not tell.
	Reason string `json:"reason,omitempty"`
}

// RelatedFile is a file that a reader will want next. It has a File or a URL.
type RelatedFile struct {
	// Title says what it is: "kubelet log of kind-worker2".
	Title string `json:"title"`
	// File is relative to the run's folder, and Member is a path inside it when it is an archive.
	File   string `json:"file,omitempty"`
	Member string `json:"member,omitempty"`
	// URL is a place outside the run, such as a log bucket. The run chose it, so it is untrusted.
	URL string `json:"url,omitempty"`
}

// Note is a remark on a file that could not be read in full.
type Note struct {
	File string `json:"file,omitempty"`
	Text string `json:"text"`
}

// Candidate is one possible cause, and what became of it.
type Candidate struct {
	// Source is a signature's ID or a reader's name.
	Source   string   `json:"source"`
	Category Category `json:"category,omitempty"`
	Phase    Phase    `json:"phase,omitempty"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	// Count is how often it occurred.
	Count  int  `json:"count"`
	Winner bool `json:"winner,omitempty"`
	// Reason says why it won or lost.
	Reason string `json:"reason"`
}

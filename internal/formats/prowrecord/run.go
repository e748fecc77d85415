package prowrecord

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/lenient"
)

// Started is started.json.
type Started struct {
	Time   time.Time
	Node   string
	Pull   int               // The PR's number, or 0.
	Commit string            // What was checked out in the main repo.
	Repos  map[string]string // From "org/repo" to "BRANCH:SHA,PULL:SHA".
}

// ReadStarted reads started.json.
func ReadStarted(r io.Reader) (Started, error) {
	var raw struct {
		Timestamp epoch             `json:"timestamp"`
		Node      string            `json:"node"`
		Pull      string            `json:"pull"`
		Commit    string            `json:"repo-commit"`
		Version   string            `json:"repo-version"`
		Repos     map[string]string `json:"repos"`
	}
	_, err := lenient.Decode(r, &raw)
	pull, _ := strconv.Atoi(raw.Pull) // Only presubmits have one.
	return Started{Time: raw.Timestamp.Time, Node: raw.Node, Pull: pull, Commit: cmp.Or(raw.Commit, raw.Version), Repos: raw.Repos}, err
}

// State is how a run stands, in the words of a ProwJob.
type State string

// The states of a run. The last four are final.
const (
	Scheduling State = "scheduling"
	Triggered  State = "triggered"
	Pending    State = "pending"
	Success    State = "success"
	Failure    State = "failure"
	Aborted    State = "aborted"
	Error      State = "error"
)

// Finished is finished.json.
type Finished struct {
	Time     time.Time
	Result   State // Empty if the record does not say.
	Revision string
}

// ReadFinished reads finished.json as the sidecar, crier or bootstrap.py wrote it.
func ReadFinished(r io.Reader) (Finished, error) {
	var raw struct {
		Timestamp epoch  `json:"timestamp"`
		Passed    *bool  `json:"passed"`
		Result    string `json:"result"`
		Revision  string `json:"revision"`
		Version   string `json:"job-version"`
	}
	_, err := lenient.Decode(r, &raw)
	result := State(strings.ToLower(raw.Result))
	switch {
	case raw.Passed == nil:
	case *raw.Passed:
		result = Success
	case result != Aborted && result != Error:
		result = Failure
	}
	return Finished{Time: raw.Timestamp.Time, Result: result, Revision: cmp.Or(raw.Revision, raw.Version)}, err
}

// A Clone is the checkout of one repo, from clone-records.json.
type Clone struct {
	Refs     Refs
	FinalSHA string
	Failed   bool
	// Command is the command that failed, Output what it printed and Error how
	// it ended. They are empty unless the checkout failed.
	Command, Output, Error Text
}

// ReadClones reads clone-records.json.
func ReadClones(r io.Reader) ([]Clone, error) {
	var raw []struct {
		Refs     Refs                                      `json:"refs"`
		Failed   bool                                      `json:"failed"`
		FinalSHA string                                    `json:"final_sha"`
		Commands []struct{ Command, Output, Error string } `json:"commands"`
	}
	doc, err := lenient.Decode(r, &raw)
	var clones []Clone
	for _, record := range raw {
		clone := Clone{Refs: record.Refs, FinalSHA: record.FinalSHA, Failed: record.Failed}
		// The checkout stops at the first command that fails.
		if n := len(record.Commands); n > 0 && (record.Failed || record.Commands[n-1].Error != "") {
			last := record.Commands[n-1]
			clone.Failed = true
			clone.Command, clone.Output, clone.Error = locate(doc, last.Command), locate(doc, last.Output), locate(doc, last.Error)
		}
		// The first record, without refs, only sets up git.
		if clone.Failed || clone.Refs.Repo != "" {
			clones = append(clones, clone)
		}
	}
	return clones, err
}

func locate(doc *lenient.Document, value string) Text {
	return Text{Value: value, Line: doc.Line(value)}
}

// Package prowrecord reads the JSON records that Prow stores beside a run's log.
//
// Each reader returns the fields that come before any damage together with an
// error that names the damage, so a caller may use the value in either case.
package prowrecord

import (
	"strconv"
	"strings"
	"time"
)

// The records' names in a run's folder.
const (
	StartedFile  = "started.json"
	FinishedFile = "finished.json"
	JobFile      = "prowjob.json"
	PodInfoFile  = "podinfo.json"
	ClonesFile   = "clone-records.json"
)

// LogContainer reports whether name, a path within a run's folder, is a build
// log. The container is empty for a job that has only one.
func LogContainer(name string) (container string, ok bool) {
	if name == "build-log.txt" {
		return "", true
	}
	container, ok = strings.CutSuffix(name, "-build-log.txt")
	if !ok || strings.Contains(container, "/") {
		return "", false
	}
	return container, true
}

// A Text is a string in a record, with the line on which it stands.
type Text struct {
	Value string
	Line  int
}

// epoch is a time in Unix seconds. Old tools wrote it as a float or a string.
type epoch struct{ time.Time }

func (e *epoch) UnmarshalJSON(data []byte) error {
	if seconds, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && seconds > 0 && seconds < 1e11 {
		e.Time = time.Unix(int64(seconds), 0).UTC()
	}
	return nil
}

// Package sonobuoy reads a Sonobuoy results tarball, in every layout since
// version 0.8. It reads the archive as a stream and writes nothing to disk.
package sonobuoy

import (
	"path"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// An Archive is what a tarball says about a run. Its files are named by their
// paths within it.
type Archive struct {
	// Plugins are those that were configured or left files, sorted by name.
	Plugins []Plugin
	// GaveUp is when the aggregator stopped waiting for results, or zero.
	GaveUp time.Time
	// Damage names each file that could be read only in part, and why.
	Damage []error
}

// A Plugin is one plugin's part of a run.
type Plugin struct {
	Name string
	// Status is Sonobuoy's own verdict, such as "passed", "failed" or "unknown".
	// Versions before 0.15 give none.
	Status string
	// Reported says that the plugin handed in any file at all.
	Reported bool
	Reports  []Report
	// Failures are the summary's failed items, if no JUnit file has a failure.
	Failures []Failure
	Errors   []Error
}

// A Report is one JUnit file of a plugin.
type Report struct {
	File string
	junit.Report
}

// A Failure is a failed item in a plugin's sonobuoy_results.yaml.
type Failure struct {
	Name, Message string
	File          string
	Line          int
}

// An Error is the aggregator's record of a plugin that did not report.
type Error struct {
	// Node is empty for a plugin that runs once for the cluster.
	Node    string
	File    string
	Message logline.Line
	// Container is the plugin's container that ended, if the record has its pod.
	Container string
	ExitCode  int
	Exited    time.Time
	// Waited is how long the aggregator went on waiting after that, or zero.
	Waited time.Duration
}

// MissingResults reports whether the plugin left no results to judge it by.
// The e2e plugin must hand in JUnit.
func (p Plugin) MissingResults() bool {
	return !p.Reported || p.Name == "e2e" && len(p.Reports) == 0
}

// A Log is a log within the archive.
type Log struct {
	File string
	// Plugin is the plugin that wrote it. It is empty for the aggregator's log
	// and those of its workers.
	Plugin string
	// FromPod says that Sonobuoy fetched it from the pod afterwards. It then
	// repeats the log that the plugin handed in, if the plugin did.
	FromPod bool
}

// IsArchive reports whether a file's name is that of a Sonobuoy tarball.
func IsArchive(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.Contains(strings.ToLower(file), "sonobuoy") &&
		(strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar"))
}

package sonobuoy

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/scalewarden/scalewarden/internal/formats/lenient"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// readConfig learns which plugins were to run, so that one that left nothing is missed.
func (a *reader) readConfig(r io.Reader) error {
	var config struct{ Plugins []struct{ Name string } }
	_, err := lenient.Decode(r, &config)
	for _, p := range config.Plugins {
		if p.Name != "" {
			a.plugin(logline.Clip(p.Name))
		}
	}
	return err
}

// readRunLog finds when the aggregator stopped waiting.
func (a *reader) readRunLog(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		text := lines.Text()
		if strings.Contains(text, "Last update to annotations on exit") || strings.Contains(text, "Shutting down aggregation server") {
			a.GaveUp, _ = logline.Time(text, time.Time{})
			break
		}
	}
	return lines.Err()
}

// readError reads errors/NODE/error.json, errors/error.json or, before version
// 0.15, errors/NODE.
func (p *Plugin) readError(file, within string, r io.Reader) error {
	var record struct {
		Error string
		Pod   struct {
			Status struct {
				ContainerStatuses []struct {
					Name  string
					State struct {
						Terminated *struct {
							ExitCode   int
							FinishedAt lenient.Time
						}
					}
				}
			}
		}
	}
	doc, err := lenient.Decode(r, &record)
	e := Error{File: file, Message: logline.Line{Number: doc.Line(record.Error), Text: logline.Clip(record.Error)}}
	if node, _, _ := strings.Cut(within, "/"); node != "global" && path.Ext(node) != ".json" {
		e.Node = node
	}
	for _, c := range record.Pod.Status.ContainerStatuses {
		if ended := c.State.Terminated; ended != nil && (e.Container == "" || e.Container == "sonobuoy-worker") {
			e.Container, e.ExitCode, e.Exited = logline.Clip(c.Name), ended.ExitCode, ended.FinishedAt.Time
		}
	}
	p.Errors = append(p.Errors, e)
	return err
}

// maxSummary is the largest sonobuoy_results.yaml whose items are read. The e2e
// plugin's is larger, but only repeats its JUnit.
const maxSummary = 512 << 10

// An item is a node in the tree of sonobuoy_results.yaml. Its items stay
// undecoded, so that aliases are never expanded.
type item struct {
	Name    string      `yaml:"name"`
	Status  string      `yaml:"status"`
	Items   []yaml.Node `yaml:"items"`
	Details struct {
		Failure yaml.Node `yaml:"failure"`
		Error   yaml.Node `yaml:"error"`
	} `yaml:"details"`
}

func (p *Plugin) readSummary(file string, r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, maxSummary+1))
	if err != nil {
		return err
	}
	text := string(data)
	if len(text) > maxSummary {
		text, _, _ = strings.Cut(text, "\nitems:")
	}
	var root item
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return fmt.Errorf("parse the plugin's summary: %w", err)
	}
	p.Status = logline.Clip(root.Status)
	p.addFailures(file, root.Items)
	return nil
}

func (p *Plugin) addFailures(file string, nodes []yaml.Node) {
	for _, node := range nodes {
		var it item
		if node.Kind != yaml.MappingNode || hasAlias(node) || node.Decode(&it) != nil || len(p.Failures) >= maxItems {
			continue
		}
		if len(it.Items) == 0 && (it.Status == "failed" || it.Status == "timeout") {
			message := cmp.Or(it.Details.Failure.Value, it.Details.Error.Value)
			p.Failures = append(p.Failures, Failure{Name: logline.Clip(it.Name), Message: logline.Clip(message), File: file, Line: node.Line})
		}
		p.addFailures(file, it.Items)
	}
}

// hasAlias reports whether one of a mapping's own values is an alias, which
// Sonobuoy never writes and which could make the tree endless.
func hasAlias(mapping yaml.Node) bool {
	for _, child := range mapping.Content {
		if child.Kind == yaml.AliasNode || child.Value == "<<" {
			return true
		}
	}
	return false
}

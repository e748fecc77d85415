package clusterloader

import (
	"cmp"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/formats/lenient"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// A Report is the summary that one measurement wrote.
type Report struct {
	// Name is the file's name without its time and extension, such as
	// "APIResponsivenessPrometheus_load". It is the same in each run of a job.
	Name string
	// Figures are sorted by name.
	Figures []Figure
}

// A Figure is one measured value. Of several percentiles it is the 99th.
type Figure struct {
	// Name is the same in each run, such as "LIST pods (cluster scope) p99".
	Name  string
	Value float64
	Unit  string
	// Call and Count are set for API latency: the call and its number of samples.
	Call  Call
	Count int
	// Line is the figure's line in the file, as near as it can be told, or 0.
	Line int
}

var reportFile = regexp.MustCompile(`^(\w[^/]*)_\d{4}-\d\d-\d\dT\d\d\D\d\d\D\d\d[^_]*\.(?:json|txt)$`)

// ReportName returns the name of the report in a file, and whether it is one
// that [ReadReport] reads. Old versions wrote JSON into .txt files.
func ReportName(file string) (string, bool) {
	m := reportFile.FindStringSubmatch(path.Base(file))
	if m == nil || readerFor(m[1]) == nil {
		return "", false
	}
	return m[1], true
}

func readerFor(name string) func(io.Reader) ([]Figure, error) {
	measurement, _, _ := strings.Cut(name, "_")
	switch {
	case measurement == "ResourceUsageSummary":
		return readResources
	case strings.HasPrefix(measurement, "SchedulingThroughput"):
		return readThroughput
	case strings.HasPrefix(measurement, "APIResponsiveness"), strings.HasPrefix(measurement, "GenericPrometheusQuery"), strings.HasSuffix(measurement, "Latency"):
		return readPerfData
	}
	return nil
}

// ReadReport reads the report in a file that [ReportName] accepts; any other
// has no figures. Of a damaged file it returns the figures before the damage,
// with an error.
func ReadReport(file string, r io.Reader) (Report, error) {
	name, ok := ReportName(file)
	if !ok {
		return Report{}, nil
	}
	figures, err := readerFor(name)(r)
	slices.SortStableFunc(figures, func(a, b Figure) int { return cmp.Compare(a.Name, b.Name) })
	return Report{Name: name, Figures: figures}, err
}

// readPerfData reads the form that most measurements share with perfdash.
func readPerfData(r io.Reader) ([]Figure, error) {
	var raw struct {
		DataItems []struct {
			Data   map[string]float64
			Unit   string
			Labels map[string]string
		}
	}
	doc, err := lenient.Decode(r, &raw)
	lines := doc.Lines("data")
	var figures []Figure
	for i, item := range raw.DataItems {
		f := Figure{Unit: item.Unit}
		if i < len(lines) {
			f.Line = lines[i]
		}
		labels := item.Labels
		if labels["Verb"] != "" {
			f.Call = Call{labels["Verb"], labels["Resource"], labels["Subresource"], labels["Scope"]}
			f.Name, f.Count = f.Call.String(), number(labels["Count"])
		} else {
			for _, key := range slices.Sorted(maps.Keys(labels)) {
				f.Name = strings.TrimSpace(f.Name + " " + labels[key])
			}
		}
		if p99, ok := item.Data["Perc99"]; ok {
			item.Data = map[string]float64{"p99": p99}
		} else if _, partial := item.Data["Perc50"]; partial {
			continue
		}
		for key, value := range item.Data {
			figure := f
			figure.Name, figure.Value = strings.TrimSpace(f.Name+" "+key), value
			figures = append(figures, figure)
		}
	}
	return figures, err
}

func readThroughput(r io.Reader) ([]Figure, error) {
	var raw map[string]float64
	doc, err := lenient.Decode(r, &raw)
	var figures []Figure
	for key, value := range raw {
		figures = append(figures, Figure{Name: "scheduler throughput " + strings.Replace(key, "perc", "p", 1), Value: value, Unit: "pods/s", Line: doc.Line(key)})
	}
	return figures, err
}

// readResources names a figure by its container alone, since a pod's name
// differs between runs, and keeps the largest of each name.
func readResources(r io.Reader) ([]Figure, error) {
	var raw struct {
		P99 []struct {
			Name     string
			CPU, Mem float64
		} `json:"99"`
	}
	doc, err := lenient.Decode(r, &raw)
	largest := map[string]Figure{}
	for _, c := range raw.P99 {
		container := path.Base(c.Name)
		for _, f := range []Figure{
			{Name: container + " CPU p99", Value: c.CPU, Unit: "cores", Line: doc.Line("99")},
			{Name: container + " memory p99", Value: c.Mem / (1 << 20), Unit: "MiB", Line: doc.Line("99")},
		} {
			if f.Value > largest[f.Name].Value {
				largest[f.Name] = f
			}
		}
	}
	return slices.Collect(maps.Values(largest)), err
}

// SlowCalls returns the API calls over Kubernetes' official SLO, the worst
// first. A test may set other thresholds, so use this only to name the calls
// when its own error does not.
func (r Report) SlowCalls() []Violation {
	slow := slices.DeleteFunc(slices.Clone(r.Figures), func(f Figure) bool { return f.Call == Call{} || f.overSLO() <= 1 })
	slices.SortStableFunc(slow, func(a, b Figure) int { return cmp.Compare(b.overSLO(), a.overSLO()) })
	var violations []Violation
	for _, f := range slow[:min(len(slow), MaxViolations)] {
		v := Violation{
			Kind: APILatency, Call: f.Call, Percentile: "99", Count: f.Count,
			Value:     time.Duration(f.Value * float64(time.Millisecond)).Round(time.Millisecond).String(),
			Threshold: f.Call.slo().String(),
		}
		v.Line = logline.Line{Number: f.Line, Text: v.String()}
		violations = append(violations, v)
	}
	return violations
}

// overSLO returns a latency in milliseconds as a multiple of its SLO.
func (f Figure) overSLO() float64 { return f.Value / float64(f.Call.slo().Milliseconds()) }

func (c Call) slo() time.Duration {
	if c.Verb == "LIST" && c.Scope != "resource" {
		return 30 * time.Second
	}
	return time.Second
}

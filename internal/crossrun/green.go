package crossrun

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/history"
)

// The most that a comparison holds.
const (
	maxMissing = 50
	maxFigures = 50
)

// compare sets d against the last green run of its job.
func compare(d *diagnose.Diagnosis, green *history.Green) *diagnose.Comparison {
	c := &diagnose.Comparison{Run: green.Run.Ref(), Figures: figures(d, green.Measurements)}
	// A run that was not listed in full may have any file.
	if !d.Partial {
		c.MissingArtifacts = missing(d.Artifacts, green.Artifacts)
	}
	return c
}

var digits = regexp.MustCompile(`\d+`)

// kindOf returns what is the same about a file in every run. Folders are named
// after nodes and pods, and files after times and shards.
func kindOf(file string) string { return digits.ReplaceAllString(path.Base(file), "0") }

// missing returns one of green's files for each kind that own lacks. Deep in
// a dump of objects, names that differ only after their last hyphen are one kind.
func missing(own, green []string) []string {
	type family struct{ stem, ext string }
	familyOf := func(file string) (family, bool) {
		name := path.Base(file)
		i := strings.LastIndexByte(name, '-')
		return family{name[:max(i, 0)], path.Ext(name)}, i > 0 && strings.Count(file, "/") > 2
	}
	kinds, families := map[string]bool{}, map[family]bool{}
	for _, file := range own {
		kinds[kindOf(file)] = true
		if f, ok := familyOf(file); ok {
			families[f] = true
		}
	}
	var lacking []string
	for _, file := range green {
		f, generated := familyOf(file)
		hasRelative := generated && families[f]
		// The files at the top of a run are Prow's own records, which come late.
		if kind := kindOf(file); strings.Contains(file, "/") && !kinds[kind] && !hasRelative {
			kinds[kind] = true
			lacking = append(lacking, file)
		}
	}
	return lacking[:min(len(lacking), maxMissing)]
}

// figures pairs the measurements that both runs have: those that broke an SLO
// first, and then those that changed the most.
func figures(d *diagnose.Diagnosis, green []diagnose.Measurement) []diagnose.FigurePair {
	before := make(map[string]diagnose.Measurement, len(green))
	for _, m := range green {
		before[m.Name] = m
	}
	var violated, rest []diagnose.FigurePair
	for _, m := range d.Measurements {
		g, ok := before[m.Name]
		if !ok || g.Unit != m.Unit {
			continue
		}
		pair := diagnose.FigurePair{Name: m.Name, Unit: m.Unit, Value: m.Value, Green: g.Value}
		if violates(d, m.Name) {
			violated = append(violated, pair)
		} else {
			rest = append(rest, pair)
		}
	}
	byChange := func(a, b diagnose.FigurePair) int { return cmp.Compare(change(b), change(a)) }
	slices.SortStableFunc(violated, byChange)
	slices.SortStableFunc(rest, byChange)
	all := slices.Concat(violated, rest)
	return all[:min(len(all), maxFigures)]
}

// violates reports whether the named figure is what one of d's violations is about.
func violates(d *diagnose.Diagnosis, name string) bool {
	return slices.ContainsFunc(d.Violations, func(v diagnose.Violation) bool {
		if v.Verb != "" {
			return strings.Contains(name, v.Subject)
		}
		return v.Measurement != "" && strings.Contains(name, v.Measurement)
	})
}

// farApart reports whether a figure that broke an SLO in d is over twice, or
// under half, that of another run.
func farApart(d *diagnose.Diagnosis, other []diagnose.Measurement) bool {
	return slices.ContainsFunc(figures(d, other), func(p diagnose.FigurePair) bool {
		return violates(d, p.Name) && max(p.Value, p.Green) > 2*min(p.Value, p.Green)
	})
}

// change is how far apart two figures are, from 0 to 1.
func change(p diagnose.FigurePair) float64 {
	if p.Value == p.Green {
		return 0
	}
	return math.Abs(p.Value-p.Green) / (math.Abs(p.Value) + math.Abs(p.Green))
}

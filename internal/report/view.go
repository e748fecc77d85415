package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
)

// room is how much of a diagnosis a rendering shows.
type room struct {
	// Tests is how many failed tests are named, and Messages how many of those show their message.
	Tests, Messages int
	// Excerpts is how much evidence there is besides the first.
	Excerpts int
	// Rows is the length of every other list and table.
	Rows int
	// Quote and Sentence are the sizes in bytes of one excerpt and of one line.
	Quote, Sentence int
}

// shrinkingRoom is tried in order until a comment fits. The cause, its proof
// and the next step go last; the names of tests outlast their messages.
var shrinkingRoom = []room{
	{Tests: 50, Messages: 10, Excerpts: 4, Rows: 15, Quote: 2000, Sentence: 600},
	{Tests: 25, Messages: 3, Excerpts: 2, Rows: 8, Quote: 1500, Sentence: 500},
	{Tests: 10, Messages: 1, Excerpts: 1, Rows: 4, Quote: 1200, Sentence: 400},
	{Tests: 5, Rows: 2, Quote: 1000, Sentence: 300},
	{Quote: 1000, Sentence: 300},
	{Quote: 300, Sentence: 200},
	{Sentence: 150},
}

var terminalRoom = room{Tests: 20, Messages: 3, Excerpts: 2, Rows: 15, Quote: 2000, Sentence: 600}

// some is the start of a list, and how many items it leaves out.
type some[T any] struct {
	Items []T
	More  int
}

func first[T any](n int, items []T) some[T] {
	n = min(n, len(items))
	return some[T]{Items: items[:n], More: len(items) - n}
}

// Total returns the length of the whole list.
func (s some[T]) Total() int { return len(s.Items) + s.More }

// view is what the templates show of a diagnosis. Its strings are not escaped.
type view struct {
	*diagnose.Diagnosis
	Options
	Room room

	// Proof is the best evidence, if there is any.
	Proof    *excerpt
	Excerpts []excerpt
	Tests    some[test]
	Flaky    some[diagnose.Test]
	SLOs     some[diagnose.Violation]
	Files    some[reference]
	Missing  some[missing]
	Reasons  []diagnose.Ground
	Related  some[diagnose.RelatedRun]
	Figures  some[diagnose.FigurePair]
	Remarks  some[diagnose.Note]
	// Absent are the files that only the last green run has.
	Absent     some[string]
	Resources  some[string]
	Previous   some[diagnose.EarlierRun]
	Candidates some[diagnose.Candidate]
}

// reference is a place that a reader may want to go to. It may have no URL.
type reference struct {
	Title string
	// Name is a file's path, with its path inside an archive in Member.
	Name, Member string
	Line         int
	URL          string
}

type excerpt struct {
	reference
	Text string
}

type test struct {
	diagnose.Test
	URL string
}

// missing is the artifacts that are missing for one reason.
type missing struct {
	Names  some[string]
	Reason string
}

func newView(d *diagnose.Diagnosis, opts Options, room room) *view {
	if opts.Links.URL() == "" {
		opts.Links = artifacts.LinksTo(d.Run.URL)
	}
	v := &view{
		Diagnosis: d, Options: opts, Room: room,
		Flaky:    first(room.Rows, d.FlakyTests),
		SLOs:     first(room.Rows, d.Violations),
		Related:  first(room.Rows, d.RelatedRuns),
		Remarks:  first(room.Rows, d.Notes),
		Previous: first(room.Rows, d.Earlier),
		Missing:  first(max(room.Rows, 1), groupMissing(d.MissingArtifacts, max(room.Rows, 2))),
	}
	for i, evidence := range first(1+room.Excerpts, d.Evidence).Items {
		if shown := v.excerpt(evidence); i == 0 {
			v.Proof = &shown
		} else {
			v.Excerpts = append(v.Excerpts, shown)
		}
	}
	v.addTests()
	v.addFiles()
	if len(d.Grounds) > 1 {
		v.Reasons = first(room.Rows, d.Grounds[1:]).Items
	}
	if d.LastGreen != nil {
		v.Figures = first(room.Rows, d.LastGreen.Figures)
		v.Absent = first(room.Rows, d.LastGreen.MissingArtifacts)
	}
	leftovers := d.Leftovers
	if d.Leak != nil && !d.Leak.Own && len(leftovers) == 0 {
		leftovers = d.Leak.Resources
	}
	v.Resources = first(max(room.Rows/3, 1), leftovers)
	if opts.Explain {
		v.Candidates = first(4*room.Rows, d.Explanation)
	}
	return v
}

func (v *view) excerpt(e diagnose.Evidence) excerpt {
	return excerpt{
		reference: reference{Name: e.File, Member: e.Member, Line: e.Line, URL: v.lineURL(e.File, e.Line)},
		Text:      v.Redactor.Cut(e.Text, v.Room.Quote),
	}
}

func (v *view) addTests() {
	named := first(v.Room.Tests, v.FailedTests)
	v.Tests.More = named.More + v.OmittedTests
	var said []string
	for _, t := range named.Items {
		// A message that the reader has seen already only makes the list longer.
		t.Message = strings.TrimSpace(v.Redactor.Cut(t.Message, v.Room.Quote))
		if len(said) == v.Room.Messages || slices.Contains(said, t.Message) || v.quotes(t.Message) {
			t.Message = ""
		} else {
			said = append(said, t.Message)
		}
		v.Tests.Items = append(v.Tests.Items, test{Test: t, URL: v.lineURL(t.File, t.Line)})
	}
}

// quotes reports whether the evidence that is shown holds all of message.
func (v *view) quotes(message string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	holds := func(e excerpt) bool { return strings.Contains(squeeze(e.Text), squeeze(message)) }
	return message == "" || (v.Proof != nil && holds(*v.Proof)) || slices.ContainsFunc(v.Excerpts, holds)
}

func (v *view) addFiles() {
	related := first(v.Room.Rows, v.RelatedFiles)
	v.Files.More = related.More
	for _, file := range related.Items {
		shown := reference{Title: file.Title, Name: cmp.Or(file.File, file.URL), Member: file.Member}
		if shown.URL = v.lineURL(file.File, 0); file.File == "" {
			shown.URL = v.outsideURL(file.URL)
		}
		v.Files.Items = append(v.Files.Items, shown)
	}
}

func groupMissing(files []diagnose.MissingArtifact, namesEach int) []missing {
	var reasons []string
	names := map[string][]string{}
	for _, file := range files {
		if names[file.Reason] == nil {
			reasons = append(reasons, file.Reason)
		}
		names[file.Reason] = append(names[file.Reason], file.Name)
	}
	var groups []missing
	for _, reason := range reasons {
		groups = append(groups, missing{Names: first(namesEach, names[reason]), Reason: strings.TrimSuffix(reason, ".")})
	}
	return groups
}

// headline is a summary, split into what is stressed and what is not.
type headline struct{ Lead, Rest string }

// Headline stresses all of a short summary, and of a long one the part before its first colon.
func (v *view) Headline() headline {
	const short = 100
	summary := inert.Line(v.Redactor.Cut(v.Summary, v.Room.Sentence))
	for i := 0; len(summary) > short && i < len(summary); i++ {
		lead := summary[:i+1]
		if strings.HasPrefix(summary[i:], ": ") && strings.Count(lead, `"`)%2 == 0 && strings.Count(lead, "`")%2 == 0 {
			return headline{Lead: lead, Rest: summary[i+2:]}
		}
	}
	return headline{Lead: summary}
}

// HasVerdict reports whether the verdict says anything. Without a pull request, "undecided" does not.
func (v *view) HasVerdict() bool {
	return v.Verdict != "" && (v.Verdict != diagnose.Undecided || v.Run.PR != 0)
}

// NextFile returns the file to link on the first screen: the most relevant, if
// it is one of the run's own that opens in a browser.
func (v *view) NextFile() *reference {
	if len(v.Files.Items) == 0 {
		return nil
	}
	if file := v.Files.Items[0]; v.RelatedFiles[0].File != "" && file.Member == "" && file.URL != "" {
		return &file
	}
	return nil
}

// Rerun returns the command that starts the job again, if saying it can help.
func (v *view) Rerun() string {
	if !v.Failed() || !v.RetestCanHelp || v.Run.PR == 0 {
		return ""
	}
	return v.Run.RerunCommand
}

// Wasted returns how long the run went on after it was lost, if that is worth a word.
func (v *view) Wasted() diagnose.Duration {
	if v.Lost == nil || time.Duration(v.Lost.Wasted) < 30*time.Minute {
		return 0
	}
	return v.Lost.Wasted
}

// SameEarlier counts the runs linked earlier on an issue that show this failure.
func (v *view) SameEarlier() int {
	same := 0
	for _, run := range v.Earlier {
		if run.Same {
			same++
		}
	}
	return same
}

// Leaked returns what this run's own teardown left behind.
func (v *view) Leaked() some[string] { return first(max(v.Room.Rows/3, 1), v.Teardown.Leaked) }

// TeardownFailed reports whether the run may have left resources behind.
func (v *view) TeardownFailed() bool {
	return v.Teardown.Result == diagnose.TeardownError || (v.Leak != nil && v.Leak.Own)
}

// TeardownProof returns the evidence of a failed teardown, unless it is shown already.
func (v *view) TeardownProof() *excerpt {
	if !v.TeardownFailed() || v.Teardown.Evidence == nil || v.Room.Excerpts == 0 || v.quotes(v.Teardown.Evidence.Text) {
		return nil
	}
	return new(v.excerpt(*v.Teardown.Evidence))
}

// bar is one run on a timeline.
type bar struct {
	diagnose.RunRef
	Own bool
}

// Timeline returns the runs of a collision, this one first. A run that is
// still in progress ends with the last moment that is known.
func (v *view) Timeline() []bar {
	if v.Collision == nil || v.Collision.At.IsZero() || v.Room.Rows == 0 {
		return nil
	}
	runs := append([]diagnose.RunRef{v.Run.Ref()}, first(v.Room.Rows, v.Collision.Others).Items...)
	end := v.Collision.At
	for _, run := range runs {
		end = slices.MaxFunc([]time.Time{end, run.Started, run.Finished}, time.Time.Compare)
	}
	var bars []bar
	for i, run := range runs {
		if !run.Started.IsZero() {
			run.Finished = cmp.Or(run.Finished, end)
			bars = append(bars, bar{RunRef: run, Own: i == 0})
		}
	}
	return bars
}

// Folded returns the words for what the fold holds. It is empty when there is no fold.
func (v *view) Folded() string {
	var parts []string
	add := func(present bool, words string) {
		if present {
			parts = append(parts, words)
		}
	}
	add(len(v.Tests.Items) > 0, count(v.Tests.Total(), "failed test"))
	add(len(v.SLOs.Items) > 0, count(v.SLOs.Total(), "violated SLO"))
	add(len(v.Excerpts) > 0 || v.TeardownProof() != nil, "more evidence")
	add(len(v.Files.Items) > 0, "files to open next")
	add(len(v.Reasons)+len(v.Related.Items)+len(v.Previous.Items) > 0, "other runs")
	add(len(v.Timeline()) > 0, "timeline")
	add(len(v.Figures.Items)+len(v.Absent.Items) > 0, "last green run")
	add(len(v.Flaky.Items) > 0, count(v.Flaky.Total(), "flaky test"))
	add(len(v.Remarks.Items) > 0, count(v.Remarks.Total(), "note"))
	add(len(v.Candidates.Items) > 0, "candidate causes")
	if len(parts) == 0 {
		return ""
	}
	words := strings.Join(parts, ", ")
	return strings.ToUpper(words[:1]) + words[1:]
}

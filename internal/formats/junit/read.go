package junit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/scalewarden/scalewarden/internal/formats/ginkgo"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// Limits on one file. Past one of them, Read returns what it has with an error.
const (
	MaxBytes = 512 << 20
	MaxDepth = 100
	MaxCases = 100_000
)

// Limits on the text that is kept. Text past them is dropped without an error.
const (
	maxFailureText = 128 << 10 // Of one failure: half from its start, half from its end.
	maxOutput      = 256 << 10 // The same for one case's output.
	fullTextBudget = 16 << 20  // After this much in all, each case keeps only briefText.
	briefText      = 512
	maxKept        = 32 << 20 // Names and text in all. Reading stops here.
)

// ErrNotJUnit is returned for a file that does not begin with a test suite.
var ErrNotJUnit = errors.New("not JUnit: no testsuite element")

// Read reads one JUnit file. If the file is cut off, malformed or over a limit,
// Read returns the cases up to that point with an error that names the cause.
func Read(r io.Reader) (Report, error) {
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	p := parser{tokens: newTokenizer(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))}
	err := p.run()
	// A case that was cut off has not been seen to pass.
	if p.current != nil && p.current.failed() {
		p.endCase()
	}
	switch {
	case limited.N == 0:
		err = fmt.Errorf("JUnit is larger than the limit of %d MiB", MaxBytes>>20)
	case errors.Is(err, io.EOF) && !p.rooted:
		err = ErrNotJUnit
	case errors.Is(err, io.EOF) && len(p.open) == 0:
		err = nil
	case errors.Is(err, io.EOF):
		err = fmt.Errorf("JUnit is cut off at line %d, inside <%s>", p.tokens.line, p.open[len(p.open)-1].name)
	case !errors.Is(err, ErrNotJUnit):
		err = fmt.Errorf("read JUnit at line %d: %w", p.tokens.line, err)
	}
	return p.report, err
}

// An element is an open XML element that matters to JUnit.
type element struct {
	name  string
	suite string // The name of the nearest suite, which may be this element.
}

type parser struct {
	tokens *tokenizer
	report Report
	open   []element
	rooted bool
	kept   int // The bytes that the report holds.

	current      *Case
	text, output excerpt
	sink         *excerpt // Where character data goes, if anywhere.
	suiteStart   int      // The index of the innermost suite's first case.
}

func (p *parser) run() error {
	for {
		t, err := p.tokens.next(p.sink)
		if err != nil {
			return err
		}
		if !t.closing {
			if err := p.start(t); err != nil {
				return err
			}
		}
		if t.closing || t.empty {
			p.end(t.name)
		}
	}
}

func (p *parser) start(t tag) error {
	if !p.rooted && t.name != "testsuites" && t.name != "testsuite" {
		return ErrNotJUnit
	}
	p.rooted = true
	e := element{name: t.name}
	if len(p.open) > 0 {
		e.suite = p.open[len(p.open)-1].suite
	}
	switch t.name {
	case "testsuite":
		e.suite, p.suiteStart = t.attr("name"), len(p.report.Cases)
	case "testcase":
		if len(p.report.Cases) >= MaxCases || p.kept > maxKept {
			return fmt.Errorf("more than the limit of %d test cases or %d MiB of names and messages", MaxCases, maxKept>>20)
		}
		p.startCase(t, e.suite)
	case "failure":
		p.startResult(t, Failed)
	case "error":
		p.startResult(t, Errored)
	case "skipped":
		p.startResult(t, Skipped)
	case "flakyFailure", "flakyError": // Maven Surefire
		if p.current != nil {
			p.current.Retried, p.current.Message = true, t.attr("message")
		}
	case "system-out", "system-err":
		if p.current == nil {
			p.output.reset(p.allowance(maxOutput))
		}
		p.sink = &p.output
	default:
		// Unescaped text such as "<nil>" looks like an element.
		if p.sink != nil {
			p.sink.write([]byte("<"+t.name+">"), t.line)
			return nil
		}
	}
	if len(p.open) == MaxDepth {
		return fmt.Errorf("elements are nested deeper than the limit of %d", MaxDepth)
	}
	p.open = append(p.open, e)
	return nil
}

// end closes the innermost open element of the name, and all within it.
func (p *parser) end(name string) {
	for i := len(p.open) - 1; i >= 0; i-- {
		if p.open[i].name != name {
			continue
		}
		p.open, p.sink = p.open[:i], nil
		switch {
		case p.current != nil && strings.HasPrefix(name, "test"):
			p.endCase()
		case p.current == nil && (name == "system-out" || name == "system-err"):
			p.addSuiteOutput()
		}
		return
	}
}

func (p *parser) allowance(limit int) int {
	if p.kept > fullTextBudget {
		return briefText
	}
	return limit
}

func (p *parser) startCase(t tag, suite string) {
	if p.current != nil {
		p.endCase()
	}
	c := &Case{Suite: suite, Class: t.attr("classname"), Name: t.attr("name"), File: t.attr("file"), Line: t.line}
	if strings.Contains(c.Name, "[It] ") {
		c.Name, _ = ginkgo.SplitName(c.Name)
	}
	if line := t.attr("line"); c.File != "" && line != "" {
		c.File += ":" + line
	}
	if seconds, err := strconv.ParseFloat(strings.ReplaceAll(t.attr("time"), ",", ""), 64); err == nil && seconds > 0 && seconds < 1e9 {
		c.Duration = time.Duration(seconds * float64(time.Second))
	}
	if status := t.attr("status"); status == "notrun" || status == "disabled" {
		c.Status = Skipped
	}
	p.current, p.sink = c, nil
	p.text.reset(p.allowance(maxFailureText))
	p.output.reset(p.allowance(maxOutput))
}

// startResult keeps the first failure's text, since a later error is usually
// the teardown's.
func (p *parser) startResult(t tag, status Status) {
	c := p.current
	if c == nil {
		return
	}
	if !c.failed() {
		c.Type, c.Message, c.Line = t.attr("type"), t.attr("message"), t.line
		p.text.reset(p.allowance(maxFailureText))
		p.sink = &p.text
	}
	c.Status = max(c.Status, status)
}

func (p *parser) endCase() {
	c := *p.current
	p.current = nil
	switch {
	case c.failed():
		c.Text, c.Output = p.text.lines(), p.output.lines()
	case c.Status == Skipped:
		p.report.Skipped++
		c.Message = cmp.Or(c.Message, logline.Clip(p.text.lines().Trim().String()))
		if c.Message == "" || c.Message == "skipped" {
			return
		}
	}
	p.kept += c.size()
	p.report.Cases = append(p.report.Cases, c)
}

// addSuiteOutput gives a suite's output to its only case, which is how Bazel
// reports a test that wrote no JUnit of its own.
func (p *parser) addSuiteOutput() {
	if cases := p.report.Cases[p.suiteStart:]; len(cases) == 1 && cases[0].failed() && len(cases[0].Output) == 0 {
		cases[0].Output = p.output.lines()
		p.kept += cases[0].size()
	}
}

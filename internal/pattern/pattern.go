// Package pattern matches many regular expressions against many lines quickly.
//
// A Filter finds the few lines that hold a literal which some pattern requires. A
// Line turns away the patterns whose other literals it lacks. Pattern.Match decides
// the rest, in one table look-up for each byte.
// Package regexp, which is far slower, is only asked for the captures of the
// lines that end up being shown.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
)

// Pattern is a regular expression in the syntax of package regexp.
// It is safe for concurrent use. Most patterns never meet a line that could match,
// so each compiles itself only when it is first needed.
type Pattern struct {
	tree *syntax.Regexp
	// Every match holds one literal of each of needs, and one of literals, which are the longest.
	literals []literal
	needs    [][]literal
	program  func() *syntax.Prog
	regexp   func() *regexp.Regexp

	guardOnce sync.Once
	guard     guard
	dfas      sync.Pool
}

// Compile parses a regular expression.
func Compile(expr string) (*Pattern, error) {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p, known := &Pattern{tree: tree}, analyze(tree)
	if required := known.required(); shortest(required) >= MinLiteral {
		p.literals = required
	}
	if len(known.needs) == 0 {
		known.need(known.required())
	}
	p.needs = known.needs
	p.regexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	p.program = sync.OnceValue(func() *syntax.Prog {
		program, _ := syntax.Compile(tree.Simplify()) // It fails on no tree that parsed.
		return program
	})
	p.dfas.New = func() any { return newDFA(p.program()) }
	return p, nil
}

// MustCompile is Compile for an expression that is part of the program. It panics on an error.
func MustCompile(expr string) *Pattern {
	p, err := Compile(expr)
	if err != nil {
		panic(err)
	}
	return p
}

// Filterable reports whether every match of p holds one of a few literals of at
// least MinLiteral bytes. Only such a pattern can be part of a Filter.
func (p *Pattern) Filterable() bool { return len(p.literals) > 0 }

// Literals returns how many literals a Filter looks for on behalf of p, at most.
func (p *Pattern) Literals() int {
	n := len(p.literals)
	for _, set := range p.needs {
		n = max(n, len(set))
	}
	return n
}

// Size is the pattern's length by [WrittenOut]. The cost of compiling it, and at
// worst of matching a byte, is proportional to that.
func (p *Pattern) Size() int { return WrittenOut(p.tree) }

// WrittenOut returns the length of a pattern in which x{100} is 100 times x.
func WrittenOut(tree *syntax.Regexp) int {
	length, times := 1, 1
	switch tree.Op {
	case syntax.OpLiteral:
		length = len(tree.Rune)
	case syntax.OpRepeat:
		times = max(tree.Min, tree.Max, 1)
	default:
	}
	for _, sub := range tree.Sub {
		length += WrittenOut(sub) * times
	}
	return length
}

// Groups returns the names of the named groups.
func (p *Pattern) Groups() []string {
	return slices.DeleteFunc(p.tree.CapNames(), func(name string) bool { return name == "" })
}

// Regexp returns the pattern as package regexp compiles it.
func (p *Pattern) Regexp() *regexp.Regexp { return p.regexp() }

// MatchString is Match for a string.
func (p *Pattern) MatchString(text string) bool { return p.Match([]byte(text)) }

// Match reports whether text contains a match.
func (p *Pattern) Match(text []byte) bool {
	d := p.dfas.Get().(*dfa)
	matched := d.match(text)
	p.dfas.Put(d)
	return matched
}

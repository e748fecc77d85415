package pattern

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MinLiteral is the length, in bytes, of the shortest literal that a Filter can look for.
	MinLiteral = 4
	// maxSpellings bounds the literals that a run of classes and alternatives multiplies out to.
	maxSpellings = 32
	// maxClass is the size of the largest character class that is spelled out.
	maxClass = 4
)

// A literal is text that a match contains.
type literal struct {
	text string
	// fold ignores the case of ASCII letters. Unicode also folds the Kelvin sign
	// to k and the long s to s; a Filter does not.
	fold bool
}

// facts is what is known of the strings that an expression matches.
type facts struct {
	// heads lists literals with one of which each of them starts. The parser turns
	// "FAIL.*x|FATAL.*y" into "FA(IL.*x|TAL.*y)", and heads are how that is undone.
	heads []literal
	// exact is set when heads are the whole strings.
	exact bool
	// oneOf lists literals of which each of them contains one, or is nil.
	oneOf []literal
	// needs holds every such list that is known, of which oneOf is the most selective.
	needs [][]literal
}

// anything is what is known of an expression that may match any string.
func anything() facts { return facts{heads: []literal{{}}} }

func exactly(all ...literal) facts { return facts{heads: all, exact: true} }

// required returns the most selective set of literals of which every match contains
// one, or nil.
func (f facts) required() []literal { return rarer(f.oneOf, f.heads) }

// need notes that every match contains one of the literals.
func (f *facts) need(set []literal) {
	if shortest(set) > 0 {
		f.needs = append(f.needs, set)
	}
}

func analyze(re *syntax.Regexp) facts {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return exactly(literal{})
	case syntax.OpLiteral:
		return analyzeLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return analyzeClass(re.Rune)
	case syntax.OpCapture:
		return analyze(re.Sub[0])
	case syntax.OpQuest:
		return alternate([]facts{analyze(re.Sub[0]), exactly(literal{})})
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			sub := analyze(re.Sub[0])
			sub.exact = false
			return sub
		}
	case syntax.OpConcat:
		return concat(analyzeEach(re.Sub))
	case syntax.OpAlternate:
		return alternate(analyzeEach(re.Sub))
	}
	return anything()
}

func analyzeEach(subs []*syntax.Regexp) []facts {
	parts := make([]facts, len(subs))
	for i, sub := range subs {
		parts[i] = analyze(sub)
	}
	return parts
}

func analyzeLiteral(runes []rune, fold bool) facts {
	i := slices.IndexFunc(runes, func(r rune) bool {
		return !hasOneSpelling(r) || fold && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
	})
	if i < 0 {
		return exactly(literal{text: string(runes), fold: fold})
	}
	return concat([]facts{analyzeLiteral(runes[:i], fold), anything(), analyzeLiteral(runes[i+1:], fold)})
}

// hasOneSpelling reports whether r matches only its own bytes within a line.
// The replacement character also matches every invalid byte.
func hasOneSpelling(r rune) bool {
	return r != utf8.RuneError && r != '\n' && utf8.ValidRune(r)
}

func analyzeClass(ranges []rune) facts {
	var all []literal
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if len(all) == maxClass || !hasOneSpelling(r) {
				return anything()
			}
			all = append(all, literal{text: string(r)})
		}
	}
	return exactly(all...)
}

// concat joins neighbouring parts into literals as long as they stay few, and
// keeps the rarest of those runs.
func concat(parts []facts) facts {
	whole := exactly(literal{})
	run := whole.heads
	for _, part := range parts {
		if len(part.heads) > 1 && len(run)*len(part.heads) > maxSpellings && !isEmpty(run) {
			whole.need(run)
			run, whole.exact = []literal{{}}, false
		}
		run = product(run, part.heads)
		whole.oneOf = rarer(rarer(whole.oneOf, part.oneOf), run)
		if whole.exact {
			whole.heads, whole.exact = run, part.exact
		}
		if !part.exact {
			whole.need(run)
			whole.needs = append(whole.needs, part.needs...)
			run = []literal{{}}
		}
	}
	whole.need(run)
	return whole
}

func isEmpty(run []literal) bool { return len(run) == 1 && run[0].text == "" }

func product(heads, tails []literal) []literal {
	joined := make([]literal, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, literal{text: head.text + tail.text, fold: head.fold || tail.fold})
		}
	}
	return joined
}

func alternate(parts []facts) facts {
	whole, covered := exactly(), true
	for _, part := range parts {
		required := part.required()
		covered = covered && required != nil
		whole.oneOf = append(whole.oneOf, required...)
		whole.heads = append(whole.heads, part.heads...)
		whole.exact = whole.exact && part.exact
	}
	if !covered {
		whole.oneOf = nil
	}
	whole.need(whole.oneOf)
	return whole
}

// rarer returns the set that is likely to occur less often, or nil when neither is of use.
func rarer(a, b []literal) []literal {
	// One that a Filter can look for beats one that it cannot.
	switch sa, sb := min(shortest(a), MinLiteral), min(shortest(b), MinLiteral); {
	case max(sa, sb) < trigram:
		return nil
	case sa > sb || sa == sb && frequency(a) <= frequency(b):
		return a
	default:
		return b
	}
}

// shortest returns the length of the shortest literal, or 0 if there is none.
func shortest(set []literal) int {
	if len(set) == 0 {
		return 0
	}
	return len(slices.MinFunc(set, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}

// frequency guesses how often a log holds one of the literals, in no particular unit.
func frequency(set []literal) float64 {
	const bitsPerByte = 0.75 // Logs repeat themselves, so a further byte says little.
	sum := 0.0
	for _, l := range set {
		// Logs are so full of URLs that the scheme says as little as one byte.
		telling := strings.Replace(l.text, "https://", "/", 1)
		sum += math.Exp2(-bitsPerByte * float64(len(telling)))
	}
	return sum
}

// startsAt reports whether text holds the literal at position i.
func (l literal) startsAt(text []byte, i int) bool {
	if i < 0 || len(text)-i < len(l.text) {
		return false
	}
	text = text[i : i+len(l.text)]
	if !l.fold {
		return string(text) == l.text
	}
	for j, b := range text {
		if b|caseBit != l.text[j]|caseBit || b == '\n' {
			return false
		}
	}
	return true
}

package strictyaml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problem is one thing that is wrong with a file.
type Problem struct {
	File string
	// Line is 0 when the problem is with the whole file.
	Line int
	// Path leads to the value, as in "pools.aws.mode" or "signatures[2]".
	Path    string
	Message string
}

func (p Problem) String() string {
	where := p.File
	if p.Line > 0 {
		where += fmt.Sprintf(":%d", p.Line)
	}
	if p.Path != "" {
		where += ": " + p.Path
	}
	return where + ": " + p.Message
}

// Problems is the error of a wrong file: one line for each problem.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Nearest returns the choice that word most likely misspells, or "".
func Nearest(word string, choices []string) string {
	const longestTypo = 64
	if len(choices) == 0 || len(word) > longestTypo {
		return ""
	}
	fold := strings.NewReplacer("_", "", "-", "")
	distance := func(choice string) int {
		return levenshtein.ComputeDistance(strings.ToLower(fold.Replace(word)), strings.ToLower(fold.Replace(choice)))
	}
	best := slices.MinFunc(choices, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(best) > max(2, len(best)/3) {
		return ""
	}
	return best
}

// Suggest ends a message about a wrong word: with the choice that was likely
// meant, or else with all of them.
func Suggest(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(choices, ", ")
}

// OneOf sets an enumeration from text. It is the body of an UnmarshalText.
func OneOf[T ~string](into *T, text []byte, choices ...T) error {
	if slices.Contains(choices, T(text)) {
		*into = T(text)
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("unknown value %q: %s", text, Suggest(string(text), names))
}

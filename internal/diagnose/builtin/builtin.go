// Package builtin holds the signatures that ship with scalewarden, one YAML file
// for each source of messages.
package builtin

import (
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"github.com/scalewarden/scalewarden/internal/signature"
)

//go:embed *.yaml hints/*.yaml
var files embed.FS

// Signatures returns the built-in signatures. The caller must not change them.
func Signatures() ([]signature.Signature, error) { return signatures() }

// Hints returns signatures that are too loose to search a log for. They suggest
// a category for a line that is already known to be the likeliest cause.
func Hints() ([]signature.Signature, error) { return load("hints/hints.yaml") }

// Commands returns signatures for command lines. They suggest a category for a
// failure by what the command that failed is for.
func Commands() ([]signature.Signature, error) { return load("hints/commands.yaml") }

var signatures = sync.OnceValues(func() ([]signature.Signature, error) { return load("*.yaml") })

func load(glob string) ([]signature.Signature, error) {
	names, err := fs.Glob(files, glob)
	if err != nil {
		return nil, fmt.Errorf("listing the built-in signatures: %w", err)
	}
	var all []signature.Signature
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("reading the built-in signatures: %w", err)
		}
		list, err := signature.Parse(name, data)
		if err != nil {
			return nil, err
		}
		all = append(all, list...)
	}
	return all, nil
}

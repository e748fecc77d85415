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

//go:embed *.yaml
var files embed.FS

// Signatures returns the built-in signatures. The caller must not change them.
func Signatures() ([]signature.Signature, error) { return load() }

var load = sync.OnceValues(func() ([]signature.Signature, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, fmt.Errorf("listing the built-in signatures: %w", err)
	}
	var all []signature.Signature
	for _, entry := range entries {
		data, err := files.ReadFile(entry.Name())
		if err != nil {
			return nil, fmt.Errorf("reading the built-in signatures: %w", err)
		}
		list, err := signature.Parse(entry.Name(), data)
		if err != nil {
			return nil, err
		}
		all = append(all, list...)
	}
	return all, nil
})

// Package reading holds what the subcommands that read runs have in common:
// their flags, the progress line, and the hints that go with their errors.
package reading

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/artifacts/gcs"
	"github.com/scalewarden/scalewarden/internal/artifacts/s3"
	"github.com/scalewarden/scalewarden/internal/inert"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/signature"
)

// Flags say how to read runs.
type Flags struct {
	signatures []string
	gcs        gcs.Options
	s3         s3.Options
}

// Register adds the flags to cmd.
func (f *Flags) Register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.signatures, "signatures", nil, "YAML `FILE` with signatures to add to the built-in ones; may be repeated")
	flags.StringVar(&f.gcs.CredentialsFile, "gcs-credentials-file", "", "Google credentials `FILE` for a private bucket, or \"auto\" for those of gcloud")
	flags.StringVar(&f.s3.CredentialsFile, "s3-credentials-file", "", "Prow's S3 credentials `FILE` for a private bucket, or \"auto\" for those of the AWS CLI")
}

// Opener returns an Opener that reads whatever the user names, and shows its progress on a terminal.
func (f *Flags) Opener(cmd *cobra.Command) (*artifacts.Opener, error) {
	gcsStore, gcsErr := gcs.New(f.gcs)
	s3Store, s3Err := s3.New(f.s3)
	if err := errors.Join(gcsErr, s3Err); err != nil {
		return nil, err
	}
	opts := artifacts.Options{Allow: artifacts.AllowEverything(), GCS: gcsStore, S3: s3Store, Stdin: cmd.InOrStdin()}
	if stderr := cmd.ErrOrStderr(); IsTerminal(stderr) {
		opts.Progress = newProgressLine(stderr).update
	}
	return artifacts.New(opts), nil
}

// Warnings returns a logger that prints for a person.
func Warnings(stderr io.Writer) logr.Logger {
	return funcr.New(func(_, args string) { fmt.Fprintln(stderr, "warning:", inert.Line(args)) }, funcr.Options{LogInfoLevel: new("")})
}

// Inspect returns the options for a diagnosis, with the user's signatures checked against their examples.
func (f *Flags) Inspect() (inspect.Options, error) {
	var all []signature.Signature
	for _, file := range f.signatures {
		data, err := os.ReadFile(file)
		if err != nil {
			return inspect.Options{}, fmt.Errorf("reading signatures: %w", err)
		}
		list, err := signature.Parse(file, data)
		if err != nil {
			return inspect.Options{}, err
		}
		for _, s := range list {
			if err := s.Validate(); err != nil {
				return inspect.Options{}, fmt.Errorf("%s: %w", file, err)
			}
		}
		all = append(all, list...)
	}
	return inspect.Options{Signatures: all}, nil
}

// WithHint adds what the user can do about a target that could not be read.
func WithHint(err error, target string) error {
	link, linkErr := artifacts.ParseLink(target)
	var hint string
	switch scheme := link.Location.Scheme; {
	case errors.Is(err, fs.ErrPermission) && scheme == artifacts.GCS:
		hint = "If the bucket is private, pass --gcs-credentials-file."
	case errors.Is(err, fs.ErrPermission) && scheme == artifacts.S3:
		hint = "If the bucket is private, pass --s3-credentials-file."
	case errors.Is(err, fs.ErrNotExist) && linkErr == nil:
		hint = "Check the link. A run that has just started has no files yet, and an old one may have expired."
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(target, "/view/"):
		hint = "If that is a link, start it with https://."
	default:
		return err
	}
	return fmt.Errorf("%w\n%s", err, hint)
}

// IsTerminal reports whether w is a terminal that takes escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

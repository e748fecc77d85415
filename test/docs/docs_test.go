// Package docs checks the manual against the product.
package docs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/kustomize/api/types"
	prowconfig "sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/yaml"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/audit"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const root = "../.."

// page is what the tests read of a Markdown file.
type page struct {
	examples, links, anchors []string
}

var notInAnchor = regexp.MustCompile(`[^a-z0-9_ -]`)

func readPages(t *testing.T) map[string]page {
	t.Helper()
	pages := map[string]page{}
	for _, glob := range []string{"*.md", "docs/*.md", "deploy/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(root, glob)) // The patterns are valid.
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = parsePage(source)
		}
	}
	if len(pages) == 0 {
		t.Fatal("found no page")
	}
	return pages
}

func parsePage(source []byte) (p page) {
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	// The walker returns no error.
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			if string(node.Language(source)) == "yaml" {
				p.examples = append(p.examples, string(node.Lines().Value(source)))
			}
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			words := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestEveryExampleLoads(t *testing.T) {
	for path, p := range readPages(t) {
		for _, example := range p.examples {
			if err := load(t, []byte(example)); err != nil {
				t.Errorf("%s: %v, in:\n%s", path, err, example)
			}
		}
	}
}

// load loads an example as the kind of file that its first line names.
func load(t *testing.T, example []byte) error {
	title, _, _ := strings.Cut(string(example), "\n")
	switch is := func(name string) bool { return strings.HasPrefix(title, "# "+name) }; {
	case is("warden.yaml"):
		_, err := config.ParseOperator("example", example)
		return errors.Join(err, fitsSchema("operator", example))
	case is(".github/scalewarden.yaml"):
		_, err := config.ParseRepo("example", example)
		return errors.Join(err, fitsSchema("repo", example))
	case is("signatures.yaml"):
		list, err := signature.Parse("example", example)
		for _, s := range list {
			err = errors.Join(err, s.Validate())
		}
		return err
	case is("exemptions.yaml"):
		path := filepath.Join(t.TempDir(), "example")
		writeErr := os.WriteFile(path, example, 0o600)
		_, err := audit.ReadExemptions(path)
		return errors.Join(writeErr, err)
	case is("kustomization.yaml"):
		return yaml.UnmarshalStrict(example, &types.Kustomization{})
	case is("Prow's ValidatingWebhookConfiguration"):
		return yaml.UnmarshalStrict(example, &admissionv1.ValidatingWebhook{})
	case is("Prow") && strings.Contains(title, "plugins"):
		return yaml.UnmarshalStrict(example, &plugins.Configuration{})
	case is("Prow"):
		return yaml.UnmarshalStrict(example, &prowconfig.Config{})
	}
	return fmt.Errorf("the first line, %q, names no known file", title)
}

func fitsSchema(name string, example []byte) error {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(root, "config", name+".schema.json"))
	if err != nil {
		return err
	}
	var value any
	if err := yaml.Unmarshal(example, &value); err != nil {
		return err
	}
	return schema.Validate(value)
}

func TestEveryLocalLinkLeadsSomewhere(t *testing.T) {
	pages := readPages(t)
	for path, p := range pages {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(pages[target].anchors, anchor) {
				t.Errorf("%s: the link %s leads nowhere", path, link)
			}
		}
	}
}

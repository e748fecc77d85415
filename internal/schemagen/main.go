// Schemagen writes the JSON Schemas of the two config files, for editors. They
// are made from the config types and their comments.
package main

//go:generate go run .

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const (
	module = "github.com/scalewarden/scalewarden"
	// root is the repository's root as seen from this package.
	root = "../.."
)

func main() {
	if err := os.Chdir(root); err != nil {
		log.Fatal(err)
	}
	files, err := schemas()
	if err != nil {
		log.Fatal(err)
	}
	for path, data := range files {
		if err := os.WriteFile(path, data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// schemas returns each schema by its path. It runs in the repository's root.
func schemas() (map[string][]byte, error) {
	// References go by a type's bare name, and two types here are called Repo.
	reflector := &jsonschema.Reflector{
		FieldNameTag: "yaml", Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true, Mapper: asText,
	}
	for _, dir := range []string{"config", "internal/signature"} {
		if err := reflector.AddGoComments(module, dir); err != nil {
			return nil, fmt.Errorf("reading the comments of %s: %w", dir, err)
		}
	}
	for key, comment := range reflector.CommentMap {
		reflector.CommentMap[key] = strings.Join(strings.Fields(comment), " ")
	}
	files := map[string][]byte{}
	for path, t := range map[string]reflect.Type{
		"config/operator.schema.json": reflect.TypeFor[config.Operator](),
		"config/repo.schema.json":     reflect.TypeFor[config.Repo](),
	} {
		schema := reflector.ReflectFromType(t)
		schema.PatternProperties = map[string]*jsonschema.Schema{"^x-": jsonschema.TrueSchema}
		data, err := json.MarshalIndent(schema, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("encoding %s: %w", path, err)
		}
		files[path] = append(data, '\n')
	}
	return files, nil
}

// asText describes the types that a file holds as text.
func asText(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[config.Duration]():
		return &jsonschema.Schema{Type: "string", Pattern: `^([0-9.]+(d|h|m|s|ms))+$`}
	case reflect.TypeFor[config.Pattern]():
		return &jsonschema.Schema{Type: "string"}
	case reflect.TypeFor[config.Team](), reflect.TypeFor[ident.Repo]():
		return &jsonschema.Schema{Type: "string", Pattern: `^[^/]+/[^/]+$`}
	case reflect.TypeFor[config.Mode]():
		return oneOf(config.Observe, config.Enforce, config.Paused)
	case reflect.TypeFor[config.Comment]():
		return oneOf(config.Auto, config.OnRequest, config.Never)
	case reflect.TypeFor[signature.Role]():
		return oneOf(signature.Roles()...)
	case reflect.TypeFor[diagnose.Category]():
		return oneOf(diagnose.Categories()...)
	case reflect.TypeFor[map[diagnose.Category]string]():
		return &jsonschema.Schema{
			Type: "object", PropertyNames: oneOf(diagnose.Categories()...), AdditionalProperties: &jsonschema.Schema{Type: "string"},
		}
	}
	return nil
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}

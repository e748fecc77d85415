package strictyaml

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// KeyExplainer is a struct that has more to say of some unknown keys than that
// they are unknown. ExplainKey is called on the zero value, and returns "" for
// the other keys.
type KeyExplainer interface {
	ExplainKey(key string) string
}

var (
	textType = reflect.TypeFor[encoding.TextUnmarshaler]()
	selfType = reflect.TypeFor[yaml.Unmarshaler]()
)

// check reports whatever in node does not fit the type t.
func (d *Document) check(node *yaml.Node, t reflect.Type, path string) {
	if node = d.visit(node); node == nil || isNull(node) {
		return
	}
	if len(path) > maxPath {
		d.add(node.Line, "", "the values are nested too deeply, or a key is too long")
		return
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch pointer := reflect.PointerTo(t); {
	case pointer.Implements(selfType):
		d.decode(node, t, path)
	case pointer.Implements(textType):
		d.checkScalar(node, t, path)
	case t.Kind() == reflect.Struct:
		d.checkStruct(node, t, path)
	case t.Kind() == reflect.Map:
		for _, e := range d.entries(node, path) {
			d.checkScalar(e.key, t.Key(), path)
			d.check(e.value, t.Elem(), e.path)
		}
	case t.Kind() == reflect.Slice:
		d.checkList(node, t.Elem(), path)
	default:
		d.checkScalar(node, t, path)
	}
}

// visit resolves an alias. It returns nil once the file has proved too large.
func (d *Document) visit(node *yaml.Node) *yaml.Node {
	if d.tooLarge() {
		return nil
	}
	line := node.Line
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	d.values++
	if d.text += len(node.Value); d.tooLarge() {
		d.add(line, "", fmt.Sprintf("the file holds more than %d values or %d bytes once its aliases are expanded", maxValues, maxText))
		return nil
	}
	return node
}

func (d *Document) tooLarge() bool { return d.values > maxValues || d.text > maxText }

func (d *Document) checkStruct(node *yaml.Node, t reflect.Type, path string) {
	fields := fieldsOf(t)
	for _, e := range d.entries(node, path) {
		key := e.key.Value
		if field, ok := fields[key]; ok {
			d.check(e.value, field, e.path)
			continue
		}
		if path == "" && strings.HasPrefix(key, "x-") {
			continue
		}
		var message string
		if explainer, ok := reflect.Zero(t).Interface().(KeyExplainer); ok {
			message = explainer.ExplainKey(key)
		}
		if message == "" {
			message = fmt.Sprintf("unknown key %q: %s", key, Suggest(key, slices.Sorted(maps.Keys(fields))))
		}
		d.add(e.key.Line, path, message)
	}
}

func (d *Document) checkList(node *yaml.Node, item reflect.Type, path string) {
	if node.Kind != yaml.SequenceNode {
		d.add(node.Line, path, "want a list, such as [a, b], but found "+describe(node))
		return
	}
	for i, child := range node.Content {
		if d.tooLarge() {
			return
		}
		itemPath := fmt.Sprintf("%s[%d]", path, i)
		d.lines[itemPath] = child.Line
		if isNull(child) {
			d.add(child.Line, itemPath, "the item is empty")
		}
		d.check(child, item, itemPath)
	}
}

func (d *Document) checkScalar(node *yaml.Node, t reflect.Type, path string) {
	want, fits := "a single value", node.Kind == yaml.ScalarNode
	switch zero := reflect.New(t); {
	case zero.Type().Implements(textType):
	case t.Kind() == reflect.Bool:
		want, fits = "true or false", fits && node.Decode(zero.Interface()) == nil
	case t.Kind() == reflect.Int:
		want, fits = "a whole number", node.ShortTag() == "!!int"
	}
	if !fits {
		d.add(node.Line, path, fmt.Sprintf("want %s, but found %s", want, describe(node)))
		return
	}
	d.decode(node, t, path)
}

// decode lets the type judge the value.
func (d *Document) decode(node *yaml.Node, t reflect.Type, path string) {
	err := node.Decode(reflect.New(t).Interface())
	if _, ok := errors.AsType[*yaml.TypeError](err); ok {
		d.add(node.Line, path, describe(node)+" does not fit here")
	} else if err != nil {
		d.add(node.Line, path, err.Error())
	}
}

type entry struct {
	key, value *yaml.Node
	path       string
}

// entries returns a mapping's keys and values, with those merged in by "<<".
func (d *Document) entries(node *yaml.Node, path string) []entry {
	if node.Kind != yaml.MappingNode {
		d.add(node.Line, path, `want keys and values, such as "key: value", but found `+describe(node))
		return nil
	}
	var own, merged []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := d.visit(pair[0]), pair[1]
		switch {
		case key == nil:
			return nil
		case key.ShortTag() == "!!merge":
			merged = append(merged, d.mergedEntries(value, path)...)
		case lines[key.Value] > 0:
			d.add(key.Line, path, fmt.Sprintf("the key %q is also on line %d: keep one", key.Value, lines[key.Value]))
		default:
			lines[key.Value] = key.Line
			own = append(own, entry{key, value, strings.TrimPrefix(path+"."+key.Value, ".")})
		}
	}
	for _, e := range merged {
		if lines[e.key.Value] == 0 {
			lines[e.key.Value] = e.key.Line
			own = append(own, e)
		}
	}
	for _, e := range own {
		d.lines[e.path] = e.key.Line
	}
	return own
}

func (d *Document) mergedEntries(value *yaml.Node, path string) []entry {
	sources := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	var merged []entry
	for _, source := range sources {
		if source = d.visit(source); source != nil {
			merged = append(merged, d.entries(source, path)...)
		}
	}
	return merged
}

// fieldsOf returns the types of a struct's fields by their YAML keys.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case options == "inline":
			maps.Copy(fields, fieldsOf(field.Type))
		case name == "-" || !field.IsExported():
		case name == "":
			fields[strings.ToLower(field.Name)] = field.Type
		default:
			fields[name] = field.Type
		}
	}
	return fields
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "keys and values"
	case yaml.SequenceNode:
		return "a list"
	default:
		return fmt.Sprintf("%.60q", node.Value)
	}
}

// Keys returns the keys of the struct T, sorted.
func Keys[T any]() []string { return slices.Sorted(maps.Keys(fieldsOf(reflect.TypeFor[T]()))) }

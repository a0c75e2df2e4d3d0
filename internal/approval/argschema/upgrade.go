package argschema

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

type object = map[string]any

// upgrade rewrites a schema in place, in the words of draft 2020-12. Generators mix drafts and often
// name none, so each keyword is taken for what it meant in the draft that had it. What is malformed
// in every draft stays as it is, for the compiler to refuse.
func upgrade(document any) {
	names := newNames(document)
	var walk func(value any, at place)
	walk = func(value any, at place) {
		schema, ok := value.(object)
		if !ok {
			return
		}
		dropNulls(schema)
		upgradeDialect(schema, &at)
		if names.upgradeID(schema) {
			at.path = nil
		}
		names.upgradeReference(schema, at.path)
		upgradeRequired(schema)
		// These come first, while the subschemas are where the author's pointers expect them.
		for path, subschema := range subschemasOf(schema) {
			walk(subschema, at.below(path))
		}
		upgradeType(schema)
		upgradeBounds(schema)
		upgradeCounts(schema)
		upgradeTuple(schema)
		upgradeDraft3(schema)
		upgradeEmptyLists(schema)
		if schema["nullable"] == true || schema["x-nullable"] == true {
			admitNull(schema)
		}
	}
	walk(document, place{})
}

// place is where a subschema stands in the document as it was written.
type place struct {
	// path starts at the nearest schema with an id, as a pointer does.
	path       []string
	upToDraft7 bool
}

func (p place) below(path []string) place {
	p.path = slices.Concat(p.path, path)
	return p
}

// holdsNames reports whether the keys of a keyword's value are the author's names, and not keywords.
func holdsNames(keyword string) bool {
	return slices.Contains([]string{"properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"}, keyword)
}

// subschemasOf looks into unknown keywords too, since a reference can lead there, as to OpenAPI's
// components. Its order is fixed, so that a schema is always read the same way.
func subschemasOf(schema object) iter.Seq2[[]string, any] {
	return func(yield func([]string, any) bool) {
		for _, keyword := range slices.Sorted(maps.Keys(schema)) {
			if slices.Contains([]string{"const", "enum", "default", "example", "examples", "dependentRequired", "$vocabulary"}, keyword) {
				continue
			}
			named, _ := schema[keyword].(object)
			if !holdsNames(keyword) {
				named = nil
				if !yield([]string{keyword}, schema[keyword]) {
					return
				}
			}
			for _, name := range slices.Sorted(maps.Keys(named)) {
				if !yield([]string{keyword, name}, named[name]) {
					return
				}
			}
			for i, listed := range listAt(schema, keyword) {
				if !yield([]string{keyword, strconv.Itoa(i)}, listed) {
					return
				}
			}
		}
	}
}

func listAt(schema object, keyword string) []any {
	list, _ := schema[keyword].([]any)
	return list
}

package dialect

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const maxRequiredFields = 1024

// formSchema turns LangCrew's form into the JSON Schema that it resembles. It writes null for every
// unset keyword, marks required fields in two ways, and has its own keywords for multiple choice.
func formSchema(given jsonbody.Field) rawjson.Value {
	form := given.Value
	if len(form) > 4*argschema.MaxBytes {
		return form // Too large to be worth mending, and refused as it is.
	}
	var required []rawjson.Text
	seen := map[rawjson.Text]bool{}
	require := func(name rawjson.Text) {
		if !seen[name] {
			required = append(required, name)
			seen[name] = true
		}
	}
	for _, name := range given.Member("required").List(maxRequiredFields) {
		require(name.Required().Text())
	}
	schema := without(form, "properties", "required").With("properties", rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for name, field := range given.Member("properties").RawObject().Members() {
			if string(field.Get("required")) == "true" {
				require(rawjson.Text(name))
			}
			yield(name, fieldSchema(field))
		}
	}))
	if required == nil {
		return schema
	}
	list, _ := rawjson.Marshal(required) // Text always encodes.
	return schema.With("required", list)
}

func fieldSchema(field rawjson.Value) rawjson.Value {
	if field.Kind() != rawjson.Object {
		return field
	}
	own := []string{"multiselect", "minSelections", "maxSelections"}
	if field.Get("required").Kind() == rawjson.Boolean {
		own = append(own, "required")
	}
	kind := field.Get("type").Text()
	choices := field.Get("enum")
	if string(choices) == "[]" { // A model writes this for none, and nothing would satisfy it.
		own = append(own, "enum")
		choices = nil
	}
	if kind != "multiselect" && string(field.Get("multiselect")) != "true" && (kind != "array" || choices.Kind() != rawjson.Array) {
		if kind != "string" && choices.Kind() == rawjson.Array { // Choices are strings, even in a field of numbers.
			own = append(own, "type")
		}
		return without(field, own...)
	}
	schema := without(field, append(own, "type", "enum", "uniqueItems", "items", "minItems", "maxItems")...).
		With("type", rawjson.Value(`"array"`)).With("uniqueItems", rawjson.Value("true"))
	if choices.Kind() == rawjson.Array {
		schema = schema.With("items", rawjson.Value("{}").With("enum", choices))
	}
	for _, bound := range []string{"min", "max"} {
		if count := field.Get(bound + "Selections"); count.Kind() == rawjson.Number {
			schema = schema.With(bound+"Items", count)
		}
	}
	return schema
}

// without also drops the members that are null.
func without(value rawjson.Value, keys ...string) rawjson.Value {
	return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for key, member := range value.Members() {
			if member.Kind() != rawjson.Null && !slices.Contains(keys, key) {
				yield(key, member)
			}
		}
	})
}

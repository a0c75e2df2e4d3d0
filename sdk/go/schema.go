package approvald

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// maxSchemaBytes keeps a derived schema within the service's limits on size and on subschemas.
const maxSchemaBytes = 32 << 10

type schema = map[string]any

// SchemaFor describes the JSON that [DecodeExact] reads into a T, for an ArgsSchema. It may allow more
// than that does, and never less, so it is nil for a type that is too large or that says nothing.
func SchemaFor[T any]() json.RawMessage {
	described := schemaOf(reflect.TypeFor[T](), nil)
	if len(described) == 0 {
		return nil
	}
	described["type"] = "object"
	document, err := encode(described)
	if err != nil || len(document) > maxSchemaBytes {
		return nil
	}
	return document
}

// schemaOf allows anything for a type that reads its own JSON, or that is inside itself.
func schemaOf(t reflect.Type, outer []reflect.Type) schema {
	switch pointer := reflect.PointerTo(t); {
	case slices.Contains(outer, t), pointer.Implements(reflect.TypeFor[json.Unmarshaler]()),
		pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return schema{}
	case t == reflect.TypeFor[json.Number]():
		return schema{"type": "number"}
	}
	outer = append(outer, t)
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return schema{"type": "boolean"}
	case t.Kind() == reflect.String:
		return schema{"type": "string"}
	case zero.CanFloat():
		return schema{"type": "number"}
	case zero.CanInt() && t.Bits() == 64:
		return schema{"type": "integer"}
	case zero.CanInt():
		return schema{"type": "integer", "minimum": int64(-1) << (t.Bits() - 1), "maximum": int64(1)<<(t.Bits()-1) - 1}
	case zero.CanUint():
		return schema{"type": "integer", "minimum": 0}
	case t.Kind() == reflect.Pointer:
		return orNull(schemaOf(t.Elem(), outer))
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return schema{"type": []string{"string", "array", "null"}} // It is base64, unless its elements spell themselves.
	case t.Kind() == reflect.Slice:
		return orNull(schema{"type": "array", "items": schemaOf(t.Elem(), outer)})
	case t.Kind() == reflect.Array:
		return schema{"type": "array", "items": schemaOf(t.Elem(), outer), "minItems": t.Len(), "maxItems": t.Len()}
	case t.Kind() == reflect.Map:
		return orNull(schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), outer)})
	case t.Kind() == reflect.Struct:
		fields := structSchema{properties: schema{}, required: []string{}}
		fields.add(t, outer, false)
		return schema{"type": "object", "properties": fields.properties, "required": fields.required, "additionalProperties": false}
	}
	return schema{}
}

func orNull(described schema) schema {
	if name, ok := described["type"].(string); ok {
		described["type"] = []string{name, "null"}
	}
	return described
}

type structSchema struct {
	properties schema
	required   []string
}

// add takes in the fields of t, and those of the structs that it embeds, as encoding/json does.
func (s *structSchema) add(t reflect.Type, outer []reflect.Type, isOptional bool) {
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		name := cmp.Or(tag[0], field.Name)
		options := tag[1:]
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		isEmbedded := field.Anonymous && inner.Kind() == reflect.Struct
		switch {
		case field.Tag.Get("json") == "-", !field.IsExported() && !isEmbedded:
		case isEmbedded && tag[0] == "":
			if !slices.Contains(outer, inner) {
				s.add(inner, append(outer, inner), isOptional || inner != field.Type)
			}
		case s.properties[name] != nil: // Which of the two wins is left to DecodeExact.
			s.properties[name] = schema{}
			s.required = slices.DeleteFunc(s.required, func(other string) bool { return other == name })
		default:
			s.properties[name] = schemaOf(field.Type, outer)
			if slices.Contains(options, "string") {
				s.properties[name] = schema{}
			}
			if !isOptional && !slices.Contains(options, "omitempty") && !slices.Contains(options, "omitzero") {
				s.required = append(s.required, name)
			}
		}
	}
}

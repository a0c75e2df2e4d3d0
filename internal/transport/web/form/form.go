// Package form makes a form from a JSON value and its schema, and reads the form back. A field
// that is left as it was keeps its exact bytes, so editing one value never alters another.
package form

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Beyond these, a value is edited as JSON.
const (
	maxDepth  = 3
	maxFields = 60
)

// inputBytes is what an input counts for, beside its label, help and options.
const inputBytes = 128

// Form edits one value.
type Form struct {
	Fields []*Field
	// Raw is the whole value as JSON. It is nil where Fields is only that already.
	Raw *Field

	base   rawjson.Value
	schema schema
}

// place is a value that could have a field, with its schema.
type place struct {
	path             []string
	value, described rawjson.Value
	required         bool
}

// New makes a form whose inputs' names begin with prefix. value is nil for a form that starts
// empty, and rootSchema is nil where there is none. The fields hold at most room bytes of the value,
// and as much of the schema. A form must be read back with the room that it was shown with.
func New(prefix, label string, value, rootSchema rawjson.Value, room int) *Form {
	f := &Form{base: value, schema: schema(rootSchema)}
	places := f.addPlaces(nil, place{value: value, described: f.schema.resolve(rootSchema), required: value == nil})
	if len(places) == 0 || len(places) > maxFields || f.sizeOfInputs(places) > room {
		f.Fields = []*Field{newJSONField(prefix+"raw", label, value, room)}
		return f
	}
	sizes := make([]int, len(places))
	for i, p := range places {
		sizes[i] = len(p.value)
	}
	share := display.Share(room, sizes)
	for i, p := range places {
		f.Fields = append(f.Fields, f.fieldAt(prefix+strconv.Itoa(i), p, share))
	}
	first := f.Fields[0]
	if first.path == nil {
		first.Label = label
	}
	if first.path != nil || first.Kind != JSON && first.Kind != Long {
		f.Raw = newJSONField(prefix+"raw", label+" as JSON", value, room)
	}
	return f
}

// addPlaces stops once there are too many.
func (f *Form) addPlaces(places []place, p place) []place {
	if keys := memberKeys(p.value, p.described); len(keys) > 0 && len(p.path) < maxDepth {
		for _, key := range keys {
			if len(places) <= maxFields {
				property := p.described.Get("properties", key)
				required := lists(p.described.Get("required"), key) || isSet(property, "required") // The second is draft 3's.
				places = f.addPlaces(places, place{
					path:      append(slices.Clip(p.path), key),
					value:     p.value.Get(key),
					described: f.schema.resolve(property),
					required:  (p.required || p.value != nil) && required,
				})
			}
		}
		return places
	}
	if p.path == nil && p.value.Kind() == rawjson.Object {
		return places // It is empty, and the schema names no keys.
	}
	return append(places, p)
}

// sizeOfInputs counts a description or a list of options each time that a reference repeats it.
func (f *Form) sizeOfInputs(places []place) (size int) {
	for _, p := range places {
		size += inputBytes + len(f.schema.resolve(p.described.Get("items")).Get("enum"))
		for _, keyword := range []string{"title", "description", "enum"} {
			size += len(p.described.Get(keyword))
		}
		for _, key := range p.path {
			size += len(key)
		}
	}
	return size
}

func (f *Form) fieldAt(name string, p place, room int) (field *Field) {
	if len(p.value) > room {
		field = newLongField(name, "", p.value)
	} else {
		field = newField(name, p.value, p.described, f.schema)
	}
	field.path = p.path
	field.Label = Label(p.path...)
	field.Required = p.required && p.value == nil
	if title := p.described.Get("title").Text(); title != "" && f.base == nil && p.path != nil {
		field.Label = string(title) // In an edit, the real key is what the person must see.
	}
	return field
}

// memberKeys lists an object's keys, and then those that only its schema has.
func memberKeys(value, described rawjson.Value) (keys []string) {
	if value != nil && value.Kind() != rawjson.Object {
		return nil
	}
	for _, object := range []rawjson.Value{value, described.Get("properties")} {
		for key := range object.Members() {
			if len(keys) > maxFields {
				return keys
			}
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func lists(names rawjson.Value, key string) bool {
	for _, name := range names.Elements() {
		if string(name.Text()) == key {
			return true
		}
	}
	return false
}

// Fill shows what was posted, so that nothing typed is lost when the form comes back.
func (f *Form) Fill(posted url.Values) {
	for _, field := range f.all() {
		field.fill(posted)
	}
}

func (f *Form) all() []*Field {
	if f.Raw == nil {
		return f.Fields
	}
	return append(slices.Clip(f.Fields), f.Raw)
}

// Changed lists the fields that no longer hold what they began with.
func (f *Form) Changed() []*Field {
	return slices.DeleteFunc(slices.Clone(f.all()), func(field *Field) bool { return !field.Changed() })
}

// KeepKinds tells the form what masked values really are, by JSON pointer, so that what is typed
// over one is not taken for a string.
func (f *Form) KeepKinds(kinds map[string]rawjson.Kind) *Form {
	for _, field := range f.Fields {
		pointer := ""
		for _, key := range field.path {
			pointer = rawjson.Pointer(pointer, key)
		}
		switch kind, masked := kinds[pointer]; {
		case !masked || field.Kind != Line:
		case kind == rawjson.Number:
			field.Kind = Number
		default:
			field.Kind = JSON
		}
	}
	return f
}

// Label names a place by its keys, and quotes a key that could pass for another.
func Label(path ...string) string {
	steps := slices.Clone(path)
	for i, key := range steps {
		if key == "" || strings.Join(strings.Fields(key), " ") != key || key[0] == '"' || strings.Contains(key, "›") {
			quoted, _ := rawjson.Text(key).MarshalJSON() // It never fails.
			steps[i] = strings.ReplaceAll(string(quoted), "  ", ` \u0020`)
		}
	}
	return strings.Join(steps, " › ")
}

// Read returns the value that the filled form stands for. If it reports false, some field has a Fault.
func (f *Form) Read() (value rawjson.Value, ok bool) {
	if f.Raw != nil && f.Raw.Changed() {
		if len(f.Changed()) > 1 {
			f.Raw.Fault = "You changed both a field and the JSON. Undo one of the two."
			return nil, false
		}
		return f.Raw.read()
	}
	value = f.base
	ok = true
	for _, field := range f.Fields {
		switch {
		case field.Changed():
			member, valid := field.read()
			if ok = ok && valid; valid {
				value = set(value, field.path, member)
			}
		case field.Required:
			field.Fault = "This is required."
			ok = false
		}
	}
	if value == nil && ok {
		value = rawjson.Value("{}") // Every field was optional.
	}
	return value, ok
}

func set(object rawjson.Value, path []string, value rawjson.Value) rawjson.Value {
	if len(path) == 0 {
		return value
	}
	empty := rawjson.Value("{}")
	if object == nil {
		object = empty
	}
	return rawjson.Merge(object, empty.With(path[0], set(object.Get(path[0]), path[1:], value)))
}

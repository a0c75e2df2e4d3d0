package protocol

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Empty is an object with no members.
var Empty = rawjson.Value("{}")

// Encode is for the gate's own values, all of which JSON can hold.
func Encode(value any) rawjson.Value {
	if raw, ok := value.(rawjson.Value); ok {
		return raw
	}
	encoded, err := rawjson.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Object takes keys and values in turn. It leaves out a rawjson.Value that is absent.
func Object(members ...any) rawjson.Value {
	return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for member := range slices.Chunk(members, 2) {
			if value := Encode(member[1]); value != nil {
				yield(member[0].(string), value)
			}
		}
	})
}

// Set lays members, given as for Object, over an object's own.
func Set(object rawjson.Value, members ...any) rawjson.Value {
	return rawjson.Merge(object, Object(members...))
}

// SetMeta is Set for the _meta of params or a result.
func SetMeta(body rawjson.Value, members ...any) rawjson.Value {
	return Set(body, "_meta", Set(body.Get("_meta"), members...))
}

// Without returns an object less some of its keys. Any other value gives an empty object.
func Without(object rawjson.Value, keys ...string) rawjson.Value {
	return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
		for key, value := range object.Members() {
			if !slices.Contains(keys, key) {
				yield(key, value)
			}
		}
	})
}

// Text returns the string at a path, and "" if there is none.
func Text(object rawjson.Value, path ...string) string { return string(object.Get(path...).Text()) }

// IsTrue reports whether the value at a path is true.
func IsTrue(object rawjson.Value, path ...string) bool { return string(object.Get(path...)) == "true" }

// Items returns the elements of an array.
func Items(array rawjson.Value) []rawjson.Value {
	items := []rawjson.Value{}
	for _, item := range array.Elements() {
		items = append(items, item)
	}
	return items
}

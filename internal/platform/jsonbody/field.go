// Package jsonbody reads a request body field by field, and records each fault under its JSON
// pointer. encoding/json cannot do this job: it ignores letter case in keys and mends bad text.
//
// Reading never stops at a fault. A faulty field gives its zero value, and Err tells at the end.
package jsonbody

import (
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Field is one place in a body. It may be absent.
type Field struct {
	Value   rawjson.Value
	Pointer string
	faults  *problem.Faults
}

// Body starts reading at the top.
func Body(body rawjson.Value) Field {
	return Field{Value: body, faults: new(problem.Faults)}
}

// Err returns every fault found so far, anywhere in the body.
func (f Field) Err() error { return f.faults.Err() }

// Failed reports whether a fault was found anywhere in the body.
func (f Field) Failed() bool { return f.faults.Any() }

// Fail records a fault at this field.
func (f Field) Fail(format string, args ...any) {
	f.faults.Add(f.Pointer, format, args...)
}

// Present reports whether the field is there and not null.
func (f Field) Present() bool {
	kind := f.Value.Kind()
	return kind != rawjson.Absent && kind != rawjson.Null
}

// Required records a fault unless the field is present.
func (f Field) Required() Field {
	if !f.Present() {
		f.Fail("is required")
	}
	return f
}

// Raw returns any present value as it was sent.
func (f Field) Raw() rawjson.Value {
	if !f.Present() {
		return nil
	}
	return f.Value
}

// RawObject returns an object as it was sent.
func (f Field) RawObject() rawjson.Value {
	if !f.is(rawjson.Object) {
		return nil
	}
	return f.Value
}

// Text returns free text.
func (f Field) Text() rawjson.Text {
	if !f.is(rawjson.String) {
		return ""
	}
	return f.Value.Text()
}

// Name returns an id or a name.
func (f Field) Name() string { return f.checkedText(ids.CheckName) }

// CallID returns a framework's id for a call, which may be much longer than a name.
func (f Field) CallID() string { return f.checkedText(ids.CheckCallID) }

// CallIDOrEmpty is CallID for an id that no answer is keyed by. Some models give an empty one.
func (f Field) CallIDOrEmpty() string {
	if string(f.Value) == `""` {
		return ""
	}
	return f.CallID()
}

func (f Field) checkedText(check func(string) error) string {
	if !f.is(rawjson.String) {
		return ""
	}
	name := string(f.Value.Text())
	if err := check(name); err != nil {
		f.Fail("%v", err)
		return ""
	}
	return name
}

// NameOrEmpty is Name for fields in which an empty string stands for none.
func (f Field) NameOrEmpty() string {
	if string(f.Value) == `""` {
		return ""
	}
	return f.Name()
}

// Bool returns true or false.
func (f Field) Bool() bool {
	return f.is(rawjson.Boolean) && f.Value[0] == 't'
}

// Int returns a whole number from least to most.
func (f Field) Int(least, most int64) int64 {
	if !f.is(rawjson.Number) {
		return 0
	}
	n, whole := f.Value.Int()
	if !whole || n < least || n > most {
		f.Fail("must be a whole number from %d to %d", least, most)
		return 0
	}
	return n
}

// List returns the elements of an array that has no more than most.
func (f Field) List(most int) []Field {
	if !f.is(rawjson.Array) {
		return nil
	}
	elements := []Field{}
	for index, element := range f.Value.Elements() {
		if index == most {
			f.Fail("has more than %d items, which is the limit", most)
			return nil
		}
		elements = append(elements, f.child(strconv.Itoa(index), element))
	}
	return elements
}

// NonEmptyList is List for an array that must be there and hold something.
func (f Field) NonEmptyList(most int) []Field {
	elements := f.Required().List(most)
	if elements != nil && len(elements) == 0 {
		f.Fail("must not be empty")
	}
	return elements
}

// Member returns an object's member under exactly this key.
func (f Field) Member(key string) Field {
	return f.child(key, f.Value.Get(key))
}

// OneOf returns a string that is among the known ones.
func OneOf[S ~string](f Field, known []S) S {
	if !f.is(rawjson.String) {
		return ""
	}
	word := S(f.Value.Text())
	if !slices.Contains(known, word) {
		f.Fail("%s is not known; %s", problem.Quote(word), problem.Suggest(word, known))
		return ""
	}
	return word
}

// is reports whether the field is present with this kind. Another kind is a fault.
func (f Field) is(want rawjson.Kind) bool {
	if !f.Present() {
		return false
	}
	if got := f.Value.Kind(); got != want {
		f.Fail("must be %s, and is %s", want, got)
		return false
	}
	return true
}

func (f Field) child(key string, value rawjson.Value) Field {
	return Field{value, rawjson.Pointer(f.Pointer, key), f.faults}
}

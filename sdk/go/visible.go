package approvald

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// EncodeExact is json.Marshal for what a reviewer is to see. It fails with [ErrInexact] if the
// value holds anything that the JSON would not show, such as a field that is unexported or tagged
// `json:"-"` and is not zero.
func EncodeExact[T any](value T) (json.RawMessage, error) {
	document, err := encodeVisible(&value, "")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInexact, err)
	}
	return document, nil
}

// encodeVisible reads its JSON back, since that finds every way in which a value can be left out.
func encodeVisible(value any, path string) ([]byte, error) {
	document, err := encode(value)
	if err != nil {
		return nil, err
	}
	seen := reflect.New(reflect.TypeOf(value))
	if err := decode(document, seen.Interface()); err != nil {
		return nil, err
	}
	document = bytes.TrimSpace(document)
	original := reflect.ValueOf(value)
	if string(document) == "null" && original.Kind() == reflect.Pointer && !original.IsNil() {
		seen.Elem().Set(reflect.New(original.Type().Elem())) // What it points at is the null.
	}
	return document, checkSeen(original, seen.Elem(), path)
}

func checkSeen(original, seen reflect.Value, path string) error {
	switch kind := original.Kind(); {
	case !seen.IsValid():
		return unseen(path)
	case original.IsZero() && seen.IsZero():
		return nil
	case isOpaque(original.Type()):
		// It answers for its own JSON, so only its being left out can be told.
		if seen.IsZero() && !sameJSON(original, seen) {
			return unseen(path)
		}
	case kind == reflect.Struct:
		for i := range original.NumField() {
			if err := checkSeen(original.Field(i), seen.Field(i), path+"."+original.Type().Field(i).Name); err != nil {
				return err
			}
		}
	case kind == reflect.Pointer && !original.IsNil():
		return checkSeen(original.Elem(), seen.Elem(), path)
	case kind == reflect.Interface && !original.IsNil() && original.CanInterface():
		// It was read back as maps and lists, so its own type needs a trip of its own.
		document, err := encodeVisible(original.Interface(), path)
		if err == nil && seen.IsNil() && string(document) != "null" {
			return unseen(path)
		}
		return err
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		if original.Len() != seen.Len() {
			return unseen(path)
		}
		return checkEachSeen(original, seen, path)
	case !original.Comparable() || !original.Equal(seen):
		return unseen(path)
	}
	return nil
}

func unseen(path string) error {
	return fmt.Errorf("the reviewer would not see %s as it is", cmp.Or(path, "the value"))
}

func checkEachSeen(original, seen reflect.Value, path string) error {
	for key, value := range original.Seq2() {
		var counterpart reflect.Value
		if original.Kind() == reflect.Map {
			counterpart = seen.MapIndex(key)
		} else {
			counterpart = seen.Index(int(key.Int()))
		}
		if err := checkSeen(value, counterpart, fmt.Sprintf("%s[%v]", path, key)); err != nil {
			return err
		}
	}
	return nil
}

// isOpaque reports a type that reads itself from JSON and shows no fields, such as time.Time.
// Equal values of such a type can differ inside.
func isOpaque(t reflect.Type) bool {
	if t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported) {
		return false
	}
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func sameJSON(a, b reflect.Value) bool {
	if !a.CanInterface() {
		return false
	}
	write := func(value reflect.Value) ([]byte, error) {
		pointer := reflect.New(value.Type())
		pointer.Elem().Set(value)
		return encode(pointer.Interface())
	}
	first, firstErr := write(a)
	second, secondErr := write(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

package jsonbody

import (
	"strings"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Object holds the known keys of a JSON object. Each may be spelt in snake_case or in camelCase.
type Object struct {
	field Field
	known map[string]spellings
}

type spellings struct {
	snake, camel rawjson.Value
}

// Object reads one of approvald's own objects, in which an unknown key is a fault.
func (f Field) Object(keys ...string) Object {
	return f.readObject(keys, func(key string) {
		f.child(key, nil).Fail("is not a known key; %s", problem.Suggest(key, keys))
	})
}

// FrameworkObject reads a framework's object. Frameworks add keys, so unknown ones are ignored.
func (f Field) FrameworkObject(keys ...string) Object {
	return f.readObject(keys, func(string) {})
}

func (f Field) readObject(keys []string, unknown func(key string)) Object {
	object := Object{f, make(map[string]spellings, len(keys))}
	if !f.is(rawjson.Object) {
		// The object itself is the fault, or may be absent; its missing keys are no further faults.
		object.field.faults = new(problem.Faults)
		return object
	}
	for key, value := range f.Value.Members() {
		if f.faults.Full() {
			break
		}
		if !object.keep(keys, key, value) {
			unknown(key)
		}
	}
	return object
}

func (o Object) keep(keys []string, key string, value rawjson.Value) (known bool) {
	for _, snake := range keys {
		if key != snake && !isCamelCaseOf(key, snake) {
			continue
		}
		found := o.known[snake]
		switch {
		case value.Kind() == rawjson.Null:
		case key == snake:
			found.snake = value
		default:
			found.camel = value
		}
		o.known[snake] = found
		return true
	}
	return false
}

// Get returns the field under either spelling of key. If both are there, they must be equal.
func (o Object) Get(key string) Field {
	snake, camel := o.Spellings(key)
	if !camel.Present() {
		return snake
	}
	if snake.Present() && !rawjson.Equal(snake.Value, camel.Value) {
		camel.Fail("disagrees with %s; send only one of them", key)
	}
	return camel
}

// Has reports whether key is present under either spelling.
func (o Object) Has(key string) bool {
	return o.known[key].snake != nil || o.known[key].camel != nil
}

// Spellings returns the field under key and the one under its camelCase form.
func (o Object) Spellings(key string) (snake, camel Field) {
	found := o.known[key]
	snake = o.field.child(key, found.snake)
	if found.camel == nil {
		return snake, Field{Pointer: snake.Pointer, faults: snake.faults}
	}
	return snake, o.field.child(camelCase(key), found.camel)
}

// Names reads an object of at most so many names, each with a name or an empty string as its value.
func (f Field) Names(most int) map[string]string {
	if !f.is(rawjson.Object) {
		return nil
	}
	names := map[string]string{}
	count := 0
	for key, value := range f.Value.Members() {
		if count++; count > most {
			f.Fail("has more than %d keys, which is the limit", most)
			return nil
		}
		entry := f.child(key, value)
		if err := ids.CheckName(key); err != nil {
			entry.Fail("the key %v", err)
		}
		if entry.Present() {
			names[key] = entry.NameOrEmpty()
		}
	}
	return names
}

func isCamelCaseOf(key, snake string) bool {
	return len(key) == len(snake)-strings.Count(snake, "_") && key[0] == snake[0] && key == camelCase(snake)
}

func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

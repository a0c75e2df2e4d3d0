package jsonbody

import (
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The rules point no deeper into approvald's own keys than /decisions/0/edited_action. Below that
// lie arguments, whose keys have one spelling.
const ownKeyDepth = 3

// Respell returns err with pointers that lead into body as it was sent. The rules know only
// snake_case, and a body may be in camelCase.
func Respell(err *problem.Error, body rawjson.Value) *problem.Error {
	respelt := *err
	respelt.Fields = slices.Clone(err.Fields)
	for i, field := range err.Fields {
		respelt.Fields[i].Pointer = respell(field.Pointer, body)
		if rest, leads := strings.CutPrefix(err.Detail, field.Pointer); i == 0 && leads {
			respelt.Detail = respelt.Fields[i].Pointer + rest
		}
	}
	return &respelt
}

func respell(pointer string, value rawjson.Value) string {
	steps := strings.Split(pointer, "/")
	for i := 1; i < len(steps) && i <= ownKeyDepth; i++ {
		if camel := camelCase(steps[i]); !(Field{Value: value.Get(steps[i])}).Present() && value.Get(camel) != nil {
			steps[i] = camel
		}
		value = descend(value, steps[i])
	}
	return strings.Join(steps, "/")
}

func descend(value rawjson.Value, step string) rawjson.Value {
	for index, element := range value.Elements() {
		if strconv.Itoa(index) == step {
			return element
		}
	}
	return value.Get(step)
}

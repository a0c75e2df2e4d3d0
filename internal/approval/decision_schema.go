package approval

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// schemaCheck holds one value against a schema.
type schemaCheck func(schema rawjson.Value) ([]problem.Field, error)

func (c decisionCheck) answerSatisfies(key string) {
	intact := func(schema rawjson.Value) ([]problem.Field, error) { return c.schemas.Violations(schema, c.Answer()) }
	typed := intact
	if c.review.Action.Options != nil { // An option is chosen, and not typed.
		typed = func(rawjson.Value) ([]problem.Field, error) { return nil, nil }
	}
	c.satisfy(key, "response_schema", c.review.Action.ResponseSchema, typed, intact)
}

func (c decisionCheck) editSatisfies(key string) {
	typed := func(schema rawjson.Value) ([]problem.Field, error) {
		violations, err := c.schemas.EditViolations(schema, c.review.masked.Args, c.Typed)
		return slices.DeleteFunc(violations, func(v problem.Field) bool { return isMaskAt(c.Typed, v.Pointer) }), err
	}
	intact := func(schema rawjson.Value) ([]problem.Field, error) {
		return c.schemas.EditViolations(schema, c.review.Args, c.EditedAction.Args)
	}
	c.satisfy(key, "args_schema", c.review.Action.ArgsSchema, typed, intact)
}

// satisfy keeps a schema from confirming a guess. What was typed must first pass with the masks in
// place, in it and in the schema's fixed values. What is intact must then pass too.
func (c decisionCheck) satisfy(key, name string, schema rawjson.Value, typed, intact schemaCheck) {
	if c.review.masked == nil {
		violations, err := intact(schema)
		c.report(key, name, violations, err)
		return
	}
	secrets := c.review.masked.secrets
	// The rest is not masked, since a mask over the 12 in "maximum" would spoil the schema.
	violations, err := typed(secrets.Under(schema, "const", "enum"))
	mayQuote := bytes.Equal(secrets.Value(schema), schema)
	if err == nil && len(violations) == 0 {
		// uniqueItems would now compare a typed element with a masked one.
		violations, err = intact(bytes.ReplaceAll(schema, []byte(`"uniqueItems":true`), []byte(`"uniqueItems":false`)))
		mayQuote = false
	}
	if mayQuote {
		c.report(key, name, violations, err)
	} else if err != nil || len(violations) > 0 {
		c.violates(key, name, "the cause is left out, since it could quote a masked value")
	}
}

func (c decisionCheck) report(key, schemaName string, violations []problem.Field, err error) {
	if err != nil {
		c.fail(key, "cannot be checked against %s: %s", schemaName, err)
	}
	for _, violation := range violations {
		c.violates(key+violation.Pointer, schemaName, violation.Detail)
	}
}

func (c decisionCheck) violates(key, schemaName, cause string) {
	c.faults.AddField(problem.Field{Pointer: c.pointer + "/" + key, Detail: "does not satisfy " + schemaName + ": " + cause, ForPeople: cause})
}

// isMaskAt reports whether a JSON pointer leads to text with a mask in it.
func isMaskAt(value rawjson.Value, pointer string) bool {
	for _, key := range rawjson.PointerKeys(pointer) {
		value = partAt(value, key)
	}
	return strings.Contains(string(value.Text()), mask.Mask)
}

func partAt(value rawjson.Value, key string) rawjson.Value {
	for index, element := range value.Elements() {
		if strconv.Itoa(index) == key {
			return element
		}
	}
	return value.Get(key)
}

package approval

import (
	"github.com/approvald/approvald/internal/problem"
	"github.com/approvald/approvald/internal/rawjson"
)

// Where anything is masked, what was typed is first checked with the masks in place, in it and in the
// schema's fixed values. So a guess at one of those is refused whether it is right or not. What is
// intact must then pass too.

func (c decisionCheck) answerSatisfies(key string) {
	const name = "response_schema"
	schema, masked := c.review.Action.ResponseSchema, c.review.masked
	if masked != nil && c.review.Action.Options == nil { // An option is chosen, and not typed.
		violations, err := c.schemas.Violations(masked.withFixedValuesMasked(schema), c.Answer())
		if c.report(key, name, violations, err, string(schema) == string(masked.Action.ResponseSchema)) {
			return
		}
	}
	violations, err := c.schemas.Violations(schema, c.Answer())
	c.report(key, name, violations, err, masked == nil)
}

func (c decisionCheck) editSatisfies(key string) {
	const name = "args_schema"
	schema, masked := c.review.Action.ArgsSchema, c.review.masked
	if masked != nil {
		violations, err := c.schemas.EditViolations(masked.withFixedValuesMasked(schema), masked.Args, c.Typed)
		if c.report(key, name, violations, err, string(schema) == string(masked.Action.ArgsSchema)) {
			return
		}
	}
	violations, err := c.schemas.EditViolations(schema, c.review.Args, c.EditedAction.Args)
	c.report(key, name, violations, err, masked == nil)
}

// withFixedValuesMasked leaves the rest, where a mask over "12" in "maximum" would spoil the schema.
func (r *maskedReview) withFixedValuesMasked(schema rawjson.Value) rawjson.Value {
	return r.secrets.Under(schema, "const", "enum")
}

// report adds a check's faults, and says whether it had any. mayQuote is false where the check saw a masked value.
func (c decisionCheck) report(key, schemaName string, violations []problem.Field, err error, mayQuote bool) (failed bool) {
	switch {
	case err == nil && len(violations) == 0:
		return false
	case !mayQuote:
		c.fail(key, "does not satisfy %s: the cause is left out, since it could quote a masked value", schemaName)
	case err != nil:
		c.fail(key, "cannot be checked against %s: %s", schemaName, err)
	default:
		for _, violation := range violations {
			c.fail(key+violation.Pointer, "does not satisfy %s: %s", schemaName, violation.Detail)
		}
	}
	return true
}

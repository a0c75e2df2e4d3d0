// Package argschema checks edited arguments against a JSON Schema that an agent supplied. The
// schema is not trusted: it can read no file or URL, and the work that it can cause is bounded.
package argschema

import (
	"math/big"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
)

// MaxBytes bounds one schema, since compiling takes more than linear time.
const MaxBytes = 64 << 10

const maxDetailSize = 300

// Checker does the checks of one request, which share one budget, so that a batch cannot multiply the work.
// It compiles each schema once, and is thrown away with the request. The zero Checker is ready.
type Checker struct {
	budget   budget
	compiled map[string]*compiledSchema
}

// Check says why a schema cannot be used.
func (c *Checker) Check(schema rawjson.Value) error {
	return c.budget.run(func() error {
		_, err := c.compile(schema)
		return err
	})
}

// Violations returns where a value departs from the schema, by pointers into it. An error means
// that it could not be checked.
func (c *Checker) Violations(schema, value rawjson.Value) (violations []problem.Field, err error) {
	err = c.budget.run(func() error {
		compiled, err := c.compile(schema)
		if err != nil {
			return err
		}
		_, invalid, err := compiled.validate(value)
		if invalid != nil {
			violations = leaves(invalid)
		}
		return err
	})
	return violations, err
}

// EditViolations is Violations for arguments that a person has edited. It leaves out what was
// wrong before, in a part that they left alone.
func (c *Checker) EditViolations(schema, before, edited rawjson.Value) (violations []problem.Field, err error) {
	err = c.budget.run(func() error {
		compiled, err := c.compile(schema)
		if err != nil {
			return err
		}
		violations, err = checkEdit(compiled, before, edited, &c.budget)
		return err
	})
	return violations, err
}

func leaves(invalid *jsonschema.ValidationError) []problem.Field {
	var found []problem.Field
	var walk func(*jsonschema.ValidationError)
	walk = func(node *jsonschema.ValidationError) {
		if len(found) == problem.MaxFaults {
			return
		}
		for _, cause := range node.Causes {
			walk(cause)
		}
		if len(node.Causes) == 0 {
			found = append(found, describe(node.InstanceLocation, node.ErrorKind))
		}
	}
	walk(invalid)
	return found
}

func describe(path []string, fault jsonschema.ErrorKind) problem.Field {
	printer := message.NewPrinter(language.English)
	detail := fault.LocalizedString(printer)
	switch bound := fault.(type) { // The validator would say "got 0, want 0".
	case *kind.ExclusiveMinimum:
		detail = printer.Sprintf("exclusiveMinimum: got %v, want more than %v", asFloat(bound.Got), asFloat(bound.Want))
	case *kind.ExclusiveMaximum:
		detail = printer.Sprintf("exclusiveMaximum: got %v, want less than %v", asFloat(bound.Got), asFloat(bound.Want))
	}
	return problem.Field{Pointer: rawjson.Pointer("", path...), Detail: shorten.Text(detail, maxDetailSize)}
}

func asFloat(number *big.Rat) float64 {
	nearest, _ := number.Float64()
	return nearest
}

// Package argschema checks edited arguments against a JSON Schema that an agent supplied. The
// schema is not trusted: it can read no file or URL, and the work that it can cause is bounded.
package argschema

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/approvald/approvald/internal/problem"
	"github.com/approvald/approvald/internal/rawjson"
)

// MaxBytes bounds one schema, since compiling takes more than linear time.
const MaxBytes = 64 << 10

const (
	// Under an opaque base such as a URN, a reference to "other.json" would quietly mean "#".
	base     = "approvald:///"
	location = base + "args-schema"
	// The validator expands numbers into fractions, so long ones and large exponents are costly.
	maxNumberSize = 1000
	maxDetailSize = 300
	// The compiler takes quadratic time over subschemas before it reports any to the budget.
	maxSubschemas = 4096
)

// Checker does the checks of one request, which share one budget. The zero Checker is ready.
type Checker struct {
	budget   budget
	compiled map[string]*jsonschema.Schema
}

// Check says why a schema cannot be used.
func (c *Checker) Check(schema rawjson.Value) error {
	return c.budget.run(func() error {
		_, err := c.compile(schema)
		return err
	})
}

// Violations returns where args depart from the schema, by pointers into args. An error means
// that they could not be checked.
func (c *Checker) Violations(schema, args rawjson.Value) ([]problem.Field, error) {
	var violations []problem.Field
	err := c.budget.run(func() error {
		compiled, err := c.compile(schema)
		if err != nil {
			return err
		}
		instance, err := decode(args)
		if err != nil {
			return err
		}
		err = compiled.Validate(instance)
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
			violations = leaves(invalid)
			return nil
		}
		return err
	})
	return violations, err
}

// EditViolations is Violations for arguments that a person has edited.
func (c *Checker) EditViolations(schema, before, edited rawjson.Value) ([]problem.Field, error) {
	return c.Violations(schema, edited)
}

func (c *Checker) compile(schema rawjson.Value) (*jsonschema.Schema, error) {
	if compiled, ok := c.compiled[string(schema)]; ok {
		return compiled, nil
	}
	if len(schema) > MaxBytes {
		return nil, fmt.Errorf("it is %d bytes long, and the limit is %d", len(schema), MaxBytes)
	}
	document, err := decode(schema)
	if err != nil {
		return nil, err
	}
	if count := possibleSubschemas(document); count > maxSubschemas {
		return nil, fmt.Errorf("it has %d objects and booleans, and the limit is %d", count, maxSubschemas)
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default loader reads file:// references.
	meterAll := c.budget.attach(compiler)
	if err := compiler.AddResource(location, document); err != nil {
		return nil, explain(err)
	}
	compiled, err := compiler.Compile(location)
	if err != nil {
		return nil, explain(err)
	}
	meterAll()
	if c.compiled == nil {
		c.compiled = map[string]*jsonschema.Schema{}
	}
	c.compiled[string(schema)] = compiled
	return compiled, nil
}

func possibleSubschemas(value any) (count int) {
	switch value := value.(type) {
	case bool:
		count++
	case map[string]any:
		count++
		for _, member := range value {
			count += possibleSubschemas(member)
		}
	case []any:
		for _, element := range value {
			count += possibleSubschemas(element)
		}
	}
	return count
}

func decode(value rawjson.Value) (any, error) {
	for literal := range value.Numbers() {
		if !affordable(literal) {
			return nil, fmt.Errorf("the number %s is too long, or its exponent too large", problem.Quote(literal))
		}
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(value))
}

func affordable(literal string) bool {
	at := strings.IndexAny(literal, "eE")
	if at < 0 {
		return len(literal) <= maxNumberSize
	}
	exponent, err := strconv.Atoi(literal[at+1:])
	return err == nil && at <= maxNumberSize && -maxNumberSize <= exponent && exponent <= maxNumberSize
}

func explain(err error) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("it refers to %s, and only references within the schema are followed",
			problem.Quote(strings.TrimPrefix(load.URL, base)))
	}
	if meta, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](meta.Err); ok {
			first := leaves(invalid)[0]
			return fmt.Errorf("at %s: %s", problem.Quote(first.Pointer), first.Detail)
		}
	}
	return errors.New(shorten(strings.ReplaceAll(err.Error(), location, "")))
}

func leaves(invalid *jsonschema.ValidationError) []problem.Field {
	printer := message.NewPrinter(language.English)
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
			pointer := ""
			for _, key := range node.InstanceLocation {
				pointer = rawjson.Pointer(pointer, key)
			}
			found = append(found, problem.Field{Pointer: pointer, Detail: shorten(node.ErrorKind.LocalizedString(printer))})
		}
	}
	walk(invalid)
	return found
}

func shorten(detail string) string {
	if len(detail) <= maxDetailSize {
		return detail
	}
	return strings.ToValidUTF8(detail[:maxDetailSize], "") + "…"
}

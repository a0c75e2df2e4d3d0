package argschema

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
)

const (
	// Under an opaque base such as a URN, a reference to "other.json" would quietly mean "#".
	base     = "approvald:///"
	location = base + "args-schema"
	// The compiler takes quadratic time over subschemas.
	maxSubschemas = 4096
)

// olderContainers has the compiler check what is in `definitions` and `dependencies`. It applies
// them in any draft, but no vocabulary of 2020-12 says that they must be well formed.
var olderContainers = sync.OnceValue(func() *jsonschema.Schema {
	subschema := object{"$dynamicRef": "#meta"}
	keys := object{"type": "array", "items": object{"type": "string"}}
	compiler := jsonschema.NewCompiler()
	_ = compiler.AddResource(base, object{"$dynamicAnchor": "meta", "properties": object{ // It is the only one.
		"definitions":  object{"additionalProperties": subschema},
		"dependencies": object{"additionalProperties": object{"anyOf": []any{subschema, keys}}},
	}})
	return compiler.MustCompile(base)
})

type compiledSchema struct {
	root *jsonschema.Schema
	// byLocation finds the subschema that an error names.
	byLocation map[string]*jsonschema.Schema
}

func (s *compiledSchema) validate(value rawjson.Value) (decoded any, invalid *jsonschema.ValidationError, err error) {
	if decoded, err = decode(value); err != nil {
		return nil, nil, err
	}
	err = s.root.Validate(decoded)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return decoded, invalid, nil
	}
	return decoded, nil, err
}

func (c *Checker) compile(schema rawjson.Value) (*compiledSchema, error) {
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
	written := measure(document, 0)
	if written.subschemas > maxSubschemas {
		return nil, fmt.Errorf("it has %d objects and booleans, and the limit is %d", written.subschemas, maxSubschemas)
	}
	c.budget.spend(written.compilingPrice() + len(schema)/schemaBytesPerStep)
	upgrade(document)
	c.budget.spend(max(measure(document, 0).compilingPrice()-written.compilingPrice(), 0))

	compiled, err := compileMetered(document, &c.budget)
	if err != nil {
		return nil, explain(err)
	}
	if c.compiled == nil {
		c.compiled = map[string]*compiledSchema{}
	}
	c.compiled[string(schema)] = compiled
	return compiled, nil
}

func compileMetered(document any, b *budget) (*compiledSchema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default loader reads file:// references.
	compiler.UseRegexpEngine(b.pattern)
	compiler.AssertFormat() // The upgrade has dropped those that are only notes.
	compiler.AssertVocabs()
	byLocation := map[string]*jsonschema.Schema{}
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:    "urn:approvald:subschemas",
		Schema: olderContainers(),
		Compile: func(current *jsonschema.CompilerContext, keywords object) (jsonschema.SchemaExt, error) {
			b.spend(1)
			subschema := current.Enqueue(nil)
			byLocation[subschema.Location] = subschema
			if keywords[onlyReference] == true {
				subschema.DraftVersion = 7 // The validator then stops after the reference.
			}
			return nil, nil
		},
	})
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	root, err := compiler.Compile(location)
	if err != nil {
		return nil, err
	}
	for _, subschema := range byLocation {
		b.meter(subschema)
		locatePropertyNames(subschema)
	}
	return &compiledSchema{root, byLocation}, nil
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
	// The location is made up here, and would mean nothing to the schema's author.
	return errors.New(shorten.Text(strings.ReplaceAll(err.Error(), location, ""), maxDetailSize))
}

// locatePropertyNames takes over that keyword, for which the validator names the wrong object.
func locatePropertyNames(s *jsonschema.Schema) {
	if s.PropertyNames != nil {
		s.Extensions = append(s.Extensions, propertyNames{s.PropertyNames})
		s.PropertyNames = nil
	}
}

type propertyNames struct{ schema *jsonschema.Schema }

func (p propertyNames) Validate(current *jsonschema.ValidatorContext, value any) {
	members, _ := value.(object)
	for key := range members {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](current.Validate(p.schema, key, []string{key})); ok {
			current.AddErrors([]*jsonschema.ValidationError{invalid}, &kind.PropertyNames{Property: key})
		}
	}
}

package argschema

import (
	"encoding/json"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A step is a few microseconds: about what entering one subschema takes.
const (
	schemaBytesPerStep  = 128
	patternBytesPerStep = 16
	textBytesPerStep    = 512
	digitsPerStep       = 32
	// Comparing two numbers expands both into fractions. Most other comparisons end at the first byte.
	stepsPerExponent    = 8
	comparisonsPerStep  = 128
	comparisonsOfNumber = 32
)

// extent is the size of a schema as the compiler feels it.
type extent struct {
	// subschemas counts all that could be one, and pointerBytes adds up the pointers to them.
	subschemas, pointerBytes int
}

func measure(value any, pointerBytes int) (total extent) {
	add := func(key string, part any) {
		inner := measure(part, pointerBytes+1+len(key))
		total.subschemas += inner.subschemas
		total.pointerBytes += inner.pointerBytes
	}
	switch value := value.(type) {
	case bool:
		total = extent{1, pointerBytes}
	case object:
		total = extent{1, pointerBytes}
		for key, member := range value {
			add(key, member)
		}
	case []any:
		for _, element := range value {
			add("0", element)
		}
	}
	return total
}

// compilingPrice grows with the square, since the compiler compares each pointer with all the others.
func (e extent) compilingPrice() int {
	return e.subschemas + e.pointerBytes/128 + e.subschemas*(e.subschemas+e.pointerBytes/256)/256
}

// listedComparisons is the most that it takes to compare a value with a subschema's const and enum.
func listedComparisons(s *jsonschema.Schema) (count int) {
	if s.Const != nil {
		count += comparisons(*s.Const)
	}
	if s.Enum != nil {
		count += comparisons(s.Enum.Values)
	}
	return count
}

func comparisons(value any) int {
	count := 1
	switch value := value.(type) {
	case json.Number:
		count = comparisonsOfNumber * (1 + numberPrice(value))
	case string:
		count += len(value) / 16
	case []any:
		for _, element := range value {
			count += comparisons(element)
		}
	case object:
		for _, member := range value {
			count += 4 + comparisons(member)
		}
	}
	return count
}

func numberPrice(number json.Number) int {
	if strings.ContainsAny(string(number), "eE") {
		return stepsPerExponent + len(number)/digitsPerStep
	}
	return len(number) / digitsPerStep
}

// enteringPrice covers the work on a value that enters no metered subschema, as with
// `"items": false`, which makes an error for each. listed is the subschema's listedComparisons.
func enteringPrice(s *jsonschema.Schema, listed int, value any) int {
	price := 1 + listed/comparisonsPerStep
	switch value := value.(type) {
	case json.Number:
		price *= 1 + numberPrice(value)
	case string:
		price += len(value) / textBytesPerStep
	case []any:
		price += len(value) / 2
		if s.UniqueItems {
			price += len(value)/2 + comparisons(value)/comparisonsPerStep
		}
	case object:
		price += (len(value) + len(s.Required) + len(s.Dependencies) + len(s.DependentRequired) + len(s.DependentSchemas)) / 4
	}
	return price
}

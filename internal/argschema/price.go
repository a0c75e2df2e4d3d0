package argschema

import (
	"encoding/json"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A step is a few microseconds: about what entering one subschema takes.
const (
	stepsPerCompiledSubschema = 2
	patternBytesPerStep       = 16
	textBytesPerStep          = 512
	digitsPerStep             = 32
	// Comparing two numbers expands both into fractions. Most other comparisons end at the first byte.
	stepsPerExponent    = 8
	comparisonsPerStep  = 128
	comparisonsOfNumber = 32
)

// compilingPrice grows with the square, as the compiler's time does.
func compilingPrice(subschemas, bytes int) int {
	return subschemas*subschemas/128 + bytes/128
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

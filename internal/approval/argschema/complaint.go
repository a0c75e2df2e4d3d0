package argschema

import (
	"reflect"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// complaint is one thing that one keyword finds wrong with the value at a path.
type complaint struct {
	path      []string
	schemaURL string
	fault     jsonschema.ErrorKind
	// key tells apart one keyword's complaints about different members.
	key string
}

// repeats reports whether two complaints about one value say the same. The variants of a union
// often repeat a rule, so they may come from different subschemas.
func (c complaint) repeats(earlier complaint) bool {
	if reflect.TypeOf(c.fault) != reflect.TypeOf(earlier.fault) || c.key != earlier.key {
		return false
	}
	switch c.fault.(type) {
	case *kind.Not, *kind.OneOf, *kind.Contains, *kind.MinContains, *kind.MaxContains: // These do not say what the rule is.
		return c.schemaURL == earlier.schemaURL
	}
	return c.schemaURL == earlier.schemaURL || reflect.DeepEqual(c.fault, earlier.fault)
}

// complaints flattens an error. It returns all that is wrong, and the part of that which counts.
//
// When no variant of a union fits, only those that the value is meant to be are heard, or any edit
// could pass as a variant that has no rule for it. One of them with nothing that counts is enough.
func (b *budget) complaints(invalid *jsonschema.ValidationError, counts func(complaint) bool) (all, counted []complaint) {
	all = ownComplaints(invalid)
	if all != nil {
		return all, slices.DeleteFunc(slices.Clone(all), func(c complaint) bool { return !counts(c) })
	}
	var closest []int
	excused := false
	for _, cause := range invalid.Causes {
		found, counting := b.complaints(cause, counts)
		b.spend(len(found) / 64)
		if isUnion(invalid.ErrorKind) {
			distance := misfit(found, len(invalid.InstanceLocation))
			if closest == nil || slices.Compare(distance, closest) < 0 {
				closest = distance
				excused = false
				all = nil
				counted = nil
			}
			if !slices.Equal(distance, closest) {
				continue
			}
			excused = excused || len(counting) == 0
		}
		all = append(all, found...)
		counted = append(counted, counting...)
	}
	if excused {
		return all, nil
	}
	return all, counted
}

func isUnion(fault jsonschema.ErrorKind) bool {
	switch fault.(type) {
	case *kind.AnyOf, *kind.OneOf:
		return true
	}
	return false
}

// misfit is how unlike a variant the value at some depth is: first in its type, then in a tag such
// as `"kind": {"const": "card"}`, then in its keys. A bad value in the right shape adds nothing.
func misfit(complaints []complaint, depth int) []int {
	var types, tags, keys int
	for _, c := range complaints {
		ofValue := len(c.path) == depth
		ofMember := len(c.path) == depth+1
		switch fault := c.fault.(type) {
		case *kind.Type, *kind.FalseSchema:
			if ofValue {
				types = 1
			}
		case *kind.Const:
			if ofMember {
				tags++
			}
		case *kind.Enum:
			if ofMember && len(fault.Want) == 1 {
				tags++
			} else if ofMember {
				keys++
			}
		case *kind.Required, *kind.AdditionalProperties:
			if ofValue {
				keys++
			}
		}
	}
	return []int{types, tags, keys}
}

// ownComplaints is nil for an error that only groups others. One about several keys is split, since
// an edit may be to blame for only some of them.
func ownComplaints(invalid *jsonschema.ValidationError) (found []complaint) {
	add := func(key string, fault jsonschema.ErrorKind) {
		found = append(found, complaint{invalid.InstanceLocation, invalid.SchemaURL, fault, key})
	}
	switch fault := invalid.ErrorKind.(type) {
	case *kind.Required:
		for _, key := range fault.Missing {
			add(key, &kind.Required{Missing: []string{key}})
		}
	case *kind.Dependency:
		for _, key := range fault.Missing {
			add(fault.Prop+"/"+key, &kind.Dependency{Prop: fault.Prop, Missing: []string{key}})
		}
	case *kind.DependentRequired:
		for _, key := range fault.Missing {
			add(fault.Prop+"/"+key, &kind.DependentRequired{Prop: fault.Prop, Missing: []string{key}})
		}
	case *kind.AdditionalProperties:
		for _, key := range slices.Sorted(slices.Values(fault.Properties)) {
			add(key, &kind.AdditionalProperties{Properties: []string{key}})
		}
	case *kind.PropertyNames:
		add(fault.Property, fault)
	case *kind.Contains, *kind.MinContains: // Their causes are the elements that need not match.
		add("", fault)
	default:
		if len(invalid.Causes) == 0 {
			add("", fault)
		}
	}
	return found
}

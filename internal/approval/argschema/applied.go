package argschema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// always lists the subschemas that apply to the same value as s, whatever that value is.
func always(s *jsonschema.Schema) []*jsonschema.Schema {
	return append([]*jsonschema.Schema{s.Ref}, s.AllOf...)
}

// sometimes lists those that apply, or count, according to what the value holds.
func sometimes(s *jsonschema.Schema) []*jsonschema.Schema {
	found := slices.Concat(s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Not, s.If, s.Then, s.Else, s.RecursiveRef})
	found = slices.AppendSeq(found, maps.Values(s.DependentSchemas))
	for _, dependency := range s.Dependencies {
		if dependency, ok := dependency.(*jsonschema.Schema); ok {
			found = append(found, dependency)
		}
	}
	if s.DynamicRef != nil {
		found = append(found, s.DynamicRef.Ref)
	}
	return slices.DeleteFunc(found, func(s *jsonschema.Schema) bool { return s == nil })
}

func ever(s *jsonschema.Schema) []*jsonschema.Schema { return append(always(s), sometimes(s)...) }

// applied returns some subschemas and all that next leads to from them, each once.
func (b *budget) applied(next func(*jsonschema.Schema) []*jsonschema.Schema, from ...*jsonschema.Schema) (found []*jsonschema.Schema) {
	seen := map[*jsonschema.Schema]bool{nil: true}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			b.spend(1)
			seen[s] = true
			found = append(found, s)
			queue = append(queue, next(s)...)
		}
	}
	return found
}

// declares reports whether a key is among the properties of the subschemas that next leads to.
func (b *budget) declares(next func(*jsonschema.Schema) []*jsonschema.Schema, s *jsonschema.Schema, key string) bool {
	return slices.ContainsFunc(b.applied(next, s), func(s *jsonschema.Schema) bool { return s.Properties[key] != nil })
}

// notices reports whether a subschema may look at anything in which two values differ. It serves
// the keywords whose errors do not say which part of a value they are about.
func (b *budget) notices(schema *jsonschema.Schema, before, after any) bool {
	was, wasObject := before.(object)
	is, isObject := after.(object)
	if !wasObject || !isObject {
		return !equal(before, after)
	}
	for _, s := range b.applied(ever, schema) {
		if looksAtEveryMember(s) {
			return !equal(before, after)
		}
		for _, key := range slices.AppendSeq(slices.Clone(s.Required), maps.Keys(s.Properties)) {
			old, had := was[key]
			member, has := is[key]
			if had != has || s.Properties[key] != nil && b.notices(s.Properties[key], old, member) {
				return true
			}
		}
	}
	return false
}

func looksAtEveryMember(s *jsonschema.Schema) bool {
	return s.Const != nil || s.Enum != nil || s.MinProperties != nil || s.MaxProperties != nil || s.Extensions != nil ||
		s.PatternProperties != nil || s.AdditionalProperties != nil || s.UnevaluatedProperties != nil ||
		s.Dependencies != nil || s.DependentRequired != nil || s.DependentSchemas != nil
}

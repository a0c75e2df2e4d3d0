package argschema

import (
	"bytes"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// blankUntouched puts null, in both versions, for each member that an edit left alone and on which
// no rule for another depends. It would be excused anyway, and may be too costly to check.
func (b *budget) blankUntouched(schemas []*jsonschema.Schema, before, edited rawjson.Value) (_, _ rawjson.Value) {
	schemas = b.applied(always, schemas...)
	if before.Kind() != rawjson.Object || edited.Kind() != rawjson.Object || slices.ContainsFunc(schemas, tiesMembersTogether) {
		return before, edited
	}
	b.spend(len(edited) / textBytesPerStep)
	was := maps.Collect(before.Members())
	is := maps.Collect(edited.Members())
	for key, member := range is {
		if old := was[key]; bytes.Equal(old, member) || rawjson.Equal(old, member) {
			was[key] = rawjson.Value("null")
			is[key] = rawjson.Value("null")
		} else if old.Kind() == rawjson.Object {
			was[key], is[key] = b.blankUntouched(schemasOfMember(schemas, key), old, member)
		}
	}
	return rawjson.ObjectOf(maps.All(was)), rawjson.ObjectOf(maps.All(is))
}

func tiesMembersTogether(s *jsonschema.Schema) bool {
	return len(sometimes(s)) > 0 || s.Const != nil || s.Enum != nil || s.UnevaluatedProperties != nil
}

// schemasOfMember may list too many, which only means that less is blanked.
func schemasOfMember(schemas []*jsonschema.Schema, key string) (found []*jsonschema.Schema) {
	for _, s := range schemas {
		additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
		found = slices.AppendSeq(append(found, s.Properties[key], additional), maps.Values(s.PatternProperties))
	}
	return found
}

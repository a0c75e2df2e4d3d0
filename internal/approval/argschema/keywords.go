package argschema

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// onlyReference marks a subschema whose other keywords do not apply. They stay, since pointers may lead into them.
const onlyReference = "approvald:onlyReference"

var (
	knownDialect = regexp.MustCompile(`^$|^(https?://)?(www\.)?(json-schema\.org|spec\.openapis\.org)/`)
	upToDraft7   = regexp.MustCompile(`draft-0?[3-7]\b`)
)

// require adds a rule without moving any that a reference may point at.
func require(schema object, rules ...any) {
	if _, isList := schema["allOf"].([]any); isList || schema["allOf"] == nil {
		schema["allOf"] = append(listAt(schema, "allOf"), rules...)
	}
}

// dropNulls undoes the dump of a typed model, which has every keyword that was not set.
func dropNulls(schema object) {
	maps.DeleteFunc(schema, func(keyword string, value any) bool { return value == nil && keyword != "const" })
}

// upgradeDialect keeps the two things that depend on the draft that is named. Up to draft 7, `format`
// is a rule and not a note, and all that stands beside a reference is ignored.
func upgradeDialect(schema object, at *place) {
	if dialect, ok := schema["$schema"].(string); ok && knownDialect.MatchString(dialect) {
		at.upToDraft7 = upToDraft7.MatchString(dialect)
		delete(schema, "$schema")
	}
	if _, ok := schema["format"].(string); ok && !at.upToDraft7 {
		delete(schema, "format")
	}
	if _, ok := schema["$ref"].(string); ok && at.upToDraft7 {
		schema[onlyReference] = true
		delete(schema, "id")
		delete(schema, "$id")
		delete(schema, "format")
	}
}

// upgradeRequired gathers draft 3's `"required": true` from the properties.
func upgradeRequired(schema object) {
	if _, ok := schema["required"].(bool); ok {
		delete(schema, "required") // Its parent has read it.
	}
	required, isList := schema["required"].([]any)
	if !isList && schema["required"] != nil {
		return
	}
	properties, _ := schema["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if property, _ := properties[name].(object); property["required"] == true {
			required = append(required, name)
		}
	}
	if required != nil {
		schema["required"] = distinctNames(required)
	}
}

func distinctNames(list []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(listed any) bool {
		name, isName := listed.(string)
		repeated := isName && seen[name]
		seen[name] = true
		return repeated
	})
}

// upgradeBounds reads draft 4's `"minimum": 0, "exclusiveMinimum": true`.
func upgradeBounds(schema object) {
	for bound, exclusive := range map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"} {
		switch {
		case schema["type"] == "string": // They apply to no text, and Pydantic 1 puts dates in them.
			delete(schema, bound)
			delete(schema, exclusive)
		case schema[exclusive] == true && schema[bound] != nil:
			schema[exclusive] = schema[bound]
			delete(schema, bound)
		case schema[exclusive] == true, schema[exclusive] == false:
			delete(schema, exclusive)
		}
	}
}

// upgradeCounts reads Gemini's, which are in quotes.
func upgradeCounts(schema object) {
	for _, keyword := range []string{"minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"} {
		text, _ := schema[keyword].(string)
		if count, err := strconv.Atoi(text); err == nil {
			schema[keyword] = json.Number(strconv.Itoa(count))
		}
	}
}

// upgradeTuple moves subschemas, and upgradePointer follows them.
func upgradeTuple(schema object) {
	if tuple, ok := schema["items"].([]any); ok {
		delete(schema, "items")
		if schema["prefixItems"] == nil {
			schema["prefixItems"] = tuple
		}
	}
	if rest := schema["additionalItems"]; rest != nil && schema["prefixItems"] != nil && schema["items"] == nil {
		schema["items"] = rest
		delete(schema, "additionalItems")
	}
}

func upgradeDraft3(schema object) {
	if divisor := schema["divisibleBy"]; divisor != nil {
		require(schema, object{"multipleOf": divisor})
	}
	for _, base := range asList(schema["extends"]) {
		if _, ok := base.(object); ok {
			require(schema, base)
			delete(schema, "extends")
		}
	}
	if disallowed := asList(schema["disallow"]); disallowed != nil {
		require(schema, object{"not": ofTypes(disallowed)})
		delete(schema, "disallow")
	}
	dependencies, _ := schema["dependencies"].(object)
	for name, needed := range dependencies {
		if _, ok := needed.(string); ok {
			dependencies[name] = []any{needed}
		}
	}
}

// upgradeType also reads Gemini's names, which are in capitals.
func upgradeType(schema object) {
	types := asList(schema["type"])
	for i, name := range types {
		if name, ok := name.(string); ok {
			types[i] = strings.ToLower(name)
		}
	}
	switch {
	case types == nil:
	case slices.Contains(types, "any"):
		delete(schema, "type")
	case slices.ContainsFunc(listAt(schema, "type"), isObject):
		require(schema, ofTypes(types))
		delete(schema, "type")
	case listAt(schema, "type") == nil:
		schema["type"] = types[0]
	default:
		schema["type"] = distinctNames(types)
	}
}

func isObject(value any) bool {
	_, ok := value.(object)
	return ok
}

// ofTypes admits what any of draft 3's types does. Each is a name or a schema.
func ofTypes(types []any) object {
	for i, name := range types {
		if !isObject(name) {
			types[i] = object{"type": name}
		}
	}
	return object{"anyOf": types}
}

func asList(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// upgradeEmptyLists reads what generators make of an empty tuple or union.
func upgradeEmptyLists(schema object) {
	for keyword, meaning := range map[string]bool{"allOf": true, "anyOf": false, "oneOf": false} {
		if list, ok := schema[keyword].([]any); ok && len(list) == 0 {
			schema[keyword] = []any{meaning}
		}
	}
	if list, ok := schema["prefixItems"].([]any); ok && len(list) == 0 {
		delete(schema, "prefixItems")
	}
}

// admitNull lets null through each keyword that could stop it, which is what OpenAPI 3.0's
// generators mean by `nullable`.
func admitNull(schema object) {
	if only, ok := schema["const"]; ok {
		require(schema, object{"enum": []any{only}})
		delete(schema, "const")
	}
	if reference, ok := schema["$ref"]; ok {
		require(schema, object{"anyOf": []any{object{"$ref": reference}}})
		delete(schema, "$ref")
	}
	for _, part := range listAt(schema, "allOf") {
		if part, ok := part.(object); ok {
			admitNull(part)
		}
	}
	if types := asList(schema["type"]); types != nil {
		schema["type"] = distinctNames(append(types, "null"))
	}
	if values, ok := schema["enum"].([]any); ok && !slices.Contains(values, nil) {
		schema["enum"] = append(values, nil)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if variants := listAt(schema, keyword); variants != nil && !slices.ContainsFunc(variants, namesNull) {
			schema[keyword] = append(variants, object{"type": "null"})
		}
	}
}

func namesNull(variant any) bool {
	schema, _ := variant.(object)
	return slices.Contains(asList(schema["type"]), "null")
}

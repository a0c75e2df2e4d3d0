package dialect

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// LangChainPerCall is the mode in which LangChain raises one interrupt for each call.
const LangChainPerCall = "langchain-per-call"

func langChainPerCall() dialect {
	return dialect{name: LangChainPerCall, detect: looksLikePerCall, read: readPerCall, answer: perCallAnswer, keyed: true}
}

// A chain of references longer than this is taken for a loop.
const maxReferenceHops = 8

func looksLikePerCall(value rawjson.Value) bool {
	return value.Get("type").Text() == "tool_approval"
}

// readPerCall reads LangChain's per-call mode, where the value is the action. The allowed
// decisions and the arguments' schema are only found inside the schema of the answer.
func readPerCall(from source) Pause {
	action := readAction(from.value, true)
	responseSchema := from.responseSchema
	if !responseSchema.Present() {
		responseSchema.Fail("is required in per-call mode, as it lists the allowed decisions; send the whole interrupt object")
	}
	if root := answerSchema(responseSchema.RawObject()); root != nil {
		action.Allowed, action.ArgsSchema = root.read(responseSchema)
		checkSchema(new(argschema.Checker), action.ArgsSchema, responseSchema)
	}
	return Pause{Dialect: LangChainPerCall, Actions: []approval.Action{action}}
}

// perCallAnswer is one bare decision. Its edit key is Python's, in JavaScript too.
func perCallAnswer(_ *approval.View, decisions []approval.Decision) any {
	spelt := spell(LangChain, decisions[0])
	spelt.Value = nil // The answer is checked against a schema that does not have it.
	return spelt
}

// answerSchema is a JSON Schema with one variant for each allowed decision. zod writes the
// variants in place, and pydantic refers to them.
type answerSchema rawjson.Value

func (s answerSchema) read(field jsonbody.Field) (allowed []approval.DecisionType, argsSchema rawjson.Value) {
	for _, variant := range s.variants() {
		decision := approval.DecisionType(onlyValue(s.property(variant, "type")).Text())
		if !slices.Contains(approval.DecisionTypes(), decision) || slices.Contains(allowed, decision) {
			field.Fail("must have one variant for each allowed decision, whose properties.type.const is one of %s; found %s",
				problem.List(approval.DecisionTypes()), problem.Quote(decision))
			return nil, nil
		}
		allowed = append(allowed, decision)
		if decision == approval.Edit {
			argsSchema = s.argsSchema(s.property(variant, "edited_action"), field)
		}
	}
	if allowed == nil {
		field.Fail("allows no decision")
	}
	return allowed, argsSchema
}

// argsSchema refuses a shape that it cannot see into, since finding nothing would let any edit pass.
func (s answerSchema) argsSchema(editedAction rawjson.Value, field jsonbody.Field) rawjson.Value {
	if editedAction == nil {
		return nil
	}
	resolved := s.resolve(editedAction)
	args := resolved.Get("properties", "args")
	has := func(keyword string) bool { return resolved.Get(keyword) != nil }
	if resolved == nil || args == nil && slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf"}, has) {
		field.Fail("must describe edited_action as one object, in place or by a reference within this schema")
	}
	return s.standalone(args)
}

func (s answerSchema) variants() []rawjson.Value {
	root := s.resolve(rawjson.Value(s))
	list := root.Get("oneOf")
	if list == nil {
		list = root.Get("anyOf")
	}
	if list == nil {
		return []rawjson.Value{root} // A single allowed decision gives a plain object schema.
	}
	var variants []rawjson.Value
	for index, variant := range list.Elements() {
		if index > len(approval.DecisionTypes()) {
			break // One too many is enough for read to refuse.
		}
		variants = append(variants, variant)
	}
	return variants
}

func (s answerSchema) property(schema rawjson.Value, name string) rawjson.Value {
	return s.resolve(schema).Get("properties", name)
}

func (s answerSchema) resolve(schema rawjson.Value) rawjson.Value {
	for range maxReferenceHops {
		// Drafts before 2019 ignore a reference's siblings, so generators wrap it in an allOf of one.
		if wrapped := onlyElement(schema.Get("allOf")); wrapped != nil && schema.Get("properties") == nil {
			schema = wrapped
		}
		path, local := strings.CutPrefix(string(schema.Get("$ref").Text()), "#/")
		if !local {
			return schema
		}
		schema = rawjson.Value(s).Get(strings.Split(path, "/")...)
	}
	return nil
}

// standalone copies in what a subschema needs from its root: the draft, and the definitions
// that its references lead to.
func (s answerSchema) standalone(schema rawjson.Value) rawjson.Value {
	if schema.Kind() != rawjson.Object {
		return nil
	}
	keys := []string{"$schema"}
	if strings.Contains(string(schema), `"$ref"`) {
		keys = append(keys, "$defs", "definitions")
	}
	for _, key := range keys {
		if inherited := rawjson.Value(s).Get(key); inherited != nil && schema.Get(key) == nil {
			schema = schema.With(key, inherited)
		}
	}
	return schema
}

// onlyValue returns the one value that a schema admits, by const or by an enum of one.
func onlyValue(schema rawjson.Value) rawjson.Value {
	if only := schema.Get("const"); only != nil {
		return only
	}
	return onlyElement(schema.Get("enum"))
}

func onlyElement(list rawjson.Value) (only rawjson.Value) {
	for index, value := range list.Elements() {
		if index > 0 {
			return nil
		}
		only = value
	}
	return only
}

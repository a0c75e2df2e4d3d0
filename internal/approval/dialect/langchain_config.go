package dialect

import (
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Lists of configs and of decision types may repeat themselves, but not without end.
const (
	maxConfigs      = 4 * approval.MaxActions
	maxAllowedWords = 32
)

// A config that is matched by name is copied to each of its actions. The copies may come to no
// more than a body could have held.
const maxSchemaBytes = 4 << 20

// config is one of LangChain's review configs.
type config struct {
	field   jsonbody.Field
	name    string
	allowed []approval.DecisionType
	schema  rawjson.Value
}

func readConfigs(list jsonbody.Field) []config {
	var configs []config
	var schemas argschema.Checker
	for _, field := range list.NonEmptyList(maxConfigs) {
		object := field.Required().FrameworkObject("action_name", "allowed_decisions", "args_schema")
		schema := object.Get("args_schema")
		configs = append(configs, config{
			field:   field,
			name:    object.Get("action_name").Required().Name(),
			allowed: readAllowed(object.Get("allowed_decisions")),
			schema:  checkSchema(&schemas, schema.RawObject(), schema),
		})
	}
	return configs
}

// readAllowed refuses an empty or misspelt list, which LangChain takes to mean "not gated".
func readAllowed(list jsonbody.Field) []approval.DecisionType {
	var allowed []approval.DecisionType
	for _, field := range list.NonEmptyList(maxAllowedWords) {
		if decision := jsonbody.OneOf(field.Required(), approval.DecisionTypes()); !slices.Contains(allowed, decision) {
			allowed = append(allowed, decision)
		}
	}
	return allowed
}

// checkSchema refuses a bad schema now, while the agent's developer can still hear of it.
func checkSchema(checker *argschema.Checker, schema rawjson.Value, field jsonbody.Field) rawjson.Value {
	if schema == nil || field.Failed() {
		return schema
	}
	if err := checker.Check(schema); err != nil {
		field.Fail("is not a usable JSON Schema: %v", err)
	}
	return schema
}

func sameConfig(a, b config) bool {
	return a.name == b.name && rawjson.Equal(a.schema, b.schema) &&
		slices.Equal(slices.Sorted(slices.Values(a.allowed)), slices.Sorted(slices.Values(b.allowed)))
}

// applyConfigs matches by position when the lists line up name for name, and otherwise by name.
func applyConfigs(actions []approval.Action, configs []config, list jsonbody.Field) {
	linedUp := slices.EqualFunc(actions, configs, func(a approval.Action, c config) bool { return a.Name == c.name })
	byName := map[string]config{}
	if !linedUp {
		byName = indexConfigs(configs)
	}
	schemaBytes := 0
	for i, action := range actions {
		match, found := byName[action.Name]
		if linedUp {
			match = configs[i]
			found = true
		}
		if !found {
			list.Fail("has no config for the action %s; add one, so that its allowed decisions are known", problem.Quote(action.Name))
		}
		actions[i].Allowed = match.allowed
		actions[i].ArgsSchema = match.schema
		schemaBytes += len(match.schema)
	}
	if schemaBytes > maxSchemaBytes {
		list.Fail("has schemas that come to %d bytes, counted once for each action, and the limit is %d", schemaBytes, maxSchemaBytes)
	}
}

func indexConfigs(configs []config) map[string]config {
	byName := map[string]config{}
	for _, c := range configs {
		earlier, repeated := byName[c.name]
		if !repeated {
			byName[c.name] = c
		} else if !sameConfig(earlier, c) {
			c.field.Fail("disagrees with an earlier config for %s; send one config for each action, in order", problem.Quote(c.name))
		}
	}
	return byName
}

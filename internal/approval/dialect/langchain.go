package dialect

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// LangChain's batched interrupt has three dialects, which differ only in how their keys are spelt.
const (
	LangChain     = "langchain"
	LangChainJS   = "langchain-js"
	LangChainDual = "langchain-dual"
)

func langChain(name string) dialect {
	return dialect{name: name, detect: looksLikeBatch, read: readBatchValue, answer: batchAnswer, keyed: true, takesLists: true}
}

const (
	actionsKey = "action_requests"
	configsKey = "review_configs"
)

func looksLikeBatch(value rawjson.Value) bool {
	for key := range value.Members() {
		if key == actionsKey || key == configsKey || key == "actionRequests" || key == "reviewConfigs" {
			return true
		}
	}
	return false
}

func readBatchValue(from source) Pause {
	return ReadBatch(from.value.Required().FrameworkObject(actionsKey, configsKey), from.named)
}

// ReadBatch reads the two lists of LangChain's and deepagents' batched interrupt. Their spelling
// picks the dialect, unless the caller named the JavaScript or the dual one.
func ReadBatch(batch jsonbody.Object, named string) Pause {
	var seen spelling
	actions, actionsField := readEither(batch, actionsKey, &seen, readActions, sameAction)
	configs, configsField := readEither(batch, configsKey, &seen, readConfigs, sameConfig)
	if !actionsField.Failed() {
		applyConfigs(actions, configs, configsField)
	}
	if isBreakpoint := checkKinds(actions, actionsField, configsField); isBreakpoint {
		return Pause{Dialect: Breakpoint, Actions: actions}
	}
	if named == Breakpoint && !actionsField.Failed() {
		actionsField.Fail(`must hold one action with "kind": "node" in the dialect %s`, Breakpoint)
	}
	if named == LangChainJS || named == LangChainDual {
		return Pause{Dialect: named, Actions: actions}
	}
	return Pause{Dialect: seen.dialectName(), Actions: actions}
}

// spelling says in which ways a payload has written its two lists.
type spelling struct {
	snake, camel bool
}

// dialectName answers a payload that has both spellings in both. LangGraph's UI helpers make such
// payloads, and they do not show which language the agent is written in.
func (s spelling) dialectName() string {
	switch {
	case s.snake && s.camel:
		return LangChainDual
	case s.camel:
		return LangChainJS
	}
	return LangChain
}

// readEither reads a list under either spelling of key. If both are there, they must agree.
func readEither[T any](
	batch jsonbody.Object, key string, seen *spelling, read func(jsonbody.Field) []T, same func(T, T) bool,
) ([]T, jsonbody.Field) {
	snake, camel := batch.Spellings(key)
	seen.snake = seen.snake || snake.Present()
	seen.camel = seen.camel || camel.Present()
	if !camel.Present() {
		return read(snake), snake
	}
	list := read(camel)
	if snake.Present() && !slices.EqualFunc(read(snake), list, same) {
		camel.Fail("disagrees with %s; send only one of them", key)
	}
	return list, camel
}

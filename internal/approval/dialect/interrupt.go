package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Pause is an interrupt, once read.
type Pause struct {
	Dialect string
	// ID is the interrupt's own id, if it has one.
	ID jsonbody.Field
	// DefaultID stands in where a framework's pauses have none.
	DefaultID string
	Actions   []approval.Action
	// Wrapped is approval.Request's.
	Wrapped bool
}

// ReadInterrupt reads a framework's whole interrupt object in the named dialect, or else in the
// one that it is detected to be. Outside the LangGraph family there is no {id, value} around it.
func ReadInterrupt(field jsonbody.Field, named string) Pause {
	value := field.Member("value")
	if value.Value == nil {
		if dialect := choose(field.Value, named); !isKeyed(dialect) {
			return read(dialect, named, field, jsonbody.Field{})
		}
		if field.Value.Kind() == rawjson.Array {
			field.Fail("must be one interrupt, and is a list; post each interrupt in the list separately")
		} else if field.RawObject() != nil {
			value.Fail(`is required; send the framework's interrupt as {"id": ..., "value": ...}`)
		}
		return Pause{}
	}
	interrupt := field.FrameworkObject("id", "response_schema")
	pause := read(choose(value.Value, named), named, value, interrupt.Get("response_schema"))
	pause.ID, pause.Wrapped = interrupt.Get("id"), !isKeyed(pause.Dialect)
	return pause
}

func read(dialect, named string, value, responseSchema jsonbody.Field) Pause {
	switch dialect {
	case Question:
		return readQuestion(value, responseSchema)
	case LangChainPerCall:
		return readPerCall(value, responseSchema)
	case LangCrew:
		return readLangCrew(value)
	case AgentInbox:
		return readAgentInbox(value)
	case PydanticAI:
		return readPydantic(value)
	case OpenAIAgents, OpenAIAgentsJS:
		return readOpenAI(value, named)
	case VercelAI:
		return readVercel(value)
	}
	return ReadBatch(value.Required().FrameworkObject(actionsKey, configsKey), named)
}

// choose settles the dialect's family. What it detects is frozen at the first release, since a
// value that was a question must stay one: later dialects have to be named.
func choose(value rawjson.Value, named string) string {
	switch {
	case named != "" && !TakesLists(named):
		return named
	case looksLikeBatch(value):
		return LangChain
	case looksLikePerCall(value):
		return LangChainPerCall
	case named != "":
		return named
	case looksLikeLangCrew(value):
		return LangCrew
	case looksLikeAgentInbox(value):
		return AgentInbox
	case looksLikePydantic(value):
		return PydanticAI
	case hasItemOfType(value, openAIItem):
		return OpenAIAgents
	case hasItemOfType(value, vercelRequest):
		return VercelAI
	}
	return Question
}

// Package dialect translates between frameworks and approvals: an interrupt in, a resume value
// out. Everything here is a pure function. Several frameworks run the tool when they get an answer
// that they do not understand, so each gets exactly its own shape.
package dialect

import (
	"fmt"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The dialects' names. They are stored and are part of the digest.
const (
	LangChain        = "langchain"
	LangChainJS      = "langchain-js"
	LangChainDual    = "langchain-dual"
	LangChainPerCall = "langchain-per-call"
	Question         = "question"
	Breakpoint       = "breakpoint"
	LangCrew         = "langcrew"
	AgentInbox       = "agent-inbox"
	PydanticAI       = "pydantic-ai"
	OpenAIAgents     = "openai-agents"
	OpenAIAgentsJS   = "openai-agents-js"
	VercelAI         = "vercel-ai"
	Promptise        = "promptise"
)

// Names lists the dialects that a caller may name. Promptise has a route of its own.
func Names() []string {
	return []string{
		LangChain, LangChainJS, LangChainDual, LangChainPerCall, Question, Breakpoint,
		LangCrew, AgentInbox, PydanticAI, OpenAIAgents, OpenAIAgentsJS, VercelAI,
	}
}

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

// TakesLists reports whether a dialect is asked in by action_requests and review_configs.
func TakesLists(dialect string) bool {
	return dialect == LangChain || dialect == LangChainJS || dialect == LangChainDual || dialect == Breakpoint
}

// isKeyed reports whether a dialect is of the LangGraph family. Its resume is keyed by interrupt
// id, because a flat value can answer an interrupt that nobody saw.
func isKeyed(dialect string) bool {
	return dialect != PydanticAI && dialect != OpenAIAgents && dialect != OpenAIAgentsJS && dialect != VercelAI && dialect != Promptise
}

// Resume returns what to hand the framework now, or nil unless the approval's next step is to resume.
func Resume(a *approval.View) (rawjson.Value, error) {
	decisions := a.ResumeDecisions()
	if decisions == nil {
		return nil, nil
	}
	var answer any
	switch a.Dialect {
	case LangChain, LangChainJS, LangChainDual:
		answer = batchAnswer(a.Dialect, decisions)
	case LangChainPerCall:
		answer = perCallAnswer(decisions[0])
	case Question:
		answer = questionAnswer(a.Actions[0], decisions[0])
	case Breakpoint:
		answer = breakpointAnswer(a.Actions[0], decisions[0])
	case LangCrew:
		answer = langCrewAnswer(a.Actions[0], decisions[0])
	case AgentInbox:
		answer = eachAnswer(a.Actions, decisions, agentInboxAnswer)
	case PydanticAI:
		answer = pydanticAnswer(a.Actions, decisions)
	case OpenAIAgents:
		answer = eachAnswer(a.Actions, decisions, openAIAnswer)
	case OpenAIAgentsJS:
		answer = eachAnswer(a.Actions, decisions, openAIAnswerJS)
	case VercelAI:
		answer = object{"role": "tool", "content": eachAnswer(a.Actions, decisions, vercelAnswer)}
	case Promptise:
		answer = promptiseAnswer(a, decisions[0])
	default:
		return nil, fmt.Errorf("this release cannot resume the dialect %q", a.Dialect)
	}
	if isKeyed(a.Dialect) || a.Wrapped {
		answer = object{a.InterruptID: answer}
	}
	return rawjson.Marshal(answer)
}

// object is part of an answer.
type object = map[string]any

func eachAnswer(actions []approval.Action, decisions []approval.Decision, answer func(approval.Action, approval.Decision) object) []object {
	answers := make([]object, len(actions))
	for i, action := range actions {
		answers[i] = answer(action, decisions[i])
	}
	return answers
}

// changedArgs is an edit as a framework that merges takes it.
func changedArgs(action approval.Action, decision approval.Decision) rawjson.Value {
	changed, _ := rawjson.Changes(action.Args, decision.EditedAction.Args)
	return changed
}

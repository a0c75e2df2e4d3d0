package dialect

import (
	"fmt"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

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

package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// batchDecision is a decision as LangChain reads it.
type batchDecision struct {
	Type           approval.DecisionType  `json:"type"`
	EditedAction   *approval.EditedAction `json:"edited_action,omitempty"`
	EditedActionJS *approval.EditedAction `json:"editedAction,omitempty"`
	// JavaScript throws on a null message, and a response must have one even if it is empty.
	Message *rawjson.Text `json:"message,omitempty"`
	// LangChain itself ignores these two.
	EditedResult rawjson.Value `json:"edited_result,omitempty"`
	Value        rawjson.Value `json:"value,omitempty"`
}

func spell(dialectName string, decision approval.Decision) batchDecision {
	spelt := batchDecision{Type: decision.Type, EditedResult: decision.EditedResult, Value: decision.Value}
	if decision.Value != nil || decision.Message != "" {
		spelt.Message = new(decision.AnswerText())
	}
	if dialectName != LangChainJS {
		spelt.EditedAction = decision.EditedAction
	}
	if dialectName != LangChain {
		spelt.EditedActionJS = decision.EditedAction
	}
	return spelt
}

func batchAnswer(a *approval.View, decisions []approval.Decision) any {
	spelt := make([]batchDecision, len(decisions))
	for i, decision := range decisions {
		spelt[i] = spell(a.Dialect, decision)
	}
	return map[string][]batchDecision{"decisions": spelt}
}

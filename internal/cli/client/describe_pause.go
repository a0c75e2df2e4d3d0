package client

import (
	"encoding/json"
	"fmt"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// describeContent puts a pending edit after the original, as the one that a vote is for.
func describeContent(page *sheet, a *approvald.Approval, index int) {
	action := a.ActionRequests[index]
	review := reviewOf(a, index)
	page.block("Question", displayQuestion(action.Question))
	switch edited := len(review.OriginalArgs) > 0; {
	case reviewsResult(action):
		page.block("Arguments (it has run with these)", display.StreamJSON(action.Args))
		describeResultUnderReview(page, action, review)
	case isBreakpoint(action) && edited:
		page.block("Original state", display.StreamJSON(review.OriginalArgs))
		page.field("Edited by", review.EditedBy)
		describeStateEdit(page, review.OriginalArgs, action.Args)
	case isBreakpoint(action):
		page.block("State", display.StreamJSON(action.Args))
	case edited:
		page.block("Original arguments (these will not run)", display.StreamJSON(review.OriginalArgs))
		page.field("Edited by", review.EditedBy)
		page.block("Arguments, as edited", display.StreamJSON(action.Args))
	case hasArguments(action):
		page.block("Arguments", display.StreamJSON(action.Args))
	}
}

// resultIsWithheld can tell, since a result is required and a null one is spelt out.
func resultIsWithheld(action approvald.Action) bool {
	return reviewsResult(action) && len(action.Result) == 0
}

func describeResultUnderReview(page *sheet, action approvald.Action, review approvald.Review) {
	if resultIsWithheld(action) {
		page.field("Result", "withheld from agents' keys")
		return
	}
	if len(review.OriginalArgs) == 0 {
		page.block("Result", display.StreamJSON(action.Result))
		return
	}
	page.block("Original result (the agent will not get this)", display.StreamJSON(review.OriginalResult))
	page.field("Edited by", review.EditedBy)
	page.block("Result, as edited", display.StreamJSON(action.Result))
}

func describeStateEdit(page *sheet, own, edited json.RawMessage) {
	page.block("State, as edited", display.StreamJSON(edited))
	page.block("Update", display.StreamJSON(stateUpdate(own, edited)))
}

// describeChoices gives what an answer may be, and what approving and rejecting stand for.
func describeChoices(page *sheet, a *approvald.Approval, index int) {
	action := a.ActionRequests[index]
	for i, option := range optionsOf(action) {
		page.value(fmt.Sprintf("Option %d", i+1), display.StreamJSONLine(option))
	}
	page.block("Schema of an answer", display.StreamJSON(action.ResponseSchema))
	for i, route := range action.Routes {
		page.field(fmt.Sprintf("Route %d", i+1), route)
	}
	page.value("Approve sends", display.StreamJSONLine(action.ApproveValue))
	page.value("Reject sends", display.StreamJSONLine(action.RejectValue))
	page.field("Allows", join(allowedDecisions(a, index)))
}

func describeDecision(page *sheet, a *approvald.Approval, index int, decision approvald.Decision) {
	page.field("Decision", string(decision.Type))
	page.block("Message", display.StreamText(decision.Message))
	page.block("Answer", display.StreamJSON(decision.Value))
	page.block("Edited result", display.StreamJSON(decision.EditedResult))
	switch {
	case decision.EditedAction == nil:
	case index < len(a.ActionRequests) && isBreakpoint(a.ActionRequests[index]):
		current := a.ActionRequests[index].Args
		own := reviewOf(a, index).OriginalArgs
		if len(own) == 0 {
			own = current
		}
		// The service merges it in the same way, so a key that was left out is seen to stay.
		describeStateEdit(page, own, json.RawMessage(rawjson.Merge(rawjson.Value(current), rawjson.Value(decision.EditedAction.Args))))
	default:
		page.block("Edited arguments", display.StreamJSON(decision.EditedAction.Args))
	}
	page.field("Go to", decision.Goto)
}

// displayQuestion shows a string as prose, and any other value as JSON.
func displayQuestion(question json.RawMessage) display.Stream {
	if text := rawjson.Value(question).Text(); text != "" {
		return display.StreamText(string(text))
	}
	return display.StreamJSON(question)
}

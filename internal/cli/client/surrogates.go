package client

import (
	"encoding/json"

	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

type exactMessage struct{ Message rawjson.Text }

// restoreSurrogates reads the free text again, since encoding/json has turned its lone surrogates
// into U+FFFD, which would show without a warning.
func restoreSurrogates(a *approvald.Approval) {
	var exact struct {
		Context            rawjson.Text                         `json:"context"`
		CancelReason       rawjson.Text                         `json:"cancel_reason"`
		RevokeReason       rawjson.Text                         `json:"revoke_reason"`
		Outcomes           []struct{ Detail rawjson.Text }      `json:"outcomes"`
		Actions            []struct{ Description rawjson.Text } `json:"action_requests"`
		Decisions, Earlier []exactMessage
		Reviews            []struct {
			Decision exactMessage
			Votes    []exactMessage
		}
	}
	if json.Unmarshal(a.Raw, &exact) != nil {
		return
	}
	a.Context = string(exact.Context)
	a.CancelReason = string(exact.CancelReason)
	a.RevokeReason = string(exact.RevokeReason)
	for i, outcome := range exact.Outcomes {
		a.Outcomes[i].Detail = string(outcome.Detail)
	}
	for i, action := range exact.Actions {
		a.ActionRequests[i].Description = string(action.Description)
	}
	for i, decision := range exact.Decisions {
		a.Decisions[i].Message = string(decision.Message)
	}
	for i, earlier := range exact.Earlier {
		a.Earlier[i].Message = string(earlier.Message)
	}
	for i, review := range exact.Reviews {
		if decision := a.Reviews[i].Decision; decision != nil {
			decision.Message = string(review.Decision.Message)
		}
		for j, vote := range review.Votes {
			a.Reviews[i].Votes[j].Message = string(vote.Message)
		}
	}
}

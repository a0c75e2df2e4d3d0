package rest

import (
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/dialect"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// EncodeWebhookPayload writes a delivery's body, so that receivers see approvals as readers do.
func EncodeWebhookPayload(eventType string, occurredAt time.Time, a *approval.View) ([]byte, error) {
	view, err := ViewApproval(a)
	if err != nil {
		return nil, err
	}
	return rawjson.Marshal(oapi.WebhookPayload{Type: eventType, Timestamp: occurredAt.UTC(), Data: view})
}

// ViewApproval gives an approval the form that the OpenAPI file describes.
func ViewApproval(a *approval.View) (oapi.Approval, error) {
	resume, err := dialect.Resume(a)
	labels := a.Labels
	if labels == nil {
		labels = map[string]string{}
	}
	reviews := a.Reviews()
	return oapi.Approval{
		ID:               a.ID,
		Status:           string(a.Status),
		Next:             oapi.ApprovalNext(a.Next()),
		Agent:            a.Agent,
		Dialect:          a.Dialect,
		ThreadID:         a.ThreadID,
		InterruptID:      a.InterruptID,
		Digest:           a.Digest,
		Version:          a.Version,
		ActionRequests:   convertAll(reviews, func(review approval.Review) oapi.Action { return viewAction(a.Status, review) }),
		ReviewConfigs:    convertAll(reviews, viewConfig),
		Decisions:        convertAll(a.Decisions, viewDecision),
		DecidedBy:        append([]string{}, a.DecidedBy...),
		PolicyVersion:    a.PolicyVersion,
		Reviews:          viewReviews(a, reviews),
		GrantOffers:      viewOffers(a.Offers),
		GrantsNotOffered: viewNotOffered(a.WhyNoOffer),
		Grants:           convertAll(a.GrantsGiven, viewGivenGrant),
		GrantUses:        convertAll(a.GrantUses, viewGrantUse),
		Earlier:          convertAll(a.Earlier, viewEarlier),
		Frozen:           a.Frozen,
		Redacted:         a.Redacted(),
		Resume:           oapi.RawValue(resume),
		RequestedFor:     a.RequestedFor,
		Labels:           labels,
		Metadata:         oapi.RawValue(a.Metadata),
		Context:          a.Context,
		CallbackURL:      a.CallbackURL,
		CancelledBy:      a.CancelledBy,
		CancelReason:     a.CancelReason,
		RevokedBy:        a.RevokedBy,
		RevokeReason:     a.RevokeReason,
		Execution:        string(a.Execution()),
		Outcomes:         convertAll(a.Outcomes(), viewOutcome),
		ValidFor:         int(a.ValidFor / time.Second),
		RevokedAt:        optionalUTC(a.RevokedAt),
		StaleAt:          optionalUTC(a.StaleAt),
		ErasedAt:         optionalUTC(a.ErasedAt),
		SupersededBy:     a.SupersededBy,
		CreatedAt:        a.CreatedAt.UTC(),
		ExpiresAt:        a.ExpiresAt.UTC(),
		ClosedAt:         optionalUTC(a.ClosedAt),
		ClaimedAt:        optionalUTC(a.ClaimedAt),
	}, err
}

// viewAction shows what a vote would be for, so that even a client that knows nothing of edits under
// a quorum cannot approve arguments that it did not show.
func viewAction(status approval.Status, review approval.Review) oapi.Action {
	action := review.Action
	if status == approval.Pending {
		action.Args = review.Args
		action.Result = review.Result
	}
	return oapi.Action{
		Name: action.Name, BareName: action.BareName, Args: oapi.RawObject(action.Args), Description: action.Description,
		ToolCallID: action.ToolCallID, Kind: string(action.Kind), Question: oapi.RawValue(action.Question),
		Stage: string(action.Stage), Result: oapi.RawValue(action.Result), Routes: action.Routes,
		Options: oapi.RawList(action.Options), ResponseSchema: oapi.RawObject(action.ResponseSchema),
		ApproveValue: oapi.RawValue(action.ApproveValue), RejectValue: oapi.RawValue(action.RejectValue), EditMerges: action.EditMerges,
	}
}

func viewConfig(review approval.Review) oapi.ReviewConfig {
	action := review.Action
	if allowed := review.Allowed(); len(allowed) > 0 { // With none left, the approval was cancelled.
		action.Allowed = allowed
	}
	return oapi.ReviewConfig{
		ActionName:       action.Name,
		AllowedDecisions: convertAll(action.Allowed, func(t approval.DecisionType) oapi.DecisionType { return oapi.DecisionType(t) }),
		ArgsSchema:       oapi.RawObject(action.ArgsSchema),
	}
}

func viewOutcome(o approval.Outcome) oapi.Outcome {
	return oapi.Outcome{Action: o.Action, Status: string(o.Status), Detail: o.Detail, Redeemed: o.Redeemed, Flagged: o.Flagged}
}

func viewDecision(decision approval.Decision) oapi.Decision {
	view := oapi.Decision{
		Type: oapi.DecisionType(decision.Type), Message: decision.Message, Goto: decision.Goto,
		EditedResult: oapi.RawValue(decision.EditedResult), Value: oapi.RawValue(decision.Value),
	}
	if edited := decision.EditedAction; edited != nil {
		view.EditedAction = &oapi.EditedAction{Name: edited.Name, Args: oapi.RawObject(edited.Args)}
	}
	return view
}

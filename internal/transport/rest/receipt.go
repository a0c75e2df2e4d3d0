package rest

import (
	"net/http"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// ClaimApproval spends the answer.
func (a *API) ClaimApproval(w http.ResponseWriter, r *http.Request, id string) {
	holder, err := readBody(w, r, auth.Claim, readHolder)
	if err != nil {
		Fail(w, r, err)
		return
	}
	result, receipts, err := a.service.Approvals.Claim(r.Context(), callerOf(r), id, holder)
	if err != nil {
		Fail(w, r, err)
		return
	}
	view, err := ViewApproval(result)
	view.Receipts = convertAll(receipts, func(receipt string) *string {
		if receipt == "" {
			return nil
		}
		return &receipt
	})
	reply(w, r, http.StatusOK, &view, err)
}

// ReportOutcomes records what happened after the claim.
func (a *API) ReportOutcomes(w http.ResponseWriter, r *http.Request, id string) {
	said, err := readBody(w, r, auth.Claim, readOutcomes)
	if err != nil {
		Fail(w, r, err)
		return
	}
	result, err := a.service.Approvals.Report(r.Context(), callerOf(r), id, said.holder, said.reports)
	replyApproval(w, r, http.StatusOK, result, err)
}

// RedeemReceipt lets one call run, once.
func (a *API) RedeemReceipt(w http.ResponseWriter, r *http.Request) {
	call, err := readBody(w, r, auth.Redeem, readCall)
	if err != nil {
		Fail(w, r, err)
		return
	}
	claims, err := a.service.Approvals.Redeem(r.Context(), callerOf(r), call)
	reply(w, r, http.StatusOK, oapi.Redemption{
		ApprovalID: claims.ApprovalID, Action: claims.Action, Name: claims.Name, Agent: claims.Agent, DecidedBy: claims.DecidedBy,
	}, err)
}

// GetPublicKeys serves the keys that receipts and checkpoints are signed with.
func (a *API) GetPublicKeys(w http.ResponseWriter, r *http.Request) {
	keys, err := shareRead(r.Context(), &a.keyReads, a.service.Signing.Keys)
	if err != nil {
		Fail(w, r, err)
		return
	}
	w.Header().Set("Cache-Control", "max-age=300")
	reply(w, r, http.StatusOK, jose.JSONWebKeySet{Keys: keys.Published}, nil)
}

func readHolder(field jsonbody.Field) string {
	return field.Object("holder").Get("holder").Required().Name()
}

type outcomeReport struct {
	holder  string
	reports []approval.Report
}

func readOutcomes(field jsonbody.Field) outcomeReport {
	body := field.Object("holder", "outcomes")
	return outcomeReport{
		holder: body.Get("holder").Required().Name(),
		reports: convertAll(body.Get("outcomes").NonEmptyList(approval.MaxActions), func(field jsonbody.Field) approval.Report {
			outcome := field.Required().Object("action", "status", "detail")
			return approval.Report{
				Action: int(outcome.Get("action").Required().Int(0, approval.MaxActions-1)),
				Status: jsonbody.OneOf(outcome.Get("status").Required(), []approval.OutcomeStatus{approval.Succeeded, approval.Failed}),
				Detail: outcome.Get("detail").Text(),
			}
		}),
	}
}

func readCall(field jsonbody.Field) service.Call {
	body := field.Object("receipt", "name", "args")
	return service.Call{
		Receipt: string(body.Get("receipt").Required().Text()),
		Name:    string(body.Get("name").Required().Text()),
		Args:    body.Get("args").Required().RawObject(),
	}
}

package rest

import (
	"net/http"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// CreateApproval asks, and waits too if told to.
func (a *API) CreateApproval(w http.ResponseWriter, r *http.Request, params oapi.CreateApprovalParams) {
	wait, err := parseWait(params.Wait)
	if err != nil {
		Fail(w, r, err)
		return
	}
	asked, err := readBody(w, r, auth.Ask, readAsk)
	if err != nil {
		Fail(w, r, err)
		return
	}
	result, created, err := a.service.Approvals.Create(r.Context(), callerOf(r), asked)
	status := http.StatusOK
	if created {
		status = http.StatusCreated
		w.Header().Set("Location", "/v1/approvals/"+result.ID)
	}
	if err == nil && wait > 0 && result.Next() == approval.Wait {
		a.replyAfterWait(w, r, status, result.ID, wait)
		return
	}
	replyApproval(w, r, status, result, err)
}

// GetApproval reads or waits.
func (a *API) GetApproval(w http.ResponseWriter, r *http.Request, id string, params oapi.GetApprovalParams) {
	wait, err := parseWait(params.Wait)
	if err != nil {
		Fail(w, r, err)
		return
	}
	if wait > 0 {
		a.replyAfterWait(w, r, http.StatusOK, id, wait)
		return
	}
	result, err := a.service.Approvals.Get(r.Context(), callerOf(r), id)
	replyApproval(w, r, http.StatusOK, result, err)
}

// GetCurrentApproval reads or waits under the caller's own names. The wait stays with the approval
// that it found, since a successor's answer would be to something else.
func (a *API) GetCurrentApproval(w http.ResponseWriter, r *http.Request, threadID, interruptID string, params oapi.GetCurrentApprovalParams) {
	id, err := a.service.Approvals.CurrentID(r.Context(), callerOf(r), params.Agent, threadID, interruptID)
	if err != nil {
		Fail(w, r, err)
		return
	}
	a.GetApproval(w, r, id, oapi.GetApprovalParams{Wait: params.Wait})
}

// DecideApproval takes one decision for each action.
func (a *API) DecideApproval(w http.ResponseWriter, r *http.Request, id string) {
	submitted := service.NewSubmission(readBody(w, r, auth.Decide, readBallot))
	result, err := a.service.Approvals.Decide(r.Context(), callerOf(r), id, submitted)
	replyApproval(w, r, http.StatusOK, result, err)
}

// RevokeApproval withdraws a decision.
func (a *API) RevokeApproval(w http.ResponseWriter, r *http.Request, id string) {
	reason, err := readOptionalBody(w, r, auth.Revoke, readReason)
	if err != nil {
		Fail(w, r, err)
		return
	}
	result, err := a.service.Approvals.Revoke(r.Context(), callerOf(r), id, reason)
	replyApproval(w, r, http.StatusOK, result, err)
}

// CancelApproval closes a pending approval without a decision.
func (a *API) CancelApproval(w http.ResponseWriter, r *http.Request, id string) {
	reason, err := readOptionalBody(w, r, auth.Cancel, readReason)
	if err != nil {
		Fail(w, r, err)
		return
	}
	result, err := a.service.Approvals.Cancel(r.Context(), callerOf(r), id, reason)
	replyApproval(w, r, http.StatusOK, result, err)
}

func replyApproval(w http.ResponseWriter, r *http.Request, status int, result *approval.View, err error) {
	var view oapi.Approval
	if err == nil {
		view, err = ViewApproval(result)
	}
	reply(w, r, status, &view, err)
}

package rest

import (
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// CreateApproval asks, and waits too if told to.
func (a *API) CreateApproval(w http.ResponseWriter, r *http.Request, params oapi.CreateApprovalParams) {
	wait, err := parseWait(params.Wait)
	if err != nil {
		fail(w, r, err)
		return
	}
	asked, err := readBody(w, r, auth.Ask, readAsk)
	if err != nil {
		fail(w, r, err)
		return
	}
	result, created, err := a.Approvals.Create(r.Context(), callerOf(r), asked)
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
		fail(w, r, err)
		return
	}
	a.replyAfterWait(w, r, http.StatusOK, id, wait)
}

// GetCurrentApproval reads or waits under the caller's own names. The wait stays with the approval
// that it found, since a successor's answer would be to something else.
func (a *API) GetCurrentApproval(w http.ResponseWriter, r *http.Request, threadID, interruptID string, params oapi.GetCurrentApprovalParams) {
	id, err := a.Approvals.CurrentID(r.Context(), callerOf(r), params.Agent, threadID, interruptID)
	if err != nil {
		fail(w, r, err)
		return
	}
	a.GetApproval(w, r, id, oapi.GetApprovalParams{Wait: params.Wait})
}

// DecideApproval takes one decision for each action.
func (a *API) DecideApproval(w http.ResponseWriter, r *http.Request, id string) {
	ballot, err := readBody(w, r, auth.Decide, readBallot)
	if err != nil {
		fail(w, r, a.Approvals.RefuseDecision(r.Context(), callerOf(r), id, err))
		return
	}
	result, err := a.Approvals.Decide(r.Context(), callerOf(r), id, ballot)
	replyApproval(w, r, http.StatusOK, result, err)
}

// RevokeApproval withdraws a decision.
func (a *API) RevokeApproval(w http.ResponseWriter, r *http.Request, id string) {
	reason, err := readOptionalBody(w, r, auth.Revoke, readReason)
	if err != nil {
		fail(w, r, err)
		return
	}
	result, err := a.Approvals.Revoke(r.Context(), callerOf(r), id, reason)
	replyApproval(w, r, http.StatusOK, result, err)
}

// CancelApproval closes a pending approval without a decision.
func (a *API) CancelApproval(w http.ResponseWriter, r *http.Request, id string) {
	reason, err := readOptionalBody(w, r, auth.Cancel, readReason)
	if err != nil {
		fail(w, r, err)
		return
	}
	result, err := a.Approvals.Cancel(r.Context(), callerOf(r), id, reason)
	replyApproval(w, r, http.StatusOK, result, err)
}

func (a *API) replyAfterWait(w http.ResponseWriter, r *http.Request, status int, id string, wait time.Duration) {
	result, waiter, err := a.Approvals.Wait(r.Context(), callerOf(r), id, wait)
	if waiter == nil {
		replyApproval(w, r, status, result, err)
		return
	}
	place, err := a.Admission.Park(limit.KeyOf(callerOf(r)))
	if err != nil {
		waiter.Abandon()
		if r.Method == http.MethodPost { // It has asked, and a refusal would say that it had not.
			a.replyAfterWait(w, r, status, id, 0)
		} else {
			fail(w, r, err)
		}
		return
	}
	a.park(w, r, place, func(w http.ResponseWriter, r *http.Request) {
		result, err := waiter.Finish(r.Context(), parkedSlot{a.Admission, stateOf(r)})
		replyApproval(w, r, status, result, err)
	})
}

func replyApproval(w http.ResponseWriter, r *http.Request, status int, result *approval.Approval, err error) {
	var view oapi.Approval
	if err == nil {
		view, err = viewApproval(result)
	}
	reply(w, r, status, &view, err)
}

package rest

import (
	"cmp"
	"net/http"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/dialect"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// The handler cannot claim, so its polls do. They share a holder, since any one's reply may be
// lost, and the handler takes only one answer for a request id.
const promptiseHolder = "promptise"

// AskByPromptise takes the post of Promptise's webhook handler.
func (a *API) AskByPromptise(w http.ResponseWriter, r *http.Request) {
	ask, err := readBody(w, r, auth.Ask, func(field jsonbody.Field) (ask service.Ask) {
		ask.Request, ask.Lifetime = dialect.ReadPromptise(field)
		return ask
	})
	if err != nil {
		Fail(w, r, err)
		return
	}
	result, _, err := a.service.Approvals.Create(r.Context(), callerOf(r), ask)
	if err != nil {
		Fail(w, r, err)
		return
	}
	replyPromptiseWait(w, r, result)
}

// PollPromptiseByHeader answers a handler that has a fixed poll_url.
func (a *API) PollPromptiseByHeader(w http.ResponseWriter, r *http.Request, params oapi.PollPromptiseByHeaderParams) {
	if params.XPromptiseRequestID == "" {
		Fail(w, r, cmp.Or(callerOf(r).Require(auth.Claim),
			error(problem.New(problem.InvalidParameter, "give the request's id in the path, or in the header X-Promptise-Request-Id"))))
		return
	}
	a.PollPromptise(w, r, params.XPromptiseRequestID)
}

// PollPromptise answers 202 until there is a verdict: the handler reads any other `approved` as a denial.
func (a *API) PollPromptise(w http.ResponseWriter, r *http.Request, requestID string) {
	result, err := a.service.Approvals.Collect(r.Context(), callerOf(r), dialect.Promptise, requestID, promptiseHolder)
	switch {
	case err != nil:
		Fail(w, r, err)
	case result.Next() == approval.Wait:
		replyPromptiseWait(w, r, result)
	case result.Next() == approval.Resume:
		verdict, err := dialect.Resume(result)
		reply(w, r, http.StatusOK, verdict, err)
	default:
		verdict, err := dialect.PromptiseDenial(requestID)
		reply(w, r, http.StatusOK, verdict, err)
	}
}

func replyPromptiseWait(w http.ResponseWriter, r *http.Request, result *approval.View) {
	reply(w, r, http.StatusAccepted, oapi.PromptiseWait{RequestID: result.InterruptID, ApprovalID: result.ID}, nil)
}

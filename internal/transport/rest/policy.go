package rest

import (
	"cmp"
	"net/http"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// GetPolicy reads the policy.
func (a *API) GetPolicy(w http.ResponseWriter, r *http.Request, params oapi.GetPolicyParams) {
	version, err := parsePositive("version", params.Version, 0)
	if err != nil {
		Fail(w, r, err)
		return
	}
	policy, err := a.service.Policies.Get(r.Context(), callerOf(r), version)
	replyPolicy(w, r, policy, err)
}

// ApplyPolicy replaces the policy.
func (a *API) ApplyPolicy(w http.ResponseWriter, r *http.Request, params oapi.ApplyPolicyParams) {
	document, err := readDocument(w, r)
	if err == nil && params.IfVersion != nil && *params.IfVersion < 0 {
		err = problem.New(problem.InvalidParameter, "if_version must be 0 or more")
	}
	if err != nil {
		Fail(w, r, err)
		return
	}
	policy, err := a.service.Policies.Apply(r.Context(), callerOf(r), document, params.IfVersion)
	replyPolicy(w, r, policy, err)
}

// TestPolicy replays a draft.
func (a *API) TestPolicy(w http.ResponseWriter, r *http.Request, params oapi.TestPolicyParams) {
	draft, draftErr := readDocument(w, r)
	after, afterErr := parseTime("created_after", params.CreatedAfter)
	limit, limitErr := parsePositive("limit", params.Limit, service.DefaultReplayLimit)
	if err := cmp.Or(draftErr, afterErr, limitErr); err != nil {
		Fail(w, r, err)
		return
	}
	report, err := a.service.Policies.Test(r.Context(), callerOf(r), draft, after, limit)
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(a.patient(w), r, http.StatusOK, viewReplay(report), nil)
}

// SuggestPolicy proposes rules from history.
func (a *API) SuggestPolicy(w http.ResponseWriter, r *http.Request) {
	result, err := a.service.Policies.Suggest(r.Context(), callerOf(r))
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(a.patient(w), r, http.StatusOK, viewSuggestions(result), nil)
}

func readDocument(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if err := callerOf(r).Require(auth.Manage); err != nil {
		return nil, err
	}
	document, err := ReadBytes(w, r)
	if err != nil {
		return nil, err
	}
	return document, checkDeclaredFormat(r.Header, document)
}

func parsePositive(name string, given *int, otherwise int) (int, error) {
	switch {
	case given == nil:
		return otherwise, nil
	case *given < 1:
		return 0, problem.New(problem.InvalidParameter, "%s must be 1 or more", name)
	}
	return *given, nil
}

func replyPolicy(w http.ResponseWriter, r *http.Request, policy service.Policy, err error) {
	if err != nil {
		Fail(w, r, err)
		return
	}
	view := oapi.Policy{
		Version: policy.Version, Source: policy.Source, Document: oapi.RawObject(policy.Rules.JSON()),
		Warnings: append([]string{}, policy.Warnings...), AppliedBy: policy.AppliedBy,
	}
	if policy.Version != 0 {
		view.AppliedAt = optionalUTC(&policy.AppliedAt)
	}
	reply(w, r, http.StatusOK, view, nil)
}

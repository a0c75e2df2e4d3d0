package servertest

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const approvalsPath = "/v1/approvals"

// TryAsk posts a request as the agent.
func (ws *Workspace) TryAsk(request string) *Response {
	ws.T.Helper()
	return ws.Agent.Post(approvalsPath, request)
}

// Ask posts a request that must make a new approval.
func (ws *Workspace) Ask(request string) *Response {
	ws.T.Helper()
	return ws.TryAsk(request).Want(http.StatusCreated)
}

// AskFor asks to call one tool, on a thread of its own, and returns the approval's id. The members
// are as in Request.
func (ws *Workspace) AskFor(tool, args string, members ...string) (id string) {
	ws.T.Helper()
	return ws.Ask(Request{Calls: []Call{{tool, args}}, Members: members}.JSON()).ID()
}

// Read returns an approval as its agent sees it.
func (ws *Workspace) Read(id string) *Response {
	ws.T.Helper()
	return ws.Agent.Get(approvalsPath + "/" + id).Want(http.StatusOK)
}

// Decide posts the reviewer's decisions, one for each action, each as JSON.
func (ws *Workspace) Decide(id string, decisions ...string) *Response {
	ws.T.Helper()
	return ws.Reviewer.Post(approvalsPath+"/"+id+"/decisions", `{"decisions":[`+strings.Join(decisions, ",")+`]}`)
}

// Approve has the reviewer approve an approval's one action, which must succeed.
func (ws *Workspace) Approve(id string) {
	ws.T.Helper()
	ws.Decide(id, `{"type":"approve"}`).Want(http.StatusOK)
}

// Revoke has the reviewer withdraw a decision.
func (ws *Workspace) Revoke(id string) *Response {
	ws.T.Helper()
	return ws.Reviewer.Post(approvalsPath+"/"+id+"/revoke", "")
}

// Claim has the agent try to spend the answer.
func (ws *Workspace) Claim(id, holder string) *Response {
	ws.T.Helper()
	return ws.Agent.Post(approvalsPath+"/"+id+"/claim", `{"holder":`+Quote(holder)+`}`)
}

// Cancel has the agent withdraw its request.
func (ws *Workspace) Cancel(id string) *Response {
	ws.T.Helper()
	return ws.Agent.Post(approvalsPath+"/"+id+"/cancel", "")
}

// ApplyPolicy makes a document, in YAML or JSON, the workspace's policy.
func (ws *Workspace) ApplyPolicy(document string) *Response {
	ws.T.Helper()
	return ws.Admin.Do(http.MethodPut, "/v1/policy", document).Want(http.StatusOK)
}

// UpdatePrincipal applies changes such as {"disabled": true} to a principal.
func (ws *Workspace) UpdatePrincipal(name, changes string) *Response {
	ws.T.Helper()
	return ws.Admin.Do(http.MethodPatch, "/v1/principals/"+url.PathEscape(name), changes).Want(http.StatusOK)
}

// Freeze starts a freeze of a target such as {"everything": true}.
func (ws *Workspace) Freeze(target string) *Response {
	ws.T.Helper()
	return ws.Admin.Post("/v1/freezes", target).Want(http.StatusCreated)
}

// Thaw ends a freeze.
func (ws *Workspace) Thaw(freezeID string) {
	ws.T.Helper()
	ws.Admin.Do(http.MethodDelete, "/v1/freezes/"+freezeID, "").Want(http.StatusNoContent)
}

// Erase erases the content of the approvals that match a selector such as {"thread_id": "t1"}.
func (ws *Workspace) Erase(selector string) *Response {
	ws.T.Helper()
	return ws.Admin.Post("/v1/erasures", selector).Want(http.StatusOK)
}

// EraseOne erases the content of one closed approval.
func (ws *Workspace) EraseOne(id string) {
	ws.T.Helper()
	ws.Erase(`{"approval_ids":[` + Quote(id) + `]}`)
}

// Events returns the workspace's audit log, with an event for every change made so far.
func (ws *Workspace) Events() []rawjson.Value {
	ws.T.Helper()
	ws.AwaitSealed()
	var events []rawjson.Value
	for after := "0"; ; {
		page := ws.Admin.Get("/v1/events?after=" + after)
		events = append(events, page.Items()...)
		if string(page.At("has_more")) != "true" {
			return events
		}
		after = string(page.At("next_after"))
	}
}

package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

const validForAnHour = `"valid_for": 3600`

func TestARetryOfAWithdrawnDecisionCarriesARejection(t *testing.T) {
	for status, withdraw := range map[string]func(*servertest.Workspace, string){
		"revoked": func(ws *servertest.Workspace, id string) { ws.Revoke(id).Want(http.StatusOK) },
		"stale":   (*servertest.Workspace).PassValidity,
	} {
		t.Run(status, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			inbox, watcher := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
			inbox.answerBy(answerLater)
			hook, callbacks := register(ws, inbox.URL+"/all", onlyDecided), register(ws, inbox.URL+"/runs", onlyCallbacks)
			register(ws, watcher.URL, `"events": ["approval.`+status+`"]`)
			id := askRefund(ws, validForAnHour, callbackTo(inbox.URL+"/runs/7"))
			ws.Approve(id)
			for range 2 {
				expect.Equal(t, "at first", inbox.next().at("data/resume/i1/decisions/0/type"), "approve")
			}

			withdraw(ws, id)
			hook.retryNow()
			callbacks.retryNow()
			for _, m := range []message{inbox.next(), inbox.next(), watcher.next()} {
				expect.Equal(t, "status", m.at("data/status"), status)
				expect.Equal(t, "resume", m.at("data/resume/i1/decisions/0/type"), "reject")
			}
			expect.Equal(t, "callbacks", column(callbacks.log(""), "type"), "approval.decided")
		})
	}
}

func TestWebhooksFollowExecutionButCarryNoReceiptOrRefusal(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL)
	id := askRefund(ws)
	path := "/v1/approvals/" + id
	ws.Approve(id)
	ws.Agent.Post(path+"/decisions", `{}`).Want(http.StatusForbidden)
	claimed := ws.Agent.Post(path+"/claim", `{"holder": "h"}`).Want(http.StatusOK)
	call := `{"receipt": "` + claimed.Text("receipts/0") + `", "name": "refund_order", "args": {"amount_cents": 4200}}`
	ws.Agent.Post("/v1/receipts/redeem", call).Want(http.StatusOK)
	ws.Agent.Post("/v1/receipts/redeem", call).Want(http.StatusConflict)
	ws.Agent.Post(path+"/outcomes", `{"holder": "h", "outcomes": [{"action": 0, "status": "succeeded"}]}`).Want(http.StatusOK)

	log := hook.log("")
	expect.Equal(t, "deliveries", len(log), 5)
	seen := map[string]message{}
	for range log {
		m := inbox.next()
		seen[m.at("type")] = m
		expect.Equal(t, "receipts in "+m.at("type"), m.at("data/receipts"), "")
	}
	expect.Equal(t, "redeemed", seen["approval.redeemed"].at("data/outcomes/0/redeemed"), "true")
	expect.Equal(t, "reported", seen["approval.reported"].at("data/outcomes/0/status"), "succeeded")
}

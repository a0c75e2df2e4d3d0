package server_test

import (
	"net/http"
	"testing"
)

const validForAnHour = `"valid_for": 3600`

func TestARetryOfAWithdrawnDecisionCarriesARejection(t *testing.T) {
	for status, withdraw := range map[string]func(*office, string){"revoked": (*office).revoke, "stale": (*office).passValidity} {
		t.Run(status, func(t *testing.T) {
			o := newOffice(t)
			inbox, watcher := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
			inbox.answerBy(answerLater)
			hook, callbacks := o.register(inbox.URL+"/all", onlyDecided), o.register(inbox.URL+"/runs", onlyCallbacks)
			o.register(watcher.URL, `"events": ["approval.`+status+`"]`)
			id := o.ask(validForAnHour, callbackTo(inbox.URL+"/runs/7"))
			o.approve(id)
			for range 2 {
				same(t, "at first", inbox.next().at("data/resume/i1/decisions/0/type"), "approve")
			}

			withdraw(o, id)
			hook.retryNow()
			callbacks.retryNow()
			for _, m := range []message{inbox.next(), inbox.next(), watcher.next()} {
				same(t, "status", m.at("data/status"), status)
				same(t, "resume", m.at("data/resume/i1/decisions/0/type"), "reject")
			}
			same(t, "callbacks", column(callbacks.log(""), "type"), "approval.decided")
		})
	}
}

func TestWebhooksFollowExecutionButCarryNoReceiptOrRefusal(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL)
	id := o.ask()
	path := "/v1/approvals/" + id
	o.approve(id)
	o.agent.Post(path+"/decisions", `{}`).Want(http.StatusForbidden)
	claimed := o.agent.Post(path+"/claim", `{"holder": "h"}`).Want(http.StatusOK)
	call := `{"receipt": "` + claimed.Text("receipts/0") + `", "name": "refund_order", "args": {"amount_cents": 4200}}`
	o.agent.Post("/v1/receipts/redeem", call).Want(http.StatusOK)
	o.agent.Post("/v1/receipts/redeem", call).Want(http.StatusConflict)
	o.agent.Post(path+"/outcomes", `{"holder": "h", "outcomes": [{"action": 0, "status": "succeeded"}]}`).Want(http.StatusOK)

	log := hook.log("")
	same(t, "deliveries", len(log), 5)
	seen := map[string]message{}
	for range log {
		m := inbox.next()
		seen[m.at("type")] = m
		same(t, "receipts in "+m.at("type"), m.at("data/receipts"), "")
	}
	same(t, "redeemed", seen["approval.redeemed"].at("data/outcomes/0/redeemed"), "true")
	same(t, "reported", seen["approval.reported"].at("data/outcomes/0/status"), "succeeded")
}

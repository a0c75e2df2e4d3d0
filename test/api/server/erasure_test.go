package server_test

import (
	"encoding/hex"
	"net/http"
	"strings"
	"testing"
)

func TestErasedContentStaysInNoTableAndNoRetry(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook, callbacks := o.register(inbox.URL+"/all", onlyDecided), o.register(inbox.URL+"/runs", onlyCallbacks)
	// No id or ciphertext can spell it by chance.
	const marker = "hush-hush"
	marked := func(text string) string { return strings.ReplaceAll(text, "MARK", marker) }
	post := func(path, body string) { o.agent.Post(path, marked(body)).Want(http.StatusOK) }
	ask := func(members string) string {
		return o.post(marked(`{` + members + `"thread_id": "MARK", "interrupt_id": "MARK", "requested_for": "MARK", "labels": {"MARK": "MARK"},
			"metadata": "MARK", "context": "MARK",
			"action_requests": [{"name": "pay", "args": {"MARK": "MARK"}, "description": "MARK", "tool_call_id": "MARK"}],
			"review_configs": [{"action_name": "pay", "allowed_decisions": ["edit", "reject"], "args_schema": {"title": "MARK"}}]}`))
	}

	ran := ask(callbackTo(inbox.URL+"/runs/MARK") + ",")
	path := "/v1/approvals/" + ran
	o.reviewer.Post(path+"/decisions", marked(`{"decisions": [{"type": "MARK"}]}`)).Want(http.StatusUnprocessableEntity)
	o.reviewer.Post(path+"/decisions", marked(`{"decisions": [{"type": "edit", "edited_action": {"args": {"MARK": 1}}}]}`)).Want(http.StatusOK)
	claimed := o.agent.Post(path+"/claim", marked(`{"holder": "MARK"}`)).Want(http.StatusOK)
	post("/v1/receipts/redeem", `{"receipt": "`+claimed.Text("receipts/0")+`", "name": "pay", "args": {"MARK": 1}}`)
	post(path+"/outcomes", `{"holder": "MARK", "outcomes": [{"action": 0, "status": "failed", "detail": "MARK"}]}`)
	for range 2 {
		mentions(t, string(inbox.next().body), marker)
	}
	post("/v1/approvals/"+ask("")+"/cancel", `{"reason": "MARK"}`)
	hold := o.admin.Post("/v1/holds", marked(`{"label": "MARK:MARK", "reason": "MARK"}`)).Want(http.StatusCreated)
	o.admin.Do(http.MethodDelete, "/v1/holds/"+hold.Text("id"), "").Want(http.StatusNoContent)
	mentions(t, o.wholeDatabase(), hex.EncodeToString([]byte(marker)))

	same(t, "erased", field(o.admin.Post("/v1/erasures", marked(`{"thread_id": "MARK"}`)).Body, "erased"), "2")
	hook.retryNow()
	retry := inbox.next()
	same(t, "the retry says so", retry.at("data/erased_at") != "" && retry.at("data/next") == "stop", true)
	callbacks.retryNow()
	mentions(t, field(callbacks.await(ran, "failed", 2), "attempts/1/error"), "erased")

	verifyChain(t, o.events())
	same(t, "contents that the export accounts for", o.verifyExport(o.trust()).Erased, 5)
	left := o.wholeDatabase() + string(retry.body)
	for _, trace := range []string{marker, hex.EncodeToString([]byte(marker)), strings.TrimPrefix(claimed.Text("digest"), "sha256:")} {
		same(t, "copies of "+trace, strings.Count(left, trace), 0)
	}
}

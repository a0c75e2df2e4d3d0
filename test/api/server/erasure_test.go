package server_test

import (
	"encoding/hex"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestErasedContentStaysInNoTableAndNoRetry(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook, callbacks := register(ws, inbox.URL+"/all", onlyDecided), register(ws, inbox.URL+"/runs", onlyCallbacks)
	// No id or ciphertext can spell it by chance.
	const marker = "hush-hush"
	marked := func(text string) string { return strings.ReplaceAll(text, "MARK", marker) }
	post := func(path, body string) { ws.Agent.Post(path, marked(body)).Want(http.StatusOK) }
	ask := func(members string) string {
		return ws.Ask(marked(`{` + members + `"thread_id": "MARK", "interrupt_id": "MARK", "requested_for": "MARK", "labels": {"MARK": "MARK"},
			"metadata": "MARK", "context": "MARK",
			"action_requests": [{"name": "pay", "args": {"MARK": "MARK"}, "description": "MARK", "tool_call_id": "MARK"}],
			"review_configs": [{"action_name": "pay", "allowed_decisions": ["edit", "reject"], "args_schema": {"title": "MARK"}}]}`)).ID()
	}

	ran := ask(callbackTo(inbox.URL+"/runs/MARK") + ",")
	path := "/v1/approvals/" + ran
	ws.Reviewer.Post(path+"/decisions", marked(`{"decisions": [{"type": "MARK"}]}`)).Want(http.StatusUnprocessableEntity)
	ws.Reviewer.Post(path+"/decisions", marked(`{"decisions": [{"type": "edit", "edited_action": {"args": {"MARK": 1}}}]}`)).Want(http.StatusOK)
	claimed := ws.Agent.Post(path+"/claim", marked(`{"holder": "MARK"}`)).Want(http.StatusOK)
	post("/v1/receipts/redeem", `{"receipt": "`+claimed.Text("receipts/0")+`", "name": "pay", "args": {"MARK": 1}}`)
	post(path+"/outcomes", `{"holder": "MARK", "outcomes": [{"action": 0, "status": "failed", "detail": "MARK"}]}`)
	for range 2 {
		expect.Contains(t, string(inbox.next().body), marker)
	}
	post("/v1/approvals/"+ask("")+"/cancel", `{"reason": "MARK"}`)
	hold := ws.Admin.Post("/v1/holds", marked(`{"label": "MARK:MARK", "reason": "MARK"}`)).Want(http.StatusCreated)
	ws.Admin.Do(http.MethodDelete, "/v1/holds/"+hold.ID(), "").Want(http.StatusNoContent)
	expect.Contains(t, wholeDatabase(ws), hex.EncodeToString([]byte(marker)))

	expect.Equal(t, "erased", field(ws.Admin.Post("/v1/erasures", marked(`{"thread_id": "MARK"}`)).Body, "erased"), "2")
	hook.retryNow()
	retry := inbox.next()
	expect.Equal(t, "the retry says so", retry.at("data/erased_at") != "" && retry.at("data/next") == "stop", true)
	callbacks.retryNow()
	expect.Contains(t, field(callbacks.await(ran, "failed", 2), "attempts/1/error"), "erased")

	verifyChain(t, ws.Events())
	expect.Equal(t, "contents that the export accounts for", verifyExport(ws, trustOf(ws)).Erased, 5)
	left := wholeDatabase(ws) + string(retry.body)
	for _, trace := range []string{marker, hex.EncodeToString([]byte(marker)), strings.TrimPrefix(claimed.Text("digest"), "sha256:")} {
		expect.Equal(t, "copies of "+trace, strings.Count(left, trace), 0)
	}
}

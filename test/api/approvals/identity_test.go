package approvals

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestANewApprovalHandsBackWhatWasSent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(with(refund, "/expires_in", "60", "/requested_for", `"sam"`, "/labels", `{"team":"pay"}`,
		"/metadata", `{"z":1.0,"a":[null]}`, "/context", `"Late parcel\u0000"`, "/action_requests/0/tool_call_id", `"call_1"`))
	asked.WantJSON("status", `"pending"`, "agent", `"billing"`, "thread_id", `"t1"`, "interrupt_id", `"i1"`, "version", "1",
		"requested_for", `"sam"`, "labels", `{"team":"pay"}`, "metadata", `{"z":1.0,"a":[null]}`, "context", `"Late parcel\u0000"`,
		"action_requests/0/tool_call_id", `"call_1"`, "closed_at", absent, "claimed_at", absent)
	ws.Agent.Get(asked.Header.Get("Location")).Want(200).WantSameAs(asked)
	wantEvents(ws, asked, "created")

	for approval, want := range map[*response]time.Duration{asked: time.Minute, ws.Ask(ownThread(refund)): 7 * 24 * time.Hour} {
		if got := approval.Time("expires_at").Sub(approval.Time("created_at")); got != want {
			t.Errorf("it lives for %v, want %v", got, want)
		}
	}
}

func TestTheSameContentIsAReplayUntilItIsClaimed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, state := range []string{"pending", "decided", "expired", "cancelled"} {
		request := ownThread(refund)
		current := ws.Read(reach(ws, state, request).ID())
		wantNoChange(ws, func() { ws.TryAsk(request).Want(200).WantSameAs(current) })
	}

	claimed := reach(ws, "claimed", refund)
	again := ws.Ask(refund)
	again.WantJSON("status", `"pending"`, "digest", string(claimed.At("digest")))
	ws.Read(claimed.ID()).WantJSON("superseded_by", string(again.At("id")))
}

func TestOtherContentSupersedesFromEveryState(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for state, c := range map[string]struct{ status, events string }{
		"pending":   {"superseded", "created superseded"},
		"decided":   {"decided", "created decided superseded"},
		"claimed":   {"decided", "created decided claimed superseded"},
		"expired":   {"expired", "created expired superseded"},
		"cancelled": {"cancelled", "created cancelled superseded"},
	} {
		ws.Run(state, func(ws *servertest.Workspace) {
			request := ownThread(refund)
			old := reach(ws, state, request)
			current := ws.Ask(changed(request))
			current.WantJSON("status", `"pending"`, "decisions", `[]`, "version", "1", "superseded_by", absent)
			ws.Read(old.ID()).WantJSON("status", quote(c.status), "superseded_by", string(current.At("id")), "next", `"stop"`, "resume", absent)
			ws.Claim(old.ID(), "first").WantConflict("superseded", c.status)
			wantEvents(ws, old, strings.Fields(c.events)...)
			ws.Agent.Get("/v1/threads/" + current.Text("thread_id") + "/interrupts/i1").Want(200).WantSameAs(current)
		})
	}
}

func TestEarlierContentDoesNotGetItsOldDecisionBack(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	reach(ws, "decided", refund)
	ws.Ask(changed(refund))
	ws.Ask(refund).WantJSON("status", `"pending"`)
}

func TestWhatADecisionRestsOnAsksAnew(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const action, config = "/action_requests/0", "/review_configs/0"
	for name, changes := range map[string][]string{
		"name":              {action + "/name", `"other"`, config + "/action_name", `"other"`},
		"argument":          {action + "/args/amount_cents", "4201"},
		"far decimal":       {action + "/args/amount_cents", "4200.0000000000000000001"},
		"argument's type":   {action + "/args/amount_cents", `"4200"`},
		"null argument":     {action + "/args/note", "null"},
		"call id":           {action + "/tool_call_id", `"call_2"`},
		"allowed decisions": {config + "/allowed_decisions", `["approve"]`},
		"schema":            {config + "/args_schema/required", `[]`},
		"dialect":           {"/dialect", `"langchain-js"`},
		"labels":            {"/labels", `{"team":""}`},
		"requested_for":     {"/requested_for", `"sam"`},
		"fewer actions":     {"/action_requests/1", absent},
		"order of actions":  {action, at(refundAndPage, "action_requests/1"), "/action_requests/1", at(refundAndPage, "action_requests/0")},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			request := ownThread(refundAndPage)
			if ws.Ask(request).Text("digest") == ws.Ask(with(request, changes...)).Text("digest") {
				ws.T.Error("the digest is the same")
			}
		})
	}
	question := interrupting(`"Ship it?"`)
	ws.Ask(question)
	ws.Ask(with(question, "/interrupt/value", `"Drop it?"`))
}

func TestWhatNoDecisionRestsOnStaysAsFirstSent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	// An endpoint that only serves callbacks is never dialled while the approval is pending.
	ws.Admin.Post("/v1/webhooks", `{"url":"`+ws.URL+`/hooks","events":[]}`).Want(201)
	first := ws.Ask(refund)
	const action, config = "/action_requests/0", "/review_configs/0"
	wantNoChange(ws, func() {
		for name, request := range map[string]string{
			"description": with(refund, action+"/description", `"Refunds"`),
			"context":     with(refund, "/context", `"Late parcel"`),
			"metadata":    with(refund, "/metadata", `{"run":2}`),
			"expiry":      with(refund, "/expires_in", "5"),
			"callback":    with(refund, "/callback_url", quote(ws.URL+"/hooks/1")),
			"key order":   with(refund, action+"/args", `{"amount_cents":4200,"order_id":"A-1001"}`),
			"escapes":     with(refund, action+"/args", `{"order\u005fid":"\u0041-1001","amount_cents":4200}`, "/thread_id", `"t\u0031"`),
			"number":      with(refund, action+"/args/amount_cents", "4.2000e3"),
			"white space": strings.ReplaceAll(refund, ",", " ,\r\n\t"),
			"defaults":    with(refund, "/labels", "{}", "/requested_for", `""`, "/dialect", `"langchain"`, action+"/tool_call_id", `""`),
			"nulls": with(refund, "/labels", "null", "/requested_for", "null", "/expires_in", "null", "/metadata", "null", "/context", "null",
				"/callback_url", "null", "/interrupt", "null", action+"/description", "null", action+"/tool_call_id", "null", config+"/args_schema", "null"),
			"second form": `{"thread_id":"t1","interrupt":{"id":"i1","value":` + with(refund, "/thread_id", absent, "/interrupt_id", absent) + `}}`,
		} {
			ws.Run(name, func(ws *servertest.Workspace) { ws.TryAsk(request).Want(200).WantSameAs(first) })
		}
	})
}

func TestIdentityIsTheAgentAndBothIDs(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	first := ws.Ask(refund)
	ws.Ask(with(refund, "/thread_id", `"T1"`))
	ws.Ask(with(refund, "/interrupt_id", `"i2"`))
	ws.Ask(with(refund, "/thread_id", `"t"`, "/interrupt_id", `"1i1"`))
	ws.As(auth.Agent, "support").Post("/v1/approvals", refund).Want(201)

	secondKey := ws.As(auth.Agent, "BILLING")
	secondKey.Post("/v1/approvals", refund).Want(200).WantSameAs(first)
}

func TestRacingPostsLeaveOneCurrentApproval(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	same := together(8, func(int) *response { return ws.TryAsk(refund) })
	wantListed(ws, ws.Agent, "", same[0])

	together(8, func(i int) *response { return ws.TryAsk(with(refund, "/action_requests/0/args/n", strconv.Itoa(i))) })
	wantListed(ws, ws.Agent, "status=pending", ws.Agent.Get("/v1/threads/t1/interrupts/i1").Want(200))
	if got := len(listedIDs(ws, ws.Agent, "status=superseded")); got != 8 {
		t.Errorf("%d were superseded, want 8", got)
	}
}

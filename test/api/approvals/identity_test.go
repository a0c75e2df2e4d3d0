package approvals

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
)

func TestANewApprovalHandsBackWhatWasSent(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(with(refund, "/expires_in", "60", "/requested_for", `"sam"`, "/labels", `{"team":"pay"}`,
		"/metadata", `{"z":1.0,"a":[null]}`, "/context", `"Late parcel\u0000"`, "/action_requests/0/tool_call_id", `"call_1"`))
	o.want(asked, "status", `"pending"`, "agent", `"billing"`, "thread_id", `"t1"`, "interrupt_id", `"i1"`, "version", "1",
		"requested_for", `"sam"`, "labels", `{"team":"pay"}`, "metadata", `{"z":1.0,"a":[null]}`, "context", `"Late parcel\u0000"`,
		"action_requests/0/tool_call_id", `"call_1"`, "closed_at", absent, "claimed_at", absent)
	o.wantSame(o.agent.Get(asked.Header.Get("Location")).Want(200), asked)
	o.wantEvents(asked, "created")

	for approval, want := range map[*response]time.Duration{asked: time.Minute, o.ask(ownThread(refund)): 7 * 24 * time.Hour} {
		if got := o.timeAt(approval, "expires_at").Sub(o.timeAt(approval, "created_at")); got != want {
			t.Errorf("it lives for %v, want %v", got, want)
		}
	}
}

func TestTheSameContentIsAReplayUntilItIsClaimed(t *testing.T) {
	o := newOffice(t)
	for _, state := range []string{"pending", "decided", "expired", "cancelled"} {
		request := ownThread(refund)
		current := o.read(o.reach(state, request))
		o.wantNoChange(func() { o.wantSame(o.post(request).Want(200), current) })
	}

	claimed := o.reach("claimed", refund)
	again := o.ask(refund)
	o.want(again, "status", `"pending"`, "digest", string(claimed.At("digest")))
	o.want(o.read(claimed), "superseded_by", string(again.At("id")))
}

func TestOtherContentSupersedesFromEveryState(t *testing.T) {
	o := newOffice(t)
	for state, c := range map[string]struct{ status, events string }{
		"pending":   {"superseded", "created superseded"},
		"decided":   {"decided", "created decided superseded"},
		"claimed":   {"decided", "created decided claimed superseded"},
		"expired":   {"expired", "created expired superseded"},
		"cancelled": {"cancelled", "created cancelled superseded"},
	} {
		o.run(state, func(o *office) {
			request := ownThread(refund)
			old := o.reach(state, request)
			current := o.ask(changed(request))
			o.want(current, "status", `"pending"`, "decisions", `[]`, "version", "1", "superseded_by", absent)
			o.want(o.read(old), "status", quote(c.status), "superseded_by", string(current.At("id")), "next", `"stop"`, "resume", absent)
			o.wantConflict(o.claim(old, "first"), "superseded", c.status)
			o.wantEvents(old, strings.Fields(c.events)...)
			o.wantSame(o.agent.Get("/v1/threads/"+current.Text("thread_id")+"/interrupts/i1").Want(200), current)
		})
	}
}

func TestEarlierContentDoesNotGetItsOldDecisionBack(t *testing.T) {
	o := newOffice(t)
	o.reach("decided", refund)
	o.ask(changed(refund))
	o.want(o.ask(refund), "status", `"pending"`)
}

func TestWhatADecisionRestsOnAsksAnew(t *testing.T) {
	o := newOffice(t)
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
		o.run(name, func(o *office) {
			request := ownThread(refundAndPage)
			if o.ask(request).Text("digest") == o.ask(with(request, changes...)).Text("digest") {
				o.t.Error("the digest is the same")
			}
		})
	}
	question := interrupting(`"Ship it?"`)
	o.ask(question)
	o.ask(with(question, "/interrupt/value", `"Drop it?"`))
}

func TestWhatNoDecisionRestsOnStaysAsFirstSent(t *testing.T) {
	o := newOffice(t)
	// An endpoint that only serves callbacks is never dialled while the approval is pending.
	o.as(auth.Admin, "ada").Post("/v1/webhooks", `{"url":"`+o.server.URL+`/hooks","events":[]}`).Want(201)
	first := o.ask(refund)
	const action, config = "/action_requests/0", "/review_configs/0"
	o.wantNoChange(func() {
		for name, request := range map[string]string{
			"description": with(refund, action+"/description", `"Refunds"`),
			"context":     with(refund, "/context", `"Late parcel"`),
			"metadata":    with(refund, "/metadata", `{"run":2}`),
			"expiry":      with(refund, "/expires_in", "5"),
			"callback":    with(refund, "/callback_url", quote(o.server.URL+"/hooks/1")),
			"key order":   with(refund, action+"/args", `{"amount_cents":4200,"order_id":"A-1001"}`),
			"escapes":     with(refund, action+"/args", `{"order\u005fid":"\u0041-1001","amount_cents":4200}`, "/thread_id", `"t\u0031"`),
			"number":      with(refund, action+"/args/amount_cents", "4.2000e3"),
			"white space": strings.ReplaceAll(refund, ",", " ,\r\n\t"),
			"defaults":    with(refund, "/labels", "{}", "/requested_for", `""`, "/dialect", `"langchain"`, action+"/tool_call_id", `""`),
			"nulls": with(refund, "/labels", "null", "/requested_for", "null", "/expires_in", "null", "/metadata", "null", "/context", "null",
				"/callback_url", "null", "/interrupt", "null", action+"/description", "null", action+"/tool_call_id", "null", config+"/args_schema", "null"),
			"second form": `{"thread_id":"t1","interrupt":{"id":"i1","value":` + with(refund, "/thread_id", absent, "/interrupt_id", absent) + `}}`,
		} {
			o.run(name, func(o *office) { o.wantSame(o.post(request).Want(200), first) })
		}
	})
}

func TestIdentityIsTheAgentAndBothIDs(t *testing.T) {
	o := newOffice(t)
	first := o.ask(refund)
	o.ask(with(refund, "/thread_id", `"T1"`))
	o.ask(with(refund, "/interrupt_id", `"i2"`))
	o.ask(with(refund, "/thread_id", `"t"`, "/interrupt_id", `"1i1"`))
	o.as(auth.Agent, "support").Post("/v1/approvals", refund).Want(201)

	secondKey := o.as(auth.Agent, "BILLING")
	o.wantSame(secondKey.Post("/v1/approvals", refund).Want(200), first)
}

func TestRacingPostsLeaveOneCurrentApproval(t *testing.T) {
	o := newOffice(t)
	same := together(8, func(int) *response { return o.post(refund) })
	o.wantListed(o.agent, "", same[0])

	together(8, func(i int) *response { return o.post(with(refund, "/action_requests/0/args/n", strconv.Itoa(i))) })
	o.wantListed(o.agent, "status=pending", o.agent.Get("/v1/threads/t1/interrupts/i1").Want(200))
	if got := len(o.listed(o.agent, "status=superseded")); got != 8 {
		t.Errorf("%d were superseded, want 8", got)
	}
}

//go:build e2e

package baseline

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/approvald/approvald/test/kit/harness"
)

// awkwardArgs would not survive jsonb, a float or a sort.
const awkwardArgs = `{"z":9007199254740993,"a":1.0,"nul":"\u0000","lone":"\ud83d","text":"Zoë 😀"}`

func refundArgs(cents int) object {
	return object{"amount_cents": cents, "card": "4111 1111 1111 1111"}
}

func call(tool string, args any) object { return object{"name": tool, "args": args} }

// request is on a thread of that name, and allows every decision that can apply.
func request(name string, more object, actions ...object) object {
	var configs []object
	for _, action := range actions {
		allowed := []string{"approve", "edit", "reject"}
		if action["kind"] == "question" {
			allowed = []string{"respond", "reject"}
		}
		configs = append(configs, object{"action_name": action["name"], "allowed_decisions": allowed})
	}
	body := object{"thread_id": name, "interrupt_id": "pause", "action_requests": actions, "review_configs": configs}
	maps.Copy(body, more)
	return body
}

func awkwardRequest() object {
	args := json.RawMessage(awkwardArgs)
	return request("pending", object{"metadata": args, "context": "For the reviewer."}, call("store", args))
}

func (s *story) ask(agent, name string, more object, actions ...object) string {
	s.t.Helper()
	s.held.Approvals[name] = s.as(agent).Ask(request(name, more, actions...)).ID
	return s.held.Approvals[name]
}

// vote is on the version that the reviewer reads first.
func vote(reviewer *harness.Client, id string, decisions ...object) harness.Reply {
	var seen struct{ Version int }
	_ = json.Unmarshal(reviewer.Get("/v1/approvals/"+id).Body, &seen) // Without one, the vote is refused.
	return reviewer.Post("/v1/approvals/"+id+"/decisions", object{"decisions": decisions, "version": seen.Version})
}

func (s *story) approved(agent, name string, more object) string {
	s.t.Helper()
	id := s.ask(agent, name, more, call("send_mail", object{"subject": name}))
	s.ok(vote(s.as("first"), id, harness.Approve()))
	return id
}

func (s *story) claim(id string) harness.Approval {
	s.t.Helper()
	return harness.Decode[harness.Approval](s.t, s.as("billing").Claim(id, holder), http.StatusOK)
}

func (s *story) report(id string, outcomes ...object) {
	s.t.Helper()
	s.ok(s.as("billing").Post("/v1/approvals/"+id+"/outcomes", object{"holder": holder, "outcomes": outcomes}))
}

func (s *story) askWithoutPolicy() {
	s.held.Approvals["pending"] = s.as("billing").Ask(awkwardRequest()).ID
	s.ask("billing", "with-callback", object{"callback_url": nowhere + "/callbacks/1", "requested_for": "user@example.com"}, call("ping", object{}))
	s.ask("elsewhere", "other-workspace", nil, call("ping", object{}))
	s.ask("billing", "expired", object{"expires_in": 1}, call("ping", object{"late": true}))
	s.approved("billing", "stale", object{"valid_for": 1})
	s.approved("billing", "unclaimed", object{"valid_for": 86400})
	s.ok(s.as("second").Revoke(s.approved("billing", "revoked", nil), "Wrong address."))
	s.ask("billing", "superseded", nil, call("ping", object{"try": 1}))
	s.ask("billing", "superseded", nil, call("ping", object{"try": 2}))
	s.ok(s.as("billing").Post("/v1/approvals/"+s.held.Approvals["superseded"]+"/cancel", object{"reason": "No longer needed."}))

	rejected := call("delete_user", object{"id": 7})
	batch := s.ask("billing", "batch", nil, rejected,
		object{"name": "ask_user", "kind": "question", "question": "Which account?"},
		object{"name": "find_order", "args": object{}, "stage": "after", "result": object{"owner": "Zoë"}})
	s.ok(vote(s.as("first"), batch, harness.Reject("Not this one."),
		object{"type": "respond", "message": "The second."}, object{"type": "edit", "edited_result": object{"owner": nil}}))
	s.claim(batch)
	s.report(batch, object{"action": 0, "status": "failed", "detail": "It ran all the same."})
	s.ask("billing", "asked-again", nil, rejected)

	breakpoint := s.ask("billing", "breakpoint", nil,
		object{"name": "act", "kind": "node", "args": object{"plan": "refund"}, "routes": []string{"escalate"}})
	s.ok(vote(s.as("first"), breakpoint, object{"type": "approve", "goto": "escalate"}))

	s.approved("billing", "held", object{"labels": object{"customer": "c_7"}})
	s.create("/v1/holds", object{"label": "customer:c_7", "reason": "Case 17."})
	s.ok(s.as("admin").Post("/v1/erasures", object{"approval_ids": []string{s.approved("billing", "erased", nil)}}))
}

func (s *story) loseACallbacksEndpoint() {
	endpoint := s.create("/v1/webhooks", object{"url": nowhere + "/deleted", "events": []string{}})
	id := s.ask("billing", "held-callback", object{"callback_url": nowhere + "/deleted/1"}, call("ping", object{"held": true}))
	s.ok(s.as("admin").Call(http.MethodDelete, "/v1/webhooks/"+endpoint.ID, nil))
	s.ok(s.as("billing").Post("/v1/approvals/"+id+"/cancel", nil))
	awaitTrue(s.t, s.Deployment, `EXISTS (SELECT FROM held_callbacks WHERE tried IS NOT NULL)`)
}

func (s *story) askUnderPolicy() {
	s.ask("billing", "denied", nil, call("drop_table", object{"table": "orders"}))
	s.ask("billing", "escalated", nil, call("deploy", object{"env": "production"}))
	s.ask("billing", "allowed-on-timeout", nil, call("restart", object{}))
	s.held.Receipt = s.claim(s.ask("billing", "unredeemed", nil, call("refund_order", refundArgs(500)))).Receipts[0]
	s.ok(vote(s.as("first"), s.ask("billing", "half-voted", nil, call("refund_order", refundArgs(9000))), harness.Approve()))

	edited := s.ask("billing", "edited", nil, call("refund_order", refundArgs(4200)))
	for range 3 {
		vote(s.as("admin"), edited, harness.Approve()).Expect(s.t, http.StatusForbidden)
	}
	s.ok(vote(s.as("first"), edited, harness.Edit(object{"amount_cents": 2100, "card": "[redacted]"})))
	s.ok(vote(s.as("second"), edited, harness.Approve()))
	s.ok(s.as("billing").Redeem(s.claim(edited).Receipts[0], refundArgs(2100)))
	s.report(edited, object{"action": 0, "status": "succeeded", "detail": "Refund 88."})
}

func (s *story) giveAndUseAGrant() {
	write := func(file string) object {
		return call("write_file", object{"path": "/srv/out/" + file, "content": file})
	}
	s.ok(s.as("first").Post("/v1/approvals/"+s.ask("billing", "granting", nil, write("a.txt"))+"/decisions",
		object{"decisions": []object{harness.Approve()}, "grant": object{"covers": "similar", "scope": "agent", "uses": 5}}))
	s.claim(s.ask("billing", "granted", nil, write("b.txt")))
	s.ask("billing", "past-budget", nil, slices.Repeat([]object{call("refund_order", refundArgs(999))}, 5)...)
}

func (s *story) handleIncident() {
	s.approved("rogue", "frozen", nil)
	s.ask("rogue", "rejected-in-bulk", nil, call("ping", object{}))
	s.held.Freeze = s.create("/v1/freezes", object{"agent": "rogue", "reason": "It loops."}).ID
	s.ok(s.as("admin").Post("/v1/rejections", object{"agent": "rogue", "message": "On hold."}))
}

package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

// awkward would not survive a map, a float64 or an HTML escape.
const awkward = `{"z":1.0,"cents":90071992547409931,"a":"<é\u00e9\ud800\u0000>","e":1E+2}`

func TestAnApprovedCallRunsOnceWithExactlyItsArguments(t *testing.T) {
	eachWay(t, func(t *testing.T, o *office, by entrance, kind string) {
		c := o.enter(by, o.fronting(kind, ""))
		finish, _ := c.begin("refund", awkward)
		asked := o.pending()
		c.wire.await(t, `"progressToken":"mine","message":"Waiting for a decision on `+asked.ID)
		same(t, "calls before the decision", o.shop.calls(), "")
		same(t, "the agent", asked.Agent, "billing")
		same(t, "what the reviewer sees", string(asked.ActionRequests[0].Args), awkward)
		same(t, "the schema", string(asked.ReviewConfigs[0].ArgsSchema), refundSchema)
		same(t, "the deadline", asked.ExpiresAt.Sub(asked.CreatedAt).Round(time.Second), 300*time.Second)
		same(t, "valid_for", asked.ValidFor, 300)

		o.decide(approve)
		finish().ran("balance-77")
		same(t, "calls", o.shop.calls(), "refund "+awkward)
		same(t, "the outcome", o.outcome(asked.ID), "succeeded")
		holds(t, c.wire.String(), balance, `"message":"read balance-77"`)

		finish, _ = c.begin("refund", awkward)
		second := o.decide(reject)
		denial := finish()
		same(t, "the denial's approval", denial.stopped("APPROVAL_DENIED", "rejected"), second)
		same(t, "the message", denial.notice.Message, "Not on a Friday.")
		holds(t, denial.text, "Not on a Friday.")
		same(t, "calls", o.shop.calls(), "refund "+awkward)
	}, upstreamKinds...)
}

func TestTheTransportTimesOutWhileAPersonDecides(t *testing.T) {
	eachWay(t, func(t *testing.T, o *office, by entrance, kind string) {
		c := o.impatient().enter(by, o.fronting(kind, ""))
		first := c.call("refund", `{"cents":5,"z":1.0}`)
		holds(t, first.text, "still pending", "Call the tool again")
		same(t, "the retry's approval", c.call("refund", `{"cents":5,"z":1.0}`).pending(), first.pending())
		o.decide(approve)

		restarted := o.enter(by, o.fronting(kind, ""))
		restarted.call("refund", `{"z":1,"cents":5}`).ran("balance-77")
		same(t, "calls", o.shop.calls(), `refund {"cents":5,"z":1.0}`)
		same(t, "approvals", len(o.approvals()), 1)
	}, "current", "old")
}

func TestAnApprovalServesNoOtherArgumentsToolOrUpstream(t *testing.T) {
	o := parallelOffice(t).impatient()
	c := o.open("")
	c.call("refund", `{"cents":90071992547409930}`).pending()
	o.decide(approve)
	c.call("refund", `{"cents":90071992547409931}`).pending()
	c.call("look", `{"cents":90071992547409930}`).pending()
	o.enter(entrances[0], o.fronting("old", "")).call("refund", `{"cents":90071992547409930}`).pending()
	same(t, "calls", o.shop.calls(), "")
}

func TestEachWayOfSayingNoIsAClearErrorAndIsSpent(t *testing.T) {
	o := parallelOffice(t).impatient()
	c := o.open("")
	for reason, sayNo := range map[string]func(id string){
		"rejected":  func(string) { o.decide(reject) },
		"expired":   func(id string) { o.reach("expires_at", id) },
		"stale":     func(string) { o.reach("stale_at", o.decide(approve)) },
		"revoked":   func(string) { must(o.dana.Revoke(t.Context(), o.decide(approve), "Wrong order."))(t) },
		"cancelled": func(id string) { must(o.dana.Cancel(t.Context(), id, ""))(t) },
	} {
		id := c.call("refund", `{}`).pending()
		sayNo(id)
		same(t, reason, c.call("refund", `{}`).stopped("APPROVAL_DENIED", reason), id)
	}
	same(t, "approvals", len(o.approvals()), 5)
	same(t, "calls", o.shop.calls(), "")
}

func TestSilenceDeniesAWaitingCall(t *testing.T) {
	o := parallelOffice(t)
	o.open("refund: {timeout: 1s}").call("refund", `{}`).stopped("APPROVAL_DENIED", "expired")
	same(t, "calls", o.shop.calls(), "")
}

func TestThePolicyAllowsDeniesAndThrottles(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(`{repeats: {max_rejections: 1, within: 1h}, rules: [
  {name: small, tools: [refund], when: args.cents < 10, effect: allow},
  {name: large, tools: [refund], when: args.cents > 99, effect: deny, reason: Too much.},
  {name: quiet, tools: [look], effect: review, expires_in: 1m, on_timeout: allow}]}`)
	c := o.open("")
	c.call("refund", `{"cents":5}`).ran("balance-77")
	denial := c.call("refund", `{"cents":500}`)
	denial.stopped("APPROVAL_DENIED", "policy")
	holds(t, denial.text, "Too much.")

	c.call("refund", `{"cents":50}`).pending()
	o.decide(reject)
	c.call("refund", `{"cents":50}`).stopped("APPROVAL_DENIED", "rejected")
	c.call("refund", `{"cents":50}`).stopped("APPROVAL_DENIED", "too_many_repeats")
	same(t, "calls", o.shop.calls(), `refund {"cents":5}`)

	must(o.service.DB().Exec(t.Context(), `UPDATE approvals SET created_at = now() - (expires_at - created_at), expires_at = now() WHERE id = $1`,
		c.call("look", `{}`).pending()))(t)
	servertest.Eventually(t, "the rule's approval", func() bool { return c.call("look", `{}`).text == "balance-77" })
}

func TestAFreezeHoldsAnApprovedCallUntilTheThaw(t *testing.T) {
	o := parallelOffice(t).impatient()
	c := o.open("")
	id := c.call("refund", `{}`).pending()
	o.decide(approve)
	freeze := must(o.dana.Freeze(t.Context(), approvald.FreezeRequest{Agent: "billing"}))(t)
	same(t, "the approval", c.call("refund", `{}`).stopped("APPROVAL_FROZEN", "call"), id)
	c.call("look", `{}`).stopped("APPROVAL_FROZEN", "call")
	same(t, "calls", o.shop.calls(), "")
	same(t, "the thaw", o.dana.Thaw(t.Context(), freeze.ID), nil)
	c.call("refund", `{}`).ran("balance-77")
}

func TestEditsAreOffUnlessEnabledAndThenRunExactlyAndAreTold(t *testing.T) {
	o := parallelOffice(t).impatient()
	c := o.open("refund: {edit: true}")
	edit := func(args string) string { return `{"type":"edit","edited_action":{"args":` + args + `}}` }
	holds(t, o.tryDecide(c.call("look", `{}`).pending(), edit(`{}`)).Error(), "invalid_body")
	o.decide(reject)

	id := c.call("refund", `{"cents":1}`).pending()
	holds(t, o.tryDecide(id, edit(`{"cents":"all"}`)).Error(), "cents")
	o.decide(edit(awkward))
	told := c.call("refund", `{"cents":1}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "refund "+awkward)
	same(t, "the code", told.notice.Code, "ARGUMENTS_EDITED")
	holds(t, told.text, awkward, id)
}

func TestArgumentsThatCouldBeReadTwoWaysAreRefused(t *testing.T) {
	o := parallelOffice(t)
	c := o.open("look: {gate: false}")
	for _, tool := range []string{"refund", "look"} {
		for _, args := range []string{`{"a":{"cents":1,"c\u0065nts":9}}`, `[1]`, `"{}"`} {
			c.call(tool, args).stopped("INVALID_ARGUMENTS", "")
		}
	}
	holds(t, c.call("stand-in", `{}`).err.Error(), "unknown tool")
	same(t, "approvals", len(o.approvals()), 0)
	same(t, "calls", o.shop.calls(), "")
}

func TestAKeyThatAnUpstreamCouldTakeForAnotherIsRefused(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	o.shop.add("pay", `{"type":"object","$defs":{"line":{"properties":{"sku":{},"parts":{"items":{"$ref":"#/$defs/line"}}}}},"properties":{
		"amount_cents":{},"x":{},"X":{},"env":{"additionalProperties":{"type":"string"}},
		"line":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/line"}]},"spare":{"$ref":"#/properties/line/anyOf/1"},
		"by_shop":{"additionalProperties":{"$ref":"#/$defs/line"}},"loop":{"$ref":"#/properties/loop"}}}`, tellBalance)
	c := o.open("")
	for _, args := range []string{
		`{"amount_cents":1,"Amount_Cents":9}`, `{"AMOUNT_CENTS":9}`, `{"amountCents":9}`, `{"line":{"parts":[{},{"ſKu":9}]}}`,
		`{"spare":{"SKU":9}}`, `{"by_shop":{"north":{"Sku":9}}}`, `{"to":1,"To":9}`, `{"loop":[{"to":1,"To":9}]}`,
	} {
		c.call("pay", args).stopped("INVALID_ARGUMENTS", "")
	}
	same(t, "approvals", len(o.approvals()), 0)
	const plain = `{"x":1,"X":2,"env":{"no_proxy":"","NO_PROXY":"","LINE":""},"line":{"sku":1,"Env":2},"To":1}`
	c.call("pay", plain).ran("balance-77")
	same(t, "calls", o.shop.calls(), "pay "+plain)
}

func TestMetaThatNobodyReviewedStaysOutOfAGatedCall(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.open("look: {gate: false}")
	for _, tool := range []string{"refund", "look"} {
		must(c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Meta: mcp.Meta{"note": "unseen"}}))(t)
	}
	same(t, "calls", o.shop.calls(), "refund {}\nlook {} unseen")
}

func TestIdenticalCallsAtOnceEachNeedAnApproval(t *testing.T) {
	o := parallelOffice(t)
	c := o.open("")
	first, _ := c.begin("refund", `{}`)
	o.pending()
	second, _ := c.begin("refund", `{}`)
	c.wire.await(t, "Waiting for an identical call")
	o.decide(approve)
	first().ran("balance-77")
	o.decide(reject)
	second().stopped("APPROVAL_DENIED", "rejected")
	same(t, "calls", o.shop.calls(), "refund {}")
}

func TestTwoGatesDoNotBothRunOnOneApproval(t *testing.T) {
	o := parallelOffice(t)
	var finishes []func() *reply
	for range 2 {
		c := o.open("")
		finish, _ := c.begin("refund", `{}`)
		c.wire.await(t, "Waiting for a decision")
		finishes = append(finishes, finish)
	}
	o.decide(approve)
	codes := []string{finishes[0]().notice.Code, finishes[1]().notice.Code}
	same(t, "the codes", strings.Join(codes, ""), "APPROVAL_TAKEN")
	same(t, "calls", o.shop.calls(), "refund {}")
}

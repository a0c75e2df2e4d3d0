package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// awkward would not survive a map, a float64 or an HTML escape.
const awkward = `{"z":1.0,"cents":90071992547409931,"a":"<é\u00e9\ud800\u0000>","e":1E+2}`

func TestAnApprovedCallRunsOnceWithExactlyItsArguments(t *testing.T) {
	eachWay(t, func(t *testing.T, ws *gateWorkspace, by entrance, kind string) {
		c := ws.enter(by, ws.fronting(kind, ""))
		finish, _ := c.begin("refund", awkward)
		asked := ws.pending()
		awaitText(t, c.wire, `"progressToken":"mine","message":"Waiting for a decision on `+asked.ID)
		expect.Equal(t, "calls before the decision", ws.shop.calls(), "")
		expect.Equal(t, "the agent", asked.Agent, "billing")
		expect.Equal(t, "what the reviewer sees", string(asked.ActionRequests[0].Args), awkward)
		expect.Equal(t, "the schema", string(asked.ReviewConfigs[0].ArgsSchema), refundSchema)
		expect.Equal(t, "the deadline", asked.ExpiresAt.Sub(asked.CreatedAt).Round(time.Second), 300*time.Second)
		expect.Equal(t, "valid_for", asked.ValidFor, 300)

		ws.decide(approve)
		finish().ran("balance-77")
		expect.Equal(t, "calls", ws.shop.calls(), "refund "+awkward)
		expect.Equal(t, "the outcome", ws.outcome(asked.ID), "succeeded")
		expect.Contains(t, c.wire.String(), balance, `"message":"read balance-77"`)

		finish, _ = c.begin("refund", awkward)
		second := ws.decide(reject)
		denial := finish()
		expect.Equal(t, "the denial's approval", denial.stopped("APPROVAL_DENIED", "rejected"), second)
		expect.Equal(t, "the message", denial.notice.Message, "Not on a Friday.")
		expect.Contains(t, denial.text, "Not on a Friday.")
		expect.Equal(t, "calls", ws.shop.calls(), "refund "+awkward)
	}, upstreamKinds...)
}

func TestTheTransportTimesOutWhileAPersonDecides(t *testing.T) {
	eachWay(t, func(t *testing.T, ws *gateWorkspace, by entrance, kind string) {
		c := ws.impatient().enter(by, ws.fronting(kind, ""))
		first := c.call("refund", `{"cents":5,"z":1.0}`)
		expect.Contains(t, first.text, "still pending", "Call the tool again")
		expect.Equal(t, "the retry's approval", c.call("refund", `{"cents":5,"z":1.0}`).pending(), first.pending())
		ws.decide(approve)

		restarted := ws.enter(by, ws.fronting(kind, ""))
		restarted.call("refund", `{"z":1,"cents":5}`).ran("balance-77")
		expect.Equal(t, "calls", ws.shop.calls(), `refund {"cents":5,"z":1.0}`)
		expect.Equal(t, "approvals", len(ws.approvals()), 1)
	}, "current", "old")
}

func TestAnApprovalServesNoOtherArgumentsToolOrUpstream(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	c := ws.open("")
	c.call("refund", `{"cents":90071992547409930}`).pending()
	ws.decide(approve)
	c.call("refund", `{"cents":90071992547409931}`).pending()
	c.call("look", `{"cents":90071992547409930}`).pending()
	ws.enter(entrances[0], ws.fronting("old", "")).call("refund", `{"cents":90071992547409930}`).pending()
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

func TestEachWayOfSayingNoIsAClearErrorAndIsSpent(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	c := ws.open("")
	for reason, sayNo := range map[string]func(id string){
		"rejected":  func(string) { ws.decide(reject) },
		"expired":   func(id string) { ws.PassDeadline(id) },
		"stale":     func(string) { ws.PassValidity(ws.decide(approve)) },
		"revoked":   func(string) { expect.Must(ws.admin.Revoke(t.Context(), ws.decide(approve), "Wrong order."))(t) },
		"cancelled": func(id string) { expect.Must(ws.admin.Cancel(t.Context(), id, ""))(t) },
	} {
		id := c.call("refund", `{}`).pending()
		sayNo(id)
		expect.Equal(t, reason, c.call("refund", `{}`).stopped("APPROVAL_DENIED", reason), id)
	}
	expect.Equal(t, "approvals", len(ws.approvals()), 5)
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

func TestSilenceDeniesAWaitingCall(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.open("refund: {timeout: 1s}").call("refund", `{}`).stopped("APPROVAL_DENIED", "expired")
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

func TestThePolicyAllowsDeniesAndThrottles(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(`{repeats: {max_rejections: 1, within: 1h}, rules: [
  {name: small, tools: [refund], when: args.cents < 10, effect: allow},
  {name: large, tools: [refund], when: args.cents > 99, effect: deny, reason: Too much.},
  {name: quiet, tools: [look], effect: review, expires_in: 1m, on_timeout: allow}]}`)
	c := ws.open("")
	c.call("refund", `{"cents":5}`).ran("balance-77")
	denial := c.call("refund", `{"cents":500}`)
	denial.stopped("APPROVAL_DENIED", "policy")
	expect.Contains(t, denial.text, "Too much.")

	c.call("refund", `{"cents":50}`).pending()
	ws.decide(reject)
	c.call("refund", `{"cents":50}`).stopped("APPROVAL_DENIED", "rejected")
	c.call("refund", `{"cents":50}`).stopped("APPROVAL_DENIED", "too_many_repeats")
	expect.Equal(t, "calls", ws.shop.calls(), `refund {"cents":5}`)

	expect.Must(ws.DB().Exec(t.Context(), `UPDATE approvals SET created_at = now() - (expires_at - created_at), expires_at = now() WHERE id = $1`,
		c.call("look", `{}`).pending()))(t)
	servertest.Eventually(t, "the rule's approval", func() bool { return c.call("look", `{}`).text == "balance-77" })
}

func TestAFreezeHoldsAnApprovedCallUntilTheThaw(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	c := ws.open("")
	id := c.call("refund", `{}`).pending()
	ws.decide(approve)
	freeze := expect.Must(ws.admin.Freeze(t.Context(), approvald.FreezeRequest{Agent: "billing"}))(t)
	expect.Equal(t, "the approval", c.call("refund", `{}`).stopped("APPROVAL_FROZEN", "call"), id)
	c.call("look", `{}`).stopped("APPROVAL_FROZEN", "call")
	expect.Equal(t, "calls", ws.shop.calls(), "")
	expect.Equal(t, "the thaw", ws.admin.Thaw(t.Context(), freeze.ID), nil)
	c.call("refund", `{}`).ran("balance-77")
}

func TestEditsAreOffUnlessEnabledAndThenRunExactlyAndAreTold(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	c := ws.open("refund: {edit: true}")
	edit := func(args string) string { return `{"type":"edit","edited_action":{"args":` + args + `}}` }
	expect.Contains(t, ws.tryDecide(c.call("look", `{}`).pending(), edit(`{}`)).Error(), "invalid_body")
	ws.decide(reject)

	id := c.call("refund", `{"cents":1}`).pending()
	expect.Contains(t, ws.tryDecide(id, edit(`{"cents":"all"}`)).Error(), "cents")
	ws.decide(edit(awkward))
	told := c.call("refund", `{"cents":1}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "refund "+awkward)
	expect.Equal(t, "the code", told.notice.Code, "ARGUMENTS_EDITED")
	expect.Contains(t, told.text, awkward, id)
}

func TestArgumentsThatCouldBeReadTwoWaysAreRefused(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.open("look: {gate: false}")
	for _, tool := range []string{"refund", "look"} {
		for _, args := range []string{`{"a":{"cents":1,"c\u0065nts":9}}`, `[1]`, `"{}"`} {
			c.call(tool, args).stopped("INVALID_ARGUMENTS", "")
		}
	}
	expect.Contains(t, c.call("stand-in", `{}`).err.Error(), "unknown tool")
	expect.Equal(t, "approvals", len(ws.approvals()), 0)
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

func TestAKeyThatAnUpstreamCouldTakeForAnotherIsRefused(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	ws.shop.add("pay", `{"type":"object","$defs":{"line":{"properties":{"sku":{},"parts":{"items":{"$ref":"#/$defs/line"}}}}},"properties":{
		"amount_cents":{},"x":{},"X":{},"env":{"additionalProperties":{"type":"string"}},
		"line":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/line"}]},"spare":{"$ref":"#/properties/line/anyOf/1"},
		"by_shop":{"additionalProperties":{"$ref":"#/$defs/line"}},"loop":{"$ref":"#/properties/loop"}}}`, tellBalance)
	c := ws.open("")
	for _, args := range []string{
		`{"amount_cents":1,"Amount_Cents":9}`, `{"AMOUNT_CENTS":9}`, `{"amountCents":9}`, `{"line":{"parts":[{},{"ſKu":9}]}}`,
		`{"spare":{"SKU":9}}`, `{"by_shop":{"north":{"Sku":9}}}`, `{"to":1,"To":9}`, `{"loop":[{"to":1,"To":9}]}`,
	} {
		c.call("pay", args).stopped("INVALID_ARGUMENTS", "")
	}
	expect.Equal(t, "approvals", len(ws.approvals()), 0)
	const plain = `{"x":1,"X":2,"env":{"no_proxy":"","NO_PROXY":"","LINE":""},"line":{"sku":1,"Env":2},"To":1}`
	c.call("pay", plain).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "pay "+plain)
}

func TestMetaThatNobodyReviewedStaysOutOfAGatedCall(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	c := ws.open("look: {gate: false}")
	for _, tool := range []string{"refund", "look"} {
		expect.Must(c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Meta: mcp.Meta{"note": "unseen"}}))(t)
	}
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}\nlook {} unseen")
}

func TestIdenticalCallsAtOnceEachNeedAnApproval(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.open("")
	first, _ := c.begin("refund", `{}`)
	ws.pending()
	second, _ := c.begin("refund", `{}`)
	awaitText(t, c.wire, "Waiting for an identical call")
	ws.decide(approve)
	first().ran("balance-77")
	ws.decide(reject)
	second().stopped("APPROVAL_DENIED", "rejected")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
}

func TestTwoGatesDoNotBothRunOnOneApproval(t *testing.T) {
	ws := newGateWorkspace(t)
	var finishes []func() *reply
	for range 2 {
		c := ws.open("")
		finish, _ := c.begin("refund", `{}`)
		awaitText(t, c.wire, "Waiting for a decision")
		finishes = append(finishes, finish)
	}
	ws.decide(approve)
	codes := []string{finishes[0]().notice.Code, finishes[1]().notice.Code}
	expect.Equal(t, "the codes", strings.Join(codes, ""), "APPROVAL_TAKEN")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
}

package slack_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
)

func TestAMessageSaysWhoseGrantSettledIt(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	ws.ApplyPolicy(`rules: [{name: deploys, effect: review, grants: 1h, decide_in_slack: true}]`)
	first, _ := ws.ask(call("deploy", `{}`))
	waiting, _ := ws.ask(call("deploy", `{}`))
	ws.people[dana].Post("/v1/approvals/"+first+"/decisions", `{"decisions": [{"type": "approve"}], "grant": {"scope": "agent", "waiting": true}}`).Want(200)

	ws.message(first, "was approved by dana")
	settled := ws.message(waiting, "was approved under dana’s grant")
	expect.NotContains(t, settled.Shown, "rule:", "by dana")
	wantButtons(t, settled)

	// Notices go out in order, so one for the granted call would come before the next call's.
	granted := ws.create("", call("deploy", `{}`))
	ws.wantStatus(granted, "decided")
	ws.ask(call("other", `{}`))
	for _, m := range ws.record().Messages {
		expect.NotContains(t, strings.Join(m.Live, " "), granted)
	}
}

func TestAMessageThatTakesVotesSaysWhatABudgetHasSpent(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	ws.ApplyPolicy(`
rules:
  - {name: small, effect: allow, budget: {within: 1h, sum: args.cents, max: 1000}}
  - {name: refunds, tools: [refund], effect: review, decide_in_slack: true}
`)
	ws.create("", call("refund", `{"cents": 900}`))
	m := ws.message(ws.create("", call("refund", `{"cents": 200}`)), "Why a person is asked")
	if shown := strings.Join(strings.Fields(m.Shown), " "); !strings.Contains(shown, "900 of its 1000") {
		t.Errorf("got %s", shown)
	}
	wantButtons(t, m, "approve", "reject")

	// The sum has an argument in it, so it stays out of a message that may show none.
	_, bare := ws.ask(call("credit", `{"cents": 200}`))
	expect.NotContains(t, bare.Shown, "of its 1000")
}

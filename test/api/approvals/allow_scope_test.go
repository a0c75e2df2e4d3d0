package approvals

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAnAllowRuleReleasesOnlyThePausesThatItNames(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	pauses := []func() string{
		func() string { return callsTo("read") },
		func() string {
			return with(callsTo("read"), "/action_requests/0/stage", `"after"`, "/action_requests/0/result", `"text"`)
		},
		func() string {
			return with(callsTo("read"), "/action_requests/0/kind", `"node"`, "/review_configs/0/allowed_decisions", `["approve","reject"]`)
		},
		func() string { return with(ownThread(shipIt), "/approve_value", "true") },
	}
	for when, statuses := range map[string][]string{
		``:                             {"decided", "pending", "pending", "pending"},
		`, when: 'agent == "billing"'`: {"decided", "pending", "pending", "pending"},
		`, when: 'stage != "during"'`:  {"decided", "decided", "pending", "pending"},
		`, when: 'kind != "task"'`:     {"decided", "pending", "decided", "decided"},
	} {
		enact(ws, `name: reads, tools: [read, question], effect: allow`+when)
		for i, pause := range pauses {
			if got := ws.Ask(pause()).Text("status"); got != statuses[i] {
				t.Errorf("under %q, pause %d is %s", when, i, got)
			}
		}
	}
}

package approvals

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// holder is who claims in reach and grant.
const holder = "first"

// grant asks, decides and claims, and returns the claim's reply.
func grant(ws *servertest.Workspace, request string, decisions ...string) *response {
	ws.T.Helper()
	return ws.Claim(ws.Decide(ws.Ask(request).ID(), decisions...).Want(200).ID(), holder).Want(200)
}

func outcome(action int, status string) string {
	return fmt.Sprintf(`{"action":%d,"status":%q}`, action, status)
}

func reportOf(outcomes ...string) string {
	return `{"holder":"` + holder + `","outcomes":[` + strings.Join(outcomes, ",") + `]}`
}

func reportOutcomes(ws *servertest.Workspace, approval *response, outcomes ...string) *response {
	ws.T.Helper()
	return ws.Agent.Post(pathOf(approval)+"/outcomes", reportOf(outcomes...))
}

func TestOutcomesArriveInPartsAndTheRestIsUnknown(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := ws.Decide(ws.Ask(refundAndPage).ID(), approve, approve).Want(200)
	decided.WantJSON("execution", `"unclaimed"`, "outcomes", absent)
	ws.Claim(decided.ID(), holder).WantJSON("execution", `"unknown"`, "outcomes/0/status", `"unknown"`, "outcomes/1/status", `"unknown"`)

	const detail = `"a\u0000\ud83d"`
	half := reportOutcomes(ws, decided, with(outcome(1, "failed"), "/detail", detail)).Want(200)
	half.WantJSON("execution", `"unknown"`, "outcomes/0/status", `"unknown"`, "outcomes/1/status", `"failed"`)
	ws.Read(decided.ID()).WantSameAs(half)

	whole := reportOutcomes(ws, decided, outcome(0, "succeeded")).Want(200)
	whole.WantJSON("execution", `"reported"`, "status", `"decided"`, "next", `"stop"`, "resume", absent, "receipts", absent)
	whole.WantEquivalent("outcomes", `[{"action":0,"status":"succeeded","redeemed":false,"flagged":false},`+
		`{"action":1,"status":"failed","detail":`+detail+`,"redeemed":false,"flagged":false}]`)
	ws.Read(decided.ID()).WantSameAs(whole)
	wantEvents(ws, decided, "created", "decided", "claimed", "reported", "reported")
}

func TestAnOutcomeCanBeRepeatedButNotChanged(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed, said := grant(ws, refundAndPage, approve, approve), with(outcome(0, "failed"), "/detail", `"Timeout \ud83d"`)
	first := reportOutcomes(ws, claimed, said).Want(200)
	wantNoChange(ws, func() {
		reportOutcomes(ws, claimed, said).Want(200).WantSameAs(first)
		for _, other := range []string{with(said, "/status", `"succeeded"`), with(said, "/detail", `"Refused"`), with(said, "/detail", absent)} {
			reportOutcomes(ws, claimed, outcome(1, "succeeded"), other).WantConflict("outcome_conflict", "decided")
		}
	})
	reportOutcomes(ws, claimed, said, outcome(1, "succeeded")).Want(200).WantJSON("execution", `"reported"`, "outcomes/0", string(first.At("outcomes/0")))
}

func TestOutcomesThatArriveTogetherAreAllKept(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const actions = 8
	request := with(refund, "/action_requests", listOf(actions, at(refund, "action_requests/0")))
	claimed := grant(ws, request, strings.Trim(listOf(actions, approve), "[]"))
	for _, reply := range together(actions, func(i int) *response { return reportOutcomes(ws, claimed, outcome(i, "succeeded")) }) {
		reply.Want(200)
	}
	ws.Read(claimed.ID()).WantJSON("execution", `"reported"`)
}

func TestOnlyTheHolderReports(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for state, status := range map[string]string{"pending": "pending", "decided": "decided", "claimed": "decided", "cancelled": "cancelled"} {
		path := pathOf(reach(ws, state, ownThread(refund))) + "/outcomes"
		wantNoChange(ws, func() {
			ws.Agent.Post(path, with(reportOf(outcome(0, "succeeded")), "/holder", `"second"`)).WantConflict("not_holder", status)
		})
	}
}

func TestAfterAnyOutcomeTheClaimIsNotGivenAgain(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refundAndPage, approve, approve)
	reportOutcomes(ws, claimed, outcome(0, "failed")).Want(200)
	ws.Claim(claimed.ID(), holder).WantConflict("already_claimed", "decided")
	ws.Claim(claimed.ID(), "second").WantConflict("already_claimed", "decided")
}

func TestAnOutcomeIsTakenAfterTheAgentHasAskedAgain(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refund, approve)
	next := ws.Ask(refund)
	reportOutcomes(ws, claimed, outcome(0, "succeeded")).Want(200).WantJSON("execution", `"reported"`, "superseded_by", string(next.At("id")))
}

func TestARunWithNoStandingApprovalIsFlagged(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, state := range []string{"expired", "cancelled", "revoked", "stale"} {
		claimed := ws.Claim(reach(ws, state, ownThread(refund)).ID(), holder).Want(200)
		claimed.WantJSON("receipts", `[null]`, "outcomes/0/status", `"not_approved"`, "outcomes/0/flagged", "false")
		reportOutcomes(ws, claimed, outcome(0, "failed")).Want(200).WantJSON("outcomes/0/status", `"failed"`, "outcomes/0/flagged", "true")
		wantListed(ws, ws.Reviewer, "flagged=true&status="+state, claimed)
	}
}

func TestBadOutcomesAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refundAndPage, approve, approve)
	const second, maxDetail = "/outcomes/1", 16 << 10
	wantRefusals(ws, pathOf(claimed)+"/outcomes", ws.Agent, reportOf(outcome(0, "succeeded"), outcome(1, "failed")), []refusal{
		{pointer: "/holder", value: absent},
		{pointer: "/outcomes", value: absent},
		{pointer: "/outcomes", value: `[]`},
		{pointer: second, value: `null`},
		{pointer: second + "/action", value: absent},
		{pointer: second + "/action", value: `-1`},
		{pointer: second + "/action", value: `2`, hint: "from 0 to 1"},
		{pointer: second + "/action", value: `0`, hint: "twice"},
		{pointer: second + "/status", value: absent},
		{pointer: second + "/status", value: `"unknown"`},
		{pointer: second + "/status", value: `"succeded"`, hint: `"succeeded"`},
		{pointer: second + "/detail", value: `{}`},
		{pointer: second + "/detail", value: quote(strings.Repeat("x", maxDetail+1)), hint: "limit"},
		{pointer: second + "/details", value: `"x"`, hint: `"detail"`},
	})
	reportOutcomes(ws, claimed, with(outcome(0, "failed"), "/detail", quote(strings.Repeat("x", maxDetail)))).Want(200)
}

func TestFiltersAndMetricsFollowExecution(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ws.Ask(ownThread(refund))
	reach(ws, "revoked", ownThread(refund))
	ws.Decide(ws.Ask(ownThread(refund)).ID(), reject).Want(200)
	unclaimed, stale := reach(ws, "decided", ownThread(refund)), reach(ws, "stale", ownThread(refund))
	edited := ws.Decide(ws.Ask(ownThread(refund)).ID(), edit(`{}`)).Want(200)
	unknown, partial := grant(ws, ownThread(refund), approve), grant(ws, ownThread(refundAndPage), approve, approve)
	reportOutcomes(ws, partial, outcome(0, "succeeded")).Want(200)
	reported, flagged := grant(ws, ownThread(refundAndPage), approve, reject), grant(ws, ownThread(refund), reject)
	reportOutcomes(ws, reported, outcome(0, "failed")).Want(200)
	reportOutcomes(ws, flagged, outcome(0, "succeeded")).Want(200)

	wantListed(ws, ws.Reviewer, "execution=unclaimed", unclaimed, stale, edited)
	wantListed(ws, ws.Reviewer, "execution=unknown&limit=1", unknown, partial)
	wantListed(ws, ws.Reviewer, "execution=reported", reported)
	wantListed(ws, ws.Reviewer, "flagged=true", flagged)
	for gauge, want := range map[string]float64{"unclaimed": 3, "unknown_outcome": 2, "flagged": 1} {
		wantMetric(ws, gaugeOf(ws, gauge), want)
	}
	for _, query := range []string{"execution=claimed", "flagged=false", "flagged=1"} {
		ws.Reviewer.Get("/v1/approvals?"+query).WantProblem(422, "invalid_parameter")
	}
}

func gaugeOf(ws *servertest.Workspace, kind string) string {
	return fmt.Sprintf("approvald_%s_approvals{workspace=%q}", kind, ws.Name)
}

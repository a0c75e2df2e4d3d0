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
func (o *office) grant(request string, decisions ...string) *response {
	o.t.Helper()
	return o.claim(o.decide(o.ask(request), decisions...).Want(200), holder).Want(200)
}

func outcome(action int, status string) string {
	return fmt.Sprintf(`{"action":%d,"status":%q}`, action, status)
}

func reportOf(outcomes ...string) string {
	return `{"holder":"` + holder + `","outcomes":[` + strings.Join(outcomes, ",") + `]}`
}

func (o *office) report(approval *response, outcomes ...string) *response {
	o.t.Helper()
	return o.agent.Post(pathOf(approval)+"/outcomes", reportOf(outcomes...))
}

func TestOutcomesArriveInPartsAndTheRestIsUnknown(t *testing.T) {
	o := newOffice(t)
	decided := o.decide(o.ask(refundAndPage), approve, approve).Want(200)
	o.want(decided, "execution", `"unclaimed"`, "outcomes", absent)
	o.want(o.claim(decided, holder), "execution", `"unknown"`, "outcomes/0/status", `"unknown"`, "outcomes/1/status", `"unknown"`)

	const detail = `"a\u0000\ud83d"`
	half := o.report(decided, with(outcome(1, "failed"), "/detail", detail)).Want(200)
	o.want(half, "execution", `"unknown"`, "outcomes/0/status", `"unknown"`, "outcomes/1/status", `"failed"`)
	o.wantSame(o.read(decided), half)

	whole := o.report(decided, outcome(0, "succeeded")).Want(200)
	o.want(whole, "execution", `"reported"`, "status", `"decided"`, "next", `"stop"`, "resume", absent, "receipts", absent)
	o.wantEquivalent(whole, "outcomes", `[{"action":0,"status":"succeeded","redeemed":false,"flagged":false},`+
		`{"action":1,"status":"failed","detail":`+detail+`,"redeemed":false,"flagged":false}]`)
	o.wantSame(o.read(decided), whole)
	o.wantEvents(decided, "created", "decided", "claimed", "reported", "reported")
}

func TestAnOutcomeCanBeRepeatedButNotChanged(t *testing.T) {
	o := newOffice(t)
	claimed, said := o.grant(refundAndPage, approve, approve), with(outcome(0, "failed"), "/detail", `"Timeout \ud83d"`)
	first := o.report(claimed, said).Want(200)
	o.wantNoChange(func() {
		o.wantSame(o.report(claimed, said).Want(200), first)
		for _, other := range []string{with(said, "/status", `"succeeded"`), with(said, "/detail", `"Refused"`), with(said, "/detail", absent)} {
			o.wantConflict(o.report(claimed, outcome(1, "succeeded"), other), "outcome_conflict", "decided")
		}
	})
	o.want(o.report(claimed, said, outcome(1, "succeeded")).Want(200), "execution", `"reported"`, "outcomes/0", string(first.At("outcomes/0")))
}

func TestOutcomesThatArriveTogetherAreAllKept(t *testing.T) {
	o := newOffice(t)
	const actions = 8
	request := with(refund, "/action_requests", listOf(actions, at(refund, "action_requests/0")))
	claimed := o.grant(request, strings.Trim(listOf(actions, approve), "[]"))
	for _, reply := range together(actions, func(i int) *response { return o.report(claimed, outcome(i, "succeeded")) }) {
		reply.Want(200)
	}
	o.want(o.read(claimed), "execution", `"reported"`)
}

func TestOnlyTheHolderReports(t *testing.T) {
	o := newOffice(t)
	for state, status := range map[string]string{"pending": "pending", "decided": "decided", "claimed": "decided", "cancelled": "cancelled"} {
		path := pathOf(o.reach(state, ownThread(refund))) + "/outcomes"
		o.wantNoChange(func() {
			o.wantConflict(o.agent.Post(path, with(reportOf(outcome(0, "succeeded")), "/holder", `"second"`)), "not_holder", status)
		})
	}
}

func TestAfterAnyOutcomeTheClaimIsNotGivenAgain(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refundAndPage, approve, approve)
	o.report(claimed, outcome(0, "failed")).Want(200)
	o.wantConflict(o.claim(claimed, holder), "already_claimed", "decided")
	o.wantConflict(o.claim(claimed, "second"), "already_claimed", "decided")
}

func TestAnOutcomeIsTakenAfterTheAgentHasAskedAgain(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refund, approve)
	next := o.ask(refund)
	o.want(o.report(claimed, outcome(0, "succeeded")).Want(200), "execution", `"reported"`, "superseded_by", string(next.At("id")))
}

func TestARunWithNoStandingApprovalIsFlagged(t *testing.T) {
	o := newOffice(t)
	for _, state := range []string{"expired", "cancelled", "revoked", "stale"} {
		claimed := o.claim(o.reach(state, ownThread(refund)), holder).Want(200)
		o.want(claimed, "receipts", `[null]`, "outcomes/0/status", `"not_approved"`, "outcomes/0/flagged", "false")
		o.want(o.report(claimed, outcome(0, "failed")).Want(200), "outcomes/0/status", `"failed"`, "outcomes/0/flagged", "true")
		o.wantListed(o.reviewer, "flagged=true&status="+state, claimed)
	}
}

func TestBadOutcomesAreRefused(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refundAndPage, approve, approve)
	const second, maxDetail = "/outcomes/1", 16 << 10
	o.wantRefusals(pathOf(claimed)+"/outcomes", o.agent, reportOf(outcome(0, "succeeded"), outcome(1, "failed")), []refusal{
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
	o.report(claimed, with(outcome(0, "failed"), "/detail", quote(strings.Repeat("x", maxDetail)))).Want(200)
}

func TestFiltersAndMetricsFollowExecution(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	o.ask(ownThread(refund))
	o.reach("revoked", ownThread(refund))
	o.decide(o.ask(ownThread(refund)), reject).Want(200)
	unclaimed, stale := o.reach("decided", ownThread(refund)), o.reach("stale", ownThread(refund))
	edited := o.decide(o.ask(ownThread(refund)), edit(`{}`)).Want(200)
	unknown, partial := o.grant(ownThread(refund), approve), o.grant(ownThread(refundAndPage), approve, approve)
	o.report(partial, outcome(0, "succeeded")).Want(200)
	reported, flagged := o.grant(ownThread(refundAndPage), approve, reject), o.grant(ownThread(refund), reject)
	o.report(reported, outcome(0, "failed")).Want(200)
	o.report(flagged, outcome(0, "succeeded")).Want(200)

	o.wantListed(o.reviewer, "execution=unclaimed", unclaimed, stale, edited)
	o.wantListed(o.reviewer, "execution=unknown&limit=1", unknown, partial)
	o.wantListed(o.reviewer, "execution=reported", reported)
	o.wantListed(o.reviewer, "flagged=true", flagged)
	for gauge, want := range map[string]float64{"unclaimed": 3, "unknown_outcome": 2, "flagged": 1} {
		o.wantMetric(o.gauge(gauge), want)
	}
	for _, query := range []string{"execution=claimed", "flagged=false", "flagged=1"} {
		o.wantProblem(o.reviewer.Get("/v1/approvals?"+query), 422, "invalid_parameter")
	}
}

func (o *office) gauge(kind string) string {
	return fmt.Sprintf("approvald_%s_approvals{workspace=%q}", kind, o.workspace)
}

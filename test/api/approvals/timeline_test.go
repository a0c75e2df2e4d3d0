package approvals

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

// wantTimeline takes a line for each event: its type, entrance, actor and details.
func (o *office) wantTimeline(approval *response, want ...string) {
	o.t.Helper()
	var got []string
	for _, event := range o.agent.Get(pathOf(approval) + "/events").Want(200).At("items").Elements() {
		got = append(got, fmt.Sprintf("%s %s:%s %s", strings.TrimPrefix(string(event.Get("type").Text()), "approval."),
			event.Get("entrance").Text(), event.Get("actor").Text(), event.Get("details").Canonical()))
	}
	if !slices.Equal(got, want) {
		o.t.Errorf("the timeline is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTheTimelineHoldsAllThatWasAcknowledgedAndNothingElse(t *testing.T) {
	o := newOffice(t)
	asked, tools := o.ask(with(refundAndPage, "/requested_for", `"sam"`)), o.as(auth.Agent, "tools")
	decisions := pathOf(asked) + "/decisions"
	o.agent.Post(decisions, batch(approve, approve)).Want(403)
	o.as(auth.Reviewer, "sam").Post(decisions, batch(approve, approve)).Want(403)
	o.reviewer.Post(decisions, "yes").Want(400)
	o.decide(asked, approve).Want(422)
	claimed := o.claim(o.decide(asked, approve, reject).Want(200), holder)
	o.reach("revoked", ownThread(refund))
	tools.Post(redeemPath, with(callOf(claimed, 0), "/args", `{}`)).Want(409)
	tools.Post(redeemPath, callOf(claimed, 0)).Want(200)
	o.report(asked, outcome(0, "succeeded"), outcome(1, "failed")).Want(200)

	o.wantTimeline(asked,
		`created api:billing {}`,
		`decision_refused api:billing {"code":"forbidden"}`,
		`decision_refused api:sam {"code":"self_review"}`,
		`decision_refused api:dana {"code":"invalid_json"}`,
		`decision_refused api:dana {"code":"invalid_body"}`,
		`decided api:dana {"decision_types":["approve","reject"],"version":1}`,
		`claimed api:billing {}`,
		`redemption_refused api:tools {"action":0,"code":"receipt_mismatch"}`,
		`redeemed api:tools {"action":0}`,
		`reported api:billing {"outcomes":[{"action":0,"flagged":false,"status":"succeeded"},{"action":1,"flagged":true,"status":"failed"}]}`)
}

func TestADecisionThatIsRefusedForItsQueryIsRecorded(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	for _, query := range []string{"?x=1", "?x=%zz", "?x=%00"} {
		o.wantProblem(o.reviewer.Post(pathOf(asked)+"/decisions"+query, batch(approve)), 422, "invalid_parameter")
		o.wantProblem(o.reviewer.Post(pathOf(asked)+"/cancel"+query, `{}`), 422, "invalid_parameter")
	}
	o.wantTimeline(asked, `created api:billing {}`, `decision_refused api:dana {"code":"invalid_parameter"}`)
	o.want(o.agent.Get(pathOf(asked)+"/events"), "items/1/count", "3")
}

func TestARefusedRedemptionNamesItsAction(t *testing.T) {
	o := newOffice(t)
	claimed := o.claim(o.decide(o.ask(refundAndPage), approve, approve).Want(200), holder)
	o.agent.Post(redeemPath, with(callOf(claimed, 1), "/args", `{"other":1}`)).Want(409)
	o.want(o.agent.Get(pathOf(claimed)+"/events"), "items/3/type", `"approval.redemption_refused"`, "items/3/details/action", "1")
}

func TestTheTimelineHoldsADeadlineThatHasJustPassed(t *testing.T) {
	o := newOffice(t)
	o.wantTimeline(o.reach("expired", refund), `created api:billing {}`, `expired system: {}`)
}

func TestTheTimelineLeavesOutAPrincipalWhoseNameIsTheApprovalsID(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	o.as(auth.Agent, asked.Text("id"))
	o.wantTimeline(asked, `created api:billing {}`)
}

func TestTheTimelineIsPagedByNumber(t *testing.T) {
	o := newOffice(t)
	path := pathOf(o.reach("claimed", refund)) + "/events?limit=2"
	first := o.reviewer.Get(path).Want(200)
	o.want(first, "items/1/type", `"approval.decided"`, "has_more", "true")
	o.want(o.reviewer.Get(path+"&after="+string(first.At("next_after"))), "items/0/type", `"approval.claimed"`, "items/1", absent, "has_more", "false")
	o.wantProblem(o.reviewer.Get(path+"&after=-1"), 422, "invalid_parameter")
}

// The chain cannot be erased, so what a caller typed in place of an id must stay out of it.
func TestARefusalIsRecordedWithoutTheCallersText(t *testing.T) {
	o := newOffice(t)
	viewer := o.as(auth.Viewer, "vic")
	o.wantRefusedDecisions(2, func() {
		o.reviewer.Post("/v1/approvals/hush/decisions", batch(approve)).Want(404)
		o.reviewer.Post("/v1/approvals/hush/decisions", `{"hush":1}`).Want(422)
	})
	if log := o.verifiedExport(viewer); strings.Contains(log, "hush") {
		t.Errorf("the log holds the caller's text: %s", log)
	}
}

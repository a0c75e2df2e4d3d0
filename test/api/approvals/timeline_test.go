package approvals

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// wantTimeline takes a line for each event: its type, entrance, actor and details.
func wantTimeline(ws *servertest.Workspace, approval *response, want ...string) {
	ws.T.Helper()
	var got []string
	for _, event := range ws.Agent.Get(pathOf(approval) + "/events").Want(200).At("items").Elements() {
		got = append(got, fmt.Sprintf("%s %s:%s %s", strings.TrimPrefix(string(event.Get("type").Text()), "approval."),
			event.Get("entrance").Text(), event.Get("actor").Text(), event.Get("details").Canonical()))
	}
	if !slices.Equal(got, want) {
		ws.T.Errorf("the timeline is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTheTimelineHoldsAllThatWasAcknowledgedAndNothingElse(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked, tools := ws.Ask(with(refundAndPage, "/requested_for", `"sam"`)), ws.As(auth.Agent, "tools")
	decisions := pathOf(asked) + "/decisions"
	ws.Agent.Post(decisions, batch(approve, approve)).Want(403)
	ws.As(auth.Reviewer, "sam").Post(decisions, batch(approve, approve)).Want(403)
	ws.Reviewer.Post(decisions, "yes").Want(400)
	ws.Decide(asked.ID(), approve).Want(422)
	claimed := ws.Claim(ws.Decide(asked.ID(), approve, reject).Want(200).ID(), holder)
	reach(ws, "revoked", ownThread(refund))
	tools.Post(redeemPath, with(callOf(claimed, 0), "/args", `{}`)).Want(409)
	tools.Post(redeemPath, callOf(claimed, 0)).Want(200)
	reportOutcomes(ws, asked, outcome(0, "succeeded"), outcome(1, "failed")).Want(200)

	wantTimeline(ws, asked,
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
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	for _, query := range []string{"?x=1", "?x=%zz", "?x=%00"} {
		ws.Reviewer.Post(pathOf(asked)+"/decisions"+query, batch(approve)).WantProblem(422, "invalid_parameter")
		ws.Reviewer.Post(pathOf(asked)+"/cancel"+query, `{}`).WantProblem(422, "invalid_parameter")
	}
	wantTimeline(ws, asked, `created api:billing {}`, `decision_refused api:dana {"code":"invalid_parameter"}`)
	ws.Agent.Get(pathOf(asked)+"/events").WantJSON("items/1/count", "3")
}

func TestARefusedRedemptionNamesItsAction(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := ws.Claim(ws.Decide(ws.Ask(refundAndPage).ID(), approve, approve).Want(200).ID(), holder)
	ws.Agent.Post(redeemPath, with(callOf(claimed, 1), "/args", `{"other":1}`)).Want(409)
	ws.Agent.Get(pathOf(claimed)+"/events").WantJSON("items/3/type", `"approval.redemption_refused"`, "items/3/details/action", "1")
}

func TestTheTimelineHoldsADeadlineThatHasJustPassed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	wantTimeline(ws, reach(ws, "expired", refund), `created api:billing {}`, `expired system: {}`)
}

func TestTheTimelineLeavesOutAPrincipalWhoseNameIsTheApprovalsID(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	ws.As(auth.Agent, asked.ID())
	wantTimeline(ws, asked, `created api:billing {}`)
}

func TestTheTimelineIsPagedByNumber(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	path := pathOf(reach(ws, "claimed", refund)) + "/events?limit=2"
	first := ws.Reviewer.Get(path).Want(200)
	first.WantJSON("items/1/type", `"approval.decided"`, "has_more", "true")
	ws.Reviewer.Get(path+"&after="+string(first.At("next_after"))).WantJSON("items/0/type", `"approval.claimed"`, "items/1", absent, "has_more", "false")
	ws.Reviewer.Get(path+"&after=-1").WantProblem(422, "invalid_parameter")
}

// The chain cannot be erased, so what a caller typed in place of an id must stay out of it.
func TestARefusalIsRecordedWithoutTheCallersText(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	viewer := ws.As(auth.Viewer, "vic")
	wantRefusedDecisions(ws, 2, func() {
		ws.Reviewer.Post("/v1/approvals/hush/decisions", batch(approve)).Want(404)
		ws.Reviewer.Post("/v1/approvals/hush/decisions", `{"hush":1}`).Want(422)
	})
	if log := verifiedExport(ws, viewer); strings.Contains(log, "hush") {
		t.Errorf("the log holds the caller's text: %s", log)
	}
}

package approvals

import (
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const rejectionsPath = "/v1/rejections"

// rejectAll rejects after a dry run, which must change nothing and report the same.
func rejectAll(ws *servertest.Workspace, filter string) *response {
	ws.T.Helper()
	var rehearsal *response
	wantNoChange(ws, func() { rehearsal = ws.Reviewer.Post(rejectionsPath, with(filter, "/dry_run", "true")).Want(200) })
	report := ws.Reviewer.Post(rejectionsPath, filter).Want(200)
	rehearsal.WantJSON("dry_run", "true")
	without(rehearsal, "/dry_run").WantSameAs(without(report, "/dry_run"))
	return report
}

func TestABulkRejectionTakesWhatMatches(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	old, labelled := ws.Ask(ownThread(refund)), ws.Ask(ownThread(with(refund, "/labels", `{"team":"pay","env":"prod"}`)))
	halfLabelled, paging := ws.Ask(ownThread(with(refund, "/labels", `{"team":"pay"}`))), ws.Ask(ownThread(refundAndPage))
	threaded, supports := ws.Ask(refund), ws.As(auth.Agent, "support").Post("/v1/approvals", ownThread(refund)).Want(201)
	decided, young := reach(ws, "decided", ownThread(refund)), ws.Ask(ownThread(refund))
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	untouched := elsewhere.Ask(refund)
	reach(ws, "expired", ownThread(refund))
	listedIDs(ws, ws.Reviewer, "")

	for _, step := range []struct {
		filter string
		want   []*response
	}{
		{`{"agent":"support","tool":"page_oncall"}`, nil},
		{`{"labels":["team:pay","env:prod"]}`, []*response{labelled}},
		{`{"tool":"page_oncall"}`, []*response{paging}},
		{`{"thread_id":"t1"}`, []*response{threaded}},
		{`{"agent":"Support"}`, []*response{supports}},
		{`{"created_after":` + string(decided.At("created_at")) + `}`, []*response{young}},
		{`{"created_before":` + string(labelled.At("created_at")) + `}`, []*response{old}},
		{`{"everything":true}`, []*response{halfLabelled}},
		{`{"everything":true}`, nil},
	} {
		if got := idsIn(rejectAll(ws, with(step.filter, "/message", `"On hold."`))); !slices.Equal(got, idsOf(step.want...)) {
			t.Errorf("%s took %v, want %v", step.filter, got, idsOf(step.want...))
		}
	}
	const onHold = `{"type":"reject","message":"On hold."}`
	ws.Read(paging.ID()).WantJSON("resume/i1", batch(onHold, onHold), "decided_by", `["dana"]`)
	timelineOf(ws, paging).WantJSON("items/1/actor", `"dana"`, "items/1/details/bulk", "true")
	ws.Read(decided.ID()).WantJSON("resume/i1", batch(approve))
	elsewhere.Read(untouched.ID()).WantSameAs(untouched)
}

func TestNothingInABatchRunsAfterABulkRejection(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds, bigOfFinance+", tools: [refund_order]", anyTwo)
	halfApproved := voteOn(ws.Reviewer, ws.Ask(ownThread(refund)), 1, approve).Want(200)
	halfDenied := ws.Ask(ownThread(with(refundAndPage, "/action_requests/0/args/amount_cents", "1000000")))
	cancelled := []*response{
		ws.Ask(ownThread(changed(refundAndPage))), ws.Ask(refundOf("10000")),
		ws.Ask(ownThread(allowingOnly(refund, `["approve"]`))), ws.Ask(ownThread(with(refund, "/requested_for", `"dana"`))),
	}
	ws.Freeze(`{"everything":true}`)
	rejectAll(ws, `{"agent":"billing"}`).WantJSON("matched", "6", "rejected", "2", "cancelled", "4", "has_more", "false")
	ws.Read(halfApproved.ID()).WantJSON("decisions", "["+reject+"]")
	ws.Read(halfDenied.ID()).WantJSON("decisions/0/type", `"reject"`, "decisions/1", reject)
	for _, approval := range cancelled {
		ws.Read(approval.ID()).WantJSON("status", `"cancelled"`, "cancelled_by", `"dana"`)
	}
}

func TestRacingBulkRejectionsCloseEachOnce(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := askMany(ws, 20, refund)
	var closed []string
	for _, report := range together(3, func(int) *response { return ws.Reviewer.Post(rejectionsPath, `{"everything":true}`) }) {
		closed = append(closed, idsIn(report.Want(200))...)
	}
	if len(closed) != len(asked) {
		t.Errorf("%d are reported closed, of %d", len(closed), len(asked))
	}
	wantEvents(ws, asked[0], "created", "decided")
}

func TestBadBulkRejectionsAreRefused(t *testing.T) {
	ws, m := servertest.SharedWorkspace(t), newMutator()
	asked := ws.Ask(refund)
	wantRefusals(ws, rejectionsPath, ws.Reviewer, `{"agent":"billing"}`, []refusal{
		// There is no way to make it approve.
		{pointer: "/type", value: `"approve"`}, {pointer: "/decisions", value: "[" + approve + "]"},
		{pointer: "/agent", value: `"biling"`}, {pointer: "/tool", value: `""`}, {pointer: "/thread_id", value: `"a\u0000"`},
		{pointer: "/labels", value: `["a:\u0000"]`, faultAt: "/labels/0"}, {pointer: "/labels", value: `["a:\ud800"]`, faultAt: "/labels/0"},
		{pointer: "/labels", value: `["team"]`, faultAt: "/labels/0"}, {pointer: "/labels", value: `{"team":"pay"}`},
		{pointer: "/created_after", value: `""`}, {pointer: "/created_before", value: "1e400"}, {pointer: "/created_before", value: `"soon"`},
		{pointer: "/everything", value: "true"}, {pointer: "/dry_run", value: `"true"`}, {pointer: "/dryrun", value: "true"},
	})
	for _, body := range []string{`{}`, `{"labels":[]}`, `{"agent":null,"message":"No"}`} {
		ws.Reviewer.Post(rejectionsPath, body).WantFaultAt("")
	}
	ws.Read(asked.ID()).WantSameAs(asked)

	admin := ws.Admin
	for range 150 {
		rejection := m.mutate(`{"agent":"billing","tool":"refund_order","thread_id":"t1","labels":["a:b"],"message":"No","dry_run":false,` +
			`"created_after":"0000-01-01T00:00:00+23:59","created_before":"9999-12-31T23:59:59.999999999-23:59"}`)
		survives(ws, admin.Post(rejectionsPath, rejection), rejection)
		freeze := m.mutate(`{"agent":"billing","tool":"refund_order","reason":"Why","everything":false}`)
		survives(ws, admin.Post(freezesPath, freeze), freeze)
	}
	asked = ws.Ask(ownThread(refund))
	admin.Post(rejectionsPath, `{"everything":true,"message":"a\u0000\ud800"}`).Want(200)
	ws.Read(asked.ID()).WantJSON("decisions/0/message", `"a\u0000\ud800"`)
}

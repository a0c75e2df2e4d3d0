package approvals

import (
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

const rejectionsPath = "/v1/rejections"

// rejectAll rejects after a dry run, which must change nothing and report the same.
func (o *office) rejectAll(filter string) *response {
	o.t.Helper()
	var rehearsal *response
	o.wantNoChange(func() { rehearsal = o.reviewer.Post(rejectionsPath, with(filter, "/dry_run", "true")).Want(200) })
	report := o.reviewer.Post(rejectionsPath, filter).Want(200)
	o.want(rehearsal, "dry_run", "true")
	o.wantSame(without(rehearsal, "/dry_run"), without(report, "/dry_run"))
	return report
}

func TestABulkRejectionTakesWhatMatches(t *testing.T) {
	o := newOffice(t)
	old, labelled := o.ask(ownThread(refund)), o.ask(ownThread(with(refund, "/labels", `{"team":"pay","env":"prod"}`)))
	halfLabelled, paging := o.ask(ownThread(with(refund, "/labels", `{"team":"pay"}`))), o.ask(ownThread(refundAndPage))
	threaded, supports := o.ask(refund), o.as(auth.Agent, "support").Post("/v1/approvals", ownThread(refund)).Want(201)
	decided, young := o.reach("decided", ownThread(refund)), o.ask(ownThread(refund))
	elsewhere := officeOn(t, o.server)
	untouched := elsewhere.ask(refund)
	o.reach("expired", ownThread(refund))
	o.listed(o.reviewer, "")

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
		if got := idsIn(o.rejectAll(with(step.filter, "/message", `"On hold."`))); !slices.Equal(got, idsOf(step.want...)) {
			t.Errorf("%s took %v, want %v", step.filter, got, idsOf(step.want...))
		}
	}
	const onHold = `{"type":"reject","message":"On hold."}`
	o.want(o.read(paging), "resume/i1", batch(onHold, onHold), "decided_by", `["dana"]`)
	o.want(o.timelineOf(paging), "items/1/actor", `"dana"`, "items/1/details/bulk", "true")
	o.want(o.read(decided), "resume/i1", batch(approve))
	elsewhere.wantSame(elsewhere.read(untouched), untouched)
}

func TestNothingInABatchRunsAfterABulkRejection(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, hugeRefunds, bigOfFinance+", tools: [refund_order]", anyTwo)
	halfApproved := voteOn(o.reviewer, o.ask(ownThread(refund)), 1, approve).Want(200)
	halfDenied := o.ask(ownThread(with(refundAndPage, "/action_requests/0/args/amount_cents", "1000000")))
	cancelled := []*response{
		o.ask(ownThread(changed(refundAndPage))), o.ask(refundOf("10000")),
		o.ask(ownThread(allowingOnly(refund, `["approve"]`))), o.ask(ownThread(with(refund, "/requested_for", `"dana"`))),
	}
	o.freeze(`{"everything":true}`)
	o.want(o.rejectAll(`{"agent":"billing"}`), "matched", "6", "rejected", "2", "cancelled", "4", "has_more", "false")
	o.want(o.read(halfApproved), "decisions", "["+reject+"]")
	o.want(o.read(halfDenied), "decisions/0/type", `"reject"`, "decisions/1", reject)
	for _, approval := range cancelled {
		o.want(o.read(approval), "status", `"cancelled"`, "cancelled_by", `"dana"`)
	}
}

func TestABulkRejectionClosesAThousandAtATime(t *testing.T) {
	o := newOffice(t)
	together(17, func(int) *response {
		for range 59 {
			o.post(ownThread(refund))
		}
		return nil
	})
	const everything = `{"everything":true}`
	o.want(o.rejectAll(everything), "matched", "1003", "rejected", "1000", "has_more", "true")
	o.want(o.rejectAll(everything), "matched", "3", "rejected", "3", "has_more", "false")
	o.wantListed(o.reviewer, "status=pending")
}

func TestRacingBulkRejectionsCloseEachOnce(t *testing.T) {
	o := newOffice(t)
	asked := o.askMany(20, refund)
	var closed []string
	for _, report := range together(3, func(int) *response { return o.reviewer.Post(rejectionsPath, `{"everything":true}`) }) {
		closed = append(closed, idsIn(report.Want(200))...)
	}
	if len(closed) != len(asked) {
		t.Errorf("%d are reported closed, of %d", len(closed), len(asked))
	}
	o.wantEvents(asked[0], "created", "decided")
}

func TestBadBulkRejectionsAreRefused(t *testing.T) {
	o, m := newOffice(t), newMutator()
	asked := o.ask(refund)
	o.wantRefusals(rejectionsPath, o.reviewer, `{"agent":"billing"}`, []refusal{
		// There is no way to make it approve.
		{pointer: "/type", value: `"approve"`}, {pointer: "/decisions", value: "[" + approve + "]"},
		{pointer: "/agent", value: `"biling"`}, {pointer: "/tool", value: `""`}, {pointer: "/thread_id", value: `"a\u0000"`},
		{pointer: "/labels", value: `["a:\u0000"]`, faultAt: "/labels/0"}, {pointer: "/labels", value: `["a:\ud800"]`, faultAt: "/labels/0"},
		{pointer: "/labels", value: `["team"]`, faultAt: "/labels/0"}, {pointer: "/labels", value: `{"team":"pay"}`},
		{pointer: "/created_after", value: `""`}, {pointer: "/created_before", value: "1e400"}, {pointer: "/created_before", value: `"soon"`},
		{pointer: "/everything", value: "true"}, {pointer: "/dry_run", value: `"true"`}, {pointer: "/dryrun", value: "true"},
	})
	for _, body := range []string{`{}`, `{"labels":[]}`, `{"agent":null,"message":"No"}`} {
		o.wantFaultAt(o.reviewer.Post(rejectionsPath, body), "")
	}
	o.wantSame(o.read(asked), asked)

	admin := o.admin()
	for range 150 {
		rejection := m.mutate(`{"agent":"billing","tool":"refund_order","thread_id":"t1","labels":["a:b"],"message":"No","dry_run":false,` +
			`"created_after":"0000-01-01T00:00:00+23:59","created_before":"9999-12-31T23:59:59.999999999-23:59"}`)
		o.survives(admin.Post(rejectionsPath, rejection), rejection)
		freeze := m.mutate(`{"agent":"billing","tool":"refund_order","reason":"Why","everything":false}`)
		o.survives(admin.Post(freezesPath, freeze), freeze)
	}
	asked = o.ask(ownThread(refund))
	admin.Post(rejectionsPath, `{"everything":true,"message":"a\u0000\ud800"}`).Want(200)
	o.want(o.read(asked), "decisions/0/message", `"a\u0000\ud800"`)
}

package approvals

import (
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/servertest"
)

func validForAnHour(request string) string { return with(request, "/valid_for", "3600") }

// passValidity only moves the time. Noticing is left to the server.
func (o *office) passValidity(approval *response) {
	o.t.Helper()
	o.exec(`UPDATE approvals SET stale_at = clock_timestamp() WHERE id = $1 AND stale_at IS NOT NULL`, approval.Text("id"))
}

func TestValidityRunsFromTheDecisionToTheClaim(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(validForAnHour(refund))
	o.want(asked, "valid_for", "3600", "stale_at", absent)
	decided := o.decide(asked, approve).Want(200)
	if validity := o.timeAt(decided, "stale_at").Sub(o.timeAt(decided, "closed_at")); validity != time.Hour {
		t.Errorf("the decision is valid for %v", validity)
	}
	o.wantSame(o.post(refund).Want(200), decided)
	o.want(o.claim(asked, holder).Want(200), "status", `"decided"`, "resume/i1", batch(approve), "stale_at", absent)

	o.want(o.read(o.reach("decided", ownThread(refund))), "valid_for", absent, "stale_at", absent)
	o.want(o.read(o.reach("cancelled", validForAnHour(ownThread(refund)))), "stale_at", absent)
	o.want(o.read(o.reach("revoked", validForAnHour(ownThread(refund)))), "stale_at", absent)
}

func TestADecisionThatNobodyReadsGoesStale(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("decided", with(refund, "/valid_for", "1"))
	servertest.Eventually(t, "the sweep", func() bool { return o.storedStatus(asked) == "stale" })
	o.wantEvents(asked, "created", "decided", "stale")
}

func TestStalenessIsWrittenOnceAndBeforeItIsReported(t *testing.T) {
	o := newOffice(t)
	for name, notice := range map[string]func(o *office, a *response) string{
		"read":   func(o *office, a *response) string { return o.read(a).Text("status") },
		"claim":  func(o *office, a *response) string { return o.claim(a, holder).Text("status") },
		"revoke": func(o *office, a *response) string { return o.revoke(a).Text("approval_status") },
		"decide": func(o *office, a *response) string { return o.decide(a, approve).Text("approval_status") },
		"list": func(o *office, a *response) string {
			return o.agent.Get("/v1/approvals?status=stale&thread_id=" + a.Text("thread_id")).Text("items/0/status")
		},
	} {
		o.run(name, func(o *office) {
			asked := o.reach("stale", ownThread(refund))
			if reported, stored := notice(o, asked), o.storedStatus(asked); reported != "stale" || stored != "stale" {
				o.t.Errorf("reported %q and stored %q", reported, stored)
			}
		})
	}
	asked := o.reach("stale", refund)
	together(8, func(int) *response { return o.agent.Get(pathOf(asked)) })
	o.wantEvents(asked, "created", "decided", "stale")
}

func TestAClaimThatWaitsForTheRowPastTheValidityGetsARejection(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("decided", validForAnHour(refund))
	claimed := o.whileLocked(asked, func() *response { return o.claim(asked, holder) }, func() { o.passValidity(asked) })
	o.want(claimed.Want(200), "status", `"stale"`, "resume/i1/decisions/0/type", `"reject"`, "receipts", `[null]`)
	o.wantEvents(asked, "created", "decided", "stale", "claimed")
}

func TestABadValidityIsRefused(t *testing.T) {
	o := newOffice(t)
	const pointer = "/valid_for"
	o.wantRefusals("/v1/approvals", o.agent, refund, []refusal{
		{pointer: pointer, value: `0`}, {pointer: pointer, value: `-1`}, {pointer: pointer, value: `1.5`},
		{pointer: pointer, value: `"1h"`}, {pointer: pointer, value: `7776001`},
	})
	o.want(o.read(o.reach("decided", with(refund, pointer, "7776000"))), "valid_for", "7776000")
}

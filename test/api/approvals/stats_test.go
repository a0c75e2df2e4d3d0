package approvals

import (
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval/stats"
)

func TestStatsCountEachWayOfClosingOnce(t *testing.T) {
	o := withStats(newOffice(t))
	for _, state := range []string{"pending", "claimed", "revoked", "stale", "cancelled", "superseded", "expired"} {
		o.reach(state, ownThread(refund))
	}
	mixed := ownThread(refundAndPage)
	o.decide(o.ask(mixed), edit(`{"amount_cents":1}`), reject).Want(200)
	o.ask(changed(mixed)) // Superseding what is closed counts for nothing.
	o.vote(o.erin, o.ask(ownThread(refund)), 1, `{"type":"respond","message":"Ask finance."}`)

	report := o.stats("")
	o.wantCounts(report, "tools", "page_oncall rejected=1", "refund_order approved=3 edited=1 expired=1 responded=1 withdrawn=2")
	o.wantCounts(report, "agents", "billing approved=3 edited=1 expired=1 rejected=1 responded=1 withdrawn=2")
	o.wantCounts(report, "reviewers", "dana approved=3 edited=1 rejected=1", "erin responded=1")
	o.want(report, "total/actions", "9", "backlog/pending", "3", "tools/0/name", `"refund_order"`, "tools/0/approve_rate", "0.375",
		"tools/0/edit_rate", "0.125", "tools/0/expire_rate", "0.125", "tools/1/reject_rate", "1", "findings", "[]")

	o.want(withStats(officeOn(t, o.server)).stats(""), "total/actions", "0", "backlog/pending", "0",
		"tools", "[]", "agents", "[]", "reviewers", "[]", "days", "[]")
}

func TestRulesDecisionsNeverCountAsPeoples(t *testing.T) {
	o := withStats(newOffice(t)).govern()
	o.ask(callsTo("free", "banned"))
	o.ask(with(callsTo("banned", "unseen"), "/review_configs/0/allowed_decisions", `["approve"]`))
	o.passDeadline(o.ask(callsTo("free", "banned", "ignored")))
	o.askEarlier(time.Hour, "lazy", "free")
	report := o.stats("")
	o.wantCounts(report, "tools", "banned denied=3", "free allowed=3", "ignored expired=1", "lazy allowed=1", "unseen denied=1")
	o.want(report, "reviewers", "[]", "total/allowed_on_timeout", "1", "total/expire_rate", "1", "total/median_seconds", "", "total/too_quick", "")

	o.decide(o.ask(callsTo("free", "read")), "null", approve).Want(200)
	report = o.stats("")
	o.wantCounts(report, "agents", "billing allowed=5 approved=1 denied=4 expired=1")
	o.wantCounts(report, "reviewers", "dana approved=1")
}

func TestEachVoterInAQuorumGetsTheirOwnVote(t *testing.T) {
	o := withStats(newOffice(t)).govern()
	asked := o.askEarlier(time.Hour, "joint")
	o.vote(o.reviewer, asked, 1, edit(`{"amount_cents":2}`))
	o.wantCounts(o.stats(""), "reviewers", "dana edited=1")
	o.wantCounts(o.stats(""), "tools")

	o.vote(o.erin, asked, 2, approve)
	report := o.stats("")
	o.wantCounts(report, "reviewers", "dana edited=1", "erin approved=1")
	o.wantCounts(report, "tools", "joint edited=1")
	o.wantAbout(report, "reviewers/1/median_seconds", time.Hour)
	// It is an hour since the ask, so only the edit can make the approval too quick.
	if query[bool](o.office, `SELECT max(occurred_at) - min(occurred_at) < $2 FROM events WHERE subject = $1 AND seq > (
		SELECT min(seq) FROM events WHERE subject = $1)`, asked.Text("id"), stats.QuickWithin) {
		o.want(report, "reviewers/1/too_quick", "1")
	}
}

func TestStatsTimeDecisionsAndAgeTheBacklog(t *testing.T) {
	o := withStats(newOffice(t))
	for _, hours := range []time.Duration{1, 2, 10} {
		o.decide(o.askEarlier(hours*time.Hour, "refund"), reject).Want(200)
		o.askEarlier(hours*time.Hour, "refund")
		o.askEarlier(20*time.Hour, "flood")
	}
	o.reviewer.Post("/v1/rejections", `{"tool":"flood"}`).Want(200)
	report := o.stats("")
	o.wantCounts(report, "reviewers", "dana rejected=6")
	for _, tally := range []string{"total", "tools/1", "agents/0", "reviewers/0"} {
		o.wantAbout(report, tally+"/median_seconds", 2*time.Hour)
		o.wantAbout(report, tally+"/p90_seconds", 10*time.Hour)
	}
	o.wantAbout(report, "backlog/oldest_seconds", 10*time.Hour)
	o.want(report, "backlog/pending", "3", "backlog/by_age/3", `{"from_seconds":3600,"pending":2}`, "backlog/by_age/4/pending", "1")
}

func TestFindingsNameTheToolAndTheReviewer(t *testing.T) {
	o := withStats(newOffice(t))
	for range 50 {
		asked := o.ask(callsTo("lookup"))
		// However slow the test is, the approval then comes too soon.
		o.exec(`UPDATE approvals SET created_at = created_at + interval '1 hour' WHERE id = $1`, asked.Text("id"))
		o.decide(asked, approve).Want(200)
	}
	o.vote(o.erin, o.askEarlier(time.Minute, "refund"), 1, approve)
	report := o.stats("")
	o.want(report, "findings/0/kind", `"nearly_always_approved"`, "findings/0/name", `"lookup"`, "findings/1/kind", `"too_quick"`,
		"findings/1/name", `"dana"`, "findings/2", "", "reviewers/0/too_quick", "50", "reviewers/1/too_quick", "")
}

func TestPeoplesCancellationsCountAgainstATool(t *testing.T) {
	o := withStats(newOffice(t))
	wipes := callsTo(slices.Repeat([]string{"wipe"}, 50)...)
	o.decide(o.ask(wipes), slices.Repeat([]string{approve}, 50)...).Want(200)
	o.cancel(o.ask(ownThread(wipes))).Want(200)
	o.want(o.stats(""), "findings/0/kind", `"nearly_always_approved"`)

	o.reviewer.Post(pathOf(o.ask(ownThread(wipes)))+"/cancel", "").Want(200)
	report := o.stats("")
	o.wantCounts(report, "tools", "wipe approved=50 cancelled=50 withdrawn=50")
	o.want(report, "total/actions", "150")
	if report.Text("findings/0/kind") == stats.KindNearlyAlwaysApproved {
		t.Errorf("got the findings %s", report.At("findings"))
	}
}

func TestStatsRefuseBadDates(t *testing.T) {
	o := withStats(newOffice(t))
	for _, query := range []string{
		"since=yesterday", "since=2030-02-30", "until=2030-1-1", "until=2030-01-31T00:00:00Z", "until=0000-01-01", "since=9999-01-01",
		"since=2030-01-02&until=2030-01-01", "since=2020-01-01&since=2020-01-02", "from=2020-01-01",
	} {
		o.wantProblem(o.viewer.Get("/v1/stats?"+query), 422, "invalid_parameter")
	}
	o.wantProblem(o.agent.Get("/v1/stats?since=yesterday"), 403, "forbidden")
	o.wantProblem(o.reviewer.Get("/v1/stats"), 403, "forbidden")
}

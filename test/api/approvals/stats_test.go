package approvals

import (
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestStatsCountEachWayOfClosingOnce(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	for _, state := range []string{"pending", "claimed", "revoked", "stale", "cancelled", "superseded", "expired"} {
		reach(ws.Workspace, state, ownThread(refund))
	}
	mixed := ownThread(refundAndPage)
	ws.Decide(ws.Ask(mixed).ID(), edit(`{"amount_cents":1}`), reject).Want(200)
	ws.Ask(changed(mixed)) // Superseding what is closed counts for nothing.
	ws.vote(ws.erin, ws.Ask(ownThread(refund)), 1, `{"type":"respond","message":"Ask finance."}`)

	report := ws.stats("")
	ws.wantCounts(report, "tools", "page_oncall rejected=1", "refund_order approved=3 edited=1 expired=1 responded=1 withdrawn=2")
	ws.wantCounts(report, "agents", "billing approved=3 edited=1 expired=1 rejected=1 responded=1 withdrawn=2")
	ws.wantCounts(report, "reviewers", "dana approved=3 edited=1 rejected=1", "erin responded=1")
	report.WantJSON("total/actions", "9", "backlog/pending", "3", "tools/0/name", `"refund_order"`, "tools/0/approve_rate", "0.375",
		"tools/0/edit_rate", "0.125", "tools/0/expire_rate", "0.125", "tools/1/reject_rate", "1", "findings", "[]")

	withStats(servertest.NewWorkspace(t, ws.Server)).stats("").WantJSON("total/actions", "0", "backlog/pending", "0",
		"tools", "[]", "agents", "[]", "reviewers", "[]", "days", "[]")
}

func TestRulesDecisionsNeverCountAsPeoples(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t)).govern()
	ws.Ask(callsTo("free", "banned"))
	ws.Ask(with(callsTo("banned", "unseen"), "/review_configs/0/allowed_decisions", `["approve"]`))
	ws.PassDeadline(ws.Ask(callsTo("free", "banned", "ignored")).ID())
	ws.askEarlier(time.Hour, "lazy", "free")
	report := ws.stats("")
	ws.wantCounts(report, "tools", "banned denied=3", "free allowed=3", "ignored expired=1", "lazy allowed=1", "unseen denied=1")
	report.WantJSON("reviewers", "[]", "total/allowed_on_timeout", "1", "total/expire_rate", "1", "total/median_seconds", "", "total/too_quick", "")

	ws.Decide(ws.Ask(callsTo("free", "read")).ID(), "null", approve).Want(200)
	report = ws.stats("")
	ws.wantCounts(report, "agents", "billing allowed=5 approved=1 denied=4 expired=1")
	ws.wantCounts(report, "reviewers", "dana approved=1")
}

func TestAGrantsUsesAreSavedReviewsAndNobodysVotes(t *testing.T) {
	for name, governed := range map[string]bool{"no policy": false, "a policy": true} {
		t.Run(name, func(t *testing.T) {
			ws := withStats(servertest.SharedWorkspace(t))
			savedByRules := "0"
			if governed {
				ws.govern().Ask(callsTo("free", "banned"))
				ws.askEarlier(time.Hour, "lazy")
				savedByRules = "2"
			}
			first := ws.askEarlier(10*time.Minute, "read")
			ws.askEarlier(50*time.Minute, "read")
			ws.erin.Post(pathOf(first)+"/decisions", with(batch(approve), "/grant", `{"scope":"agent","waiting":true}`)).Want(200)
			ws.Ask(callsTo("read", "read"))

			report := ws.stats("")
			ws.wantCounts(report, "reviewers", "erin approved=1")
			report.WantJSON("total/saved_by_grants", "3", "total/saved_by_rules", savedByRules, "total/too_quick", "",
				"tools/0/actions", "4", "tools/0/allowed", "3", "tools/0/approved", "1", "tools/0/approve_rate", "1")
			ws.wantAbout(report, "total/p90_seconds", 10*time.Minute)
		})
	}
}

func TestEachVoterInAQuorumGetsTheirOwnVote(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t)).govern()
	asked := ws.askEarlier(time.Hour, "joint")
	ws.vote(ws.Reviewer, asked, 1, edit(`{"amount_cents":2}`))
	ws.wantCounts(ws.stats(""), "reviewers", "dana edited=1")
	ws.wantCounts(ws.stats(""), "tools")

	ws.vote(ws.erin, asked, 2, approve)
	report := ws.stats("")
	ws.wantCounts(report, "reviewers", "dana edited=1", "erin approved=1")
	ws.wantCounts(report, "tools", "joint edited=1")
	ws.wantAbout(report, "reviewers/1/median_seconds", time.Hour)
	// It is an hour since the ask, so only the edit can make the approval too quick.
	if servertest.Query[bool](ws.Workspace, `SELECT max(occurred_at) - min(occurred_at) < $2 FROM events WHERE subject = $1 AND seq > (
		SELECT min(seq) FROM events WHERE subject = $1)`, asked.ID(), stats.QuickWithin) {
		report.WantJSON("reviewers/1/too_quick", "1")
	}
}

func TestStatsTimeDecisionsAndAgeTheBacklog(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	for _, hours := range []time.Duration{1, 2, 10} {
		ws.Decide(ws.askEarlier(hours*time.Hour, "refund").ID(), reject).Want(200)
		ws.askEarlier(hours*time.Hour, "refund")
		ws.askEarlier(20*time.Hour, "flood")
	}
	ws.Reviewer.Post("/v1/rejections", `{"tool":"flood"}`).Want(200)
	report := ws.stats("")
	ws.wantCounts(report, "reviewers", "dana rejected=6")
	for _, tally := range []string{"total", "tools/1", "agents/0", "reviewers/0"} {
		ws.wantAbout(report, tally+"/median_seconds", 2*time.Hour)
		ws.wantAbout(report, tally+"/p90_seconds", 10*time.Hour)
	}
	ws.wantAbout(report, "backlog/oldest_seconds", 10*time.Hour)
	report.WantJSON("backlog/pending", "3", "backlog/by_age/3", `{"from_seconds":3600,"pending":2}`, "backlog/by_age/4/pending", "1")
}

func TestFindingsNameTheToolAndTheReviewer(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	for range 50 {
		asked := ws.Ask(callsTo("lookup"))
		// However slow the test is, the approval then comes too soon.
		ws.Exec(`UPDATE approvals SET created_at = created_at + interval '1 hour' WHERE id = $1`, asked.ID())
		ws.Decide(asked.ID(), approve).Want(200)
	}
	ws.vote(ws.erin, ws.askEarlier(time.Minute, "refund"), 1, approve)
	report := ws.stats("")
	report.WantJSON("findings/0/kind", `"nearly_always_approved"`, "findings/0/name", `"lookup"`, "findings/1/kind", `"too_quick"`,
		"findings/1/name", `"dana"`, "findings/2", "", "reviewers/0/too_quick", "50", "reviewers/1/too_quick", "")
}

func TestPeoplesCancellationsCountAgainstATool(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	wipes := callsTo(slices.Repeat([]string{"wipe"}, 50)...)
	ws.Decide(ws.Ask(wipes).ID(), slices.Repeat([]string{approve}, 50)...).Want(200)
	ws.Cancel(ws.Ask(ownThread(wipes)).ID()).Want(200)
	ws.stats("").WantJSON("findings/0/kind", `"nearly_always_approved"`)

	ws.Reviewer.Post(pathOf(ws.Ask(ownThread(wipes)))+"/cancel", "").Want(200)
	report := ws.stats("")
	ws.wantCounts(report, "tools", "wipe approved=50 cancelled=50 withdrawn=50")
	report.WantJSON("total/actions", "150")
	if report.Text("findings/0/kind") == stats.KindNearlyAlwaysApproved {
		t.Errorf("got the findings %s", report.At("findings"))
	}
}

func TestStatsRefuseBadDates(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	for _, query := range []string{
		"since=yesterday", "since=2030-02-30", "until=2030-1-1", "until=2030-01-31T00:00:00Z", "until=0000-01-01", "since=9999-01-01",
		"since=2030-01-02&until=2030-01-01", "since=2020-01-01&since=2020-01-02", "from=2020-01-01",
	} {
		ws.viewer.Get("/v1/stats?"+query).WantProblem(422, "invalid_parameter")
	}
	ws.Agent.Get("/v1/stats?since=yesterday").WantProblem(403, "forbidden")
	ws.Reviewer.Get("/v1/stats").WantProblem(403, "forbidden")
}

package approvals

import (
	"crypto/rand"
	"strconv"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

const everyDay = "?since=2000-01-01&until=2999-01-01"

// isolatedStatsWorkspace has a database to itself, so that it can have everything counted again.
func isolatedStatsWorkspace(t *testing.T) statsWorkspace {
	return withStats(servertest.IsolatedWorkspace(t))
}

// holdCounting keeps every replica from counting, until the function that it returns is called.
func (ws statsWorkspace) holdCounting() (release func()) {
	ws.Exec(`SELECT pg_advisory_lock(x'6170727300000000'::bigint + id) FROM workspaces WHERE name = $1`, ws.Name)
	return func() { ws.Exec(`SELECT pg_advisory_unlock_all()`) }
}

func (ws statsWorkspace) wantSameOnRecount() {
	ws.T.Helper()
	before := ws.stats(everyDay)
	release := ws.holdCounting()
	ws.Exec(`TRUNCATE stats_cursors, stats_days`)
	release()
	without(ws.stats(everyDay), "/backlog").WantSameAs(without(before, "/backlog"))
}

func TestErasureChangesNoFigure(t *testing.T) {
	ws := isolatedStatsWorkspace(t).govern()
	decided, cancelled := ws.Ask(callsTo("joint")), ws.Ask(callsTo("free", "joint"))
	ws.vote(ws.Reviewer, decided, 1, edit(`{"amount_cents":2}`))
	ws.vote(ws.erin, decided, 2, approve)
	ws.Cancel(cancelled.ID()).Want(200)
	before := ws.stats(everyDay)
	ws.Erase(byID(decided, cancelled))
	wantErased(ws.Workspace, true, decided, cancelled)
	ws.stats(everyDay).WantSameAs(before)
	ws.wantSameOnRecount()
}

func TestTwoReplicasCountEachEventOnce(t *testing.T) {
	ws := isolatedStatsWorkspace(t)
	viewers := []*client{ws.viewer, ws.Replica().WithKey(ws.viewer.Key)}
	for round := range 10 {
		reach(ws.Workspace, "decided", ownThread(refund))
		for _, report := range together(6, func(i int) *response { return getWhenReady(ws.Workspace, viewers[i%2], "/v1/stats") }) {
			report.WantJSON("total/approved", strconv.Itoa(round+1), "reviewers/0/approved", strconv.Itoa(round+1))
		}
	}
}

func TestEventsAreCountedUnaskedAndStatsNeverLagBehind(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	release := ws.holdCounting()
	reach(ws.Workspace, "decided", refund)
	ws.viewer.Get("/v1/stats").WantProblem(503, "unavailable")
	release()
	servertest.Eventually(t, "the background loop", func() bool {
		return servertest.Query[bool](ws.Workspace, `SELECT EXISTS (SELECT FROM stats_days JOIN workspaces w ON w.id = workspace_id WHERE w.name = $1)`, ws.Name)
	})
	ws.stats("").WantJSON("total/approved", "1")
}

func TestAPeriodHoldsBothOfItsEnds(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	release := ws.holdCounting()
	for _, closed := range []string{"2020-02-28 23:59:59Z", "2020-02-29 00:00Z", "2020-03-01 23:59:59Z", "2020-03-02 00:00Z"} {
		id := reach(ws.Workspace, "cancelled", ownThread(refund)).ID()
		ws.Agent.Get("/v1/approvals/" + id + "/events").Want(200) // This seals them.
		ws.Exec(`UPDATE events SET occurred_at = $2::text::timestamptz WHERE subject = $1`, id, closed)
	}
	release()
	ws.wantCounts(ws.stats("?since=2020-02-29&until=2020-03-01"), "days", "2020-02-29 withdrawn=1", "2020-03-01 withdrawn=1")
	ws.stats("?until=2020-02-28").WantJSON("since", `"2020-01-30"`, "tools/0/actions", "1")
	ws.stats("").WantJSON("total/actions", "0")
}

// The names are long enough that counting them takes several batches.
func TestInventedToolsAreBounded(t *testing.T) {
	ws := withStats(servertest.SharedWorkspace(t))
	release := ws.holdCounting()
	reach(ws.Workspace, "decided", ownThread(refund))
	for range 6 {
		tools := make([]string, 250)
		for i := range tools {
			for range 15 {
				tools[i] += rand.Text()
			}
		}
		ws.Cancel(ws.Ask(callsTo(tools...)).ID()).Want(200)
	}
	reach(ws.Workspace, "decided", ownThread(refund))
	release()
	ws.stats("").WantJSON("tools/0/name", `"refund_order"`, "tools/0/actions", "2", "tools/499/actions", "1", "tools/500", "",
		"total/actions", "1502", "agents/0/actions", "1502", "unlisted_actions", "1001")
}

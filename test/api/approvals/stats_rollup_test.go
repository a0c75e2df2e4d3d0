package approvals

import (
	"crypto/rand"
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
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

// recount is kept from what the API says of approvals, and never from their events.
type recount map[string]map[string]int

func (r recount) add(name, outcome string) {
	if r[name] == nil {
		r[name] = map[string]int{}
	}
	r[name][outcome]++
}

func (r recount) rows() (rows []string) {
	for name, counts := range r {
		for _, outcome := range slices.Sorted(maps.Keys(counts)) {
			name += " " + outcome + "=" + strconv.Itoa(counts[outcome])
		}
		rows = append(rows, name)
	}
	slices.Sort(rows)
	return rows
}

func TestTheRollupAgreesWithARecount(t *testing.T) {
	ws := isolatedStatsWorkspace(t)
	random := mathrand.New(mathrand.NewPCG(4, 8))
	agents := map[string]*client{"billing": ws.Agent, "support": ws.As(auth.Agent, "support")}
	voters := map[string]*client{"dana": ws.Reviewer, "erin": ws.erin, "finn": ws.As(auth.Reviewer, "finn")}
	past := map[string]string{"approve": "approved", "edit": "edited", "reject": "rejected", "respond": "responded"}
	byTool, byAgent, byReviewer, ruled := recount{}, recount{}, recount{}, map[string]string{}
	for step := range 120 {
		if step == 30 {
			ws.govern()
			ruled = map[string]string{"free": "allowed", "banned": "denied"}
		}
		tools := []string{"free", "banned", "joint", "plain"}
		random.Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
		tools = tools[:1+random.IntN(3)]
		agent, request := pick(random, "billing", "support"), callsTo(tools...)
		ws.Agent = agents[agent]
		asked := ws.Ask(request)
		for _, voter := range []string{"dana", "erin", "finn"}[random.IntN(2):] {
			seen := ws.Read(asked.ID())
			if seen.Text("status") != "pending" || random.IntN(5) == 0 {
				continue
			}
			ballot := slices.Repeat([]string{"null"}, len(tools))
			for i, tool := range tools {
				if ruled[tool] == "" && seen.At("reviews/"+strconv.Itoa(i)+"/decision") == nil {
					ballot[i] = pick(random, approve, approve, approve, reject, edit(`{"by":"`+voter+`"}`), `{"type":"respond","message":"No."}`)
					byReviewer.add(voter, past[strings.Trim(at(ballot[i], "type"), `"`)])
				}
			}
			ws.vote(voters[voter], asked, amountAt(seen.At("version")), ballot...)
		}
		pick(random, func() { ws.Cancel(asked.ID()) }, func() { ws.PassDeadline(asked.ID()) }, func() { ws.Ask(with(callsTo("next"), "/thread_id", at(request, "thread_id"))) })()

		closed := ws.Read(asked.ID())
		for i, tool := range tools {
			outcome := map[string]string{
				"decided": past[closed.Text("decisions/"+strconv.Itoa(i)+"/type")], "expired": "expired", "cancelled": "withdrawn", "superseded": "withdrawn",
			}[closed.Text("status")]
			if ruled[tool] != "" {
				outcome = ruled[tool]
			}
			byTool.add(tool, outcome)
			byAgent.add(agent, outcome)
		}
		if random.IntN(10) == 0 {
			ws.wantCounts(ws.stats(""), "tools", byTool.rows()...)
		}
	}
	report := ws.stats("")
	ws.wantCounts(report, "tools", byTool.rows()...)
	ws.wantCounts(report, "agents", byAgent.rows()...)
	ws.wantCounts(report, "reviewers", byReviewer.rows()...)
	ws.wantSameOnRecount()
}

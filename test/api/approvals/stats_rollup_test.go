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

// ownStatsOffice has a database to itself, so that it can have everything counted again.
func ownStatsOffice(t *testing.T) statsOffice {
	t.Parallel()
	return withStats(officeOn(t, servertest.Start(t)))
}

// holdCounting keeps every replica from counting, until the function that it returns is called.
func (o statsOffice) holdCounting() (release func()) {
	o.exec(`SELECT pg_advisory_lock(x'6170727300000000'::bigint + id) FROM workspaces WHERE name = $1`, o.workspace)
	return func() { o.exec(`SELECT pg_advisory_unlock_all()`) }
}

func (o statsOffice) wantSameOnRecount() {
	o.t.Helper()
	before := o.stats(everyDay)
	release := o.holdCounting()
	o.exec(`TRUNCATE stats_cursors, stats_days`)
	release()
	o.wantSame(without(o.stats(everyDay), "/backlog"), without(before, "/backlog"))
}

func TestErasureChangesNoFigure(t *testing.T) {
	o := ownStatsOffice(t).govern()
	decided, cancelled := o.ask(callsTo("joint")), o.ask(callsTo("free", "joint"))
	o.vote(o.reviewer, decided, 1, edit(`{"amount_cents":2}`))
	o.vote(o.erin, decided, 2, approve)
	o.cancel(cancelled).Want(200)
	before := o.stats(everyDay)
	o.erase(byID(decided, cancelled))
	o.wantErased(true, decided, cancelled)
	o.wantSame(o.stats(everyDay), before)
	o.wantSameOnRecount()
}

func TestTwoReplicasCountEachEventOnce(t *testing.T) {
	o := ownStatsOffice(t)
	viewers := []*client{o.viewer, o.server.Replica().WithKey(o.viewer.Key)}
	for round := range 10 {
		o.reach("decided", ownThread(refund))
		for _, report := range together(6, func(i int) *response { return o.getWhenReady(viewers[i%2], "/v1/stats") }) {
			o.want(report, "total/approved", strconv.Itoa(round+1), "reviewers/0/approved", strconv.Itoa(round+1))
		}
	}
}

func TestEventsAreCountedUnaskedAndStatsNeverLagBehind(t *testing.T) {
	o := withStats(newOffice(t))
	release := o.holdCounting()
	o.reach("decided", refund)
	o.wantProblem(o.viewer.Get("/v1/stats"), 503, "unavailable")
	release()
	servertest.Eventually(t, "the background loop", func() bool {
		return query[bool](o.office, `SELECT EXISTS (SELECT FROM stats_days JOIN workspaces w ON w.id = workspace_id WHERE w.name = $1)`, o.workspace)
	})
	o.want(o.stats(""), "total/approved", "1")
}

func TestAPeriodHoldsBothOfItsEnds(t *testing.T) {
	o := withStats(newOffice(t))
	release := o.holdCounting()
	for _, closed := range []string{"2020-02-28 23:59:59Z", "2020-02-29 00:00Z", "2020-03-01 23:59:59Z", "2020-03-02 00:00Z"} {
		id := o.reach("cancelled", ownThread(refund)).Text("id")
		o.agent.Get("/v1/approvals/" + id + "/events").Want(200) // This seals them.
		o.exec(`UPDATE events SET occurred_at = $2::text::timestamptz WHERE subject = $1`, id, closed)
	}
	release()
	o.wantCounts(o.stats("?since=2020-02-29&until=2020-03-01"), "days", "2020-02-29 withdrawn=1", "2020-03-01 withdrawn=1")
	o.want(o.stats("?until=2020-02-28"), "since", `"2020-01-30"`, "tools/0/actions", "1")
	o.want(o.stats(""), "total/actions", "0")
}

// The names are long enough that counting them takes several batches.
func TestInventedToolsAreBounded(t *testing.T) {
	o := withStats(newOffice(t))
	release := o.holdCounting()
	o.reach("decided", ownThread(refund))
	for range 6 {
		tools := make([]string, 250)
		for i := range tools {
			for range 15 {
				tools[i] += rand.Text()
			}
		}
		o.cancel(o.ask(callsTo(tools...))).Want(200)
	}
	o.reach("decided", ownThread(refund))
	release()
	o.want(o.stats(""), "tools/0/name", `"refund_order"`, "tools/0/actions", "2", "tools/499/actions", "1", "tools/500", "",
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
	o := ownStatsOffice(t)
	random := mathrand.New(mathrand.NewPCG(4, 8))
	agents := map[string]*client{"billing": o.agent, "support": o.as(auth.Agent, "support")}
	voters := map[string]*client{"dana": o.reviewer, "erin": o.erin, "finn": o.as(auth.Reviewer, "finn")}
	past := map[string]string{"approve": "approved", "edit": "edited", "reject": "rejected", "respond": "responded"}
	byTool, byAgent, byReviewer, ruled := recount{}, recount{}, recount{}, map[string]string{}
	for step := range 120 {
		if step == 30 {
			o.govern()
			ruled = map[string]string{"free": "allowed", "banned": "denied"}
		}
		tools := []string{"free", "banned", "joint", "plain"}
		random.Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
		tools = tools[:1+random.IntN(3)]
		agent, request := pick(random, "billing", "support"), callsTo(tools...)
		o.agent = agents[agent]
		asked := o.ask(request)
		for _, voter := range []string{"dana", "erin", "finn"}[random.IntN(2):] {
			seen := o.read(asked)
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
			o.vote(voters[voter], asked, amountAt(seen.At("version")), ballot...)
		}
		pick(random, func() { o.cancel(asked) }, func() { o.passDeadline(asked) }, func() { o.ask(with(callsTo("next"), "/thread_id", at(request, "thread_id"))) })()

		closed := o.read(asked)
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
			o.wantCounts(o.stats(""), "tools", byTool.rows()...)
		}
	}
	report := o.stats("")
	o.wantCounts(report, "tools", byTool.rows()...)
	o.wantCounts(report, "agents", byAgent.rows()...)
	o.wantCounts(report, "reviewers", byReviewer.rows()...)
	o.wantSameOnRecount()
}

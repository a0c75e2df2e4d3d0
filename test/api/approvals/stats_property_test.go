//go:build e2e

package approvals

import (
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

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

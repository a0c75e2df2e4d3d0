package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

const callsPerThread = 12

// seedDecisions writes decided approvals straight into the tables, 20 seconds apart. They have no
// events, which suggesting reads only for erased approvals.
func seedDecisions(ctx context.Context, sql *pgx.Conn, count int) error {
	var workspaceID, agentID int64
	if err := sql.QueryRow(ctx, `SELECT w.id, p.id FROM workspaces w JOIN principals p ON p.workspace_id = w.id WHERE w.name = $1 AND p.name = 'agent'`,
		historyWorkspace).Scan(&workspaceID, &agentID); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	salt := make([]byte, 32)
	var approvals, requests, answers [][]any
	for n := range count {
		id := ids.Approval.New()
		asked := time.Now().Add(time.Duration(n-count) * 20 * time.Second)
		closed := asked.Add(time.Duration(random.IntN(15_000)) * time.Millisecond)
		call := inventCall(random)
		request := approval.Request{
			ThreadID: fmt.Sprint("thread-", n/callsPerThread), InterruptID: id, Dialect: "langchain",
			Actions: []approval.Action{{Name: call.Name, Args: []byte(call.Args), Allowed: approval.DecisionTypes()}},
		}
		answer := approval.ResponseContent{Decisions: []approval.Decision{{Type: approval.DecisionType(call.Decision)}}}
		decider := fmt.Sprint("reviewer-", random.IntN(20))
		approvals = append(approvals, []any{
			workspaceID, id, agentID, "decided", 2, request.Tools(), answer.DecisionTypes(), []string{decider}, asked, asked.Add(time.Hour), closed,
		})
		requests = append(requests, []any{workspaceID, id, agentID, request.ThreadID, id, id, []string{}, salt, toJSON(request)})
		answers = append(answers, []any{workspaceID, id, 2, salt, toJSON(answer)})
	}
	for _, table := range []struct {
		name, columns string
		rows          [][]any
	}{
		{"approvals", "workspace_id id agent_id status revision tools decision_types decided_by created_at expires_at closed_at", approvals},
		{"approval_requests", "workspace_id approval_id agent_id thread_id interrupt_id digest masked_names salt body", requests},
		{"approval_answers", "workspace_id approval_id revision salt body", answers},
	} {
		if _, err := sql.CopyFrom(ctx, pgx.Identifier{table.name}, strings.Fields(table.columns), pgx.CopyFromRows(table.rows)); err != nil {
			return err
		}
	}
	_, err := sql.Exec(ctx, `VACUUM ANALYZE approvals, approval_requests, approval_answers`)
	return err
}

// inventCall draws from 28 tools. About one call in nine is rejected, some for a reason and some at random.
func inventCall(random *rand.Rand) recordedCall {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	prose := func(most int) string {
		return strings.Repeat(pick("Lorem ipsum ", "dolor sit ", "amet "), 1+random.IntN(most))
	}
	id := fmt.Sprint(random.IntN(1_000_000))
	file := fmt.Sprintf("/app/%s/part%d/file%s.go", pick("src", "test", "docs"), random.IntN(40), id)
	type args = map[string]any
	call := func(name string, values args, rejected bool) recordedCall {
		decision := "approve"
		if rejected {
			decision = "reject"
		}
		return recordedCall{Name: name, Args: toJSON(values), Decision: decision}
	}

	switch kind := random.IntN(20); {
	case kind < 4:
		command := pick("git status", "ls -la "+file, "cat "+file+" | head -50", "grep -rn x"+id+" /app/src", "cd /app && go test ./... -run T"+id,
			"git commit -m 'Change "+id+"'", "python3 script"+id+".py", "rm -rf /app/build/"+id)
		return call("bash", args{"command": command, "description": prose(5)}, strings.HasPrefix(command, "rm"))
	case kind < 6:
		system := random.IntN(10) == 0
		if system {
			file = "/etc/app/" + id + ".conf"
		}
		return call("write_file", args{"path": file, "content": prose(600)}, system)
	case kind < 7:
		host := pick("docs.example.com", "api.example.com", "status.example.org", "host"+id+".example.net")
		return call("fetch", args{"method": "GET", "url": "https://" + host + "/page/" + id}, strings.HasSuffix(host, ".net"))
	case kind < 8:
		query := pick("SELECT name, total FROM orders JOIN users USING (user_id) WHERE id = ", "SELECT count(*) FROM events WHERE seq > ", "DELETE FROM carts WHERE id = ")
		return call("run_sql", args{"query": query + id}, strings.HasPrefix(query, "DELETE"))
	case kind < 10:
		cents := int(4000 * random.ExpFloat64())
		return call("refund", args{"order_id": id, "amount_cents": cents, "currency": "EUR", "reason": prose(10)}, cents > 10_000)
	case kind < 12:
		tier := pick("web", "worker", "cache", "database")
		values := args{"tier": tier, "replicas": random.IntN(30), "region": fmt.Sprint("region-", random.IntN(12)), "ticket": id}
		return call(pick("scale", "resize"), values, tier == "database")
	case kind < 14:
		values := args{"record": id, "team": fmt.Sprint("team-", random.IntN(50)), "priority": random.IntN(5), "size": random.IntN(1000), "note": prose(40)}
		return call(pick("update_record", "assign", "send_message"), values, random.IntN(10) == 0)
	}
	return call(fmt.Sprint("get_report_", random.IntN(18)), args{"id": id, "filter": args{"text": prose(8), "limit": random.IntN(100)}}, false)
}

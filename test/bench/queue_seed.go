package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	queueWorkspace = "queue"
	seededDeploys  = 10
)

const queuePolicy = `{"rules":[
	{"name":"refunds","tools":["refund_order"],"effect":"review","reviewers":["finance"]},
	{"name":"deploys","tools":["deploy"],"effect":"review","reviewers":["on-call"]}]}`

// The copies are older than their original, a second apart. They have no events, which the queue never reads.
const copyApproval = `
	WITH copies AS (SELECT * FROM unnest($2::text[]) WITH ORDINALITY c (id, n)), requests AS (
		INSERT INTO approval_requests (workspace_id, approval_id, agent_id, thread_id, interrupt_id, digest, salt, body)
		SELECT workspace_id, c.id, agent_id, c.id, interrupt_id, digest, salt, body FROM approval_requests, copies c WHERE approval_id = $1
	)
	INSERT INTO approvals (workspace_id, id, agent_id, tools, policy_version, open_to, closed_to, created_at, expires_at)
	SELECT workspace_id, c.id, agent_id, tools, policy_version, open_to, closed_to,
	       created_at - make_interval(secs => cardinality($2) + 1 - n), expires_at
	FROM approvals a, copies c WHERE a.id = $1`

// seedQueue leaves this many pending. The newest few are deploys, and it returns how many. The rest
// are copies of a refund that came through the API, so their bodies and audiences are real.
func seedQueue(ctx context.Context, rig *rig, server *replica, pending int) (deploys int, err error) {
	client, err := dial(server.address, rig.adminKey)
	if err != nil {
		return 0, err
	}
	defer client.close()
	if _, err := client.call(http.MethodPut, "/v1/policy", queuePolicy, `"version"`); err != nil {
		return 0, err
	}
	client.key = rig.agentKey
	refund, err := askFor(client, "refund_order")
	if err != nil {
		return 0, err
	}
	for ; deploys < min(seededDeploys, pending-1); deploys++ {
		if _, err := askFor(client, "deploy"); err != nil {
			return 0, err
		}
	}
	copies := make([]string, pending-deploys-1)
	for i := range copies {
		copies[i] = ids.Approval.New()
	}
	if _, err := rig.sql.Exec(ctx, copyApproval, refund, copies); err != nil {
		return 0, err
	}
	// This upkeep would otherwise be charged to the first calls.
	if _, err := rig.sql.Exec(ctx, `VACUUM ANALYZE approvals, approval_requests`); err != nil {
		return 0, err
	}
	_, err = rig.sql.Exec(ctx, `CHECKPOINT`)
	return deploys, err
}

// askFor names somebody in requested_for, which fills closed_to.
func askFor(agent *connection, tool string) (id string, err error) {
	reply, err := agent.call(http.MethodPost, "/v1/approvals", `{"thread_id":"`+rand.Text()+`","interrupt_id":"i1","requested_for":"mara@example.com",`+
		`"action_requests":[{"name":"`+tool+`","args":`+refundArgs(randomText(payloadBytes))+`}],`+
		`"review_configs":[{"action_name":"`+tool+`","allowed_decisions":["approve","edit","reject"]}]}`, `"status":"pending"`)
	var created struct{ ID string }
	if err == nil {
		err = json.Unmarshal(reply, &created)
	}
	return created.ID, err
}

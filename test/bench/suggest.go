package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	seedingClients = 16
	callsPerThread = 12
)

// reportSuggest times proposing rules from a long history, each round on a fresh replica.
func reportSuggest(ctx context.Context, rig *rig, o options) error {
	workspace, err := rig.inWorkspace(ctx, "history")
	if err != nil {
		return err
	}
	if err := seedDecisions(ctx, workspace, o.history); err != nil {
		return err
	}
	var seconds []float64
	var peak byteCount
	var got suggestions
	for range o.rounds {
		server, err := rig.serve(ctx)
		if err != nil {
			return err
		}
		start := time.Now()
		got, err = workspace.suggest(server)
		seconds = append(seconds, time.Since(start).Seconds())
		peak = max(peak, peakMemory(server.cmd.Process.Pid))
		server.stop()
		if err != nil {
			return err
		}
	}
	fmt.Printf("\nProposing %d rules from %d approvals: median %.1f s and slowest %.1f s of %d runs, and the replica peaks at %s\n",
		len(got.Proposals), o.history, quantile(seconds, .5), quantile(seconds, 1), o.rounds, peak)
	return nil
}

// seedDecisions asks and decides through the API, so that every approval has arguments of its own.
func seedDecisions(ctx context.Context, rig *rig, approvals int) error {
	server, err := rig.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	clients, running := errgroup.WithContext(ctx)
	for client := range seedingClients {
		clients.Go(func() error {
			pair, err := rig.connect(server, server)
			if err != nil {
				return err
			}
			defer pair.close()
			random := rand.New(rand.NewPCG(uint64(client), 0))
			for n := client; n < approvals && err == nil && running.Err() == nil; n += seedingClients {
				call := inventCall(random)
				call.Thread = fmt.Sprint("thread-", n/callsPerThread)
				_, err = pair.review(call, n)
			}
			return err
		})
	}
	if err := clients.Wait(); err != nil {
		return err
	}
	_, err = rig.sql.Exec(ctx, `VACUUM ANALYZE`)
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

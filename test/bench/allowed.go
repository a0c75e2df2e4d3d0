package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
)

const (
	allowedClients = 16
	plainPolicy    = `{"rules":[{"name":"invoices","tools":["write_invoice"],"effect":"allow"}]}`
	budgetPolicy   = `{"rules":[{"name":"invoices","tools":["write_invoice"],"effect":"allow",` +
		`"budget":{"within":"1h","calls":1000000000,"sum":"args.amount_cents","max":1e15}}]}`
	grantPolicy = `{"rules":[{"name":"invoices","tools":["write_invoice"],"effect":"review","grants":"8h"}]}`
	grantBallot = `{"decisions":[{"type":"approve"}],"grant":{"covers":"similar","scope":"agent","uses":1000000}}`
)

// reportAllowed compares three workspaces on one replica. All of a workspace's calls take from one budget or
// one grant, which is the worst case for its lock.
func reportAllowed(ctx context.Context, r *rig, o options) error {
	server, err := r.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	sides := map[string]*rig{}
	for name, policy := range map[string]string{"rule": plainPolicy, "budget": budgetPolicy, "grant": grantPolicy} {
		if sides[name], err = r.inWorkspace(ctx, "by-"+name); err != nil {
			return err
		}
		if err := sides[name].callAsAdmin(server, http.MethodPut, "/v1/policy", policy); err != nil {
			return err
		}
	}
	if err := giveGrant(sides["grant"], server); err != nil {
		return err
	}

	rates, err := interleave(ctx, server, allowedClients, o, (*pair).askAllowed, sides["rule"], sides["budget"], sides["grant"])
	if err != nil {
		return err
	}
	fmt.Printf("\nAllowed calls a second at %d clients: medians of %d interleaved runs of %s, with the range of the ratios\n%8s %10s   %s\n",
		allowedClients, o.rounds, o.each, "under a", "approvald", "plain allow rule")
	for _, name := range []string{"budget", "grant"} {
		fmt.Printf("%8s %10.0f   %s\n", name, quantile(rates[sides[name]], .5), compare(rates[sides[name]], rates[sides["rule"]]))
	}
	return nil
}

func giveGrant(rig *rig, server *replica) error {
	pair, err := rig.connect(server, server)
	if err != nil {
		return err
	}
	defer pair.close()
	path, err := pair.askToWrite("pending")
	if err == nil {
		_, err = pair.reviewer.call(http.MethodPost, path+"/decisions", grantBallot, `"status":"decided"`)
	}
	return err
}

func (p *pair) askAllowed() error {
	_, err := p.askToWrite("decided")
	return err
}

func (p *pair) askToWrite(wantStatus string) (string, error) {
	return p.agent.ask("write_invoice", `{"path":"/srv/out/`+rand.Text()+`.txt","amount_cents":4200,"content":"`+p.payload+`"}`, wantStatus)
}

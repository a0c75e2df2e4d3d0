package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const policyRules = 100

// reportPolicy compares two workspaces on one replica, of which only one has a policy.
func reportPolicy(ctx context.Context, rig *rig, o options) error {
	plain, err := rig.inWorkspace(ctx, "plain")
	if err != nil {
		return err
	}
	ruled, err := rig.inWorkspace(ctx, "ruled")
	if err != nil {
		return err
	}
	server, err := rig.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	if err := applyPolicy(ruled, server); err != nil {
		return err
	}

	fmt.Printf("\nCycles a second under a policy: medians of %d interleaved runs of %s, with the range of the ratios\n%8s %10s   %s\n",
		o.rounds, o.each, "clients", fmt.Sprint(policyRules, " rules"), "no policy")
	for _, clients := range o.clients {
		rates, err := interleave(ctx, server, clients, o, (*pair).cycleAtOnce, plain, ruled)
		if err != nil {
			return err
		}
		fmt.Printf("%8d %10.0f   %s\n", clients, quantile(rates[ruled], .5), compare(rates[ruled], rates[plain]))
	}
	return nil
}

// interleave warms each side up, and then swaps their order every round, since the tables keep growing.
func interleave(ctx context.Context, server *replica, clients int, o options, step func(*pair) error, sides ...*rig) (map[*rig][]float64, error) {
	for _, side := range sides {
		if _, err := rateOf(ctx, side, server, clients, time.Second, step); err != nil {
			return nil, err
		}
	}
	rates := map[*rig][]float64{}
	for range o.rounds {
		for _, side := range sides {
			rate, err := rateOf(ctx, side, server, clients, o.each, step)
			if err != nil {
				return nil, err
			}
			rates[side] = append(rates[side], rate)
		}
		slices.Reverse(sides)
	}
	return rates, nil
}

// applyPolicy has every rule match the tool and evaluate both sides of its own condition. Only the last one's holds.
func applyPolicy(rig *rig, server *replica) error {
	const rule = `{"name":"%s","tools":["refund_*"],"when":"args.amount_cents > %d && args.amount_cents < %d","effect":"%s"}`
	var rules []string
	for i := range policyRules - 1 {
		rules = append(rules, fmt.Sprintf(rule, fmt.Sprint("band-", i), 10*i, 10*i+10, "allow"))
	}
	rules = append(rules, fmt.Sprintf(rule, "the-last", 1000, 10_000, "review"))

	admin, err := dial(server.address, rig.adminKey)
	if err != nil {
		return err
	}
	defer admin.close()
	if _, err := admin.call(http.MethodPut, "/v1/policy", `{"rules":[`+strings.Join(rules, ",")+`]}`, `"version":1`); err != nil {
		return err
	}
	pair, err := rig.connect(server, server)
	if err != nil {
		return err
	}
	defer pair.close()
	path, err := pair.agent.create(pair.payload)
	if err == nil {
		_, err = pair.reviewer.call(http.MethodGet, path, "", `"name":"the-last"`)
	}
	return err
}

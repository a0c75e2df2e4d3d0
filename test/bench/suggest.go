package main

import (
	"context"
	"fmt"
	"time"
)

const historyWorkspace = "history"

// reportSuggest times proposing rules from a long history, each round on a fresh replica.
func reportSuggest(ctx context.Context, rig *rig, o options) error {
	workspace, err := rig.inWorkspace(ctx, historyWorkspace)
	if err != nil {
		return err
	}
	if err := seedDecisions(ctx, rig.sql, o.history); err != nil {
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

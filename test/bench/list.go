package main

import (
	"context"
	"fmt"
	"strings"
)

// reportList has the command line list every pending approval.
func reportList(ctx context.Context, rig *rig, o options) error {
	rig, err := rig.inWorkspace(ctx, "list")
	if err != nil {
		return err
	}
	server, err := rig.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	if _, err := seedQueue(ctx, rig, server, o.pending); err != nil {
		return err
	}
	fmt.Printf("\nPeak memory of listing %d approvals\n", o.pending)
	for _, command := range []string{"list --json", "list --limit 0"} {
		peak, err := rig.runAsReviewer(ctx, server, strings.Fields(command)...)
		if err != nil {
			return err
		}
		fmt.Printf("%-16s %9s\n", command, peak)
	}
	return nil
}

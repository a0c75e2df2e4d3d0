package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	// The shell is frozen meanwhile.
	lookupTimeout = 2 * time.Second
	offeredIDs    = 50
)

// addCompletion adds to what cobra completes by itself, which is the names of commands and flags.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion": // Cobra would print help and exit 0, and that would be saved as the script.
			cmd.RunE = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
		case "approve", "reject", "decide", "cancel":
			cmd.ValidArgsFunction = completeID(approvald.ListOptions{Statuses: []string{"pending"}})
		case "revoke":
			cmd.ValidArgsFunction = completeID(approvald.ListOptions{Statuses: []string{"decided"}, Execution: approvald.ExecutionUnclaimed})
		case "show":
			cmd.ValidArgsFunction = completeID(approvald.ListOptions{NewestFirst: true})
		}
	}
	completeChoices(root, map[string][]string{
		"role":       {"agent", "reviewer", "viewer", "admin"},
		"status":     {"pending", "decided", "expired", "cancelled", "superseded", "revoked", "stale"},
		"execution":  {"unclaimed", "unknown", "reported"},
		"grant":      {"same", "similar"},
		"scope":      {"thread", "agent"},
		"order":      {"asc", "desc"},
		"log-level":  {"debug", "info", "warn", "error"},
		"log-format": {"json", "text"},
	})
}

func completeChoices(cmd *cobra.Command, byFlag map[string][]string) {
	for flag, choices := range byFlag {
		// It fails where the command has no such flag, or completes that by itself.
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
	for _, child := range cmd.Commands() {
		completeChoices(child, byFlag)
	}
}

// completeID offers the ids of approvals at the service that the environment names.
func completeID(which approvald.ListOptions) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		client, err := approvald.FromEnv(approvald.WithRetryWindow(0))
		if err != nil || len(args) > 0 || cmd.Flags().Changed("url") || cmd.Flags().Changed("key") {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), lookupTimeout)
		defer cancel()
		var offers []cobra.Completion
		for approval, err := range client.List(ctx, which) {
			if err != nil {
				break
			}
			// The agent's own text, tool names included, is kept away from the shell.
			about := fmt.Sprintf("%s, asked %s", approval.Status, approval.CreatedAt.Local().Format(time.DateTime))
			if offers = append(offers, cobra.CompletionWithDesc(approval.ID, about)); len(offers) == offeredIDs {
				break
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

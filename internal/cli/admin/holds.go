package admin

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/transport/rest"
)

func holdsCommand() *cobra.Command {
	return commandGroup("holds", "Place, list and release legal holds, which keep content from erasure", placeHoldCommand(),
		inWorkspace(listCommand("List holds"), announceLocation(listHolds)),
		inWorkspace(&cobra.Command{Use: "release ID", Short: "Release a hold", Args: cobra.ExactArgs(1)},
			announceLocation(func(cmd *cobra.Command, op operator, args []string) error {
				if err := op.service.Erasures.ReleaseHold(cmd.Context(), op.caller, args[0]); err != nil {
					return err
				}
				cmd.PrintErrf("Released %s.\n", args[0])
				return nil
			})))
}

func placeHoldCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "place --reason TEXT [ID...]", Short: "Hold approvals, later ones included, and print the hold's id"}
	selected := addSelector(cmd)
	cmd.Flags().Bool("everything", false, "every approval in the workspace")
	reason := cmd.Flags().String("reason", "", "`text` that says why, such as a case number")
	_ = cmd.MarkFlagRequired("reason")
	return inWorkspace(cmd, announceLocation(func(cmd *cobra.Command, op operator, args []string) error {
		selector, err := selected(args)
		if err != nil {
			return err
		}
		hold, err := op.service.Erasures.PlaceHold(cmd.Context(), op.caller, erasure.LegalHold{Selector: selector, Reason: *reason})
		if err != nil {
			return err
		}
		cmd.PrintErrln(describeCoverage(hold))
		_, err = fmt.Fprintln(cmd.OutOrStdout(), hold.ID)
		return err
	}))
}

func describeCoverage(hold erasure.LegalHold) string {
	const holdsNothing = " The hold is placed, but so far it holds nothing."
	switch {
	case hold.Approvals == 1:
		return "The hold covers 1 approval now."
	case hold.Approvals > 1:
		return fmt.Sprintf("The hold covers %d approvals now.", hold.Approvals)
	case len(hold.ApprovalIDs) > 0:
		return "All that matched is already erased. The hold is placed, but it holds nothing."
	case hold.Everything:
		return "Nothing matched: no approval in this workspace has content." + holdsNothing
	}
	return nothingMatched(hold.Selector) + holdsNothing
}

func listHolds(cmd *cobra.Command, op operator, _ []string) error {
	holds, err := op.service.Erasures.Holds(cmd.Context(), op.caller)
	if err != nil {
		return err
	}
	return printList(cmd, rest.HoldList(holds), []string{"ID", "PLACED", "BY", "SELECTS", "APPROVALS", "REASON"}, holds, func(h erasure.LegalHold) []string {
		selects := strings.TrimSpace(h.Ways()[0] + " " + strings.Join(h.ApprovalIDs, " ") + h.ThreadID + h.Label.String())
		return []string{h.ID, h.CreatedAt.UTC().Format(time.RFC3339), h.CreatedBy, selects, strconv.Itoa(h.Approvals), h.Reason}
	})
}

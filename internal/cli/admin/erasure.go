package admin

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/transport/rest"
)

// addSelector gives a command the ways to pick approvals, and returns how to read them.
func addSelector(cmd *cobra.Command) func(approvalIDs []string) (erasure.Selector, error) {
	threadID := cmd.Flags().StringArray("thread-id", nil, "every approval of the thread with this `id`, whichever agent's")
	labels := cmd.Flags().StringArray("label", nil, "every approval with this `label`, as KEY=VALUE, or as KEY:VALUE if it holds no =")
	return func(approvalIDs []string) (erasure.Selector, error) {
		everything, _ := cmd.Flags().GetBool("everything")
		selector := erasure.Selector{ApprovalIDs: approvalIDs, ThreadID: strings.Join(*threadID, ""), Everything: everything}
		selector.Label = label.ParseTyped(strings.Join(*labels, ""))
		if len(selector.Ways()) != 1 || len(*threadID)+len(*labels) > 1 {
			return selector, errors.New("select in exactly one way: approvals' ids, one --thread-id or one --label")
		}
		return selector, nil
	}
}

// nothingMatched shows how a label was read, since that is the likely mistake.
func nothingMatched(selector erasure.Selector) string {
	switch {
	case selector.ThreadID != "":
		return fmt.Sprintf("Nothing matched: no approval is in the thread %q.", selector.ThreadID)
	case selector.Label.Key != "":
		key, value, _ := selector.Label.Split()
		return fmt.Sprintf("Nothing matched: no approval has the label with the key %q and the value %q.", key, value)
	case selector.Label.Pair != "":
		return fmt.Sprintf("Nothing matched: no approval has the label %q, read as KEY:VALUE.", selector.Label.Pair)
	}
	return "Nothing matched: no approval has any of these ids."
}

func eraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase [ID...]", Short: "Erase the content of closed approvals, for good",
		Long: "Erase the content of closed approvals, for good. Their facts and the audit chain stay.\n" +
			"It exits 1 if a selected approval was not found, or is pending or held and so keeps its content.",
		Example: "  approvald erase --label customer=c-42 --dry-run",
	}
	selected := addSelector(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "only say what would be erased")
	cmd.Flags().Bool("json", false, "print JSON")
	return inWorkspace(cmd, announceLocation(func(cmd *cobra.Command, op operator, args []string) error {
		selector, err := selected(args)
		if err != nil {
			return err
		}
		report, err := op.service.Erasures.Erase(cmd.Context(), op.caller, selector, *dryRun)
		if err != nil {
			return err
		}
		if len(report.Items) == 0 {
			cmd.PrintErrln(nothingMatched(selector), "What was erased earlier can be found only by id.")
		}
		return printReport(cmd, report)
	}))
}

func printReport(cmd *cobra.Command, report erasure.Report) error {
	did := "erased"
	if report.DryRun {
		did = "would be erased"
	}
	if err := printList(cmd, rest.ErasureReport(report), []string{"ID", "AGENT", "RESULT"}, report.Items, func(item erasure.Item) []string {
		if item.Result == erasure.Erased {
			return []string{item.ID, item.Agent, did}
		}
		return []string{item.ID, item.Agent, strings.ReplaceAll(string(item.Result), "_", " ")}
	}); err != nil {
		return err
	}
	cmd.PrintErrf("%d %s.\n", report.Counts[erasure.Erased], did)
	held := report.Counts[erasure.Held]
	pending := report.Counts[erasure.Pending]
	missing := report.Counts[erasure.NotFound]
	if held+pending+missing > 0 {
		return fmt.Errorf("not erased: %d under a legal hold, %d still pending, %d not found", held, pending, missing)
	}
	return nil
}

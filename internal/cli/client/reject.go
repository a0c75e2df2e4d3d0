package client

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

var rejectionFilters = []string{"agent", "tool", "thread-id", "label", "created-after", "created-before"}

type rejectFlags struct {
	voteFlags
	rejection approvald.Rejection
	labels    []string
}

func rejectCommand() *cobra.Command {
	var f rejectFlags
	cmd := &cobra.Command{
		Use:   "reject {ID | FILTER... | --everything}",
		Short: "Reject an approval, or all the pending ones that match a filter",
		Long: `Reject with a reviewer's or an admin's key.

With an ID, it rejects every action of that approval that is yours to decide. It says if another
action is approved and may still run; "approvald cancel" stops a whole pending batch.

With filters, it closes every pending approval that matches them all, and lists those. One that you
cannot reject in full is cancelled. Look first with --dry-run, which counts all that match and lists
up to 1,000. An empty filter is refused, so that an unset variable cannot widen it. There is no way to
approve in bulk.`,
		Example: `  approvald reject "$ID" -m "Ask finance first."
  approvald reject --agent billing --created-after 2h --dry-run
  approvald reject --agent billing --created-after 2h -m "Refunds are on hold."`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&f.rejection.Message, "message", "m", "", "`text` that tells the agent why, and what to do instead")
	flags.Func("agent", "all from the agent of this `name`", setOnce(&f.rejection.Agent))
	flags.Func("tool", "all with an action of this `name`", setOnce(&f.rejection.Tool))
	flags.Func("thread-id", "all in the thread with this `id`", setOnce(&f.rejection.ThreadID))
	flags.StringArrayVar(&f.labels, "label", nil, "all with this `key=value` label; repeat it to require several")
	flags.Var(timeFlag{&f.rejection.CreatedAfter}, "created-after", "all created after this `time`: RFC 3339, a date (midnight UTC) or an age such as 2h")
	flags.Var(timeFlag{&f.rejection.CreatedBefore}, "created-before", "all created before this `time`")
	flags.BoolVar(&f.rejection.Everything, "everything", false, "all that are pending in the workspace")
	flags.BoolVar(&f.rejection.DryRun, "dry-run", false, "list what the filters would close, and close nothing")
	return cmd
}

func (f *rejectFlags) run(cmd *cobra.Command, args []string) error {
	filtered := slices.ContainsFunc(rejectionFilters, cmd.Flags().Changed)
	inBulk := filtered || f.rejection.Everything
	switch {
	case len(args) > 0 && (inBulk || f.rejection.DryRun):
		return errors.New("an id cannot go with a filter, --everything or --dry-run")
	case len(args) == 0 && !inBulk:
		return errors.New("give one approval's id, a filter such as --agent, or --everything")
	case filtered && f.rejection.Everything:
		return errors.New("--everything cannot go with a filter")
	case inBulk && f.version != 0:
		return errors.New("--version needs one approval's id")
	case inBulk:
		return f.rejectMatching(cmd)
	}
	if err := oneID(cmd, args); err != nil {
		return err
	}
	return f.rejectAll(cmd, args[0], f.rejection.Message)
}

func (f *rejectFlags) rejectMatching(cmd *cobra.Command) (err error) {
	if f.rejection.Labels, err = parseLabels(f.labels); err != nil {
		return err
	}
	client, err := f.connect()
	if err != nil {
		return err
	}
	report, err := client.RejectMatching(cmd.Context(), f.rejection)
	if err != nil && len(report.Items) == 0 {
		return err
	}
	if err != nil {
		err = fmt.Errorf("some may be left, so run this again: %w", err)
	}
	if f.json {
		return errors.Join(err, output.JSON(cmd.OutOrStdout(), report))
	}
	return errors.Join(err, printRejections(cmd, report))
}

func printRejections(cmd *cobra.Command, report approvald.RejectionReport) error {
	if len(report.Items) == 0 {
		note(cmd, "No pending approvals match.")
		return nil
	}
	header := []string{"ID", "RESULT", "AGENT", "TOOLS"}
	summary := fmt.Sprintf("Rejected %d and cancelled %d.", report.Rejected, report.Cancelled)
	if report.DryRun {
		header[1] = "WOULD BE"
		summary = fmt.Sprintf("Nothing was closed. Without --dry-run, this closes %s.", count(report.Matched, "approval"))
		if report.HasMore {
			summary += fmt.Sprintf(" These are the first %d.", len(report.Items))
		}
	}
	rows := make([][]string, len(report.Items))
	for i, item := range report.Items {
		rows[i] = []string{item.ID, item.Result, nameCell(item.Agent), output.Truncate(safe(join(item.Tools)), pipedSummaryColumns)}
	}
	page := newSheet(cmd.OutOrStdout())
	page.table(header, rows)
	page.line("\n" + summary)
	return page.flush()
}

package client

import (
	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

func showCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show an approval, with its arguments in full, its outcomes and its timeline",
		Long: `Show an approval with any key: all that was asked, however long, and its votes, decisions, outcomes
and timeline. --json prints the approval without the timeline.

The arguments are what will run. The description and the context are only the agent's own claims.
Hidden characters appear as code points, such as <U+202E>, with a warning.`,
		Example: `  approvald show "$ID"`,
		Args:    oneID,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, approval, err := flags.fetch(cmd, args[0])
			if err != nil {
				return err
			}
			if flags.json {
				return output.JSON(cmd.OutOrStdout(), approval.Raw)
			}
			return show(newSheet(cmd.OutOrStdout()), approval, readTimeline(cmd, client, approval.ID))
		},
	}
	flags.register(cmd)
	return cmd
}

func show(page *sheet, approval *approvald.Approval, timeline []approvald.Event) error {
	describeHeader(page, approval)
	for index := range approval.ActionRequests {
		describeAction(page, approval, index)
	}
	if approval.ErasedAt != nil {
		describeErasedActions(page, approval)
	}
	describeTimeline(page, timeline)
	return page.flush()
}

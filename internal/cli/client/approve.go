package client

import (
	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
)

func approveCommand() *cobra.Command {
	var flags voteFlags
	cmd := &cobra.Command{
		Use:   "approve ID",
		Short: "Approve every action of an approval that is yours to decide",
		Long: `Approve every action of an approval that is yours to decide, with a reviewer's or an admin's key.

Under a policy this is your vote, and others may be needed. The command exits 0 once the vote is
recorded, so a script should read the status from --json.

If somebody has edited the approval, a terminal shows you the edit and asks. Elsewhere the command
fails unless you pass the --version that "approvald show" printed.`,
		Example: `  approvald approve "$ID"
  approvald approve "$ID" --version 2`,
		Args: oneID,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.decideAll(cmd, args[0], approvald.Decision{Type: approvald.Approve})
		},
	}
	flags.register(cmd)
	return cmd
}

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
		Long: `Approve every action of an approval that is yours to decide.

If somebody has edited it, the new arguments are shown first at a terminal. Elsewhere, read them
with show, and pass the version that it prints.`,
		Args: oneID,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.decideAll(cmd, args[0], approvald.Decision{Type: approvald.Approve})
		},
	}
	flags.register(cmd)
	return cmd
}

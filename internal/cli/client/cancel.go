package client

import (
	"strings"

	"github.com/spf13/cobra"
)

func cancelCommand() *cobra.Command {
	var flags clientFlags
	var reason string
	cmd := &cobra.Command{
		Use:   "cancel ID",
		Short: "Close a pending approval without a decision",
		Long: `Close a pending approval without a decision, so that nothing in it runs. It takes an agent's, a
reviewer's or an admin's key.`,
		Example: `  approvald cancel "$ID" -m "The order was withdrawn."`,
		Args:    oneID,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			cancelled, err := client.Cancel(cmd.Context(), strings.TrimSpace(args[0]), reason)
			if err != nil {
				return err
			}
			return flags.printResult(cmd, cancelled)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVarP(&reason, "reason", "m", "", "`text` that tells the agent why")
	return cmd
}

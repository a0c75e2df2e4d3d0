package client

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// The service cannot tell more: it keeps no record of reads, and a delivery that timed out may have arrived.
const revokingStops = `This stops only an agent that claims before it acts. The answer may already have been read,
or delivered by a webhook or a callback, so what it approved may have run or may still run.`

func revokeCommand() *cobra.Command {
	var flags clientFlags
	var reason string
	cmd := &cobra.Command{
		Use:   "revoke ID",
		Short: "Withdraw a decision that the agent has not claimed yet",
		Long: `Withdraw a decision that the agent has not claimed yet, with a reviewer's or an admin's key.

` + revokingStops,
		Example: `  approvald revoke "$ID" -m "I approved the wrong order."`,
		Args:    oneID,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			revoked, err := client.Revoke(cmd.Context(), strings.TrimSpace(args[0]), reason)
			if err != nil {
				return err
			}
			if err := flags.printResult(cmd, revoked); err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if flags.json {
				out = cmd.ErrOrStderr()
			}
			_, err = fmt.Fprintln(out, revokingStops)
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVarP(&reason, "reason", "m", "", "`text` that tells the agent why")
	return cmd
}

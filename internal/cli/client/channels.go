package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

const destinationColumns = 60

func channelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "channels",
		Short: "Set up and test the places where people are told of approvals",
		Long: `Set up and test the places where people are told of approvals, with an admin's key. See
docs/guides/notifications.md.

If the reply to create or test is lost, the command says that it may have taken effect, and does not repeat it.`,
		// With nothing to run, cobra would exit 0 on a misspelt subcommand.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(channelCreateCommand(), channelListCommand(), channelUpdateCommand(), channelTestCommand(), channelDeleteCommand())
	return cmd
}

func channelListCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the channels, and why any is failing",
		Long:  "List each channel with its status and its unsent notices, and say on stderr why any is failing.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			channels, err := client.Channels(cmd.Context())
			switch {
			case err != nil:
				return err
			case flags.json:
				return printChannelsAsJSON(cmd, channels)
			case len(channels) == 0:
				note(cmd, "There are no channels, so nobody is told of approvals. `approvald channels create` makes one.")
				return nil
			}
			return printChannelsAsTable(cmd, channels)
		},
	}
	flags.register(cmd)
	return cmd
}

func printChannelsAsJSON(cmd *cobra.Command, channels []approvald.Channel) error {
	items := make([]json.RawMessage, len(channels))
	for i, channel := range channels {
		items[i] = channel.Raw
	}
	return output.JSON(cmd.OutOrStdout(), map[string]any{"items": items})
}

func printChannelsAsTable(cmd *cobra.Command, channels []approvald.Channel) error {
	rows := make([][]string, len(channels))
	for i, channel := range channels {
		var isDefault, lastSent string
		if channel.Default {
			isDefault = "yes"
		}
		if channel.LastSentAt != nil {
			lastSent = roughly(time.Since(*channel.LastSentAt)) + " ago"
		}
		rows[i] = []string{
			channel.Name, channel.Type, isDefault, channel.Status, fmt.Sprint(channel.Waiting), lastSent,
			output.Truncate(safe(join(channel.To)), destinationColumns),
		}
	}
	err := output.Table(cmd.OutOrStdout(), []string{"NAME", "TYPE", "DEFAULT", "STATUS", "WAITING", "LAST SENT", "TO"}, rows)
	for _, channel := range channels {
		noteFailure(cmd, channel)
	}
	return err
}

func noteFailure(cmd *cobra.Command, channel approvald.Channel) {
	if channel.Error != "" {
		note(cmd, "%s is failing: %s", channel.Name, channel.Error)
	}
}

func oneChannel(cmd *cobra.Command, args []string) error {
	if len(args) == 2 && cmd.Flags().Changed("default") && (args[1] == "true" || args[1] == "false") {
		return errors.New("write --default=" + args[1] + ", with no space")
	}
	if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
		return errors.New("give one channel's name: " + cmd.UseLine())
	}
	return nil
}

package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/shellquote"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	toUsage      = "where it sends, such as an email `address` (which may be repeated), a Slack channel's id or a URL"
	defaultUsage = "tell it of every approval whose rules name no channel"
)

// channelCall does something to the channel of this name.
type channelCall func(ctx context.Context, client *approvald.Client, name string) (*approvald.Channel, error)

// onChannel completes a command that makes one call, and prints the channel as JSON or else with printText.
func onChannel(cmd *cobra.Command, call channelCall, printText func(approvald.Channel) error) *cobra.Command {
	var flags clientFlags
	flags.register(cmd)
	cmd.Args = oneChannel
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := flags.connect()
		if err != nil {
			return err
		}
		channel, err := call(cmd.Context(), client, args[0])
		switch {
		case errors.Is(err, approvald.ErrUnconfirmed):
			return fmt.Errorf("%w; check with `approvald channels list`", err)
		case err != nil:
			return err
		case flags.json:
			return output.JSON(cmd.OutOrStdout(), channel.Raw)
		}
		return printText(*channel)
	}
	return cmd
}

func channelCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create NAME --type TYPE --to DESTINATION",
		Short: "Set up a channel, under the name that policy rules call it",
		Long:  "Set up a channel, under the name that policy rules call it. A webhook's signing secret is printed only this once.",
		Example: `  approvald channels create ops --type email --to ops@example.com --to dana@example.com --default
  approvald channels create finance --type slack --to C0123ABCD
  approvald channels create pager --type webhook --to https://pager.example.com/hook`,
	}
	var request approvald.ChannelRequest
	cmd.Flags().Func("type", "its `type`, such as email, slack or webhook", setOnce(&request.Type))
	cmd.Flags().StringArrayVar(&request.To, "to", nil, toUsage)
	cmd.Flags().BoolVar(&request.Default, "default", false, defaultUsage)
	return onChannel(cmd, func(ctx context.Context, client *approvald.Client, name string) (*approvald.Channel, error) {
		if request.Name = name; request.Type == "" || request.To == nil {
			return nil, errors.New("give --type and --to: " + cmd.UseLine())
		}
		return client.CreateChannel(ctx, request)
	}, func(channel approvald.Channel) error {
		err := say(cmd, "Created %s.", describeChannel(channel))
		if channel.Secret != "" {
			err = errors.Join(err, say(cmd, "Its signing secret is shown only this once: %s", channel.Secret))
		}
		noteFailure(cmd, channel)
		name := shellquote.Word(channel.Name)
		if strings.HasPrefix(channel.Name, "-") {
			name = "-- " + name
		}
		note(cmd, "To try it: approvald channels test %s", name)
		return err
	})
}

func channelUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update NAME [--to DESTINATION] [--default=true|false]",
		Short: "Replace a channel's destinations, or change whether it is a default",
		Example: `  approvald channels update ops --to ops@example.com --to lee@example.com
  approvald channels update ops --default=false`,
	}
	var update approvald.ChannelUpdate
	cmd.Flags().StringArrayVar(&update.To, "to", nil, toUsage+"; they replace all that it has")
	isDefault := cmd.Flags().Bool("default", false, defaultUsage+"; --default=false stops that")
	return onChannel(cmd, func(ctx context.Context, client *approvald.Client, name string) (*approvald.Channel, error) {
		if cmd.Flags().Changed("default") {
			update.Default = isDefault
		} else if update.To == nil {
			return nil, errors.New("give --to, --default or both")
		}
		return client.UpdateChannel(ctx, name, update)
	}, func(channel approvald.Channel) error { return say(cmd, "Updated %s.", describeChannel(channel)) })
}

func channelTestCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test NAME", Short: "Send a test message, and exit 1 with the cause unless every recipient was sent it"}
	return onChannel(cmd, func(ctx context.Context, client *approvald.Client, name string) (*approvald.Channel, error) {
		return client.TestChannel(ctx, name)
	}, func(channel approvald.Channel) error {
		return say(cmd, "Sent a test to %s. Check that it arrives.", join(channel.To))
	})
}

func channelDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete NAME", Short: "Delete a channel without asking, and give up its unsent notices"}
	return onChannel(cmd, func(ctx context.Context, client *approvald.Client, name string) (*approvald.Channel, error) {
		channel, err := client.Channel(ctx, name)
		if err != nil {
			return nil, err
		}
		return channel, client.DeleteChannel(ctx, channel.ID)
	}, func(channel approvald.Channel) error {
		if channel.Waiting > 0 {
			return say(cmd, "Deleted %s, and gave up its %s.", channel.Name, count(channel.Waiting, "unsent notice"))
		}
		return say(cmd, "Deleted %s.", channel.Name)
	})
}

func describeChannel(channel approvald.Channel) string {
	kind := channel.Type
	if channel.Default {
		kind = "default " + kind
	}
	return fmt.Sprintf("the %s channel %s, which sends to %s", kind, channel.Name, join(channel.To))
}

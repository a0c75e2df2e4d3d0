package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

const reasonColumns = 60

// freezeFlags say what to freeze or thaw.
type freezeFlags struct {
	clientFlags
	scope approvald.FreezeRequest
}

func (f *freezeFlags) register(cmd *cobra.Command) {
	f.clientFlags.register(cmd)
	flags := cmd.Flags()
	flags.Func("agent", "the agent of this `name`", setOnce(&f.scope.Agent))
	flags.Func("tool", "the tool of exactly this `name`; with --agent, only that agent's use of it", setOnce(&f.scope.Tool))
	flags.BoolVar(&f.scope.Everything, "everything", false, "the whole workspace")
}

func (f *freezeFlags) checkScope() error {
	if named := f.scope.Agent != "" || f.scope.Tool != ""; named == f.scope.Everything {
		return errors.New("give --agent, --tool or both, or else --everything")
	}
	return nil
}

func freezeCommand() *cobra.Command {
	var f freezeFlags
	cmd := &cobra.Command{
		Use:   "freeze {--agent NAME | --tool NAME | --everything}",
		Short: "Stop an agent, a tool or the workspace from being approved or claimed",
		Long: `Freeze an agent, a tool, one agent's use of a tool, or the whole workspace, with an admin's key.

Until it is thawed, nothing under a freeze can be approved, allowed, claimed or redeemed. Asking,
rejecting, cancelling and revoking still work. See docs/operate/incidents.md.`,
		Example: `  approvald freeze --agent billing -m "It is refunding every order."
  approvald freeze list`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.freeze(cmd) },
	}
	f.register(cmd)
	cmd.Flags().StringVarP(&f.scope.Reason, "reason", "m", "", "`text` that tells reviewers why")
	cmd.AddCommand(freezeListCommand())
	return cmd
}

func (f *freezeFlags) freeze(cmd *cobra.Command) error {
	if err := f.checkScope(); err != nil {
		return err
	}
	client, err := f.connect()
	if err != nil {
		return err
	}
	freeze, err := client.Freeze(cmd.Context(), f.scope)
	if err != nil {
		return err
	}
	if f.json {
		err = output.JSON(cmd.OutOrStdout(), freeze.Raw)
	} else {
		err = say(cmd, "%s freezes %s, with %s.", freeze.ID, describeScope(*freeze), count(freeze.Pending, "pending approval"))
	}
	if freeze.Tool != "" && freeze.Pending == 0 {
		note(cmd, "Nothing pending has that tool. Check its spelling: the name must be exact.")
	}
	note(cmd, "To end it: approvald thaw %s", freeze.ID)
	return err
}

func describeScope(freeze approvald.Freeze) string {
	switch {
	case freeze.Everything:
		return "everything"
	case freeze.Tool == "":
		return "the agent " + freeze.Agent
	case freeze.Agent == "":
		return "the tool " + freeze.Tool
	}
	return fmt.Sprintf("the tool %s for the agent %s", freeze.Tool, freeze.Agent)
}

func freezeListCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the freezes in force",
		Long:  `List the freezes in force, with a reviewer's, a viewer's or an admin's key.`,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			freezes, err := client.Freezes(cmd.Context())
			switch {
			case err != nil:
				return err
			case flags.json:
				return printFreezesAsJSON(cmd, freezes)
			case len(freezes) == 0:
				note(cmd, "Nothing is frozen.")
				return nil
			}
			return printFreezesAsTable(cmd, freezes)
		},
	}
	flags.register(cmd)
	return cmd
}

func printFreezesAsJSON(cmd *cobra.Command, freezes []approvald.Freeze) error {
	items := make([]json.RawMessage, len(freezes))
	for i, freeze := range freezes {
		items[i] = freeze.Raw
	}
	return output.JSON(cmd.OutOrStdout(), map[string]any{"items": items})
}

func printFreezesAsTable(cmd *cobra.Command, freezes []approvald.Freeze) error {
	rows := make([][]string, len(freezes))
	for i, freeze := range freezes {
		rows[i] = []string{
			freeze.ID, describeScope(freeze), fmt.Sprint(freeze.Pending), nameCell(freeze.CreatedBy),
			roughly(time.Since(freeze.CreatedAt)), output.Truncate(safe(freeze.Reason), reasonColumns),
		}
	}
	return output.Table(cmd.OutOrStdout(), []string{"ID", "FREEZES", "PENDING", "BY", "AGE", "REASON"}, rows)
}

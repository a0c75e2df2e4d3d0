package client

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/ids"
	approvald "github.com/approvald/approvald/sdk/go"
)

func thawCommand() *cobra.Command {
	var f freezeFlags
	cmd := &cobra.Command{
		Use:   "thaw {ID | --agent NAME | --tool NAME | --everything}",
		Short: "End a freeze",
		Long: `End one freeze with an admin's key, and list those that remain. Name it by its id, or by the flags
that placed it. So --everything ends only the freeze on the whole workspace.

Decisions made before the freeze then take effect, so first revoke those that must not:
"approvald list --execution unclaimed" shows them.

The freeze of a restore cannot be ended while approvals are in doubt; see "approvald recovery".`,
		Example: `  approvald thaw --agent billing`,
		RunE:    f.thaw,
	}
	f.register(cmd)
	return cmd
}

func (f *freezeFlags) thaw(cmd *cobra.Command, args []string) error {
	byID := len(args) == 1 && f.scope == approvald.FreezeRequest{}
	if byScope := len(args) == 0 && f.checkScope() == nil; !byID && !byScope {
		return errors.New("give one freeze's id, or the --agent, --tool or --everything that placed it")
	}
	client, err := f.connect()
	if err != nil {
		return err
	}
	freezes, err := client.Freezes(cmd.Context())
	if err != nil {
		return err
	}
	at := slices.IndexFunc(freezes, func(freeze approvald.Freeze) bool {
		if byID {
			return freeze.ID == strings.TrimSpace(args[0])
		}
		return ids.Fold(freeze.Agent) == ids.Fold(f.scope.Agent) && freeze.Tool == f.scope.Tool
	})
	if at < 0 {
		return errors.New("no such freeze is in force; `approvald freeze list` shows those that are")
	}
	thawed := freezes[at]
	if err := client.Thaw(cmd.Context(), thawed.ID); err != nil {
		return err
	}
	if f.json {
		err = output.JSON(cmd.OutOrStdout(), thawed.Raw)
	} else {
		err = say(cmd, "Ended %s, the freeze on %s.", thawed.ID, describeScope(thawed))
	}
	for _, other := range slices.Delete(freezes, at, at+1) {
		note(cmd, "%s still freezes %s.", other.ID, describeScope(other))
	}
	return err
}

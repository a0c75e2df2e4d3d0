package admin

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/shellquote"
	"github.com/approvald/approvald/internal/postgres"
)

func recoveryCommand() *cobra.Command {
	cmd := commandGroup("recovery", "After a restore: close the approvals that may have run, and thaw",
		withStore(&cobra.Command{
			Use: "freeze", Short: "Freeze every workspace of a database that other tools have restored", Args: cobra.NoArgs,
			Long: "Freeze every workspace and sign everybody out, as `approvald restore` does.\n" +
				"Run it after pg_restore, a point-in-time recovery or a failover that lost commits, before any replica connects.",
		}, freezeRestored),
		inRecovery(listCommand("List the approvals from before the restore that may have run since the backup"), listDoubtful),
		inRecovery(&cobra.Command{
			Use: "close", Short: "Cancel the pending ones, and revoke those that were approved and not claimed", Args: cobra.NoArgs,
		}, closeDoubtful),
		recoveryThawCommand())
	cmd.Long = `A restored database knows nothing of what followed its backup, so it starts frozen. For each --workspace:

  1. Make sure that the original can never serve again.
  2. Run "recovery list", and then "recovery close", so that nothing runs twice.
  3. Repeat what admins did since the backup: revoked keys, disabled people, policies, holds and erasures.
  4. Run "recovery thaw".`
	return cmd
}

func freezeRestored(cmd *cobra.Command, store *postgres.Store, _ []string) error {
	frozen, err := store.Freezes.FreezeRestored(cmd.Context())
	if err != nil {
		return err
	}
	return printFrozen(cmd, frozen)
}

func printFrozen(cmd *cobra.Command, frozen []incident.Restored) error {
	if len(frozen) == 0 {
		cmd.PrintErrln("It has no workspaces, so there is nothing to freeze.")
		return nil
	}
	rows := make([][]string, len(frozen))
	for i, workspace := range frozen {
		rows[i] = []string{workspace.Workspace, workspace.FreezeID, strconv.FormatInt(workspace.LastEvent, 10)}
	}
	err := output.Table(cmd.OutOrStdout(), []string{"WORKSPACE", "FREEZE", "LAST EVENT"}, rows)
	cmd.PrintErrln("Every workspace is frozen, since approvals that have run may look unspent. `approvald recovery --help` says what to do next.")
	return err
}

// restoredWorkspace is a workspace under the freeze of a restore, with the approvals that may have
// run since the backup.
type restoredWorkspace struct {
	operator
	freeze   incident.Freeze
	doubtful []incident.Doubtful
}

func inRecovery(cmd *cobra.Command, run func(*cobra.Command, restoredWorkspace) error) *cobra.Command {
	return inWorkspace(cmd, announceLocation(func(cmd *cobra.Command, op operator, _ []string) (err error) {
		r := restoredWorkspace{operator: op}
		if r.freeze, err = r.service.Recovery.RestoreFreeze(cmd.Context(), r.caller); err != nil {
			return err
		}
		if r.doubtful, err = r.service.Recovery.InDoubt(cmd.Context(), r.caller, r.freeze); err != nil {
			return err
		}
		return run(cmd, r)
	}))
}

func (r restoredWorkspace) closable() (count int) {
	for _, d := range r.doubtful {
		if d.Closable() {
			count++
		}
	}
	return count
}

func listDoubtful(cmd *cobra.Command, r restoredWorkspace) error {
	cmd.PrintErrf("%s freezes it: %s\n", r.freeze.ID, display.Line(r.freeze.FullReason()))
	header := []string{"ID", "STATE", "AGENT", "TOOLS", "CREATED"}
	return printList(cmd, map[string]any{"items": r.doubtful}, header, r.doubtful, func(d incident.Doubtful) []string {
		return []string{d.ID, string(d.Doubt), d.Agent, strings.Join(d.Tools, ", "), d.CreatedAt.Format(time.RFC3339)}
	})
}

func closeDoubtful(cmd *cobra.Command, r restoredWorkspace) error {
	closed, err := r.service.Recovery.Close(cmd.Context(), r.caller, r.doubtful)
	cmd.PrintErrf("Cancelled or revoked: %d.\n", closed)
	if claimed := len(r.doubtful) - r.closable(); claimed > 0 {
		cmd.PrintErrf("Claimed with no outcome, and so past closing: %d. Restart the agents that hold them before you thaw.\n", claimed)
	}
	return err
}

func recoveryThawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "thaw", Short: "End the freeze of the restore, once nothing is left to close", Args: cobra.NoArgs,
	}
	trust := cmd.Flags().Bool("trust-approvals", false, "let pending and unclaimed approvals stand: none can have run since the backup")
	return inRecovery(cmd, func(cmd *cobra.Command, r restoredWorkspace) error {
		if open := r.closable(); open > 0 && !*trust {
			return fmt.Errorf("approvals from before the restore could run a second time: %d pending or unclaimed; "+
				"run `approvald recovery close --workspace %s%s`, or pass --trust-approvals if the original stopped before the backup began",
				open, shellquote.Word(r.caller.Workspace.Name), databaseFlag(cmd))
		}
		if err := r.service.Recovery.EndRestoreFreeze(cmd.Context(), r.caller, r.freeze.ID); err != nil {
			return escapeError(err)
		}
		cmd.PrintErrf("Ended %s, the freeze of the restore.\n", r.freeze.ID)
		return nil
	})
}

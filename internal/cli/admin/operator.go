package admin

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/service"
)

// operator is whoever runs a command on the database, acting in one workspace. Access to the
// database is the only credential. Changes still go through the same use cases as the API's, with
// the operator as the caller.
type operator struct {
	store   *postgres.Store
	service *service.Service
	caller  auth.Caller
	// location says where the database is, for messages.
	location string
}

type operatorFunc func(cmd *cobra.Command, op operator, args []string) error

// inWorkspace makes cmd a command on the workspace that --workspace names. It creates no database.
func inWorkspace(cmd *cobra.Command, run operatorFunc) *cobra.Command {
	return withWorkspace(cmd, failIfMissing, func() error { return nil }, run)
}

// inNewWorkspace is inWorkspace for a command that creates the database and the workspace if they
// are missing. The check comes first, so that a mistyped command leaves no workspace behind.
func inNewWorkspace(cmd *cobra.Command, check func() error, run operatorFunc) *cobra.Command {
	return withWorkspace(cmd, createIfMissing, check, run)
}

func withWorkspace(cmd *cobra.Command, missing ifMissing, check func() error, run operatorFunc) *cobra.Command {
	var name string
	addSettings(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&name, "workspace", auth.DefaultWorkspace, "the `name` of the workspace, for a command that acts on one")
	})
	return withDatabase(cmd, missing, func(cmd *cobra.Command, db *database, args []string) error {
		if err := check(); err != nil {
			return asFlagError(err)
		}
		op, err := openWorkspace(cmd.Context(), db.Store, name, missing)
		if err != nil {
			return err
		}
		op.location = db.location
		return asFlagError(run(cmd, op, args))
	})
}

// announceLocation is for a command that would seem to succeed in the wrong database or workspace.
func announceLocation(run operatorFunc) operatorFunc {
	return func(cmd *cobra.Command, op operator, args []string) error {
		cmd.PrintErrf("Using the workspace %q of the database at %s.\n", op.caller.Workspace.Name, op.location)
		return run(cmd, op, args)
	}
}

func openWorkspace(ctx context.Context, store *postgres.Store, name string, missing ifMissing) (operator, error) {
	name = strings.TrimSpace(name)
	if err := ids.CheckName(name); err != nil {
		return operator{}, fmt.Errorf("--workspace %w", err)
	}
	find := store.Workspaces.Get
	if missing == createIfMissing || ids.Fold(name) == auth.DefaultWorkspace {
		find = store.Workspaces.Ensure
	}
	workspace, err := find(ctx, name)
	if err != nil {
		return operator{}, err
	}
	if workspace == nil {
		return operator{}, fmt.Errorf("there is no workspace %q; `approvald workspaces list` shows them", name)
	}
	// Running replicas notice the changes by themselves.
	return operator{store: store, service: service.New(service.Config{Store: store}), caller: auth.Operator(*workspace)}, nil
}

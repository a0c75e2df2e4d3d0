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

// workspaceAdmin is the operator at work in one workspace.
type workspaceAdmin struct {
	*service.Directory
	Store   *postgres.Store
	service *service.Service
	caller  auth.Caller
	// location is the database's.
	location string
}

type workspaceRun func(cmd *cobra.Command, admin workspaceAdmin, args []string) error

// inWorkspace makes cmd a command on the workspace that --workspace names. If the command may
// create that, and so the database too, it says so with a beforeCreating, which can still refuse.
func inWorkspace(cmd *cobra.Command, beforeCreating func() error, run workspaceRun) *cobra.Command {
	var name string
	addSettings(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&name, "workspace", auth.DefaultWorkspace, "the `name` of the workspace, for a command that acts on one")
	})
	creates := beforeCreating != nil
	return withDatabase(cmd, ifMissing(creates), func(cmd *cobra.Command, db *database, args []string) error {
		if creates {
			if err := beforeCreating(); err != nil {
				return inFlagTerms(err)
			}
		}
		s, err := enterWorkspace(cmd.Context(), db.Store, name, creates)
		if err != nil {
			return err
		}
		s.location = db.location
		return inFlagTerms(run(cmd, s, args))
	})
}

// sayingWhere is for a command that would seem to succeed in the wrong database or workspace.
func sayingWhere(run workspaceRun) workspaceRun {
	return func(cmd *cobra.Command, admin workspaceAdmin, args []string) error {
		cmd.PrintErrf("Using the workspace %q of the database at %s.\n", admin.caller.Workspace.Name, admin.location)
		return run(cmd, admin, args)
	}
}

func enterWorkspace(ctx context.Context, store *postgres.Store, name string, create bool) (workspaceAdmin, error) {
	name = strings.TrimSpace(name)
	if err := ids.CheckName(name); err != nil {
		return workspaceAdmin{}, fmt.Errorf("--workspace %w", err)
	}
	find := store.Workspaces.Get
	if create || ids.Fold(name) == auth.DefaultWorkspace {
		find = store.Workspaces.Ensure
	}
	workspace, err := find(ctx, name)
	if err != nil {
		return workspaceAdmin{}, err
	}
	if workspace == nil {
		return workspaceAdmin{}, fmt.Errorf("there is no workspace %q; `approvald workspaces list` shows them", name)
	}
	// Running replicas notice the changes by themselves.
	svc := service.New(service.Config{Store: store})
	return workspaceAdmin{Directory: svc.Directory, Store: store, service: svc, caller: auth.Operator(*workspace)}, nil
}

package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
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

// inFlagTerms words a fault in a body's field as one in the flag of the same name.
func inFlagTerms(err error) error {
	if known, ok := errors.AsType[*problem.Error](err); ok && len(known.Fields) > 0 {
		fault := known.Fields[0]
		if strings.Count(fault.Pointer, "/") > 1 || fault.Pointer == "/groups" {
			return errors.New(fault.Detail) // It is about an argument, or about no one flag.
		}
		return fmt.Errorf("--%s %s", strings.ReplaceAll(strings.TrimPrefix(fault.Pointer, "/"), "_", "-"), fault.Detail)
	}
	return err
}

// printList prints a table, or asJSON if the command was given --json.
func printList[T any](cmd *cobra.Command, asJSON any, header []string, items []T, row func(T) []string) error {
	if wantsJSON, _ := cmd.Flags().GetBool("json"); wantsJSON {
		return output.JSON(cmd.OutOrStdout(), asJSON)
	}
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return output.Table(cmd.OutOrStdout(), header, rows)
}

func listCommand(short string) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: short, Args: cobra.NoArgs}
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func workspacesCommand() *cobra.Command {
	return group("workspaces", "List workspaces; `keys create --workspace` makes one",
		withStore(listCommand("List workspaces"), func(cmd *cobra.Command, store *postgres.Store, _ []string) error {
			workspaces, err := store.Workspaces.List(cmd.Context())
			if err != nil {
				return err
			}
			items := make([]map[string]string, len(workspaces))
			for i, workspace := range workspaces {
				items[i] = map[string]string{"name": workspace.Name}
			}
			return printList(cmd, map[string]any{"items": items}, []string{"NAME"}, workspaces,
				func(w auth.Workspace) []string { return []string{w.Name} })
		}))
}

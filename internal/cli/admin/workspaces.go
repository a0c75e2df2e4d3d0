package admin

import (
	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/postgres"
)

func workspacesCommand() *cobra.Command {
	return commandGroup("workspaces", "List workspaces; `keys create --workspace` makes one",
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

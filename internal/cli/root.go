// Package cli joins the client's and the operator's commands into the program.
package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/admin"
	"github.com/approvald/approvald/internal/cli/client"
	"github.com/approvald/approvald/internal/platform/version"
)

// Root returns the command approvald.
func Root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "approvald",
		Short:         "An approval service for AI agents: they ask, people decide, they resume",
		Version:       fmt.Sprintf("%s %s/%s %s", version.String(), runtime.GOOS, runtime.GOARCH, runtime.Version()),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("approvald {{.Version}}\n")
	root.Flags().Bool("version", false, "print the version") // Cobra's own would take -v too.
	add := func(group *cobra.Group, commands []*cobra.Command) {
		root.AddGroup(group)
		for _, command := range commands {
			command.GroupID = group.ID
			root.AddCommand(command)
		}
	}
	add(&cobra.Group{ID: "client", Title: "Ask and review, with APPROVALD_URL and APPROVALD_KEY:"}, client.Commands())
	add(&cobra.Group{ID: "operator", Title: "Run the service:"}, admin.Commands())
	root.AddCommand(versionCommand())
	addCompletion(root)
	return root
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version, the platform and the Go release", Args: cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "approvald", cmd.Root().Version)
			return err
		},
	}
}

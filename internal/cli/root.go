// Package cli joins two sets of commands into the program: package client's, which call a running
// service, and package admin's, which run it or work on its database. Their help is the source of
// the manual's pages on commands and settings, and a test fails if those fall behind.
package cli

//go:generate go run ./gendocs ../../docs/reference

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
		Use:   "approvald",
		Short: "An approval service for AI agents: they ask, people decide, they resume",
		Long: `approvald is an approval service for AI agents: they ask, people decide, they resume.

The commands for asking and reviewing call a running service with a key. Those for running the
service need no key: most work on its database, whether or not the service is running.

Results go to stdout, and prompts, notes and errors to stderr. A failure exits 1, and
"approvald ask" has more codes.`,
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

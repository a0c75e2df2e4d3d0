// Package admin holds the operator's commands: serve, and those that work on the database itself.
// The latter need no key, and work whether or not the service is running.
//
// Each setting is both a flag and an APPROVALD_ variable, and neither help nor an error prints a
// secret one. Only serve, migrate, keys create, demo and restore set up a database: the others fail
// where there is none, so that they cannot seem to succeed on an empty one.
package admin

import (
	"github.com/spf13/cobra"
)

// Commands returns the operator's commands.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		serveCommand(), migrateCommand(), keysCommand(), principalsCommand(), workspacesCommand(), signInLinkCommand(),
		auditCommand(), eraseCommand(), holdsCommand(), signingKeysCommand(), secretsCommand(), healthCommand(), demoCommand(),
		backupCommand(), restoreCommand(), recoveryCommand(),
	}
}

// commandGroup makes a command that only holds others. Unlike cobra's default, a misspelt one fails.
func commandGroup(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

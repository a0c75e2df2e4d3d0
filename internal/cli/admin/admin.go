// Package admin holds the commands that work on the database itself, and so need no key.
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

// group makes a command that only holds others. Unlike cobra's default, a misspelt one fails.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

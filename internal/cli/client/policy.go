package client

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
	approvald "github.com/approvald/approvald/sdk/go"
)

func policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Check, test, apply, show and suggest the rules that say who decides what",
		Long: `Check, test, apply, show and suggest the rules that say who decides what. docs/reference/policy.md
describes the file, which is YAML or JSON. Give - for stdin.

A fault goes to stderr as FILE:LINE: cause, and exits 1. A warning reads FILE:LINE: warning: cause.`,
		// With nothing to run, cobra would exit 0 on a misspelt subcommand.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(policyCheckCommand(), policyTestCommand(), policyApplyCommand(), policyShowCommand(), policySuggestCommand())
	return cmd
}

func policyShowCommand() *cobra.Command {
	var flags clientFlags
	var version int
	cmd := &cobra.Command{
		Use:   "show",
		Short: "Print the policy as it was written",
		Long: `Print the policy as it was written, with a viewer's or an admin's key. Its version and any warnings
go to stderr. A file or a pipe gets the exact text, and a terminal has hidden characters spelled out.`,
		Example: `  approvald policy show > policy.yaml
  approvald policy show --version 2 | approvald policy apply -    # Roll back.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			stored, err := client.Policy(cmd.Context(), version)
			if err != nil {
				return err
			}
			if flags.json {
				return output.JSON(cmd.OutOrStdout(), stored.Raw)
			}
			return printPolicy(cmd, stored)
		},
	}
	flags.register(cmd)
	cmd.Flags().Func("version", "the version with this `number` (default: the current one)", setPositive(&version))
	return cmd
}

func printPolicy(cmd *cobra.Command, stored *approvald.Policy) error {
	source := stored.Source
	if stored.Version == 0 {
		source = "rules: []\n"
		note(cmd, "No policy has been applied, so any one reviewer decides each action.")
	} else {
		note(cmd, "Version %d, applied by %s at %s.", stored.Version, stored.AppliedBy, describeMoment(stored.AppliedAt))
	}
	err := printSource(cmd, source)
	for _, warning := range stored.Warnings {
		note(cmd, "Warning: %s", warning)
	}
	return err
}

// printSource gives a file or a pipe the exact text, which must mean the same when it is applied.
func printSource(cmd *cobra.Command, source string) error {
	shown := display.Text(strings.ReplaceAll(source, "\r\n", "\n"))
	if isTerminal(cmd.OutOrStdout()) {
		source = strings.TrimSuffix(shown.String(), "\n") + "\n"
	}
	_, err := io.WriteString(cmd.OutOrStdout(), source)
	if shown.HasHidden() {
		note(cmd, "Warning: it holds hidden characters, which this command shows at a terminal as <U+XXXX>.")
	}
	return err
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return fmt.Errorf("give one file, or - for stdin: %s", cmd.UseLine())
	}
	return nil
}

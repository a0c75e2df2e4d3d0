package client

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
	approvald "github.com/approvald/approvald/sdk/go"
)

func policySuggestCommand() *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Propose allow rules for calls that people have always approved",
		Long: `Print the current policy with proposed rules added, with an admin's key. The evidence for each rule goes
to stderr, with the reason why other busy tools got none. It applies nothing.

With nothing to propose, it prints the policy as it is and exits 0. On a long history it can take 30 seconds.`,
		Example: `  approvald policy suggest > draft.yaml
  approvald policy suggest | approvald policy apply - --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := flags.connect()
			if err != nil {
				return err
			}
			suggested, err := client.SuggestPolicy(cmd.Context())
			if err != nil {
				return err
			}
			if flags.json {
				return output.JSON(cmd.OutOrStdout(), suggested.Raw)
			}
			if err := printSource(cmd, suggested.Source); err != nil {
				return err
			}
			return printEvidence(newSheet(cmd.ErrOrStderr()), suggested)
		},
	}
	flags.register(cmd)
	return cmd
}

func printEvidence(page *sheet, suggested *approvald.PolicySuggestions) error {
	for _, proposal := range suggested.Proposals {
		page.line("")
		page.block("Proposed rule "+safe(proposal.Name), display.StreamText(strings.TrimRight(proposal.Yaml, "\n")))
		page.field("Ahead of", proposal.Before)
		page.prose("Evidence", proposal.Summary)
	}
	for _, skipped := range suggested.Skipped {
		page.line("")
		page.field("No rule for", skipped.Tool)
		page.field("Decided", fmt.Sprintf("%d approved, %d refused or changed", skipped.Approved, skipped.Refused))
		page.prose("Because", skipped.Reason)
	}
	page.line("")
	read := count(suggested.Approvals, "approval")
	if len(suggested.Proposals) == 0 {
		page.sentence("No rules to propose from %s, so the policy is unchanged.", read)
		return page.flush()
	}
	page.sentence("Proposed %s from %s, and applied nothing.", count(len(suggested.Proposals), "rule"), read)
	page.sentence("Read the draft, and then run: approvald policy apply FILE --if-version %d", suggested.PolicyVersion)
	return page.flush()
}

package client

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/policy"
	approvald "github.com/approvald/approvald/sdk/go"
)

type applyFlags struct {
	clientFlags
	ifVersion int
	dryRun    bool
}

func policyApplyCommand() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Replace the policy, and show what changed",
		Long: `Replace the policy, with an admin's key. Approvals that already exist keep the version that they
were created under.

It lists the rules that were added, removed, changed or reordered, with their settings, and any
change to the examples. Comments and layout are not compared.`,
		Example: `  approvald policy apply policy.yaml --dry-run
  approvald policy apply policy.yaml --if-version 3`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.register(cmd)
	cmd.Flags().IntVar(&f.ifVersion, "if-version", 0, "refuse unless the current version has this `number`; 0 means that there is no policy")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show what would change, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "json")
	return cmd
}

func (f *applyFlags) run(cmd *cobra.Command, path string) error {
	var options approvald.ApplyOptions
	if cmd.Flags().Changed("if-version") {
		options.IfVersion = &f.ifVersion
	}
	client, err := f.connect()
	if err != nil {
		return err
	}
	file, err := readPolicyFile(cmd, path)
	if err != nil {
		return err
	}
	before, err := client.Policy(cmd.Context(), 0)
	switch {
	case err != nil:
		return err
	case f.dryRun && options.IfVersion != nil && f.ifVersion != before.Version:
		return fmt.Errorf("the policy is at version %d, not %d", before.Version, f.ifVersion)
	case f.dryRun:
		return previewPolicy(cmd, file, before)
	}
	applied, err := client.ApplyPolicy(cmd.Context(), file.document, options)
	if err != nil {
		return file.printFaults(cmd, err)
	}
	defer file.printWarnings(cmd, applied.Warnings)
	switch {
	case f.json:
		return output.JSON(cmd.OutOrStdout(), applied.Raw)
	case applied.Version == before.Version:
		return say(cmd, "Nothing changed: this is version %d already.", applied.Version)
	case applied.Version > before.Version+1: // Somebody else's came in between, and is what this replaced.
		if before, err = client.Policy(cmd.Context(), applied.Version-1); err != nil {
			return fmt.Errorf("version %d is applied, but the one before it could not be read: %w", applied.Version, err)
		}
	}
	return printChanges(cmd, before.Document, applied.Document, fmt.Sprintf("Applied version %d.", applied.Version))
}

func previewPolicy(cmd *cobra.Command, file policyFile, current *approvald.Policy) error {
	draft, err := policy.ParseDraft(file.document)
	if err != nil {
		return file.printFaults(cmd, err)
	}
	defer file.printWarnings(cmd, draft.Warnings())
	return printChanges(cmd, current.Document, []byte(draft.JSON()),
		fmt.Sprintf("Nothing was applied. The current version is %d.", current.Version))
}

func printChanges(cmd *cobra.Command, before, after []byte, conclusion string) error {
	var old, updated policyDocument
	if err := errors.Join(json.Unmarshal(before, &old), json.Unmarshal(after, &updated)); err != nil {
		return err
	}
	changes := policyChanges(old, updated)
	if len(changes) == 0 {
		changes = []string{"The rules are the same."}
	}
	page := newSheet(cmd.OutOrStdout())
	for _, change := range changes {
		page.sentence("%s", change)
	}
	page.line("\n" + conclusion)
	return page.flush()
}

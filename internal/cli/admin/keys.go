package admin

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/rest"
)

func keysCommand() *cobra.Command {
	return commandGroup("keys", "Create, list and revoke keys", createKeyCommand(),
		inWorkspace(listCommand("List keys, revoked ones included"), listKeys),
		inWorkspace(&cobra.Command{Use: "revoke ID", Short: "Revoke a key, on every replica within 2 s", Args: cobra.ExactArgs(1)},
			revokeKey))
}

func createKeyCommand() *cobra.Command {
	var wanted auth.Principal
	cmd := &cobra.Command{
		Use: "create --role ROLE --name NAME", Args: cobra.NoArgs,
		Short:   "Make a key, and its principal and workspace if they are new",
		Long:    "Make a key, and its principal and workspace if they are new.\nThe key, and only the key, goes to stdout. It cannot be shown again.",
		Example: "  approvald keys create --role agent --name billing\n  approvald keys create --role reviewer --name dana --group finance",
	}
	cmd.Flags().StringVar((*string)(&wanted.Role), "role", "", "the `role`: agent, reviewer, viewer or admin")
	cmd.Flags().StringVar(&wanted.Name, "name", "", "the agent's or person's `name`")
	cmd.Flags().StringVar(&wanted.Email, "email", "", "a person's email `address`")
	cmd.Flags().StringVar(&wanted.Owner, "owner", "", "the `name` or email of an agent's owner, who cannot decide for it")
	cmd.Flags().StringArrayVar(&wanted.Groups, "group", nil, "a `group` to join, keeping any others; repeatable")
	_ = cmd.MarkFlagRequired("role")
	_ = cmd.MarkFlagRequired("name")
	return inNewWorkspace(cmd, func() error { return wanted.Validate() }, func(cmd *cobra.Command, op operator, _ []string) error {
		key, err := op.service.Directory.CreateKey(cmd.Context(), op.caller, wanted)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), key.Token)
		}
		return err
	})
}

func listKeys(cmd *cobra.Command, op operator, _ []string) error {
	keys, err := op.service.Directory.Keys(cmd.Context(), op.caller)
	if err != nil {
		return err
	}
	header := []string{"ID", "NAME", "ROLE", "KEY", "CREATED", "REVOKED"}
	return printList(cmd, rest.KeyList(keys), header, keys, func(key auth.Key) []string {
		revoked := ""
		if key.RevokedAt != nil {
			revoked = key.RevokedAt.UTC().Format(time.RFC3339)
		}
		return []string{key.ID, key.Principal, string(key.Role), key.Hint + "…", key.CreatedAt.UTC().Format(time.RFC3339), revoked}
	})
}

func revokeKey(cmd *cobra.Command, op operator, args []string) error {
	if err := op.service.Directory.RevokeKey(cmd.Context(), op.caller, args[0]); err != nil {
		return err
	}
	cmd.PrintErrf("Revoked %s.\n", args[0])
	return nil
}

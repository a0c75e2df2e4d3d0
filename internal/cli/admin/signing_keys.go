package admin

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/postgres"
)

func signingKeysCommand() *cobra.Command {
	rotate := &cobra.Command{Use: "rotate", Short: "Retire the current key, and sign with the next", Args: cobra.NoArgs}
	rotate.Flags().Bool("json", false, "print JSON")
	openBox := addSecretsKeySetting(rotate)
	return commandGroup("signing-keys", "List, rotate and withdraw the keys that sign receipts and checkpoints",
		withStore(listCommand("List the published keys"), listSigningKeys),
		withStore(rotate, func(cmd *cobra.Command, store *postgres.Store, args []string) error {
			box, err := openBox(store)
			if err == nil {
				err = store.SigningKeys.Rotate(cmd.Context(), box)
			}
			if err != nil {
				return err
			}
			return listSigningKeys(cmd, store, args)
		}),
		withStore(&cobra.Command{
			Use: "withdraw [--] ID", Short: "Stop publishing and trusting a retired key", Args: cobra.ExactArgs(1),
		}, withdrawSigningKey))
}

func listSigningKeys(cmd *cobra.Command, store *postgres.Store, _ []string) error {
	keys, err := store.SigningKeys.List(cmd.Context())
	if err != nil {
		return err
	}
	items := make([]map[string]string, len(keys))
	for i, key := range keys {
		items[i] = map[string]string{"id": key.ID, "state": string(key.State), "created_at": key.CreatedAt.UTC().Format(time.RFC3339)}
	}
	return printList(cmd, map[string]any{"items": items}, []string{"ID", "STATE", "CREATED"}, items,
		func(key map[string]string) []string { return []string{key["id"], key["state"], key["created_at"]} })
}

func withdrawSigningKey(cmd *cobra.Command, store *postgres.Store, args []string) error {
	found, err := store.SigningKeys.Withdraw(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if !found {
		return errors.New("there is no retired key with this id; `approvald signing-keys rotate` retires the current one")
	}
	cmd.PrintErrf("Withdrew %s.\n", args[0])
	return nil
}

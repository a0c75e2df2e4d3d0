package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
)

// openSecrets returns the key that this database's secrets are under: the one given, or else the file's.
func openSecrets(ctx context.Context, store *postgres.Store, key, dataDir string) (*secrets.Box, error) {
	box, err := loadSecrets(key, dataDir)
	if err != nil {
		return nil, err
	}
	matches, err := store.MatchesSecretsKey(ctx, box.Fingerprint())
	if err == nil && !matches {
		err = errors.New("this is the wrong secrets key for this database: give every replica the same APPROVALD_SECRETS_KEY, " +
			"or the same secrets.key in APPROVALD_DATA_DIR; if the key is lost, see `approvald secrets reset --help`")
	}
	return box, err
}

func loadSecrets(key, dataDir string) (*secrets.Box, error) {
	if key != "" {
		box, err := secrets.FromKey(key)
		if err != nil {
			return nil, fmt.Errorf("APPROVALD_SECRETS_KEY: %w", err)
		}
		return box, nil
	}
	dataDir, err := orDefaultDataDir(dataDir)
	if err != nil {
		return nil, err
	}
	return secrets.FromFile(dataDir)
}

func defineSecretsKey(flags *pflag.FlagSet, key *string) {
	flags.StringVar(key, "secrets-key", "", "the `key` that encrypts stored secrets: 32 bytes, as hex or base64 (default: secrets.key in the data directory)")
}

// addSecretsKeySetting gives a command on the database the setting for the secrets key, and returns how to open that.
func addSecretsKeySetting(cmd *cobra.Command) func(*postgres.Store) (*secrets.Box, error) {
	var key string
	addSettings(cmd, func(flags *pflag.FlagSet) { defineSecretsKey(flags, &key) })
	return func(store *postgres.Store) (*secrets.Box, error) {
		return openSecrets(cmd.Context(), store, key, cmd.Flag("data-dir").Value.String())
	}
}

func secretsCommand() *cobra.Command {
	return commandGroup("secrets", "Recover from a lost secrets key", withStore(&cobra.Command{
		Use: "reset", Short: "Let the next replica that starts bring a new secrets key", Args: cobra.NoArgs,
		Long: "Let the next replica that starts bring a new secrets key. Stop every replica first.\n" +
			"Nothing is deleted, but webhooks are not sent until each endpoint's secret is rotated.\n" +
			"New signing keys are made, and the old public ones stay published.",
	}, func(cmd *cobra.Command, store *postgres.Store, _ []string) error {
		if err := store.ForgetSecretsKey(cmd.Context()); err != nil {
			return err
		}
		cmd.PrintErrln("Start the service with its new key, then rotate each webhook endpoint's secret.")
		return nil
	}))
}

package admin

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres/backup"
)

// backupSettings say where a backup comes from or goes to, and what becomes of its secrets key.
type backupSettings struct {
	database   databaseSettings
	secretsKey string
	withoutKey bool
}

func (s *backupSettings) addTo(cmd *cobra.Command, withoutKeyUsage string) {
	s.database.addWithoutMigration(cmd)
	addSettings(cmd, func(flags *pflag.FlagSet) { defineSecretsKey(flags, &s.secretsKey) })
	cmd.Flags().BoolVar(&s.withoutKey, "without-secrets-key", false, withoutKeyUsage)
}

// keyToBackUp returns only a key that is in a file. Whoever gives it by setting keeps it apart on purpose.
func (s *backupSettings) keyToBackUp(of backup.Manifest) (string, error) {
	if s.withoutKey || of.SecretsKeyFingerprint == "" {
		return "", nil
	}
	key, err := s.findKey(of)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("found no secrets key (%w); give this command the --data-dir or APPROVALD_SECRETS_KEY that the service has, "+
			"or pass --without-secrets-key", err)
	case err != nil || s.secretsKey != "":
		return "", err
	}
	return key, nil
}

// keyToRestore returns the key to put in the data directory, or nothing if the service will find its key without that.
func (s *backupSettings) keyToRestore(from *backup.Reader) (string, error) {
	if s.withoutKey || from.Manifest.SecretsKeyFingerprint == "" {
		return "", nil
	}
	if _, err := s.findKey(from.Manifest); !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if from.SecretsKey == "" {
		return "", errors.New("the backup does not hold its secrets key: give that in APPROVALD_SECRETS_KEY, or as secrets.key in the data directory; " +
			"if it is lost, pass --without-secrets-key and then run `approvald secrets reset`")
	}
	return from.SecretsKey, checkKey(from.SecretsKey, "the backup's "+secrets.FileName, from.Manifest)
}

// findKey looks where the service would, but makes no key. With none there, the error is fs.ErrNotExist.
func (s *backupSettings) findKey(of backup.Manifest) (string, error) {
	if s.secretsKey != "" {
		return s.secretsKey, checkKey(s.secretsKey, "APPROVALD_SECRETS_KEY", of)
	}
	dataDir, err := orDefaultDataDir(s.database.dataDir)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dataDir, secrets.FileName)
	key, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return string(key), checkKey(string(key), path, of)
}

func checkKey(key, source string, of backup.Manifest) error {
	box, err := secrets.FromKey(key)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if hex.EncodeToString(box.Fingerprint()) != of.SecretsKeyFingerprint {
		return fmt.Errorf("%s is not the key that this database's secrets are encrypted under; "+
			"give the right --data-dir or APPROVALD_SECRETS_KEY, or pass --without-secrets-key", source)
	}
	return nil
}

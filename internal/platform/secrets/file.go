package secrets

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/approvald/approvald/internal/platform/atomicfile"
)

// FileName is the key's file in the data directory.
const FileName = "secrets.key"

// FromFile makes a Box from the key in dataDir, and makes that key first if there is none.
func FromFile(dataDir string) (*Box, error) {
	path := filepath.Join(dataDir, FileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createKeyFile(path); err == nil {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the secrets key file: %w; set APPROVALD_DATA_DIR to a directory that this account owns, "+
			"or give the key in APPROVALD_SECRETS_KEY", err)
	}
	box, err := FromKey(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return box, nil
}

// createKeyFile never replaces a file, so replicas that start together agree on one key.
func createKeyFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	key := make([]byte, keySize)
	_, _ = rand.Read(key) // It never fails.
	err := atomicfile.Create(path, func(draft *os.File) error {
		_, err := fmt.Fprintf(draft, "%x\n", key)
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

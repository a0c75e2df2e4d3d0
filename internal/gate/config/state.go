package config

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/approvald/approvald/internal/platform/datadir"
)

// StatePath returns the named subfolder of the gate's state, and does not create it. The default is
// found only now, so that a gate which keeps nothing also runs under an account with no home.
func (c *Config) StatePath(name string) (string, error) {
	if c.StateDir != "" {
		return filepath.Abs(filepath.Join(c.StateDir, name))
	}
	data, err := dataDir()
	if err != nil {
		return "", fmt.Errorf("the gate has no folder for its state (%w): set state_dir or --state-dir", err)
	}
	return filepath.Abs(filepath.Join(data, "gate", name))
}

// ParseStateDir refuses what only a shell would expand, or tokens would land in a folder called ~.
func ParseStateDir(text string) (string, error) {
	if text == "" || strings.HasPrefix(text, "~") || strings.HasPrefix(text, "$") {
		return "", fmt.Errorf("must be a folder's path, written out without ~ or a variable, not %q", text)
	}
	return text, nil
}

func dataDir() (string, error) {
	if dir := os.Getenv("APPROVALD_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if dir, err := datadir.Default(); err == nil {
		return dir, nil
	}
	// Some clients start a server without HOME. It must still find what was stored from a shell.
	account, err := user.Current()
	switch {
	case err != nil:
		return "", err
	case !filepath.IsAbs(account.HomeDir):
		return "", fmt.Errorf("%s has no home", account.Username)
	}
	return datadir.InHome(account.HomeDir), nil
}

// Package datadir says where a user's data is kept. The server and the gate both ask it, so they agree.
package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Default returns where this user's data is kept when no directory is set.
func Default() (string, error) {
	if os.Geteuid() == 0 {
		return "/var/lib/approvald", nil
	}
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "approvald"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no default data directory (%w): set APPROVALD_DATA_DIR", err)
	}
	return InHome(home), nil
}

// InHome returns where data is kept in a home folder.
func InHome(home string) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "approvald")
	}
	return filepath.Join(home, ".local", "share", "approvald")
}

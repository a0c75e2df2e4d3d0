package config

import (
	"os"
	"os/user"
	"path/filepath"
	"testing"

	"github.com/approvald/approvald/internal/platform/datadir"
)

func expectStatePath(t *testing.T, settings Config, want ...string) {
	t.Helper()
	if got, err := settings.StatePath("logins"); err != nil || got != filepath.Join(want...) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestStateGoesWhereItIsToldAndNothingIsCreated(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("APPROVALD_DATA_DIR", dir)
	expectStatePath(t, Config{}, dir, "gate", "logins")
	expectStatePath(t, Config{StateDir: filepath.Join(dir, "mine")}, dir, "mine", "logins")
	if made, err := os.ReadDir(dir); err != nil || len(made) > 0 {
		t.Errorf("found %v, %v", made, err)
	}
}

func TestStateIsInTheDataDirectoryWithOrWithoutHOME(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("APPROVALD_DATA_DIR", "")
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("HOME", account.HomeDir)
	data, err := datadir.Default()
	if err != nil {
		t.Fatal(err)
	}
	expectStatePath(t, Config{}, data, "gate", "logins")
	t.Setenv("HOME", "")
	expectStatePath(t, Config{}, data, "gate", "logins")
}

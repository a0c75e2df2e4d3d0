//go:build e2e && (linux || darwin)

package embedded

import (
	"errors"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAFilledClusterIsNotTheDirectorysUntilItIsWhole(t *testing.T) {
	t.Parallel()
	dir, crashed := emptyDir(t), emptyDir(t)
	must(t, Fill(t.Context(), options(dir), func(url string) error {
		if err := run(url, "CREATE TABLE loaded AS SELECT 7 AS n"); err != nil {
			return err
		}
		// This is what a crash would leave.
		return exec.Command("cp", "-Rp", dir+"/.", crashed).Run()
	}))
	wantValue(t, open(t, dir), "SELECT n FROM loaded", "7")

	if _, err := Open(t.Context(), Options{DataDir: crashed, MustExist: true}); !errors.Is(err, ErrNoDatabase) {
		t.Errorf("after a crash: got %v", err)
	}
	full := errors.New("the disk is full")
	err := Fill(t.Context(), options(crashed), func(url string) error {
		return errors.Join(run(url, "CREATE TABLE loaded ()"), full)
	})
	if left, _ := filepath.Glob(filepath.Join(crashed, clusterName+"*", versionFile)); err == nil || err.Error() != full.Error() || len(left) > 0 {
		t.Errorf("a failed second try: got %v, and it left %v", err, left)
	}
}

func TestFillLeavesAClusterAlone(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	db := start(t, dir)
	err := Fill(t.Context(), options(dir), func(string) error { return errors.New("it was loaded") })
	if !errors.Is(err, ErrDatabaseExists) {
		t.Errorf("got %v", err)
	}
	wantValue(t, db, "SELECT count(*) FROM notes", "0")
}

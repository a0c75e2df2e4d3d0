//go:build e2e && (linux || darwin)

package embedded

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// programDir holds scripts, by name, that the server's account may run.
func programDir(t *testing.T, scripts map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(emptyDir(t))
	must(t, err)
	must(t, os.Chmod(dir, 0o755))
	for name, script := range scripts {
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
		must(t, os.Chmod(path, 0o755)) // whatever the umask
	}
	return dir
}

func standIn(t *testing.T, version string) string {
	t.Helper()
	return programDir(t, map[string]string{
		"postgres": "echo 'postgres (PostgreSQL) " + version + "'",
		"initdb":   "echo 'initdb: error: the disk is full'; exit 1",
	})
}

// The tests here are not parallel: a script cannot be run while a child forked by
// another test still has it open for writing.

func TestFindBinaries(t *testing.T) {
	as, err := clusterOwner(filepath.Join(seed.dir, clusterName))
	must(t, err)
	v14, v16, v18 := standIn(t, "14.9"), standIn(t, "16.2 (Debian 16.2-1)"), standIn(t, "18beta1")
	linked := programDir(t, nil)
	must(t, os.Symlink(filepath.Join(v16, "postgres"), filepath.Join(linked, "postgres")))
	noInitdb := programDir(t, map[string]string{"postgres": ""})
	candidates := []string{noInitdb, v14, linked, v18}

	for needed, want := range map[int]string{anyVersion: v16, 16: v16, 18: v18} {
		if got, err := findBinaries(t.Context(), candidates, needed, as); got != want {
			t.Errorf("version %d: got %q, %v; want %q", needed, got, err, want)
		}
	}
	_, err = findBinaries(t.Context(), candidates, 17, as)
	wantError(t, err, "needs PostgreSQL 17", v18+": is version 18", noInitdb+": has no initdb")
	_, err = findBinaries(t.Context(), nil, anyVersion, as)
	wantError(t, err, "15 to 18", "install postgresql", "APPROVALD_DATABASE_URL")
}

func TestSearchOrder(t *testing.T) {
	onPath, configured := standIn(t, "16.1"), standIn(t, "17.1")
	t.Setenv("PATH", programDir(t, map[string]string{"pg_config": "echo " + configured})+":"+onPath)
	if got := searchPath(t.Context(), ""); len(got) < 2 || got[0] != onPath || got[1] != configured {
		t.Errorf("got %q, want %s and %s first", got, onPath, configured)
	}
	if got := searchPath(t.Context(), "/chosen"); !slices.Equal(got, []string{"/chosen"}) {
		t.Errorf("got %q, want only the setting", got)
	}
}

func TestFailedCreationQuotesInitdb(t *testing.T) {
	wantStartError(t, Options{DataDir: emptyDir(t), BinDir: standIn(t, "17.1")}, "the disk is full")
}

//go:build e2e && (linux || darwin)

package embedded

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if got := info.Mode().Perm(); got != want {
		t.Errorf("%s has mode %o, want %o", path, got, want)
	}
}

func TestPrivateDirectoriesStayPrivate(t *testing.T) {
	t.Parallel()
	home := emptyDir(t)
	dir := seedInto(t, filepath.Join(home, "data"))
	if isRoot() && runtime.GOOS != "linux" {
		wantStartError(t, options(dir), dir, "APPROVALD_DATA_DIR")
	} else {
		start(t, dir)
		wantMode(t, dir, 0o700)
	}
	wantMode(t, home, 0o700)
	wantMode(t, filepath.Join(dir, clusterName), 0o700)
}

func TestReachableDirectoryIsUsedByItsOwnName(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	must(t, allowPassage(dir))
	wantMode(t, dir, 0o711)
	wantValue(t, start(t, dir), "current_setting('data_directory')", filepath.Join(dir, clusterName))
}

func TestDataOfAnotherVersionIsKept(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	version := filepath.Join(dir, clusterName, "PG_VERSION")
	original, err := os.ReadFile(version)
	must(t, err)
	for text, want := range map[string]string{"99\n": "needs PostgreSQL 99", "9.6\n": "not a supported"} {
		must(t, os.WriteFile(version, []byte(text), 0o600))
		wantStartError(t, options(dir), want)
	}
	must(t, os.WriteFile(version, original, 0o600))
	wantValue(t, start(t, dir), "SELECT count(*) FROM notes", "0")
}

func TestWhatIsNotAClusterIsKept(t *testing.T) {
	t.Parallel()
	for name, create := range map[string]func(path string) error{
		"directory":     func(path string) error { return os.MkdirAll(filepath.Join(path, "base"), 0o700) },
		"file":          func(path string) error { return os.WriteFile(path, nil, 0o600) },
		"dangling link": func(path string) error { return os.Symlink("unmounted", path) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := emptyDir(t)
			path := filepath.Join(dir, clusterName)
			must(t, create(path))
			wantStartError(t, options(dir), path)
			_, err := os.Lstat(path)
			must(t, err)
		})
	}
}

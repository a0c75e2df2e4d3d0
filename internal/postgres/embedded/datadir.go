package embedded

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/approvald/approvald/internal/platform/atomicfile"
	"github.com/approvald/approvald/internal/platform/datadir"
)

// ErrNoDatabase is returned if Options.MustExist is set and there is no cluster.
var ErrNoDatabase = errors.New("no database")

func xdgDataHome() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".local", "share"), nil
}

// dataDir is a data directory that exists.
type dataDir struct {
	path  string // absolute
	owner account
	log   *slog.Logger
}

func openDataDir(opts Options) (dataDir, error) {
	path, err := absoluteDataDir(opts.DataDir)
	if err != nil {
		return dataDir{}, err
	}
	if opts.MustExist && lacksCluster(path) {
		return dataDir{}, fmt.Errorf("%w at %s", ErrNoDatabase, path)
	}
	if err := createDataDir(path); err != nil {
		return dataDir{}, fmt.Errorf("create the data directory (APPROVALD_DATA_DIR chooses another): %w", err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return dataDir{}, err
	}
	log := cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	return dataDir{path: path, owner: ownerOf(info), log: log}, nil
}

func absoluteDataDir(path string) (string, error) {
	if path == "" {
		return datadir.Default()
	}
	path, err := filepath.Abs(path)
	if strings.ContainsAny(path, "\r\n") {
		// PostgreSQL writes the path into a file that it reads back by lines.
		return "", fmt.Errorf("the data directory %q must not have a line break in its path", path)
	}
	return path, err
}

func createDataDir(path string) error {
	parentMode := fs.FileMode(0o700)
	if isRoot() {
		parentMode = 0o711 // the server's account may need to pass through
	}
	if err := os.MkdirAll(filepath.Dir(path), parentMode); err != nil {
		return err
	}
	return os.MkdirAll(path, 0o700)
}

func (d dataDir) join(name string) string { return filepath.Join(d.path, name) }

// openFile opens or creates one of this package's files. Root may be working in
// another user's directory, so it follows no link and leaves the file to that user.
func (d dataDir) openFile(name string, flag int) (*os.File, error) {
	f, err := os.OpenFile(d.join(name), flag|os.O_CREATE|openNoFollow, 0o600)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w: run as %s, who owns the data directory, or set APPROVALD_DATA_DIR to another", err, d.owner)
	}
	if err != nil {
		return nil, err
	}
	if err := d.leaveToOwner(f); err != nil {
		release(f)
		return nil, err
	}
	return f, nil
}

func (d dataDir) leaveToOwner(f *os.File) error {
	if isRoot() && d.owner.uid != 0 {
		return f.Chown(d.owner.uid, d.owner.gid)
	}
	return nil
}

// AddFile makes a private file in a data directory, and that directory if need be. It replaces
// nothing, and leaves the file to the directory's owner.
func AddFile(dataDir, name, content string) error {
	dir, err := openDataDir(Options{DataDir: dataDir})
	if err != nil {
		return err
	}
	return atomicfile.Create(dir.join(name), func(draft *os.File) error {
		_, err := draft.WriteString(content)
		return errors.Join(err, dir.leaveToOwner(draft))
	})
}

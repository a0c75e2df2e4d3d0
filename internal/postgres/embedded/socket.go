package embedded

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"
)

const (
	port       = "5432" // only names the socket
	socketName = ".s.PGSQL." + port

	// maxSocketPath is the limit on macOS; Linux allows 107 bytes.
	maxSocketPath = 103

	// Not TMPDIR, which may itself be long, or private to root.
	spareSocketParent = "/tmp"
	spareSocketPrefix = "approvald-socket-"
)

// chooseSocketDir prefers the cluster's own directory, which is private and out
// of the way of whatever cleans /tmp.
func chooseSocketDir(clusterDir string, server account) (string, error) {
	if canHoldSocket(clusterDir) {
		return clusterDir, nil
	}
	dir, err := os.MkdirTemp(spareSocketParent, spareSocketPrefix)
	if err != nil {
		return "", fmt.Errorf("the path %s does not suit a socket, so choose a shorter, plainer data directory: %w",
			clusterDir, err)
	}
	if err := server.give(dir); err != nil {
		return "", errors.Join(err, os.Remove(dir))
	}
	return dir, nil
}

// canHoldSocket refuses a comma, at which clients split a list of hosts however
// it is escaped, and bytes that addressFile's JSON would alter.
func canHoldSocket(dir string) bool {
	return len(filepath.Join(dir, socketName)) <= maxSocketPath && !strings.Contains(dir, ",") && utf8.ValidString(dir)
}

// removeSpareSocketDir does nothing unless chooseSocketDir made dir.
func removeSpareSocketDir(dir string) {
	parent, name := filepath.Split(dir)
	if parent == spareSocketParent+"/" && strings.HasPrefix(name, spareSocketPrefix) {
		_ = os.RemoveAll(dir) // at worst an empty directory stays behind
	}
}

func socketIsDead(dir string) bool {
	conn, err := net.Dial("unix", filepath.Join(dir, socketName))
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

package embedded

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
)

// reachableDir is a directory and a path by which the server's account gets to it.
type reachableDir struct {
	path   string
	handle *os.File // if not nil, path works only in a child that inherits this
}

// inheritedDirPath names the second of a command's ExtraFiles.
const inheritedDirPath = "/proc/self/fd/4"

// reach finds the server's way into a subdirectory of the data directory.
//
// When approvald is root, the server's account is often shut out by a directory
// above, such as /root. On Linux the child then inherits the subdirectory already
// open and names it through /proc, which skips those above: it gains no privilege
// and no permission is loosened. macOS has no /proc, so there the data directory
// is opened for passage.
func (c cluster) reach(ctx context.Context, name string) (reachableDir, error) {
	path := c.dir.join(name)
	if !isRoot() || c.canEnter(ctx, path) {
		return reachableDir{path: path}, nil
	}
	if runtime.GOOS == "linux" {
		handle, err := os.Open(path)
		return reachableDir{path: inheritedDirPath, handle: handle}, err
	}
	if err := allowPassage(c.dir.path); err != nil {
		return reachableDir{}, err
	}
	if c.canEnter(ctx, path) {
		return reachableDir{path: path}, nil
	}
	return reachableDir{}, fmt.Errorf("%s, who runs PostgreSQL when approvald is root, cannot reach %s: "+
		"set APPROVALD_DATA_DIR to a place such as /var/lib/approvald, or do not run as root", c.account, path)
}

// canEnter tries it, since mode bits do not tell of ACLs or security modules.
func (c cluster) canEnter(ctx context.Context, path string) bool {
	cmd := exec.CommandContext(ctx, c.program("postgres"), "--version")
	isolate(cmd, c.account)
	cmd.Dir = path
	return cmd.Run() == nil
}

// allowPassage lets others pass through a directory, though not list it.
func allowPassage(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()|0o011)
}

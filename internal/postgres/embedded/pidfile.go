package embedded

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const pidFileName = "postmaster.pid"

// pidFile is what a server says of itself in postmaster.pid.
type pidFile struct {
	pid       int
	segmentID int // of its System V shared memory
	ready     bool
}

// readPIDFile returns the zero value for a file that is missing or unfinished.
func readPIDFile(clusterDir string) pidFile {
	const pidLine, segmentLine, statusLine = 0, 6, 7
	text, _ := os.ReadFile(filepath.Join(clusterDir, pidFileName))
	lines := strings.Split(string(text), "\n")
	if len(lines) <= segmentLine {
		return pidFile{}
	}
	pid, pidErr := strconv.Atoi(lines[pidLine])
	var key uint64
	var id int
	if _, err := fmt.Sscan(lines[segmentLine], &key, &id); err != nil || pidErr != nil {
		return pidFile{}
	}
	return pidFile{
		pid:       max(pid, -pid), // negative in single-user mode
		segmentID: id,
		ready:     len(lines) > statusLine && strings.TrimSpace(lines[statusLine]) == "ready",
	}
}

// removeStalePIDFiles clears what a killed server left. PostgreSQL would do so
// itself, but not once another process or a zombie has the old pid.
//
// The caller holds processLock, so no server of ours is alive. One started by
// hand is known by its shared memory, which a reused pid cannot imitate.
func removeStalePIDFiles(clusterDir string) error {
	if file := readPIDFile(clusterDir); file.pid != 0 && segmentInUse(file.segmentID, file.pid) {
		return fmt.Errorf("a PostgreSQL server that approvald did not start (pid %d) is using %s: stop it first",
			file.pid, clusterDir)
	}
	for _, name := range []string{pidFileName, socketName + ".lock"} {
		if err := os.Remove(filepath.Join(clusterDir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

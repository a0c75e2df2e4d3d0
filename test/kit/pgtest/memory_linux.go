package pgtest

import (
	"os"

	"golang.org/x/sys/unix"
)

// memoryDir is a directory in memory with room for several servers, or empty for the usual one.
// Each test creates and drops a database, and on a disk that can take longer than the test.
func memoryDir() string {
	const dir, room = "/dev/shm", 4 << 30
	var fs unix.Statfs_t
	if os.Getenv("TMPDIR") != "" || unix.Access(dir, unix.W_OK) != nil || unix.Statfs(dir, &fs) != nil || fs.Bavail*uint64(fs.Bsize) < room {
		return ""
	}
	return dir
}

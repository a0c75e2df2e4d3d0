//go:build !linux && !darwin

package embedded

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func checkPlatform() error {
	return errors.New("the embedded database is not available on " + runtime.GOOS +
		": set APPROVALD_DATABASE_URL to the URL of a PostgreSQL server")
}

// The rest only lets the package compile: checkPlatform comes first.

const openNoFollow = 0

func tryFlock(*os.File, lockMode) (bool, error)      { return false, errors.ErrUnsupported }
func unlock(*os.File) error                          { return errors.ErrUnsupported }
func startTied(*exec.Cmd) (func(), error)            { return nil, errors.ErrUnsupported }
func ownerOf(fs.FileInfo) account                    { return account{} }
func processAttributes(account) *syscall.SysProcAttr { return nil }
func segmentInUse(int, int) bool                     { return false }

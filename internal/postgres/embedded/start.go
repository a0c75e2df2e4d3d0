package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// serveLockGrace outlasts a killed predecessor's exit and another process's
	// probe, so that neither is mistaken for a second service.
	serveLockGrace = 3 * time.Second
	// commandGrace is how long a stopping service waits for attached commands.
	commandGrace = 5 * time.Second
)

// ErrAlreadyServing is returned by Start when a service has the data directory.
var ErrAlreadyServing = errors.New("another approvald is already serving")

// Start runs the server for a long-lived service, creating the cluster if need
// be. If a command is running it, Start waits for that command to finish.
//
// ctx bounds only the start. Like Open, Start unsets the few PG* variables of
// this process that a URL cannot override.
func Start(ctx context.Context, opts Options) (*DB, error) {
	dir, err := prepare(opts)
	if err != nil {
		return nil, err
	}
	serving, err := lockForService(ctx, dir)
	if err != nil {
		return nil, err
	}
	owning, err := dir.waitForLock(ctx, ownerLock, "another approvald command to finish")
	if err != nil {
		release(serving)
		return nil, err
	}
	return own(ctx, &owner{dir: dir, binDir: opts.BinDir, isService: true, locks: []*os.File{serving, owning}})
}

func lockForService(ctx context.Context, dir dataDir) (*os.File, error) {
	graceCtx, cancel := context.WithTimeout(ctx, serveLockGrace)
	defer cancel()
	lock, err := dir.lock(graceCtx, serveLock)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, fmt.Errorf("%w from %s: stop it, or set APPROVALD_DATA_DIR to another directory",
			ErrAlreadyServing, dir.path)
	}
	return lock, err
}

// Open gives a short-lived command the database: it attaches to the server that
// is running or starting, or else runs one until Close.
func Open(ctx context.Context, opts Options) (*DB, error) {
	dir, err := prepare(opts)
	if err != nil {
		return nil, err
	}
	var (
		attached    *DB
		owning      *os.File
		unreachable error
	)
	err = dir.waitFor(ctx, "another approvald process to start or stop PostgreSQL", func() (done bool, err error) {
		attached, err = tryAttach(ctx, dir)
		if errors.Is(err, errUnreachable) {
			// It may be recovering from a crash, or about to be given up.
			unreachable = err
			return false, nil
		}
		if attached == nil && err == nil {
			owning, err = tryLockForCommand(dir)
		}
		return attached != nil || owning != nil, err
	})
	if err != nil {
		return nil, errors.Join(err, unreachable)
	}
	if attached != nil {
		return attached, nil
	}
	return own(ctx, &owner{dir: dir, binDir: opts.BinDir, locks: []*os.File{owning}})
}

// tryLockForCommand gives way to a waiting service, which a stream of commands
// could otherwise keep out for ever.
func tryLockForCommand(dir dataDir) (*os.File, error) {
	if serving, err := dir.isLocked(serveLock); serving || err != nil {
		return nil, err
	}
	return dir.tryLock(ownerLock, exclusive)
}

func prepare(opts Options) (dataDir, error) {
	if err := checkPlatform(); err != nil {
		return dataDir{}, err
	}
	if err := unsetConflictingEnv(); err != nil {
		return dataDir{}, err
	}
	return openDataDir(opts)
}

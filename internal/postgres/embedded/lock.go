package embedded

import (
	"context"
	"fmt"
	"os"
	"time"
)

// Processes coordinate through flock(2) on these files in the data directory.
// The kernel releases such a lock when its holder dies, so none is ever stale.
const (
	// serveLock is held by the service, from before it owns the server.
	serveLock = "serve.lock"
	// ownerLock is held by the service or command that runs the server.
	ownerLock = "owner.lock"
	// attachLock is shared by the commands that use another process's server.
	attachLock = "attach.lock"
	// processLock is inherited by every PostgreSQL process, so it is free only
	// once the last backend of a killed server has gone.
	processLock = "postgres.lock"
	// addressFile is locked by the owner for as long as others may attach.
	addressFile = "address.json"
)

type lockMode bool

const (
	shared    lockMode = false
	exclusive lockMode = true
)

const (
	pollInterval = 10 * time.Millisecond
	quietWait    = time.Second     // a longer wait is logged
	maxWait      = 2 * time.Minute // for another process
)

// tryLock returns nil if someone else has the lock.
func (d dataDir) tryLock(name string, mode lockMode) (*os.File, error) {
	f, err := d.openFile(name, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	locked, err := tryFlock(f, mode)
	if locked {
		return f, nil
	}
	release(f)
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", f.Name(), err)
	}
	return nil, nil
}

// lock takes an exclusive lock, waiting until ctx ends.
func (d dataDir) lock(ctx context.Context, name string) (lock *os.File, err error) {
	err = poll(ctx, func() (bool, error) {
		lock, err = d.tryLock(name, exclusive)
		return lock != nil, err
	})
	return lock, err
}

// waitForLock is lock with the time limit and the explanations of waitFor.
func (d dataDir) waitForLock(ctx context.Context, name, what string) (lock *os.File, err error) {
	err = d.waitFor(ctx, what, func() (bool, error) {
		lock, err = d.tryLock(name, exclusive)
		return lock != nil, err
	})
	return lock, err
}

// isLocked reports whether anyone holds the lock exclusively.
func (d dataDir) isLocked(name string) (bool, error) {
	lock, err := d.tryLock(name, shared)
	release(lock)
	return lock == nil && err == nil, err
}

// release closes f, which may be nil. It does not unlock explicitly, because a
// child that inherited the lock must keep it.
func release(f *os.File) {
	if f != nil {
		_ = f.Close()
	}
}

// waitFor polls on another process, and says what for if that takes long.
func (d dataDir) waitFor(ctx context.Context, what string, try func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	defer d.logIfSlow(what)()
	err := poll(ctx, try)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("data directory %s: gave up waiting for %s: %w", d.path, what, err)
	}
	return err
}

func (d dataDir) logIfSlow(what string) (cancel func() bool) {
	return time.AfterFunc(quietWait, func() { d.log.Info("waiting for "+what, "data_dir", d.path) }).Stop
}

func poll(ctx context.Context, try func() (done bool, err error)) error {
	for ctx.Err() == nil {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
	}
	return ctx.Err()
}

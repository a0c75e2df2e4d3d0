package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
)

// owner is the one process that may run the server: the holder of ownerLock.
type owner struct {
	dir       dataDir
	binDir    string // as the user set it; may be empty
	isService bool
	locks     []*os.File

	// Set as the start proceeds.
	address   address
	server    *child
	published *os.File
}

// own starts the server. It releases o's locks if it fails.
func own(ctx context.Context, o *owner) (*DB, error) {
	if err := o.start(ctx); err != nil {
		return nil, errors.Join(err, o.stop())
	}
	o.dir.log.Debug("embedded PostgreSQL is ready",
		"data_dir", o.dir.path, "bin_dir", o.address.BinDir, "pid", o.address.PID)
	return newDB(o.address, o.server.wait, o.close), nil
}

func (o *owner) start(ctx context.Context) error {
	cluster, err := o.prepare(ctx)
	if err != nil {
		return err
	}
	if err := cluster.promote(); err != nil {
		return err
	}
	if err := o.run(ctx, cluster); err != nil {
		return err
	}
	o.published, err = o.dir.publish(ctx, o.address)
	return err
}

func (o *owner) prepare(ctx context.Context) (cluster, error) {
	alive, err := o.dir.waitForLock(ctx, processLock,
		"the processes of an earlier PostgreSQL to exit (they have "+o.dir.join(processLock)+" open)")
	if err != nil {
		return cluster{}, err
	}
	o.locks = append(o.locks, alive)
	return prepareCluster(ctx, o.dir, o.binDir, alive)
}

func (o *owner) run(ctx context.Context, c cluster) (err error) {
	if err := o.chooseAddress(c); err != nil {
		return err
	}
	if o.server, err = c.startServer(ctx, o.address.SocketDir); err != nil {
		return err
	}
	o.address.PID = o.server.pid()
	return c.waitUntilReady(ctx, o.server, o.address.SocketDir)
}

func (o *owner) chooseAddress(c cluster) error {
	// A live socket means that this directory is a copy, and the socket the original's.
	if previous, err := o.dir.readAddress(); err == nil && socketIsDead(previous.SocketDir) {
		removeSpareSocketDir(previous.SocketDir)
	}
	socketDir, err := chooseSocketDir(c.path(), c.account)
	if err != nil {
		return err
	}
	o.address = address{SocketDir: socketDir, BinDir: c.binDir}
	// Recorded already, so that the next owner can tidy up if this one is killed.
	return o.dir.writeAddress(o.address)
}

func (o *owner) close() error {
	// Unlocked, not just closed: a child between fork and exec shares the lock.
	withdrawn := errors.Join(unlock(o.published), o.published.Close())
	return errors.Join(withdrawn, o.waitForAttached(), o.stop())
}

func (o *owner) waitForAttached() error {
	ctx := context.Background()
	if o.isService {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, commandGrace)
		defer cancel()
	}
	err := poll(ctx, func() (bool, error) {
		lock, err := o.dir.tryLock(attachLock, exclusive)
		release(lock)
		return lock != nil || isClosed(o.server.exited), err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		o.dir.log.Warn("stopping PostgreSQL although a command is still using it")
		return nil
	}
	return err
}

// stop undoes as much of start as was done.
func (o *owner) stop() (err error) {
	if o.server != nil {
		if stopErr := o.server.stop(); stopErr != nil {
			err = fmt.Errorf("stop PostgreSQL: %w", stopErr)
		}
	}
	removeSpareSocketDir(o.address.SocketDir)
	for _, lock := range slices.Backward(o.locks) {
		release(lock)
	}
	return err
}

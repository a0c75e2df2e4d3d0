package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrDatabaseExists is returned by Fill when the data directory has a cluster.
var ErrDatabaseExists = errors.New("there is already a database")

// Fill makes a new cluster and has load fill it. No other process is told of it, and it becomes
// the data directory's only after load has succeeded, so a crash leaves nothing that could be served.
func Fill(ctx context.Context, opts Options, load func(url string) error) error {
	dir, err := prepare(opts)
	if err != nil {
		return err
	}
	occupied := fmt.Errorf("%w at %s", ErrDatabaseExists, dir.path)
	if Exists(dir.path) {
		return occupied
	}
	owning, err := dir.waitForLock(ctx, ownerLock, "another approvald process to finish")
	if err != nil {
		return err
	}
	o := &owner{dir: dir, binDir: opts.BinDir, locks: []*os.File{owning}}
	staged, err := o.prepare(ctx)
	if err == nil && staged.name != stagingName {
		err = occupied // Whoever had the lock made it.
	}
	if err == nil {
		err = o.fill(ctx, staged, load)
	}
	return errors.Join(err, o.stop())
}

func (o *owner) fill(ctx context.Context, staged cluster, load func(url string) error) error {
	err := o.run(ctx, staged)
	if err == nil {
		err = load(connectionURL(o.address.SocketDir))
	}
	if err == nil {
		err = checkpoint(ctx, o.address.SocketDir)
	}
	if o.server != nil {
		err = errors.Join(err, o.server.stop())
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(staged.path()))
	}
	return staged.promote()
}

// checkpoint does the writing that would otherwise fall to the shutdown, which has a time limit.
func checkpoint(ctx context.Context, socketDir string) error {
	conn, err := pgconn.Connect(ctx, connectionURL(socketDir))
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(ctx, "CHECKPOINT").Close(), conn.Close(ctx))
}

// Package embedded runs the machine's own PostgreSQL as a child process, so that
// approvald needs no database set up for it.
//
// It guarantees that:
//   - one server at most runs on a data directory, and it stops when the process
//     that started it does, however that process ends;
//   - a short-lived command never stops the server under anyone else;
//   - the server has no TCP port, never runs as root, and logs no statements or values;
//   - commits are durable, and a start after a crash needs no repair by hand;
//   - nothing is downloaded, and an existing cluster is never deleted or replaced.
package embedded

import (
	"log/slog"
	"sync"
)

// Options says where the data and PostgreSQL's programs are.
type Options struct {
	// DataDir holds the cluster, in its subdirectory "postgres". It is created
	// if missing. Empty means datadir.Default.
	DataDir string
	// MustExist makes a data directory with no cluster ErrNoDatabase, and leaves
	// it as it is.
	MustExist bool
	// BinDir holds postgres and initdb. Empty means search the usual places.
	BinDir string
	// Logger receives progress and PostgreSQL's own log. Nil discards them.
	Logger *slog.Logger
}

// DB is a running server, which this process either owns or is attached to.
type DB struct {
	address address
	done    chan struct{}
	err     error // written before done is closed

	closing chan struct{}
	close   func() error
}

// newDB calls release once, on Close. watch must block until the server is gone
// or, at the latest, until release has returned.
func newDB(addr address, watch, release func() error) *DB {
	db := &DB{address: addr, done: make(chan struct{}), closing: make(chan struct{})}
	db.close = sync.OnceValue(func() error {
		close(db.closing)
		err := release()
		<-db.done
		return err
	})
	go func() {
		defer close(db.done)
		if err := watch(); !isClosed(db.closing) {
			db.err = err
		}
	}()
	return db
}

// URL returns a postgres:// URL that pgx, psql and pgbench accept. Add to its
// query by appending: url.Values would turn a space in the socket's path into
// "+", which they do not decode.
func (db *DB) URL() string { return connectionURL(db.address.SocketDir) }

// PID returns the process id of the server.
func (db *DB) PID() int { return db.address.PID }

// BinDir returns the directory of the PostgreSQL programs in use.
func (db *DB) BinDir() string { return db.address.BinDir }

// Done is closed when the server has died or Close has finished with it.
func (db *DB) Done() <-chan struct{} { return db.done }

// Err says why the server died. It is nil while the server runs, and if Close
// came first.
func (db *DB) Err() error {
	if isClosed(db.done) {
		return db.err
	}
	return nil
}

// Close lets go of the server, and shuts it down cleanly if this DB started it.
// Before that it waits for attached commands: a few seconds after Start, as long
// as they take after Open. It may be called more than once.
func (db *DB) Close() error { return db.close() }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

package embedded

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
)

const livenessInterval = 100 * time.Millisecond

var errUnreachable = errors.New("the running PostgreSQL does not answer")

// address is what an owner tells other processes about its server.
type address struct {
	SocketDir string `json:"socket_dir"`
	BinDir    string `json:"bin_dir"`
	PID       int    `json:"pid"`
}

// publish invites other processes to attach until the lock it returns is released.
func (d dataDir) publish(ctx context.Context, addr address) (*os.File, error) {
	if err := d.writeAddress(addr); err != nil {
		return nil, err
	}
	return d.lock(ctx, addressFile)
}

func (d dataDir) writeAddress(addr address) error {
	f, err := d.openFile(addressFile, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(addr), f.Close())
}

func (d dataDir) readAddress() (addr address, err error) {
	f, err := d.openFile(addressFile, os.O_RDONLY)
	if err != nil {
		return addr, err
	}
	defer release(f)
	if err := json.NewDecoder(f).Decode(&addr); err != nil {
		return addr, fmt.Errorf("read %s: %w", f.Name(), err)
	}
	return addr, nil
}

// tryAttach returns nil if no server is published at the moment.
func tryAttach(ctx context.Context, dir dataDir) (db *DB, err error) {
	// Lock first, look second. An owner withdraws first and checks the lock
	// second, so one of the two always sees the other.
	lock, err := dir.tryLock(attachLock, shared)
	if lock == nil {
		return nil, err
	}
	defer func() {
		if db == nil {
			release(lock)
		}
	}()
	if published, err := dir.isLocked(addressFile); !published {
		return nil, err
	}
	addr, err := dir.readAddress()
	if err == nil {
		err = ping(ctx, addr.SocketDir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	return attachedDB(dir, addr, lock), nil
}

func attachedDB(dir dataDir, addr address, lock *os.File) *DB {
	detached := make(chan struct{})
	watch := func() error {
		for {
			select {
			case <-detached:
				return nil
			case <-time.After(livenessInterval):
			}
			// Asked of the socket, since the pid may belong to another container.
			if socketIsDead(addr.SocketDir) {
				return fmt.Errorf("the PostgreSQL server of %s has stopped", dir.path)
			}
		}
	}
	return newDB(addr, watch, func() error {
		close(detached)
		return lock.Close()
	})
}

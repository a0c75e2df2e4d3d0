//go:build e2e && (linux || darwin)

package embedded

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

func isLocked(t *testing.T, dir, name string) bool {
	t.Helper()
	d, err := openDataDir(options(dir))
	must(t, err)
	locked, err := d.isLocked(name)
	must(t, err)
	return locked
}

func TestServiceAdmitsCommandsButNoSecondService(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	service := start(t, dir)

	_, err := Start(t.Context(), options(dir))
	if !errors.Is(err, ErrAlreadyServing) {
		t.Errorf("got %v, want ErrAlreadyServing", err)
	}
	wantError(t, err, dir)

	command := open(t, dir)
	if command.address != service.address {
		t.Errorf("attached to %+v, want %+v", command.address, service.address)
	}
	must(t, command.Close())
	wantValue(t, service, "1", "1")
}

func TestCommandKeepsServerUntilOthersAreDone(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	first := open(t, dir)
	second := open(t, dir)

	go func() { _ = first.Close() }() // its error is checked at cleanup
	eventually(t, "the first command to withdraw", func() bool { return !isLocked(t, dir, addressFile) })
	wantValue(t, second, "1", "1")

	must(t, second.Close())
	eventually(t, "the server to stop", func() bool { return isClosed(first.Done()) })
	must(t, first.Err())
}

func TestServiceWaitsForCommand(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	command := open(t, dir)

	impatient, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Start(impatient, options(dir)); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want the context's error", err)
	}

	service := begin(t, Start, options(dir))
	eventually(t, "the service to queue", func() bool { return isLocked(t, dir, serveLock) })
	must(t, run(command.URL(), "INSERT INTO notes VALUES ('from the command')"))
	must(t, command.Close())
	wantValue(t, service(), "SELECT body FROM notes", "from the command")
}

func TestCommandWaitsForFirstStart(t *testing.T) {
	t.Parallel()
	dir := emptyDir(t)
	service := begin(t, Start, options(dir))
	eventually(t, "the service to begin", func() bool { return isLocked(t, dir, serveLock) })
	if command := open(t, dir); command.PID() != service().PID() {
		t.Error("the command ran a server of its own")
	}
}

func TestCommandsRacingEachOtherAndAService(t *testing.T) {
	t.Parallel()
	const workers, rounds = 4, 3
	dir := seededDir(t)
	var commands errgroup.Group
	for worker := range workers {
		commands.Go(func() (err error) {
			for round := 0; round < rounds && err == nil; round++ {
				err = insertAsCommand(t.Context(), dir, fmt.Sprint(worker, round))
			}
			return err
		})
	}
	service := begin(t, Start, options(dir))
	must(t, commands.Wait())
	wantValue(t, service(), "SELECT count(*) FROM notes", fmt.Sprint(workers*rounds))
}

func insertAsCommand(ctx context.Context, dir, body string) error {
	db, err := Open(ctx, options(dir))
	if err != nil {
		return err
	}
	return errors.Join(run(db.URL(), "INSERT INTO notes VALUES ($1)", body), db.Close())
}

package spool

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

type item struct {
	N    int
	Body []byte
}

func itemAt(n int) *item { return &item{n, bytes.Repeat([]byte{byte(n)}, n*n%(3*bufferSize))} }

func TestTheProducerFinishesWhileTheConsumerStalls(t *testing.T) {
	const count = 500
	failure := errors.New("the source broke")
	for _, ending := range []error{nil, failure} {
		finished := make(chan struct{})
		next := 0
		err := Relay(t.Context(), func(_ context.Context, put func(*item) error) error {
			defer close(finished)
			for n := range count {
				if err := put(itemAt(n)); err != nil {
					return err
				}
			}
			return ending
		}, func(got *item) error {
			<-finished
			if want := itemAt(next); got.N != want.N || !bytes.Equal(got.Body, want.Body) {
				t.Errorf("item %d differs", next)
			}
			next++
			return nil
		})
		if !errors.Is(err, ending) || next != count {
			t.Errorf("got %d items and %v, want %d and %v", next, err, count, ending)
		}
	}
}

func TestAConsumerThatFailsOrIsCancelledStopsTheProducer(t *testing.T) {
	untilStopped := func(ctx context.Context, put func(*item) error) error {
		for range 3 {
			_ = put(&item{Body: make([]byte, bufferSize)})
		}
		<-ctx.Done()
		return ctx.Err()
	}
	if err := Relay(t.Context(), untilStopped, func(*item) error { return io.ErrClosedPipe }); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("after a failure: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	consumed := 0
	err := Relay(ctx, untilStopped, func(*item) error {
		consumed++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || consumed != 1 {
		t.Errorf("after a cancel: got %d items and %v", consumed, err)
	}
}

func TestTheFileHasNoNameAndNoPlainText(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	f, err := newFile()
	if err != nil {
		t.Fatal(err)
	}
	defer f.close()
	secret := []byte("4242 4242 4242 4242")
	if _, err := f.Write(secret); err != nil {
		t.Fatal(err)
	}
	stored := make([]byte, len(secret))
	if _, err := f.disk.ReadAt(stored, 0); err != nil || bytes.Equal(stored, secret) {
		t.Errorf("the disk holds %q (error: %v)", stored, err)
	}
	if names, _ := os.ReadDir(dir); len(names) > 0 {
		t.Errorf("the directory holds %v", names)
	}
}

func TestAMissingTemporaryDirectoryIsNamedAsTheCause(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	if err := Relay[item](t.Context(), nil, nil); !errors.Is(err, ErrNoRoom) {
		t.Errorf("got %v", err)
	}
}

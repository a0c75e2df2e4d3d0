// Package spool lets a fast producer finish while a slow consumer takes its time. What lies between
// them waits in a temporary file, so memory does not grow.
package spool

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"sync"
)

const bufferSize = 64 << 10

// ErrNoRoom means that the temporary file could not be made or written.
var ErrNoRoom = errors.New("the temporary directory is full or cannot be written")

// Relay runs produce in another goroutine, and hands consume a copy of each value that it puts, in
// order. put never waits for consume. If produce fails, its error follows the values that it had put.
func Relay[T any](ctx context.Context, produce func(ctx context.Context, put func(*T) error) error, consume func(*T) error) error {
	file, err := newFile()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoRoom, err)
	}
	defer file.close()
	var producer sync.WaitGroup
	defer producer.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failure error
	producer.Go(func() {
		defer file.finish()
		out := bufio.NewWriterSize(file, bufferSize)
		encoder := gob.NewEncoder(out)
		failure = produce(ctx, func(value *T) error { return encoder.Encode(value) })
		if err := out.Flush(); err != nil {
			failure = fmt.Errorf("%w: %w", ErrNoRoom, err)
		}
	})

	decoder := gob.NewDecoder(bufio.NewReaderSize(file, bufferSize))
	for ctx.Err() == nil {
		value := new(T)
		err := decoder.Decode(value)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			producer.Wait()
			if failure != nil || errors.Is(err, io.EOF) {
				return failure
			}
		}
		if err != nil {
			return err
		}
		if err := consume(value); err != nil {
			return err
		}
	}
	return ctx.Err()
}

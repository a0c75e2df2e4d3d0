//go:build e2e

package harness

import (
	"testing"
	"time"
)

const (
	// Patience bounds every wait. It only ends a test that has already failed, so it is generous.
	// It is shorter than the longest long-poll, so a waiter that is never woken fails.
	Patience = 90 * time.Second

	pollInterval = 20 * time.Millisecond
)

// Eventually polls until done reports true. What completes the sentence "gave up waiting for".
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pollInterval)
	}
}

// Receive returns the channel's next value.
func Receive[T any](t testing.TB, what string, values <-chan T) T {
	t.Helper()
	select {
	case value := <-values:
		return value
	case <-time.After(Patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

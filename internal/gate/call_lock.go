package gate

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// callLocks has a lock for each distinct call in progress. Identical calls go through one at a time, so
// that the second finds what the first left. Between gates, it is the claim that keeps two from running
// on one approval.
type callLocks struct {
	mu     sync.Mutex
	byCall map[string]*callLock
}

// callLock is held by one attempt at a call. It also keeps the work that outlives an attempt, so that
// the client's retry takes that over and does not start it again.
type callLock struct {
	held  chan struct{}
	users int
	// joins tells whether anybody has come since the lock was last left empty.
	joins int
	// approvalID is what the holder is waiting for, or running.
	approvalID atomic.Value
	// claim and run are what no client has heard the end of. Only the holder touches them.
	claim *claim
	run   *run
}

// join returns a call's lock, not yet acquired. A claim or a run that is left in it is kept for keepFor,
// from when that ends.
func (l *callLocks) join(name string, keepFor time.Duration) (_ *callLock, leave func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byCall == nil {
		l.byCall = map[string]*callLock{}
	}
	joined := l.byCall[name]
	if joined == nil {
		joined = &callLock{held: make(chan struct{}, 1)}
		l.byCall[name] = joined
	}
	joined.users++
	joined.joins++
	return joined, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		switch joined.users--; {
		case joined.users > 0:
		case joined.run != nil:
			go l.forgetLater(name, joined, joined.joins, joined.run.done, keepFor)
		case joined.claim != nil:
			go l.forgetLater(name, joined, joined.joins, joined.claim.done, keepFor)
		default:
			delete(l.byCall, name)
		}
	}
}

func (l *callLocks) forgetLater(name string, left *callLock, joins int, finished <-chan struct{}, keepFor time.Duration) {
	<-finished
	time.AfterFunc(keepFor, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if left.joins == joins {
			delete(l.byCall, name)
		}
	})
}

// acquire reports whether it got the lock before ctx ended.
func (l *callLock) acquire(ctx context.Context, r *request) bool {
	select {
	case l.held <- struct{}{}:
		return true
	default:
	}
	defer r.reportProgress("Waiting for an identical call to finish")()
	select {
	case l.held <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (l *callLock) release() { <-l.held }

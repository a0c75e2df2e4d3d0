package gate

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// turns lets identical calls through one at a time, so that the second finds what the first left.
// Between gates, it is the claim that keeps two from running on one approval.
type turns struct {
	mu     sync.Mutex
	byCall map[string]*turn
}

type turn struct {
	held    chan struct{}
	members int
	// visits tells whether anybody has come since the turn was last left empty.
	visits int
	// approvalID is what the holder is waiting for, or running.
	approvalID atomic.Value
	// claim and run are what no client has heard the end of. Only the holder touches them.
	claim *claim
	run   *run
}

// join returns a call's turn. What is left in that is kept for keepFor, from when it is finished.
func (t *turns) join(name string, keepFor time.Duration) (_ *turn, leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byCall == nil {
		t.byCall = map[string]*turn{}
	}
	joined := t.byCall[name]
	if joined == nil {
		joined = &turn{held: make(chan struct{}, 1)}
		t.byCall[name] = joined
	}
	joined.members++
	joined.visits++
	return joined, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		switch joined.members--; {
		case joined.members > 0:
		case joined.run != nil:
			go t.forgetLater(name, joined, joined.visits, joined.run.done, keepFor)
		case joined.claim != nil:
			go t.forgetLater(name, joined, joined.visits, joined.claim.done, keepFor)
		default:
			delete(t.byCall, name)
		}
	}
}

func (t *turns) forgetLater(name string, left *turn, visits int, finished <-chan struct{}, keepFor time.Duration) {
	<-finished
	time.AfterFunc(keepFor, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if left.visits == visits {
			delete(t.byCall, name)
		}
	})
}

// take reports whether the turn came before ctx ended.
func (t *turn) take(ctx context.Context, r *request) bool {
	select {
	case t.held <- struct{}{}:
		return true
	default:
	}
	defer r.beat("Waiting for an identical call to finish")()
	select {
	case t.held <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (t *turn) release() { <-t.held }

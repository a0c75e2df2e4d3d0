package upstream

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
)

// RootsChanged is the notification of a client whose roots have changed.
const RootsChanged = "notifications/roots/list_changed"

// A server that is started again gets longer, since a call is already waiting, and its client has no idea.
const (
	firstRootsDelay = 100 * time.Millisecond
	laterRootsDelay = time.Second
)

// holdCalls keeps calls back while a server learns its client's roots. Until it has, a file server
// serves all that it was started with.
func (c *Conn) holdCalls() (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holds++; c.holds == 1 {
		c.settled = make(chan struct{})
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.holds--; c.holds == 0 {
			close(c.settled)
			c.settled = nil
		}
	}
}

// settle releases a hold once the server has read all that it was sent, and has had a moment for it.
func (c *Conn) settle(release func()) {
	go func() {
		ctx, cancel := context.WithTimeout(c.life, noticeTimeout)
		defer cancel()
		_, _ = c.call(ctx, "ping", protocol.Empty) // Any answer will do.
		time.AfterFunc(c.rootsDelay, release)
	}()
}

func (c *Conn) unsettled() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.settled
}

// Settled returns once the server knows the client's roots.
func (c *Conn) Settled(ctx context.Context) error {
	if settled := c.unsettled(); settled != nil {
		select {
		case <-settled:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

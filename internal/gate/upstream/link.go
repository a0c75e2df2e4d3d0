package upstream

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// MayHaveChanged is what a link's listener hears when changes to the lists could have gone untold.
const MayHaveChanged = "approvald/may_have_changed"

// shortLife is that of a connection to a server that keeps failing.
const shortLife = 5 * time.Second

// Listener is a client, as a server reaches it.
type Listener interface {
	// Notify must not block.
	Notify(method string, params rawjson.Value)
	// Ask takes named requests, each with a method and params, and returns their results by name.
	Ask(ctx context.Context, requests rawjson.Value) (rawjson.Value, error)
}

// Link is one client's way to a server. It connects on demand, and again after its connection is lost.
type Link struct {
	*Server
	client   protocol.Client
	listener Listener
	// shared means that the listener is many clients.
	shared     bool
	connecting singleflight.Group

	mu   sync.Mutex
	conn *Conn
	// newest is conn, or the one that is about to replace it.
	newest            *Conn
	closed, suspended bool
	// What the client has asked for is asked for again on each new connection.
	logLevel   rawjson.Value
	subscribed map[string]int
	keeping    bool
}

// Link connects nothing yet. The listener gets whatever belongs to no request.
func (s *Server) Link(client protocol.Client, listener Listener) *Link {
	return &Link{Server: s, client: client, listener: listener, subscribed: map[string]int{}}
}

// SharedLink is a Link that passes on nothing of which it cannot tell whose it is.
func (s *Server) SharedLink(client protocol.Client, listener Listener) *Link {
	link := s.Link(client, listener)
	link.shared = true
	return link
}

// IsShared reports whether it is a SharedLink.
func (l *Link) IsShared() bool { return l.shared }

// Acquire returns a connection that is not known to be broken, which the caller must Release. Connecting
// goes on if ctx ends, so that a server which is slow to start is there for the retry.
func (l *Link) Acquire(ctx context.Context) (*Conn, error) {
	if conn := l.current(); conn != nil && conn.acquire() {
		return conn, nil
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case done := <-l.connecting.DoChan("", func() (any, error) { return nil, l.reconnect() }):
		if done.Err != nil {
			return nil, done.Err
		}
	}
	if conn := l.current(); conn.acquire() {
		return conn, nil
	}
	return nil, l.unreachable(errLost)
}

// Connect is Acquire for a caller that has nothing to send yet.
func (l *Link) Connect(ctx context.Context) error {
	conn, err := l.Acquire(ctx)
	if err == nil {
		conn.Release()
	}
	return err
}

func (l *Link) current() *Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn
}

// Greeting is what the server said when this link last connected, or nil.
func (l *Link) Greeting() *Greeting {
	if conn := l.current(); conn != nil {
		return conn.Greeting()
	}
	return nil
}

// Disconnect ends the connection once nobody is using it. The next request connects again.
func (l *Link) Disconnect() {
	l.mu.Lock()
	conn := l.conn
	l.suspended = true
	l.mu.Unlock()
	if conn != nil {
		conn.retire()
	}
}

// Close is Disconnect for good.
func (l *Link) Close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.Disconnect()
}

// Wait returns once a closed link's child has exited, and so has let go of its ports and locks.
func (l *Link) Wait() {
	if conn := l.current(); conn != nil {
		<-conn.closed
	}
}

func (l *Link) reconnect() error {
	l.mu.Lock()
	old := l.conn
	closed := l.closed
	l.mu.Unlock()
	switch {
	case closed:
		return errors.New("the session has ended")
	case old != nil && old.usable():
		return nil
	}
	conn, err := l.connect()
	if err != nil {
		return err
	}
	l.mu.Lock()
	l.conn = conn
	l.suspended = false
	closed = l.closed
	l.mu.Unlock()
	l.greeting.Store(conn.Greeting())
	if closed {
		conn.retire()
	} else if old != nil && time.Since(old.opened) > shortLife { // Listing again would feed a loop of crashes.
		l.listener.Notify(MayHaveChanged, nil)
	}
	l.keepSubscriptions()
	return nil
}

func (l *Link) connect() (conn *Conn, err error) {
	stateless := false
	if l.client.Stateless() {
		if stateless, err = l.Stateless(l.life, l.client); err != nil {
			return nil, err
		}
	}
	if conn = l.swapSpare(nil); conn != nil {
		if conn.discovered == stateless && l.begin(conn, stateless) == nil {
			return conn, nil
		}
		conn.end(errLost)
		<-conn.closed
	}
	if conn, err = l.dial(); err == nil {
		err = l.begin(conn, stateless)
	}
	if err != nil {
		return nil, l.unreachable(err)
	}
	return conn, nil
}

// begin makes a connection this link's, or ends it.
func (l *Link) begin(conn *Conn, stateless bool) error {
	ctx, cancel := context.WithTimeoutCause(l.life, connectTimeout, errSilent)
	defer cancel()
	conn.rootsDelay = firstRootsDelay
	if l.current() != nil {
		conn.rootsDelay = laterRootsDelay
	}
	conn.link.Store(l)
	greeting, err := conn.greet(ctx, l.client, stateless)
	if err == nil {
		conn.greeting.Store(greeting)
		err = conn.start(ctx, handshakeCapabilities(l.client).Get("roots") != nil)
	}
	if err != nil {
		conn.end(err)
		return err
	}
	l.mu.Lock()
	l.newest = conn
	l.mu.Unlock()
	l.restore(ctx, conn)
	return nil
}

// Notify passes on a notification of the client's: of its roots, or else of its work on what it was asked.
func (l *Link) Notify(method string, params rawjson.Value) {
	l.mu.Lock()
	conn := l.newest
	l.mu.Unlock()
	if conn == nil || conn.stateless() || method != RootsChanged && !conn.hasAsked.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(conn.life, noticeTimeout)
	defer cancel()
	if method == RootsChanged {
		defer conn.settle(conn.holdCalls())
	}
	_ = conn.write(ctx, protocol.Notification(method, params)) // The next request finds out if the connection is broken.
}

// Package longpoll takes long-polls out of the HTTP server while they wait. A request that stays in
// its handler keeps the server's buffers and a deep stack, which is most of what a waiter costs.
// A connection goes back to the server when its next request begins, so keep-alive still works.
// The move takes time, so the first few stay where they are.
package longpoll

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Timeouts stand in for the server's own while it does not have the connection.
type Timeouts struct {
	Write, Idle time.Duration
}

// Lot is a parking lot for connections: it holds those whose long-polls are waiting, outside the HTTP
// server. It is also the net.Listener from which the server takes them back.
type Lot struct {
	timeouts   Timeouts
	address    net.Addr
	returning  chan net.Conn
	open       context.Context
	close      context.CancelFunc
	unanswered sync.WaitGroup
	staying    *semaphore.Weighted
}

// NewLot makes a Lot for the server at this address. Up to mayStay requests wait in their handlers.
func NewLot(address net.Addr, timeouts Timeouts, mayStay int) *Lot {
	lot := &Lot{timeouts: timeouts, address: address, returning: make(chan net.Conn), staying: semaphore.NewWeighted(int64(mayStay))}
	lot.open, lot.close = context.WithCancel(context.Background())
	return lot
}

// Answer waits, and then writes a whole reply. Its context ends if the caller hangs up.
type Answer func(context.Context, http.ResponseWriter)

// Park has answer finish the request, with the headers that are already set. It may return at once, and
// the handler must not use w afterwards. done is called once the reply has been sent, or cannot be.
func (l *Lot) Park(w http.ResponseWriter, r *http.Request, answer Answer, done func()) {
	// A body that the handler left unread hides a hang-up from the server, and would be taken for the next request.
	bodyWasRead := r.ContentLength == 0 || r.Method == http.MethodPost
	reply := &reply{header: w.Header(), status: http.StatusOK, last: r.Close || !r.ProtoAtLeast(1, 1) || !bodyWasRead}
	if bodyWasRead && l.staying.TryAcquire(1) {
		defer l.staying.Release(1)
		l.stay(r.Context(), w, reply, answer, done)
		return
	}
	l.unanswered.Add(1)
	socket, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil { // As in HTTP/2.
		defer l.unanswered.Done()
		l.stay(r.Context(), w, reply, answer, done)
		return
	}
	go l.park(resume(socket, buffered.Reader), reply, answer, done)
}

// stay answers from within the handler. If a step fails the connection has ended, which the server sees too.
func (l *Lot) stay(ctx context.Context, w http.ResponseWriter, reply *reply, answer Answer, done func()) {
	defer done()
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Time{}) // A wait may outlast the server's time for a reply.
	answer(ctx, reply)
	_ = control.SetWriteDeadline(time.Now().Add(l.timeouts.Write))
	w.Header().Set("Content-Length", strconv.Itoa(reply.body.Len()))
	w.WriteHeader(reply.status)
	_, _ = reply.body.WriteTo(w)
	_ = control.Flush()
}

func (l *Lot) park(conn *resumedConn, reply *reply, answer Answer, done func()) {
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	spoke := make(chan bool, 1)
	go func() {
		more := conn.awaitMore()
		if !more {
			hangUp()
		}
		spoke <- more
	}()

	answer(ctx, reply)
	reply.last = reply.last || l.open.Err() != nil
	sent := ctx.Err() == nil && conn.SetWriteDeadline(time.Now().Add(l.timeouts.Write)) == nil && reply.send(conn) == nil
	done()
	l.unanswered.Done()
	if !sent || reply.last || !l.handBack(conn, spoke) {
		_ = conn.Close()
	}
}

// handBack waits for the next request first. The server would give a connection that is new to it
// only the time for a header, and not the time to be idle.
func (l *Lot) handBack(conn *resumedConn, spoke <-chan bool) bool {
	select {
	case more := <-spoke:
		if !more {
			return false
		}
	case <-time.After(l.timeouts.Idle):
		return false
	case <-l.open.Done():
		return false
	}
	select {
	case l.returning <- conn:
		return true
	case <-l.open.Done():
		return false
	}
}

// Accept returns a connection whose next request has begun.
func (l *Lot) Accept() (net.Conn, error) {
	select {
	case conn := <-l.returning:
		return conn, nil
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

// Addr is the server's address.
func (l *Lot) Addr() net.Addr { return l.address }

// Close drops the idle connections. Those that are still waiting are closed after their reply.
func (l *Lot) Close() error {
	l.close()
	return nil
}

// Drain waits until every parked request has its reply, or ctx ends. Call it after the server's Shutdown.
func (l *Lot) Drain(ctx context.Context) {
	drained := make(chan struct{})
	go func() {
		l.unanswered.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-ctx.Done():
	}
}

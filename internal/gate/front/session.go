// Package front carries MCP between the gate and its clients, over stdio, streamable HTTP and SSE. The
// SDK's server cannot, since it refuses or drops whatever it has no type for. A request's context ends
// as soon as nobody could get its answer.
package front

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Handler answers one client.
type Handler interface {
	Handle(ctx context.Context, request *Request) (rawjson.Value, error)
	// Notified is called before any later message of the same stream is handled.
	Notified(method string, params rawjson.Value)
	// Suspend frees what it can, since the client has probably left. If it returns false, the session is closed.
	Suspend() bool
	Close()
}

// Opener makes the handler of a new session.
type Opener func(*Session) Handler

// Request is a client's JSON-RPC request that awaits its answer.
type Request struct {
	*jsonrpc.Request
	Session *Session
	// Header is set only for a stateless request over HTTP.
	Header http.Header
	// Arrived is about when its client began to wait.
	Arrived time.Time
	stream  *stream
}

// Notify sends a notification that is of no use once the request has its answer.
func (r *Request) Notify(method string, params rawjson.Value) {
	r.stream.put(protocol.Notification(method, params))
}

// Session is one client's connection. Over HTTP, each stateless request is a session by itself.
type Session struct {
	handler Handler
	peer    protocol.Peer
	life    context.Context
	end     context.CancelFunc
	closing sync.Once

	mu sync.Mutex
	// streams are the open ones, with the one that belongs to no request first.
	streams []*stream
	// backlog waits for a stream, or for the end of the handshake.
	backlog   *stream
	greeted   bool
	idleSince time.Time
}

func newSession(open Opener) *Session {
	s := &Session{backlog: newStream(), idleSince: time.Now()}
	s.life, s.end = context.WithCancel(context.Background())
	s.handler = open(s)
	return s
}

func (s *Session) close() {
	s.end()
	s.closing.Do(s.handler.Close)
}

// Notify sends a notification, with the answer to a request if that is not nil and still open.
func (s *Session) Notify(related *Request, method string, params rawjson.Value) {
	s.send(related, protocol.Notification(method, params))
}

// Call asks the client something, by the same way as Notify.
func (s *Session) Call(ctx context.Context, related *Request, method string, params rawjson.Value) (rawjson.Value, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	return s.peer.Call(ctx, func(_ context.Context, message jsonrpc.Message) error {
		s.send(related, message)
		return nil
	}, method, params)
}

func (s *Session) send(related *Request, message jsonrpc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if related == nil || !related.stream.put(message) {
		s.sendAnyhow(message)
	}
}

func (s *Session) sendAnyhow(message jsonrpc.Message) {
	if !s.greeted || !slices.ContainsFunc(s.streams, func(open *stream) bool { return open.put(message) }) {
		s.backlog.put(message)
	}
}

func (s *Session) flush() {
	if s.greeted && len(s.streams) > 0 {
		waiting, _ := s.backlog.take()
		for _, message := range waiting {
			s.sendAnyhow(message)
		}
	}
}

// openStream returns a stream, and a function to call when its reader leaves.
func (s *Session) openStream(standing bool) (_ *stream, leave func()) {
	opened := newStream()
	s.mu.Lock()
	defer s.mu.Unlock()
	if standing {
		s.streams = slices.Insert(s.streams, 0, opened)
	} else {
		s.streams = append(s.streams, opened)
	}
	s.flush()
	return opened, func() {
		opened.close()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.streams = slices.DeleteFunc(s.streams, func(other *stream) bool { return other == opened })
		s.idleSince = time.Now()
		unsent, _ := opened.take()
		for _, message := range unsent {
			if _, isAnswer := message.(*jsonrpc.Response); !isAnswer {
				s.sendAnyhow(message)
			}
		}
	}
}

// idle says for how long no stream has been open.
func (s *Session) idle() (_ time.Duration, isIdle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.idleSince), len(s.streams) == 0
}

// receive handles one message. For a request it returns the work of answering on the stream, which
// lasts at most as long as ctx.
func (s *Session) receive(ctx context.Context, message jsonrpc.Message, to *stream, header http.Header, arrived time.Time) (answer func()) {
	request := s.peer.Receive(message)
	if request == nil {
		return nil
	}
	if !slices.Contains([]string{"initialize", "server/discover", "ping"}, request.Method) {
		s.mu.Lock()
		s.greeted = true
		s.flush()
		s.mu.Unlock()
	}
	if !request.IsCall() {
		if params, err := protocol.Params(request); err == nil {
			s.handler.Notified(request.Method, params)
		}
		return nil
	}
	ctx, respond := s.peer.Accept(ctx, request.ID)
	return func() {
		result, err := s.handler.Handle(ctx, &Request{Request: request, Session: s, Header: header, Arrived: arrived, stream: to})
		if response := respond(result, err); response != nil {
			to.put(response)
		}
	}
}

package upstream

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// noticeTimeout bounds the sending of what gets no answer, or none that matters.
const noticeTimeout = 2 * time.Second

var errLost = errors.New("the connection was lost")

// Conn is one connection to a server: a child process, or a session over HTTP.
type Conn struct {
	server   *Server
	link     atomic.Pointer[Link]
	greeting atomic.Pointer[Greeting]
	wire     mcp.Connection
	// remote is nil for a child.
	remote *remote
	peer   protocol.Peer
	life   context.Context
	end    context.CancelCauseFunc
	closed chan struct{}
	opened time.Time
	// rootsDelay is for the server to ask for roots, or to apply them. MCP has no way to say that it has.
	rootsDelay time.Duration
	// discovered means that the server has answered server/discover here, and may now refuse a handshake.
	discovered bool
	// hasAsked means that the server has asked its client for more than roots.
	hasAsked atomic.Bool

	mu      sync.Mutex
	users   int
	retired bool
	// requests are the clients' requests that are open, oldest first.
	requests []*openRequest
	listens  map[jsonrpc.ID]chan struct{}
	watches  map[string]context.CancelFunc
	// holds counts the reasons why calls must wait for the server to apply its client's roots.
	holds   int
	settled chan struct{}
}

func newConn(server *Server) *Conn {
	c := &Conn{server: server, closed: make(chan struct{}), opened: time.Now(), listens: map[jsonrpc.ID]chan struct{}{}, watches: map[string]context.CancelFunc{}}
	c.life, c.end = context.WithCancelCause(server.life)
	return c
}

func (c *Conn) open() (err error) {
	if c.server.URL == "" {
		c.wire, err = c.server.startChild()
		return err
	}
	defer time.AfterFunc(connectTimeout, func() { c.end(errSilent) }).Stop()
	c.remote = newRemote(c)
	c.wire, err = c.remote.transport().Connect(c.life)
	return withoutURL(err)
}

// Greeting is what the server said of itself on this connection.
func (c *Conn) Greeting() *Greeting { return c.greeting.Load() }

func (c *Conn) stateless() bool {
	greeting := c.Greeting()
	return greeting != nil && greeting.Revision >= protocol.Stateless
}

// start ends the handshake, and listens for what belongs to no request.
func (c *Conn) start(ctx context.Context, hasRoots bool) error {
	if c.stateless() {
		c.listenForLists(ctx)
		return nil
	}
	if c.remote != nil && !c.server.SSE {
		c.remote.listen()
	}
	if hasRoots {
		defer c.settle(c.holdCalls())
	}
	return withoutURL(c.write(ctx, protocol.Notification("notifications/initialized", nil)))
}

func (c *Conn) acquire() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.retired || c.life.Err() != nil {
		return false
	}
	c.users++
	return true
}

// Release undoes Acquire.
func (c *Conn) Release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.users--; c.users == 0 && c.retired {
		c.end(errLost)
	}
}

// retire takes no new users, and lets those that it has finish, since a run that is cut off has no outcome.
func (c *Conn) retire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retired = true
	if c.users == 0 {
		c.end(errLost)
	}
}

func (c *Conn) read() {
	for {
		message, err := c.wire.Read(c.life)
		if err != nil {
			if c.remote != nil { // The SDK's words may hold the URL, and a token in that.
				err = errLost
			}
			if c.life.Err() == nil && c.Greeting() != nil {
				c.server.log.Warn("the connection to an upstream has ended", "upstream", c.server.Name, "cause", err)
			}
			c.end(err)
			return
		}
		c.receive(message)
	}
}

func (c *Conn) write(ctx context.Context, message jsonrpc.Message) error {
	request, ok := message.(*jsonrpc.Request)
	if ok && request.Method == protocol.Cancelled && (c.Greeting() == nil || c.remote != nil && c.stateless()) {
		return nil // A handshake cannot be cancelled, and a stateless request is by closing its stream.
	}
	err := c.wire.Write(ctx, message)
	if err != nil && ctx.Err() == nil && c.remote == nil {
		_ = pause(c.life, exitTimeout/10) // The reader may be about to learn why.
		c.end(errors.New("it has closed its input"))
		return context.Cause(c.life)
	}
	return err
}

func (c *Conn) call(ctx context.Context, method string, params rawjson.Value) (rawjson.Value, error) {
	return c.callWith(ctx, c.write, method, params, nil)
}

// callWith makes one request. The schema is that of the tool which it calls, if any.
func (c *Conn) callWith(ctx context.Context, write protocol.Write, method string, params, schema rawjson.Value) (rawjson.Value, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.life, func() { cancel(context.Cause(c.life)) })()
	if c.remote == nil {
		return c.peer.Call(ctx, write, method, params)
	}
	if params.Get("_meta", protocol.MetaRevision) != nil {
		ctx = withMirror(ctx, protocol.Mirror(method, params, schema))
	}
	result, err := c.peer.Call(ctx, write, method, params)
	return result, c.remote.explain(ctx, method, err)
}

// withoutURL keeps a token in an upstream's address from callers and logs.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

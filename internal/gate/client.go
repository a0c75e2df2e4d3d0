package gate

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/front"
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// client is one connection of a caller's. It does the handshake, and finds each request its session.
type client struct {
	caller     *caller
	connection *front.Session
	startup    *startup
	// session is nil unless the client has shaken hands.
	session atomic.Pointer[session]
}

func (c *client) Handle(ctx context.Context, asked *front.Request) (rawjson.Value, error) {
	c.startup.clientSpoke()
	r := &request{Request: asked}
	var err error
	if r.params, err = protocol.Params(asked.Request); err != nil {
		return c.refuseParams(r, err)
	}
	if r.params.Get("_meta", protocol.MetaRevision) != nil || r.Header.Get(protocol.HeaderRevision) >= protocol.Stateless {
		return c.handleStateless(ctx, r)
	}
	switch s := c.session.Load(); {
	case r.Method == "ping":
		return protocol.Empty, nil
	case r.Method == "initialize" && s == nil:
		return c.initialize(ctx, r.params)
	case s == nil || r.Method == "initialize":
		return nil, protocol.Errorf(jsonrpc.CodeInvalidRequest, "a session begins with one initialize")
	default:
		r.client = s.client
		return s.route(ctx, r)
	}
}

// refuseParams answers a tool's call with a tool error, which a model gets to see.
func (c *client) refuseParams(r *request, cause error) (rawjson.Value, error) {
	if r.Method != "tools/call" {
		return nil, protocol.InvalidParams("the params are refused: %v", cause)
	}
	refusal := invalidArguments(cause).asResult()
	if c.session.Load() == nil {
		refusal = refusal.With("resultType", protocol.Encode("complete"))
	}
	return refusal, nil
}

func (c *client) initialize(ctx context.Context, params rawjson.Value) (rawjson.Value, error) {
	hello := protocol.Client{
		Revision: protocol.Text(params, "protocolVersion"),
		Info:     params.Get("clientInfo"), Capabilities: protocol.Without(params.Get("capabilities")),
	}
	if !slices.Contains(protocol.Handshakes, hello.Revision) {
		hello.Revision = protocol.LastHandshake
	}
	if hello.Info == nil {
		hello.Info = identity
	}
	s := c.caller.newSession(hello, sessionClient{c.connection})
	greeting, err := c.greet(ctx, s, hello)
	if err == nil && (!c.session.CompareAndSwap(nil, s) || ctx.Err() != nil) {
		err = protocol.Errorf(jsonrpc.CodeInvalidRequest, "the handshake was repeated or given up")
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return protocol.Object("protocolVersion", greeting.Revision, "capabilities", greeting.Capabilities,
		"serverInfo", greeting.Info, "instructions", optional(greeting.Instructions)), nil
}

func (c *client) greet(ctx context.Context, s *session, hello protocol.Client) (*upstream.Greeting, error) {
	if err := c.startup.check(ctx, s); err != nil {
		return nil, err
	}
	s.connect(ctx)
	return s.greeting(hello), nil
}

func (c *client) Notified(method string, params rawjson.Value) {
	if s := c.session.Load(); s != nil {
		s.notified(method, params)
	}
}

// Suspend refuses for a client with roots. A new child may not be given the same ones, and would then serve more.
func (c *client) Suspend() bool {
	s := c.session.Load()
	if s == nil || s.client.Offers("roots") {
		return s == nil
	}
	s.eachOwnLink((*upstream.Link).Disconnect)
	return true
}

func (c *client) Close() {
	if s := c.session.Load(); s != nil {
		s.close()
	}
}

// sessionClient is a client that has shaken hands, and so can be reached at any time.
type sessionClient struct{ connection *front.Session }

func (c sessionClient) Notify(method string, params rawjson.Value) {
	c.connection.Notify(nil, method, params)
}

func (c sessionClient) Ask(ctx context.Context, requests rawjson.Value) (rawjson.Value, error) {
	return askInSession(ctx, c.connection, nil, requests)
}

func askInSession(ctx context.Context, connection *front.Session, related *front.Request, requests rawjson.Value) (rawjson.Value, error) {
	responses := protocol.Empty
	for name, each := range requests.Members() {
		response, err := connection.Call(ctx, related, protocol.Text(each, "method"), each.Get("params"))
		if err != nil {
			return nil, err
		}
		responses = responses.With(name, response)
	}
	return responses, nil
}

func optional(text string) rawjson.Value {
	if text == "" {
		return nil
	}
	return protocol.Encode(rawjson.Text(text))
}

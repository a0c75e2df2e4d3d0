package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func (c *client) handleStateless(ctx context.Context, r *request) (rawjson.Value, error) {
	if err := r.readClient(); err != nil {
		return nil, err
	}
	g := c.caller.gate
	older, err := g.serversWithHandshake(ctx, r.client)
	if err != nil {
		return nil, cmp.Or(c.startup.check(ctx, nil), err) // Over stdio that ends the gate.
	}
	// A server with a handshake can ask for input only in a session, and without roots it may serve too much.
	if len(older) > 0 && (r.client.Offers("roots") ||
		r.Method == "server/discover" && (r.client.Offers("sampling") || r.client.Offers("elicitation"))) {
		return nil, unsupportedRevision(r.client.Revision, protocol.Handshakes)
	}
	s := c.caller.statelessSession(r.client)
	if err := c.startup.check(ctx, s); err != nil {
		return nil, err
	}
	var result rawjson.Value
	if r.Method == "server/discover" {
		result, err = c.discover(ctx, s, r.client, older)
	} else {
		result, err = s.route(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	if result.Get("resultType") == nil {
		result = result.With("resultType", protocol.Encode("complete"))
		if strings.HasSuffix(r.Method, "/list") || r.Method == "resources/read" || r.Method == "server/discover" {
			result = protocol.Set(result, "ttlMs", 0, "cacheScope", "private")
		}
	}
	return protocol.SetMeta(result, protocol.MetaServer, s.serverInfo()), nil
}

func (c *client) discover(ctx context.Context, s *session, hello protocol.Client, older []*upstream.Server) (rawjson.Value, error) {
	if slices.ContainsFunc(older, needsSession) {
		if c.startup != nil { // The one client is about to shake hands, and will have children of its own.
			c.caller.endStateless()
		}
		return nil, unsupportedRevision(hello.Revision, protocol.Handshakes)
	}
	s.connect(ctx)
	greeting := s.greeting(hello)
	return protocol.Object("supportedVersions", protocol.Revisions, "capabilities", greeting.Capabilities,
		"instructions", optional(greeting.Instructions)), nil
}

// needsSession reports whether a server with a handshake has something that a stateless client would miss.
func needsSession(server *upstream.Server) bool {
	greeting := server.LastGreeting()
	return greeting != nil && (greeting.Offers("logging") || greeting.Offers("tasks") || greeting.Offers("resources", "subscribe"))
}

// serversWithHandshake leaves out shared ones, which have no session with any client.
func (g *Gate) serversWithHandshake(ctx context.Context, hello protocol.Client) (older []*upstream.Server, _ error) {
	stateless := make([]bool, len(g.servers))
	failures := make([]error, len(g.servers))
	inParallel(g.servers, func(i int, server *upstream.Server) { stateless[i], failures[i] = server.Stateless(ctx, hello) })
	for i, server := range g.servers {
		if !stateless[i] && g.shared[server] == nil {
			older = append(older, server)
		}
	}
	return older, cmp.Or(failures...)
}

func unsupportedRevision(requested string, supported []string) error {
	return &protocol.Error{
		Code: protocol.CodeUnsupportedRevision, Message: fmt.Sprintf("Unsupported protocol version; use one of %s", strings.Join(supported, ", ")),
		Data: json.RawMessage(protocol.Object("supported", supported, "requested", requested)),
	}
}

package gate

import (
	"context"
	"errors"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Tool is how the gate treats one tool.
type Tool struct {
	Upstream, Name            string
	Gated, Edit, ReviewResult bool
}

// checker offers everything, since a server may list a tool only to a client that could use it.
var checker = protocol.Client{
	Revision: protocol.LastHandshake, Info: identity,
	Capabilities: rawjson.Value(`{"roots":{},"sampling":{},"elicitation":{"form":{},"url":{}},` +
		`"tasks":{"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}}}`),
}

// noClient is the client of a session that only the gate uses.
type noClient struct{}

func (noClient) Notify(string, rawjson.Value) {}

func (noClient) Ask(_ context.Context, requests rawjson.Value) (rawjson.Value, error) {
	responses := protocol.Empty
	for name, request := range requests.Members() {
		if protocol.Text(request, "method") != "roots/list" {
			return nil, protocol.MethodNotFound()
		}
		responses = responses.With(name, rawjson.Value(`{"roots":[]}`))
	}
	return responses, nil
}

// Check connects to every upstream, holds its tools against the configuration, and disconnects. It
// returns the tools that can be called.
func (g *Gate) Check(ctx context.Context) (tools []Tool, _ error) {
	// Now, so that no request has to wait for this while an upstream hangs.
	if _, err := g.serversWithHandshake(ctx, checker); err != nil {
		return nil, err
	}
	s := g.own.newSession(checker, noClient{})
	defer s.closeAndWait()
	if err := s.check(ctx); err != nil {
		return nil, err
	}
	for _, t := range s.catalog.usable() {
		tools = append(tools, Tool{Upstream: t.link.Name, Name: t.listedName, Gated: !t.Ungated, Edit: t.Edit, ReviewResult: t.ReviewResult})
	}
	return tools, nil
}

func (s *session) check(ctx context.Context) error {
	if err := s.refresh(ctx, s.client, requestTimeout, s.links...); err != nil {
		return err
	}
	if faults := joinFaults(s.catalog.missing(), s.catalog.faults()); faults != "" {
		return errors.New(faults)
	}
	return nil
}

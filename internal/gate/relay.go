package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// route refuses a method that it does not know, since that could do anything, unasked.
func (s *session) route(ctx context.Context, r *request) (rawjson.Value, error) {
	for _, list := range []upstream.List{upstream.Prompts, upstream.Resources, upstream.Templates} {
		if r.Method == list.Method() {
			return s.list(ctx, r, list)
		}
	}
	switch stateless := r.client.Stateless(); {
	case r.Method == "tools/list":
		return s.listTools(ctx, r.client)
	case r.Method == "tools/call":
		return s.callTool(ctx, r)
	case r.Method == "prompts/get":
		return s.getPrompt(ctx, r)
	case r.Method == "resources/read":
		return s.relayToResource(ctx, r, protocol.Text(r.params, "uri"))
	case r.Method == "completion/complete":
		return s.complete(ctx, r)
	case strings.HasPrefix(r.Method, "tasks/"):
		return s.tasks.serve(ctx, r)
	case r.Method == "subscriptions/listen" && stateless:
		return s.listen(ctx, r)
	case (r.Method == "resources/subscribe" || r.Method == "resources/unsubscribe") && !stateless:
		return protocol.Empty, s.subscribe(ctx, r)
	case r.Method == "logging/setLevel" && !stateless:
		return protocol.Empty, s.setLogLevel(ctx, r)
	}
	return nil, protocol.MethodNotFound()
}

// upstreamRequest is a client's request as an upstream gets it, with other params.
func (r *request) upstreamRequest(params rawjson.Value) upstream.Request {
	return upstream.Request{
		Method: r.Method, Params: protocol.WithoutHop(protocol.Without(params, "task")),
		Client: r.client, Listener: r, PassRounds: r.client.Stateless(),
	}
}

func relay(ctx context.Context, to *upstream.Link, forwarded upstream.Request) (rawjson.Value, error) {
	result, err := to.Do(ctx, forwarded)
	if err != nil {
		return nil, err
	}
	if kind := result.Get("resultType"); kind.Text() == "input_required" {
		return fromUpstream(result).With("resultType", kind), nil
	}
	return fromUpstream(result), nil
}

func (s *session) getPrompt(ctx context.Context, r *request) (rawjson.Value, error) {
	owner, name, err := s.promptOwner(ctx, r.client, protocol.Text(r.params, "name"))
	if err != nil {
		return nil, err
	}
	return relay(ctx, owner, r.upstreamRequest(protocol.Set(r.params, "name", name)))
}

func (s *session) relayToResource(ctx context.Context, r *request, uri string) (rawjson.Value, error) {
	owner, err := s.resourceOwner(ctx, r.client, uri)
	if err != nil {
		return nil, err
	}
	return relay(ctx, owner, r.upstreamRequest(r.params))
}

func (s *session) complete(ctx context.Context, r *request) (rawjson.Value, error) {
	ref := r.params.Get("ref")
	if ref.Get("name") == nil {
		return s.relayToResource(ctx, r, protocol.Text(ref, "uri"))
	}
	owner, name, err := s.promptOwner(ctx, r.client, protocol.Text(ref, "name"))
	if err != nil {
		return nil, err
	}
	return relay(ctx, owner, r.upstreamRequest(protocol.Set(r.params, "ref", protocol.Set(ref, "name", name))))
}

// setLogLevel fails only if no upstream takes the level.
func (s *session) setLogLevel(ctx context.Context, r *request) error {
	failures := s.tellEach(ctx, s.ownLinks(), briefTimeout, func(ctx context.Context, link *upstream.Link) error {
		return link.SetLogLevel(ctx, protocol.WithoutHop(r.params))
	})
	if slices.Contains(failures, nil) {
		return nil
	}
	return cmp.Or(failures...)
}

// promptOwner also returns the upstream's own name for the prompt.
func (s *session) promptOwner(ctx context.Context, hello protocol.Client, name string) (*upstream.Link, rawjson.Text, error) {
	owners := slices.DeleteFunc(s.offering(upstream.Prompts), func(link *upstream.Link) bool { return !strings.HasPrefix(name, link.Prefix) })
	if len(owners) > 1 {
		owners = having(s.listEach(ctx, hello, owners, upstream.Prompts), "name", func(listed string) bool { return listed == name })
	}
	owner, err := only(owners, upstream.Prompts, name)
	if err != nil {
		return nil, "", err
	}
	return owner, rawjson.Text(strings.TrimPrefix(name, owner.Prefix)), nil
}

// resourceOwner goes by the lists, then by the templates, and then by which upstream has either at all.
func (s *session) resourceOwner(ctx context.Context, hello protocol.Client, uri string) (*upstream.Link, error) {
	candidates := s.offering(upstream.Resources)
	if len(candidates) < 2 {
		return only(candidates, upstream.Resources, uri)
	}
	resources := s.listEach(ctx, hello, candidates, upstream.Resources)
	if owners := having(resources, "uri", func(listed string) bool { return listed == uri }); len(owners) > 0 {
		return only(owners, upstream.Resources, uri)
	}
	owners := having(s.listEach(ctx, hello, candidates, upstream.Templates), "uriTemplate", func(template string) bool {
		fixed, _, _ := strings.Cut(template, "{")
		return strings.HasPrefix(uri, fixed)
	})
	if resources = slices.DeleteFunc(resources, isAbsent); len(owners) == 0 && len(resources) == 1 {
		return resources[0].link, nil
	}
	return only(owners, upstream.Resources, uri)
}

func having(lists []listed, key string, matches func(string) bool) (owners []*upstream.Link) {
	for _, each := range lists {
		if slices.ContainsFunc(each.value, func(item rawjson.Value) bool { return matches(protocol.Text(item, key)) }) {
			owners = append(owners, each.link)
		}
	}
	return owners
}

func only(owners []*upstream.Link, list upstream.List, name string) (*upstream.Link, error) {
	switch len(owners) {
	case 0:
		return nil, protocol.InvalidParams("no upstream has %s among its %s", problem.Quote(name), list)
	case 1:
		return owners[0], nil
	}
	return nil, protocol.InvalidParams("the upstreams %q and %q both have %s", owners[0].Name, owners[1].Name, problem.Quote(name))
}

package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// listed is one upstream's answer to the request for a list.
type listed = answered[[]rawjson.Value]

// isAbsent reports that the upstream has no such list, whatever it has declared.
func isAbsent(l listed) bool { return isMethodNotFound(l.err) }

func isMethodNotFound(err error) bool {
	refusal, ok := errors.AsType[*protocol.Error](err)
	return ok && refusal.Code == jsonrpc.CodeMethodNotFound
}

// offering leaves a lone upstream to answer for itself.
func (s *session) offering(list upstream.List) []*upstream.Link {
	return slices.DeleteFunc(slices.Clone(s.links), func(link *upstream.Link) bool {
		return len(s.links) > 1 && !greetingOf(link).Offers(list.Capability())
	})
}

func (s *session) listEach(ctx context.Context, hello protocol.Client, links []*upstream.Link, list upstream.List) []listed {
	return askEach(ctx, s, links, listTimeout, func(ctx context.Context, link *upstream.Link) ([]rawjson.Value, error) {
		items, err := link.List(ctx, hello, list)
		if err != nil && !isMethodNotFound(err) {
			s.gate.log.Warn("an upstream's list is left out", "cause", err)
		}
		return withPrefix(link, list, items), err
	})
}

func withPrefix(link *upstream.Link, list upstream.List, items []rawjson.Value) []rawjson.Value {
	for i, item := range items {
		if list == upstream.Prompts && link.Prefix != "" {
			items[i] = protocol.Set(item, "name", rawjson.Text(link.Prefix+protocol.Text(item, "name")))
		}
	}
	return items
}

// list joins the lists of several upstreams in one page, and fails only if all of them do.
func (s *session) list(ctx context.Context, r *request, list upstream.List) (rawjson.Value, error) {
	links := s.offering(list)
	if len(links) == 1 {
		page, err := relay(ctx, links[0], r.upstreamRequest(r.params))
		if err != nil {
			return nil, err
		}
		return protocol.Set(page, string(list), withPrefix(links[0], list, protocol.Items(page.Get(string(list))))), nil
	}
	lists := slices.DeleteFunc(s.listEach(ctx, r.client, links, list), isAbsent)
	if len(lists) > 0 && !slices.ContainsFunc(lists, func(each listed) bool { return each.err == nil }) {
		return nil, lists[0].err
	}
	all := []rawjson.Value{}
	for _, each := range lists {
		all = append(all, each.value...)
	}
	return protocol.Object(string(list), all), nil
}

func (s *session) listTools(ctx context.Context, hello protocol.Client) (rawjson.Value, error) {
	err := s.refresh(ctx, hello, listTimeout, s.links...)
	definitions := []rawjson.Value{}
	for _, t := range s.catalog.usable() {
		definitions = append(definitions, t.listedTo(hello))
	}
	if err != nil && len(definitions) == 0 {
		return nil, err
	} else if err != nil {
		s.gate.log.Warn("an upstream's tools stay as they were last listed", "cause", err)
		for _, late := range s.catalog.outdated() {
			go s.announceChanges(late)
		}
	}
	return protocol.Object(string(upstream.Tools), definitions), nil
}

// refresh lists tools again.
func (s *session) refresh(ctx context.Context, hello protocol.Client, limit time.Duration, links ...*upstream.Link) error {
	return cmp.Or(s.tellEach(ctx, links, limit, func(ctx context.Context, link *upstream.Link) error {
		return s.catalog.refresh(ctx, hello, link)
	})...)
}

// announceChanges tells the client if an upstream's tools are no longer those that it knows.
func (s *session) announceChanges(link *upstream.Link) {
	listed := func() (all []rawjson.Value) {
		for _, t := range s.catalog.usable() {
			all = append(all, t.definition)
		}
		return all
	}
	if before := listed(); before != nil && s.refresh(s.life, s.client, requestTimeout, link) == nil && !slices.EqualFunc(before, listed(), rawjson.Equal) {
		s.listener.Notify(upstream.Tools.Changed(), nil)
	}
}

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
	"github.com/approvald/approvald/internal/rawjson"
)

// listTimeout keeps one silent upstream from hiding the others.
const listTimeout = 10 * time.Second

// listed is one upstream's answer to the request for a list.
type listed struct {
	link  *upstream.Link
	items []rawjson.Value
	err   error
}

// isAbsent reports that the upstream has no such list, whatever it has declared.
func (l listed) isAbsent() bool { return isMethodNotFound(l.err) }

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
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	lists := make([]listed, len(links))
	inParallel(links, func(i int, link *upstream.Link) {
		items, err := link.List(ctx, hello, list)
		if lists[i] = (listed{link: link, items: withPrefix(link, list, items), err: err}); err != nil && !isMethodNotFound(err) {
			s.gate.log.Warn("an upstream's list is left out", "cause", err)
		}
	})
	return lists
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
		page, err := relay(ctx, links[0], r.onward(r.params))
		if err != nil {
			return nil, err
		}
		return protocol.Set(page, string(list), withPrefix(links[0], list, protocol.Items(page.Get(string(list))))), nil
	}
	lists := slices.DeleteFunc(s.listEach(ctx, r.client, links, list), listed.isAbsent)
	if len(lists) > 0 && !slices.ContainsFunc(lists, func(each listed) bool { return each.err == nil }) {
		return nil, lists[0].err
	}
	all := []rawjson.Value{}
	for _, each := range lists {
		all = append(all, each.items...)
	}
	return protocol.Object(string(list), all), nil
}

func (s *session) listTools(ctx context.Context, hello protocol.Client) (rawjson.Value, error) {
	err := s.refreshAll(ctx, hello)
	definitions := []rawjson.Value{}
	for _, t := range s.catalog.usable() {
		definitions = append(definitions, t.listedTo(hello))
	}
	if err != nil && len(definitions) == 0 {
		return nil, err
	}
	return protocol.Object(string(upstream.Tools), definitions), nil
}

func (s *session) refreshAll(ctx context.Context, hello protocol.Client) error {
	return s.refresh(ctx, hello, s.links...)
}

// refresh lists tools again. It goes on if ctx ends, so that a slow list is there for the retry.
func (s *session) refresh(ctx context.Context, hello protocol.Client, links ...*upstream.Link) error {
	if len(links) == 0 {
		return nil
	}
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(s.life, listTimeout)
		defer cancel()
		failures := make([]error, len(links))
		inParallel(links, func(i int, link *upstream.Link) { failures[i] = s.catalog.refresh(ctx, hello, link) })
		done <- cmp.Or(failures...)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

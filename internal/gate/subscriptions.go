package gate

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// subscribe serves resources/subscribe and resources/unsubscribe.
func (s *session) subscribe(ctx context.Context, r *request) error {
	uri := protocol.Text(r.params, "uri")
	owner, err := s.subscriptionOwner(ctx, r.client, uri)
	switch {
	case err != nil:
		return err
	case r.Method == "resources/subscribe":
		return owner.Subscribe(ctx, uri)
	}
	return owner.Unsubscribe(ctx, uri)
}

func (s *session) subscriptionOwner(ctx context.Context, hello protocol.Client, uri string) (*upstream.Link, error) {
	owner, err := s.resourceOwner(ctx, hello, uri)
	if err == nil && owner.IsShared() {
		return nil, protocol.MethodNotFound()
	}
	return owner, err
}

// subscriptions are a caller's open subscriptions/listen requests: the only way to reach a
// stateless client outside its requests.
type subscriptions struct {
	noClient
	mu   sync.Mutex
	open map[*request]rawjson.Value
}

// listen holds a request open, and sends on it the notifications that it has asked for.
func (s *session) listen(ctx context.Context, r *request) (rawjson.Value, error) {
	s.connect(ctx)
	wanted := r.params.Get("notifications")
	offered := s.greeting(r.client)
	agreed := protocol.Empty
	for _, list := range upstream.Announced {
		if protocol.IsTrue(wanted, list.Filter()) && offered.Offers(list.Capability(), "listChanged") {
			agreed = protocol.Set(agreed, list.Filter(), true)
		}
	}
	var uris []rawjson.Value
	for _, each := range wanted.Get("resourceSubscriptions").Elements() {
		uri := string(each.Text())
		if owner, err := s.subscriptionOwner(ctx, r.client, uri); err == nil && owner.Subscribe(ctx, uri) == nil {
			defer func() { _ = owner.Unsubscribe(s.life, uri) }() // At worst, news comes that nobody gets.
			uris = append(uris, each)
		}
	}
	if uris != nil {
		agreed = protocol.Set(agreed, "resourceSubscriptions", uris)
	}
	defer s.subscriptions.add(r, agreed)()
	select {
	case <-ctx.Done():
	case <-s.life.Done():
	case <-s.gate.serving.Done():
	}
	return inSubscription(r, protocol.Empty), nil
}

func inSubscription(r *request, params rawjson.Value) rawjson.Value {
	return protocol.SetMeta(params, protocol.MetaSubscription, r.ID.Raw())
}

func (s *subscriptions) add(r *request, filter rawjson.Value) (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[*request]rawjson.Value{}
	}
	s.open[r] = filter
	r.Request.Notify("notifications/subscriptions/acknowledged", inSubscription(r, protocol.Object("notifications", filter)))
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.open, r)
	}
}

func (s *subscriptions) Notify(method string, params rawjson.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r, filter := range s.open {
		if asksFor(filter, method, params) {
			r.Request.Notify(method, inSubscription(r, params))
		}
	}
}

func asksFor(filter rawjson.Value, method string, params rawjson.Value) bool {
	if method == "notifications/resources/updated" {
		// A server may tell of something inside the resource that was asked for.
		return slices.ContainsFunc(protocol.Items(filter.Get("resourceSubscriptions")), func(uri rawjson.Value) bool {
			updated := protocol.Text(params, "uri")
			asked := string(uri.Text())
			return updated == asked || strings.HasPrefix(updated, strings.TrimSuffix(asked, "/")+"/")
		})
	}
	return slices.ContainsFunc(upstream.Announced, func(list upstream.List) bool {
		return method == list.Changed() && protocol.IsTrue(filter, list.Filter())
	})
}

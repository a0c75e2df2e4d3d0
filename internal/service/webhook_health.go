package service

import (
	"context"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
)

// WebhookHealth is how a workspace's deliveries are going.
type WebhookHealth struct {
	Total, Failing, Disabled int
	Retrying, GivenUp        int
	// Endpoints is empty for a caller who may not manage them, since a URL can hold a token.
	Endpoints []EndpointHealth
}

// EndpointHealth is an endpoint, with the deliveries in its log that were tried and have not arrived.
type EndpointHealth struct {
	webhook.Endpoint
	Retrying, GivenUp int
}

// Failing reports whether the receiver is missing events.
func (e EndpointHealth) Failing() bool { return e.Disabled || e.Retrying+e.GivenUp > 0 }

// BareURL leaves out the query, which is where a token usually is.
func (e EndpointHealth) BareURL() string {
	bare, _, _ := strings.Cut(e.URL, "?")
	return bare
}

// Health counts what is failing.
func (s *Webhooks) Health(ctx context.Context, caller auth.Caller) (health WebhookHealth, err error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return health, err
	}
	endpoints, err := s.store.Webhooks.List(ctx, caller.Workspace.ID)
	if err != nil {
		return health, err
	}
	undelivered, err := s.store.Webhooks.Undelivered(ctx, caller.Workspace.ID)
	if err != nil {
		return health, err
	}
	for _, endpoint := range endpoints {
		each := EndpointHealth{Endpoint: endpoint}
		for _, counts := range undelivered {
			if counts.WebhookID == endpoint.ID {
				each.Retrying = counts.Retrying
				each.GivenUp = counts.GivenUp
			}
		}
		health.add(each)
	}
	if caller.Require(auth.Manage) != nil {
		health.Endpoints = nil
	}
	return health, nil
}

func (h *WebhookHealth) add(endpoint EndpointHealth) {
	h.Endpoints = append(h.Endpoints, endpoint)
	h.Total++
	h.Retrying += endpoint.Retrying
	h.GivenUp += endpoint.GivenUp
	if endpoint.Failing() {
		h.Failing++
	}
	if endpoint.Disabled {
		h.Disabled++
	}
}

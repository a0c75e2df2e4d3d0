//go:build e2e

package harness

import (
	"context"
	"slices"
	"sync"
	"testing"
)

// A Receiver is an Endpoint that records its deliveries.
type Receiver struct {
	*Endpoint

	mu         sync.Mutex
	deliveries []Delivery
}

// NewReceiver registers an endpoint for these event types. With none it only serves callbacks.
func NewReceiver(t testing.TB, admin *Client, respond Responder, eventTypes ...string) *Receiver {
	t.Helper()
	r := &Receiver{}
	r.Endpoint = NewEndpoint(t, admin, func(ctx context.Context, delivery Delivery) int {
		r.mu.Lock()
		index := len(r.deliveries)
		r.deliveries = append(r.deliveries, delivery)
		r.mu.Unlock()

		status := respond(ctx, delivery)

		r.mu.Lock()
		defer r.mu.Unlock()
		r.deliveries[index].Status = status
		return status
	}, eventTypes...)
	return r
}

// Deliveries returns every attempt so far, oldest first.
func (r *Receiver) Deliveries() []Delivery {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.deliveries)
}

// Package wake tells waiting calls, such as long-polls, that something has changed. It does no I/O, and
// publishing never blocks. A wake is only a hint, and may be lost: a waiter subscribes, then reads, and a
// periodic sweep finds what the hints missed.
package wake

import (
	"maps"
	"slices"
	"sync"

	"github.com/approvald/approvald/internal/approval"
)

// Topic is an approval that may close or, with no ApprovalID, a workspace that may get events.
type Topic struct {
	WorkspaceID int64
	ApprovalID  string
}

// Hub holds this replica's waiters.
type Hub struct {
	mu      sync.Mutex
	waiters map[Topic]map[chan *approval.Approval]struct{}
}

// NewHub makes an empty Hub.
func NewHub() *Hub {
	return &Hub{waiters: map[Topic]map[chan *approval.Approval]struct{}{}}
}

// Subscribe returns a channel that gets the closed approval, or nil for "read it yourself".
func (h *Hub) Subscribe(topic Topic) (woken <-chan *approval.Approval, stop func()) {
	waiter := make(chan *approval.Approval, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.waiters[topic] == nil {
		h.waiters[topic] = map[chan *approval.Approval]struct{}{}
	}
	h.waiters[topic][waiter] = struct{}{}
	return waiter, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.waiters[topic], waiter)
		if len(h.waiters[topic]) == 0 {
			delete(h.waiters, topic)
		}
	}
}

// Wake wakes a topic's waiters. Handing them the closed approval, if it is at hand, saves a read.
func (h *Hub) Wake(topic Topic, closed *approval.Approval) (anybody bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for waiter := range h.waiters[topic] {
		select {
		case waiter <- closed:
		default: // It has a wake that it has not taken yet.
		}
	}
	return len(h.waiters[topic]) > 0
}

// Topics lists what is being waited for.
func (h *Hub) Topics() []Topic {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.waiters))
}

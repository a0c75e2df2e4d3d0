package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

// These keep it to a few megabytes, and its idea of the database's clock close.
const (
	recentPerGeneration = 256
	maxRecentBytes      = 8 << 10
	maxRecentAge        = 10 * time.Minute
)

// recent remembers the approvals that this replica has just created, which saves the wait and the
// decision that follow a read each. It may be out of date, so nothing is ever reported from it.
type recent struct {
	mu           sync.Mutex
	newer, older map[string]remembered
}

type remembered struct {
	// facts lacks the content, which is read from the bytes that were stored.
	facts approval.Approval
	body  []byte
	at    time.Time
}

func (r *recent) remember(a approval.Approval, body []byte) {
	if len(body) > maxRecentBytes || a.Repeats {
		return
	}
	a.Request, a.PolicyResult, a.Cached = approval.Request{}, approval.PolicyResult{}, true
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.newer == nil || len(r.newer) == recentPerGeneration {
		r.newer, r.older = map[string]remembered{}, r.newer
	}
	r.newer[a.ID] = remembered{a, body, time.Now()}
}

// forget must come before the wake for the same change, so that a waiter who misses that wake reads.
func (r *recent) forget(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.newer, id)
	delete(r.older, id)
}

func (r *recent) find(scope Scope, id string) (entry remembered, found bool) {
	r.mu.Lock()
	if entry, found = r.newer[id]; !found {
		entry, found = r.older[id]
	}
	r.mu.Unlock()
	a, age := &entry.facts, time.Since(entry.at)
	if !found || age > maxRecentAge || !scope.has(a) {
		return entry, false
	}
	a.AsOf = a.AsOf.Add(age).Truncate(time.Microsecond)
	return entry, !a.Overdue()
}

// Cached returns an approval as this replica created it, or nil. It is only good for making a
// change, which is written only if the approval and its agent's owner are still as they were.
func (s ApprovalStore) Cached(ctx context.Context, scope Scope, id string) (*approval.Approval, error) {
	entry, found := s.recent.find(scope, id)
	if !found {
		return nil, nil
	}
	a := &entry.facts
	if err := decodeRequest(a, entry.body); err != nil {
		return nil, err
	}
	return a, s.AddConflictedPeople(ctx, scope, a)
}

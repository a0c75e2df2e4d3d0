package postgres

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/approvald/approvald/internal/approval"
)

// These keep the cache to a few megabytes, and its idea of the database's clock close.
const (
	maxCached      = 512
	maxCachedBytes = 8 << 10
	maxCachedAge   = 10 * time.Minute
)

// approvalCache holds the approvals that this replica has just created, which saves the wait and the
// decision that follow a read each. It may be out of date, so nothing is ever reported from it.
type approvalCache struct {
	byID *lru.Cache[string, cachedApproval]
}

type cachedApproval struct {
	// facts lacks the content, which each reader decodes for itself from the bytes that were stored.
	facts   approval.Approval
	body    []byte
	addedAt time.Time
}

func newApprovalCache() approvalCache {
	byID, _ := lru.New[string, cachedApproval](maxCached) // Only a size below 1 fails.
	return approvalCache{byID}
}

func (c approvalCache) add(a approval.Approval, body []byte) {
	if len(body) > maxCachedBytes || a.Repeats {
		return
	}
	a.Request = approval.Request{}
	a.PolicyResult = approval.PolicyResult{}
	a.Cached = true
	c.byID.Add(a.ID, cachedApproval{facts: a, body: body, addedAt: time.Now()})
}

// forget must come before the wake for the same change, so that a waiter who misses that wake reads.
func (c approvalCache) forget(id string) { c.byID.Remove(id) }

// find returns a copy whose clock has moved on by its age. It finds none that is overdue.
func (c approvalCache) find(scope Scope, id string) (cachedApproval, bool) {
	entry, found := c.byID.Peek(id)
	age := time.Since(entry.addedAt)
	if !found || age > maxCachedAge || !scope.has(&entry.facts) {
		return cachedApproval{}, false
	}
	entry.facts.AsOf = entry.facts.AsOf.Add(age).Truncate(time.Microsecond)
	return entry, !entry.facts.Overdue()
}

// Cached returns an approval as this replica created it, or nil. It is only good for making a
// change, which is written only if the approval and its agent's owner are still as they were.
func (s ApprovalStore) Cached(ctx context.Context, scope Scope, id string) (*approval.Approval, error) {
	entry, found := s.cache.find(scope, id)
	if !found {
		return nil, nil
	}
	a := &entry.facts
	if err := decodeRequest(a, entry.body); err != nil {
		return nil, err
	}
	return a, s.AddConflictedPeople(ctx, scope, a)
}

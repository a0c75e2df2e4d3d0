package postgres

import (
	"strconv"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

func TestWhatTheCacheFinds(t *testing.T) {
	t.Parallel()
	now := time.Now()
	pending := approval.Approval{WorkspaceID: 1, AgentID: 2, ID: "a", Status: approval.Pending, AsOf: now, ExpiresAt: now.Add(time.Hour)}
	own := Scope{WorkspaceID: 1, AgentID: 2}
	add := func(c approvalCache) { c.add(pending, nil) }
	age := func(c approvalCache, a approval.Approval, by time.Duration) {
		c.byID.Add(a.ID, cachedApproval{facts: a, addedAt: now.Add(-by)})
	}
	for name, test := range map[string]struct {
		fill  func(approvalCache)
		scope Scope
		found bool
	}{
		"for its agent":         {add, own, true},
		"for a person":          {add, Scope{WorkspaceID: 1}, true},
		"for another agent":     {add, Scope{WorkspaceID: 1, AgentID: 3}, false},
		"for another workspace": {add, Scope{WorkspaceID: 2}, false},
		"large":                 {func(c approvalCache) { c.add(pending, make([]byte, maxCachedBytes+1)) }, own, false},
		"old":                   {func(c approvalCache) { age(c, pending, maxCachedAge+time.Second) }, own, false},
		"overdue by now": {func(c approvalCache) {
			brief := pending
			brief.ExpiresAt = now.Add(time.Second)
			age(c, brief, time.Minute)
		}, own, false},
		"forgotten": {func(c approvalCache) {
			add(c)
			c.forget(pending.ID)
		}, own, false},
		"crowded out": {func(c approvalCache) {
			add(c)
			for i := range maxCached {
				c.add(approval.Approval{ID: strconv.Itoa(i)}, nil)
			}
		}, own, false},
	} {
		cache := newApprovalCache()
		test.fill(cache)
		if entry, found := cache.find(test.scope, pending.ID); found != test.found || found && !entry.facts.Cached {
			t.Errorf("%s: found is %t, and Cached is %t", name, found, entry.facts.Cached)
		}
	}
}

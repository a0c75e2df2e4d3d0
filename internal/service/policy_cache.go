package service

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/postgres"
)

// Edits need a workspace's older policies, but seldom many of them.
const cachedVersions = 4

// policyCache holds compiled policies. A version never changes, so an entry is never stale; the
// statement that creates an approval checks that its version is still the latest.
type policyCache struct {
	store     *postgres.Store
	compiling singleflight.Group

	mu       sync.Mutex
	versions map[int64]map[int]*policy.Policy
}

func newPolicyCache(store *postgres.Store) *policyCache {
	return &policyCache{store: store, versions: map[int64]map[int]*policy.Policy{}}
}

func (c *policyCache) latestKnown(workspaceID int64) (latest int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for version := range c.versions[workspaceID] {
		latest = max(latest, version)
	}
	return latest
}

// get returns a policy with no rules for version 0.
func (c *policyCache) get(ctx context.Context, workspaceID int64, version int) (*policy.Policy, error) {
	if version == 0 {
		return new(policy.Policy), nil
	}
	c.mu.Lock()
	rules := c.versions[workspaceID][version]
	c.mu.Unlock()
	if rules != nil {
		return rules, nil
	}
	compiled, err, _ := c.compiling.Do(fmt.Sprint(workspaceID, version), func() (any, error) {
		return c.compile(ctx, workspaceID, version)
	})
	rules, _ = compiled.(*policy.Policy)
	return rules, err
}

func (c *policyCache) compile(ctx context.Context, workspaceID int64, version int) (*policy.Policy, error) {
	stored, err := c.store.Policies.Get(ctx, workspaceID, version)
	if err != nil {
		return nil, err
	}
	rules, err := policy.Parse([]byte(stored.Source))
	if err != nil {
		// Only its text is kept, so that it is not taken for a fault in the caller's body.
		return nil, fmt.Errorf("version %d of the policy cannot be read: %s", version, err.Error())
	}
	c.put(workspaceID, version, rules)
	return rules, nil
}

func (c *policyCache) put(workspaceID int64, version int, rules *policy.Policy) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.versions[workspaceID]
	if held == nil {
		held = map[int]*policy.Policy{}
		c.versions[workspaceID] = held
	}
	if len(held) >= cachedVersions {
		delete(held, slices.Min(slices.Collect(maps.Keys(held))))
	}
	held[version] = rules
}

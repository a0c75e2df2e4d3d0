package service

import (
	"context"
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/postgres"
)

// Edits and replays need older versions too, but seldom many of them.
const cachedVersions = 4

// policyCache holds compiled policies. A version never changes, so an entry is never stale; the
// statement that creates an approval checks that its version is still the latest.
type policyCache struct {
	store     *postgres.Store
	compiling singleflight.Group

	mu         sync.Mutex
	workspaces map[int64]*lru.Cache[int, *policy.Policy]
}

func newPolicyCache(store *postgres.Store) *policyCache {
	return &policyCache{store: store, workspaces: map[int64]*lru.Cache[int, *policy.Policy]{}}
}

func (c *policyCache) versionsOf(workspaceID int64) *lru.Cache[int, *policy.Policy] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.workspaces[workspaceID] == nil {
		c.workspaces[workspaceID], _ = lru.New[int, *policy.Policy](cachedVersions) // The size is positive.
	}
	return c.workspaces[workspaceID]
}

// latestKnown is a guess, which costs a retry if it is wrong.
func (c *policyCache) latestKnown(workspaceID int64) int {
	return slices.Max(append(c.versionsOf(workspaceID).Keys(), 0))
}

// get returns a policy with no rules for version 0.
func (c *policyCache) get(ctx context.Context, workspaceID int64, version int) (*policy.Policy, error) {
	if version == 0 {
		return new(policy.Policy), nil
	}
	if rules, found := c.versionsOf(workspaceID).Get(version); found {
		return rules, nil
	}
	compiled, err, _ := c.compiling.Do(fmt.Sprint(workspaceID, version), func() (any, error) {
		return c.compile(ctx, workspaceID, version)
	})
	rules, _ := compiled.(*policy.Policy)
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
	c.versionsOf(workspaceID).Add(version, rules)
	return rules, nil
}

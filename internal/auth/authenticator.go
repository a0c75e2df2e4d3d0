package auth

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/approvald/approvald/internal/platform/problem"
)

// A revoked key must stop working within 2 s. It lasts trustFor in the cache, and at most
// SweepEvery longer in a wait that began from that cache. A disabled principal's keys count as revoked.
const (
	trustFor = time.Second
	// SweepEvery is how often Sweep must run.
	SweepEvery = 500 * time.Millisecond
)

// maxCachedKeys bounds the memory. A key that is pushed out costs one more read.
const maxCachedKeys = 10_000

// KeyStore is where keys are kept.
type KeyStore interface {
	// CallerByKey returns nil for a key that is unknown or revoked.
	CallerByKey(ctx context.Context, hash TokenHash) (*Caller, error)
	RevokedKeys(ctx context.Context, among []KeyRef) ([]KeyRef, error)
}

// Authenticator turns API keys into callers. It caches each good key for a second, so that most
// requests need no read. A long-poll or a stream outlasts that second, so it also Watches its key,
// and Sweep ends it if the key is revoked on any replica.
type Authenticator struct {
	store KeyStore

	mu      sync.Mutex
	cache   *simplelru.LRU[TokenHash, cachedCaller]
	watched map[KeyRef]*watch
	// refreshes keeps a read that began before a Refresh out of the cache.
	refreshes int
}

// cachedCaller has its own deadline. The library's expiring cache would count from the end of a
// slow read, and runs a goroutine that cannot be stopped.
type cachedCaller struct {
	caller Caller
	until  time.Time
}

type watch struct {
	revoked chan struct{}
	users   int
}

// NewAuthenticator makes an Authenticator. Its owner must call Sweep.
func NewAuthenticator(store KeyStore) *Authenticator {
	cache, _ := simplelru.NewLRU[TokenHash, cachedCaller](maxCachedKeys, nil) // It fails only for a size below 1.
	return &Authenticator{store: store, cache: cache, watched: map[KeyRef]*watch{}}
}

// ErrBadKey does not say whether the key ever existed.
func ErrBadKey() error {
	return problem.New(problem.Unauthenticated, "this key is unknown or has been revoked, or its principal is disabled; ask an admin")
}

// Trusted is Authenticate for a token that needs no read.
func (a *Authenticator) Trusted(token string) (Caller, bool) {
	caller, trusted, _ := a.cached(HashToken(token), time.Now())
	return caller, trusted
}

func (a *Authenticator) cached(hash TokenHash, now time.Time) (_ Caller, trusted bool, refreshes int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if known, _ := a.cache.Get(hash); now.Before(known.until) {
		return known.caller, true, a.refreshes
	}
	return Caller{}, false, a.refreshes
}

// Authenticate returns the caller that a token stands for.
func (a *Authenticator) Authenticate(ctx context.Context, token string) (Caller, error) {
	hash := HashToken(token)
	now := time.Now()
	known, trusted, refreshes := a.cached(hash, now)
	if trusted {
		return known, nil
	}

	caller, err := a.store.CallerByKey(ctx, hash)
	if err != nil {
		return Caller{}, err
	}
	if caller == nil {
		return Caller{}, ErrBadKey()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refreshes == refreshes {
		a.cache.Add(hash, cachedCaller{*caller, now.Add(trustFor)}) // From before the read, which may have been slow.
	}
	return *caller, nil
}

// Watch returns a channel that closes if the caller's key is revoked before stop is called.
func (a *Authenticator) Watch(caller Caller) (revoked <-chan struct{}, stop func()) {
	key := KeyRef{caller.Workspace.ID, caller.KeyID}
	a.mu.Lock()
	defer a.mu.Unlock()
	shared := a.watched[key]
	if shared == nil {
		shared = &watch{revoked: make(chan struct{})}
		a.watched[key] = shared
	}
	shared.users++
	return shared.revoked, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if shared.users--; shared.users == 0 && a.watched[key] == shared {
			delete(a.watched, key)
		}
	}
}

// Sweep ends the watches of keys that were revoked elsewhere, with one query for them all.
func (a *Authenticator) Sweep(ctx context.Context) error {
	a.mu.Lock()
	keys := slices.Collect(maps.Keys(a.watched))
	a.mu.Unlock()
	if len(keys) == 0 {
		return nil
	}
	revoked, err := a.store.RevokedKeys(ctx, keys)
	if len(revoked) > 0 {
		a.Refresh(revoked...)
	}
	return err
}

// Refresh makes a change to keys or principals take effect on this replica at once.
func (a *Authenticator) Refresh(revoked ...KeyRef) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cache.Purge()
	a.refreshes++
	for _, key := range revoked {
		if shared := a.watched[key]; shared != nil {
			close(shared.revoked)
			delete(a.watched, key)
		}
	}
}

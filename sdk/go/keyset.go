package approvald

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// keyLifetime is how long the service lets its keys be cached, and so how long a withdrawn one passes.
	keyLifetime = 5 * time.Minute
	// unknownKeyPause keeps made-up key ids from turning each call into a fetch.
	unknownKeyPause = 10 * time.Second
)

// KeySet holds the public keys that sign receipts. It is safe for concurrent use.
type KeySet struct {
	// client is nil for a saved copy.
	client *Client
	held   atomic.Pointer[heldKeys]
	// fetching is a lock that a context can give up on. It guards lastSought.
	fetching   chan struct{}
	lastSought time.Time
}

type heldKeys struct {
	jose.JSONWebKeySet
	fetchedAt time.Time
}

// NewKeySet follows the keys of the service at url, which takes no API key. It fetches them when first
// needed, when they are five minutes old, and when a receipt names one that it lacks. A fetch is tried
// once, unless [WithRetryWindow] says otherwise.
func NewKeySet(url string, options ...Option) (*KeySet, error) {
	url, err := normalizeURL(url)
	if err != nil {
		return nil, err
	}
	client := newClient(url, "", append([]Option{WithRetryWindow(0)}, options...))
	return &KeySet{client: client, fetching: make(chan struct{}, 1)}, nil
}

// ParseKeySet reads a saved copy of /.well-known/jwks.json, and never calls the service. The copy
// outlasts one rotation, and does not learn of a key's withdrawal.
func ParseKeySet(document []byte) (*KeySet, error) {
	var held heldKeys
	if err := json.Unmarshal(document, &held); err != nil {
		return nil, fmt.Errorf("the keys cannot be read: %w", err)
	}
	if len(held.Keys) == 0 {
		return nil, errors.New("the document has no keys")
	}
	keys := new(KeySet)
	keys.held.Store(&held)
	return keys, nil
}

// find returns none, and no error, for an id that is not published.
func (k *KeySet) find(ctx context.Context, id string) ([]jose.JSONWebKey, error) {
	if found, current := k.cached(id); found != nil || current && k.client == nil {
		return found, nil
	}
	if k.client == nil {
		return nil, errors.New("make the KeySet with NewKeySet or ParseKeySet")
	}
	select {
	case k.fetching <- struct{}{}:
		defer func() { <-k.fetching }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	switch found, current := k.cached(id); { // Another call may have fetched them meanwhile.
	case found != nil, current && time.Since(k.lastSought) < unknownKeyPause:
		return found, nil
	case current:
		k.lastSought = time.Now()
	}
	held, err := callFor(ctx, k.client, k.client.api.GetPublicKeys, func(held *heldKeys) bool { return len(held.Keys) > 0 })
	if err != nil {
		return nil, fmt.Errorf("the public keys cannot be fetched: %w", err)
	}
	held.fetchedAt = time.Now()
	k.held.Store(held)
	return held.Key(id), nil
}

func (k *KeySet) cached(id string) (found []jose.JSONWebKey, current bool) {
	held := k.held.Load()
	if held == nil || k.client != nil && time.Since(held.fetchedAt) >= keyLifetime {
		return nil, false
	}
	return held.Key(id), true
}
